"""One search, from examples to the simplest expressions that fit them."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

from engine.puzzle import Puzzle
from engine.search.functions.attempt import Attempt
from engine.search.functions.language.evaluate import Variables
from engine.search.functions.language.expressions import LOOPS, Expr, walk
from engine.search.functions.lifting import lift_comprehensions
from engine.search.functions.meter import Meter, OutOfSteps
from engine.search.functions.polish import polished
from engine.search.functions.ranking import Finding, Ranking, goal_for, space_for
from engine.search.functions.sampling import first_sample
from engine.search.functions.tactics import ON_MESSAGES, TACTICS
from engine.search.functions.tactics.lookup import matching
from engine.values import Json

MAX_RESAMPLES = 4
MAX_SURPRISES = 12  # examples that are added to the sample at once
MAX_HELPERS = 30
KEPT_FITS, KEPT_MISSES = 12, 6
MESSAGE_ROWS = 120
MESSAGE_STEPS = 2_000_000
LOOK_ALIKES = 16
LOOK_ALIKE_STEPS = 1_000_000


@dataclass(frozen=True)
class Hints:
    programs: tuple[Expr, ...] = ()  # earlier guesses, which may be right in part
    helpers: tuple[Expr, ...] = ()  # expressions that count as simple


class Outcome(NamedTuple):
    findings: list[Finding]  # the rules, shortest first, then the nearest misses; never empty
    is_exhausted: bool  # it went as far as it was allowed to, and found no rule that pays


@contextmanager
def _workspace() -> Iterator[None]:
    """A search keeps nearly all that it makes, so the collector runs only once, at its end."""
    was_collecting = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        gc.collect(0)
        if was_collecting:
            gc.enable()


@_workspace()
def search(ranking: Ranking, steps: int, levels: range, hints: Hints) -> Outcome:
    earlier = ranking.ranked(hints.programs)
    programs = tuple(finding.expr for finding in earlier)
    sample = first_sample(ranking.puzzle.examples, earlier[0].wrong if earlier else ())
    if solved := _from_more_rows(ranking, len(sample), min(steps // 4, MESSAGE_STEPS)):
        programs, levels = (*solved, *programs), range(1)
    offered = [*programs, *ranking.commonplace]
    for attempt, steps_left in _attempts(ranking, sample, steps, levels, replace(hints, programs=programs)):
        offered = [*attempt.fits[:KEPT_FITS], *attempt.near_misses[:KEPT_MISSES], *offered]
        has_paid, went_all_the_way = attempt.has_paid, steps_left <= 0 or attempt.level == levels[-1]
    best, *others = ranking.ranked(offered)
    neat = polished(best.expr, partial(ranking.is_as_good, other=best.expr), ranking.measure.run)
    best = ranking.judged(replace(best, expr=neat, wrong=ranking.finding(neat).wrong), others)
    is_found = has_paid and best.is_rule and not best.region
    return Outcome([best, *(each for each in others if each.expr != neat)], went_all_the_way and not is_found)


def _attempts(
    ranking: Ranking, sample: list[int], steps: int, levels: range, hints: Hints
) -> Iterator[tuple[Attempt, int]]:
    """Searches `sample`, and again with the examples that the best fit misses; with the steps left."""
    suspects = 0
    for _ in range(MAX_RESAMPLES):
        rows = [ranking.rows[row] for row in sample]
        attempt = _attempt(ranking.puzzle, sample, rows, Meter(steps), suspects)
        with suppress(OutOfSteps):
            _use(hints, attempt)
            attempt.level = levels[0] - 1
            attempt.advance(levels[-1])
        yield attempt, (steps := attempt.space.meter.close())
        if attempt.best is None or steps <= 0 or (suspects and attempt.best.expr == hints.programs[0]):
            return
        found = ranking.finding(attempt.best.expr)
        if not (unseen := sorted({*found.wrong} - {*sample})):
            return
        unseen = unseen[:: 1 + len(unseen) // MAX_SURPRISES]
        sample = sample + unseen
        suspects += len(unseen) if found.is_rule else 0
        hints = replace(hints, programs=(found.expr,))


def _from_more_rows(ranking: Ranking, sampled: int, steps: int) -> list[Expr]:
    """Long inputs leave a small sample, and a checksum's unknowns need many rows."""
    rows = list(range(len(ranking.rows)))[:: 1 + len(ranking.rows) // MESSAGE_ROWS]
    if len(rows) <= sampled:
        return []
    goal = goal_for([ranking.puzzle.examples[row] for row in rows], ranking.puzzle)
    space = space_for(ranking.puzzle, [ranking.rows[row] for row in rows], goal, Meter(steps))
    attempt = Attempt(space, goal, ON_MESSAGES)
    with suppress(OutOfSteps):
        attempt.advance(0)
    return attempt.fits[:1] if attempt.has_paid else []


@_workspace()
def look_alikes(puzzle: Puzzle, probes: list[Json]) -> list[Expr]:
    """Simple fits that a search would merge. Rows for the probes, with no outputs, keep them apart."""
    sample = first_sample(puzzle.examples)
    rows = [{"x": value} for value in (*(puzzle.examples[row].input for row in sample), *probes)]
    attempt = _attempt(puzzle, sample, rows, Meter(LOOK_ALIKE_STEPS))
    found: list[Expr] = []
    with suppress(OutOfSteps):
        for attempt.level in (0, 1):
            found += matching(attempt, LOOK_ALIKES)
    return list(dict.fromkeys(found))


def _attempt(
    puzzle: Puzzle, sample: list[int], rows: list[Variables], meter: Meter, suspects: int = 0
) -> Attempt:
    """`suspects` of the sample were added for being missed, so more of it may be wrong than is usual."""
    goal = goal_for([puzzle.examples[row] for row in sample], puzzle)
    return Attempt(space_for(puzzle, rows, goal, meter), replace(goal, spare=goal.spare + suspects), TACTICS)


def _use(hints: Hints, attempt: Attempt) -> None:
    space = attempt.space
    for helper in hints.helpers[-MAX_HELPERS:]:
        if not any(node.op in LOOPS for node in walk(helper)):
            space.bank.include(helper, space.evaluate(helper), 2, is_leaf=False)
        attempt.offer(helper)
    for program in hints.programs:
        attempt.offer(program)
    space.programs = list(hints.programs)
    lift_comprehensions(space)
