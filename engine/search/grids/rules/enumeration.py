"""Enumerates maps from the declarations, cheapest first, until its allowance of steps is spent.

Each sort has a bank of distinct values. A new value is combined with the banks in every call that takes its
sort, and the calls wait in one queue. `only_colour(grid, RED)` costs 0.5 and is a PART, so it queues
`rays(that, STRAIGHT)` at 1.7 and `loose_pieces(that)` at 0.5, which will queue `slide(grid, those, down)`.
"""

import heapq
import math
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from itertools import chain, count
from typing import Any, NamedTuple

from engine.search.grids import sorts
from engine.search.grids.declarations import DECLARED, Kind, Sort
from engine.search.grids.grammar import Production, priced, productions
from engine.search.grids.problem import Problem, Values
from engine.search.grids.rules.admission import Admission
from engine.search.grids.terms import Term
from engine.search.grids.vocabulary import basics

WORK_DELAY = 0.15  # how much later a call is tried for each doubling of its work
SCREENED = 0.5  # the share of its work that a layer takes, since most are run on one example only
LEAST_TO_A_MAP = 1.2  # about the least that it costs to make a map of a value, so it is not needed sooner
RANK_DELAY = 0.03  # between colours, and between leads, in the order of their promise
LEAD_DELAY = 0.9
LEAD_DISCOUNT = 0.3
MOST_COLOURS = 5
USUAL_SWEEP = 1400
GROWTH = 0.5  # the allowance grows more slowly than the puzzle, so a large one is searched less deeply
QUEUE_STEPS = 60


class Map(NamedTuple):
    term: Term
    cost: float
    kind: Kind


@dataclass(frozen=True)
class Reach:
    """How far an enumeration goes: to this cost, or for so many steps on a puzzle of the usual size."""

    cost: float
    steps: int
    actions: float = 1  # how many times their usual share the actions get


class _Entry(NamedTuple):
    value: Any
    cost: float
    delay: float  # when it is tried: its cost, with allowances for work and promise


_Options = list[list[_Entry]]  # for each argument


