"""Answers a request for programs."""

import gc
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

from engine.candidates import Proposal
from engine.proposers.requests import Effort, ProposalRequest
from engine.puzzle import Puzzle
from engine.quoting import differing_places
from engine.scoring import ATTEMPTS
from engine.search.grids.compose import Pass
from engine.search.grids.measure import Finding
from engine.search.grids.passes import passes_for
from engine.search.grids.plainness import plainest
from engine.search.grids.problem import Guess, Problem, size_of
from engine.search.grids.recipes import from_recipe, guess_of, guess_recipe
from engine.search.grids.search import search
from engine.search.grids.source import program_source
from engine.search.grids.terms import Term
from engine.search.grids.vocabulary.basics import Grid, freeze
from engine.search.grids.wording.phrases import listed
from engine.search.grids.wording.story import rule_of
from engine.values import Json

MOST_HELD = 3
MOST_MISSES = 2
MOST_NAMED_CELLS = 3


def propose(request: ProposalRequest, effort: Effort) -> list[Proposal]:
    """Up to `request.count` programs, best first."""
    return propose_with(request, passes_for(request.generation, request.generations, effort), effort)


def propose_with(
    request: ProposalRequest, passes: Sequence[Pass], effort: Effort = "normal"
) -> list[Proposal]:
    # The problem's results are freed before the collector resumes, or it would first look at them all.
    with _collector_paused():
        return _proposals(request, passes, effort) if request.puzzle.examples else []


def _proposals(request: ProposalRequest, passes: Sequence[Pass], effort: Effort) -> list[Proposal]:
    parents = {parent.id: guess for parent in request.parents if (guess := guess_of(parent.recipe))}
    held = [guess for parent in request.parents for guess in _held_by(parent.recipe)]
    library = [term for helper in request.library if (term := from_recipe(helper.recipe))]
    problem = problem_of(request.puzzle)
    findings = search(problem, passes, [*parents.values(), *held], library, effort)
    shown, kept = _hold_back(request, _without_spare_rules(problem, findings), effort)
    shown = _without_spare_misses(shown, {guess.term for guess in parents.values()})
    return [_proposal(problem, finding, parents, kept) for finding in shown[: request.count]]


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


def _without_spare_rules(problem: Problem, findings: list[Finding]) -> list[Finding]:
    """Keeps only the rules that give an attempt: the vote knows no lengths, and might prefer a worse one."""
    attempts: list[set[Grid]] = [set() for _ in problem.inputs]
    best, kept = findings[0], []
    for finding in findings:
        if finding.fits and not best.fits:
            continue  # it is longer than a rule with an exception, so it has only copied that example
        answers = list(zip(attempts, problem[finding.guess.term])) if finding.is_rule else []
        tests = answers[len(problem.outputs) :] or answers
        new = [(given, answer) for given, answer in tests if len(given) < ATTEMPTS and answer not in given]
        for given, answer in new:
            given.add(answer)
        if new or not finding.is_rule:
            kept.append(finding)
    return kept


def _without_spare_misses(findings: list[Finding], parents: set[Term]) -> list[Finding]:
    """Each costs a run in the sandbox. The best carries the line on; a parent behind it has been scored."""
    return [
        each
        for place, each in enumerate(findings)
        if each.is_rule or not place or (place < MOST_MISSES and each.guess.term not in parents)
    ]


def _hold_back(
    request: ProposalRequest, findings: list[Finding], effort: Effort
) -> tuple[list[Finding], list[Finding]]:
    """Any fit ends the method, so doubtful rules wait in the recipes until the last passes have run."""
    will_return = request.generation == 1 or bool(request.parents)
    ready = findings[0].is_sure(effort) if will_return else findings[0].convincing
    misses = [replace(finding, chance=0) for finding in findings if not finding.fits]
    if ready or request.generation >= request.generations or not misses:
        return findings, []
    return misses, [finding for finding in findings if finding.is_rule][:MOST_HELD]


def problem_of(puzzle: Puzzle) -> Problem:
    inputs: list[Any] = [*(example.input for example in puzzle.examples), *puzzle.test_inputs]
    outputs: list[Any] = [example.output for example in puzzle.examples]
    return Problem(list(map(freeze, inputs)), list(map(freeze, outputs)))


def _held_by(recipe: Json) -> list[Guess]:
    held = recipe.get("held") if isinstance(recipe, dict) else None
    return list(filter(None, map(guess_of, held))) if isinstance(held, list) else []


def _proposal(problem: Problem, finding: Finding, parents: dict[str, Guess], held: list[Finding]) -> Proposal:
    guess = finding.guess
    parts = guess.term.parts()
    if finding.is_rule:
        guess = replace(guess, term=plainest(problem, guess.term))
    exceptions = finding.wrong if finding.chance else ()
    return Proposal(
        source=program_source(guess.term),
        reasoning=guess.reasoning,
        explanation=" ".join([rule_of(guess.term), *(_exception(problem, guess, n) for n in exceptions)]),
        parents=tuple(name for name, parent in parents.items() if parent.term in parts),
        recipe=guess_recipe(guess) | {"held": [guess_recipe(other.guess) for other in held]},
        convincing=finding.convincing,
        exceptions=exceptions,
    )


def _exception(problem: Problem, guess: Guess, number: int) -> str:
    got, wanted = problem[guess.term][number], problem.outputs[number]
    cells = differing_places(got, wanted)
    if size_of(got) != size_of(wanted):
        where = "in size"
    else:
        where = f"at {listed(cells)}" if len(cells) <= MOST_NAMED_CELLS else f"in {len(cells)} cells"
    return f"Example {number + 1} does not follow this rule, and may be wrong: its output differs {where}."
