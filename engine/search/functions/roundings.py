"""The ways to write a rounding. They differ only on ties, so the examples choose among them."""

import math
from collections.abc import Iterator
from itertools import islice

from engine.search.functions.attempt import Attempt
from engine.search.functions.constants import tidy
from engine.search.functions.decimals import in_decimals
from engine.search.functions.language.expressions import Expr, call, const, cost, rewrite
from engine.search.functions.spellings import respelt

MAX_RESPELLINGS = 4
RESPELLINGS_AT_ONCE = 40
IN_FLOATS = {"half_up": "round", "half_even": "round", "down": "floor", "up": "ceil"}


def spelt_roundings(attempt: Attempt, expr: Expr, *, prefers_decimals: bool) -> Iterator[Expr]:
    """`expr`, whose roundings are `quantize_MODE(amount, unit)`, in decimals and in floats.

    A table of money is taken to be rounded as on paper, even if none of its rows is a tie.
    """

    def is_whole(part: Expr) -> bool:
        values = attempt.space.evaluate(part, attempt.goal.rows)
        return int in map(type, values) and float not in map(type, values)

    exact, binary = in_decimals(expr, is_whole), rewrite(expr, _in_floats)
    preferred, other = (exact, binary) if prefers_decimals else (binary, exact)
    right = {program: sum(attempt.measure.hits(program)) for program in (preferred, other)}
    yield max(right, key=right.__getitem__)
    if len(attempt.goal.rows) / 2 < max(right.values()) < len(attempt.goal.rows):
        # A program in floats may have written the same arithmetic in another order.
        *_, closest = spelt_right(attempt, binary)
        if sum(attempt.measure.hits(closest)) > max(right.values()):
            yield closest


def spelt_to_last_place(attempt: Attempt, expr: Expr) -> Iterator[Expr]:
    """`expr`, and the same rounded to the last decimal place of the outputs."""
    yield expr
    rounded = call("quantize_half_up", expr, const(tidy(attempt.goal.resolution)))
    yield from spelt_roundings(attempt, rounded, prefers_decimals=False)


def _in_floats(expr: Expr) -> Expr:
    if not expr.op.startswith("quantize_"):
        return expr
    op, (amount, unit) = IN_FLOATS[expr.op.removeprefix("quantize_")], expr.args
    places = -math.log10(unit.value)
    if unit.value == 1:
        return call(op, amount)
    if op == "round" and places == round(places):
        return call("round_to", amount, const(round(places)))
    if unit.value > 1:
        return call("multiply", call(op, call("divide", amount, unit)), unit)
    parts = const(round(1 / unit.value))
    return call("divide", call(op, call("multiply", amount, parts)), parts)


def spelt_right(attempt: Attempt, expr: Expr) -> Iterator[Expr]:
    """`expr`, and then rewritings of it that round ever more of the ties the right way."""
    yield expr
    for _ in range(MAX_RESPELLINGS):
        if all(attempt.measure.hits(expr)):
            return
        others = islice(respelt(expr), RESPELLINGS_AT_ONCE)
        best = max(
            [expr, *others], key=lambda other: (sum(attempt.measure.hits(other)), other == expr, -cost(other))
        )
        if best == expr:
            return
        yield (expr := best)
