"""Rewrites tests, of which the search finds the cheapest and not the plainest."""

from collections.abc import Callable

from engine.search.functions.constants import tidy
from engine.search.functions.language.expressions import (
    MIRRORED,
    VARIABLES,
    Expr,
    call,
    const,
    free_variables,
    negation,
    walk,
)
from engine.search.functions.language.operations import comparisons
from engine.search.functions.language.primitives import FAILED
from engine.values import Json

EQUALITIES = ("equal", "unequal")
TESTS = {"and", "or", *(test.name for test in comparisons.PRIMITIVES)}
FAMILIAR_IN_TESTS = {*TESTS, *VARIABLES, "const", "modulo", "length"}
MOST_VALUES = 32  # of a variable whose every value the examples must show, for a test to be respelt
MOST_LISTED = 7


def solved_for_variable(expr: Expr) -> Expr:
    """`n >= 3` for `-n <= -3`, `n - 1 > 1` or `2 * n > 5`."""
    if expr.op not in (*MIRRORED, *EQUALITIES):
        return expr
    left, right = expr.args
    mirrored = MIRRORED.get(expr.op, expr.op)
    if _number(left) is not None and right.op != "const":
        return solved_for_variable(call(mirrored, right, left))
    if left.op == right.op == "negate":
        return call(mirrored, left.args[0], right.args[0])
    bound = _number(right)
    if bound is None or not left.args:
        return expr
    first, last = _number(left.args[0]), _number(left.args[-1])
    solved = None
    if left.op == "negate":
        solved = mirrored, left.args[0], -bound
    elif left.op in ("add", "subtract") and last is not None:
        solved = expr.op, left.args[0], bound - last if left.op == "add" else bound + last
    elif left.op == "subtract" and first is not None:
        solved = mirrored, left.args[1], first - bound
    elif left.op == "multiply" and last and not bound % last:
        solved = expr.op if last > 0 else mirrored, left.args[0], bound / last
    elif left.op == "subtract" and not bound:
        return call(expr.op, *left.args)
    return solved_for_variable(call(solved[0], solved[1], const(tidy(solved[2])))) if solved else expr


def by_length(expr: Expr) -> Expr:
    """`len(text) <= n` for `not text[n:]`."""
    match expr:
        case Expr("empty", (Expr("drop", (items, count)),)):
            return call("at_most", call("length", items), count)
        case Expr("not", (Expr("at_most") as test,)):
            return negation(test)
    return expr


def _number(expr: Expr) -> float | None:
    is_number = expr.op == "const" and type(expr.value) in (int, float) and abs(expr.value) < 1e12
    return float(expr.value) if is_number else None


def by_listing(expr: Expr, run: Callable[[Expr], list[Json]]) -> Expr:
    """A contrived test of a small whole number, such as `month | 2 == 6`, by the values that pass it."""
    if expr.op not in TESTS or all(node.op in FAMILIAR_IN_TESTS for node in walk(expr)):
        return expr
    variables = {node for node in walk(expr) if node.op in VARIABLES}
    variables -= {arg for node in variables for arg in node.args}
    if len(variables) != 1 or free_variables(expr) != {"x"}:
        return expr
    seen = run(subject := variables.pop())
    if set(map(type, seen)) != {int} or not max(seen) - min(seen) < len(set(seen)) <= MOST_VALUES:
        return expr
    outcomes = dict(sorted(zip(seen, run(expr)), key=lambda pair: pair[0]))
    if FAILED in outcomes.values():
        return expr
    passing = [value for value, outcome in outcomes.items() if outcome]
    failing = [value for value, outcome in outcomes.items() if not outcome]
    if not passing or not failing:
        return expr
    if passing[-1] < failing[0] and len(passing) > 1:
        return call("at_most", subject, const(passing[-1]))
    if passing[0] > failing[-1] and len(passing) > 1:
        return call("at_least", subject, const(passing[0]))
    listed = min(passing, failing, key=len)
    test = call("among", subject, const(listed)) if listed[1:] else call("equal", subject, const(listed[0]))
    return expr if len(listed) > MOST_LISTED else test if listed is passing else negation(test)


def as_membership(expr: Expr) -> Expr:
    """`n in (4, 6)` for `n == 4 or n == 6`."""
    if expr.op not in ("and", "or"):
        return expr
    single, several = ("equal", "among") if expr.op == "or" else ("unequal", "not_among")
    first, second = expr.args
    if not all(term.op in (single, several) and term.args[1].op == "const" for term in expr.args):
        return expr
    if first.args[0] != second.args[0]:
        return expr
    values = [term.args[1].value if term.op == several else [term.args[1].value] for term in expr.args]
    return call(several, first.args[0], const(sorted({*values[0], *values[1]})))
