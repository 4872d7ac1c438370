"""A table to search over: rows of variables, and everything that can be computed from them."""

from collections.abc import Callable, Hashable, Iterator
from itertools import combinations, islice
from typing import Any, TypeVar

from engine.search.functions.bank import Bank, Entry, fingerprint
from engine.search.functions.constants import Literals
from engine.search.functions.kinds import NUMBERS, is_list, kind_of
from engine.search.functions.language.evaluate import Variables, evaluate
from engine.search.functions.language.expressions import Expr, call, const, walk
from engine.search.functions.language.primitives import FAILED, PRIMITIVES
from engine.search.functions.meter import Meter
from engine.values import Json

T = TypeVar("T")

CANDIDATES = (300, 2_000, 12_000, 60_000, 250_000)  # how far a bank grows, by level
MAX_TUPLE = 6
MAX_FIELDS = 24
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


def unpack(expr: Expr, values: list[Json], cost: int = 1, *, is_tuple: bool | None = None) -> Iterator[Entry]:
    """`expr`, and the fields or tuple members inside it, which cost no more than it does."""
    whole = column(expr, values, cost)
    known = [value for value in values if value is not FAILED and value is not None]
    if whole.kind == "dict" and (keys := _record_keys(known)):
        yield whole
        for key in keys:
            inner = [value.get(key) if isinstance(value, dict) else FAILED for value in values]
            always = all(key in value for value in known)
            field = Expr("field", (expr,), key) if always else call("get", expr, const(key))
            yield from unpack(field, inner, cost)
    elif is_list(whole.kind) and is_tuple is not False and (width := _tuple_width(known, is_tuple)):
        is_point = width <= 3 and whole.kind[1:-1] in NUMBERS and is_tuple is None
        yield whole._replace(cost=cost if is_point else cost + 1)
        for position in range(width):
            inner = [value[position] if isinstance(value, list) else FAILED for value in values]
            yield from unpack(Expr("part", (expr,), f"{position}/{width}"), inner, cost)
    else:
        yield whole


def text_fields(leaf: Entry) -> Iterator[Entry]:
    """The fields of a text that always has the same separators, as in "12:30", with numbers parsed."""
    if leaf.kind != "str" or len(set(leaf.values)) < 4 or not all(isinstance(t, str) for t in leaf.values):
        return
    for mark in dict.fromkeys(char for char in leaf.values[0] if not char.isalnum()):
        rows = [text.split(mark) for text in leaf.values]
        if len(set(map(len, rows))) == 1 and len(rows[0]) <= MAX_TUPLE:
            parts = (
                call("words", leaf.expr)
                if mark == " " and all(map(all, rows))
                else call("split", leaf.expr, const(mark))
            )
            for position, texts in enumerate(zip(*rows)):
                part = Expr("part", (parts,), f"{position}/{len(rows[0])}")
                yield column(part, list(texts), 2)
                if all(text.isdecimal() and len(text) < 16 for text in texts):
                    yield column(call("parse", part), list(map(int, texts)))


def _record_keys(values: list[Json]) -> list[str]:
    """The fields, if these are records and not mappings whose keys are data."""
    keys = sorted({key for value in values for key in value})
    is_record = any(all(key in value for value in values) for key in keys)
    return keys[:MAX_FIELDS] if is_record else []


def _tuple_width(values: list[Json], is_tuple: bool | None) -> int:
    widths = set(map(len, values))
    if len(widths) != 1 or (len(values) < 4 and not is_tuple):
        return 0
    width = widths.pop()
    return width if width <= MAX_TUPLE else 0
