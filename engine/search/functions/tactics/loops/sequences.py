"""Lists that grow until a condition holds, each item made from those before it."""

from collections.abc import Iterator
from functools import partial

from engine.search.functions.attempt import Attempt
from engine.search.functions.goal import Goal
from engine.search.functions.kinds import NUMBERS
from engine.search.functions.language.expressions import (
    Expr,
    call,
    const,
    substitute,
    var,
)
from engine.search.functions.space import Space, column
from engine.search.functions.tactics.loops.shapes import is_due, loop_while
from engine.values import Json

MAX_ITEMS = 200  # over all the examples
ITEMS = var("items")
# The variables of the inner goals, and what each stands for in the loop.
VIEWS = {
    var("latest"): call("last", ITEMS),
    var("size"): call("length", ITEMS),
    var("older"): call("at", ITEMS, const(-2)),
}


def unfolded(attempt: Attempt) -> Iterator[Expr]:
    """The output shows every state of the loop, so its step and its test are ordinary goals."""
    goal = attempt.goal
    if not is_due(attempt) or any(leaf.kind not in (*NUMBERS, "dict") for leaf in attempt.space.leaves):
        return
    for width in (1, 2):
        rows = [n for n, items in enumerate(goal.values) if len(items) >= width]
        rows = rows[: max(3, MAX_ITEMS * len(rows) // (1 + sum(map(len, goal.values))))]
        long = goal.only(rows)
        prefixes = [
            (row, items, size)
            for row, items in zip(long.rows, long.values)
            for size in range(width, len(items) + 1)
        ]
        going_on = [size < len(items) for _, items, size in prefixes]
        starts = [
            attempt.solve(long.wanting([items[n] for items in long.values]), level=0)[:1]
            for n in range(width)
        ]
        if sum(going_on) < 2 * width + 2 or not all(starts):
            return
        inner = attempt.space.once(
            ("unfolded", goal.key, width), partial(_with_prefixes, attempt.space, prefixes, width)
        )
        following = {n: items[size] for n, (_, items, size) in enumerate(prefixes) if size < len(items)}
        for step in attempt.solve(Goal(tuple(following), list(following.values())), inner)[:1]:
            for test in attempt.solve(Goal(tuple(range(len(prefixes))), list(going_on)), inner)[:1]:
                first = call("list", *(found[0] for found in starts))
                yield loop_while(_in_list(test), ITEMS, {ITEMS: (first, call("push", ITEMS, _in_list(step)))})
                return


def _with_prefixes(space: Space, prefixes: list[tuple[int, Json, int]], width: int) -> Space:
    names = list(VIEWS)[: width + 1]
    views = [(items[size - 1], size, items[size - width]) for _, items, size in prefixes]
    rows = [
        space.rows[row] | {name.text: v for name, v in zip(names, view)}
        for (row, *_), view in zip(prefixes, views)
    ]
    leaves = [column(name, list(values)) for name, values in zip(names, zip(*views))]
    leaves += [
        leaf._replace(values=[leaf.values[row] for row, *_ in prefixes])
        for leaf in space.leaves
        if leaf.kind in NUMBERS
    ]
    return Space(rows, leaves, space.literals, space.meter, space.nesting + 1)


def _in_list(expr: Expr) -> Expr:
    for name, meaning in VIEWS.items():
        expr = substitute(expr, name, meaning)
    return expr
