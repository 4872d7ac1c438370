"""Answers a request for programs."""

from functools import partial
from random import Random

from engine import domain
from engine.candidates import Candidate, Helper, Proposal
from engine.proposers.requests import Effort, ProposalRequest
from engine.puzzle import Puzzle
from engine.search.functions.language.expressions import INPUT, Expr, cost, from_json, to_json
from engine.search.functions.language.render import render
from engine.search.functions.polish import polished
from engine.search.functions.probes import edge_probes, general_probes
from engine.search.functions.rivals import differing, fitting_variants
from engine.search.functions.search import Finding, Hints, failures, fits, look_alikes, search
from engine.values import Json, canonical, digest

STEPS: dict[Effort, int] = {"quick": 4_000_000, "normal": 24_000_000, "deep": 200_000_000}
TOP_LEVEL: dict[Effort, int] = {"quick": 1, "normal": 3, "deep": 4}
LEAST_STEPS = 1_000_000
PROBES = 120


def expression_of(holder: Candidate | Helper) -> Expr | None:
    return from_json(holder.recipe.get("program")) if isinstance(holder.recipe, dict) else None


def propose(request: ProposalRequest, effort: Effort) -> list[Proposal]:
    """Up to `request.count` programs: the simplest fit first, or the nearest miss if nothing fits."""
    puzzle = request.puzzle
    if not puzzle.examples:
        reasoning = "There are no examples yet, so this returns its input."
        return [Proposal(source=render(INPUT), reasoning=reasoning, recipe={"program": to_json(INPUT)})]
    steps = _allowance(STEPS[effort], request.generation, request.generations)
    # A search is repeatable, so a parent that came from this very search makes another one pointless.
    stamp = digest(canonical([steps, len(request.library), [[e.input, e.output] for e in puzzle.examples]]))
    parents = {expr: parent for parent in request.parents if (expr := expression_of(parent))}
    findings = _standing(parents, puzzle, stamp)
    if not findings:
        hints = Hints(tuple(parents), tuple(filter(None, map(expression_of, request.library))))
        findings = search(puzzle, steps, TOP_LEVEL[effort], hints)
    if request.rivals and findings[0].passed == len(puzzle.examples):
        findings = _with_rivals(findings, puzzle, request.count, Random(request.seed))
    lineage = tuple(parent.id for parent in parents.values())
    return [
        Proposal(
            source=render(finding.expr),
            reasoning=_reasoning(finding, len(puzzle.examples)),
            parents=(parents[finding.expr].id,) if finding.expr in parents else lineage[:1],
            recipe={"program": to_json(finding.expr), "search": stamp},
            convincing=finding.convincing,
        )
        for finding in findings[: request.count]
    ]


def _allowance(steps: int, generation: int, generations: int) -> int:
    """Each generation searches afresh and further than the last, so the shares rise steeply."""
    share = generation**4 / sum(n**4 for n in range(1, generations + 1))
    return max(LEAST_STEPS // generations, int(steps * min(1.0, 1.5 * share)))


def _standing(parents: dict[Expr, Candidate], puzzle: Puzzle, stamp: str) -> list[Finding]:
    """The parents as they stand, if a search could not be expected to better them."""
    total = len(puzzle.examples)
    findings = [
        Finding(expr, passed := total - len(failures(expr, puzzle)), parent.convincing and passed == total)
        for expr, parent in parents.items()
    ]
    findings.sort(key=lambda finding: (-finding.passed, not finding.convincing))
    is_repeat = any(parent.recipe.get("search") == stamp for parent in parents.values())
    return findings if findings and (findings[0].convincing or is_repeat) else []


def _with_rivals(findings: list[Finding], puzzle: Puzzle, count: int, rng: Random) -> list[Finding]:
    """The best fit, then fits that differ from it and from each other on some input."""
    best, total = findings[0], len(puzzle.examples)
    known: list[Json] = [example.input for example in puzzle.examples]
    schema = puzzle.domain or domain.infer_schema(known)
    probes = general_probes(schema, known, rng, PROBES)
    others = [finding.expr for finding in findings[1:] if finding.passed == total]
    others += fitting_variants(best.expr, puzzle)[:12]
    if not best.convincing and len({canonical(example.output) for example in puzzle.examples}) <= 2:
        others += look_alikes(puzzle, probes[: PROBES // 3])
    edges = edge_probes(best.expr, schema, known, rng)
    probes += rng.sample(edges, min(len(edges), PROBES))
    rivals = differing([best.expr, *sorted(others, key=cost)], probes, puzzle)[1:]
    return [
        best,
        *(Finding(polished(rival, partial(fits, puzzle=puzzle)), total) for rival in rivals[: count - 1]),
    ]


def _reasoning(finding: Finding, total: int) -> str:
    if finding.passed < total:
        return f"No program found fits every example; this near miss gets {finding.passed} of {total} right."
    if finding.convincing:
        return f"Fits all {total} examples, and is much shorter than a list of their outputs."
    return f"Fits all {total} examples, but they say too little to rule out a coincidence."
