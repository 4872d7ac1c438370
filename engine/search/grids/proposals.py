"""Answers a request for programs."""

import gc
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from engine.candidates import Proposal
from engine.proposers.requests import Effort, ProposalRequest
from engine.puzzle import Puzzle
from engine.scoring import ATTEMPTS
from engine.search.grids.passes import Pass
from engine.search.grids.problem import Guess, Problem
from engine.search.grids.recipes import from_recipe, to_recipe
from engine.search.grids.search import Finding, passes_for, search
from engine.search.grids.source import program_source
from engine.search.grids.terms import SIZE_FORMULAS
from engine.search.grids.vocabulary.basics import Grid, freeze
from engine.values import Json

MOST_HELD = 3


def propose(request: ProposalRequest, effort: Effort) -> list[Proposal]:
    """Up to `request.count` programs, best first."""
    return propose_with(request, passes_for(request.generation, request.generations, effort))


def propose_with(request: ProposalRequest, passes: Sequence[Pass]) -> list[Proposal]:
    if not request.puzzle.examples:
        return []
    parents = {parent.id: guess for parent in request.parents if (guess := guess_of(parent.recipe))}
    held = [guess for parent in request.parents for guess in _held_by(parent.recipe)]
    library = [term for helper in request.library if (term := from_recipe(helper.recipe))]
    problem = problem_of(request.puzzle)
    with _collector_paused():
        findings = search(problem, passes, [*parents.values(), *held], library)
    shown, kept = _hold_back(request, _without_spare_fits(problem, findings))
    return [_proposal(finding, parents, kept) for finding in shown[: request.count]]


@contextmanager
def _collector_paused() -> Iterator[None]:
    """The search makes millions of tuples and next to no cycles, so collecting would only cost time."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


def _without_spare_fits(problem: Problem, findings: list[Finding]) -> list[Finding]:
    """Keeps only the fits that give an attempt: the vote knows no doubt, and might prefer a worse one."""
    attempts: list[set[Grid]] = [set() for _ in problem.inputs]
    kept = []
    for finding in findings:
        answers = zip(attempts, problem[finding.guess.term]) if finding.fits else ()
        new = [(given, answer) for given, answer in answers if len(given) < ATTEMPTS and answer not in given]
        for given, answer in new:
            given.add(answer)
        if new or not finding.fits:
            kept.append(finding)
    return kept


def _hold_back(request: ProposalRequest, findings: list[Finding]) -> tuple[list[Finding], list[Finding]]:
    """Any fit ends the method, so doubtful ones wait in the recipes until the last passes have run."""
    will_return = request.generation == 1 or bool(request.parents)
    ready = findings[0].sure if will_return else findings[0].convincing
    misses = [finding for finding in findings if not finding.fits]
    if ready or request.generation >= request.generations or not misses:
        return findings, []
    return misses, [finding for finding in findings if finding.fits][:MOST_HELD]


def problem_of(puzzle: Puzzle) -> Problem:
    inputs: list[Any] = [*(example.input for example in puzzle.examples), *puzzle.test_inputs]
    outputs: list[Any] = [example.output for example in puzzle.examples]
    return Problem(list(map(freeze, inputs)), list(map(freeze, outputs)))


def guess_of(recipe: Json) -> Guess | None:
    fields = recipe if isinstance(recipe, dict) else {}
    term, doubt = from_recipe(fields.get("steps")), fields.get("doubt")
    return (
        Guess(term, doubt, str(fields.get("reasoning"))) if term and isinstance(doubt, int | float) else None
    )


def _held_by(recipe: Json) -> list[Guess]:
    held = recipe.get("held") if isinstance(recipe, dict) else None
    return list(filter(None, map(guess_of, held))) if isinstance(held, list) else []


def _recipe(guess: Guess) -> dict[str, Json]:
    return {"steps": to_recipe(guess.term), "doubt": round(guess.doubt, 3), "reasoning": guess.reasoning}


def explanation(guess: Guess) -> str:
    """The strategy's own sentence. That of a chain would say nothing without the names of its steps."""
    steps = [part for part in guess.term.parts() if part.function not in SIZE_FORMULAS]
    names = ", ".join(step.function.__name__.replace("_", " ") for step in steps)
    return (
        guess.reasoning.replace("chain of steps", f"chain of steps ({names})") if names else guess.reasoning
    )


def _proposal(finding: Finding, parents: dict[str, Guess], held: list[Finding]) -> Proposal:
    guess = finding.guess
    parts = guess.term.parts()
    return Proposal(
        source=program_source(guess.term),
        reasoning=guess.reasoning,
        explanation=explanation(guess),
        parents=tuple(name for name, parent in parents.items() if parent.term in parts),
        recipe=_recipe(guess) | {"held": [_recipe(other.guess) for other in held]},
        convincing=finding.convincing,
    )
