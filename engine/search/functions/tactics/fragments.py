"""The parts that a list or a text can be put together from, and how to write them one after another."""

from collections.abc import Iterator, Sequence
from functools import reduce
from itertools import groupby
from typing import NamedTuple

from engine.search.functions.kinds import comparable, item_kind
from engine.search.functions.language.expressions import Expr, call, const, literal_cost
from engine.search.functions.language.primitives import FAILED
from engine.search.functions.space import Space
from engine.search.functions.text.assembly import joined
from engine.values import Json


class Fragment(NamedTuple):
    expr: Expr
    values: list[Json]  # a list or a text for each row, or FAILED
    cost: float


def enumerated_fragments(space: Space, kind: str, level: int, count: int) -> Iterator[Fragment]:
    """Sequences of this kind, and single values: as a list of one item, or as a number's digits."""
    for entry in space.entries("text" if kind == "str" else kind, level)[:count]:
        yield Fragment(entry.expr, entry.values, entry.cost)
    space.meter.spend(count * (10 + len(space.rows) // 2))
    for entry in space.entries("int" if kind == "str" else comparable(item_kind(kind)), level)[:count]:
        values = [FAILED if v is FAILED else str(v) if kind == "str" else [v] for v in entry.values]
        yield Fragment(call("str" if kind == "str" else "list", entry.expr), values, entry.cost + 1)


def constant_fragment(value: Json, rows: int) -> Fragment:
    return Fragment(const(value), [value] * rows, literal_cost(value))


def written(parts: Sequence[Fragment], kind: str) -> Expr:
    """Neighbouring constants become one, and so do single items."""

    def form(expr: Expr) -> str:
        return "list" if expr.op == "const" and kind != "str" else expr.op

    merged: list[Expr] = []
    for op, run in groupby((part.expr for part in parts), key=form):
        if op == "const":
            merged.append(const("".join(expr.value for expr in run)))
        elif op == "list":
            items = [item for expr in run for item in expr.args or map(const, expr.value)]
            is_fixed = all(item.op == "const" for item in items)
            merged.append(const([item.value for item in items]) if is_fixed else call("list", *items))
        else:
            merged += run
    return joined(merged) if kind == "str" else reduce(lambda a, b: call("chain", a, b), merged)
