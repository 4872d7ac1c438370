"""Runs the passes that fall to one generation, and ranks what they find."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain

from engine.proposers.requests import Effort
from engine.proposers.search.grids.passes import PASSES, START, Context, Pass
from engine.proposers.search.grids.problem import Guess, Problem, Values
from engine.proposers.search.grids.terms import Term

SURE = 4.5  # a fit with no more doubt ends the search
CONVINCING = 9.0  # a fit with no more doubt is seldom an accident
EFFORTS = ("quick", "normal", "deep")
LARGEST_SIDE = 30


@dataclass(frozen=True)
class Finding:
    guess: Guess
    fitness: float
    fits: bool
    doubt: float

    @property
    def sure(self) -> bool:
        return self.fits and self.doubt <= SURE

    @property
    def convincing(self) -> bool:
        return self.fits and self.doubt <= CONVINCING

    @property
    def rank(self) -> tuple[bool, float]:
        return not self.fits, self.doubt if self.fits else 0.002 * self.doubt - self.fitness


def passes_for(generation: int, generations: int, effort: Effort) -> list[Pass]:
    """Each pass runs in exactly one generation, so the total effort does not depend on their number."""
    due = [entry for entry in PASSES if EFFORTS.index(entry.effort) <= EFFORTS.index(effort)]
    return [entry for entry in due if 1 + math.floor(entry.start * generations) == generation]


def search(
    problem: Problem,
    passes: Sequence[Pass],
    parents: Sequence[Guess],
    library: Sequence[Term],
) -> list[Finding]:
    """The distinct findings, best first. Stops after the first pass that finds a sure fit."""
    findings = _assess(problem, [START, *parents])
    context = Context(problem, list(library))
    for entry in passes:
        context.misses = [finding.guess for finding in findings if not finding.fits]
        findings = _assess(problem, chain((finding.guess for finding in findings), entry.run(context)))
        if findings[0].sure:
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
