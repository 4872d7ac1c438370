"""Answers a request for programs."""

from dataclasses import replace
from random import Random

import numpy as np

from engine import scoring
from engine.candidates import Candidate, Proposal
from engine.proposers.requests import Effort, ProposalRequest
from engine.search.functions.language.expressions import INPUT, Expr
from engine.search.functions.language.render import render
from engine.search.functions.ranking import Finding, Ranking
from engine.search.functions.recipes import Recipe, expression_of
from engine.search.functions.rivals import with_rivals
from engine.search.functions.search import Hints, search
from engine.search.functions.starts import Starts
from engine.search.functions.wording import explanation, reasoning
from engine.values import canonical, digest

STEPS: dict[Effort, int] = {"quick": 4_000_000, "normal": 18_000_000, "deep": 200_000_000}
TOP_LEVEL: dict[Effort, int] = {"quick": 1, "normal": 3, "deep": 4}
RETRY_SHARE = 4  # after a search that came to nothing, the next gets one part in so many of the steps
RETRY_GROWTH = 2  # until there are this many times as many examples
KEPT_OTHERS = 5


@np.errstate(all="ignore")  # NaN is how failures are marked
def propose(request: ProposalRequest, effort: Effort) -> list[Proposal]:
    """Up to `request.count` programs: the shortest rule first, or the nearest miss if there is none."""
    puzzle = request.puzzle
    if not puzzle.examples:
        reason = "There are no examples yet, so this returns its input."
        return [Proposal(source=render(INPUT), reasoning=reason, recipe=Recipe(INPUT).to_json())]
    starts = Starts(request.parents, puzzle)
    ranking = Ranking(puzzle, starts.rows)
    stamp = digest(canonical([effort, len(request.library), [[e.input, e.output] for e in puzzle.examples]]))
    recipes = list(map(Recipe.of, request.parents))
    exhausted_at = max((recipe.exhausted_at for recipe in recipes if recipe.effort == effort), default=0)
    findings = _standing(starts.programs, ranking, stamp)
    if not findings:
        is_retry = len(puzzle.examples) < RETRY_GROWTH * exhausted_at and all(
            recipe.search for recipe in recipes
        )
        earlier = (*starts.programs, *(other for recipe in recipes for other in recipe.others))
        hints = Hints(earlier, tuple(filter(None, map(expression_of, request.library))))
        steps = STEPS[effort] // (RETRY_SHARE if is_retry else 1)
        findings, is_exhausted = search(ranking, steps, TOP_LEVEL[effort], hints)
        exhausted_at = len(puzzle.examples) if is_exhausted and not is_retry else exhausted_at
    others = tuple(each.expr for each in findings[1:] if each.is_rule and starts.is_readable(each.expr))
    if request.rivals and findings[0].is_rule and starts.is_readable(findings[0].expr):
        findings = with_rivals(findings, ranking, request.count, Random(request.seed))
    recipe = Recipe(None, stamp, others[:KEPT_OTHERS], effort, exhausted_at)
    return [
        Proposal(
            source=starts.source(finding.expr),
            reasoning=reasoning(finding, len(puzzle.examples)),
            explanation=explanation(finding, ranking),
            parents=starts.lineage(finding.expr),
            recipe=recipe._replace(
                program=finding.expr if starts.is_readable(finding.expr) else None
            ).to_json(),
            convincing=finding.convincing,
            exceptions=finding.wrong if finding.is_rule and not finding.region else (),
        )
        for finding in _none_fitter_than_first(findings, ranking)[: request.count]
    ]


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
            best = replace(ranking.judged(best), convincing=parent.convincing)
            return [best, *(finding for finding in others if finding.expr != expr)]
    return []


def _none_fitter_than_first(findings: list[Finding], ranking: Ranking) -> list[Finding]:
    """Methods go by fitness, which a patch can raise. So what would overtake the best program is left out."""
    if not findings[0].wrong:
        return findings
    limit = _fitness(findings[0], ranking)
    return [finding for finding in findings if _fitness(finding, ranking) <= limit]


def _fitness(finding: Finding, ranking: Ranking) -> float:
    puzzle, results = ranking.puzzle, ranking.measure.run(finding.expr)
    near = sum(scoring.closeness(puzzle, puzzle.examples[row].output, results[row]) for row in finding.wrong)
    return near - 2 * len(finding.wrong)
