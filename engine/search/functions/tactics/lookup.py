"""Finds the goal among the enumerated expressions, or one operation away from them."""

from collections.abc import Iterator
from itertools import islice
from keyword import iskeyword

import numpy as np

from engine.search.functions.aggregates import conditions, numbers
from engine.search.functions.attempt import Attempt
from engine.search.functions.conditions import cut
from engine.search.functions.constants import tidy
from engine.search.functions.features import Array, Features, signatures
from engine.search.functions.goal import matches
from engine.search.functions.kinds import NUMBERS, is_list
from engine.search.functions.language.expressions import Expr, call, const, negation
from engine.values import Json, raised_type

KEPT = 4  # of the expressions that a tactic finds


def constant_for(value: Json) -> Expr:
    error = raised_type(value)
    if error is None:
        return const(value)
    is_name = error.isidentifier() and error.isascii() and not iskeyword(error)
    return Expr("raise", text=error if is_name else "Exception")


def usable_numbers(attempt: Attempt) -> Features:
    """The numbers that exist on all of the goal's rows."""
    space, rows, level = attempt.space, attempt.goal.rows, attempt.level

    def collect() -> Features:
        found = numbers(space, level).on(rows)
        space.meter.spend_on_array(2 * found.matrix.size)
        return found.complete()

    return space.once(("usable numbers", level, rows), collect)


def first_lines(wanted: Array, count: int = KEPT) -> list[int]:
    return [int(line) for line in np.flatnonzero(wanted)[:count]]


def enumerated(attempt: Attempt) -> Iterator[Expr]:
    values = attempt.goal.values
    if all(matches(values[0], value) for value in values):
        yield constant_for(values[0])
    yield from matching(attempt, KEPT)


def matching(attempt: Attempt, count: int) -> Iterator[Expr]:
    """The cheapest enumerated expressions that meet the goal, or all of it but its spare rows."""
    goal, space = attempt.goal, attempt.space
    if goal.kind in (*NUMBERS, "bool"):
        found = (
            conditions(space, attempt.level).on(goal.rows) if goal.kind == "bool" else usable_numbers(attempt)
        )
        space.meter.spend_on_array(2 * found.matrix.size)
        misses = len(goal.rows) - np.count_nonzero(goal.close(found.matrix), axis=1)
        yield from map(found.expr, first_lines(misses == 0, count) or first_lines(misses <= goal.spare, 1))
        return
    entries = space.entries(
        "list" if is_list(goal.kind) else "text" if goal.kind == "str" else goal.kind, attempt.level
    )
    space.meter.spend(4 * len(entries))
    # The longest outputs rule out nearly everything, so they go first. One of them may be a mistake.
    longest = sorted(zip(goal.rows, goal.values), key=lambda pair: -len(repr(pair[1])))
    slack = max(goal.slack, default=0)
    for allowed, (row, wanted) in zip(dict.fromkeys((0, goal.spare)), longest):
        likely = (entry for entry in entries if matches(wanted, entry.values[row], slack))
        fitting = (each.expr for each in likely if goal.hits(goal.pick(each.values)).count(False) <= allowed)
        yield from islice(fitting, 1 if allowed else count)


def comparisons(attempt: Attempt) -> Iterator[Expr]:
    """A number that is below a threshold, or equal to a constant, exactly where the goal is true or false."""
    found = usable_numbers(attempt)
    attempt.space.meter.spend_on_array(6 * found.matrix.size)
    for side in (True, False):
        inside = attempt.goal.target == side
        if inside.all() or not inside.any():
            return
        these, those = found.matrix[:, inside], found.matrix[:, ~inside]
        top, bottom = these.max(axis=1), those.min(axis=1)
        tests = []
        for line in first_lines((these.min(axis=1) == top) & (those != top[:, None]).all(axis=1)):
            tests.append(call("equal", found.expr(line), const(tidy(top[line]))))
        for line in first_lines(top < bottom):
            op, threshold = cut(top[line], bottom[line])
            tests.append(call(op, found.expr(line), const(threshold)))
        yield from tests if side else map(negation, tests)


def combinations_of_two(attempt: Attempt) -> Iterator[Expr]:
    """Meets in the middle: undoes an operation with each number, and looks for what is left."""
    found, goal = usable_numbers(attempt), attempt.goal
    if not len(found):
        return
    attempt.space.meter.spend_on_array(12 * found.matrix.size)
    marks, whole = signatures(found.matrix), signatures(goal.target)
    order = np.argsort(marks, kind="stable")
    missing = {
        "add": whole - marks,
        "subtract": marks - whole,
        "multiply": signatures(goal.target / found.matrix),
        "divide" if goal.kind == "float" else "floor_divide": signatures(found.matrix / goal.target),
    }
    for op, wanted in missing.items():
        margin = 1e-11 * np.abs(wanted) + 1e-9
        partners = order[np.minimum(np.searchsorted(marks[order], wanted - margin), len(order) - 1)]
        lines = np.flatnonzero(np.abs(marks[partners] - wanted) <= margin)
        for line in lines[np.argsort(found.costs[lines] + found.costs[partners[lines]], kind="stable")[:2]]:
            yield call(op, found.expr(line), found.expr(partners[line]))
    for op, sign in (("larger", 1), ("smaller", -1)):
        bounded = (sign * (found.matrix - goal.target) <= goal.tolerance).all(axis=1)
        yield from _covering_pairs(op, found.select(np.flatnonzero(bounded)), attempt)


def _covering_pairs(op: str, found: Features, attempt: Attempt) -> Iterator[Expr]:
    hits = attempt.goal.close(found.matrix)
    lines = np.flatnonzero(hits.any(axis=1))[:300]
    misses = (~hits[lines]).astype(np.float32)
    firsts, seconds = (lines[side] for side in np.nonzero(np.triu(misses @ misses.T == 0, 1)))
    for pair in np.argsort(found.costs[firsts] + found.costs[seconds], kind="stable")[:2]:
        yield call(op, found.expr(firsts[pair]), found.expr(seconds[pair]))
