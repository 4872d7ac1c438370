"""Chains of whole-grid steps, cheapest first, with equal results merged.

A result goes back into the enumerator's queue, sooner if it is small and has the output's colours.
"""

from collections.abc import Iterator
from functools import cached_property
from itertools import chain
from math import inf, prod
from operator import itemgetter

from engine.search.grids import sorts
from engine.search.grids.problem import Guess, Problem, Size, Values, size_of
from engine.search.grids.rules.enumeration import Enumerator, Reach
from engine.search.grids.strategies.mosaics import mosaics
from engine.search.grids.strategies.recolouring import recoloured
from engine.search.grids.strategies.sizes import Sizes
from engine.search.grids.terms import GRID, Term
from engine.search.grids.vocabulary import resizing
from engine.search.grids.vocabulary.basics import Grid

SHOWN_MISSES = 3
COST_WEIGHT = 0.02  # how much a unit of cost counts against a canvas's fitness
ENLARGERS = resizing.scale_to, resizing.tile_to, resizing.mirror_to
ENLARGING_COST = 0.9
PAINT_COST = 0.2
CALL_COST = 0.15  # more for each further call, since long chains are many and may fit by chance
CHEAP_TILE = 2.0  # is enlarged even if its colours are not the output's
MOST_TILES = 8
CUTTING, MOST_PIECES = Reach(2.7, 300_000), 40
JUDGING_WORK = 3  # steps for each cell of a canvas
SAME_SIZE = Reach(3.5, 150_000)
# When a result takes a further step. Its promise counts for more than its cost.
COST_SHARE = 0.5
STEP_DELAY = 0.9
LOST_DELAY, STRAY_DELAY = 0.8, 0.3  # for each of the output's colours that it lost, and for each other colour
AREA_DELAY = 1.2  # for the share of the input's area that is left
FINISH_DELAY = 0.3
MISFIT_DELAY = 3.0  # for the share of a canvas's cells that are wrong


class Chains:
    def __init__(self, problem: Problem) -> None:
        self.problem = problem
        self.costs: dict[Term, float] = {}  # of the distinct results that have the output's size
        self._tiles: dict[Term, float] = {}  # of the new ones whose sides divide the output's
        self._known: dict[Values, Term] = {}
        self._colours = set(chain(*problem.outputs[0]))
        self._needed = self._colours.intersection(chain(*problem.inputs[0]))
        wanted = (sorts.FINISH,) if problem.keeps_size else (sorts.STEP, sorts.FINISH)
        self._enumerator = Enumerator(problem, GRID, wanted)
        self._sizes = Sizes(problem)
        for axis, sort in enumerate((sorts.HEIGHT, sorts.WIDTH)):
            for side, cost in self._sizes.sides(axis).items():
                self._enumerator.offer(sort, side, cost, 0)
        for colour in self._colours - {0}:
            self._enumerator.offer(sorts.PAINT, colour, PAINT_COST, 0)
        self._enumerator.offer(sorts.PICTURE, GRID, 0, 0)
        self._add(GRID, 0)

    def guesses(self, steps: int) -> Iterator[Guess]:
        """Goes on from where it stopped, and gives the new fits and the nearest misses."""
        problem, old = self.problem, set(self.costs) - {GRID}
        for term, cost, _ in self._enumerator.maps(SAME_SIZE if problem.keeps_size else Reach(inf, steps)):
            self._add(term, cost)
        yield from mosaics(problem, dict(sorted(self._tiles.items(), key=itemgetter(1))[:MOST_TILES]))
        self._tiles.clear()
        for place, term in enumerate(self.canvases()):
            guess = Guess(term, self.costs[term], "A chain of steps.")
            if problem.fits(term) or place < SHOWN_MISSES:
                yield guess
            if term not in old and not problem.fits(term):
                yield from recoloured(problem, guess)

    def canvases(self) -> list[Term]:
        """The results that have the output's size, the most promising first."""
        return sorted(
            self.costs, key=lambda term: COST_WEIGHT * self.costs[term] - self.problem.fitness(term)
        )

    @cached_property
    def pieces(self) -> list[Term]:
        """The simplest pictures that can be cut out of the input."""
        found = Enumerator(self.problem, GRID, (sorts.PIECE,)).maps(CUTTING)
        return self.problem.distinct(entry.term for entry in found)[:MOST_PIECES]

    def _add(self, term: Term, cost: float) -> None:
        """Most results are run on the first example only, since their turn in the queue never comes."""
        problem, (rows, columns) = self.problem, self.problem.sizes[0]
        grid = problem.run_on(term, 0)
        if not (grid and grid[0]):
            return
        problem.steps += len(grid) * len(grid[0])
        self._enumerator.offer(sorts.PICTURE, term, cost, COST_SHARE * cost + self._delay(grid))
        if size_of(grid) == (rows, columns) and problem.has_output_size(term):
            self._add_canvas(term, cost)
        elif _divides(grid, (rows, columns)) and len(colours := set(chain(*grid))) > 1:
            self._add_tile(term, cost, colours)

    def _add_canvas(self, term: Term, cost: float) -> None:
        problem = self.problem
        if self._known.setdefault(problem[term], term) is term and term not in self.costs:
            self.costs[term] = cost + CALL_COST * max(0, term.size - 1)
            problem.steps += JUDGING_WORK * prod(problem.sizes[0]) * len(problem.outputs)
            delay = FINISH_DELAY + MISFIT_DELAY * max(0, 1 - problem.fitness(term))
            self._enumerator.offer(sorts.CANVAS, term, cost, cost + delay)

    def _add_tile(self, term: Term, cost: float, colours: set[int]) -> None:
        problem, tiles = self.problem, self.problem.grids(term)
        if tiles and all(map(_divides, tiles, problem.sizes)) and self._known.setdefault(tiles, term) is term:
            self._tiles.setdefault(term, cost)
            if cost <= CHEAP_TILE or colours == self._colours:
                for size, extra in self._sizes.multiples(term):
                    for resize in ENLARGERS:
                        self._add(Term(resize, term, *size), cost + ENLARGING_COST + extra)

    def _delay(self, grid: Grid) -> float:
        colours = set(chain(*grid))
        delay = LOST_DELAY * len(self._needed - colours) + STRAY_DELAY * len(colours - self._colours)
        return STEP_DELAY + delay + AREA_DELAY * len(grid) * len(grid[0]) / self.problem.areas[0]


def _divides(grid: Grid, size: Size) -> bool:
    return size[0] % len(grid) == size[1] % len(grid[0]) == 0
