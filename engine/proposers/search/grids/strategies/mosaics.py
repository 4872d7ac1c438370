"""Outputs that are a table of copies of the input, or of a part of it."""

from collections.abc import Iterator

from engine.proposers.search.grids.problem import Guess, Problem
from engine.proposers.search.grids.strategies.chains import colours_of, recoloured
from engine.proposers.search.grids.terms import GRID, Term
from engine.proposers.search.grids.vocabulary import basics, painting, resizing

TILE_STEPS = (*basics.TURNS, resizing.emptied, basics.invert, basics.swap_main_colours)


def mosaics(problem: Problem) -> Iterator[Guess]:
    if problem.keeps_size:
        return
    views = [GRID, *(Term(step, GRID) for step in (basics.crop, resizing.merge_repeats, resizing.unit_tile))]
    views.append(Term(resizing.merge_repeats, views[1]))
    views = [view for view in problem.distinct(views) if problem.grids(view)]
    for view in views:
        if term := _fixed_layout(problem, view):
            yield Guess(term, term.size + 1, "A table of turned and mirrored copies.")
        for term in _fractals(problem, view, views):
            if problem.fits(term):
                yield Guess(term, term.size, "A copy of the picture for each of its chosen cells.")
            elif guess := recoloured(problem, term):
                yield guess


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
        if problem.has_output_size(Term(resizing.fractal, view, other)):
            colours = [0, Term(basics.commonest_colour, view), *colours_of(problem, view)]
            plans = [view, *(Term(painting.equals, view, colour) for colour in colours)]
            tiles = [other, *(Term(step, other) for step in TILE_STEPS[-2:])]
            terms = (Term(resizing.fractal, plan, tile) for plan in plans for tile in tiles)
            yield from filter(problem.has_output_size, terms)
