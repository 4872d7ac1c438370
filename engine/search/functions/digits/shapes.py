"""The shapes of a weighted sum: what is added up, and how the solved weights are written."""

import math
from collections.abc import Callable, Iterator
from typing import NamedTuple

from engine.search.functions.digits.messages import DIGITS, Message
from engine.search.functions.language.expressions import Expr, call, const
from engine.search.functions.language.operations.bits import luhn_sum

MAX_PERIOD = 8
MAX_POSITIONS = 48


class Shape(NamedTuple):
    terms: Callable[[list[int]], list[int]]  # of a message; each has an unknown weight
    write: Callable[[list[int], int], Expr | None]  # the sum, given the weights and the modulus


def shapes(message: Message) -> Iterator[list[Shape]]:
    """Simplest first, in groups that are as simple as each other."""
    longest, is_fixed = max(message.lengths), len(message.lengths) == 1
    ways = (1,) if is_fixed else (-1, 1)
    yield [_plain(message.expr, is_fixed)]
    if message.radix == DIGITS:
        yield [_luhn(message.expr, skip) for skip in (0, 1)]
    if message.number:
        yield [_whole(message.number)]
    yield [_positional(message.expr, way, is_fixed) for way in (1, -1)]
    for period in dict.fromkeys([*range(2, min(MAX_PERIOD, longest - 1) + 1), min(longest, MAX_POSITIONS)]):
        yield [_periodic(message.expr, period, way) for way in ways]
    if message.radix == DIGITS:
        yield from ([_mapped(message.expr, period, way) for way in ways[:period]] for period in (1, 2))


def _times(term: Expr, weight: int) -> Expr:
    return term if weight == 1 else call("multiply", term, const(weight))


def _plus_length(total: Expr, data: Expr, weight: int, modulus: int) -> Expr:
    if not weight % modulus:
        return total
    op, size = (
        ("add", weight % modulus) if 2 * (weight % modulus) <= modulus else ("subtract", -weight % modulus)
    )
    return call(op, total, _times(call("length", data), size))


def _towards(data: Expr, way: int) -> Expr:
    return data if way == 1 else call("reverse", data)


def _plain(data: Expr, is_fixed: bool) -> Shape:
    def write(weights: list[int], modulus: int) -> Expr:
        return _plus_length(_times(call("sum", data), weights[0]), data, sum(weights[1:]), modulus)

    return Shape(lambda row: [sum(row), len(row)][: 2 - is_fixed], write)


def _luhn(data: Expr, skip: int) -> Shape:
    """The doubling starts at the last digit, or at the one before."""
    padded = call("chain", data, const([0])) if skip else data
    return Shape(
        lambda row: [luhn_sum(row + [0] * skip)],
        lambda weights, _: _times(call("luhn_sum", padded), weights[0]),
    )


def _whole(number: Expr) -> Shape:
    def write(weights: list[int], modulus: int) -> Expr:
        # Appended zeros stand for the check digits that are to come.
        return _times(number, next((n for n in (1, 10, 100) if n % modulus == weights[0]), weights[0]))

    return Shape(lambda row: [int("".join(map(str, row)))], write)


def _positional(data: Expr, way: int, is_fixed: bool) -> Shape:
    """Weights that rise evenly, as in an ISBN or the second of Fletcher's sums."""

    def terms(row: list[int]) -> list[int]:
        found = [sum(n * item for n, item in enumerate(row[::way])), sum(row)]
        return found if is_fixed else [*found, len(row), len(row) * (len(row) - 1) // 2]

    def write(weights: list[int], modulus: int) -> Expr | None:
        rise, first, each, triangle = [*weights, 0, 0][:4]
        if math.gcd(rise, modulus) > 1:
            return None
        start, zero = (weight * pow(rise, -1, modulus) % modulus for weight in (first, -triangle))
        items = call("lowered_by", data, const(zero)) if zero else data
        total = _times(call("positional_sum", _towards(items, way), const(start)), rise)
        return _plus_length(total, data, each + first * zero, modulus)

    return Shape(terms, write)


def _periodic(data: Expr, period: int, way: int) -> Shape:
    return Shape(
        lambda row: [sum(row[::way][n::period]) for n in range(period)],
        lambda weights, _: call("weighted_sum", _towards(data, way), const(weights)),
    )


def _mapped(data: Expr, period: int, way: int) -> Shape:
    """Each digit stands for any value, by a table for each position in the period. Zero stands for 0."""
    size = DIGITS - 1

    def write(weights: list[int], _: int) -> Expr:
        tables = [[0, *weights[n * size : (n + 1) * size]] for n in range(period)]
        return call("mapped_sum", _towards(data, way), const(tables))

    return Shape(
        lambda row: [row[::way][n::period].count(d) for n in range(period) for d in range(1, DIGITS)], write
    )
