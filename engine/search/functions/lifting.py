"""Gives the enumerator simple comprehensions over the input, so that it can build on them."""

from collections.abc import Iterable, Iterator
from itertools import compress

from engine.search.functions.bank import Entry
from engine.search.functions.kinds import NUMBERS, kind_of
from engine.search.functions.language.expressions import Expr, call, const, negation, pattern
from engine.search.functions.language.primitives import FAILED
from engine.search.functions.scopes import Scope, plain_sources, scope
from engine.search.functions.space import Space
from engine.search.functions.variables import unpack
from engine.values import Json

MAPS, FILTERS, KEYS = 16, 14, 5  # for each sequence
TOKENS = ("[A-Za-z]+", "[aeiou]+")
LEAST_SPELT = 100  # a number so large may be treated as a text of digits


def lift_comprehensions(space: Space) -> None:
    for expr, cost in _as_texts(space):
        space.bank.include(expr, space.evaluate(expr), cost, is_leaf=expr.op == "str")
    for source in plain_sources(space)[:3]:
        if inside := scope(space, source):
            for expr, values, cost in _comprehensions(space, inside):
                made = unpack(
                    expr, values, source.cost + cost, is_tuple=None if expr.op.endswith("_by") else False
                )
                for entry in made:
                    space.bank.include(entry.expr, entry.values, entry.cost, is_leaf=False)


def _as_texts(space: Space) -> Iterator[tuple[Expr, int]]:
    """The runs of letters in the first text, and the digits of the first number."""
    arguments = [leaf for leaf in space.leaves if leaf.cost == 1 and leaf.kind != "dict"]
    for leaf in arguments[:1] if len(arguments) <= 2 else ():
        if leaf.kind == "str":
            yield from ((call("find_all", leaf.expr, pattern(regex)), 3) for regex in TOKENS)
        elif leaf.kind == "int" and any(type(n) is int and abs(n) >= LEAST_SPELT for n in leaf.values):
            yield call("str", leaf.expr), 2 if "str" in space.literals.types else 3


def _comprehensions(space: Space, inside: Scope) -> Iterator[tuple[Expr, list[Json], int]]:
    """With their values, which for a map or a filter are those of the inner bank, regrouped."""

    def known(lists: Iterable[Json]) -> list[Json]:
        space.meter.spend(len(inside.inner.rows))
        return [
            each if isinstance(given, list | str) else FAILED
            for each, given in zip(lists, inside.source.items)
        ]

    def simple(slot: str) -> list[Entry]:
        entries = inside.inner.entries(slot, 0)
        return [e for e in entries if e.cost <= 3 and e.expr != inside.item and FAILED not in e.values]

    is_text = kind_of(inside.source.items) == "str"
    bodies, items = simple("any"), inside.regroup(inside.inner.evaluate(inside.item))
    for body in bodies[:MAPS]:
        yield inside.each(body.expr), known(inside.regroup(body.values)), body.cost
    for test in simple("bool")[:FILTERS]:
        for keep, flags in ((test.expr, test.values), (negation(test.expr), [not v for v in test.values])):
            kept, parts = inside.each(inside.item, keep), map(compress, items, inside.regroup(flags))
            expr = call("join", kept, const("")) if is_text else kept
            yield expr, known(map("".join if is_text else list, parts)), test.cost
    if len(inside.binder.items) == 1 and not is_text:
        for key in [body for body in bodies if body.kind in (*NUMBERS, "str") and body.cost <= 2][:KEYS]:
            for op in ("max_by", "min_by", "sort_by", "sort_down_by"):
                yield (expr := inside.keyed(op, key.expr)), space.evaluate(expr), key.cost + 1
