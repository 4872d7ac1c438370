"""Rules that turn a canvas of the output's size into the output, cell by cell."""

from collections.abc import Iterable, Iterator
from itertools import chain, islice

import numpy as np

from engine.search.grids import sorts
from engine.search.grids.problem import Guess, Problem
from engine.search.grids.rules.enumeration import Enumerator, Map, Reach
from engine.search.grids.rules.learner import Style
from engine.search.grids.rules.lists import rule_lists
from engine.search.grids.rules.pool import Pool
from engine.search.grids.rules.screen import Screen
from engine.search.grids.rules.strokes import RULE_COST
from engine.search.grids.rules.tables import tables
from engine.search.grids.strategies.keys import key_maps
from engine.search.grids.strategies.objectwise import action_layers, active_objects, candidates
from engine.search.grids.strategies.sprites import sprite_maps
from engine.search.grids.terms import Term
from engine.search.grids.vocabulary import basics

FEATURES = Reach(2.7, 1_000_000)
COSTLIEST_LEAD = 4.5
LEAD_PRICE = 0.2  # how much a unit of cost counts against the logarithms of precision and recall
LEAD_WEIGHTS = ((2, 0.3), (0.6, 2))  # of precision and recall
CELLS_PER_COST = 4
MOST_ACTIVE = 2
ACTION_SHARES = 0.15, 0.5  # their steps beside those of maps: if the background stays empty, and if not


def features_of(problem: Problem, source: Term, reach: Reach = FEATURES) -> Iterator[Map]:
    """The maps that describe the source, without those that draw on it."""
    return Enumerator(problem, source, (sorts.COLOURS, sorts.NUMBERS, sorts.MASK)).maps(reach)


class CellRules:
    """A pool of maps that can grow, and the rules that it allows. The start's term gives the canvas."""

    def __init__(self, problem: Problem, start: Guess, given: Iterable[Map] = ()) -> None:
        self._start = start
        self._screen = Screen(problem, start.term)
        self._enumerator = Enumerator(problem, start.term)
        self._actions = Enumerator(problem, start.term, (sorts.ACTION,))
        self._followed: set[bytes] = set()
        self.pool = Pool(problem, start.term)
        self.pool.add(filter(self._screen.passes, chain(given, sprite_maps(problem, start.term))))

    def widen(self, reach: Reach, leads: int = 0) -> "CellRules":
        """Adds the next maps, among them those that start from so many of the most telling layers."""
        if leads:
            followed = [*islice(active_objects(self.pool), MOST_ACTIVE), *self._leads(leads)]
            self._enumerator.follow(followed)
            self._actions.follow(followed)
        pool = self.pool
        pool.add(filter(self._screen.passes, self._enumerator.maps(reach)))
        if keyed := list(key_maps(pool)):
            pool.add(keyed)
        pool.index()
        fills = bool(pool.wanted[pool.table[0, : len(pool.wanted)] == 0].any())
        actions = self._actions.maps(
            Reach(reach.cost, int(ACTION_SHARES[fills] * reach.actions * reach.steps))
        )
        if found := candidates(pool.problem, pool.canvas, actions):
            pool.add(action_layers(pool, found))
            pool.index()
        return self

    def guesses(self, *styles: Style) -> Iterator[Guess]:
        lists = (guess for style in styles for guess in rule_lists(self.pool, style))
        for guess in chain(tables(self.pool), self._nearest_layer(), lists):
            yield Guess(guess.term, self._start.cost + guess.cost, guess.reasoning)

    def _nearest_layer(self) -> Iterator[Guess]:
        """The map that is most like the output, which may be right in all but what is done after it."""
        pool = self.pool
        wrong = (pool.table[pool.paints, : len(pool.wanted)] != pool.wanted).sum(axis=1)
        best = pool.paints[int(np.argmin(wrong * (CELLS_PER_COST + pool.paint_costs[: len(wrong)])))]
        if best and pool.table[best].max() < basics.OUTSIDE:
            yield Guess(pool.maps[best].term, RULE_COST + pool.maps[best].cost, "One layer is the output.")

    def _leads(self, count: int) -> list[Map]:
        """New layers: by turns those that lie most nearly inside what changes, and most nearly cover it."""
        pool = self.pool
        canvas = pool.table[0, : len(pool.wanted)]
        changed = canvas != pool.wanted
        layers = [index for index in pool.paints if pool.maps[index].cost < COSTLIEST_LEAD]
        layers = [index for index in layers if pool.table[index].max() < basics.OUTSIDE]
        fresh = (pool.table[layers, : len(pool.wanted)] > 0) & ((canvas == 0) | changed)
        hits, sizes = (fresh & changed).sum(axis=1) + 1e-9, fresh.sum(axis=1) + 1
        precision, recall = np.log(hits / sizes), np.log(hits / (changed.sum() + 1))
        price = LEAD_PRICE * np.array([pool.maps[index].cost for index in layers])
        orders = [
            np.argsort(np.round(price - first * precision - second * recall, 3), kind="stable")
            for first, second in LEAD_WEIGHTS
        ]
        leads: list[Map] = []
        for place in chain(*zip(*orders)):
            if len(leads) < count and (shape := fresh[place].tobytes()) not in self._followed:
                self._followed.add(shape)
                leads.append(pool.maps[layers[place]])
        return leads
