"""Goals whose values cannot all be taken at their word: some may be wrong, or all a little off."""

from collections.abc import Iterator
from dataclasses import replace

from engine.search.functions.attempt import MANY_ROWS, Attempt
from engine.search.functions.language.expressions import Expr

FOLDS = 3
SHARES_OF_MANY = 6


def from_some_rows(attempt: Attempt) -> Iterator[Expr]:
    """Exact fits to parts of the rows, in the hope that one part holds no mistake."""
    goal = attempt.goal
    if attempt.depth or attempt.level not in (1, 2) or goal.slack or goal.kind == "bool":
        return
    rows = range(len(goal.rows))
    for fold in range(FOLDS):
        if attempt.has_paid:
            return
        if goal.spare == 1:
            part = [row for row in rows if row % FOLDS != fold]
        else:
            part = list(rows[fold :: SHARES_OF_MANY if len(rows) >= 2 * MANY_ROWS else FOLDS])
        yield from attempt.beside(replace(goal.only(part), spare=0), attempt.level - 1).fits[:3]


def exactly(attempt: Attempt) -> Iterator[Expr]:
    """A tolerance lets a small fee or a rounding pass unseen, so a rule that needs none is looked for too."""
    exact = attempt.beside(attempt.goal.within(0), attempt.level)
    yield from exact.fits[:3] or exact.near_misses[:1]
