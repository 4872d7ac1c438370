"""Runs the passes that fall to one generation, and ranks what they find."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain

from engine.proposers.requests import Effort
from engine.proposers.search.grids.passes import PASSES, Context, Pass
from engine.proposers.search.grids.problem import Guess, Problem, Values
from engine.proposers.search.grids.terms import GRID, Term

CONVINCING = 12.0  # the most doubt that a fit may carry and still end the search
LARGEST_SIDE = 30


@dataclass(frozen=True)
class Finding:
    guess: Guess
    fitness: float
    fits: bool
    doubt: float

    @property
    def convincing(self) -> bool:
        return self.fits and self.doubt <= CONVINCING

    @property
    def rank(self) -> tuple[bool, float]:
        return not self.fits, self.doubt if self.fits else 0.002 * self.doubt - self.fitness


def passes_for(generation: int, generations: int, effort: Effort) -> list[Pass]:
    """Each pass runs in exactly one generation, so the total effort does not depend on their number."""
    due = [entry for entry in PASSES if effort in entry.efforts]
    return [entry for entry in due if 1 + math.floor(entry.start * generations) == generation]


def search(
    problem: Problem,
    passes: Sequence[Pass],
    effort: Effort,
    parents: Sequence[Guess],
    library: Sequence[Term],
) -> list[Finding]:
    """The distinct findings, best first. Stops after the first pass that finds a convincing fit."""
    findings = _assess(problem, [Guess(GRID, 0, "Return the input."), *parents])
    context = Context(problem, effort, list(library))
    for entry in passes:
        context.misses = [finding.guess for finding in findings if not finding.fits]
        findings = _assess(problem, chain((finding.guess for finding in findings), entry.run(context)))
        if findings[0].convincing:
            break
    return findings


def _assess(problem: Problem, guesses: Iterable[Guess]) -> list[Finding]:
    findings = [
        Finding(
            guess,
            problem.fitness(guess.term),
            problem.fits(guess.term),
            guess.doubt + _oddness(problem, grids),
        )
        for guess in guesses
        if (grids := problem.grids(guess.term))
    ]
    best: dict[Values, Finding] = {}
    for finding in sorted(findings, key=lambda finding: finding.rank):
        best.setdefault(problem[finding.guess.term], finding)
    return list(best.values())


def _oddness(problem: Problem, grids: Values) -> float:
    """Doubt for answers to the test inputs that break a pattern which every example keeps."""
    count = len(problem.outputs)
    traits = [
        _traits(before, after) for before, after in zip(problem.inputs, (*problem.outputs, *grids[count:]))
    ]
    kept = [values for values in zip(*traits) if len(set(values[:count])) == 1]
    return (3 if count > 2 else 2) * sum(len(set(values)) > 1 for values in kept) + 4 * (count == 1)


def _traits(before: Values, after: Values) -> tuple[object, ...]:
    old, new = set(chain(*before)), set(chain(*after))
    return (
        before == after,
        len(new) == 1,
        new <= old,
        old <= new,
        max(len(after), len(after[0])) > LARGEST_SIDE,
    )
