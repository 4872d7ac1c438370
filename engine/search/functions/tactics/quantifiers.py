"""Tests that hold for every item, or for some, and take two conditions to say."""

from collections.abc import Iterator

import numpy as np

from engine.search.functions.aggregates import totals
from engine.search.functions.attempt import Attempt
from engine.search.functions.conditions import plain_conditions
from engine.search.functions.features import Array
from engine.search.functions.language.expressions import Expr, call, negation
from engine.search.functions.pruning import has_cases
from engine.search.functions.scopes import Scope, Source, View, derived_sources, plain_sources, scope

MAX_TESTS = 900
MAX_PAIRS = 3000
LEAST_ROWS = 3  # of each outcome
SOURCES = ("neighbours", "runs", "zip", "counted")


def quantified_pairs(attempt: Attempt) -> Iterator[Expr]:
    """`any(a and b)`, or its opposite. The rows without such an item rule out nearly all pairs at once."""
    goal = attempt.goal
    is_due = attempt.level == 1 and attempt.depth <= 1 and not attempt.space.nesting
    if not is_due or min(goal.values.count(True), goal.values.count(False)) < LEAST_ROWS:
        return
    for source, view in _views(attempt):
        if (attempt.has_paid and not has_cases(attempt.fits[0])) or min(source.lengths(goal.rows)) < 0:
            return
        if inside := scope(attempt.space, source, view):
            for side in (True, False):
                with_one = [row for row, value in zip(goal.rows, goal.values) if value is side]
                without = tuple(row for row, value in zip(goal.rows, goal.values) if value is not side)
                for test in _pairs(inside, with_one, without):
                    found = call("any", inside.each(test))
                    yield found if side else negation(found)


def _views(attempt: Attempt) -> Iterator[tuple[Source, View]]:
    for source in plain_sources(attempt.space)[:1]:
        yield from ((source, "item"), (source, "context"), (source, "history"))
    yield from ((each, "item") for each in derived_sources(attempt.space) if each.expr.op in SOURCES)


def _pairs(inside: Scope, with_one: list[int], without: tuple[int, ...]) -> Iterator[Expr]:
    """The cheapest two tests that hold together in each row of `with_one`, and in none of `without`."""
    tests = plain_conditions(inside.inner, 1).complete()
    tests = tests.select(np.flatnonzero(_in_every_row(inside, tests.matrix, with_one))).first(MAX_TESTS)
    barred = tests.matrix[:, list(inside.inner_rows(without))].astype(np.float32)
    inside.inner.meter.spend_on_array(len(tests) ** 2 * (4 + barred.shape[1] // 64))
    firsts, seconds = np.nonzero(np.triu(barred @ barred.T == 0))
    costs = np.where(firsts == seconds, 0, tests.costs[seconds]) + tests.costs[firsts]
    cheapest = np.argsort(costs, kind="stable")[:MAX_PAIRS]
    firsts, seconds = firsts[cheapest], seconds[cheapest]
    for pair in np.flatnonzero(_in_every_row(inside, tests.matrix[firsts] * tests.matrix[seconds], with_one))[
        :2
    ]:
        first, second = tests.expr(firsts[pair]), tests.expr(seconds[pair])
        yield first if first == second else call("and", first, second)


def _in_every_row(inside: Scope, matrix: Array, rows: list[int]) -> Array:
    return np.asarray((totals(inside, matrix)[:, rows] > 0).all(axis=1))
