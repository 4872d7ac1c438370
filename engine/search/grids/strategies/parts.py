"""Tasks in which the same thing happens in each object's box or each panel: every box is an example."""

from collections.abc import Iterator
from itertools import islice

from engine.search.grids.groupings import panelings, usable
from engine.search.grids.problem import Guess, Problem, Strategy, size_of
from engine.search.grids.terms import GRID, Routine, Term
from engine.search.grids.vocabulary import basics, objects, panels

MOST_BOXES = 60
CUTS = (
    objects.loose_clumps,
    objects.clusters,
    objects.colour_groups,
    objects.rooms,
    objects.loose_pieces,
    objects.whole,
)
LINES = (
    Term(panels.tiles, GRID, 1, Term(basics.width, GRID)),
    Term(panels.tiles, GRID, Term(basics.height, GRID), 1),
)


def in_parts(problem: Problem, solve: Strategy, first: int, last: int) -> Iterator[Guess]:
    """Solves a slice of the ways to divide the task."""
    for group, margin, smaller in islice(_divisions(problem), first, last):
        for guess in solve(smaller):
            term = Term(objects.in_boxes, GRID, group, margin, Routine(guess.term))
            yield Guess(term, guess.cost + 1, f"In each box: {guess.reasoning.lower()}")


def _divisions(problem: Problem) -> Iterator[tuple[Term, int, Problem]]:
    if not problem.keeps_size:
        return
    for group in usable(problem, [*panelings(problem, GRID)[:1], *(Term(cut, GRID) for cut in CUTS), *LINES]):
        for margin in (0, 1, 3):
            if smaller := _boxes(problem, group, margin):
                yield group, margin, smaller
                break


def _boxes(problem: Problem, group: Term, margin: int) -> Problem | None:
    """The boxes as a problem of their own, if all changes are inside them and they hardly overlap."""
    boxes = [
        [objects.widened(grid, item, margin) for item in items]
        for grid, items in zip(problem.inputs, problem[group])
    ]
    examples: dict[basics.Grid, basics.Grid] = {}
    for before, after, found in zip(problem.inputs, problem.outputs, boxes):
        inside = [
            (r, c, after[r][c])
            for box in found
            for r, c, _ in basics.placed(basics.window(before, *box), *box[:2])
        ]
        if basics.draw(before, inside) != after or len(inside) > 1.1 * len(set(inside)):
            return None
        for box in found:
            old, new = basics.window(before, *box), basics.window(after, *box)
            if examples.setdefault(old, new) != new:
                return None
    tests = [basics.window(grid, *box) for grid, found in zip(problem.inputs, boxes) for box in found]
    inputs = list(dict.fromkeys([*examples, *tests]))
    whole = set(map(size_of, inputs)) <= set(map(size_of, problem.inputs))
    return None if whole or len(inputs) > MOST_BOXES else Problem(inputs, list(examples.values()))
