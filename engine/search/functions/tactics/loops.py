"""Loops with state: scans whose state is the output, carries, and recurrences whose state is hidden."""

from collections.abc import Callable, Iterator
from functools import cache, partial
from itertools import product
from typing import NamedTuple

from engine.search.functions.attempt import Attempt
from engine.search.functions.goal import Goal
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
from engine.search.functions.space import Space, column
from engine.search.functions.tactics.elementwise import aligned_sources, item_goal
from engine.values import Json

OLDER, STATE, ITEM = var("previous"), var("current"), var("item")
UPDATE_OPS = ("add", "subtract", "multiply", "larger", "smaller")
MAX_STEPS = 200
MAX_BASE = 16


def _loop(op: str, inside: Scope, result: Expr, state: dict[Expr, tuple[Expr, Expr]]) -> Expr:
    """`state` gives each variable's start and update."""
    starts, updates = zip(*state.values())
    binder = inside.binder._replace(state=tuple(name.text for name in state))
    return Expr(op, (inside.source.expr, result, *starts, *updates), binder.text)


def running_state(attempt: Attempt) -> Iterator[Expr]:
    """Each output follows from the one before and the item, so the update is an ordinary goal."""
    goal = attempt.goal
    for source in aligned_sources(attempt)[:1]:
        if not (inside := scope(attempt.space, source)):
            continue
        whole = item_goal(inside, goal)
        firsts = {inside.starts[row] for row in goal.rows}
        later = [n for n, row in enumerate(whole.rows) if row not in firsts]
        if not later:
            continue
        inner = attempt.space.once(
            (source.expr, "state", goal.key), partial(_with_state, inside, whole, later)
        )
        wanted = goal.elsewhere(tuple(range(len(later))), [whole.values[n] for n in later])
        starts = [const(0), const(1), call("first", source.expr)]
        for update in attempt.solve(wanted, inner):
            if STATE.text in free_variables(update):
                yield from (_loop("scan", inside, STATE, {STATE: (start, update)}) for start in starts)


def _with_state(inside: Scope, whole: Goal, later: list[int]) -> Space:
    inner = inside.inner
    states = [whole.values[n - 1] for n in later]
    rows = [inner.rows[whole.rows[n]] | {STATE.text: state} for n, state in zip(later, states)]
    leaves = [leaf._replace(values=[leaf.values[whole.rows[n]] for n in later]) for leaf in inner.leaves]
    return Space(rows, [column(STATE, states), *leaves], inner.literals, inner.meter, inner.nesting)


def carried(attempt: Attempt) -> Iterator[Expr]:
    """Each step gives out the last digit of a total and carries the rest over, as in long addition."""
    goal = attempt.goal
    for source in aligned_sources(attempt)[:1]:
        if not (inside := scope(attempt.space, source)):
            continue
        inputs = inside.inner.entries("num", attempt.level)[:300]
        top = max((item for value in goal.values for item in value), default=0)
        for base in range(max(2, top + 1), min(2 * top + 2, MAX_BASE) + 1):
            attempt.space.meter.spend(500 + 30 * len(inputs))
            digit, carry = (call(op, STATE, const(base)) for op in ("modulo", "floor_divide"))
            for entry in inputs:
                if _carries(entry.values, base, inside, goal):
                    yield _loop("scan", inside, digit, {STATE: (const(0), call("add", carry, entry.expr))})
                    break


def _carries(amounts: list[Json], base: int, inside: Scope, goal: Goal) -> bool:
    try:
        for row, digits in zip(goal.rows, goal.values):
            total = 0
            for position, digit in enumerate(digits, inside.starts[row]):
                total = total // base + amounts[position]
                if total % base != digit:
                    return False
    except ERRORS:
        return False
    return True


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
        return call(reading, _loop("scan", inside, STATE, state))
    return _loop("fold", inside, var(reading), state)
