"""Pushes the examples through a map, a filter or a sort, so that each item becomes an example."""

from collections.abc import Iterator
from itertools import islice

import numpy as np

from engine.search.functions.aggregates import totals
from engine.search.functions.attempt import Attempt
from engine.search.functions.conditions import plain_conditions
from engine.search.functions.goal import Goal
from engine.search.functions.language.expressions import Expr, call, const
from engine.search.functions.language.primitives import ERRORS
from engine.search.functions.scopes import Scope, Source, View, scope, sources
from engine.values import Json

# Each view, and how many levels behind the attempt it is searched.
VIEWS: tuple[tuple[View, int], ...] = (("item", 0), ("history", 0), ("context", 1))


def aligned_sources(attempt: Attempt) -> list[Source]:
    """The sequences that are as long as the output in every example, cheapest first."""
    goal = attempt.goal
    lengths = [len(value) for value in goal.values]
    found = sources(attempt.space, attempt.level)
    attempt.space.meter.spend(len(found) * len(lengths))
    return [source for source in found if source.lengths(goal.rows) == lengths]


def item_goal(inside: Scope, goal: Goal) -> Goal:
    return goal.elsewhere(inside.inner_rows(goal.rows), [item for value in goal.values for item in value])


def mapped(attempt: Attempt) -> Iterator[Expr]:
    for rank, source in enumerate(_likeliest(aligned_sources(attempt), attempt.goal)):
        needs_context = True  # until a narrower view could give the outputs
        for view, usual_lag in VIEWS:
            lag = 0 if needs_context else usual_lag
            level = attempt.level - lag - min(rank, 1) - (rank > 0 and view != "item")
            if (level < 0 and rank + usual_lag > 0) or source.cost + 2 >= attempt.cost_to_beat:
                continue
            if inside := scope(attempt.space, source, view):
                goal = item_goal(inside, attempt.goal)
                if goal.rows and (view == "context" or goal.is_determined_by(inside.inner.leaves)):
                    needs_context, inner = False, attempt.inner(goal, inside.inner, max(level, 0))
                    yield from map(inside.each, inner.fits[:3] or inner.near_misses[:1])


def _likeliest(found: list[Source], goal: Goal) -> list[Source]:
    """The cheapest source, then those in which equal items most often lead to equal outputs."""

    def disorder(source: Source) -> float:
        outputs = [repr(item) for value in goal.values for item in value]
        items = [repr(item) for row in goal.rows for item in source.items[row]]
        if found[0].cost > source.cost - 4 and all(a.strip("'") in b for a, b in zip(outputs, items)):
            return -1
        return len(set(zip(items, outputs))) - len(set(items)) + source.cost

    return found[:1] + sorted(found[1:24], key=disorder)[:3]


def filtered(attempt: Attempt) -> Iterator[Expr]:
    """Where the output is a part of a sequence, the items that stay are the true rows of a test."""
    goal = attempt.goal
    labelled = ((source, _kept(source, goal)) for source in sources(attempt.space, attempt.level)[:60])
    parts = ((source, kept) for source, kept in labelled if kept and not all(kept))
    for rank, (source, kept) in enumerate(islice(parts, 1 + attempt.level)):
        for view, lag in VIEWS:
            level = attempt.level - lag - min(rank, 1) - (view == "history")
            if level >= 0 and (inside := scope(attempt.space, source, view)):
                wanted = Goal(inside.inner_rows(goal.rows), list(kept))
                for test in attempt.solve(wanted, inside.inner, level):
                    yield inside.each(inside.item, test)
                    yield (
                        inside.keyed("take_while", test) if view == "item" else inside.each(inside.item, test)
                    )


def _kept(source: Source, goal: Goal) -> list[bool] | None:
    kept = []
    for row, wanted in zip(goal.rows, goal.values):
        if not isinstance(items := source.items[row], list | str):
            return None
        position = 0
        for item in items:
            kept.append(position < len(wanted) and item == wanted[position])
            position += kept[-1]
        if position < len(wanted):
            return None
    return kept


