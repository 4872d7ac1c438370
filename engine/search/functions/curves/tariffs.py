"""The moves that business rules are made of: rates, fees, tiers, brackets, limits and started units."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial, reduce
from itertools import combinations, islice, permutations
from operator import or_
from typing import cast

import numpy as np

from engine.search.functions.curves.algebra import regrouped
from engine.search.functions.curves.fitting import Fit
from engine.search.functions.curves.growth import Family, Moves, Site
from engine.search.functions.curves.model import (
    BLOCKS,
    Node,
    apply,
    fixed,
    number,
    places,
    power,
    product,
    total,
    values_of,
    variable,
)
from engine.search.functions.curves.quantities import Quantities, active_columns, difference, family_of
from engine.search.functions.curves.table import Column, Key, Table, bands
from engine.search.functions.curves.writing import written
from engine.search.functions.features import Array
from engine.search.functions.language.expressions import walk

KNOTS = (0.02, 0.05, 0.1, 0.16, 0.24, 0.32, 0.41, 0.5, 0.59, 0.68, 0.76, 0.84, 0.9, 0.95, 0.975)  # quantiles
CROSSINGS = (0.15, 0.5, 0.85)
UNITS = (0.1, 0.25, 0.5, 1, 2, 3, 4, 5, 6, 7, 8, 10, 12, 15, 20, 24, 25, 30, 50, 60, 100, 200, 250, 500, 1000)
LARGE_UNITS = (1024, 1440, 3600, 5000, 10000)
SPLIT_WIDTHS = (0.03, 0.06, 0.1, 0.17, 0.28)  # of an amount's range
FAR = 10  # in typical errors
MAX_RUNS = 2
MAX_BLOCKS = 3000
MAX_CELLS = 40  # in a table with two keys


class Tariffs:
    most_moves = 14

    def __init__(self, table: Table) -> None:
        self.table = table
        self._libraries: dict[tuple[Column, ...], _Library] = {}
        self._groups = [
            Family(1.0 * number(0, key).members, 2 * key.size, is_one_move=True) for key in table.keys
        ]

    def seeds(self) -> Iterator[Node]:
        yield number(float(np.median(self.table.target)))

    def guesses(self, best: Fit) -> Iterator[Node]:
        return iter(())

    def loosened(self, model: Node) -> Node:
        return model

    def moves(self, fit: Fit, site: Site) -> Iterator[Moves]:
        node = site.node
        if node.is_fixed or site.parent == "power" or site.parent in BLOCKS:
            return
        columns = active_columns(self.table, fit.model)
        if columns not in self._libraries:
            self._libraries[columns] = _Library(self.table, columns)
        library = self._libraries[columns]
        library.aim_at(fit)
        # No tariff multiplies a column by itself. Squares would fit the bend of a tier, and hide it.
        beside = [
            factor
            for parent, position in zip(site.above, site.path)
            for factor in (parent.args[:position] + parent.args[position + 1 :]) * (parent.op == "product")
        ]
        taken = library.columns_in(*beside)
        is_threshold = any(each.op == "excess" for each in site.above)
        if site.parent != "sum":
            yield from islice(self._additions(node, library, taken), 1 if is_threshold else None)
        if site.parent != "product" and not node.is_scalar and not is_threshold:
            yield from self._factors(node, library, taken | library.columns_in(node))
        if node.op == "number":
            yield from self._splits(node, library)
        else:
            yield from _limits(node, site.values)
        if node.op == "column":
            yield from library.rivals(node, taken | library.columns_in(node))
        if node.op == "excess":
            yield from _two_thresholds(node)
        if node.op in ("column", "larger", "excess"):
            yield from _blocks(node, site.values)

    def _additions(self, node: Node, library: "_Library", taken: int) -> Iterator[Moves]:
        def plus(*factors: Node) -> list[Node]:
            return [total(node, product(number(0), *factors))]

        def plus_table(key: Key) -> list[Node]:
            return [total(node, number(0, key))]

        terms = library.terms
        yield Moves(terms.family, lambda n: plus(terms.nodes[n]), barred=library.term_columns & taken > 0)
        yield Moves(
            library.excesses, lambda n: plus(library.excess(n)), barred=library.cut_columns & taken > 0
        )
        if node.op != "number":
            yield Moves(library.steps, lambda n: plus_table(library.step(n)))
            yield from self._by_keys(plus_table)

    def _factors(self, node: Node, library: "_Library", taken: int) -> Iterator[Moves]:
        def by_quantity(line: int) -> Iterator[Node]:
            quantity = library.terms.nodes[line]
            share = total(number(1), product(number(0), quantity))
            yield product(node, share)
            yield product(node, power(share, -1))
            yield product(node, quantity, number(1 / (np.median(values_of(quantity)) or 1)))

        def by_excess(line: int) -> list[Node]:
            return [product(node, total(number(1), product(number(0), library.excess(line))))]

        def by_table(key: Key) -> list[Node]:
            return [product(node, number(1, key))]

        yield Moves(library.terms.family, by_quantity, True, library.term_columns & taken > 0)
        yield Moves(library.excesses, by_excess, True, library.cut_columns & taken > 0)
        yield Moves(library.steps, lambda n: by_table(library.step(n)), True)
        yield from (moves._replace(scales=True) for moves in self._by_keys(by_table))

    def _by_keys(self, build: Callable[[Key], Iterable[Node]]) -> Iterator[Moves]:
        for key, groups in zip(self.table.keys, self._groups):
            yield Moves(groups, partial(lambda key, _: build(key), key))

    def _splits(self, node: Node, library: "_Library") -> Iterator[Moves]:
        """A number becomes a table, and a table gains a band or a second key."""

        def by(key: Key) -> Iterator[Node]:
            has_room = len(node.keys) == 1 and node.numbers.size * key.size <= MAX_CELLS
            if not node.keys or (has_room and key.expr != node.keys[0].expr):
                yield number(node.numbers[..., None], *node.keys, key)

        def by_step(line: int) -> Iterator[Node]:
            step = library.step(line)
            for axis, key in enumerate(node.keys):
                if key.edges and key.expr == step.expr:
                    yield regrouped(node, axis, key.with_edges(*key.edges, *step.edges))
                    return
            yield from by(step)

        yield Moves(library.steps, by_step)
        yield from self._by_keys(by)


def _knots(values: Array) -> Array:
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


def _two_thresholds(node: Node) -> Iterator[Moves]:
    """One threshold between two true ones fits the rows outside them exactly, and so looks right."""
    amount, threshold = values_of(node.args[0]), values_of(node.args[1])
    gaps = np.ptp(amount) * np.array(SPLIT_WIDTHS)
    tents = np.maximum(gaps[:, None] - np.abs(amount - threshold), 0)

    def build(line: int) -> Iterator[Node]:
        ends = (number(threshold + side * gaps[line]) for side in (-1, 1))
        yield total(*(product(number(0.5), apply("excess", node.args[0], end)) for end in ends))

    if node.args[1].is_scalar:
        yield Moves(Family(tents, 2), build)


def _limits(node: Node, values: Array) -> Iterator[Moves]:
    """A minimum, or a cap."""
    knots = _knots(values)
    for op, limit in (("larger", np.maximum), ("smaller", np.minimum)):
        family = Family(limit(values, knots[:, None]) - values, 1 + 1e-3 * (op == "larger"))
        yield Moves(family, lambda n, op=op: [apply(op, node, number(knots[n]))])  # type: ignore[misc]


def _blocks(node: Node, values: Array) -> Iterator[Moves]:
    """An amount counts in started, completed or nearest units."""
    span = np.ptp(values)
    units = np.array([unit for unit in (*UNITS, *LARGE_UNITS) if 2 * unit <= span <= MAX_BLOCKS * unit])
    lines = np.vstack([count(values, units[:, None]) * units[:, None] - values for count in BLOCKS.values()])
    lines[np.abs(lines) < 1e-9] = 0

    def build(line: int) -> Iterator[Node]:
        mode, unit = list(BLOCKS)[line // len(units)], units[line % len(units)]
        # Two modes can differ by little more than a constant, and then only a fit can choose.
        for each in dict.fromkeys((mode, "started", "completed")):
            yield product(number(unit), apply(each, node, fixed(unit)))
            yield total(node, product(number(0), apply(each, node, fixed(unit))))

    yield Moves(Family(lines, np.repeat((2, 2, 4), len(units))), build)


class _Library:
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
        self._subjects = family_of([*singles, *pairs, *gaps, *sums], table)
        self._knots = [
            (n, knot) for n, line in enumerate(self._subjects.family.lines) for knot in _knots(line)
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
