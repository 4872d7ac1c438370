"""A table to search over: rows of variables, and everything that can be computed from them."""

from collections.abc import Callable, Hashable, Iterator
from itertools import combinations, islice
from typing import Any, TypeVar

from engine.search.functions.bank import Bank, Entry, fingerprint
from engine.search.functions.constants import Literals
from engine.search.functions.kinds import kind_of
from engine.search.functions.language.evaluate import Variables, evaluate
from engine.search.functions.language.expressions import Expr, call, walk
from engine.search.functions.language.primitives import PRIMITIVES
from engine.search.functions.meter import Meter
from engine.values import Json

T = TypeVar("T")

CANDIDATES = (300, 2_000, 12_000, 60_000, 250_000)  # how far a bank grows, by level
MAX_CATEGORIES = 12


class Space:
    """The top space has a row for each example; the space inside a comprehension, one for each item."""

    def __init__(
        self, rows: list[Variables], leaves: list[Entry], literals: Literals, meter: Meter, nesting: int = 0
    ) -> None:
        self.rows, self.leaves, self.literals, self.meter = rows, leaves, literals, meter
        self.nesting = nesting
        self.hints: list[Expr] = []  # expressions that were right on some rows in an earlier search
        self.is_derived = False  # one of its variables is an intermediate result
        self.bank = Bank(len(rows), literals, meter)
        self.bank.labels = {leaf.expr for leaf in self.categories() if literals.are_labels(leaf.values)}
        self._kept: dict[Hashable, Any] = {}
        self._weight = sum(len(fingerprint(leaf.values)) for leaf in leaves[:2]) // (8 * len(rows) + 1)
        for leaf in leaves:
            self.bank.include(leaf.expr, leaf.values, leaf.cost)
        for measure in _measures(leaves):
            self.bank.include(measure.expr, measure.values, measure.cost, is_leaf=False)

    def once(self, key: Hashable, make: Callable[[], T]) -> T:
        """What `make` gives, worked out the first time that `key` is asked for."""
        if key not in self._kept:
            self._kept[key] = make()
        kept: T = self._kept[key]
        return kept

    def entries(self, slot: str, level: int) -> list[Entry]:
        """The enumerated expressions that can fill `slot`, cheapest first."""
        self.bank.grow(CANDIDATES[level] // (1 + self.nesting))
        return self.bank.entries[slot]

    def evaluate(self, expr: Expr, rows: tuple[int, ...] | None = None) -> list[Json]:
        chosen = self.rows if rows is None else [self.rows[row] for row in rows]
        nodes = list(walk(expr))
        loops = sum("|" in node.text and node.op != "const" for node in nodes)
        self.meter.spend(100 + 3 * len(chosen) * len(nodes) * (1 + loops * self._weight))
        return evaluate(expr, chosen)

    def categories(self) -> list[Entry]:
        """The variables that take only a few values, as flags and enums do."""
        simple = [leaf for leaf in self.leaves if leaf.kind in ("bool", "str", "int") and leaf.cost == 1]
        limits = {"bool": 2, "int": 3, "str": MAX_CATEGORIES}
        return [
            leaf
            for leaf in simple
            if 2 <= len(set(leaf.values)) <= min(limits[leaf.kind], len(self.rows) // 2)
        ]


def column(expr: Expr, values: list[Json], cost: int = 1) -> Entry:
    return Entry(expr, values, cost, kind_of(values))


def _measures(leaves: list[Entry]) -> Iterator[Entry]:
    """How the points among `leaves` lie to each other, which matters more often than their coordinates."""
    vectors = [leaf for leaf in leaves if leaf.kind in ("[int]", "[float]") and leaf.cost == 1]
    points = [leaf for leaf in vectors if all(isinstance(v, list) and len(v) == 2 for v in leaf.values)]
    for op in ("cross", "gaps", "squared_distance"):
        for args in islice(combinations(points, PRIMITIVES[op].arity), 3):
            values = PRIMITIVES[op].over(*(arg.values for arg in args))
            yield column(call(op, *(arg.expr for arg in args)), values, 2)
