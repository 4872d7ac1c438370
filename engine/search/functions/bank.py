"""Bottom-up enumeration in order of cost, keeping one expression for each distinct column of results."""

import marshal
from collections import defaultdict, deque
from collections.abc import Hashable, Iterator, Sequence
from functools import cache, partial
from itertools import chain, islice, product, repeat
from operator import itemgetter
from typing import NamedTuple

from engine.search.functions.constants import Literals
from engine.search.functions.kinds import (
    FAILED_TYPE,
    comparable,
    item_kind,
    kind_among,
    kind_of,
    narrow_slots,
    slots_of_kind,
)
from engine.search.functions.language.expressions import Expr, const, literal_cost
from engine.search.functions.language.primitives import FAILED, PRIMITIVES, Primitive
from engine.search.functions.meter import Meter
from engine.values import Json

MAX_COST = 14
SIMPLE_COST = 3  # the dearest argument that a narrow slot takes
MAX_GROWTH = 8  # a result may be this many times as large as the largest variable
STEPS_PER_CANDIDATE = 40
BYTES_PER_STEP = 12
DISTINCT_SHARE = 0.7  # with more distinct rows than this, leaving out the repeats does not pay
TURN = 16  # candidates of one primitive that are tried together


class Entry(NamedTuple):
    expr: Expr
    values: list[Json]  # one for each row
    cost: int
    kind: str
    size: int = 0  # of the values, in bytes; 0 for a constant


def fingerprint(values: list[Json]) -> bytes:
    """Equal for equal columns. Version 2 of the format has no back-references, so identity plays no part."""
    return marshal.dumps(values, 2)


