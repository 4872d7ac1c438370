"""Outputs in which a cell's colour is a function of one or two maps."""

from collections.abc import Iterator
from itertools import islice, pairwise

import numpy as np

from engine.scoring import ATTEMPTS
from engine.search.grids.declarations import Kind
from engine.search.grids.measure import LONGEST
from engine.search.grids.problem import Guess
from engine.search.grids.rules.enumeration import Map
from engine.search.grids.rules.pool import Array, Pool
from engine.search.grids.terms import Term
from engine.search.grids.vocabulary import painting

KEEP = 10  # in a table: the cell keeps its colour
PARTNERS = 6  # the best single maps, each of which is paired with every other
ENTRY_COST = 0.6
LONELY_COST = 1.2  # more, for an entry that only one example has
MOST_SECONDS = 40  # the cheapest maps that settle the output with one first map
MOST_PRICED = 12
MOST_UNSEEN = 4


def tables(pool: Pool) -> Iterator[Guess]:
    known = len(pool.wanted)
    target = np.where(pool.table[0, :known] == pool.wanted, KEEP, pool.wanted)
    features = [index for index, entry in enumerate(pool.maps) if entry.kind is not Kind.LAYER]
    for k in [k for k in features if pool.maps[k] not in pool.errors]:
        pool.errors[pool.maps[k]] = _errors(pool.table[k, :known], target) * (1 + 0.2 * pool.maps[k].cost)
    best = sorted(features, key=lambda k: pool.errors[pool.maps[k]])[:PARTNERS]
    changed, found = target != KEEP, []
    for first in dict.fromkeys([0, *best]):
        seconds = features if first else list(range(len(pool.maps)))
        for wanted in (pool.wanted, target) if first else (pool.wanted,):
            for second in islice(
                settling(pool.table[:, :known], pool.table[first, :known], seconds, wanted), MOST_SECONDS
            ):
                maps = [pool.maps[k] for k in dict.fromkeys((first, second))]
                keys = pool.table[first].astype(np.intp) * 256 + pool.table[second]
                entries = len(set(keys[:known][changed].tolist()))
                found.append((sum(each.cost for each in maps) + ENTRY_COST * entries, maps, keys, wanted))
    found.sort(key=lambda table: table[0])
    guesses = [
        _guess(pool, maps, keys, wanted, changed)
        for cost, maps, keys, wanted in found[:MOST_PRICED]
        if cost < LONGEST
    ]
    yield from sorted(guesses, key=lambda guess: guess.cost)[:ATTEMPTS]


def settling(table: Array, first: Array, seconds: list[int], wanted: Array) -> Iterator[int]:
    """The maps that, together with the first, settle the wanted value of every cell."""
    # Pairs of cells that the first map cannot tell apart, but must be, rule out most maps at once.
    order = np.argsort(first, kind="stable")
    clash = ((np.diff(first[order]) == 0) & (np.diff(wanted[order]) != 0)).nonzero()[0]
    apart = (table[:, order[clash]] != table[:, order[clash + 1]]).all(axis=1)
    scratch, high = np.zeros(1 << 16, np.uint8), first.astype(np.intp) * 256
    for second in filter(apart.__getitem__, seconds):
        keys = high + table[second]
        scratch[keys] = wanted
        if np.array_equal(scratch[keys], wanted):
            yield second


def _errors(keys: Array, wanted: Array) -> int:
    """How many cells the best table over these keys gets wrong."""
    votes = np.bincount(keys.astype(np.intp) * 11 + wanted, minlength=11 * (int(keys.max()) + 1)).reshape(
        -1, 11
    )
    return len(keys) - int(votes.max(axis=1).sum())


def _guess(pool: Pool, maps: list[Map], keys: Array, wanted: Array, changed: Array) -> Guess:
    """Cost grows with the entries that leaving one example out would lose, and with keys never seen."""
    known = len(wanted)
    table = dict(zip(keys[:known][changed].tolist(), wanted[changed].tolist()))
    grids = [set(keys[start:end].tolist()) for start, end in pairwise(pool.starts)]
    examples = grids[: len(pool.examples)]
    lonely = sum(sum(key in grid for grid in examples) == 1 for key in table)
    unseen = len(set().union(*grids).difference(*examples))
    cost = 1 + sum(entry.cost for entry in maps) + ENTRY_COST * len(table) + LONELY_COST * lonely
    cost += min(MOST_UNSEEN, unseen)
    rows = tuple((divmod(key, 256)[: len(maps)], colour) for key, colour in sorted(table.items()))
    term = Term(painting.look_up, pool.canvas, rows, *(entry.term for entry in maps))
    return Guess(term, cost, "Look each cell's colour up by its features.")
