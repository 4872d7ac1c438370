"""Follows a plan: up through its levels on a sample, and again with the examples that a fit misses."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from engine.puzzle import Puzzle
from engine.search.functions.attempt import PATIENT_LEVEL, Attempt
from engine.search.functions.language.evaluate import Variables
from engine.search.functions.language.expressions import LOOPS, walk
from engine.search.functions.lifting import lift_comprehensions
from engine.search.functions.meter import Meter, OutOfSteps
from engine.search.functions.plans import Hints, Plan
from engine.search.functions.ranking import Ranking, goal_for, space_for
from engine.search.functions.tactics import TACTICS

MAX_RESAMPLES = 4
MAX_SURPRISES = 12  # examples that are added to the sample at once
MAX_HELPERS = 30
RESERVE = 1_000_000  # steps


def attempts(ranking: Ranking, plan: Plan) -> Iterator[tuple[Attempt, int]]:
    """Searches the sample, and again with the examples that the best fit misses; with the steps left."""
    hints, sample, steps, suspects = plan.hints, plan.sample, plan.steps, 0
    reserve = min(RESERVE, plan.steps // 8)  # a rule for the sample may need only a threshold moved
    for _ in range(MAX_RESAMPLES):
        rows = [ranking.rows[row] for row in sample]
        attempt = attempt_on(ranking.puzzle, sample, rows, Meter(steps), suspects, plan.only_deepening)
        with suppress(OutOfSteps):
            _use(hints, attempt)
            attempt.level = plan.levels[0] - 1
            _climb(attempt, plan)
        yield attempt, (steps := attempt.space.meter.close())
        if steps < reserve and attempt.has_paid:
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
            attempt.level = plan.levels[-1]  # as far as it can go
            return
        before = meter.left
        attempt.advance(level)
        spent = before - meter.left


def attempt_on(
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
