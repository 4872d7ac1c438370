"""The moves that scientific formulas are made of: products of powers, their sums, and the usual functions."""

import math
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cached_property
from itertools import combinations, islice, permutations
from itertools import product as all_of

import numpy as np

from engine.search.functions.curves.algebra import base_and_exponent, simplified
from engine.search.functions.curves.fitting import Fit
from engine.search.functions.curves.growth import Family, Moves, Site
from engine.search.functions.curves.model import (
    Node,
    apply,
    fixed,
    number,
    parts,
    power,
    product,
    total,
    values_of,
    variable,
)
from engine.search.functions.curves.quantities import Quantities, active_columns, difference, family_of
from engine.search.functions.curves.sparse import sparse_sums
from engine.search.functions.curves.table import Column, Grid, Table
from engine.search.functions.features import Array
from engine.search.functions.language.expressions import call

FUNCTIONS = ("exp", "log", "sin", "cos", "tan", "atan", "asin", "tanh")
EXPONENTS = (1, 2, -1, -2)
LONE_EXPONENTS = (3, 4, 5, -3, 0.5, -0.5)
MAX_DEGREE = 4
BENDS = (
    0.2,
    1.0,
    5.0,
    -0.25,
    -0.7,
    -0.95,
)  # of 1 + c * m, in units of m's typical value, or its largest if negative
LEAST_SWING = 0.5  # over less than this, a sine is as good as a parabola
MOST_RADIANS = 13  # a column that reaches beyond this is no plain angle
LEAST_DEGREES, MOST_DEGREES = 30, 360
MOST_CYCLES = 8
WAVE_PHASES = 4
SMALL_SHARE = 0.03  # of the typical output; a relative error means little below this

# A formula may be simple only in the square or the inverse of its output. Each is the power to take.
LINKS = (1, 2, -1)


def relative(table: Table) -> Table:
    """Formulas span magnitudes, so their errors are judged in proportion, unless the outputs cross zero."""
    size = np.abs(table.target)
    crosses = min((table.target > 0).mean(), (table.target < 0).mean()) > 0.05
    return replace(
        table, shape=size + np.median(size) * (1 if crosses else SMALL_SHARE) + table.floor, focus=0.85
    )


def linked(table: Table, link: int) -> Table:
    """The table of the outputs' `link`th powers."""
    if link == 1:
        return table
    slope = np.abs(link * table.target ** (link - 1.0))
    return replace(
        table, target=table.target**link, grid=Grid(table.grid.step * slope), shape=table.shape * slope
    )