class Bank:
    def __init__(self, likeness: Sequence[Hashable], literals: Literals, meter: Meter) -> None:
        """Rows of equal `likeness` have equal variables, as letters often do, and are computed once."""
        places = {like: place for place, like in enumerate(dict.fromkeys(likeness))}
        self._distinct = list({like: row for row, like in enumerate(likeness)}.values())
        is_worthwhile = 2 < len(places) <= DISTINCT_SHARE * len(likeness)
        self._spread = itemgetter(*map(places.get, likeness)) if is_worthwhile else None
        self._places = [places[like] for like in likeness] if is_worthwhile else range(len(likeness))
        rows = len(places) if is_worthwhile else len(likeness)
        self.entries: dict[str, list[Entry]] = defaultdict(list)  # by slot, cheapest first; no constants
        # Like formatted numbers, these are only ever output or compared: their spelling means nothing.
        self.labels: set[Expr] = set()
        self.tried = 0
        self.complete_to = 0  # no expression of this cost or less is still to come
        self._rows, self._literals, self._meter = rows, literals, meter
        self._by_cost: dict[tuple[str, int], list[Entry]] = defaultdict(list)
        self._varying: dict[tuple[str, int], list[Entry]] = defaultdict(list)  # the same without constants
        self._waiting: dict[int, list[tuple[Expr, list[Json], bool]]] = defaultdict(list)
        self._owed = 0  # steps
        self._seen: set[bytes] = set()
        self._size_limit = 200 * rows
        self._growth = self._enumerate()
        for value, slots in literals.by_slot():
            entry = Entry(const(value), [value] * rows, literal_cost(value), kind_of([value]))
            for slot in slots:
                self._by_cost[slot, entry.cost].append(entry)

    def include(self, expr: Expr, values: list[Json], cost: int, *, is_leaf: bool = True) -> None:
        """Adds a ready-made expression, to be taken up when the enumeration reaches its cost."""
        self._waiting[max(cost, self.complete_to + 1)].append((expr, values, is_leaf))

    def grow(self, candidates: int, reserve: int = 0) -> None:
        """Goes on until `candidates` expressions have been tried in all, or only `reserve` steps are left."""
        while self.tried < candidates and self._meter.left > reserve and (count := next(self._growth, 0)):
            self.tried += count
            # Not inside the generator, which running out of steps would end for good.
            owed, self._owed = self._owed, 0
            self._meter.spend(owed)

    def untried(self, most: float) -> Iterator[tuple[Primitive, Iterator[tuple[Entry, ...]]]]:
        """Each primitive with the arguments that it has yet to get, cheapest first, up to the cost `most`."""
        for primitive in PRIMITIVES.values():
            price = self._price(primitive)
            budgets = range(max(1, self.complete_to + 1 - price), int(min(most, MAX_COST)) + 1 - price)
            if primitive.slots:
                yield primitive, chain.from_iterable(map(partial(self._arguments, primitive), budgets))

    def place_of(self, row: int) -> int:
        """Where the arguments from `untried` hold a row's value."""
        return self._places[row]

    def _enumerate(self) -> Iterator[int]:
        """Yields how many candidates it has tried since it last did."""
        primitives = [(p, self._price(p)) for p in PRIMITIVES.values() if p.slots]
        for cost in range(1, MAX_COST + 1):
            while self._waiting[cost]:
                expr, values, is_leaf = self._waiting[cost].pop(0)
                values = self._shortened(values)
                key = fingerprint(values)
                self._size_limit = max(self._size_limit, MAX_GROWTH * len(key))
                if key not in self._seen:
                    self._keep(expr, values, cost, key, is_leaf)
            # Primitives take turns, so a search that stops midway has still tried some of each.
            turns = deque((p, self._arguments(p, cost - price)) for p, price in primitives if price < cost)
            while turns:
                primitive, arguments = turn = turns.popleft()
                if batch := list(islice(arguments, TURN)):
                    self._apply(primitive, batch, cost)
                    turns.append(turn)
                    yield len(batch)
            self.complete_to = cost

    def _price(self, primitive: Primitive) -> int:
        if not primitive.needs or primitive.needs in self._literals.types:
            return primitive.cost
        return primitive.cost + 2 if primitive.needs == "float" else MAX_COST

    def _apply(self, primitive: Primitive, batch: list[tuple[Entry, ...]], cost: int) -> None:
        over, seen, dumps, work = primitive.over, self._seen, marshal.dumps, 0
        for args in batch:
            exprs, columns, _, _, sizes = zip(*args)
            values = over(*columns)
            key = dumps(values, 2)
            work += sum(sizes) + len(key)
            if key not in seen and len(key) <= self._size_limit:
                self._keep(Expr(primitive.name, exprs), values, cost, key, False)
        self._owed += STEPS_PER_CANDIDATE * len(batch) + work // BYTES_PER_STEP

    def _arguments(self, primitive: Primitive, budget: int) -> Iterator[tuple[Entry, ...]]:
        """Every choice of arguments that costs `budget` in all, but for those that are all constants."""
        return chain.from_iterable(self._batches(primitive, budget))

    def _batches(self, primitive: Primitive, budget: int) -> Iterator[Iterator[tuple[Entry, ...]]]:
        """Whole products at a time, since a step of a generator costs more than most candidates do."""
        first_slot, *slots = primitive.slots.split()
        by_cost, varying = self._by_cost, self._varying
        if not slots:
            yield zip(varying[first_slot, budget])
            return
        for first_cost in range(budget - len(slots), 0, -1):
            rest = budget - first_cost
            if primitive.symmetric and rest > first_cost:
                return
            for position, first in enumerate(by_cost[first_slot, first_cost]):
                if len(slots) == 2:
                    for middle in range(1, rest):
                        triples = product(
                            [first], by_cost[slots[0], middle], by_cost[slots[1], rest - middle]
                        )
                        yield (
                            triples
                            if first.size
                            else (args for args in triples if args[1].size or args[2].size)
                        )
                    continue
                place = _dependent_slot(slots[0], first.kind), rest
                if primitive.symmetric and rest == first_cost:
                    others = [each for each in by_cost[place][: position + 1] if first.size or each.size]
                else:
                    others = (by_cost if first.size else varying)[place]
                if others:
                    yield zip(repeat(first), others)

    def _keep(self, expr: Expr, values: list[Json], cost: int, key: bytes, is_leaf: bool) -> None:
        self._seen.add(key)
        types = set(map(type, values))
        failures = values.count(FAILED) if FAILED_TYPE in types else 0
        if 3 * failures > 2 * self._rows:
            return
        if not is_leaf and self._rows > 2:
            known = next(value for value in values if value is not FAILED) if failures else values[0]
            if (failures or known == values[-1]) and values.count(known) + failures == self._rows:
                return  # as good as a constant
        kind = kind_among(types, values, at_a_glance=not is_leaf)
        slots = slots_of_kind(kind)
        if self.labels and expr in self.labels:
            slots = ("text", "label")
        elif expr.op in ("str", "format") and not is_leaf:
            slots = ("text",)
        elif cost <= SIMPLE_COST or is_leaf:
            slots = (*slots, *narrow_slots(kind, values, cost, is_leaf))
        if "char" in slots:
            slots = ("char", "letters", "text", "any")
        entry = whole = Entry(expr, values, cost, kind, len(key))
        if self._spread:
            whole = Entry(expr, list(self._spread(values)), cost, kind, len(key))
        for slot in slots:
            self._by_cost[slot, cost].append(entry)
            self._varying[slot, cost].append(entry)
            self.entries[slot].append(whole)
        self._owed += STEPS_PER_CANDIDATE + self._rows

    def _shortened(self, values: list[Json]) -> list[Json]:
        return [values[row] for row in self._distinct] if self._spread else values


@cache
def _dependent_slot(slot: str, first_kind: str) -> str:
    if slot == "same":
        return comparable(first_kind)
    if slot == "item":
        return comparable(item_kind(first_kind))
    return slot
