"""Outputs that are one of a few pictures, chosen by a fact about the input."""

from collections.abc import Iterator

from engine.search.grids.grammar import making
from engine.search.grids.problem import Guess, Problem
from engine.search.grids.rules.enumeration import Reach
from engine.search.grids.sorts import CRITERION, HUE, LIKENESS
from engine.search.grids.strategies.sizes import counts_in
from engine.search.grids.terms import GRID, Term
from engine.search.grids.vocabulary import analogy, objects, objects_chosen

LARGEST_VERDICT = 100  # in cells
COUNTING = Reach(3.5, 400_000)
MEASURING_COST = 1.8
TABLE_COST = 6.0  # of one with an entry for every example
UNSEEN_COST = 4.0  # for a test input whose fact no example has


def verdicts(problem: Problem) -> Iterator[Guess]:
    outputs = problem.outputs
    if len(set(outputs)) == len(outputs) or max(h * w for h, w in problem.sizes) > LARGEST_VERDICT:
        return
    facts = counts_in(problem, COUNTING) | {
        Term(objects_chosen.measure_of, Term(objects.whole, GRID), measure): MEASURING_COST + use.cost
        for sort in (HUE, LIKENESS, CRITERION)
        for measure, use in making(sort)
    }
    for fact in problem.distinct(facts):
        table = dict(zip(problem[fact], outputs))
        term = Term(analogy.choose, fact, tuple(table.items()))
        if len(table) < len(outputs) and problem.fits(term):
            is_unseen = any(key not in table for key in problem[fact])
            cost = facts[fact] + TABLE_COST * len(table) / len(outputs) + UNSEEN_COST * is_unseen
            yield Guess(term, cost, "Choose one of the outputs seen, by a fact about the input.")
