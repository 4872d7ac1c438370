"""Filters that are hidden behind another step: a sort, a choice of field, a sum or a count."""

from collections.abc import Iterator
from itertools import product

import numpy as np

from engine.search.functions.attempt import Attempt
from engine.search.functions.conditions import plain_conditions
from engine.search.functions.features import Array, Features, as_floats, signatures
from engine.search.functions.goal import Goal
from engine.search.functions.kinds import NUMBERS, comparable, item_kind
from engine.search.functions.language.expressions import TRUE, Expr, call, const, var
from engine.search.functions.language.primitives import PRIMITIVES
from engine.search.functions.scopes import Scope, View, derived_sources, plain_sources, scope
from engine.search.functions.tactics.selection import input_scopes
from engine.values import Json

ORDERS = ("sorted", "descending", "sorted_set", "unique")
SHOWN = 8  # how many simple functions of an item are looked for in the output
PAIRED_TESTS = (0, 200, 400, 600, 800)  # by level
SUMMED = 3
VIEWS: tuple[tuple[View, int], ...] = (("item", 0), ("context", 1))  # each with the levels that it lags


def filtered_in_any_order(attempt: Attempt) -> Iterator[Expr]:
    """Where the output holds a field of some of the items, it says which stayed, even if it was sorted."""
    goal = attempt.goal
    orders = [op for op in ORDERS if PRIMITIVES[op].over(goal.values) == goal.values]
    for inside in input_scopes(attempt):
        for shown in inside.inner.entries(comparable(item_kind(goal.kind)), 0)[:SHOWN]:
            attempt.space.meter.spend(4 * len(shown.values))
            if (kept := _stayed(inside, shown.values, goal)) and (orders or shown.expr != inside.item):
                for test in [TRUE] if all(kept.values) else attempt.solve(kept, inside.inner):
                    yield (items := inside.each(shown.expr, test))
                    yield from (call(op, items) for op in orders)
                break


def _stayed(inside: Scope, shown: list[Json], goal: Goal) -> Goal | None:
    """Whether each item is in the output. Where only some of several equal ones are, they are left out."""
    kept = {}
    for row, items, wanted in zip(goal.rows, goal.pick(inside.regroup(shown)), goal.values):
        if not all(item in items for item in wanted):
            return None
        for position, item in enumerate(items, inside.starts[row]):
            if wanted.count(item) in (0, items.count(item)):
                kept[position] = item in wanted
    return Goal(tuple(kept), list(kept.values())) if any(kept.values()) else None


def positions(attempt: Attempt) -> Iterator[Expr]:
    """Rising outputs may be the places of the items that pass a test, counted from 0 or from 1."""
    goal, space = attempt.goal, attempt.space
    if not any(goal.values) or PRIMITIVES["sorted_set"].over(goal.values) != goal.values:
        return
    zipped = [source for source in derived_sources(space) if source.expr.op == "zip"]
    for source, first in product((*zipped[:1], *plain_sources(space)[:1]), (0, 1)):
        places = [range(first, first + length) for length in source.lengths(goal.rows)]
        if not all(n in known for known, wanted in zip(places, goal.values) for n in wanted):
            continue
        kept = [n in wanted for known, wanted in zip(places, goal.values) for n in known]
        for view, lag in VIEWS:
            if attempt.level >= lag and not all(kept) and (inside := scope(space, source, view)):
                place = var(inside.binder.counter)
                for test in attempt.solve(
                    Goal(inside.inner_rows(goal.rows), kept), inside.inner, attempt.level - lag
                ):
                    yield inside.each(call("add", place, const(1)) if first else place, test)
        return


def conditional_totals(attempt: Attempt) -> Iterator[Expr]:
    """A count or a sum over the items that pass two tests, or a sum in which a test decides the sign."""
    goal = attempt.goal
    for inside in input_scopes(attempt) if attempt.level and attempt.depth <= 1 else ():
        tests = plain_conditions(inside.inner, 0).complete().first(PAIRED_TESTS[attempt.level])
        # Each example gets a weight, so that one number tells whether a total is right on all of them.
        weights = np.zeros(len(attempt.space.rows))
        weights[list(goal.rows)] = signatures(np.eye(len(goal.rows)))
        by_item, wanted = np.repeat(weights, np.diff(inside.starts)), float(signatures(goal.target))
        for test in _two_tests(attempt, tests, by_item, wanted):
            yield call("length", inside.each(inside.item, test))
        for leaf in [leaf for leaf in inside.inner.leaves if leaf.kind in NUMBERS][:SUMMED]:
            amounts = by_item * as_floats(leaf.values)
            for test in _two_tests(attempt, tests, amounts, wanted):
                yield call("sum", inside.each(leaf.expr, test))
            for line in np.flatnonzero(_is_near((2 * tests.matrix - 1) @ amounts, wanted))[:1]:
                signed = call("if", tests.expr(line), leaf.expr, call("negate", leaf.expr))
                yield call("sum", inside.each(signed))


def _two_tests(attempt: Attempt, tests: Features, amounts: Array, wanted: float) -> Iterator[Expr]:
    """The cheapest `and`, and the cheapest `or`, under which `amounts` add up to `wanted`."""
    attempt.space.meter.spend_on_array(len(tests) ** 2 * (4 + len(amounts) // 64))
    both = (tests.matrix * amounts) @ tests.matrix.T
    alone = np.diag(both)
    for op, sums in (("and", both), ("or", alone[:, None] + alone - both)):
        firsts, seconds = np.nonzero(np.triu(_is_near(sums, wanted), 1))
        for pair in np.argsort(tests.costs[firsts] + tests.costs[seconds], kind="stable")[:1]:
            yield call(op, tests.expr(firsts[pair]), tests.expr(seconds[pair]))


def _is_near(sums: Array, wanted: float) -> Array:
    result: Array = np.abs(sums - wanted) <= 1e-9 * max(1, abs(wanted))
    return result
