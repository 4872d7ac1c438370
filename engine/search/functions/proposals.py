"""Answers a request for programs."""

from collections.abc import Iterable
from dataclasses import replace
from itertools import compress
from random import Random
from typing import NamedTuple

import numpy as np

from engine import scoring
from engine.candidates import Candidate, Proposal
from engine.proposers.requests import Effort, ProposalRequest
from engine.search.functions.language.expressions import INPUT, Expr
from engine.search.functions.language.render import render
from engine.search.functions.plans import Hints
from engine.search.functions.pruning import has_cases
from engine.search.functions.ranking import Finding, Ranking
from engine.search.functions.recipes import Recipe, expression_of
from engine.search.functions.rivals import with_rivals
from engine.search.functions.sampling import FEW_OUTPUTS
from engine.search.functions.search import search
from engine.search.functions.starts import Starts
from engine.search.functions.wording import explanation, reasoning
from engine.search.strands import STRANDS, Strand, Yield, best_of
from engine.values import canonical, digest


class Retry(NamedTuple):
    """What follows a search that came to nothing."""

    share: int  # the next gets 1/n of the steps
    growth: int  # until there are this many times as many examples


HOPEFUL, HOPELESS = Retry(2, 2), Retry(6, 4)
KEPT_OTHERS = 5


def propose(request: ProposalRequest, effort: Effort) -> list[Proposal]:
    """Up to `request.count` programs: the shortest rule first, or the nearest miss if there is none."""
    yields: list[Yield] = []
    while not (yields and yields[-1].is_final):
        yields.append(follow_strand(request, effort, len(yields)))
    return best_of(yields)


@np.errstate(all="ignore")  # NaN is how failures are marked
def follow_strand(request: ProposalRequest, effort: Effort, number: int) -> Yield:
    puzzle, strand = request.puzzle, STRANDS[effort][number]
    if not puzzle.examples:
        reason = "There are no examples yet, so this returns its input."
        echo = Proposal(source=render(INPUT), reasoning=reason, recipe=Recipe(INPUT).to_json())
        return Yield([echo], (True, 0.0), is_final=True)
    starts = Starts(request.parents, puzzle)
    ranking = Ranking(puzzle, starts.rows)
    stamp = digest(canonical([effort, len(request.library), [[e.input, e.output] for e in puzzle.examples]]))
    recipes = list(map(Recipe.of, request.parents))
    exhausted_at = max((recipe.exhausted_at for recipe in recipes if recipe.effort == effort), default=0)
    findings, is_final = _standing(starts.programs, ranking, stamp), True
    if not findings:
        retry = HOPEFUL if _is_hopeful(starts.programs, ranking) else HOPELESS
        is_retry = len(puzzle.examples) < retry.growth * exhausted_at and all(each.search for each in recipes)
        earlier = (*starts.programs, *(other for recipe in recipes for other in recipe.others))
        hints = Hints(earlier, tuple(filter(None, map(expression_of, request.library))))
        findings, is_exhausted = search(ranking, _shortened(strand, retry) if is_retry else strand, hints)
        exhausted_at = len(puzzle.examples) if is_exhausted and not is_retry else exhausted_at
        is_enough = not is_exhausted or (findings[0].is_rule and effort != "deep")
        if puzzle.has_oracle and has_cases(findings[0].expr) and not findings[0].convincing:
            is_enough = False  # a patchwork would take many queries to refute
        is_final = is_enough or strand == STRANDS[effort][-1]
    others = tuple(each.expr for each in findings[1:] if each.is_rule and starts.is_readable(each.expr))
    recipe = Recipe(None, stamp, others[:KEPT_OTHERS], effort, exhausted_at)
    best = findings[0]
    if request.rivals and best.is_rule and starts.is_readable(best.expr):
        findings = with_rivals(findings, ranking, request.count, Random(request.seed))
    chosen = [best, *_runners_up(findings, ranking)][: request.count]
    proposals = [_proposal(finding, ranking, starts, recipe) for finding in chosen]
    return Yield(proposals, (not best.is_rule, float(best.length)), is_final)


def _is_hopeful(programs: Iterable[Expr], ranking: Ranking) -> bool:
    """Whether more examples are likely to help: there are few outputs, or some rule explains many rows."""
    outputs = list(map(canonical, ranking.goal.values))
    explained = (set(compress(outputs, ranking.measure.hits(program))) for program in programs)
    return len(set(outputs)) <= FEW_OUTPUTS or any(3 * len(each) >= len(set(outputs)) for each in explained)


def _shortened(strand: Strand, retry: Retry) -> Strand:
    """A few more examples may show a case or a loop, but would not change what a small sample gives."""
    if strand.induction:
        return strand._replace(levels=range(1), steps=strand.steps // HOPEFUL.share)
    return strand if strand.detours else strand._replace(steps=strand.steps // retry.share)


def _proposal(finding: Finding, ranking: Ranking, starts: Starts, recipe: Recipe) -> Proposal:
    program = finding.expr if starts.is_readable(finding.expr) else None
    return Proposal(
        source=starts.source(finding.expr),
        reasoning=reasoning(finding, len(ranking.rows)),
        explanation=explanation(finding, ranking),
        parents=starts.lineage(finding.expr),
        recipe=recipe._replace(program=program).to_json(),
        convincing=finding.convincing,
        exceptions=finding.wrong if finding.is_rule and not finding.region else (),
    )


def _standing(programs: dict[Expr, Candidate], ranking: Ranking, stamp: str) -> list[Finding]:
    """The parents as they stand, if a search could not be expected to better them."""
    recipes = [Recipe.of(parent) for parent in programs.values()]
    # A search is repeatable, so a parent that came from this very search makes another one pointless.
    is_repeat = all(recipe.search for recipe in recipes) and stamp in [recipe.search for recipe in recipes]
    for expr, parent in programs.items():
        best = ranking.finding(expr)
        is_confirmed = parent.convincing and best.convincing and not best.wrong and not best.lone
        if is_confirmed or (is_repeat and Recipe.of(parent).search == stamp):
            others = ranking.ranked([*programs, *(other for recipe in recipes for other in recipe.others)])
            others = [finding for finding in others if finding.expr != expr]
            return [replace(ranking.judged(best, others), convincing=parent.convincing), *others]
    return []


def _runners_up(findings: list[Finding], ranking: Ranking) -> list[Finding]:
    """Methods go by fitness, which a patch can raise, and by conviction. In neither may these overtake."""
    best, *others = findings
    limit = _fitness(best, ranking)
    return [
        replace(other, convincing=other.convincing and best.convincing and other.wrong == best.wrong)
        for other in others
        if (other.is_rule or not best.convincing) and _fitness(other, ranking) <= limit
    ]


def _fitness(finding: Finding, ranking: Ranking) -> float:
    puzzle, results = ranking.puzzle, ranking.measure.run(finding.expr)
    near = sum(scoring.closeness(puzzle, puzzle.examples[row].output, results[row]) for row in finding.wrong)
    return near - 2 * len(finding.wrong)
