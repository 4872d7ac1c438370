"""Rules that turn a canvas of the output's size into the output, cell by cell."""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain

import numpy as np

from engine.search.grids.problem import Guess, Problem
from engine.search.grids.rules.catalogue import Kind, Map, colour_maps, feature_maps
from engine.search.grids.rules.layers import follow_ups, layer_maps
from engine.search.grids.rules.learner import Style
from engine.search.grids.rules.lists import rule_lists
from engine.search.grids.rules.pool import Pool
from engine.search.grids.rules.screen import screened
from engine.search.grids.rules.tables import tables
from engine.search.grids.strategies.sprites import sprite_maps
from engine.search.grids.terms import Term
from engine.search.grids.vocabulary import basics

AMPLE_AREA = 1800  # tasks with more input cells than this get layers from fewer parts


def colours_in(problem: Problem, source: Term) -> list[Term | int]:
    """The colours that most inputs have, first those that spread or shrink; then the commonest and rarest."""
    grids = problem[source]
    counts = Counter(v for grid in grids for v in basics.palette(grid))
    usual = [v for v, count in counts.most_common() if 3 * count > 2 * len(grids)]
    before, after = (
        Counter(chain(*chain(*side[: len(problem.outputs)]))) for side in (grids, problem.outputs)
    )
    usual.sort(key=lambda v: (before[v] == after[v], -counts[v], before[v]))
    return [*usual[:5], *(Term(basics.ranked_colour, source, rank) for rank in (0, -1))]


def maps_of(problem: Problem, source: Term, features: bool, parts: int) -> Iterator[Map]:
    """The source's features if asked for, and layers made from at most so many of its parts."""
    colours = colours_in(problem, source)
    if features:
        yield from feature_maps(problem, source)
        yield from colour_maps(problem, source, colours)
    if parts:
        yield from layer_maps(problem, source, colours, min(parts, 3 + parts * AMPLE_AREA // problem.area))
        yield from sprite_maps(problem, source)


def cell_rules(
    problem: Problem, start: Guess, maps: Iterable[Map], styles: Iterable[Style], leads: int = 0
) -> Iterator[Guess]:
    """Guesses that build on `start`, whose term gives the canvas. So many `leads` get a second effect."""
    pool = Pool(
        problem, start.term, [Map(start.term, 0.2, Kind.COLOUR), *screened(problem, start.term, maps)]
    )
    if leads:
        more = (entry for lead in _leads(pool, leads) for entry in follow_ups(problem, lead))
        pool.add(screened(problem, start.term, more))
    pool.index()
    guesses = [*tables(pool), *_nearest_layer(pool)]
    for style in styles:
        guesses += rule_lists(pool, style)
    return (Guess(guess.term, start.doubt + guess.doubt, guess.reasoning) for guess in guesses)


def _nearest_layer(pool: Pool) -> Iterator[Guess]:
    """The map that is most like the output, which may be right in all but what is done after it."""
    wrong = (pool.table[pool.paints, : len(pool.wanted)] != pool.wanted).sum(axis=1)
    best = pool.maps[pool.paints[int(np.argmin(wrong * (4 + pool.paint_costs[: len(wrong)])))]]
    cells = pool.cells(best.term)
    if best.term != pool.canvas and cells is not None and cells.max() < basics.OUTSIDE:
        yield Guess(best.term, 0.7 + best.cost, f"One step: {best.term.function.__name__.replace('_', ' ')}.")


def _leads(pool: Pool, count: int) -> list[Map]:
    """By turns, the layers that lie most nearly inside what changes and those that most nearly cover it."""
    canvas = pool.table[0, : len(pool.wanted)]
    changed = canvas != pool.wanted
    layers = [index for index in pool.paints if pool.maps[index].cost < 3]
    table = pool.table[layers, : len(pool.wanted)]
    fresh = (table > 0) & ((canvas == 0) | changed)
    hits, sizes = (fresh & changed).sum(axis=1) + 1e-9, fresh.sum(axis=1) + 1
    precision, recall = np.log(hits / sizes), np.log(hits / (changed.sum() + 1))
    no_picture = table.max(axis=1) >= basics.OUTSIDE
    price = 0.2 * np.array([pool.maps[index].cost for index in layers]) + 99 * no_picture
    scores = (2 * precision + 0.3 * recall, 0.6 * precision + 2 * recall)
    orders = [np.argsort(np.round(price - score, 3), kind="stable")[: 3 * count] for score in scores]
    by_shape: dict[bytes, Map] = {}
    for place in chain(*zip(*orders)):
        by_shape.setdefault(fresh[place].tobytes(), pool.maps[layers[place]])
    return list(by_shape.values())[:count]