class Formulas:
    most_moves = 6

    def __init__(self, table: Table) -> None:
        self.table = table
        self._libraries: dict[tuple[Column, ...], _Library] = {}

    def seeds(self) -> Iterator[Node]:
        """A constant, and the product of powers that a straight line through the logarithms gives."""
        target = self.table.target
        yield number(float(np.median(target)))
        columns = [column for column in self.table.columns if column.values.min() > 0][: len(target) // 3]
        rows = target * (sign := np.sign(np.median(target))) > 0
        if columns and rows.sum() > len(columns) + 1:
            design = np.column_stack([*(np.log(column.values) for column in columns), np.ones(len(target))])
            *exponents, constant = np.linalg.lstsq(design[rows], np.log(sign * target[rows]))[0]
            powers = [power(variable(c), exponent, free=True) for c, exponent in zip(columns, exponents)]
            yield product(number(sign * np.exp(constant)), *powers)

    def guesses(self, best: Fit) -> Iterator[Node]:
        """Sums of a few known terms, and then products: sums in the logarithm."""
        table, library = self.table, self._library(best.model)
        # Errors are in proportion to the outputs, but rows that `best` is far from may be wrong.
        trust = 1 / np.hypot(1, best.errors / (3 * best.scale(0.8)))
        sets: tuple[Quantities, ...] = (library.monomials, library.functions)
        lines = np.vstack([*(each.family.lines for each in sets), library.mixed.lines]) * trust / table.shape
        sizes = np.concatenate([*(each.family.sizes for each in sets), library.mixed.sizes])
        nodes, target = [*sets[0].nodes, *sets[1].nodes], table.target * trust / table.shape
        for chosen in sparse_sums(lines, sizes, target, 1, table.meter):
            terms = (nodes[n] if n < len(nodes) else library.mixture(n - len(nodes)) for n in chosen)
            yield total(*map(product, map(number, _weights(lines[chosen], target)), terms))
        if (rows := table.target > 0).mean() > 0.9:
            sets = (
                library.logarithms,
                library.compoundings,
                library.logarithms_of_functions,
                library.monomials,
            )
            lines = np.vstack([np.ones(len(rows)), *(each.family.lines for each in sets)]) * trust * rows
            sizes = np.concatenate([[0], *(each.family.sizes for each in sets)])
            nodes, target = (
                [node for each in sets for node in each.nodes],
                np.log(np.where(rows, table.target, 1)),
            )
            for chosen in sparse_sums(lines, sizes, target * trust, 1, table.meter):
                constant, *weights = _weights(lines[chosen], target * trust)
                factors = map(_exponential, (nodes[n - 1] for n in chosen[1:]), weights)
                yield product(number(np.exp(constant)), *factors)

    def _library(self, model: Node) -> "_Library":
        columns = active_columns(self.table, model)
        if columns not in self._libraries:
            self._libraries[columns] = _Library(self.table, columns)
        return self._libraries[columns]

    def loosened(self, model: Node) -> Node:
        """An exponent that suited a rough model may not suit the next, so all are fitted again."""
        if model.op == "product":
            return product(*(self.loosened(_freed(factor)) for factor in model.args))
        return total(*map(self.loosened, model.args)) if model.op == "sum" else model

    def moves(self, fit: Fit, site: Site) -> Iterator[Moves]:
        node = site.node
        if (
            node.is_fixed
            or (site.parent == "power" and site.path[-1])
            or (node.is_scalar and site.parent == "product")
        ):
            return
        library = self._library(fit.model)
        if node.op == "column":
            yield from _shifts(node, library)
            return
        # Functions within functions can imitate anything, and are rare in formulas.
        is_plain = any(each.op in FUNCTIONS for each in site.above)
        if site.parent != "sum":
            yield from islice(_additions(node, library), 1 if is_plain else None)
        if site.parent not in ("product", "power"):
            yield from islice(_factors(node, library), 2 if is_plain else None)
        if node.op in ("sum", "sin", "cos", "log") and site.parent != "power" and site.values.min() > 0:
            yield Moves(
                Family(np.log(site.values)[None], 1), lambda _: [power(node, 1, free=True)], scales=True
            )


def _shifts(column: Node, library: "_Library") -> Iterator[Moves]:
    """A column is measured from a constant, or from another column."""
    yield Moves(library.plain.family, lambda n: [total(column, product(number(0), library.plain.nodes[n]))])


def _additions(node: Node, library: "_Library") -> Iterator[Moves]:
    def adding(quantities: Quantities) -> Moves:
        def build(line: int) -> Iterator[Node]:
            for term in dict.fromkeys((quantities.nodes[line], _freed(quantities.nodes[line]))):
                yield total(node, product(number(0), term))

        return Moves(quantities.family, build)

    yield from map(adding, (library.monomials, library.functions, library.waves, library.decays))
    yield Moves(library.mixed, lambda n: [total(node, product(number(0), library.mixture(n)))])
    yield Moves(library.bends, lambda n: [total(node, product(number(0), apply("log", library.bend(n))))])


def _factors(node: Node, library: "_Library") -> Iterator[Moves]:
    def times(factor: Node) -> Node:
        return product(node, factor, number(1 / (np.median(np.abs(values_of(factor))) or 1)))

    def scaling(quantities: Quantities, *, is_exponent: bool = False) -> Moves:
        def build(line: int) -> Iterator[Node]:
            quantity = quantities.nodes[line]
            change = product(number(0), quantity)
            yield product(node, total(number(1), change))
            yield product(node, apply("exp", change)) if is_exponent else times(quantity)

        return Moves(quantities.family, build, scales=True)

    def raising(quantities: Quantities) -> Moves:
        return Moves(quantities.family, lambda n: [product(node, _exponential(quantities.nodes[n], 0))], True)

    def bending(line: int) -> Iterator[Node]:
        yield product(node, power(library.bend(line), 0, free=True))
        yield times(power(library.bend(line), -1))

    yield raising(library.logarithms)
    yield Moves(library.bends, bending, scales=True)
    yield scaling(library.monomials, is_exponent=True)
    yield from map(raising, (library.compoundings, library.logarithms_of_functions))
    yield from map(scaling, (library.functions, library.waves, library.decays))


def _exponential(quantity: Node, weight: float) -> Node:
    """`exp(weight * quantity)`, as a power if the quantity is a logarithm or a column times one."""
    *times, last = parts(quantity, "product")
    if last.op == "log":
        return apply("power", last.args[0], product(number(weight), *times))
    return apply("exp", product(number(weight), quantity))


def _weights(lines: Array, target: Array) -> list[float]:
    norms = np.maximum(np.linalg.norm(lines, axis=1), 1e-300)
    return list((np.linalg.lstsq(lines.T / norms, target)[0] / norms).tolist())


def _freed(term: Node) -> Node:
    """A monomial whose exponents may be fitted, where its columns are positive."""
    factors = [base_and_exponent(factor) for factor in parts(term, "product")]
    if not all(base.column and base.column.values.min() > 0 for base, _ in factors):
        return term
    return simplified(product(*(power(base, exponent.value, free=True) for base, exponent in factors)))


def _monomials(columns: list[Node], most_columns: int, most_degree: int) -> Iterator[Node]:
    for count in range(1, most_columns + 1):
        for chosen, exponents in all_of(combinations(columns, count), all_of(EXPONENTS, repeat=count)):
            if sum(map(abs, exponents)) <= most_degree:
                yield product(*map(power, chosen, exponents))


class _Library:
    """The quantities that a formula may use, each built when first asked for."""

    def __init__(self, table: Table, columns: tuple[Column, ...]) -> None:
        self._table, self._columns = table, columns
        self._singles = list(map(variable, columns))
        self._gaps = [variable(difference(*pair)) for pair in combinations(columns, 2) if _are_alike(*pair)]
        self._ratios = [product(a, power(b, -1)) for a, b in permutations(self._singles, 2)]
        self.plain = self._of([number(1), *map(variable, table.columns)])

    def _of(self, nodes: list[Node]) -> Quantities:
        return family_of(nodes, self._table)

    @cached_property
    def monomials(self) -> Quantities:
        lone = [power(column, exponent) for column in self._singles for exponent in LONE_EXPONENTS]
        gaps = [power(gap, exponent) for gap in self._gaps for exponent in (1, 2)]
        return self._of([*self.plain.nodes, *_monomials(self._singles, 3, MAX_DEGREE), *lone, *gaps])

    @cached_property
    def _simple(self) -> Quantities:
        squares = [product(power(a, 2), power(b, -2)) for a, b in permutations(self._singles, 2)]
        return self._of([*_monomials(self._singles, 2, 2), *squares, *self._gaps])

    @cached_property
    def functions(self) -> Quantities:
        found = [*self._gaps, *(apply("log", each) for each in (*self._singles, *self._ratios))]
        found += [apply("log", total(fixed(1), column)) for column in self._singles]
        found += [
            apply(op, each) for each in (*self._singles, *self._ratios) for op in ("atan", "asin", "tanh")
        ]
        for angle in self._angles():
            found += [apply(op, angle) for op in ("sin", "cos", "tan")]
            found += [
                apply(op, product(fixed(factor), angle)) for op in ("sin", "cos") for factor in (2, 0.5)
            ]
            found += [power(apply(op, angle), exponent) for op in ("sin", "cos") for exponent in (2, -1)]
        return self._of(found)

    def _angles(self) -> Iterator[Node]:
        pairs = [product(*pair) for pair in combinations(self._singles, 2)]
        for node in (*self._singles, *self._gaps, *pairs):
            largest = np.abs(values_of(node)).max()
            if np.ptp(values_of(node)) >= LEAST_SWING and largest <= MOST_RADIANS * len(
                parts(node, "product")
            ):
                yield node
            elif node.column and LEAST_DEGREES <= largest <= MOST_DEGREES and node in self._singles:
                yield variable(Column(call("radians", node.column.expr), np.radians(node.column.values)))

    @cached_property
    def _multipliers(self) -> Quantities:
        return self._of([*self._singles, *(product(*pair) for pair in combinations(self._singles, 2))])

    @cached_property
    def mixed(self) -> Family:
        """Each function times one column or two."""
        first, second = self._multipliers.family, self.functions.family
        lines = (first.lines[:, None] * second.lines).reshape(-1, len(self._table.target))
        self._table.meter.spend_on_array(lines.size)
        return Family(lines, np.add.outer(first.sizes, second.sizes).ravel())

    def mixture(self, line: int) -> Node:
        multiplier, function = divmod(line, len(self.functions.nodes))
        return product(self._multipliers.nodes[multiplier], self.functions.nodes[function])

    @cached_property
    def logarithms(self) -> Quantities:
        return self._of([apply("log", each) for each in (*self.plain.nodes[1:], *self._gaps)])

    @cached_property
    def logarithms_of_functions(self) -> Quantities:
        """A factor shows best in the logarithm, where the powers beside it are straight lines."""
        ones = [
            total(number(1), product(number(sign), decay)) for decay in self.decays.nodes for sign in (-1, 1)
        ]
        return self._of([apply("log", each) for each in (*self.functions.nodes, *ones)])

    @cached_property
    def compoundings(self) -> Quantities:
        """The logarithms of `base ** time`, where the base may be one plus a rate or a percentage."""
        found = []
        for rate, time in permutations(self._singles, 2):
            bases = [rate, *(total(number(1), product(number(unit), rate)) for unit in (1, -1, 0.01, -0.01))]
            found += [product(time, apply("log", base)) for base in bases]
        return self._of(found)

    @cached_property
    def _bend_factors(self) -> Array:
        sizes = np.abs(self._simple.family.lines)
        typical, largest = np.median(sizes, axis=1), sizes.max(axis=1)
        return np.column_stack([bend / (typical if bend > 0 else largest) for bend in BENDS]).ravel()

    @cached_property
    def bends(self) -> Family:
        """The logarithms of `1 + c * m`, whose powers saturate, or diverge near a limit."""
        lines = np.log1p(
            np.repeat(self._simple.family.lines, len(BENDS), axis=0) * self._bend_factors[:, None]
        )
        self._table.meter.spend_on_array(4 * lines.size)
        lines[~np.isfinite(lines).all(axis=1)] = 0
        return Family(lines, np.repeat(self._simple.family.sizes, len(BENDS)) + 3)

    def bend(self, line: int) -> Node:
        return total(
            number(1), product(number(self._bend_factors[line]), self._simple.nodes[line // len(BENDS)])
        )

    @cached_property
    def decays(self) -> Quantities:
        found = []
        for node in (*self._singles, *self._ratios, *self._gaps):
            size = np.abs(values_of(node)).max()
            found += [apply("exp", product(number(rate / size), node)) for rate in (-8, -3, 3)]
        return self._of(found)

    @cached_property
    def waves(self) -> Quantities:
        """Sines of unknown frequency, along the first columns."""
        wave: Callable[[Node, float, float], Node] = lambda column, frequency, phase: apply(  # noqa: E731
            "sin", total(product(number(frequency), column), number(phase))
        )
        cycles = np.arange(1, min(MOST_CYCLES, len(self._table.target) / 6), 0.33)
        return self._of(
            [
                wave(variable(column), 2 * math.pi * count / np.ptp(column.values), math.pi * n / WAVE_PHASES)
                for column in self._columns[: 2 if len(self._columns) <= 3 else 0]
                for count in cycles
                for n in range(WAVE_PHASES)
            ]
        )


def _are_alike(first: Column, second: Column) -> bool:
    """Whether two columns are near enough in size to be in the same unit."""
    return bool(0.03 < np.abs(first.values).mean() / np.abs(second.values).mean() < 30)
