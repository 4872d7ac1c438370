"""Formulas of up to six operands: two short ones meet in the middle, after at most one step is undone.

`(low + high) * (size + 1) / 2 - total` is found by adding `total` to the outputs, and then as a product.
"""

from collections import Counter
from collections.abc import Iterator

import numpy as np

from engine.search.functions.arithmetic import OPERATIONS, Formulas, formulas_on
from engine.search.functions.attempt import Attempt
from engine.search.functions.features import Array, Features, signatures
from engine.search.functions.language.expressions import Expr, call
from engine.search.functions.meter import Meter

ROWS, LEAST_ROWS = 10, 5
LARGEST = 1e9  # products of larger numbers are not exact in floating point
DEAREST_DIVISOR = 3
KEPT = 2
DIVISIONS = OPERATIONS | {"ceil_divide": lambda a, b: np.ceil(a / b)}


def long_formulas(attempt: Attempt) -> Iterator[Expr]:
    goal, space = attempt.goal, attempt.space
    if attempt.level != 1 or attempt.depth > 1 + space.nesting:
        return  # the formulas are the same at every level
    # Rare and large outputs say most, and are the least likely to be edge cases.
    counts = Counter(goal.values)
    by_output = {value: row for row, value in zip(goal.rows, goal.values) if abs(value) < LARGEST}
    outputs = sorted(by_output, key=lambda value: (counts[value], -abs(value)))[:ROWS]
    if len(outputs) < LEAST_ROWS or not (found := formulas_on(space, tuple(by_output[n] for n in outputs))):
        return
    target, index = np.array(outputs, float), _Index(found.long, space.meter)
    yield from index.meeting(target, found.long)
    if goal.kind == "int":
        yield from _quotients(target, found, space.meter)
    division = "floor_divide" if goal.kind == "int" else "divide"
    for line, values in enumerate(found.operands.matrix):
        if attempt.has_paid:
            return
        operand = found.operands.expr(line)
        undone = {"add": target - values, "subtract": target + values}
        for op, before in (undone | {"multiply": target / values, division: target * values}).items():
            yield from (call(op, rest, operand) for rest in index.meeting(before, found.short))
        yield from (call("subtract", operand, rest) for rest in index.meeting(values - target, found.short))


class _Index:
    """Finds a line by its signature."""

    def __init__(self, found: Features, meter: Meter) -> None:
        marks = signatures(found.matrix)
        self._found, self._meter, self._order = found, meter, np.argsort(marks, kind="stable")
        self._marks = marks[self._order]

    def meeting(self, target: Array, others: Features) -> Iterator[Expr]:
        """The cheapest formulas for `target` that join a line of the index with one of `others`."""
        self._meter.spend_on_array(12 * others.matrix.size)
        marks, whole = signatures(others.matrix), signatures(target)
        missing = {
            "add": whole - marks,
            "subtract": whole + marks,
            "multiply": signatures(target / others.matrix),
            "divide": signatures(target * others.matrix),
        }
        found = []
        for op, wanted in missing.items():
            margin = 1e-12 * np.abs(wanted) + 1e-10
            places = np.minimum(np.searchsorted(self._marks, wanted - margin), len(self._marks) - 1)
            lines = np.flatnonzero(np.isfinite(wanted) & (np.abs(self._marks[places] - wanted) <= margin))
            partners = self._order[places[lines]]
            costs = others.costs[lines] + self._found.costs[partners]
            found += [(costs[n], op, partners[n], lines[n]) for n in np.argsort(costs, kind="stable")[:KEPT]]
        for _, op, partner, line in sorted(found)[:KEPT]:
            yield call(op, self._found.expr(partner), others.expr(line))


def _quotients(target: Array, found: Formulas, meter: Meter) -> Iterator[Expr]:
    """A whole division or a remainder cannot be undone, so these are tried out, a row at a time."""
    _, short, long = found
    for op, floor in (("floor_divide", 0), ("ceil_divide", 0), ("modulo", target)):
        divisors = short.select(
            np.flatnonzero((short.matrix > floor).all(1) & (short.costs <= DEAREST_DIVISOR))
        )
        meter.spend_on_array(2 * len(long) * len(divisors))
        lines, others = np.nonzero(DIVISIONS[op](long.matrix[:, :1], divisors.matrix[:, 0]) == target[0])
        for row, wanted in enumerate(target):
            is_right = DIVISIONS[op](long.matrix[lines, row], divisors.matrix[others, row]) == wanted
            lines, others = lines[is_right], others[is_right]
        for pair in np.argsort(long.costs[lines] + divisors.costs[others], kind="stable")[:KEPT]:
            yield call(op, long.expr(lines[pair]), divisors.expr(others[pair]))
