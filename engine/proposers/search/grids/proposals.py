"""Answers a request for programs."""

from collections.abc import Sequence
from typing import Any

from engine.candidates import Candidate, Proposal
from engine.proposers.requests import Effort, ProposalRequest
from engine.proposers.search.grids.passes import Pass
from engine.proposers.search.grids.problem import Guess, Problem
from engine.proposers.search.grids.recipes import from_recipe, to_recipe
from engine.proposers.search.grids.search import Finding, passes_for, search
from engine.proposers.search.grids.source import program_source
from engine.proposers.search.grids.vocabulary.basics import freeze
from engine.puzzle import Puzzle


def propose(request: ProposalRequest, effort: Effort) -> list[Proposal]:
    """Up to `request.count` programs, best first."""
    return propose_with(request, effort, passes_for(request.generation, request.generations, effort))


def propose_with(request: ProposalRequest, effort: Effort, passes: Sequence[Pass]) -> list[Proposal]:
    if not request.puzzle.examples:
        return []
    parents = {parent.id: guess for parent in request.parents if (guess := guess_of(parent))}
    library = [term for helper in request.library if (term := from_recipe(helper.recipe))]
    findings = search(problem_of(request.puzzle), passes, effort, list(parents.values()), library)
    if request.generation < request.generations and not findings[0].convincing:
        # Any fit ends the method, so a doubtful one must not pre-empt the passes still to come.
        findings = [finding for finding in findings if not finding.fits] or findings
    return [_proposal(finding, parents) for finding in findings[: request.count]]


def problem_of(puzzle: Puzzle) -> Problem:
    inputs: list[Any] = [*(example.input for example in puzzle.examples), *puzzle.test_inputs]
    outputs: list[Any] = [example.output for example in puzzle.examples]
    return Problem(list(map(freeze, inputs)), list(map(freeze, outputs)))


def guess_of(candidate: Candidate) -> Guess | None:
    recipe = candidate.recipe if isinstance(candidate.recipe, dict) else {}
    term, doubt = from_recipe(recipe.get("steps")), recipe.get("doubt")
    return Guess(term, doubt, candidate.reasoning) if term and isinstance(doubt, int | float) else None


def _proposal(finding: Finding, parents: dict[str, Guess]) -> Proposal:
    guess = finding.guess
    parts = guess.term.parts()
    return Proposal(
        source=program_source(guess.term),
        reasoning=guess.reasoning,
        parents=tuple(name for name, parent in parents.items() if parent.term in parts),
        recipe={"steps": to_recipe(guess.term), "doubt": round(guess.doubt, 3)},
        convincing=finding.convincing,
    )
