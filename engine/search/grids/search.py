"""Runs the passes that fall to one generation, and ranks what they find."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain

from engine.proposers.requests import Effort
from engine.search.grids.compose import START, Context
from engine.search.grids.frames import backgrounds
from engine.search.grids.passes import PASSES, Pass
from engine.search.grids.problem import Guess, Problem, Values, size_of
from engine.search.grids.terms import Term
from engine.search.grids.vocabulary.basics import OUTSIDE, flip_columns, flip_rows

SURE = 3.4  # a fit with no more doubt ends the search
CONVINCING = 6.5  # a fit with no more doubt is seldom an accident
EFFORTS = ("quick", "normal", "deep")
ODDNESS = 0.6
LARGEST_SIDE = 30
MOST_FINDINGS = 30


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
    problem: Problem, passes: Sequence[Pass], parents: Sequence[Guess], library: Sequence[Term]
) -> list[Finding]:
    """The distinct findings, best first. Stops once there is a sure fit."""
    findings = _assess(problem, [START, *parents])
    context = Context(problem, list(library))
    for entry in passes:
        # The opening passes are so cheap that all run, in case one has a simpler fit or a second attempt.
        if findings[0].sure and entry.start:
            break
        context.misses = [finding.guess for finding in findings if not finding.fits]
        findings = _assess(problem, chain((finding.guess for finding in findings), entry.run(context)))
    return findings


def _assess(problem: Problem, guesses: Iterable[Guess]) -> list[Finding]:
    # A few output cells can be hit by chance, so they lend less weight to a fit.
    luck = 1 + 4 / sum(rows * columns for rows, columns in problem.sizes) + 0.6 * (len(problem.outputs) == 1)
    grounds = problem.values_of(backgrounds(problem)[0])
    findings = []
    for guess in guesses:
        grids = problem.grids(guess.term)
        if grids and max(chain(*chain(*grids))) < OUTSIDE:
            doubt = luck * guess.doubt + _oddness(problem, grids, grounds)
            findings.append(Finding(guess, problem.fitness(guess.term), problem.fits(guess.term), doubt))
    best: dict[Values, Finding] = {}
    for finding in sorted(findings, key=lambda finding: finding.rank):
        best.setdefault(problem[finding.guess.term], finding)
    return list(best.values())[:MOST_FINDINGS]


def _oddness(problem: Problem, grids: Values, grounds: Values) -> float:
    """Doubt for answers to the test inputs that break a pattern which every example keeps."""
    count = len(problem.outputs)
    traits = list(map(_traits, problem.inputs, (*problem.outputs, *grids[count:]), grounds))
    broken = sum(len(set(values[:count])) == 1 < len(set(values)) for values in zip(*traits))
    return min(count, 3) * ODDNESS * broken


def _traits(before: Values, after: Values, ground: int) -> tuple[object, ...]:
    old, new = Counter(chain(*before)), Counter(chain(*after))
    same_size = size_of(before) == size_of(after)
    return (
        *(before == after,) * 2,  # an answer that changes nothing is twice as odd
        *(len(new) == 1, max(size_of(after)) > LARGEST_SIDE),
        *(new.keys() <= old.keys(), old.keys() <= new.keys(), ground in new),
        same_size and old == new,
        same_size and old[ground] == new[ground],
        after == flip_rows(after) and after == flip_columns(after),
    )
