"""Formulas that are powers of the columns times one to three factors, such as `1 - v² / c²` or `exp(m) - 1`.

In logarithms such a product is a sum. So the powers can be projected out, whatever they are, and the factors
are then picked from ten thousand by sparse regression.
"""

from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import accumulate, combinations
from itertools import product as all_of
from typing import NamedTuple

import numpy as np

from engine.search.functions.curves.algebra import base_and_exponent, simplified
from engine.search.functions.curves.model import (
    OPERATIONS,
    Node,
    apply,
    fixed,
    number,
    parts,
    power,
    product,
    total,
    values_of,
)
from engine.search.functions.curves.sparse import sparse_sum
from engine.search.functions.curves.table import Table
from engine.search.functions.curves.terms import Terms
from engine.search.functions.features import Array

MAX_ROWS = 48
SPARE_ROWS = 6  # beyond one for each column
MAX_FACTORS = 3
NEAR_HALF = 0.01  # an exponent so near a multiple of a half is fixed there
FACTORS = (2, -2, 4, -4, 0.01, -0.01)  # of a simple term that is added to 1
EXPONENT_SIZES = (-2, -0.6, 0.2, 0.6, 2)
ONE = fixed(1)
# What may stand around a whole product: its inverse, and the greatest output that it can give.
OUTER = {"asin": (np.sin, np.pi / 2), "atan": (np.tan, np.pi / 2), "log": (np.exp, 30)}


class Library(NamedTuple):
    """Too many quantities to build a node for each."""

    lines: Array
    sizes: Array
    node: Callable[[int], Node]


