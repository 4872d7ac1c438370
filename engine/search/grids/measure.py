"""The one measure that ranks programs: the cost of a program, plus that of listing what it gets wrong.

A mirror and a change of three colours cost 2.9. If one cell of one example is wrong, the length is 2.9 + 3
(it is not exact) + 1.5 (that cell) = 7.4. A paint rule for the cell would cost more than the 1.5 it saves,
so it is never added. A unit of cost is about three and a half bits.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property
from itertools import chain

from engine.proposers.requests import Effort
from engine.search.grids.frames import backgrounds
from engine.search.grids.patterns import ODD_EXAMPLE, Patterns, joints_of, novelty, oddness, patterns_of
from engine.search.grids.problem import Guess, Problem, Values
from engine.search.grids.terms import GRID
from engine.search.grids.vocabulary.basics import OUTSIDE

# These five are from a logistic regression of whether a fit's answer is right, on the development tasks.
EVEN_ODDS = 6.0  # a lone fit of this length is as often right as wrong
STEEPNESS = 3.3  # the odds fall with this power of 1 + length
ODDNESS = 0.7  # the logarithm of 1 + length grows by this times the root of an answer's oddness,
NOVELTY = 0.6  # by this times its novelty,
FEW_CELLS = 3.5  # and by this over the number of output cells, since a few can be hit by chance

# A fit with this chance of being right ends the search. Few are bettered by the little that `quick` has left.
SURE: dict[Effort, float] = {"quick": 0.2, "normal": 0.7, "deep": 0.8}
# The curve flatters a new puzzle, whose rule is more often out of reach. With the right fits taken away, 30
# of 816 development tasks have a wrong one that reaches 0.6, and 3 have one that reaches this.
CONVINCING = 0.85
LONGEST = 20.0  # a costlier fit is a list of the outputs, however large they are
HOPELESS = 50.0  # a longer fit is less often right than a near miss
LONGEST_INEXACT = 8.0  # of a rule with an exception
CELL_COST = 1.5
PATCHINESS = 0.75  # cells come in patches, so listing n of them costs as much as n to this power
INEXACT = 3.0  # for saying that a program is not the whole truth
DISCARD = 6.0  # for calling a whole example wrong, shared among the examples that remain
FEWEST_WITNESSES = 2  # examples that must follow a rule before it may have an exception
LARGEST_SLIP = 2  # in cells
ONE_EXAMPLE = 1.6  # what a cost is multiplied by when nothing confirms the only example
FULL_WITNESS = 3  # a pattern that fewer examples keep counts for less
LEAST_GAIN = 0.55, 0.15  # the share of the wrong cells that a lead mends: if the size changes, and if not
SUSPICION = 1.0  # a near miss pays its cost once more, since a short one is the better to build on


def listing_cost(cells: int) -> float:
    return float(CELL_COST * cells**PATCHINESS)


@dataclass(frozen=True)
class Finding:
    guess: Guess
    wrong: tuple[int, ...]  # the examples that it gets wrong
    length: float
    is_rule: bool  # it is offered as the answer, and not just as a near miss
    slip: float = 0.0  # the part of a rule's length that pays for a wrong cell or two
    is_lead: bool = False  # it is a near miss that is worth building on
    chance: float = 0.0  # that its answers are right, given the other findings

    @property
    def fits(self) -> bool:
        return not self.wrong

    @property
    def convincing(self) -> bool:
        return self.chance >= CONVINCING

    def is_sure(self, effort: Effort) -> bool:
        return self.fits and self.chance >= SURE[effort]

    @property
    def rank(self) -> tuple[bool, bool, float, int]:
        """Of programs that are otherwise equal, the one with fewer calls is the more natural."""
        score = self.length if self.is_rule else self.length + SUSPICION * self.guess.cost
        return not self.is_rule, not self.is_lead, round(score, 6), self.guess.term.size


def with_chances(findings: Sequence[Finding]) -> list[Finding]:
    """Fits that give different answers share the chance with each other, and with a rule not yet found.

    A rule with an exception counts only if it is the best. A slip is then forgiven, but not a whole example:
    it is likelier that the rule lacks a case.
    """
    odds = [
        ((1 + EVEN_ODDS) / (1 + each.length - each.slip)) ** STEEPNESS
        * (each.fits or (each.is_rule and each is findings[0]))
        for each in findings
    ]
    return [replace(each, chance=own / (1 + sum(odds))) for each, own in zip(findings, odds)]


class Measure:
    def __init__(self, problem: Problem) -> None:
        self._problem = problem
        cells = sum(rows * columns for rows, columns in problem.sizes)
        self._luck = math.exp(FEW_CELLS / cells)
        self._grounds = problem.values_of(backgrounds(problem)[0])
        self._patterns_of, self._joints_of = cache(patterns_of), cache(joints_of)
        no_rule = INEXACT + sum(map(listing_cost, problem.wrong_cells(GRID)))
        self._most_wrong = (1 - LEAST_GAIN[problem.keeps_size]) * sum(problem.wrong_cells(GRID))
        self._longest = min(LONGEST, max(EVEN_ODDS, no_rule))

    def assess(self, guess: Guess) -> Finding | None:
        """None for a program that fails on some input, or that fits only by memorising."""
        problem = self._problem
        grids = problem.grids(guess.term)
        if grids is None or max(map(max, chain(*grids))) >= OUTSIDE:
            return None
        cells = problem.wrong_cells(guess.term)
        wrong = tuple(number for number, count in enumerate(cells) if count)
        witnesses, mending = len(cells) - len(wrong), sum(map(listing_cost, cells))
        if not wrong:
            length = self._length(guess.cost, grids, wrong) if guess.cost <= self._longest else math.inf
            return Finding(guess, wrong, length, True) if length <= HOPELESS else None
        if len(wrong) == 1 and witnesses >= FEWEST_WITNESSES:
            excuse = INEXACT + min(mending, DISCARD / witnesses)
            is_short = self._luck * guess.cost + excuse <= LONGEST_INEXACT
            if is_short and self._may_be_wrong(wrong[0], cells[wrong[0]]):
                length = self._length(guess.cost, grids, wrong)
                if length < EVEN_ODDS or witnesses >= FULL_WITNESS:
                    slip = excuse * (sum(cells) <= LARGEST_SLIP)
                    return Finding(guess, wrong, length + excuse, True, slip)
        is_lead = problem.has_output_size(guess.term) and sum(cells) <= self._most_wrong
        return Finding(guess, wrong, guess.cost + INEXACT + mending, False, is_lead=is_lead)

    def _length(self, cost: float, grids: Values, wrong: Sequence[int]) -> float:
        """The cost, raised where the examples prove little or the answers to the test inputs are odd."""
        inputs, outputs, shown = self._problem.inputs, self._problem.outputs, self._witnesses(wrong)
        joints = [self._joints_of(*pair) for n, pair in enumerate(zip(inputs, outputs)) if n not in wrong]
        doubts = []
        for before, after, ground in list(zip(inputs, grids, self._grounds))[len(outputs) :]:
            odd = math.sqrt(oddness(shown, self._patterns_of(before, after, ground)))
            new = novelty(joints, self._joints_of(before, after)) if self._problem.keeps_size else 0
            doubts.append(ODDNESS * odd * min(1, len(shown) / FULL_WITNESS) + NOVELTY * new)
        cost *= ONE_EXAMPLE if len(shown) == 1 else 1
        return (1 + cost) * self._luck * math.exp(sum(doubts) / max(1, len(doubts))) - 1

    def _may_be_wrong(self, number: int, cells: int) -> bool:
        """Whether an example has a slip, or is wholly unlike the rest. In between, the rule lacks a part."""
        changed, shown = self._problem.wrong_cells(GRID)[number], self._witnesses([number])
        if 2 * cells < changed:
            return cells <= LARGEST_SLIP
        return len(shown) >= FULL_WITNESS or oddness(shown, self._examples[number]) >= ODD_EXAMPLE

    def _witnesses(self, wrong: Sequence[int]) -> list[Patterns]:
        return [patterns for number, patterns in enumerate(self._examples) if number not in wrong]

    @cached_property
    def _examples(self) -> list[Patterns]:
        return list(map(patterns_of, self._problem.inputs, self._problem.outputs, self._grounds))
