"""Outputs that are a table of copies of the input, or of parts of it."""

from collections.abc import Iterator
from math import prod

from engine.search.grids.groupings import colours_of
from engine.search.grids.problem import Guess, Problem
from engine.search.grids.strategies.recolouring import recoloured
from engine.search.grids.terms import GRID, Term
from engine.search.grids.vocabulary import basics, painting, resizing

TILE_STEPS = (*basics.TURNS, resizing.emptied, basics.invert, basics.swap_main_colours)
LAYOUT_COST = 2.0
FRACTAL_COST = 1.0  # for each call
LARGEST_FRACTAL = 10_000  # in cells; a full-sized test input would give 810,000


def mosaics(problem: Problem, tiles: dict[Term, float]) -> Iterator[Guess]:
    """The tiles, given with their costs, have sides that divide the output's."""
    for tile, cost in tiles.items():
        if term := _fixed_layout(problem, tile):
            yield Guess(term, cost + LAYOUT_COST, "A table of turned and mirrored copies.")
        for term in _fractals(problem, tile, list(tiles)):
            guess = Guess(term, FRACTAL_COST * len(term.parts()), "A copy of a tile for each of some cells.")
            yield from [guess] if problem.fits(term) else recoloured(problem, guess)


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
