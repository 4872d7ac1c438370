"""Smaller outputs that have a place in the input: they are made there, and then cut out.

Put back in its place, such an output gives a task that keeps the size. Its rules can then use the whole
input, such as an arrow that points at the wanted object, or a loose piece that belongs inside it.
"""

from collections.abc import Iterator
from operator import gt

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from engine.search.grids.problem import Guess, Problem, Strategy, size_of
from engine.search.grids.strategies.chains import CALL_COST, chain_cost, extractions
from engine.search.grids.terms import GRID, Term
from engine.search.grids.vocabulary import basics, objects, objects_chosen
from engine.search.grids.vocabulary.basics import Cell, Grid

LEAST_FITNESS = 0.3
COST_WEIGHT = 0.05  # how much a unit of cost counts against a box's fitness


def singled_out(problem: Problem, solve: Strategy) -> Iterator[Guess]:
    """Outputs whose coloured cells stand once in the input: all else is erased."""
    found = list(map(_standing, problem.inputs, problem.outputs))
    if all(found):
        for guess in solve(Problem(problem.inputs, list(map(basics.draw_alone, problem.inputs, found)))):
            yield Guess(Term(basics.crop, guess.term), guess.cost + CALL_COST, guess.reasoning)


def _standing(grid: Grid, output: Grid) -> list[Cell]:
    """The output's cells in their one place. Of several, those that cut through a shape do not count."""
    if (
        any(map(gt, size_of(output), size_of(grid)))
        or not any(map(any, output))
        or basics.crop(output) != output
    ):
        return []
    patch, cells = np.array(output), basics.cells_of(output)
    same = (sliding_window_view(np.array(grid), patch.shape) == patch) | (patch == 0)
    places = [set(objects.moved(cells, *corner)) for corner in np.argwhere(same.all(axis=(2, 3))).tolist()]
    if len(places) > 1:
        pieces = objects.pieces(grid)
        places = [
            each for each in places if all(each.issuperset(item) or each.isdisjoint(item) for item in pieces)
        ]
    return sorted(places[0]) if len(places) == 1 else []


def in_a_box(problem: Problem, solve: Strategy, count: int) -> Iterator[Guess]:
    """Outputs that are a box of the input, after some change: the rest of the input stays."""
    cuts = [cut for cut in extractions(problem, GRID, True) if cut.function is objects_chosen.cut_out]
    cuts = [cut for cut in problem.distinct(cuts) if problem.has_output_size(cut) and not problem.fits(cut)]
    cuts.sort(key=lambda cut: COST_WEIGHT * chain_cost(cut) - problem.fitness(cut))
    for cut in [cut for cut in cuts if problem.fitness(cut) >= LEAST_FITNESS][:count]:
        _, chosen, *margin = cut.args
        corners = [[side - sum(margin) for side in objects.box(items[0])[:2]] for items in problem[chosen]]
        cells = [basics.placed(output, *corner) for output, corner in zip(problem.outputs, corners)]
        for guess in solve(Problem(problem.inputs, list(map(basics.draw, problem.inputs, cells)))):
            term = Term(objects_chosen.cut_out, guess.term, chosen, *margin)
            yield Guess(term, guess.cost + chain_cost(cut), guess.reasoning)
