"""A list of fixed names, each of which is there if a test of its own holds: flags, tags or warnings."""

from collections.abc import Iterator
from graphlib import CycleError, TopologicalSorter
from itertools import pairwise

from engine.search.functions.attempt import Attempt
from engine.search.functions.language.expressions import Expr, call, const

MAX_NAMES = 32
ROWS_PER_NAME = 2


def flagged(attempt: Attempt) -> Iterator[Expr]:
    goal, space = attempt.goal, attempt.space
    if space.nesting or not (names := _in_order(goal.values)):
        return
    given = [repr(space.rows[row]) for row in goal.rows]
    if all(name in text for text, shown in zip(given, goal.values) for name in shown):
        return  # they are picked from the input
    for leaf in (leaf for leaf in space.leaves if leaf.kind == "int" and leaf.cost == 1):
        yield call("named_bits", const(names), leaf.expr)
        yield call("reverse", call("named_bits", const(names[::-1]), leaf.expr))
    tests = []
    for name in names if not attempt.has_paid else ():
        if not (found := attempt.solve(goal.wanting([name in shown for shown in goal.values]))):
            return
        tests.append(found[0])
    if tests:
        yield call("flagged", const(names), call("list", *tests))


def _in_order(outputs: list[list[str]]) -> list[str]:
    """The names, if they are few and always come in one order."""
    names = {name for shown in outputs for name in shown}
    most = min(MAX_NAMES, len(outputs) // ROWS_PER_NAME)
    if len(set(map(len, outputs))) < 2 or not 2 <= len(names) <= most:
        return []
    order: TopologicalSorter[str] = TopologicalSorter(dict.fromkeys(sorted(names), ()))
    for before, after in (pair for shown in outputs for pair in pairwise(shown)):
        order.add(after, before)
    try:
        return list(order.static_order())
    except CycleError:
        return []
