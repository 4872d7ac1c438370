"""Formulas that are linear but for one curve: `m * (a + b * g) + n * (c + d * g)`, or `m / (a + b * g)`.

The curve `g` is compound growth, a root, a power or an exponential, and `m` and `n` are simple multipliers.
For a loan's balance, `g` is `(1 + rate) ** months`, `m` is the loan and `n` is `payment / rate`. For wind
chill, `g` is `wind ** 0.16`, `m` is 1 and `n` is the temperature. Given the curve, the rest is a regression,
so all the curves are tried at once.
"""

from collections.abc import Callable, Iterator, Sequence
from itertools import combinations, permutations
from itertools import product as all_of
from typing import NamedTuple

import numpy as np

from engine.search.functions.curves.model import (
    PERIODS_A_YEAR,
    Node,
    apply,
    fixed,
    number,
    power,
    product,
    total,
    values_of,
)
from engine.search.functions.curves.quantities import family_of
from engine.search.functions.curves.table import Table
from engine.search.functions.features import Array

LEAST_ROWS, MAX_ROWS = 12, 48
# The constants that are tried in a power or an exponential.
SPACING = 1.12
CONSTANTS = np.outer((1, -1), 0.05 * SPACING ** np.arange(44)).ravel()
ZOOMS = 6  # closer looks at the best constants
ZOOM = 4  # how much finer each is
ZOOMED = 4  # for how many multipliers
NEAR_WHOLE = 0.002  # an exponent so near a whole number is fixed there
MOST_GROWTH = 1e6
MOST_PERIODS = 400  # in a year, where a column gives them
MOST_ERROR = 0.02  # relative, for a guess to be worth a fit
NEW_SHARE = 1e-10  # of a multiplier's terms must lie outside those already chosen
STEPS_PER_PASS, STEPS_PER_CURVE = 600, 20


class Curves(NamedTuple):
    lines: Array
    node: Callable[[int], Node]
    around: Callable[[Array], "Curves"] | None = None  # closer curves, on both sides of these lines


class Term(NamedTuple):
    multiplier: int
    offset: float
    slope: float


