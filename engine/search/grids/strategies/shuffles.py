"""Inputs of one size, and outputs in which each cell comes from a fixed place in the input."""

import math
from collections import defaultdict
from collections.abc import Iterator
from itertools import chain

from engine.search.grids.problem import Guess, Problem, size_of
from engine.search.grids.terms import GRID, Term
from engine.search.grids.vocabulary import analogy
from engine.search.grids.vocabulary.basics import Way

LARGEST = 100  # in input cells
BASE_COST = 3.0
DOUBT_COST = 6.0  # for each bit that the examples leave open about the place of an average cell
FEWEST_KINDS = 0.5  # the share of the input's places that the examples must tell apart


def shuffles(problem: Problem) -> Iterator[Guess]:
    if (
        len(set(map(size_of, problem.inputs))) > 1
        or len(set(problem.sizes)) > 1
        or problem.areas[0] > LARGEST
    ):
        return
    # A place is known by the colours that it has in the examples.
    places: defaultdict[tuple[int, ...], list[Way]] = defaultdict(list)
    for r, rows in enumerate(zip(*problem.inputs[: len(problem.outputs)])):
        for c, colours in enumerate(zip(*rows)):
            places[colours].append((r, c))
    options = [[places.get(colours, []) for colours in zip(*rows)] for rows in zip(*problem.outputs)]
    if all(chain(*options)) and len(places) >= FEWEST_KINDS * problem.areas[0]:
        bits = [math.log2(len(found)) for found in chain(*options)]
        term = Term(analogy.shuffled, GRID, _chosen(options))
        yield Guess(
            term, BASE_COST + DOUBT_COST * sum(bits) / len(bits), "Each cell comes from a fixed place."
        )


def _chosen(options: list[list[list[Way]]]) -> tuple[tuple[Way, ...], ...]:
    """Of each cell's possible places, the nearest that has not been taken."""
    taken = {found[0] for found in chain(*options) if len(found) == 1}

    def choose(r: int, c: int, found: list[Way]) -> Way:
        taken.add(place := min(found, key=lambda each: (each in taken, math.dist(each, (r, c)))))
        return place

    return tuple(tuple(choose(r, c, found) for c, found in enumerate(row)) for r, row in enumerate(options))
