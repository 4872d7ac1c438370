"""Runs many expressions on the same rows, a column at a time, and computes the parts that they share once."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from engine.search.functions.language.evaluate import Variables, evaluate
from engine.search.functions.language.expressions import Expr, walk
from engine.search.functions.language.primitives import FAILED, PRIMITIVES
from engine.values import Json

MAX_CELLS = 2_000_000  # beyond this, columns are computed again and not kept


class Column(NamedTuple):
    values: list[Json]
    may_raise: bool  # on purpose, which is a value here, and must not be passed on as one


class Columns:
    def __init__(self, rows: list[Variables], charge: Callable[[Expr, bool], None] | None = None) -> None:
        """`charge` is told of each expression that is computed, and whether that went row by row."""
        self._rows, self._charge = rows, charge
        self._known: dict[Expr, Column] = {}

    def of(self, expr: Expr) -> list[Json]:
        """The value of `expr` for each row, or FAILED."""
        return self._column(expr).values

    def _column(self, expr: Expr) -> Column:
        if (found := self._known.get(expr)) is None:
            whole = self._from_parts(expr)
            if self._charge:
                self._charge(expr, whole is None)
            found = whole or Column(evaluate(expr, self._rows), any(n.op == "raise" for n in walk(expr)))
            first = next((value for value in found.values if value is not FAILED), None)
            if len(self._known) * len(self._rows) < MAX_CELLS and not isinstance(first, Iterator):
                self._known[expr] = found
        return found

    def _from_parts(self, expr: Expr) -> Column | None:
        if expr.op == "const":
            return Column([expr.value] * len(self._rows), False)
        if expr.op not in PRIMITIVES and expr.op not in ("if", "and", "or"):
            return None
        parts = [self._column(arg) for arg in expr.args]
        columns, may_raise = [part.values for part in parts], any(part.may_raise for part in parts)
        if expr.op in PRIMITIVES:
            return None if may_raise else Column(PRIMITIVES[expr.op].over(*columns), False)
        if parts[0].may_raise:
            return None
        tests, last = columns[0], columns[-1]
        thens, otherwises = {"if": columns[1:], "and": (last, tests), "or": (tests, last)}[expr.op]
        chosen = [
            FAILED if test is FAILED else a if test else b for test, a, b in zip(tests, thens, otherwises)
        ]
        return Column(chosen, may_raise)
