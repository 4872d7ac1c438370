"""One search, from examples to the simplest expressions that fit them."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from engine.puzzle import Puzzle
from engine.search.functions.climbing import attempt_on, attempts
from engine.search.functions.detours.search import by_detours
from engine.search.functions.language.expressions import Expr
from engine.search.functions.meter import Meter, OutOfSteps
from engine.search.functions.plans import Hints, plan_for
from engine.search.functions.polish import polished
from engine.search.functions.ranking import Finding, Ranking
from engine.search.functions.sampling import first_sample
from engine.search.functions.tactics.lookup import matching
from engine.search.strands import Strand
from engine.values import Json

KEPT_FITS, KEPT_MISSES = 12, 6
LOOK_ALIKES = 16
LOOK_ALIKE_STEPS = 1_000_000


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
def search(ranking: Ranking, strand: Strand, hints: Hints) -> Outcome:
    plan = (by_detours if strand.detours else plan_for)(ranking, strand, hints)
    offered = [*plan.hints.programs, *ranking.commonplace]
    for attempt, steps_left in attempts(ranking, plan):
        misses = filter(ranking.says_something, attempt.near_misses[:KEPT_MISSES])
        offered = [*attempt.fits[:KEPT_FITS], *misses, *offered]
        has_paid, went_all_the_way = attempt.has_paid, steps_left <= 0 or attempt.level == plan.levels[-1]
    best, *others = ranking.ranked(offered)
    neat = polished(best.expr, partial(ranking.is_as_good, other=best.expr), ranking.measure.run)
    best = ranking.judged(replace(best, expr=neat, wrong=ranking.finding(neat).wrong), others)
    is_found = has_paid and best.is_rule and not best.region
    return Outcome([best, *(each for each in others if each.expr != neat)], went_all_the_way and not is_found)


@_workspace()
def look_alikes(puzzle: Puzzle, probes: list[Json]) -> list[Expr]:
    """Simple fits that a search would merge. Rows for the probes, with no outputs, keep them apart."""
    sample = first_sample(puzzle.examples)
    rows = [{"x": value} for value in (*(puzzle.examples[row].input for row in sample), *probes)]
    attempt = attempt_on(puzzle, sample, rows, Meter(LOOK_ALIKE_STEPS))
    found: list[Expr] = []
    with suppress(OutOfSteps):
        for attempt.level in (0, 1):
            found += matching(attempt, LOOK_ALIKES)
    return list(dict.fromkeys(found))
