"""Items that pass a test one after another: the longest such streak, or how many there are."""

from collections.abc import Iterator

import numpy as np

from engine.search.functions.attempt import Attempt
from engine.search.functions.conditions import plain_conditions
from engine.search.functions.language.expressions import Expr, call, const
from engine.search.functions.tactics.selection import input_scopes

KEPT = 2


def streaks(attempt: Attempt) -> Iterator[Expr]:
    """Follows the streaks of all the tests at once, an item at a time."""
    goal = attempt.goal
    for inside in input_scopes(attempt) if attempt.depth <= 1 and len(set(goal.values)) > 2 else ():
        if not all(0 <= count <= size for count, size in zip(goal.values, inside.source.lengths(goal.rows))):
            continue
        tests = plain_conditions(inside.inner, 0).complete()
        misses = np.zeros((2, len(tests)))
        for row, wanted in zip(goal.rows, goal.values):
            current, longest, count = np.zeros((3, len(tests)))
            for passes in tests.matrix[:, inside.starts[row] : inside.starts[row + 1]].T:
                current = (current + 1) * passes
                longest, count = np.maximum(longest, current), count + (current == 1)
            misses += np.array([longest, count]) != wanted
        attempt.space.meter.spend_on_array(2 * tests.matrix.size + 200 * tests.matrix.shape[1])
        for kind, line in sorted(np.argwhere(misses <= goal.spare).tolist(), key=lambda at: misses[*at])[
            :KEPT
        ]:
            lengths = call("streaks", inside.each(tests.expr(line)))
            yield call("length", lengths) if kind else call("max_or", lengths, const(0))