class Enumerator:
    def __init__(self, problem: Problem, source: Term, wanted: tuple[Sort, ...] = sorts.MAPS) -> None:
        self._problem = problem
        self._admission = Admission(problem, source)
        self._wanted = wanted
        self._needed, self._takers = _grammar_for(wanted)
        self._banks: defaultdict[Sort, list[_Entry]] = defaultdict(list)
        self._known: set[tuple[Sort, Values]] = set()
        self._queue: list[tuple[float, int, Sort, Any, Any, float, float, _Options]] = []
        self._serials = count()
        for function, use in productions():
            if not use.arguments:
                self._banks[use.result].append(_Entry(function, use.cost, use.cost))
        self._offer(sorts.SCENE, _Entry(source, 0, 0))
        for place, colour in enumerate(_usual_colours(problem, source)):
            self._offer(sorts.FIXED, _Entry(colour, 0, RANK_DELAY * place))

    def follow(self, leads: list[Map]) -> None:
        """Lets these layers be the start of further maps, soon, whatever they cost."""
        for place, lead in enumerate(leads):
            cost = lead.cost - LEAD_DISCOUNT
            self._offer(sorts.LEAD, _Entry(lead.term, cost, LEAD_DELAY + RANK_DELAY * place))

    def maps(self, reach: Reach) -> Iterator[Map]:
        """The next maps. The steps that the caller spends on running them count too."""
        problem = self._problem
        limit = problem.steps + reach.steps * (problem.sweep / USUAL_SWEEP) ** GROWTH
        while self._queue and self._queue[0][0] <= reach.cost and problem.steps < limit:
            _, _, sort, function, args, cost, delay, rest = heapq.heappop(self._queue)
            if rest:
                for value, more, later in rest[0]:
                    self._push(sort, function, (*args, value), cost + more, delay + later, rest[1:])
                continue
            problem.steps += QUEUE_STEPS
            value = Term(function, *args) if function else args
            if sort in self._wanted and sort.kind:
                yield Map(value, cost, sort.kind)
            else:
                self._bank(sort, _Entry(value, cost, delay))

    def _offer(self, sort: Sort, entry: _Entry) -> None:
        self._push(sort, None, *entry, [])

    def _push(self, sort: Sort, function: Any, args: Any, cost: float, delay: float, rest: _Options) -> None:
        """Queues a call. Its remaining arguments are filled in only when it is due, so most never are."""
        while rest and len(rest[0]) == 1:
            value, more, later = rest[0][0]
            args, cost, delay, rest = (*args, value), cost + more, delay + later, rest[1:]
        if sort in self._needed:
            due = round(delay + LEAST_TO_A_MAP * (sort not in self._wanted and sort not in _NEAR_MAPS), 3)
            heapq.heappush(self._queue, (due, next(self._serials), sort, function, args, cost, delay, rest))

    def _bank(self, sort: Sort, entry: _Entry) -> None:
        problem = self._problem
        values = problem.run(entry.value) if isinstance(entry.value, Term) else problem.values_of(entry.value)
        if values is None or (sort, values) in self._known:
            return
        self._known.add((sort, values))
        delay = self._admission.delay(sort, values)
        if delay is None:
            return
        entry = entry._replace(delay=entry.delay + delay)
        for wider, extra in sort.counts_as.items():
            self._offer(wider, _Entry(entry.value, entry.cost + extra, entry.delay + extra))
        for production, place in self._takers.get(sort, ()):
            self._combine(production, place, entry)
        self._banks[sort].append(entry)

    def _combine(self, production: Production, place: int, entry: _Entry) -> None:
        """Queues every call that has the new entry in this place."""
        function, use = production
        options: _Options = [
            list(self._banks[each] if isinstance(each, Sort) else each) for each in use.arguments
        ]
        options[place] = [_Entry(entry.value, 0, 0)]
        work = DECLARED[function].work * (SCREENED if use.result is sorts.LAYER else 1)
        delay = use.cost + entry.delay + WORK_DELAY * math.log2(work)
        if all(options):
            self._push(use.result, function, (), use.cost + entry.cost, delay, options)


_NEAR_MAPS = frozenset(
    (sorts.DISTANCE, sorts.TALLY, sorts.SIGHT, sorts.VIEW)
)  # maps themselves, at no further cost


@cache
def _grammar_for(wanted: tuple[Sort, ...]) -> tuple[set[Sort], dict[Sort, list[tuple[Production, int]]]]:
    """The sorts that can lead to those wanted, and the calls that take each, with its place in them."""
    everything = [each for each in vars(sorts).values() if isinstance(each, Sort)]
    needed, before = set(wanted), 0
    while len(needed) > before:
        before = len(needed)
        taken = (each for _, use in productions() if use.result in needed for each in use.arguments)
        needed |= {each for each in taken if isinstance(each, Sort)}
        needed |= {each for each in everything if needed & each.counts_as.keys()}
    takers = defaultdict(list)
    for function, use in productions():
        # Two arguments of one sort are an unordered pair, so a new value only needs to be the last.
        places = {each: place for place, each in enumerate(use.arguments) if isinstance(each, Sort)}
        arguments = tuple(
            each
            if isinstance(each, Sort)
            else [_Entry(value, cost, cost) for value, cost in priced(each).items()]
            for each in use.arguments
        )
        for sort, place in places.items() if use.result in needed else ():
            takers[sort].append(((function, use._replace(arguments=arguments)), place))
    return needed, takers


def _usual_colours(problem: Problem, source: Term) -> list[int]:
    """The colours that over two thirds of the inputs have, first those that spread or shrink."""
    grids = problem[source]
    counts = Counter(v for grid in grids for v in basics.palette(grid))
    usual = [v for v, found in counts.most_common() if 3 * found > 2 * len(grids)]
    before, after = (
        Counter(chain(*chain(*side[: len(problem.outputs)]))) for side in (grids, problem.outputs)
    )
    return sorted(usual, key=lambda v: (before[v] == after[v], -counts[v], before[v]))[:MOST_COLOURS]
