"""Bottom-up enumeration in order of cost, keeping one expression for each distinct column of results."""

import marshal
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import product
from typing import NamedTuple

from engine.search.functions.constants import Literals
from engine.search.functions.kinds import comparable, item_kind, kind_of, narrow_slots, slots_of_kind
from engine.search.functions.language.expressions import Expr, const, literal_cost
from engine.search.functions.language.primitives import FAILED, PRIMITIVES, Primitive
from engine.search.functions.meter import Meter
from engine.values import Json

MAX_COST = 14
SIMPLE_COST = 3  # the dearest argument that a narrow slot takes
MAX_GROWTH = 8  # a result may be this many times as large as the largest variable
STEPS_PER_CANDIDATE = 40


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
    def __init__(self, rows: int, literals: Literals, meter: Meter) -> None:
        self.entries: dict[str, list[Entry]] = defaultdict(list)  # by slot, cheapest first; no constants
        # Like formatted numbers, these are only ever output or compared: their spelling means nothing.
        self.labels: set[Expr] = set()
        self.tried = 0
        self.complete_to = 0  # no expression of this cost or less is still to come
        self._rows, self._literals, self._meter = rows, literals, meter
        self._by_cost: dict[tuple[str, int], list[Entry]] = defaultdict(list)
        self._waiting: dict[int, list[tuple[Expr, list[Json], bool]]] = defaultdict(list)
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

    def grow(self, candidates: int) -> None:
        """Goes on until `candidates` expressions have been tried in all."""
        while self.tried < candidates and next(self._growth, False):
            self.tried += 1

    def _enumerate(self) -> Iterator[bool]:
        primitives = [(p, self._price(p)) for p in PRIMITIVES.values() if p.slots]
        for cost in range(1, MAX_COST + 1):
            while self._waiting[cost]:
                expr, values, is_leaf = self._waiting[cost].pop(0)
                key = fingerprint(values)
                self._size_limit = max(self._size_limit, MAX_GROWTH * len(key))
                if key not in self._seen:
                    self._keep(expr, values, cost, key, is_leaf)
            # Primitives take turns, so a search that stops midway has still tried some of each.
            turns = [self._apply(p, cost, cost - price) for p, price in primitives if price < cost]
            while turns:
                running = []
                for turn in turns:
                    for done, _ in enumerate(turn):
                        yield True
                        if done == 15:
                            running.append(turn)
                            break
                turns = running
            self.complete_to = cost

    def _price(self, primitive: Primitive) -> int:
        if not primitive.needs or primitive.needs in self._literals.types:
            return primitive.cost
        return primitive.cost + 2 if primitive.needs == "float" else MAX_COST

    def _apply(self, primitive: Primitive, cost: int, budget: int) -> Iterator[None]:
        name, over, seen, spend = primitive.name, primitive.over, self._seen, self._meter.spend
        for args in self._arguments(primitive, budget):
            size = sum([arg.size for arg in args])
            if not size:
                continue
            values = over(*[arg.values for arg in args])
            key = marshal.dumps(values, 2)
            spend(STEPS_PER_CANDIDATE + (size + len(key)) // 12)
            if key not in seen and len(key) <= self._size_limit:
                self._keep(Expr(name, tuple([arg.expr for arg in args])), values, cost, key, False)
            yield None

    def _arguments(self, primitive: Primitive, budget: int) -> Iterable[tuple[Entry, ...]]:
        first_slot, *slots = primitive.slots.split()
        by_cost = self._by_cost
        if not slots:
            yield from product(by_cost[first_slot, budget])
            return
        for first_cost in range(budget - len(slots), 0, -1):
            rest = budget - first_cost
            if primitive.symmetric and rest > first_cost:
                return
            for position, first in enumerate(by_cost[first_slot, first_cost]):
                if len(slots) == 2:
                    for middle in range(1, rest):
                        yield from product(
                            [first], by_cost[slots[0], middle], by_cost[slots[1], rest - middle]
                        )
                    continue
                others = by_cost[_dependent_slot(slots[0], first.kind), rest]
                if primitive.symmetric and rest == first_cost:
                    others = others[: position + 1]
                yield from product([first], others)

    def _keep(self, expr: Expr, values: list[Json], cost: int, key: bytes, is_leaf: bool) -> None:
        self._seen.add(key)
        failures = values.count(FAILED)
        if 3 * failures > 2 * self._rows:
            return
        if not is_leaf and self._rows > 2:
            known = next(value for value in values if value is not FAILED)
            if values.count(known) + failures == self._rows:
                return  # as good as a constant
        kind = kind_of(values, at_a_glance=not is_leaf)
        entry = Entry(expr, values, cost, kind, len(key))
        slots = slots_of_kind(kind)
        if expr.op in ("str", "format") or expr in self.labels:
            slots = ("text", "label") if expr in self.labels else ("text",)
        elif cost <= SIMPLE_COST or is_leaf:
            slots = (*slots, *narrow_slots(kind, values, cost, is_leaf))
        if "char" in slots:
            slots = ("char", "letters", "text", "any")
        for slot in slots:
            self._by_cost[slot, cost].append(entry)
            self.entries[slot].append(entry)
        self._meter.spend(STEPS_PER_CANDIDATE + self._rows)


def _dependent_slot(slot: str, first_kind: str) -> str:
    if slot == "same":
        return comparable(first_kind)
    if slot == "item":
        return comparable(item_kind(first_kind))
    return f"symbol {item_kind(first_kind)}" if slot == "symbol" else slot
