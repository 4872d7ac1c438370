"""A chain of operations from one variable, and its results on a few examples."""

from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from engine.search.functions.language.expressions import (
    INPUT,
    TRUE,
    Binder,
    Expr,
    call,
    const,
    cost,
    pattern,
    var,
)
from engine.search.functions.language.primitives import FAILED, PRIMITIVES
from engine.values import Json

TOKEN = var("token")


class Pattern(str):
    """An argument that is a regular expression or a date format, and not plain text."""


class Link(NamedTuple):
    """A primitive with all its arguments but the first."""

    op: str
    args: tuple[Json, ...] = ()
    bias: float = 0  # decides between readings that cost about the same; lower is likelier
    is_mapped: bool = False  # it applies to each item of a list

    def on(self, subject: Expr) -> Expr:
        if self.is_mapped:
            body = self._replace(is_mapped=False).on(TOKEN)
            return Expr("each", (subject, body, TRUE), Binder((TOKEN.text,)).text)
        literals = (pattern(str(arg)) if isinstance(arg, Pattern) else const(arg) for arg in self.args)
        return call(self.op, subject, *literals)

    def of(self, value: Json) -> Json:
        if not self.is_mapped:
            return PRIMITIVES[self.op].apply_safely((value, *self.args))
        items = [FAILED] if value is FAILED else self._replace(is_mapped=False).over(value)
        return FAILED if FAILED in items else items

    def over(self, values: list[Json]) -> list[Json]:
        if self.is_mapped:
            return list(map(self.of, values))
        return PRIMITIVES[self.op].over(values, *[[arg] * len(values) for arg in self.args])


Step = tuple[Link, ...]


def link(op: str, *args: Json, bias: float = 0) -> Link:
    return Link(op, args, bias)


@lru_cache(maxsize=8192)
def price_of(each: Link) -> float:
    return cost(each.on(INPUT)) - cost(INPUT) + each.bias


def result_of(step: Iterable[Link], value: Json) -> Json:
    for each in step:
        value = each.of(value)
    return value


class Column(NamedTuple):
    """Its expression is built only on demand, since few columns end up in a program."""

    root: Expr
    values: list[Json]  # one for each example, the anchor first
    price: float = 1
    links: Step = ()
    setup: float = 0  # the price of `root`, where a program pays it once however often it is used

    @property
    def expr(self) -> Expr:
        expr = self.root
        for each in self.links:
            expr = each.on(expr)
        return expr

    def then(self, *links: Link) -> "Column":
        values, price = self.values, self.price
        for each in links:
            values, price = each.over(values), price + price_of(each)
        return Column(self.root, values, price, (*self.links, *links), self.setup)

    def shared(self, bias: float = 0) -> "Column":
        """This as a value that is computed once, and then read in several ways."""
        return Column(self.expr, self.values, 0, (), self.setup + self.price + bias)


def combined(op: str, *columns: Column) -> Column:
    values = PRIMITIVES[op].over(*(column.values for column in columns))
    price = PRIMITIVES[op].cost + sum(column.price + column.setup for column in columns)
    return Column(call(op, *(column.expr for column in columns)), values, price)


def distinct(columns: Iterable[Column]) -> list[Column]:
    """The cheapest of each group with the same values, cheapest first."""
    kept: dict[tuple[Json, ...], Column] = {}
    for column in sorted(columns, key=lambda column: column.price + column.setup):
        kept.setdefault(tuple(column.values), column)
    return list(kept.values())
