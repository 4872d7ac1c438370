"""The inside of a comprehension: what there is to loop over, and what its body can see."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate, combinations, pairwise
from typing import Literal, NamedTuple

from engine.search.functions.bank import Entry
from engine.search.functions.kinds import NUMBERS, is_list, is_sequence, item_kind, kind_of
from engine.search.functions.language.evaluate import bind, evaluate
from engine.search.functions.language.expressions import TRUE, Binder, Expr, call, const, var
from engine.search.functions.language.names import fresh_name
from engine.search.functions.language.primitives import FAILED, PRIMITIVES
from engine.search.functions.space import Space, column
from engine.search.functions.variables import text_fields, unpack
from engine.values import Json

# item: the item and the other arguments. context: also its position and the whole sequence.
# history: also the items before it.
View = Literal["item", "context", "history"]

MAX_ITEMS = 1500
MAX_LOOK_BACK = 8
ITEM_NAMES = {"int": "n", "float": "number", "str": "word", "dict": "record", "bool": "flag"}
RANGES = ("range", "range_from_one", "range_between")
UNPACKED = {
    "zip": ("left", "right"),
    "neighbours": ("before", "after"),
    "pairs": ("p", "q"),
    "triples": ("p", "q", "r"),
    "runs": ("item", "length"),
    "entries": ("key", "value"),
    "counted": ("item", "count"),
}


class Source(NamedTuple):
    """Something to loop over."""

    expr: Expr
    items: list[Json]  # for each row a sequence, or FAILED
    cost: int
    item_name: str = ""  # by default an item is named after its type

    def lengths(self, rows: tuple[int, ...]) -> list[int]:
        return [len(items) if _is_known(items := self.items[row]) else -1 for row in rows]


@dataclass(frozen=True)
class Scope:
    source: Source
    binder: Binder
    inner: Space
    starts: list[int]  # outer row r owns the inner rows from starts[r] up to starts[r + 1]

    @property
    def item(self) -> Expr:
        names = [var(name) for name in self.binder.items]
        return names[0] if len(names) == 1 else call("list", *names)

    def inner_rows(self, rows: tuple[int, ...]) -> tuple[int, ...]:
        return tuple(inner for row in rows for inner in range(self.starts[row], self.starts[row + 1]))

    def regroup(self, values: list[Json]) -> list[list[Json]]:
        """A column of the inner space, as one list for each outer row."""
        return [values[start:end] for start, end in pairwise(self.starts)]

    def each(self, body: Expr, test: Expr = TRUE) -> Expr:
        return Expr("each", (self.source.expr, body, test), self.binder.text)

    def keyed(self, op: str, key: Expr) -> Expr:
        return Expr(op, (self.source.expr, key), self.binder.text)


def plain_sources(space: Space) -> list[Source]:
    """The sequences in the input, and the usual ways to take a text or a number apart."""
    return space.once("plain sources", lambda: list(_plain_sources(space)))


def sources(space: Space, level: int) -> list[Source]:
    """Everything worth looping over, cheapest first."""

    def collect() -> list[Source]:
        enumerated = space.entries("seq", level)[: (30, 150, 600, 1500, 3000)[level]]
        found = [*plain_sources(space), *derived_sources(space)]
        found += [Source(entry.expr, entry.values, entry.cost) for entry in enumerated]
        return sorted({source.expr: source for source in found}.values(), key=lambda source: source.cost)

    return space.once(("sources", level), collect)


def derived_sources(space: Space) -> list[Source]:
    """Ranges, and the pairs, runs and windows of the input's sequences."""
    return space.once("derived sources", lambda: list(_derived_sources(space)))


def scope(space: Space, source: Source, view: View = "item") -> Scope | None:
    """None if there is nothing to loop over, or too much."""
    return space.once((source.expr, view), lambda: _scope(space, source, view))


def _is_known(value: Json) -> bool:
    return value is not FAILED and value is not None


