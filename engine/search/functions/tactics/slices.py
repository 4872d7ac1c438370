"""Outputs that are one stretch of an enumerated sequence: the bounds are read off, or become goals."""

from collections.abc import Iterator
from itertools import islice

from engine.search.functions.attempt import Attempt
from engine.search.functions.bank import Entry
from engine.search.functions.goal import Goal
from engine.search.functions.language.expressions import Expr, call, const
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
            if rank < 2 and attempt.level and attempt.depth <= 2:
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
        yield from _window(attempt, entry, pairs)
        return
    for bound in _bound(attempt, dict(zip(goal.rows, bounds))):
        yield call(op, entry.expr, bound)


def _window(attempt: Attempt, entry: Entry, pairs: list[tuple[Json, Json]]) -> Iterator[Expr]:
    """A start is known where the output occurs only once, and an end where it stops short."""
    starts, ends = {}, {}
    for row, (whole, part) in zip(attempt.goal.rows, pairs):
        attempt.space.meter.spend(len(whole) * (1 + len(part) // 8))
        places = [n for n in range(len(whole) - len(part) + 1) if whole[n : n + len(part)] == part]
        if not places:
            return
        if part and len(places) == 1:
            starts[row] = places[0]
            if places[0] + len(part) < len(whole):
                ends[row] = places[0] + len(part)
    for start in _bound(attempt, starts) if len(ends) > 2 else ():
        for end in _bound(attempt, ends):
            yield call("slice", entry.expr, start, end)
        for length in _bound(attempt, {row: end - starts[row] for row, end in ends.items()}):
            yield call("slice", entry.expr, start, call("add", start, length))


def _bound(attempt: Attempt, by_row: dict[int, int]) -> list[Expr]:
    return attempt.solve(Goal(tuple(by_row), list(by_row.values())), level=attempt.level - 1)[:2]
