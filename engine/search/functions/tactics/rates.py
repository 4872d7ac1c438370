"""Amounts that a flag or an enum scales or shifts. Undoing that leaves a simpler goal."""

import math
from collections.abc import Iterator
from itertools import islice

import numpy as np

from engine.search.functions.attempt import Attempt
from engine.search.functions.bank import Entry
from engine.search.functions.constants import roundest, tidy
from engine.search.functions.features import Array, as_floats
from engine.search.functions.goal import Goal
from engine.search.functions.language.expressions import Expr, call, const
from engine.search.functions.roundings import spelt_to_last_place
from engine.search.functions.tactics.groups import is_value, positions_by_value
from engine.search.functions.tactics.linear import variables
from engine.values import Json

MAX_PRICES = 4

Groups = dict[Json, list[int]]
Range = tuple[float, float]


def _categories(attempt: Attempt) -> Iterator[tuple[Entry, Groups]]:
    for leaf in attempt.space.categories()[:4]:
        groups = positions_by_value(attempt.goal, leaf)
        if len(groups) > 1 and all(isinstance(value, bool | str) for value in groups):
            yield leaf, groups


def _choice(leaf: Entry, table: dict[Json, float]) -> Expr:
    """The number that `table` gives for the value of `leaf`."""
    rates = [tidy(rate) for rate in table.values()]
    usual = tidy(table[False]) if False in table else max(rates, key=lambda n: (rates.count(n), n in (0, 1)))
    unusual = [value for value, rate in zip(table, rates) if rate != usual]
    if len(unusual) > 1:
        return call("look_up", const(dict(sorted(zip(table, rates)))), leaf.expr)
    if not unusual:
        return const(usual)
    return call("if", is_value(leaf, unusual[0]), const(tidy(table[unusual[0]])), const(usual))


def adjusted(attempt: Attempt) -> Iterator[Expr]:
    """Finds a category's factor or surcharge, and then the rest of the rule from all the rows together."""
    goal = attempt.goal
    for leaf, groups in _categories(attempt) if attempt.depth <= 2 else ():
        for op in ("multiply", "add"):
            for table in islice(_adjustments(attempt, leaf, groups, op), 1):
                amounts = np.array([table[value] for value in goal.pick(leaf.values)], float)
                for rest in attempt.solve(undone(goal, op, amounts)):
                    yield call(op, rest, _choice(leaf, table))
                    if rest.op == op and rest.args[1].op == "const":  # which the table can take in
                        amount = as_floats(attempt.space.evaluate(rest.args[0], goal.rows))
                        if len(whole := _table(goal, groups, op, amount, 1)) == len(groups):
                            yield call(op, rest.args[0], _choice(leaf, whole))


def undone(goal: Goal, op: str, amounts: Array) -> Goal:
    """The goal before `amounts` were added, or multiplied in."""
    values = goal.target - amounts if op == "add" else goal.target / amounts
    slack = goal.slack if op == "add" or not goal.slack else tuple((goal.slack / np.abs(amounts)).tolist())
    return Goal(goal.rows, list(map(tidy, values.tolist())), slack)


def _adjustments(attempt: Attempt, leaf: Entry, groups: Groups, op: str) -> Iterator[dict[Json, float]]:
    """What each value does, compared with a guess at the unadjusted amount on the same row."""
    goal = attempt.goal
    neutral = int(op == "multiply")
    for base, guess, votes in _baselines(attempt, leaf, groups):
        others = {value: rows for value, rows in groups.items() if value != base}
        table = {base: neutral} | _table(goal, others, op, guess, votes)
        if (
            len(table) == len(groups)
            and len(set(table.values())) > 1
            and (not neutral or all(table.values()))
        ):
            yield _rebased(table, op)


def _table(goal: Goal, groups: Groups, op: str, guess: Array, votes: int) -> dict[Json, float]:
    """For each group, the roundest factor or addend that turns `guess` into its outputs."""
    low, high = goal.target - 2 * goal.tolerance, goal.target + 2 * goal.tolerance
    ends = np.sort([low / guess, high / guess] if op == "multiply" else [low - guess, high - guess], axis=0)
    ranges = {value: _agreed([tuple(ends[:, row]) for row in rows], votes) for value, rows in groups.items()}
    return {value: roundest(*found) for value, found in ranges.items() if found}


def _baselines(attempt: Attempt, leaf: Entry, groups: Groups) -> Iterator[tuple[Json, Array, int]]:
    """A value of the category; what each row would give with that value; and how many rows must agree."""
    goal, space = attempt.goal, attempt.space
    others = [
        goal.pick(other.values)
        for other in space.leaves
        if other.cost == 1 and other.kind != "dict" and other is not leaf
    ]
    keys = list(map(repr, zip(*others)))
    for base in list(groups)[::-1] if keys else ():
        twins = {keys[row]: goal.target[row] for row in groups[base]}
        yield base, np.array([twins.get(key, math.nan) for key in keys]), 2 if len(groups) == 2 else 1
    for expr in [expr for expr in attempt.near_misses[:10] if expr.op != "const"]:
        right = {value: sum(attempt.hits[expr][row] for row in rows) for value, rows in groups.items()}
        base = max(right, key=right.__getitem__)
        if right[base] >= 3:
            yield base, as_floats(space.evaluate(expr, goal.rows)), 2


def _agreed(ranges: list[Range], least: int) -> Range | None:
    """The stretch that the most ranges share, if at least `least` do."""
    ranges = [(low, high) for low, high in ranges if math.isfinite(low) and math.isfinite(high)]
    sharing = max(([r for r in ranges if r[0] <= low <= r[1]] for low, _ in ranges), key=len, default=[])
    if len(sharing) < least:
        return None
    return max(low for low, _ in sharing), min(high for _, high in sharing)


def _rebased(table: dict[Json, float], op: str) -> dict[Json, float]:
    """Counts from the flag being off, or else from the value that makes the numbers shortest."""

    def relative_to(base: float) -> dict[Json, float]:
        return {v: tidy(float(f"{n / base:.8g}") if op == "multiply" else n - base) for v, n in table.items()}

    if False in table:
        return relative_to(table[False])
    options = [relative_to(base) for base in sorted(table.values())]
    return min(options, key=lambda option: sum(len(str(n)) for n in option.values()))


def per_unit(attempt: Attempt) -> Iterator[Expr]:
    """A price or a pack size times a whole number, which is the simpler goal."""
    goal = attempt.goal
    for price, values in variables(attempt, MAX_PRICES) if attempt.depth <= 1 else ():
        counts = np.rint(goal.target / values)
        rows = np.flatnonzero(goal.close(counts * values))
        # Any output is a multiple of a number that is as small as its last digit.
        is_coarse = 2 * np.count_nonzero(3 * goal.resolution < np.abs(values)) > len(values)
        is_price = is_coarse and (goal.kind == "int" or (values % 1).any())
        if is_price and len(set(counts[rows])) > 2 and len(rows) >= len(values) - goal.spare:
            part = goal.only(rows.tolist())
            wanted = Goal(part.rows, [int(count) for count in counts[rows]], spare=part.spare)
            for count in attempt.glance(wanted):
                yield from spelt_to_last_place(attempt, call("multiply", count, price))
