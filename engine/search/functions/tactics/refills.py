"""Sequences in which the items that pass a test change places among themselves, and the rest stay put."""

from collections import Counter
from collections.abc import Iterator

import numpy as np

from engine.search.functions.attempt import Attempt
from engine.search.functions.conditions import plain_conditions
from engine.search.functions.language.expressions import Expr, call, const
from engine.search.functions.language.primitives import PRIMITIVES
from engine.search.functions.scopes import plain_sources, scope

ORDERS = ("sorted", "descending", "reverse")
MAX_TESTS = 40


def refilled(attempt: Attempt) -> Iterator[Expr]:
    goal, space = attempt.goal, attempt.space
    for source in plain_sources(space)[:1] if attempt.level == 1 and not space.nesting else ():
        pairs = list(zip(goal.pick(source.items), goal.values))
        if not all(
            type(given) is type(wanted) and Counter(map(repr, given)) == Counter(map(repr, wanted))
            for given, wanted in pairs
        ):
            return
        if not (inside := scope(space, source, "context")):
            return
        moved = np.array([old != new for given, wanted in pairs for old, new in zip(given, wanted)])
        tests = plain_conditions(inside.inner, 1).on(inside.inner_rows(goal.rows))
        passing = tests.matrix == 1
        for line in np.flatnonzero(passing[:, moved].all(axis=1) & ~passing.all(axis=1))[:MAX_TESTS].tolist():
            space.meter.spend(8 * len(moved))
            flags = iter(passing[line].tolist())
            chosen = [[pair for pair in zip(given, wanted) if next(flags)] for given, wanted in pairs]
            olds, news = ([[pair[side] for pair in row] for row in chosen] for side in (0, 1))
            for order in (order for order in ORDERS if PRIMITIVES[order].over(olds) == news):
                test = tests.expr(line)
                items = call(
                    "refill", source.expr, inside.each(test), call(order, inside.each(inside.item, test))
                )
                yield call("join", items, const("")) if goal.kind == "str" else items
                return