def filtered_and_mapped(attempt: Attempt) -> Iterator[Expr]:
    """Looks for a test that leaves the right number of items, then maps those."""
    goal, level = attempt.goal, attempt.level
    lengths = np.array([len(value) for value in goal.values])
    longer = (
        s for s in sources(attempt.space, level)[:12] if (np.array(s.lengths(goal.rows)) >= lengths).all()
    )
    for rank, source in enumerate(islice(longer, 1 + level) if lengths.any() else ()):
        if source.lengths(goal.rows) == lengths.tolist():
            return
        if not (inside := scope(attempt.space, source)):
            continue
        tests = plain_conditions(inside.inner, max(0, level - rank))
        counts = totals(inside, tests.matrix)[:, list(goal.rows)]
        for line in np.flatnonzero((counts == lengths).all(axis=1))[:2]:
            for view in ("item", "context"):
                if seeing := scope(attempt.space, source, view):
                    rows = tuple(row for row in inside.inner_rows(goal.rows) if tests.matrix[line, row] == 1)
                    wanted = goal.elsewhere(rows, [item for value in goal.values for item in value])
                    for body in attempt.solve(wanted, seeing.inner, max(0, level - rank - (view != "item"))):
                        yield seeing.each(body, tests.expr(line))


def sorted_by_key(attempt: Attempt) -> Iterator[Expr]:
    """Where the output is a rearrangement, tries each enumerated key, and then a second to break ties."""
    goal = attempt.goal
    source = next((s for s in aligned_sources(attempt)[:8] if _is_rearranged(s, goal)), None)
    inside = source and scope(attempt.space, source)
    if not inside or len(inside.binder.items) > 1:
        return
    keys = [
        *inside.inner.entries("bool", attempt.level)[:50],
        *inside.inner.entries("any", attempt.level)[:600],
    ]
    attempt.space.meter.spend(40 * len(keys))
    places = [
        [inside.starts[row] + inside.source.items[row].index(item) for item in value]
        for row, value in zip(goal.rows, goal.values)
    ]
    for op, is_down in (("sort_by", False), ("sort_down_by", True)):
        ordering = (key for key in keys if _is_ordered(key.values, places, is_down))
        for key in sorted(islice(ordering, 4), key=lambda key: key.cost)[:2]:
            yield inside.keyed(op, key.expr)
            for tie in keys[50:55] + inside.inner.leaves[:5]:
                yield inside.keyed(op, call("tuple", key.expr, tie.expr))
                if is_down and key.kind in ("int", "float"):
                    yield inside.keyed("sort_by", call("tuple", call("negate", key.expr), tie.expr))


def _is_rearranged(source: Source, goal: Goal) -> bool:
    pairs = zip(goal.pick(source.items), goal.values)
    return all(isinstance(items, list) and all(item in items for item in wanted) for items, wanted in pairs)


def _is_ordered(keys: list[Json], places: list[list[int]], is_down: bool) -> bool:
    try:
        return all((found := [keys[n] for n in place]) == sorted(found, reverse=is_down) for place in places)
    except ERRORS:
        return False


def joined_items(attempt: Attempt) -> Iterator[Expr]:
    """A text as a list: of its characters, of what stands between separators, or of a text for each item."""
    goal = attempt.goal
    glues = [
        glue
        for glue in attempt.space.literals.glues
        if 3 * sum(glue in t for t in goal.values) > len(goal.rows)
    ]
    for glue in (*glues[:2], *[""] * (not goal.has_labels)):
        items = [(text.split(glue) if glue else list(text)) if text else [] for text in goal.values]
        if max(map(len, items)) > 1:
            for parts in attempt.solve(goal.wanting(items)):
                yield call("join", parts, const(glue))
