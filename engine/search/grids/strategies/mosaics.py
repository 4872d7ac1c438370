"""Outputs that are a table of copies of the input, or of parts of it."""

from collections.abc import Iterator
from itertools import product
from math import prod

from engine.search.grids.groupings import colours_of, panelings
from engine.search.grids.problem import Guess, Problem
from engine.search.grids.strategies.chains import recoloured
from engine.search.grids.terms import GRID, Term
from engine.search.grids.vocabulary import (
    basics,
    objects,
    objects_chosen,
    painting,
    panels,
    placing,
    resizing,
    strips,
)

TILE_STEPS = (*basics.TURNS, resizing.emptied, basics.invert, basics.swap_main_colours)
SPELLING_COST = 3.0
LARGEST_FRACTAL = 10_000  # in cells; a full-sized test input would give 810,000


def mosaics(problem: Problem) -> Iterator[Guess]:
    if problem.keeps_size:
        return
    views = _views(problem)
    for spelling in filter(problem.fits, _spellings(problem)):
        yield Guess(spelling, SPELLING_COST, "A shape for each cell of a plan.")
    for view in views:
        if term := _fixed_layout(problem, view):
            yield Guess(term, term.size + 1, "A table of turned and mirrored copies.")
        for term in _fractals(problem, view, views):
            if problem.fits(term):
                yield Guess(term, len(term.parts()), "A copy of the picture for each of its chosen cells.")
            elif guess := recoloured(problem, term):
                yield guess


def _views(problem: Problem) -> list[Term]:
    """The input and the parts of it whose sides divide the output's."""
    parts = [GRID, Term(basics.crop, GRID)]
    for group in (
        Term(panels.squares, GRID),
        *panelings(problem, GRID)[:1],
        Term(objects.loose_clumps, GRID),
    ):
        picks = product((objects_chosen.highest, objects_chosen.lowest), (objects.variety, objects.size))
        parts += [Term(objects_chosen.lift_out, Term(pick, group, measure)) for pick, measure in picks]
    steps = (strips.merge_repeats, strips.unit_tile, resizing.downscale)
    views = problem.distinct([*parts, *(Term(step, part) for part in parts for step in steps)])
    return [
        view
        for view in filter(problem.grids, views)
        if all(h % len(grid) == w % len(grid[0]) == 0 for grid, (h, w) in zip(problem[view], problem.sizes))
    ]


def _spellings(problem: Problem) -> Iterator[Term]:
    """The most colourful object is the plan, and the rest are the shapes."""
    for part in problem.distinct([GRID, Term(basics.without_colour, GRID, Term(panels.line_colour, GRID))]):
        richest = Term(objects_chosen.highest, Term(objects.loose_clumps, part), objects.variety)
        shapes = Term(objects.loose_pieces, Term(objects_chosen.erase, part, richest))
        yield from (
            Term(placing.spelled, Term(objects_chosen.lift_out, richest), shapes, gap) for gap in (0, 1)
        )


def _fixed_layout(problem: Problem, view: Term) -> Term | None:
    pairs = list(zip(problem[view], problem.outputs))
    shapes = {(len(output) / len(tile), len(output[0]) / len(tile[0])) for tile, output in pairs}
    (rows, columns), *others = shapes
    if others or rows % 1 or columns % 1 or not 1 < rows * columns <= 36:
        return None
    tables = [resizing.blocks(output, int(rows), int(columns)) for output in problem.outputs]
    options = [(step, tiles) for step in TILE_STEPS if (tiles := problem.run(Term(step, view)))]

    def best_step(r: int, c: int) -> object:
        wanted = Problem(problem[view], [table[r][c] for table in tables])
        return max(options, key=lambda option: wanted.fitness(Term(option[0], GRID)))[0]

    layout = tuple(tuple(best_step(r, c) for c in range(int(columns))) for r in range(int(rows)))
    return Term(resizing.mosaic, view, layout)


def _fractals(problem: Problem, view: Term, views: list[Term]) -> Iterator[Term]:
    for other in views:
        sizes = [(len(a) * len(b), len(a[0]) * len(b[0])) for a, b in zip(problem[view], problem[other])]
        if tuple(sizes[: len(problem.sizes)]) == problem.sizes and max(map(prod, sizes)) <= LARGEST_FRACTAL:
            terms = [Term(resizing.tinted_fractal, view, other)]
            colours = [0, Term(basics.commonest_colour, view), *colours_of(problem, view)]
            plans = [view, *(Term(painting.equals, view, colour) for colour in colours)]
            tiles = [other, *(Term(step, other) for step in TILE_STEPS[-2:])]
            terms += [Term(resizing.fractal, plan, tile) for plan in plans for tile in tiles]
            yield from filter(problem.has_output_size, terms)
