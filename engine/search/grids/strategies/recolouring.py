"""A last step that changes colours by one fixed table."""

from collections.abc import Iterator
from itertools import chain

from engine.search.grids.measure import FEWEST_WITNESSES
from engine.search.grids.problem import Guess, Problem
from engine.search.grids.terms import Term
from engine.search.grids.vocabulary import basics

TABLE_COST = 1.0
# The cost of each change of colour, by how many examples show an average colour.
CHANGE_COSTS = ((2, 0.3), (1.5, 0.8), (0, 2.5))
LONELY_CHANGE_COST = 0.7  # more, for one that only one example shows


def recoloured(problem: Problem, guess: Guess) -> Iterator[Guess]:
    """The guess with its colours changed, if that fits every example, or all but one."""
    tables: list[set[tuple[int, int]]] = []
    spare = int(len(problem.outputs) > FEWEST_WITNESSES)
    for grid, output in zip(problem[guess.term], problem.outputs):
        pairs = set(zip(chain(*grid), chain(*output)))
        if len(dict(pairs)) == len(pairs):
            tables.append(pairs)
        elif (spare := spare - 1) < 0:
            return
    fewer = [tables[:place] + tables[place + 1 :] for place in range(len(tables) * spare)]
    for kept in (tables, *fewer):
        pairs = set().union(*kept)
        changes = tuple((old, new) for old, new in sorted(pairs) if old != new)
        if changes and len(dict(pairs)) == len(pairs):
            each = next(cost for least, cost in CHANGE_COSTS if sum(map(len, kept)) >= least * len(pairs))
            lonely = sum(sum(change in table for table in kept) == 1 for change in changes)
            cost = guess.cost + TABLE_COST + len(changes) * each + LONELY_CHANGE_COST * lonely
            yield Guess(Term(basics.recolour, guess.term, changes), cost, f"{guess.reasoning} Then recolour.")
            return
