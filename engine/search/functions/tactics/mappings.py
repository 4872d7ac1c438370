"""Outputs that are objects: records with fixed fields, and mappings whose keys come from the input."""

from collections.abc import Iterator
from json import dumps

from engine.search.functions.attempt import Attempt
from engine.search.functions.bank import Entry
from engine.search.functions.goal import Goal
from engine.search.functions.language.expressions import TRUE, Expr, call
from engine.search.functions.scopes import Scope, View, derived_sources, plain_sources, scope, sources
from engine.search.functions.tactics.structure import each_member

SOURCES = 6
KEYS = 6
ABSENT = object()


def record(attempt: Attempt) -> Iterator[Expr]:
    values = attempt.goal.values
    keys = list(values[0])
    if _is_record(attempt.goal) and (
        found := each_member(attempt, [[v[key] for v in values] for key in keys])
    ):
        yield Expr("record", found, dumps(keys))


def _is_record(goal: Goal) -> bool:
    return all(value.keys() == goal.values[0].keys() for value in goal.values)


def mapping(attempt: Attempt) -> Iterator[Expr]:
    """An entry for each item of a sequence or, failing that, for each that passes a test."""
    goal = attempt.goal
    if _is_record(goal):
        return
    options = []
    for inside, key in _keys(attempt):
        named = list(zip(goal.pick(inside.regroup(key.values)), goal.values))
        if all(value.keys() <= set(names) for names, value in named):
            options.append(
                (inside, key, [value.get(name, ABSENT) for names, value in named for name in names])
            )
    for inside, key, found in sorted(options, key=lambda option: ABSENT in option[2])[:1]:
        rows, kept = inside.inner_rows(goal.rows), [value is not ABSENT for value in found]
        wanted = Goal(rows, found).only(n for n, is_kept in enumerate(kept) if is_kept)
        for test in [TRUE] if all(kept) else attempt.solve(Goal(rows, kept), inside.inner)[:1]:
            for body in attempt.solve(wanted, inside.inner):
                yield call("dict", inside.each(call("list", key.expr, body), test))


def _keys(attempt: Attempt) -> Iterator[tuple[Scope, Entry]]:
    space = attempt.space
    merged = [source for source in derived_sources(space) if source.expr.op == "merged"]
    found = (*sources(space, attempt.level)[:SOURCES], *plain_sources(space), *merged)
    for source in {source.expr: source for source in found}.values():
        view: View = "item" if source in merged else "context"
        if min(source.lengths(attempt.goal.rows)) >= 0 and (inside := scope(space, source, view)):
            yield from ((inside, key) for key in inside.inner.entries("text", 0)[:KEYS])
