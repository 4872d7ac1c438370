"""Answers a request for programs."""

from engine.candidates import Candidate, Proposal
from engine.proposers.requests import Effort, ProposalRequest
from engine.proposers.search.values.language.expressions import INPUT, Expr, cost, from_json, to_json
from engine.proposers.search.values.language.render import render
from engine.proposers.search.values.search import Finding, search

EFFORTS: dict[Effort, tuple[int, int]] = {  # steps, and the highest level
    "quick": (4_000_000, 1),
    "normal": (30_000_000, 3),
    "deep": (200_000_000, 4),
}


def expression_of(candidate: Candidate) -> Expr | None:
    return from_json(candidate.recipe.get("program")) if isinstance(candidate.recipe, dict) else None


def propose(request: ProposalRequest, effort: Effort) -> list[Proposal]:
    """Up to `request.count` programs: the simplest fit first, or the nearest miss if nothing fits."""
    total = len(request.puzzle.examples)
    known = list(filter(None, map(expression_of, request.parents)))
    findings = search(request.puzzle, *EFFORTS[effort], known) if total else []
    return [
        Proposal(
            source=render(finding.expr),
            reasoning=f"Fits {finding.passed} of {total} examples at cost {cost(finding.expr)}.",
            recipe={"program": to_json(finding.expr)},
            convincing=finding.convincing,
        )
        for finding in findings[: request.count] or [Finding(INPUT, 0)]
    ]
