"""Runs the passes that fall to one generation, and ranks what they find."""

from collections.abc import Iterable, Sequence

from engine.proposers.requests import Effort
from engine.search.grids.compose import START, Context, Pass
from engine.search.grids.measure import Finding, Measure, with_chances
from engine.search.grids.problem import Guess, Problem, Values
from engine.search.grids.terms import Term

MOST_FINDINGS = 15  # rules, and as many near misses
LARGEST_AREA = 7000  # in input cells; strategies see only some of the examples of a larger puzzle
FEWEST_SHOWN = 3
MOST_TESTS_SHOWN = 2


def search(
    problem: Problem,
    passes: Sequence[Pass],
    parents: Sequence[Guess] = (),
    library: Sequence[Term] = (),
    effort: Effort = "normal",
) -> list[Finding]:
    """The distinct findings, best first. Stops once there is a sure fit."""
    measure = Measure(problem)
    findings = _ranked(problem, map(measure.assess, [START, *parents]))
    context = Context(_abridged(problem, findings[0].wrong), list(library))
    for entry in passes:
        # The opening passes are so cheap that all run, in case one has a simpler fit or a second attempt.
        if findings[0].is_sure(effort) and entry.start:
            break
        context.leads = [each.guess for each in findings if each.is_lead or (each.is_rule and each.wrong)]
        findings = _ranked(problem, [*findings, *map(measure.assess, entry.run(context))])
    return findings


def _ranked(problem: Problem, findings: Iterable[Finding | None]) -> list[Finding]:
    best: dict[Values, Finding] = {}
    for finding in sorted(filter(None, findings), key=lambda finding: finding.rank):
        best.setdefault(problem[finding.guess.term], finding)
    rules = [finding for finding in best.values() if finding.is_rule][:MOST_FINDINGS]
    misses = [finding for finding in best.values() if not finding.is_rule]
    # The shortest miss is the best to build on, but the nearest is the best answer if no rule turns up.
    nearest = max(misses, key=lambda miss: round(problem.fitness(miss.guess.term), 6), default=None)
    misses[1:] = sorted(misses[1:], key=lambda miss: miss is not nearest)
    return with_chances([*rules, *misses[:MOST_FINDINGS]])


def _abridged(problem: Problem, unexplained: Sequence[int]) -> Problem:
    """As many examples as can be afforded, first those that the best program so far gets wrong."""
    if problem.area <= LARGEST_AREA:
        return problem
    count = len(problem.outputs)
    tests = range(count, len(problem.inputs))[:MOST_TESTS_SHOWN]
    order = sorted(range(count), key=lambda number: number not in unexplained)
    area, shown = sum(problem.areas[number] for number in tests), 0
    while shown < count and (shown < FEWEST_SHOWN or area + problem.areas[order[shown]] <= LARGEST_AREA):
        area, shown = area + problem.areas[order[shown]], shown + 1
    return problem.only([*sorted(order[:shown]), *tests])
