"""The moves that business rules are made of: rates, fees, tiers, brackets, limits and started units."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import islice

import numpy as np

from engine.search.functions.curves.algebra import regrouped
from engine.search.functions.curves.amounts import Amounts, quantiles
from engine.search.functions.curves.fitting import Fit
from engine.search.functions.curves.growth import Family, Moves, Site
from engine.search.functions.curves.model import (
    BLOCKS,
    Node,
    apply,
    fixed,
    number,
    power,
    product,
    total,
    values_of,
)
from engine.search.functions.curves.quantities import active_columns
from engine.search.functions.curves.table import Column, Key, Table
from engine.search.functions.features import Array

UNITS = (0.1, 0.25, 0.5, 1, 2, 3, 4, 5, 6, 7, 8, 10, 12, 15, 20, 24, 25, 30, 50, 60, 100, 200, 250, 500, 1000)
LARGE_UNITS = (1024, 1440, 3600, 5000, 10000)
SPLIT_WIDTHS = (0.03, 0.06, 0.1, 0.17, 0.28)  # of an amount's range
MAX_BLOCKS = 3000
MAX_CELLS = 40  # in a table with two keys


class Tariffs:
    most_moves = 14

    def __init__(self, table: Table) -> None:
        self.table = table
        self._libraries: dict[tuple[Column, ...], Amounts] = {}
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
            self._libraries[columns] = Amounts(self.table, columns)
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

    def _additions(self, node: Node, library: Amounts, taken: int) -> Iterator[Moves]:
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

    def _factors(self, node: Node, library: Amounts, taken: int) -> Iterator[Moves]:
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

    def _splits(self, node: Node, library: Amounts) -> Iterator[Moves]:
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
    knots = quantiles(values)

    def limited(op: str, line: int) -> list[Node]:
        return [apply(op, node, number(knots[line]))]

    # The two differ by a straight line, and so score alike. Unequal sizes keep both on trial.
    yield Moves(Family(np.maximum(values, knots[:, None]) - values, 1.001), partial(limited, "larger"))
    yield Moves(Family(np.minimum(values, knots[:, None]) - values, 1), partial(limited, "smaller"))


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
