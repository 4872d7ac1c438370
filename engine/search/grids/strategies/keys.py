"""Colours that each input sets for itself, by a key.

If shapes with one hole turn red in one example and blue in the next, no table fits both. But the number of
holes settles the colour within each example, so something in the input must say which goes with which.
"""

from collections.abc import Iterator
from itertools import chain, islice, product

import numpy as np

from engine.search.grids.declarations import Kind
from engine.search.grids.rules.enumeration import Map
from engine.search.grids.rules.pool import Array, Pool
from engine.search.grids.rules.tables import settling
from engine.search.grids.terms import GRID, Term
from engine.search.grids.vocabulary import (
    analogy,
    basics,
    measures,
    objects,
    objects_chosen,
    relations,
    summaries,
)

MOST_MAPS = 12
FIRSTS = {0: 0.0, 1: 0.0, 2: 0.4, 3: 0.6}  # the value that stands for a key's first colour, with its cost
KEY_COST = 1.4  # a key is chosen with all the examples in view, so cross-validation cannot fault it
BACKWARD_COST = 0.3
RANK_COST = 1.8


def key_maps(pool: Pool) -> Iterator[Map]:
    known = len(pool.wanted)
    painted = np.flatnonzero((pool.table[0, :known] != pool.wanted) & (pool.wanted > 0))
    examples, wanted = np.searchsorted(pool.starts, painted, "right") - 1, pool.wanted[painted]
    if len(set(zip(examples.tolist(), wanted.tolist()))) <= len(pool.examples):
        return
    maps = [*(entry for entry in pool.maps if entry.kind is Kind.NUMBER), *_ranks(pool, painted)]
    maps.sort(key=lambda entry: entry.cost)
    table = np.array([pool.cells(entry.term) for entry in maps]).reshape(-1, pool.length)[:, painted]
    numbers = list(islice(settling(table, examples, list(range(len(maps))), wanted), MOST_MAPS))
    for key, sense in product(_keys(pool) if numbers else (), (1, -1)):
        colours = [[v for v in chain(*grid) if v][::sense] for grid in pool.problem[key]]
        for index, first in product(numbers, FIRSTS) if all(colours) else ():
            if _counts_off(colours, examples, table[index].astype(int) - first, wanted):
                term, cost, _ = maps[index]
                cost += KEY_COST + FIRSTS[first] + BACKWARD_COST * (sense < 0)
                yield Map(Term(analogy.counted_off, term, key, first, sense), cost, Kind.COLOUR)


def _ranks(pool: Pool, painted: Array) -> Iterator[Map]:
    """If just one colour is painted over, the places of its shapes among themselves, without the key's."""
    colour, *others = set(pool.table[0, painted].tolist())
    shapes = Term(objects.loose_pieces, Term(basics.only_colour, pool.canvas, colour))
    for measure in (objects.size, measures.left_edge, measures.top_edge) if colour and not others else ():
        for order in (1, -1):
            yield Map(Term(relations.ranked, pool.canvas, shapes, measure, order), RANK_COST, Kind.NUMBER)


def _keys(pool: Pool) -> list[Term]:
    """The colours in the order of reading, or the most colourful object; a shared colour may be left out."""
    parts = [GRID, *(Term(basics.without_colour, GRID, colour) for colour in pool.problem.shared_colours)]
    keys = [
        Term(summaries.colour_order, view) for part in parts for view in (part, Term(basics.transpose, part))
    ]
    for part in parts:
        richest = Term(objects_chosen.highest, Term(objects.loose_clumps, part), objects.variety)
        keys.append(Term(objects_chosen.lift_out, richest))
    return pool.problem.distinct(keys)


def _counts_off(colours: list[list[int]], examples: Array, places: Array, wanted: Array) -> bool:
    return all(colours[n][place % len(colours[n])] == v for n, place, v in zip(examples, places, wanted))
