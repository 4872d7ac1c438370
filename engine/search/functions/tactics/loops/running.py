"""Lists that show a loop's state at each step: the whole of it, or its last digit."""

from collections.abc import Iterator
from functools import partial
from itertools import product

from engine.search.functions.attempt import Attempt
from engine.search.functions.goal import Goal
from engine.search.functions.language.expressions import (
    Expr,
    call,
    const,
    free_variables,
    var,
)
from engine.search.functions.language.primitives import ERRORS
from engine.search.functions.scopes import Scope, derived_sources, plain_sources, scope
from engine.search.functions.space import Space, column
from engine.search.functions.tactics.elementwise import aligned_sources, item_goal
from engine.search.functions.tactics.loops.shapes import NO_ITEMS, ZERO, loop, loop_over
from engine.values import Json

STATE = var("current")
MAX_BASE = 16
MAX_AMOUNTS = 1500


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
                yield from (loop_over("scan", inside, STATE, {STATE: (start, update)}) for start in starts)


def _with_state(inside: Scope, whole: Goal, later: list[int]) -> Space:
    inner = inside.inner
    states = [whole.values[n - 1] for n in later]
    rows = [inner.rows[whole.rows[n]] | {STATE.text: state} for n, state in zip(later, states)]
    leaves = [leaf._replace(values=[leaf.values[whole.rows[n]] for n in later]) for leaf in inner.leaves]
    return Space(rows, [column(STATE, states), *leaves], inner.literals, inner.meter, inner.nesting)


def carried(attempt: Attempt) -> Iterator[Expr]:
    """Arithmetic on digits in some base, from either end: each step gives out one and carries the rest."""
    goal, space = attempt.goal, attempt.space
    top = max((item for value in goal.values for item in value), default=0)
    for source in (*plain_sources(space), *derived_sources(space)) if 0 < top < MAX_BASE else ():
        extra = {len(value) - length for value, length in zip(goal.values, source.lengths(goal.rows))}
        if not extra <= {0, 1} or not (inside := scope(space, source)):
            continue
        inputs = inside.inner.entries("num", attempt.level)[:MAX_AMOUNTS]
        for base, way in product(range(top + 1, min(2 * top + 2, MAX_BASE) + 1), (1, -1)):
            space.meter.spend(500 + 15 * len(inputs))
            for entry in inputs:
                if _carries(entry.values, base, way, inside, goal):
                    yield _with_carry(inside, entry.expr, base, way, overflows=1 in extra)
                    break
        return


def _carries(amounts: list[Json], base: int, way: int, inside: Scope, goal: Goal) -> bool:
    try:
        for row, digits in zip(goal.rows, goal.values):
            total, own = 0, amounts[inside.starts[row] : inside.starts[row + 1]]
            for amount, digit in zip(own[::way], digits[::way]):
                total = total // base + amount
                if total % base != digit:
                    return False
    except ERRORS:
        return False
    return True


def _with_carry(inside: Scope, amount: Expr, base: int, way: int, *, overflows: bool) -> Expr:
    digit, carry = (call(op, STATE, const(base)) for op in ("modulo", "floor_divide"))
    source = inside.source.expr if way == 1 else call("reverse", call("listed", inside.source.expr))
    state = {STATE: (ZERO, call("add", carry, amount))}
    digits = loop("scan", source, inside.binder, digit, state)
    if overflows:
        last = loop("fold", source, inside.binder, carry, state)
        digits = call("chain", digits, call("if", call("greater", last, ZERO), call("list", last), NO_ITEMS))
    return digits if way == 1 else call("reverse", digits)
