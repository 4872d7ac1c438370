"""What a strand searches: from which programs, on which examples, and with how many steps."""

from contextlib import suppress
from dataclasses import dataclass, replace
from typing import NamedTuple

from engine.search.functions.attempt import Attempt
from engine.search.functions.induction import loops_by_induction
from engine.search.functions.language.expressions import Expr
from engine.search.functions.language.primitives import ERRORS
from engine.search.functions.meter import Meter, OutOfSteps
from engine.search.functions.ranking import Ranking, goal_for, space_for
from engine.search.functions.sampling import first_sample
from engine.search.functions.tactics import ON_MESSAGES
from engine.search.strands import Strand

SMALL_SAMPLE = 0.3  # of the usual size; every step is the cheaper for it, so the search goes deeper
LEAST_STEPS = 1_000_000  # a loop may still need a guard
MESSAGE_ROWS = 120
MESSAGE_STEPS = 2_000_000


@dataclass(frozen=True)
class Hints:
    programs: tuple[Expr, ...] = ()  # earlier guesses, which may be right in part
    helpers: tuple[Expr, ...] = ()  # expressions that count as simple


class Plan(NamedTuple):
    hints: Hints  # with its programs best first
    sample: list[int]
    levels: range
    steps: int
    only_deepening: bool = False


def plan_for(ranking: Ranking, strand: Strand, hints: Hints) -> Plan:
    """Making it takes some searching of its own, for the rules that need more rows than a sample has."""
    return (_second_look if strand.induction else _first_look)(ranking, strand, hints)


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
    loops = by_induction(ranking, meter, strand.induction)
    earlier, steps = ranking.ranked((*loops, *hints.programs)), max(meter.close(), LEAST_STEPS)
    programs, surprises = tuple(each.expr for each in earlier), earlier[0].wrong if earlier else ()
    hints = Hints(programs, (*hints.helpers, *loops))  # a loop may lack only a last step
    if programs[:1] and programs[0] in loops and 2 * len(surprises) < len(ranking.rows):
        return Plan(hints, first_sample(ranking.puzzle.examples, surprises), range(1), steps)
    sample = first_sample(ranking.puzzle.examples, surprises, SMALL_SAMPLE)
    return Plan(hints, sample, strand.levels, steps, only_deepening=True)


def by_induction(ranking: Ranking, meter: Meter, level: int) -> list[Expr]:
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
