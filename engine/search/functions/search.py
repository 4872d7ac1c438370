"""One search, from examples to the simplest expressions that fit them."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

from engine.puzzle import Puzzle
from engine.search.functions.attempt import PATIENT_LEVEL, Attempt
from engine.search.functions.induction import loops_by_induction
from engine.search.functions.language.evaluate import Variables
from engine.search.functions.language.expressions import LOOPS, Expr, walk
from engine.search.functions.language.primitives import ERRORS
from engine.search.functions.lifting import lift_comprehensions
from engine.search.functions.meter import Meter, OutOfSteps
from engine.search.functions.polish import polished
from engine.search.functions.ranking import Finding, Ranking, goal_for, space_for
from engine.search.functions.sampling import first_sample
from engine.search.functions.tactics import ON_MESSAGES, TACTICS
from engine.search.functions.tactics.lookup import matching
from engine.search.strands import Strand
from engine.values import Json

MAX_RESAMPLES = 4
MAX_SURPRISES = 12  # examples that are added to the sample at once
MAX_HELPERS = 30
SMALL_SAMPLE = 0.3  # of the usual size; every step is the cheaper for it, so the search goes deeper
LEAST_STEPS = 1_000_000  # a loop may still need a guard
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


class Plan(NamedTuple):
    hints: Hints  # with its programs best first
    sample: list[int]
    levels: range
    steps: int
    only_deepening: bool = False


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
    plan = (_second_look if strand.induction else _first_look)(ranking, strand, hints)
    offered = [*plan.hints.programs, *ranking.commonplace]
    for attempt, steps_left in _attempts(ranking, plan):
        misses = filter(ranking.says_something, attempt.near_misses[:KEPT_MISSES])
        offered = [*attempt.fits[:KEPT_FITS], *misses, *offered]
        has_paid, went_all_the_way = attempt.has_paid, steps_left <= 0 or attempt.level == plan.levels[-1]
    best, *others = ranking.ranked(offered)
    neat = polished(best.expr, partial(ranking.is_as_good, other=best.expr), ranking.measure.run)
    best = ranking.judged(replace(best, expr=neat, wrong=ranking.finding(neat).wrong), others)
    is_found = has_paid and best.is_rule and not best.region
    return Outcome([best, *(each for each in others if each.expr != neat)], went_all_the_way and not is_found)


def _first_look(ranking: Ranking, strand: Strand, hints: Hints) -> Plan:
    earlier = ranking.ranked(hints.programs)
    sample = first_sample(ranking.puzzle.examples, earlier[0].wrong if earlier else ())
    solved = _from_more_rows(ranking, len(sample), min(strand.steps // 4, MESSAGE_STEPS))
    programs = (*solved, *(finding.expr for finding in earlier))
    return Plan(
        replace(hints, programs=programs), sample, range(1) if solved else strand.levels, strand.steps
    )


def _second_look(ranking: Ranking, strand: Strand, hints: Hints) -> Plan:
    """A loop that is nearly right needs only its guards. Otherwise fewer rows let the search go deeper."""
    meter = Meter(strand.steps)
    loops = _by_induction(ranking, meter, strand.induction)
    earlier, steps = ranking.ranked((*loops, *hints.programs)), max(meter.close(), LEAST_STEPS)
    programs, surprises = tuple(each.expr for each in earlier), earlier[0].wrong if earlier else ()
    hints = Hints(programs, (*hints.helpers, *loops))  # a loop may lack only a last step
    if programs[:1] and programs[0] in loops and 2 * len(surprises) < len(ranking.rows):
        return Plan(hints, first_sample(ranking.puzzle.examples, surprises), range(1), steps)
    sample = first_sample(ranking.puzzle.examples, surprises, SMALL_SAMPLE)
    return Plan(hints, sample, strand.levels, steps, only_deepening=True)


def _attempts(ranking: Ranking, plan: Plan) -> Iterator[tuple[Attempt, int]]:
    """Searches the sample, and again with the examples that the best fit misses; with the steps left."""
    hints, sample, steps, suspects = plan.hints, plan.sample, plan.steps, 0
    reserve = min(LEAST_STEPS, plan.steps // 8)  # a rule for the sample may need only a threshold moved
    for _ in range(MAX_RESAMPLES):
        rows = [ranking.rows[row] for row in sample]
        attempt = _attempt(ranking.puzzle, sample, rows, Meter(steps), suspects, plan.only_deepening)
        with suppress(OutOfSteps):
            _use(hints, attempt)
            attempt.level = plan.levels[0] - 1
            _climb(attempt, plan)
        yield attempt, (steps := attempt.space.meter.close())
        if steps <= 0 and attempt.has_paid:
            steps, reserve = reserve, 0
        if attempt.best is None or steps <= 0 or (suspects and attempt.best.expr == hints.programs[0]):
            return
        found = ranking.finding(attempt.best.expr)
        if not (unseen := sorted({*found.wrong} - {*sample})):
            return
        unseen = unseen[:: 1 + len(unseen) // MAX_SURPRISES]
        sample = sample + unseen
        suspects += len(unseen) if found.is_rule else 0
        hints = replace(hints, programs=(found.expr,))


def _climb(attempt: Attempt, plan: Plan) -> None:
    """A high level is not begun if the steps that are left would end before its first tactics did."""
    meter, spent = attempt.space.meter, 0
    for level in plan.levels:
        if level >= PATIENT_LEVEL and meter.left < spent and not plan.only_deepening:
            meter.spend(meter.left + 1)
        before = meter.left
        attempt.advance(level)
        spent = before - meter.left


def _by_induction(ranking: Ranking, meter: Meter, level: int) -> list[Expr]:
    loops = []
    with suppress(OutOfSteps, *ERRORS):
        for loop in loops_by_induction(ranking, meter, level):
            loops.append(loop)
            if ranking.finding(loop).convincing:
                break
    return loops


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
    puzzle: Puzzle,
    sample: list[int],
    rows: list[Variables],
    meter: Meter,
    suspects: int = 0,
    only_deepening: bool = False,
) -> Attempt:
    """`suspects` of the sample were added for being missed, so more of it may be wrong than is usual."""
    goal = goal_for([puzzle.examples[row] for row in sample], puzzle)
    space = space_for(puzzle, rows, goal, meter, only_lists=only_deepening)
    return Attempt(space, replace(goal, spare=goal.spare + suspects), TACTICS, only_deepening=only_deepening)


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
