"""The terms and factors that a formula may be made of."""

import math
from collections.abc import Iterator
from functools import cached_property
from itertools import combinations, permutations
from itertools import product as all_of

import numpy as np

from engine.search.functions.curves.growth import Family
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
from engine.search.functions.curves.quantities import Quantities, difference, family_of
from engine.search.functions.curves.table import Column, Table
from engine.search.functions.features import Array
from engine.search.functions.language.expressions import call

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


def exponential(quantity: Node, weight: float) -> Node:
    """`exp(weight * quantity)`, as a power if the quantity is a logarithm or a column times one."""
    *times, last = parts(quantity, "product")
    if last.op == "log":
        return apply("power", last.args[0], product(number(weight), *times))
    return apply("exp", product(number(weight), quantity))


def _monomials(columns: list[Node], most_columns: int, most_degree: int) -> Iterator[Node]:
    for count in range(1, most_columns + 1):
        for chosen, exponents in all_of(combinations(columns, count), all_of(EXPONENTS, repeat=count)):
            if sum(map(abs, exponents)) <= most_degree:
                yield product(*map(power, chosen, exponents))


class Terms:
    """The quantities that a formula may use, each built when first asked for."""

    def __init__(self, table: Table, columns: tuple[Column, ...]) -> None:
        self._table, self._columns = table, columns
        self.singles = list(map(variable, columns))
        self.gaps = [variable(difference(*pair)) for pair in combinations(columns, 2) if _are_alike(*pair)]
        self._ratios = [product(a, power(b, -1)) for a, b in permutations(self.singles, 2)]
        self.plain = self._of([number(1), *map(variable, table.columns)])

    def _of(self, nodes: list[Node]) -> Quantities:
        return family_of(nodes, self._table)

    @cached_property
    def monomials(self) -> Quantities:
        wide = [
            product(*map(power, chosen, signs))
            for count in (4, 5)
            for chosen, signs in all_of(combinations(self.singles, count), all_of((1, -1), repeat=count))
        ]
        monomials = [each for each in _monomials(self.singles, 3, MAX_DEGREE) if each.size > 1]
        lone = [power(column, exponent) for column in self.singles for exponent in LONE_EXPONENTS]
        gaps = [power(gap, exponent) for gap in self.gaps for exponent in (1, 2)]
        return self._of([*self.plain.nodes, *monomials, *wide, *lone, *gaps])

    @cached_property
    def _simple(self) -> Quantities:
        squares = [product(power(a, 2), power(b, -2)) for a, b in permutations(self.singles, 2)]
        return self._of([*_monomials(self.singles, 2, 2), *squares, *self.gaps])

    @cached_property
    def functions(self) -> Quantities:
        found = [*self.gaps, *(apply("log", each) for each in (*self.singles, *self._ratios))]
        found += [apply("log", total(fixed(1), column)) for column in self.singles]
        found += [
            apply(op, each) for each in (*self.singles, *self._ratios) for op in ("atan", "asin", "tanh")
        ]
        for angle in self.angles:
            found += [apply(op, angle) for op in ("sin", "cos", "tan")]
            found += [
                apply(op, product(fixed(factor), angle)) for op in ("sin", "cos") for factor in (2, 0.5)
            ]
            found += [power(apply(op, angle), exponent) for op in ("sin", "cos") for exponent in (2, -1)]
        return self._of(found)

    @cached_property
    def angles(self) -> list[Node]:
        return list(self._angles())

    def _angles(self) -> Iterator[Node]:
        pairs = [product(*pair) for pair in combinations(self.singles, 2)]
        for node in (*self.singles, *self.gaps, *pairs):
            largest = np.abs(values_of(node)).max()
            if np.ptp(values_of(node)) >= LEAST_SWING and largest <= MOST_RADIANS * len(
                parts(node, "product")
            ):
                yield node
            elif node.column and LEAST_DEGREES <= largest <= MOST_DEGREES and node in self.singles:
                yield variable(Column(call("radians", node.column.expr), np.radians(node.column.values)))

    @cached_property
    def _multipliers(self) -> Quantities:
        return self._of([*self.singles, *(product(*pair) for pair in combinations(self.singles, 2))])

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
        return self._of([apply("log", each) for each in (*self.plain.nodes[1:], *self.gaps)])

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
        for rate, time in permutations(self.singles, 2):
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
        for node in (*self.singles, *self._ratios, *self.gaps):
            size = np.abs(values_of(node)).max()
            found += [apply("exp", product(number(rate / size), node)) for rate in (-8, -3, 3)]
        return self._of(found)

    @cached_property
    def waves(self) -> Quantities:
        """Sines of unknown frequency, along the first columns."""

        def wave(column: Node, frequency: float, phase: float) -> Node:
            return apply("sin", total(product(number(frequency), column), number(phase)))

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