def _apply(op: str, *args: Entry | Source) -> Source:
    primitive = PRIMITIVES[op]
    results = primitive.over(*(arg[1] for arg in args))
    items = [list(result) if _is_known(result) else FAILED for result in results]
    return Source(call(op, *(arg.expr for arg in args)), items, primitive.cost + sum(a.cost for a in args))


def _constant(value: Json, space: Space) -> Entry:
    return column(const(value), [value] * len(space.rows))


def _plain_sources(space: Space) -> Iterator[Source]:
    categories = [leaf.expr for leaf in space.categories()]
    for leaf in space.leaves:
        known = list(filter(_is_known, leaf.values))
        if leaf.cost > 2 or leaf.expr in categories:
            continue
        if is_sequence(leaf.kind) and max(map(len, known)) > 1:
            yield Source(leaf.expr, leaf.values, leaf.cost)
        if leaf.kind in ("[[int]]", "[[float]]") and not space.nesting:
            yield _apply("flatten", leaf)
        elif leaf.kind == "str":
            for mark in space.literals.marks[:2]:
                if 3 * sum(mark in text for text in known) > len(known):
                    yield (
                        _apply("words", leaf)
                        if mark == " "
                        else _apply("split", leaf, _constant(mark, space))
                    )
        elif leaf.kind == "int" and len(space.leaves) == 1 and max(map(abs, known)) >= 100:
            yield _apply("digits", leaf)
        elif leaf.kind == "dict" and len(set(map(frozenset, known))) > len(known) / 4:
            yield _apply("entries", leaf)


def _derived_sources(space: Space) -> Iterator[Source]:
    sequences = [source for source in plain_sources(space) if source.expr.op != "entries"][:4]
    everywhere = tuple(range(len(space.rows)))
    counts = [
        leaf
        for leaf in space.leaves
        if leaf.kind == "int" and leaf.cost == 1 and all(n <= 200 for n in filter(_is_known, leaf.values))
    ]
    limits = [leaf for leaf in space.leaves if leaf.kind in NUMBERS and leaf.expr.op == "field"]
    for first, second in combinations(sequences, 2):
        if first.expr.op in ("field", "part") and second.expr.op in ("field", "part"):
            yield _apply("zip", first, second)
    tables = [source.expr.args[0] for source in plain_sources(space) if source.expr.op == "entries"]
    if len(tables) == 2:
        yield _apply("merged", *(leaf for leaf in space.leaves if leaf.expr in tables))._replace(
            item_name="key"
        )
    for source in sequences[:2]:
        if len(set(source.lengths(everywhere))) == 1:
            continue  # a tuple, whose members are variables already
        yield _apply("neighbours", source)
        yield _apply("pairs", source)
        if kind_of(source.items).startswith("[["):
            yield _apply("triples", source)
        else:
            yield _apply("runs", source)
        if item_kind(kind_of(source.items)) in NUMBERS and limits:
            yield _apply("running_sum", source)._replace(item_name="total")
        if item_kind(kind_of(source.items)) in ("int", "str") and _has_repeats(source):
            yield _apply("counted", source)
        for width in (*counts[:1], _constant(3, space)):
            yield _apply("windows", source, width)
    for count in counts[:2]:
        yield _apply("range_from_one", count)
        yield _apply("range", count)
    ends = [leaf for leaf in space.leaves if leaf.kind == "int" and leaf.cost == 1]
    for pair in combinations(ends, 2) if 2 <= len(ends) <= 3 else ():
        spans = [b - a for a, b in zip(*(end.values for end in pair)) if _is_known(a) and _is_known(b)]
        if 2 * sum(span >= 0 for span in spans) > len(spans) and max(spans) <= 200:
            yield _apply("range_between", *pair)


def _has_repeats(source: Source) -> bool:
    known = list(filter(_is_known, source.items))
    return 3 * sum(len(set(map(repr, items))) < len(items) for items in known) > len(known)


