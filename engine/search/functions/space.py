"""A table to search over: rows of variables, and everything that can be computed from them."""

from collections.abc import Callable, Hashable, Iterator
from functools import partial, reduce
from itertools import combinations, islice
from typing import Any, TypeVar

from engine.search.functions.bank import Bank, Entry, fingerprint
from engine.search.functions.constants import Literals
from engine.search.functions.kinds import NUMBERS, kind_of
from engine.search.functions.language.columns import Columns
from engine.search.functions.language.evaluate import Variables
from engine.search.functions.language.expressions import BINDING, Expr, call, walk
from engine.search.functions.language.primitives import PRIMITIVES
from engine.search.functions.meter import Meter
from engine.values import Json

T = TypeVar("T")

CANDIDATES = (300, 2_000, 12_000, 60_000, 250_000)  # how far a bank grows, by level
MAX_CATEGORIES = 12
SUMMED = (3, 4, 5)  # with so many numbers in the input, their total is a likely step
STEPS_PER_COLUMN = 40


class Space:
    """The top space has a row for each example; the space inside a comprehension, one for each item."""

    def __init__(
        self, rows: list[Variables], leaves: list[Entry], literals: Literals, meter: Meter, nesting: int = 0
    ) -> None:
        self.rows, self.leaves, self.literals, self.meter = rows, leaves, literals, meter
        self.nesting = nesting
        self.programs: list[Expr] = []  # earlier guesses at the whole answer, best first
        self.is_derived = False  # one of its variables is an intermediate result
        # At the top, the bank also gets expressions that are not made from the leaves.
        likeness = list(map(repr, zip(*(leaf.values for leaf in leaves)))) if nesting else range(len(rows))
        self.bank = Bank(likeness, literals, meter)
        self.bank.labels = {leaf.expr for leaf in self.categories() if literals.are_labels(leaf.values)}
        self._level = -1  # that the bank has been grown for
        self._kept: dict[Hashable, Any] = {}
        self._columns = Columns(rows, self._charge)
        self._weight = sum(len(fingerprint(leaf.values)) for leaf in leaves[:2]) // (8 * len(rows) + 1)
        for leaf in leaves:
            self.bank.include(leaf.expr, leaf.values, leaf.cost)
        for measure in (*_measures(leaves), *_totals(leaves, nesting)):
            self.bank.include(measure.expr, measure.values, measure.cost, is_leaf=False)

    def once(self, key: Hashable, make: Callable[[], T]) -> T:
        """What `make` gives, worked out the first time that `key` is asked for."""
        if key not in self._kept:
            self._kept[key] = make()
        kept: T = self._kept[key]
        return kept

    def entries(self, slot: str, level: int) -> list[Entry]:
        """The enumerated expressions that can fill `slot`, cheapest first."""
        if level > self._level:
            self.bank.grow(CANDIDATES[level] // (1 + self.nesting), reserve=self.meter.left // 2)
            self._level = level
        return self.bank.entries[slot]

    def evaluate(self, expr: Expr, rows: tuple[int, ...] | None = None) -> list[Json]:
        values = self._columns.of(expr)
        self.meter.spend(STEPS_PER_COLUMN + len(values))
        return values if rows is None or len(rows) == len(values) else [values[row] for row in rows]

    def _charge(self, expr: Expr, is_row_by_row: bool) -> None:
        work = 1
        if is_row_by_row:
            nodes = list(walk(expr))
            work = 3 * len(nodes) * (1 + self._weight * sum(node.op in BINDING for node in nodes))
        self.meter.spend(STEPS_PER_COLUMN + work * len(self.rows))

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


def _totals(leaves: list[Entry], nesting: int) -> Iterator[Entry]:
    """The sum of several numbers, and what is most often asked of a pair inside a loop."""
    numbers = [leaf for leaf in leaves if leaf.kind in NUMBERS and leaf.cost == 1]

    def applied(op: str, *args: Entry) -> Entry:
        values = PRIMITIVES[op].over(*(arg.values for arg in args))
        return column(call(op, *(arg.expr for arg in args)), values, 2 if nesting else 3)

    if nesting and len(pair := [leaf for leaf in numbers[:2] if leaf.expr.op == "var"]) == 2:
        gap = applied("subtract", *pair[::-1])
        yield from (applied("add", *pair), applied("multiply", *pair), gap, applied("abs", gap))
    elif not nesting and len(numbers) in SUMMED:
        yield reduce(partial(applied, "add"), numbers)


def _measures(leaves: list[Entry]) -> Iterator[Entry]:
    """How the points among `leaves` lie to each other, which matters more often than their coordinates."""
    vectors = [leaf for leaf in leaves if leaf.kind in ("[int]", "[float]") and leaf.cost == 1]
    points = [leaf for leaf in vectors if all(isinstance(v, list) and len(v) == 2 for v in leaf.values)]
    for op in ("cross", "gaps", "squared_distance"):
        for args in islice(combinations(points, PRIMITIVES[op].arity), 3):
            values = PRIMITIVES[op].over(*(arg.values for arg in args))
            yield (measure := column(call(op, *(arg.expr for arg in args)), values, 2))
            if op == "cross":  # twice the area
                yield column(call("abs", measure.expr), PRIMITIVES["abs"].over(values), 2)
