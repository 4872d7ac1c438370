"""Outputs in which a cell's colour is a function of one or two maps."""

from collections.abc import Iterator

import numpy as np

from engine.proposers.search.grids.problem import Guess
from engine.proposers.search.grids.rules.catalogue import Kind, Map
from engine.proposers.search.grids.rules.pool import Array, Pool
from engine.proposers.search.grids.terms import Term
from engine.proposers.search.grids.vocabulary import painting

KEEP = 10  # in a table: the cell keeps its colour
PARTNERS = 6  # the best single maps, each of which is paired with every other


def tables(pool: Pool) -> Iterator[Guess]:
    known = len(pool.wanted)
    canvas = pool.cells(pool.canvas)
    assert canvas is not None
    entries = [index for index, entry in enumerate(pool.maps) if entry.kind is not Kind.LAYER]
    values = pool.table[entries].astype(np.intp)
    target = np.where(canvas[:known] == pool.wanted, KEEP, pool.wanted)
    errors = [_errors(row[:known], target) for row in values]
    partners = sorted(range(len(entries)), key=lambda k: errors[k] * (1 + 0.2 * pool.maps[entries[k]].cost))
    found = []
    scratch = np.zeros(1 << 16, np.uint8)
    for first in dict.fromkeys([0, *partners[:PARTNERS]]):
        for second, keys in enumerate(values[first] * 256 + values):
            for wanted in (pool.wanted, target) if first else (pool.wanted,):
                scratch[keys[:known]] = wanted
                if np.array_equal(scratch[keys[:known]], wanted):
                    maps = [pool.maps[entries[k]] for k in dict.fromkeys((first, second))]
                    found.append(_guess(pool, maps, keys, wanted, target != KEEP))
    yield from sorted(found, key=lambda guess: guess.doubt)[:2]


def _errors(keys: Array, wanted: Array) -> int:
    """How many cells the best table over these keys gets wrong."""
    votes = np.bincount(keys * 11 + wanted, minlength=256 * 11).reshape(-1, 11)
    return len(keys) - int(votes.max(axis=1).sum())


def _guess(pool: Pool, maps: list[Map], keys: Array, wanted: Array, changed: Array) -> Guess:
    """Doubt grows with the entries that leaving one example out would lose, and with keys never seen."""
    known = len(wanted)
    table = dict(zip(keys[:known][changed].tolist(), wanted[changed].tolist()))
    ends = np.cumsum([rows * columns for rows, columns in pool.sizes])
    grids = [set(part.tolist()) for part in np.split(keys, ends[:-1])]
    examples = grids[: len(pool.examples)]
    lonely = sum(sum(key in grid for grid in examples) == 1 for key in table)
    unseen = len(set().union(*grids).difference(*examples))
    doubt = 1 + sum(entry.cost for entry in maps) + 0.6 * len(table) + 1.2 * lonely + min(4, unseen)
    rows = tuple((divmod(key, 256)[: len(maps)], colour) for key, colour in sorted(table.items()))
    term = Term(painting.look_up, pool.canvas, rows, *(entry.term for entry in maps))
    return Guess(term, doubt, "Look each cell's colour up by its features.")