def products_of_factors(table: Table, terms: Terms, trust: Array) -> Iterator[Node]:
    """`trust` is low for the rows that may be wrong."""
    rows = np.flatnonzero(table.target)
    rows = rows[:: 1 + len(rows) // (MAX_ROWS + 1)]
    if len(rows) < len(terms.singles) + SPARE_ROWS:
        return
    target = table.target[rows]
    precisions = np.abs(target) / table.grid.step[rows]
    weights = trust[rows] * np.minimum(1, precisions / np.median(precisions))
    regression = _Regression(table, terms, rows, weights)
    for op, (inverse, limit) in OUTER.items():
        if np.abs(target).max() <= limit:
            yield apply(op, regression.model(inverse(target), 1))
    yield from (regression.model(target, most) for most in (1, MAX_FACTORS))


class _Regression:
    def __init__(self, table: Table, terms: Terms, rows: Array, weights: Array) -> None:
        self._rows, self._weights, self._meter = rows, weights, table.meter
        self._columns = [column for column in terms.singles if values_of(column)[rows].all()]
        self._factors = _factors(terms, rows)
        self._meter.spend_on_array(8 * self._factors.lines.size)
        powers = np.array([weights, *map(self._logarithm, self._columns)])
        self._basis = np.linalg.qr(powers.T)[0]
        whole = np.log(np.abs(self._factors.lines)) * weights
        whole[~np.isfinite(whole).all(axis=1)] = 0
        lines = self._beyond_powers(whole)
        self._usable = np.flatnonzero(np.abs(lines).max(axis=1) > 1e-7)
        self._lines = np.vstack([weights, lines[self._usable]])

    def model(self, target: Array, most: int) -> Node:
        logarithms = np.log(np.abs(target)) * self._weights
        rest, factors = self._beyond_powers(logarithms), list(self._columns)
        if np.abs(rest).max() > 1e-9:
            sizes = np.append(0, self._factors.sizes[self._usable])
            _, *found = sparse_sum(self._lines, sizes, rest, self._meter, most)
            factors += [self._factors.node(self._usable[line - 1]) for line, _ in found]
        design = np.array([self._weights, *map(self._logarithm, factors)])
        _, *exponents = np.linalg.lstsq(design.T, logarithms)[0].tolist()
        shape = product(ONE, *map(_raised, factors, exponents))
        values = values_of(shape)
        return product(number(np.median(target / (values[self._rows] if values.ndim else values))), shape)

    def _logarithm(self, node: Node) -> Array:
        result: Array = np.log(np.abs(values_of(node)[self._rows])) * self._weights
        return result

    def _beyond_powers(self, lines: Array) -> Array:
        result: Array = lines - lines @ self._basis @ self._basis.T
        return result


def _raised(factor: Node, exponent: float) -> Node:
    if factor.op == "exp":
        return apply("exp", product(number(exponent), *factor.args))
    if values_of(factor).max() < 0:
        factor = total(*(product(fixed(-1), term) for term in factor.args)) if factor.op == "sum" else factor
    half = round(2 * exponent) / 2
    return power(factor, half) if abs(exponent - half) < NEAR_HALF else power(factor, exponent, free=True)


def _factors(terms: Terms, rows: Array) -> Library:
    def of(nodes: Sequence[Node]) -> Library:
        lines = np.array([values_of(node)[rows] for node in nodes]).reshape(len(nodes), len(rows))
        return Library(lines, np.array([node.size for node in nodes]), nodes.__getitem__)

    monomials = terms.monomials
    powers = Library(
        monomials.family.lines[:, rows], np.array(monomials.family.sizes), monomials.nodes.__getitem__
    )
    singles, gaps = terms.singles, terms.gaps
    either_way = of([power(column, sign) for column in singles for sign in (1, -1)])
    simple = _joined(_constant(1, rows), either_way, _times(either_way, either_way))
    with_gaps = _joined(
        _times(of(gaps), either_way), of([product(a, power(b, -1)) for a, b in combinations(gaps, 2)])
    )
    ratios = [
        product(*map(power, chosen, signs))
        for count in range(1, 5)
        for chosen, signs in all_of(combinations(singles, count), all_of((1, -1), repeat=count))
    ]
    arguments = _joined(of([*ratios, *gaps]), with_gaps)
    waves = of([apply(op, angle) for angle in terms.angles if angle.column for op in ("sin", "cos")])
    waves = _joined(waves, _squared(waves))
    addends = _joined(powers, with_gaps, _squared(arguments), _times(waves, simple))
    return _joined(
        of([*gaps, *_longer_sums(singles)]),
        *(_one_plus(addends, factor) for factor in (1, -1)),
        *(_one_plus(_joined(simple, _squared(simple)), factor) for factor in FACTORS),
        *(_applied(op, arguments) for op in ("sin", "cos", "tan", "log", "tanh", "atan", "asin")),
        _applied("sin", _times(arguments, _constant(0.5, rows))),
        _applied("log", _one_plus(arguments, 1)),
        _applied("exp", _joined(powers, with_gaps, _squared(with_gaps))),
        *(
            _one_plus(_applied("exp", _times(arguments, _constant(rate, rows))), sign)
            for rate, sign in ((1, -1), (-1, -1), (1, 1), (2, 1))
        ),
        *(_one_plus(_applied("exp", _rescaled(of(ratios), typical)), -1) for typical in EXPONENT_SIZES),
    )


def _longer_sums(singles: list[Node]) -> Iterator[Node]:
    """Of three or more columns, their squares or their inverses."""
    for count, exponent in all_of(range(3, len(singles) + 1), (1, 2, -1)):
        for chosen in combinations(singles, count):
            yield total(*(power(column, exponent) for column in chosen))


def _constant(value: float, rows: Array) -> Library:
    return Library(np.full((1, len(rows)), value), np.zeros(1), lambda _: fixed(value))


def _joined(*parts: Library) -> Library:
    starts, nodes = [0, *accumulate(len(part.sizes) for part in parts)], [part.node for part in parts]

    def node(line: int) -> Node:
        part = bisect_right(starts, line) - 1
        return nodes[part](line - starts[part])

    return Library(np.vstack([p.lines for p in parts]), np.concatenate([p.sizes for p in parts]), node)


def _times(first: Library, second: Library) -> Library:
    def node(line: int) -> Node:
        one, other = divmod(line, len(second.sizes))
        return product(first.node(one), second.node(other))

    lines = (first.lines[:, None] * second.lines).reshape(-1, first.lines.shape[1])
    return Library(lines, np.add.outer(first.sizes, second.sizes).ravel(), node)


def _changed(library: Library, lines: Array, size: int, change: Callable[[Node], Node]) -> Library:
    return Library(lines, library.sizes + size, lambda line: change(library.node(line)))


def _rescaled(library: Library, typical: float) -> Library:
    """Times a free number, which starts where it gives each quantity the size `typical`."""
    factors = typical / np.median(np.abs(library.lines), axis=1)
    lines = library.lines * factors[:, None]
    return Library(lines, library.sizes + 2, lambda line: product(number(factors[line]), library.node(line)))


def _squared(library: Library) -> Library:
    def square(node: Node) -> Node:
        factors = map(base_and_exponent, parts(simplified(node), "product"))
        return product(*(power(base, 2 * exponent.value) for base, exponent in factors))

    return _changed(library, library.lines**2, 1, square)


def _applied(op: str, library: Library) -> Library:
    return _changed(library, OPERATIONS[op][0](library.lines), 2, partial(apply, op))


def _one_plus(library: Library, factor: float) -> Library:
    size = 1 if abs(factor) == 1 else 3
    return _changed(
        library, 1 + factor * library.lines, size, lambda m: total(ONE, product(number(factor), m))
    )
