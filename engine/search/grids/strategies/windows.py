"""Outputs that stand somewhere in the input: finds what marks the place."""

from collections.abc import Iterator

from engine.search.grids.declarations import Kind
from engine.search.grids.groupings import choices, colours_of, groupings
from engine.search.grids.problem import Guess, Problem, size_of
from engine.search.grids.rules.enumeration import Map
from engine.search.grids.strategies.cells import features_of
from engine.search.grids.terms import GRID, Term
from engine.search.grids.vocabulary import basics, features, objects, objects_chosen, symmetry
from engine.search.grids.vocabulary.basics import Grid

Box = tuple[int, int, int, int]


def windows(problem: Problem) -> Iterator[Guess]:
    if problem.keeps_size:
        return
    for turn in basics.TURNS:
        places = [_places(turn(output), grid) for grid, output in zip(problem.inputs, problem.outputs)]
        if all(places):
            back = {basics.turn_left: basics.turn_right, basics.turn_right: basics.turn_left}.get(turn, turn)
            for term, cost in (*_by_objects(problem, places), *_by_maps(problem, places)):
                whole = term if turn is basics.unchanged else Term(back, term)
                yield Guess(whole, cost + whole.size - term.size, "Cut out the marked part of the input.")
            return


def _places(patch: Grid, grid: Grid) -> set[Box]:
    h, w = size_of(patch)
    return {
        (r, c, r + h - 1, c + w - 1)
        for r in range(len(grid) - h + 1)
        for c in range(len(grid[0]) - w + 1)
        if all(grid[r + k][c : c + w] == row for k, row in enumerate(patch))
    }


def _by_objects(problem: Problem, places: list[set[Box]]) -> Iterator[tuple[Term, float]]:
    """A chosen object's box, with the same margins in every example."""
    picks = [Term(objects.whole, Term(basics.only_colour, GRID, v)) for v in colours_of(problem, GRID)]
    for pick in problem.distinct([*picks, *choices(problem, groupings(problem, GRID, True), True)]):
        if all(problem[pick]):
            boxes = [objects.box(items[0]) for items in problem[pick]]
            offsets = [
                {tuple(map(int.__sub__, place, box)) for place in found} for box, found in zip(boxes, places)
            ]
            for margins in sorted(set.intersection(*offsets), key=lambda m: (sum(map(abs, m)), m))[:1]:
                ties = sum(len(set(map(objects.picture, items))) > 1 for items in problem[pick])
                cost = 1.5 + pick.size + 0.5 * sum(map(bool, margins)) + 2 * ties
                yield Term(objects_chosen.cut_around, GRID, pick, margins), cost


def _by_maps(problem: Problem, places: list[set[Box]]) -> Iterator[tuple[Term, float]]:
    """The box around the cells at which a feature has some value."""
    ground = Term(features.largest_rectangle, GRID, Term(basics.commonest_colour, GRID))
    maps = [Map(GRID, 0, Kind.COLOUR), *features_of(problem, GRID), Map(ground, 1.5, Kind.MASK)]
    top, left, bottom, right = min(places[0])
    for term, cost, kind in maps:
        first = problem.run_on(term, 0)
        if first and size_of(first) == size_of(problem.inputs[0]):
            for value in sorted(set(first[top][left : right + 1]) & set(first[bottom][left : right + 1])):
                grids = problem.grids(term) if _marks(first, value, places[0]) else None
                if grids and all(map(_marks, grids, [value] * len(places), places)):
                    cut = Term(symmetry.cut_where, GRID, term, value)
                    yield cut, 2 + cost + (kind is Kind.NUMBER and value > 1)


def _marks(values: Grid, value: int, places: set[Box]) -> bool:
    rows = [r for r, row in enumerate(values) if value in row]
    columns = [c for c, column in enumerate(zip(*values)) if value in column]
    return bool(rows) and (rows[0], columns[0], rows[-1], columns[-1]) in places
