"""Tests that only the branches of an answer suggest."""

from collections import defaultdict
from itertools import combinations, product

import numpy as np

from engine.search.functions.attempt import Attempt
from engine.search.functions.conditions import compared_with_constants, with_negations
from engine.search.functions.constants import tidy
from engine.search.functions.features import Array, Features, as_floats
from engine.search.functions.kinds import NUMBERS
from engine.search.functions.language.expressions import Expr, call, const, cost, literal_cost
from engine.search.functions.tactics.linear import variables
from engine.search.functions.tactics.lookup import usable_numbers

MAX_NUMBERS = 6000
MAX_BRANCHES = 6
MAX_KEYS = 4
RARE = 4  # rows
MOST_VALUES = 31  # of a variable whose values a test may list


def crossings(attempt: Attempt, exprs: list[Expr]) -> Features:
    """Thresholds at which two branches meet. Tariffs seldom jump, so these are the likeliest of all."""
    goal, tests, lines = attempt.goal, [], []
    known = variables(attempt, 3) if goal.kind in NUMBERS else []
    values = [as_floats(attempt.space.evaluate(expr, goal.rows)) for expr in exprs[: 8 if known else 0]]
    for (variable, xs), (first, second) in product(known, combinations(values, 2)):
        gaps, low, high = first - second, xs.argmin(), xs.argmax()
        slope = (gaps[high] - gaps[low]) / (xs[high] - xs[low])
        if abs(slope) > 1e-9 and np.ptp(gaps - slope * xs) <= 1e-6 * abs(gaps[high] - gaps[low]):
            point = tidy(round(xs[low] - gaps[low] / slope, 6))
            if xs[low] < point < xs[high] and literal_cost(point) <= 6:
                tests += [call("at_most", variable, const(point)), call("greater", variable, const(point))]
                lines += [xs <= point, xs > point]
    matrix = np.array(lines, float).reshape(len(tests), len(goal.rows))
    return Features(matrix, np.full(len(tests), 2), tests.__getitem__)


def separating(attempt: Attempt, covers: Array) -> Features:
    """Thresholds on the numbers, however dear, at whose low or high end a single branch is right."""
    found = usable_numbers(attempt).first(MAX_NUMBERS)
    per_row = max(0.5, attempt.goal.worth / len(attempt.goal.rows))
    lines = []
    for cover in covers[: MAX_BRANCHES if len(found) else 0]:
        attempt.space.meter.spend_on_array(3 * found.matrix.size)
        right, wrong = found.matrix[:, cover], found.matrix[:, ~cover]
        below, above = right < wrong.min(axis=1)[:, None], right > wrong.max(axis=1)[:, None]
        caught = np.maximum(below.sum(axis=1), above.sum(axis=1))
        lines.append(np.argmax(min(per_row, 2) * caught - found.costs))
    return with_negations(
        compared_with_constants(found.select(np.unique(np.array(lines, int))), attempt.space)
    )


def memberships(attempt: Attempt, covers: Array) -> Features:
    """For each branch, the values of a small number or an enum for which it is always right."""
    goal, tests, lines = attempt.goal, [], []
    leaves = [leaf for leaf in attempt.space.leaves if leaf.kind in ("int", "str") and leaf.cost == 1]
    for leaf in leaves[:MAX_KEYS]:
        rows = defaultdict(list)
        for row, value in enumerate(values := goal.pick(leaf.values)):
            rows[value].append(row)
        if not 3 < len(rows) <= min(MOST_VALUES, len(values) * 2 // 3) or len(set(map(type, rows))) > 1:
            continue
        attempt.space.meter.spend(20 * len(rows) * MAX_BRANCHES)
        for cover in covers[:MAX_BRANCHES]:
            listed = sorted(value for value, its_rows in rows.items() if cover[its_rows].all())
            if 2 <= len(listed) <= len(rows) - 2:
                tests.append(call("among", leaf.expr, const(listed)))
                lines.append([value in listed for value in values])
    return _features(tests, lines, attempt)


def particulars(attempt: Attempt, covers: Array) -> Features:
    """Tests for the very inputs that the widest branch misses, where those are few and cannot be mistakes."""
    goal, tests, lines = attempt.goal, [], []
    missed = np.flatnonzero(~covers[covers.sum(axis=1).argmax()]).tolist()
    leaves = [leaf for leaf in attempt.space.leaves if leaf.kind in ("int", "str") and leaf.cost == 1]
    for leaf in leaves[: MAX_KEYS if len(missed) <= RARE and not goal.spare else 0]:
        values = goal.pick(leaf.values)
        for value in {values[row]: None for row in missed if type(values[row]) in (int, str)}:
            tests.append(call("equal", leaf.expr, const(value)))
            lines.append([other == value for other in values])
    return _features(tests, lines, attempt)


def _features(tests: list[Expr], lines: list[list[bool]], attempt: Attempt) -> Features:
    matrix = np.array(lines, float).reshape(len(tests), len(attempt.goal.rows))
    return Features(matrix, np.array(list(map(cost, tests)), int), tests.__getitem__)
