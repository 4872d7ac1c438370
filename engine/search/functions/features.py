"""The numbers that a space can compute, as one matrix, so that tactics can test thousands at once."""

import math
from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import accumulate
from random import Random
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from engine.search.functions.bank import Entry
from engine.search.functions.constants import UNITS
from engine.search.functions.kinds import NUMBERS
from engine.search.functions.language.expressions import Expr, call, const, cost
from engine.search.functions.language.primitives import PRIMITIVES
from engine.search.functions.space import Space, column
from engine.values import Json

Array: TypeAlias = NDArray[Any]

FLAGS_AS_NUMBERS = 12
REALS = (int, float, bool)
LARGEST = 1e300


@dataclass(frozen=True)
class Features:
    """A line of `matrix` for each expression, with NaN where it fails. A test's line holds 0 and 1."""

    matrix: Array
    costs: Array
    expr: Callable[[int], Expr]  # built on demand, as few are ever wanted

    def __len__(self) -> int:
        return len(self.costs)

    def select(self, lines: Array) -> "Features":
        expr = self.expr  # a closure over `self` would keep the whole matrix alive
        return Features(self.matrix[lines], self.costs[lines], lambda line: expr(int(lines[line])))

    def first(self, count: int) -> "Features":
        return Features(self.matrix[:count], self.costs[:count], self.expr)

    def on(self, rows: Sequence[int]) -> "Features":
        if len(rows) == self.matrix.shape[1]:
            return self
        return Features(self.matrix[:, list(rows)], self.costs, self.expr)

    def complete(self) -> "Features":
        """Those that never fail."""
        return self.select(np.flatnonzero(np.isfinite(self.matrix).all(axis=1)))


def stacked(parts: Sequence[Features], width: int) -> Features:
    offsets, exprs = [0, *accumulate(map(len, parts))], [part.expr for part in parts]

    def expr(line: int) -> Expr:
        part = bisect_right(offsets, line) - 1
        return exprs[part](line - offsets[part])

    matrix = np.vstack([np.empty((0, width)), *(part.matrix for part in parts)])
    return Features(matrix, np.concatenate([np.empty(0, int), *(part.costs for part in parts)]), expr)


def merge(parts: Sequence[Features]) -> Features:
    """All of `parts`, cheapest first, with only the cheapest of those that are equal everywhere."""
    whole = stacked(parts, parts[0].matrix.shape[1])
    order = np.argsort(whole.costs, kind="stable")
    marks = signatures(whole.matrix)
    if len(failing := np.flatnonzero(~np.isfinite(marks))):
        lines = whole.matrix[failing]
        marks[failing] = signatures(np.where(np.isfinite(lines), lines, -math.pi))
    _, firsts = np.unique(marks[order], return_index=True)
    return whole.select(order[np.sort(firsts)])


def signatures(matrix: Array) -> Array:
    """A number for each line, linear in the line; different lines almost surely get different ones."""
    # Not a matrix product, whose rounding depends on the line's position and on the processor.
    result: Array = (matrix * _weights(matrix.shape[-1])).sum(axis=-1)
    return result


@cache
def _weights(count: int) -> Array:
    rng = Random(count)
    return np.array([1 + rng.random() for _ in range(count)])


def as_floats(values: list[Json]) -> Array:
    try:
        return np.fromiter(values, float, len(values))
    except (TypeError, ValueError, OverflowError):
        return np.array(_with_gaps(values), float)


def _with_gaps(values: list[Json]) -> list[float]:
    return [v if type(v) in REALS and -LARGEST < v < LARGEST else math.nan for v in values]


def of_entries(entries: Sequence[Entry], space: Space) -> Features:
    width = len(space.rows)
    space.meter.spend(len(entries) * (8 + width // 3))
    matrix = np.empty((len(entries), width))
    for line, entry in zip(matrix, entries):
        try:
            line[:] = entry.values
        except (TypeError, ValueError, OverflowError):
            line[:] = _with_gaps(entry.values)
    return Features(matrix, np.array([entry.cost for entry in entries], int), lambda line: entries[line].expr)


def enumerated_numbers(space: Space, level: int) -> Features:
    def collect() -> Features:
        flags = [
            flag._replace(expr=call("int", flag.expr), cost=flag.cost + 1)
            for flag in space.entries("bool", level)[:FLAGS_AS_NUMBERS]
        ]
        return merge([of_entries([*space.entries("num", level), *flags, *_in_units(space)], space)])

    return space.once(("enumerated numbers", level), collect)


def _in_units(space: Space) -> Iterator[Entry]:
    """How many whole or started blocks each variable or a list's total holds, and what is left over."""
    given = [leaf for leaf in space.leaves if leaf.cost == 1]
    totals = [call("sum", leaf.expr) for leaf in given if leaf.kind in ("[int]", "[float]")]
    amounts = [leaf for leaf in given if leaf.kind in NUMBERS][:4]
    for leaf in (*amounts, *(column(total, space.evaluate(total)) for total in totals[: not space.nesting])):
        largest = np.nan_to_num(np.abs(as_floats(leaf.values))).max()
        for unit in (unit for unit in UNITS if 2 * unit <= largest):
            for op in ("floor_divide", "ceil_divide", "round_divide", "modulo"):
                expr = call(op, leaf.expr, const(unit))
                values = PRIMITIVES[op].over(leaf.values, [unit] * len(leaf.values))
                yield Entry(expr, values, cost(expr), "int")
