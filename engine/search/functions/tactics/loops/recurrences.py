"""A loop whose state is hidden: small formulas in the last two states and the item are tried in turn."""

from collections.abc import Callable, Iterator
from functools import cache
from itertools import product
from typing import NamedTuple

from engine.search.functions.attempt import Attempt
from engine.search.functions.kinds import NUMBERS, item_kind, kind_of
from engine.search.functions.language.expressions import (
    Expr,
    call,
    const,
    cost,
    free_variables,
    rewrite,
    var,
)
from engine.search.functions.language.primitive import compile_lambda
from engine.search.functions.language.primitives import ERRORS, PRIMITIVES
from engine.search.functions.scopes import Scope, derived_sources, plain_sources, scope
from engine.search.functions.tactics.loops.shapes import loop_over
from engine.values import Json

OLDER, STATE, ITEM = var("previous"), var("current"), var("item")
UPDATE_OPS = ("add", "subtract", "multiply", "larger", "smaller")
MAX_STEPS = 200


class Update(NamedTuple):
    expr: Expr
    run: Callable[..., Json]
    looks_back: bool  # it uses the state before last


@cache
def _updates() -> list[Update]:
    """Small formulas in the last two states and the item, one for each behaviour."""
    samples = [
        (3, 7, 5),
        (11, 2, -4),
        (-6, 13, 17),
        (8, -5, 1),
        (1, 4, 9),
        (-9, -2, -7),
        (20, 6, 3),
        (0, 1, 0),
    ]
    leaves = [*zip((OLDER, STATE, ITEM), map(list, zip(*samples)))]
    leaves += [(const(n), [n] * len(samples)) for n in (0, 1, 2, 3, 10)]
    seen = {tuple(values) for _, values in leaves}
    by_size = [leaves, [], []]
    for size, (left, right) in ((1, (0, 0)), (2, (1, 0)), (2, (0, 1))):
        for op, (a, xs), (b, ys) in product(UPDATE_OPS, by_size[left], by_size[right]):
            if tuple(values := PRIMITIVES[op].over(xs, ys)) not in seen:
                seen.add(tuple(values))
                by_size[size].append((call(op, a, b), values))
    exprs = [expr for expr, _ in by_size[1] + by_size[2] if STATE.text in free_variables(expr)]
    return [
        Update(e, compile_lambda("previous, current, item", _code(e)), OLDER.text in free_variables(e))
        for e in exprs
    ]


def _code(expr: Expr) -> str:
    return (
        PRIMITIVES[expr.op].template.format(*(f"({_code(arg)})" for arg in expr.args))
        if expr.args
        else expr.text
    )


def recurrence(attempt: Attempt) -> Iterator[Expr]:
    """Tries each small update from each usual start, reading off the last state or the greatest."""
    space, goal = attempt.space, attempt.goal
    if attempt.level != 1 or attempt.depth > 1 or space.nesting:
        return  # the updates are the same at every level
    ranges = [source for source in derived_sources(space) if source.expr.op == "range_from_one"]
    for source in (*plain_sources(space)[:1], *ranges[:1]):
        lengths = source.lengths(goal.rows)
        if (
            item_kind(kind_of(source.items)) not in NUMBERS
            or not 0 <= min(lengths) <= max(lengths) <= MAX_STEPS
        ):
            continue
        inside = scope(space, source)
        cases = sorted(
            zip(goal.pick(source.items), goal.values), key=lambda case: (len(case[0]) < 4, len(case[0]))
        )
        space.meter.spend(len(_updates()) * 12 * (4 + len(cases[0][0])))
        for update in _updates() if inside else ():
            if inside and cost(update.expr) + 5 <= attempt.cost_to_beat:
                for reading, starts in _readings(update, cases):
                    yield _recurrence(inside, update, reading, starts)


READINGS: dict[str, Callable[[list[Json]], Json]] = {
    "current": lambda states: states[-1],
    "previous": lambda states: states[-2],
    "max": lambda states: max(states[2:]),
    "min": lambda states: min(states[2:]),
}


def _readings(update: Update, cases: list[tuple[Json, Json]]) -> Iterator[tuple[str, tuple[int, int]]]:
    """The ways to start the loop and read its result that are right, the very shortest cases aside."""
    telling = [case for case in cases if len(case[0]) > 1] or cases
    for starts in ((0, 0), (0, 1), (1, 1), (2, 1), (1, 0)) if update.looks_back else ((0, 0), (0, 1)):
        readings = [name for name in READINGS if update.looks_back or name != "previous"]
        try:
            for items, wanted in telling:
                states = list(starts)
                for item in items:
                    states.append(update.run(states[-2], states[-1], item))
                    if abs(states[-1]) > 1e60:
                        raise OverflowError
                if not (readings := [name for name in readings if READINGS[name](states) == wanted]):
                    break
        except ERRORS:
            continue
        yield from ((name, starts) for name in readings)


def _recurrence(inside: Scope, update: Update, reading: str, starts: tuple[int, int]) -> Expr:
    formula = rewrite(update.expr, lambda node: inside.item if node == ITEM else node)
    state = {OLDER: (const(starts[0]), STATE)} if update.looks_back else {}
    state[STATE] = (const(starts[1]), formula)
    if reading in ("max", "min"):
        return call(reading, loop_over("scan", inside, STATE, state))
    return loop_over("fold", inside, var(reading), state)
