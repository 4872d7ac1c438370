"""Outputs that are one stretch of an enumerated sequence: the bounds are read off, or become goals."""

from collections.abc import Iterator
from itertools import islice

from engine.proposers.search.values.attempt import Attempt
from engine.proposers.search.values.bank import Entry
from engine.proposers.search.values.language.expressions import Expr, call, const
from engine.values import Json

SEQUENCES = (40, 300, 1500, 4000, 8000)  # by level
MAX_MARGIN = 12  # items left out at either end


def sliced(attempt: Attempt) -> Iterator[Expr]:
    goal = attempt.goal
    entries = attempt.space.entries(goal.kind, attempt.level)[: SEQUENCES[attempt.level]]
    attempt.space.meter.spend(20 * len(entries))
    row, longest = max(zip(goal.rows, goal.values), key=lambda pair: len(pair[1]))
    holding = ((entry, start) for entry in entries for start in _starts(entry.values[row], longest))
    for rank, (entry, start) in enumerate(islice(holding, 60 if longest else 0)):
        wholes = goal.pick(entry.values)
        attempt.space.meter.spend(8 * len(wholes))
        if all(isinstance(whole, type(longest)) for whole in wholes):
            size = len(entry.values[row])
            yield from _fixed(entry, wholes, goal.values, start, start + len(longest), size)
            if rank < 2 and attempt.level and attempt.depth <= 1:
                yield from _computed(attempt, entry, wholes)


def _starts(whole: Json, part: Json) -> list[int]:
    if not isinstance(whole, type(part)):
        return []
    spare = len(whole) - len(part)
    likely = dict.fromkeys((0, spare, *range(1, min(spare, MAX_MARGIN))))
    return [start for start in likely if start >= 0 and whole[start : start + len(part)] == part]


def _fixed(
    entry: Entry, wholes: list[Json], parts: list[Json], start: int, end: int, size: int
) -> Iterator[Expr]:
    """Each bound counts from the front or from the back."""
    for low in (start, start - size):
        for high in (end - size or None, end):
            if all(whole[low:high] == part for whole, part in zip(wholes, parts)):
                if high is None:
                    yield call("drop", entry.expr, const(low))
                else:
                    yield (
                        call("slice", entry.expr, const(low), const(high))
                        if low
                        else call("take", entry.expr, const(high))
                    )
                return


def _computed(attempt: Attempt, entry: Entry, wholes: list[Json]) -> Iterator[Expr]:
    goal = attempt.goal
    pairs = list(zip(wholes, goal.values))
    if all(whole[: len(part)] == part for whole, part in pairs):
        op, bounds = "take", [len(part) for _, part in pairs]
    elif all(whole[len(whole) - len(part) :] == part for whole, part in pairs):
        op, bounds = "drop", [len(whole) - len(part) for whole, part in pairs]
    else:
        return
    for bound in attempt.solve(goal.wanting(list[Json](bounds)).within(0), level=attempt.level - 1)[:1]:
        yield call(op, entry.expr, bound)
