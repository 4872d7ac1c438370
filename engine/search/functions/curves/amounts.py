"""The amounts that a tariff may depend on, and the thresholds on them."""

from collections.abc import Iterator
from functools import reduce
from itertools import combinations, permutations
from operator import or_
from typing import cast

import numpy as np

from engine.search.functions.curves.fitting import Fit
from engine.search.functions.curves.growth import Family, Moves
from engine.search.functions.curves.model import (
    Node,
    apply,
    number,
    places,
    power,
    product,
    total,
    values_of,
    variable,
)
from engine.search.functions.curves.quantities import Quantities, difference, family_of
from engine.search.functions.curves.table import Column, Key, Table, bands
from engine.search.functions.curves.writing import written
from engine.search.functions.features import Array
from engine.search.functions.language.expressions import walk

KNOTS = (0.02, 0.05, 0.1, 0.16, 0.24, 0.32, 0.41, 0.5, 0.59, 0.68, 0.76, 0.84, 0.9, 0.95, 0.975)  # quantiles
CROSSINGS = (0.15, 0.5, 0.85)
FAR = 10  # in typical errors
MAX_RUNS = 2


def quantiles(values: Array) -> Array:
    ordered = np.sort(values)
    knots = np.unique(ordered[(np.array(KNOTS) * len(ordered)).astype(int)])
    result: Array = knots[knots < ordered[-1]]
    return result


def _ends(values: Array, is_far: Array) -> list[float]:
    """The last value before, and the last within, each of the longest runs of far rows."""
    order = np.argsort(values, kind="stable")
    starts, stops = np.flatnonzero(np.diff(is_far[order], prepend=False, append=False)).reshape(-1, 2).T
    runs = [n for n in np.argsort(starts - stops, kind="stable")[:MAX_RUNS] if stops[n] - starts[n] > 1]
    return [
        float(values[order[end - 1]]) for n in runs for end in (starts[n], stops[n]) if 0 < end < len(values)
    ]


class Amounts:
    """What a rule may depend on: the columns, and the simplest things made of a few of them."""

    def __init__(self, table: Table, columns: tuple[Column, ...]) -> None:
        singles, active = list(map(variable, table.columns)), list(map(variable, columns))
        pairs = [product(*pair) for pair in combinations(active, 2)]
        gaps = [variable(difference(*pair)) for pair in combinations(columns, 2)]
        sums = [total(*pair) for pair in combinations(active, 2)]
        ratios = [product(a, power(b, -1)) for a, b in permutations(active, 2)]
        triples = [product(*triple) for triple in combinations(active, 3)]
        inverses = [power(column, -1) for column in active]
        shares = [product(pair, c) for pair in pairs for c in inverses if c.args[0] not in pair.args]
        compounds = [*pairs, *gaps, *ratios, *triples]
        self.terms = family_of([number(1), *singles, *compounds, *inverses, *shares], table)
        self._rivals = family_of([*active, *pairs, *triples], table)
        self._subjects = family_of([*singles, *pairs, *gaps, *sums, *map(variable, table.calendar)], table)
        self._knots = [
            (n, knot) for n, line in enumerate(self._subjects.family.lines) for knot in quantiles(line)
        ]
        self._table, self._aim = table, cast(Fit | None, None)
        self._bits = {column.expr: 1 << n % 62 for n, column in enumerate(table.columns)}
        self.term_columns, self._rival_columns, self._subject_columns = (
            np.array([self.columns_in(node) for node in each.nodes], int)
            for each in (self.terms, self._rivals, self._subjects)
        )

    def aim_at(self, fit: Fit) -> None:
        """Thresholds are tried at quantiles, and at the ends of each stretch of rows that `fit` misses."""
        if fit is self._aim:
            return
        lines, is_far = self._subjects.family.lines, np.abs(fit.errors) > FAR * fit.scale(0.4)
        ends = [
            (n, end) for n, line in enumerate(lines if is_far.any() else ()) for end in _ends(line, is_far)
        ]
        self._aim, self._cuts = fit, list(dict.fromkeys(self._knots + ends))
        self._table.meter.spend(len(self._cuts) * (5 + len(is_far) // 20) + 150 * len(lines))
        subjects, knots = (
            np.array([n for n, _ in self._cuts], int),
            np.array([knot for _, knot in self._cuts]),
        )
        sizes = np.asarray(self._subjects.family.sizes)[subjects] + 2
        self.excesses = Family(np.maximum(lines[subjects] - knots[:, None], 0), sizes)
        self.steps = Family(1.0 * (self.excesses.lines > 0), sizes)
        self.cut_columns = self._subject_columns[subjects]

    def columns_in(self, *nodes: Node) -> int:
        """A bit for each of the table's columns that `nodes` vary with smoothly."""
        leaves = [leaf.column.expr for node in nodes for _, leaf in places(node) if leaf.column]
        return reduce(or_, (self._bits.get(part, 0) for leaf in leaves for part in walk(leaf)), 0)

    def excess(self, line: int) -> Node:
        subject, knot = self._cuts[line]
        return apply("excess", self._subjects.nodes[subject], number(knot))

    def step(self, line: int) -> Key:
        subject, knot = self._cuts[line]
        values = self._subjects.family.lines[subject]
        return bands(written(self._subjects.nodes[subject]), values, (float(knot),))

    def rivals(self, node: Node, taken: int) -> Iterator[Moves]:
        """The greater or lesser of a column and another quantity, as of actual and volumetric weight."""
        others: Quantities = self._rivals
        values = values_of(node)
        ratios = np.sort(values / others.family.lines, axis=1)
        factors = ratios[:, (np.array(CROSSINGS) * len(values)).astype(int)].ravel()
        rivals = np.repeat(others.family.lines, len(CROSSINGS), axis=0) * factors[:, None]
        sizes = np.repeat(others.family.sizes, len(CROSSINGS)) + 2
        barred = np.repeat(self._rival_columns & taken > 0, len(CROSSINGS))

        def build(line: int) -> list[Node]:
            rival = product(number(factors[line]), others.nodes[line // len(CROSSINGS)])
            return [apply("larger", node, rival), apply("smaller", node, rival)]

        for limit in (np.maximum, np.minimum):
            changes = limit(values, rivals) - values
            yield Moves(Family(np.where(np.abs(changes) > 1e-9, changes, 0), sizes), build, barred=barred)
