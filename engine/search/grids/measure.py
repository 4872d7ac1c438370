"""The one measure that ranks programs: the cost of a program, plus that of listing what it gets wrong.

A mirror and a change of three colours cost 2.9. If one cell of one example is wrong, the length is 2.9 + 3
(it is not exact) + 1.5 (that cell) = 7.4. A paint rule for the cell would cost more than the 1.5 it saves,
so it is never added. A unit of cost is about three and a half bits.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain

from engine.search.grids.frames import backgrounds
from engine.search.grids.problem import Guess, Problem, Values, size_of
from engine.search.grids.terms import GRID
from engine.search.grids.vocabulary.basics import OUTSIDE, Grid, flip_columns, flip_rows

SURE = 3.6  # a fit that is no longer ends the search
CONVINCING = 5.0  # a rule that is no longer is seldom an accident
CONVINCING_INEXACT = 8.0  # the same for a rule with an exception
LONGEST = 20.0  # a longer fit is a list of the outputs, however large they are
CELL_COST = 1.5
PATCHINESS = 0.75  # cells come in patches, so listing n of them costs as much as n to this power
INEXACT = 3.0  # for saying that a program is not the whole truth
DISCARD = 6.0  # for calling a whole example wrong, shared among the examples that remain
FEWEST_WITNESSES = 2  # examples that must follow a rule before it may have an exception
FEW_CELLS = 4  # outputs with so few cells in all double a cost, since they can be hit by chance
ONE_EXAMPLE = 0.6  # the share by which a cost rises when nothing confirms the only example
ODDNESS = 0.6  # for each example, up to three, that keeps a pattern which a test answer breaks
LARGEST_SIDE = 30
TIE_BREAK = 0.002  # among near misses, how much a unit of cost counts against fitness


def listing_cost(cells: int) -> float:
    return float(CELL_COST * cells**PATCHINESS)


@dataclass(frozen=True)
class Finding:
    guess: Guess
    fitness: float
    wrong: tuple[int, ...]  # the examples that it gets wrong
    length: float
    convincing: bool

    @property
    def fits(self) -> bool:
        return not self.wrong

    @property
    def is_rule(self) -> bool:
        """Whether it is offered as the answer, and not just as a near miss."""
        return self.fits or self.convincing

    @property
    def sure(self) -> bool:
        return self.fits and self.length <= SURE

    @property
    def rank(self) -> tuple[bool, float, int]:
        """Of programs that are otherwise equal, the one with fewer calls is the more natural."""
        score = self.length if self.is_rule else TIE_BREAK * self.guess.cost - self.fitness
        return not self.is_rule, round(score, 6), self.guess.term.size


class Measure:
    def __init__(self, problem: Problem) -> None:
        self._problem = problem
        cells = sum(rows * columns for rows, columns in problem.sizes)
        self._luck = 1 + FEW_CELLS / cells + ONE_EXAMPLE * (len(problem.outputs) == 1)
        self._grounds = problem.values_of(backgrounds(problem)[0])
        self._example_traits = list(map(_traits, problem.inputs, problem.outputs, self._grounds))
        no_rule = INEXACT + sum(map(listing_cost, problem.wrong_cells(GRID)))
        self._longest = min(LONGEST, max(CONVINCING, no_rule))

    def assess(self, guess: Guess) -> Finding | None:
        """None for a program that fails on some input, or that fits only by memorising."""
        problem = self._problem
        grids = problem.grids(guess.term)
        if grids is None or max(map(max, chain(*grids))) >= OUTSIDE:
            return None
        cells = problem.wrong_cells(guess.term)
        wrong = tuple(number for number, count in enumerate(cells) if count)
        witnesses = len(cells) - len(wrong)
        length = self._luck * guess.cost
        if not wrong and guess.cost > self._longest:
            return None
        mending = sum(map(listing_cost, cells))
        may_be_rule = not wrong or (len(wrong) == 1 and witnesses >= FEWEST_WITNESSES)
        if may_be_rule:
            mending = min(mending, DISCARD / witnesses)
            length += self._oddness(grids, wrong)
        length += mending + INEXACT * bool(wrong)
        is_convincing = may_be_rule and length <= (CONVINCING_INEXACT if wrong else CONVINCING)
        return Finding(guess, problem.fitness(guess.term), wrong, length, is_convincing)

    def _oddness(self, grids: Values, wrong: Sequence[int]) -> float:
        """The cost of answers to the test inputs that break a pattern which every example keeps."""
        shown = [traits for number, traits in enumerate(self._example_traits) if number not in wrong]
        tests = slice(len(self._example_traits), None)
        answers = map(_traits, self._problem.inputs[tests], grids[tests], self._grounds[tests])
        broken = sum(len(set(each[: len(shown)])) == 1 < len(set(each)) for each in zip(*shown, *answers))
        return min(len(shown), 3) * ODDNESS * broken


def _traits(before: Grid, after: Grid, ground: int) -> tuple[object, ...]:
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
