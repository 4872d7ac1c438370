"""Goals whose values cannot all be taken at their word: some may be wrong, or all a little off."""

from collections.abc import Iterator
from dataclasses import replace

from engine.search.functions.attempt import Attempt
from engine.search.functions.language.expressions import Expr

FOLDS = 4  # where one row may be wrong, each is left out once
ROWS_PER_PART = 8  # where several may be, the rows are dealt into parts of about this size
FEWEST_PARTS, MOST_PARTS = 3, 6
SHARES = (0, 0.04, 0.12, 0.4, 0.2)  # by level: of the steps that are left, the most that one part gets
LEAST_SHARE = 200_000  # about what the tactics of the first level take


def from_some_rows(attempt: Attempt) -> Iterator[Expr]:
    """Exact fits to parts of the rows, at the last level, in the hope that one part holds no mistake."""
    goal, meter = attempt.goal, attempt.space.meter
    if attempt.depth or not attempt.level or goal.slack or goal.kind == "bool":
        return
    for part in _parts(attempt):
        fits = []
        with meter.limited_to(max(LEAST_SHARE, int(SHARES[attempt.level] * meter.left))):
            fits = attempt.beside(replace(goal.only(part), spare=0), attempt.level - 1, is_part=True).fits
        yield from fits[:3]


def _parts(attempt: Attempt) -> Iterator[list[int]]:
    """The rows that the best fit gets right, which a shorter one may too; then any, until one fit pays."""
    rows = range(len(attempt.goal.rows))
    if attempt.best and attempt.best.wrong:
        yield [row for row in rows if row not in attempt.best.wrong]
    if attempt.goal.spare == 1:
        parts = [[row for row in rows if row % FOLDS != fold] for fold in range(FOLDS)]
    else:
        count = min(max(len(rows) // ROWS_PER_PART, FEWEST_PARTS), MOST_PARTS)
        parts = [list(rows[first::count]) for first in range(count)]
    yield from (part for part in parts if not attempt.has_paid)


def exactly(attempt: Attempt) -> Iterator[Expr]:
    """A tolerance lets a small fee or a rounding pass unseen, so a rule that needs none is looked for too."""
    exact = attempt.beside(attempt.goal.within(0), attempt.level)
    yield from exact.fits[:3] or exact.near_misses[:1]
