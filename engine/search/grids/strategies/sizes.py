"""The output's size, predicted on its own."""

from collections.abc import Iterator
from functools import cached_property
from operator import itemgetter

from engine.search.grids.problem import Problem
from engine.search.grids.rules.enumeration import Enumerator, Reach
from engine.search.grids.sorts import TOTAL
from engine.search.grids.terms import GRID, Term
from engine.search.grids.vocabulary import basics, resizing

Length = Term | int
Costs = dict[Term, float]

LONGEST_SIDE = 60
RATIOS = [(1, 1), *((k, 1) for k in range(2, 7)), *((1, k) for k in range(2, 6))]
COUNTING = Reach(2.9, 100_000)
FIXED_COST = 0.45  # of a side that is copied from the outputs
OFFSET_COST = 0.5
RATIO_COST = 0.15
CROSSWISE_COST = 0.3  # of a height that follows from a width
CROPPED_COST = 0.7
PLAIN_COST = 0.7  # where a formula is as cheap as this, nothing is counted


def counts_in(problem: Problem, reach: Reach = COUNTING) -> Costs:
    """The distinct numbers of colours, cells and objects in the input and its parts."""
    costs = {term: cost for term, cost, _ in Enumerator(problem, GRID, (TOTAL,)).maps(reach)}
    return {term: costs[term] for term in problem.distinct(costs)}


class Sizes:
    def __init__(self, problem: Problem) -> None:
        self._problem = problem

    @cached_property
    def _counts(self) -> Costs:
        return counts_in(self._problem)

    def sides(self, axis: int) -> dict[Length, float]:
        """The two simplest formulas for the rows (0) or the columns (1), with their costs."""
        problem, (own, other) = self._problem, (basics.height, basics.width)[:: -1 if axis else 1]
        wanted = tuple(size[axis] for size in problem.sizes)
        quantities = {
            Term(side, source): cost + extra
            for source, cost in ((GRID, 0), (Term(basics.crop, GRID), CROPPED_COST))
            for side, extra in ((own, 0), (other, CROSSWISE_COST))
        }
        found = list(_formulas(problem, quantities, wanted))
        if not any(cost <= PLAIN_COST for _, cost in found):
            quantities |= self._counts
            for factor in (Term(own, GRID), *list(self._counts)[:2]):
                quantities[Term(resizing.product, Term(own, GRID), factor)] = quantities[factor] + OFFSET_COST
            found = list(_formulas(problem, quantities, wanted))
        return {
            side: cost for side, cost in sorted(found, key=itemgetter(1))[:2] if _is_a_side(problem, side)
        }

    def multiples(self, source: Term) -> Iterator[tuple[list[Term], float]]:
        """The output's size as the source's, times a number or a count on each axis, and what that costs."""
        problem, lengths, cost = self._problem, [], 0.0
        for axis, side in enumerate((Term(basics.height, source), Term(basics.width, source))):
            times = tuple(size[axis] // own for size, own in zip(problem.sizes, problem[side]))
            if len(set(times)) == 1:
                lengths.append(side if times[0] == 1 else Term(resizing.linear, side, times[0], 0, 1))
            elif count := next((each for each in self._counts if problem[each][: len(times)] == times), None):
                lengths.append(Term(resizing.product, side, count))
                cost = max(cost, self._counts[count])
        if len(lengths) == 2 and all(_is_a_side(problem, side) for side in lengths):
            yield lengths, cost


def _is_a_side(problem: Problem, side: Length) -> bool:
    return all(0 < value <= LONGEST_SIDE for value in problem.values_of(side))


def _formulas(problem: Problem, quantities: Costs, wanted: tuple[int, ...]) -> Iterator[tuple[Length, float]]:
    if len(set(wanted)) == 1:
        yield wanted[0], FIXED_COST
    for place, quantity in enumerate(problem.distinct(quantities)):
        values = problem[quantity][: len(wanted)]
        for times, over in () if place and len(set(values)) == 1 else RATIOS:
            plus, *rest = {length * over - value * times for length, value in zip(wanted, values)}
            # A line through two points proves nothing, unless it allows for margins or dividing lines.
            usual = plus == 0 or abs(plus) == max(times, over) - 1 or (times == over and abs(plus) <= 2)
            if not rest and (usual or (len(set(values)) > 2 and abs(plus) <= 8)):
                plain = (times, over, plus) == (1, 1, 0)
                cost = quantities[quantity] + RATIO_COST * (times != over) + OFFSET_COST * bool(plus)
                yield quantity if plain else Term(resizing.linear, quantity, times, plus, over), cost
