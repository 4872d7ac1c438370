"""Outputs that single out some items of a list, or that sum up each group of its items."""

from collections.abc import Iterator

import numpy as np

from engine.search.functions.aggregates import totals
from engine.search.functions.attempt import Attempt
from engine.search.functions.bank import Entry
from engine.search.functions.features import enumerated_numbers
from engine.search.functions.goal import Goal
from engine.search.functions.language.expressions import TRUE, Expr, call, substitute, var
from engine.search.functions.language.primitives import PRIMITIVES
from engine.search.functions.scopes import Scope, Source, derived_sources, plain_sources, scope
from engine.search.functions.space import Space, column
from engine.search.functions.tactics.lookup import constant_for, first_lines

KEYS = (100, 1000, 4000, 10_000, 20_000)  # by level


def input_scopes(attempt: Attempt) -> Iterator[Scope]:
    """The insides of the input's own sequences."""
    for source in plain_sources(attempt.space)[: 0 if attempt.space.nesting else 2]:
        if min(source.lengths(attempt.goal.rows)) >= 0 and (inside := scope(attempt.space, source)):
            yield inside


def _scopes(attempt: Attempt) -> Iterator[Scope]:
    return (inside for inside in input_scopes(attempt) if len(inside.binder.items) == 1)


def _with_neighbours(attempt: Attempt) -> Iterator[Scope]:
    yield from input_scopes(attempt)
    for source in derived_sources(attempt.space):
        if source.expr.op == "neighbours" and (inside := scope(attempt.space, source)):
            yield from [inside] * (min(source.lengths(attempt.goal.rows)) >= 0)


def first_match(attempt: Attempt) -> Iterator[Expr]:
    """The first item that passes a test, or a field of it, with one default or error for when none does."""
    goal = attempt.goal
    for inside in _with_neighbours(attempt) if attempt.level and not attempt.depth else ():
        for shown in inside.inner.leaves:
            cases = list(zip(goal.rows, goal.pick(inside.regroup(shown.values)), goal.values))
            defaults = [wanted for _, items, wanted in cases if wanted not in items]
            if not 0 < len(defaults) < len(cases) - 1 or defaults.count(defaults[0]) < len(defaults):
                continue
            passes: dict[int, bool] = {}
            for row, items, wanted in cases:
                found = items.index(wanted) if wanted in items else len(items)
                passes |= dict.fromkeys(range(inside.starts[row], inside.starts[row] + found), False)
                if items.count(wanted) == 1 and wanted != defaults[0]:
                    passes[inside.starts[row] + found] = True
            for test in attempt.solve(Goal(tuple(passes), list(passes.values())), inside.inner):
                matching, default = inside.each(shown.expr, test), constant_for(defaults[0])
                if default.op == "raise":
                    yield call("if", call("empty", matching), default, call("first", matching))
                else:
                    yield call("first_or", matching, default)
            break


def field_of_chosen(attempt: Attempt) -> Iterator[Expr]:
    """Where the output lists a field of some records, finding those records is the simpler goal."""
    goal = attempt.goal
    for inside in _scopes(attempt) if attempt.level and not attempt.depth else ():
        for shown in (leaf for leaf in inside.inner.leaves if leaf.expr.op in ("field", "part")):
            cases = list(zip(goal.rows, goal.pick(inside.regroup(shown.values)), goal.values))
            if all(item in fields for _, fields, wanted in cases for item in wanted):
                chosen = {
                    row: [inside.source.items[row][fields.index(item)] for item in wanted]
                    for row, fields, wanted in cases
                    if all(fields.count(item) == 1 for item in wanted)
                }
                for records in attempt.solve(Goal(tuple(chosen), list(chosen.values()))):
                    yield Expr("each", (records, shown.expr, TRUE), inside.binder.text)
                break


def extreme_item(attempt: Attempt) -> Iterator[Expr]:
    """The item, or a field of the item, for which some key is greatest or least."""
    goal = attempt.goal
    for inside in _scopes(attempt):
        for shown in inside.inner.leaves:
            if all(
                value in items for value, items in zip(goal.values, goal.pick(inside.regroup(shown.values)))
            ):
                for chosen in _extremes(attempt, inside, shown):
                    yield substitute(shown.expr, inside.item, chosen)
                break


def _extremes(attempt: Attempt, inside: Scope, shown: Entry) -> Iterator[Expr]:
    goal = attempt.goal
    keys = enumerated_numbers(inside.inner, attempt.level).first(KEYS[attempt.level]).complete()
    owners = np.repeat(np.arange(len(inside.starts) - 1), np.diff(inside.starts))
    wanted = dict(zip(goal.rows, goal.values))
    is_right = np.array(
        [row in wanted and value == wanted[row] for row, value in zip(owners.tolist(), shown.values)]
    )
    for op in ("max", "min") if len(keys) else ():
        is_best = keys.matrix == totals(inside, keys.matrix, op)[:, owners]
        firsts = totals(inside, np.where(is_best, np.arange(len(owners)), np.inf), "min")[:, list(goal.rows)]
        for line in first_lines(is_right[firsts.astype(int)].all(axis=1), 2):
            yield inside.keyed(f"{op}_by", keys.expr(line))


def grouped(attempt: Attempt) -> Iterator[Expr]:
    """A mapping with an entry for each value of a key, which depends on the items that have that value."""
    goal = attempt.goal
    for inside in _scopes(attempt):
        for key in inside.inner.entries("text", 0)[:8]:
            names = goal.pick(inside.regroup(key.values))
            if all(set(found) == value.keys() for found, value in zip(names, goal.values)):
                yield from _by_group(attempt, inside, key)
                return


def _by_group(attempt: Attempt, inside: Scope, key: Entry) -> Iterator[Expr]:
    goal, space = attempt.goal, attempt.space
    distinct = PRIMITIVES["unique"].over(inside.regroup(key.values))
    if not (groups := scope(space, Source(call("unique", inside.each(key.expr)), distinct, 4, "key"))):
        return
    name = var(groups.binder.items[0])
    members = inside.each(inside.item, call("equal", key.expr, name))
    rows = groups.inner.rows
    leaves = [column(members, groups.inner.evaluate(members)), *groups.inner.leaves[:1]]
    within = space.once(("groups", members), lambda: Space(rows, leaves, space.literals, space.meter))
    wanted = [value[name] for names, value in zip(goal.pick(distinct), goal.values) for name in names]
    for body in attempt.solve(Goal(groups.inner_rows(goal.rows), wanted), within):
        yield call("dict", groups.each(call("list", name, body)))
