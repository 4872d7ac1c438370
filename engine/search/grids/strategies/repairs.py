"""Pictures with a part hidden, which their own symmetries or repeats give back."""

from collections.abc import Iterator
from itertools import chain

from engine.search.grids.problem import Guess, Problem, size_of
from engine.search.grids.terms import GRID, Term
from engine.search.grids.vocabulary import basics, resizing, symmetry

MOST_LEFT = 3  # cells of the hiding colour in the outputs, for each that is mended
MOST_HIDDEN = 0.8  # of the cells; a few cells have every symmetry, and are slow to search
REASONING = "Restore the hidden cells from the picture's symmetries."


def repairs(problem: Problem) -> Iterator[Guess]:
    for source, hole in _holes(problem):
        restored = Term(symmetry.restore, source, hole)
        for whole in (Term(symmetry.patch_up, restored, hole), restored):
            if whole is not restored and not _has_few_holes_left(problem, restored, hole):
                continue
            if problem.has_output_size(source):
                yield Guess(whole, 2, REASONING)
                continue
            patch = Term(symmetry.cut_where, whole, source, hole)
            turned = [patch, *(Term(turn, patch) for turn in basics.TURNS[1:])]
            yield Guess(max(turned, key=problem.fitness), 3, REASONING)


def _has_few_holes_left(problem: Problem, restored: Term, hole: Term | int) -> bool:
    colours = problem.values_of(hole)
    left = [sum(row.count(v) for row in grid) for grid, v in zip(problem[restored], colours)]
    return 0 < max(left) <= 100 and 8 * sum(left) < problem.area


def _holes(problem: Problem) -> Iterator[tuple[Term, Term | int]]:
    """Each picture that could be repaired, with the colour that hides part of it."""
    varying = Term(symmetry.patch_colour, GRID)
    if problem.keeps_size:
        pairs = list(zip(problem.inputs, problem.outputs))
        hidden = [{a for a, b in zip(chain(*before), chain(*after)) if a != b} for before, after in pairs]
        if all(len(found) <= 1 for found in hidden) and any(hidden):
            left = sum(
                row.count(v) for found, (_, after) in zip(hidden, pairs) for v in found for row in after
            )
            mended = sum(problem.wrong_cells(GRID))
            if left <= MOST_LEFT * mended and left + mended <= MOST_HIDDEN * sum(problem.areas[: len(pairs)]):
                ranked = (Term(basics.ranked_colour, GRID, rank) for rank in (-1, 0, 1))
                named: list[Term | int] = [*set().union(*hidden), *problem.distinct([varying, *ranked])]
                hiding = [v for v in named if all(map(set.issubset, hidden, zip(problem.values_of(v))))]
                yield from ((GRID, hole) for hole in hiding[:1])
        return
    holes: list[Term | int] = [0, *problem.shared_colours, varying]
    for hole in holes:
        if problem.has_output_size(Term(symmetry.cut_where, GRID, GRID, hole)):
            yield GRID, hole
    growth = {(h - len(grid), w - len(grid[0])) for grid, (h, w) in zip(problem.inputs, problem.sizes)}
    if all(min(pair) >= 0 for pair in growth) and len(set(map(size_of, problem.outputs))) == 1:
        yield Term(resizing.frame_to, GRID, *problem.sizes[0], (-1, -1)), 0