def _scope(space: Space, source: Source, view: View) -> Scope | None:
    sequences = [items if _is_known(items) else () for items in source.items]
    starts = [0, *accumulate(map(len, sequences))]
    if not 0 < starts[-1] <= MAX_ITEMS or (view == "history" and source.expr.op in UNPACKED):
        return None
    space.meter.spend(30 * starts[-1])
    binder = _binder(space, source, sequences)
    rows = [inner for items, outer in zip(sequences, space.rows) for inner in bind(binder, items, outer)]
    leaves = [leaf for name in binder.items for leaf in unpack(var(name), [row[name] for row in rows])]
    leaves += [field for leaf in leaves for field in text_fields(leaf)]
    for outer in _visible(space, source, view):
        spread = [value for value, items in zip(outer.values, sequences) for _ in items]
        leaves.append(column(outer.expr, spread, outer.cost))
    if view != "item":
        leaves.append(column(var(binder.counter), [row[binder.counter] for row in rows]))
    if view != "item" and source.expr.op not in (*UNPACKED, *RANGES):
        for expr, cost in _surroundings(source.expr, binder, view, leaves[0].kind):
            space.meter.spend(20 * len(rows))
            leaves.append(column(expr, evaluate(expr, rows), cost))
    return Scope(source, binder, Space(rows, leaves, space.literals, space.meter, space.nesting + 1), starts)


def item_name(space: Space, source: Expr, sequences: list[Json]) -> str:
    first = next(items for items in sequences if items)
    kind = kind_of([first[0]])
    name = "char" if isinstance(first, str) else "row" if is_list(kind) else ITEM_NAMES.get(kind, "item")
    name = {"digits": "digit", "windows": "window", "split": "part"}.get(source.op, name)
    is_taken = any(leaf.expr.op == "field" and leaf.expr.text == name for leaf in space.leaves)
    return "item" if is_taken else name  # an argument has the better right to its name


def _binder(space: Space, source: Source, sequences: list[Json]) -> Binder:
    taken = space.rows[0]
    names = UNPACKED.get(source.expr.op, (source.item_name or item_name(space, source.expr, sequences),))
    return Binder(tuple(fresh_name(name, taken) for name in names), fresh_name("i", taken))


def _visible(space: Space, source: Source, view: View) -> list[Entry]:
    """The outer columns that the body may use."""
    keeps_arguments = source.expr.op in (*RANGES, "merged")
    looped = set() if keeps_arguments else {source.expr, *source.expr.args}
    others = [
        leaf
        for leaf in space.leaves
        if leaf.cost == 1
        and leaf.expr not in looped
        and not (leaf.kind == "dict" and any(other.expr.args[:1] == (leaf.expr,) for other in space.leaves))
    ]
    if view != "context":
        return others
    wholes = [leaf for leaf in space.leaves if leaf.expr in looped and is_sequence(leaf.kind)]
    if source.expr.op == "entries":
        values = call("values", *source.expr.args)
        wholes.append(column(values, space.evaluate(values), 2))
    summaries = [
        column(call(op, whole.expr), PRIMITIVES[op].over(whole.values), 2)
        for whole in wholes
        for op in ("length", "sum", "max", "min", "mean", "first")
        if op == "length" or item_kind(whole.kind) in NUMBERS
    ]
    return others + wholes + summaries


def _surroundings(source: Expr, binder: Binder, view: View, kind: str) -> Iterator[tuple[Expr, int]]:
    index, item, blank = var(binder.counter), var(binder.items[0]), const(0 if kind in NUMBERS else "")
    if view == "context":
        yield call("before", source, index), 2
        yield call("after", source, index), 2
        yield call("count", source, item), 2
        yield from ((call(op, source, index, blank), 2) for op in ("previous", "following"))
        return
    yield call("so_far", source, index), 1
    yield call("count", call("so_far", source, index), item), 2
    yield call("previous", source, index, blank), 1
    yield call("previous", source, index, item), 2
    for distance in range(2, MAX_LOOK_BACK + 1):
        if kind in NUMBERS:
            yield call("lagged", source, index, const(distance)), 2 if distance == 2 else 3
        yield call("recent", source, index, const(distance)), 2 if distance <= 4 else 3