def around_one_curve(table: Table, columns: list[Node], weights: Array) -> Iterator[Node]:
    """The best formulas for each kind of curve, simplest first. `weights` are one over the errors."""
    rows = np.flatnonzero(table.target)
    rows = rows[:: 1 + len(rows) // (MAX_ROWS + 1)]
    if len(rows) < LEAST_ROWS:
        return
    target, weights = table.target[rows], weights[rows]
    nodes, family = family_of(_multipliers(columns), table)
    direct = _Regression(table, rows, weights * family.lines[:, rows], weights * target)
    # The inverse of a quotient is a sum, whose errors are smaller by the square of the outputs.
    inverse = _Regression(table, rows, weights * target**2 / family.lines[:, rows], weights * target)
    powers = [(column, each) for column in columns if values_of(column).min() > 0 for each in CONSTANTS]
    rates = [(column, each) for column in columns for each in CONSTANTS / np.ptp(values_of(column))]
    for curves in (_growths(table, columns), _shapes(powers, is_power=True), _shapes(rates, is_power=False)):
        for regression, exponent in ((direct, 1), (inverse, -1)):
            for curve, [(multiplier, offset, slope)] in regression.best(curves, ()):
                linear = total(product(number(slope), curve), number(offset))
                yield product(nodes[multiplier], power(linear, exponent))
        for curve, terms in direct.best(curves, range(1 + len(columns))):
            # The curve stands only once, since two copies would each get a constant of their own.
            bent = total(*(product(nodes[term.multiplier], number(term.slope)) for term in terms))
            plain = (product(nodes[term.multiplier], number(term.offset)) for term in terms)
            yield total(product(curve, bent), *plain)


def _multipliers(columns: list[Node]) -> Iterator[Node]:
    """1 and the columns come first."""
    yield from (fixed(1), *columns)
    yield from (product(*pair) for pair in combinations(columns, 2))
    yield from (product(above, power(below, -1)) for above, below in permutations(columns, 2))
    yield from (power(column, -1) for column in columns)


def _shapes(pairs: list[tuple[Node, float]], *, is_power: bool, spacing: float = SPACING) -> Curves:
    """Powers or exponentials, each of a column and with a constant."""

    def node(line: int) -> Node:
        column, constant = pairs[line]
        if not is_power:
            return apply("exp", product(column, number(constant)))
        is_whole = abs(constant - round(constant)) < NEAR_WHOLE
        return power(column, round(constant)) if is_whole else power(column, constant, free=True)

    def around(lines: Array) -> Curves:
        factors = spacing ** np.linspace(-1, 1, 2 * ZOOM + 1)
        closer = [(pairs[line][0], each) for line in lines for each in pairs[line][1] * factors]
        return _shapes(closer, is_power=is_power, spacing=spacing ** (1 / ZOOM))

    bases = np.array([values_of(column) for column, _ in pairs])
    constants = np.array([constant for _, constant in pairs])[:, None]
    lines = np.exp(constants * (np.log(bases) if is_power else bases)) if pairs else bases
    return Curves(lines, node, around)


def _growths(table: Table, columns: list[Node]) -> Curves:
    """Growth at a rate that a column gives, and the roots that recover such a rate."""
    amounts = [column for column in columns if values_of(column).min() >= 0]
    found = [
        apply("compounded", rate, divisor, product(periods, fixed(way)))
        for rate in amounts
        for divisor, periods in _schedules(rate, [each for each in amounts if each is not rate])
        for way in (1, -1)
    ]
    for count, *ends in (*permutations(amounts, 2), *permutations(amounts, 3)):
        if _counts_periods(count):
            found.append(apply("power", product(*map(power, ends, (1, -1))), power(count, -1)))
    nodes, family = family_of(found, table)
    usable = np.flatnonzero(np.abs(np.log(family.lines)).max(axis=1) < np.log(MOST_GROWTH))
    return Curves(family.lines[usable], lambda n: nodes[usable[n]])


def _schedules(rate: Node, others: list[Node]) -> Iterator[tuple[Node, Node]]:
    """What a rate is divided by, and the number of periods. It may be a percentage, and time be in years."""
    for whole, time in all_of([whole for whole in (1, 100) if values_of(rate).max() <= whole], others):
        yield fixed(-whole), time
        for count in PERIODS_A_YEAR:
            yield fixed(whole * count), time
            if count > 1:
                yield fixed(whole * count), product(time, fixed(count))
                yield fixed(whole), product(time, fixed(1 / count))
        if _counts_periods(time):
            for years in (fixed(1), *(each for each in others if each is not time)):
                yield product(time, fixed(whole)), product(time, years)


def _counts_periods(column: Node) -> bool:
    values = values_of(column)
    return bool(values.min() >= 1 and values.max() <= MOST_PERIODS and not (values % 1).any())


class _Regression:
    """`multipliers` and `target` are weighted, and have only `rows`."""

    def __init__(self, table: Table, rows: Array, multipliers: Array, target: Array) -> None:
        self._meter, self._rows, self._target = table.meter, rows, target
        self._multipliers = np.where(np.isfinite(multipliers.sum(axis=1, keepdims=True)), multipliers, 0)

    def best(
        self, curves: Curves, firsts: Sequence[int], zooms: int = ZOOMS
    ) -> Iterator[tuple[Node, list[Term]]]:
        """The best curve and its terms, if near enough. With `firsts`, one of two is among them."""
        if not len(curves.lines):
            return
        lines = curves.lines[:, self._rows]
        errors, chosen = self._paired(lines, firsts) if firsts else self._single(lines)
        line = int(errors.min(axis=1).argmin())
        if not errors[line].min() < MOST_ERROR**2 * (self._target @ self._target):
            return
        if curves.around and zooms:
            # Between two curves that were tried, the right multiplier can look worse than a wrong one.
            likeliest = np.unique(
                errors.argmin(axis=0)[np.argsort(errors.min(axis=0), kind="stable")[:ZOOMED]]
            )
            yield from self.best(curves.around(likeliest), firsts, zooms - 1)
            return
        design = self._design(lines, chosen)[line]
        norms = np.linalg.norm(design, axis=0)
        pairs = (np.linalg.lstsq(design / norms, self._target)[0] / norms).reshape(-1, 2).tolist()
        yield curves.node(line), [Term(int(each[line]), *pair) for each, pair in zip(chosen, pairs)]

    def _single(self, lines: Array) -> tuple[Array, list[Array]]:
        """The squared error for each curve and multiplier, and each curve's best multiplier."""
        errors = self._errors(lines, np.zeros((*lines.shape, 0)))
        return errors, [errors.argmin(axis=1)]

    def _paired(self, lines: Array, firsts: Sequence[int]) -> tuple[Array, list[Array]]:
        """The same, beside whichever of `firsts` suits best."""
        bases = (np.linalg.qr(self._design(lines, [np.full(len(lines), first)]))[0] for first in firsts)
        errors = np.array([self._errors(lines, basis) for basis in bases])
        best = errors.min(axis=0)
        return best, [np.take(firsts, errors.min(axis=2).argmin(axis=0)), best.argmin(axis=1)]

    def _errors(self, lines: Array, basis: Array) -> Array:
        self._meter.spend(STEPS_PER_PASS + STEPS_PER_CURVE * len(lines))
        return _errors_with_each(lines, self._multipliers, self._target, basis)

    def _design(self, lines: Array, chosen: list[Array]) -> Array:
        """Indexed by curve, row and term."""
        return np.stack(
            [self._multipliers[each] * factor for each in chosen for factor in (1, lines)], axis=2
        )


def _errors_with_each(curves: Array, multipliers: Array, target: Array, basis: Array) -> Array:
    """For each curve and multiplier: the squared error once their two terms join the curve's `basis`."""
    rest = target - np.einsum("crk,ck->cr", basis, target @ basis)
    # Inner products of the terms m and m * g, less what lies within the basis.
    plain, bent = multipliers @ basis, multipliers @ (basis * curves[:, :, None])
    squares = (multipliers**2).T
    whole_plain, whole_bent = squares.sum(axis=0), curves**2 @ squares
    first = whole_plain - (plain**2).sum(axis=2)
    between = curves @ squares - (plain * bent).sum(axis=2)
    second = whole_bent - (bent**2).sum(axis=2) - between**2 / first
    along_first = rest @ multipliers.T
    along_second = (rest * curves) @ multipliers.T - along_first * between / first
    errors = (rest**2).sum(axis=1)[:, None] - along_first**2 / first - along_second**2 / second
    is_new = (first > NEW_SHARE * whole_plain) & (second > NEW_SHARE * whole_bent)
    return np.where(is_new & np.isfinite(errors), np.abs(errors), np.inf)
