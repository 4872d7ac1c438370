"""The one measure that ranks programs: the length of a program, plus that of the rows it does not explain.

Take 100 rows whose outputs cost 5 each to list, 500 in all. A formula of cost 9 that misses one row has the
length 9 + 6 (it is not exact) + 3 (which row) + 5 (that row's output) = 23. A branch for that row does not
help: a row that is alone in its branch was copied, not explained, so it is still paid for.
"""

import math
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import takewhile
from operator import eq
from typing import NamedTuple

import numpy as np

from engine.search.functions.constants import scalars
from engine.search.functions.features import Array, as_floats
from engine.search.functions.goal import Goal, listing_cost
from engine.search.functions.kinds import NUMBERS, is_sequence
from engine.search.functions.language.expressions import (
    BITS_PER_COST,
    Expr,
    cost,
    free_variables,
    literal_cost,
    walk,
)
from engine.search.functions.pruning import TABLES, has_cases, prunings
from engine.values import Json

DOUBT = 6  # the cost of saying that a program is not the whole truth
MARGIN = 3  # a program that saves this much on listing the outputs is unlikely to be an accident
ACCIDENT = 18  # an exact formula that costs this much more than the outputs could have fitted any
PATCHWORK = 1.6  # cases that are this many times as long as a near miss and its errors are no rule
INEXACT_COST = 5  # for reaching integers through floating point
ROWS_PER_LONE_ROW = 50  # with more lone rows than this, new inputs are likely to need further branches
FINEST = 1e-6  # relative; no measurement is taken to be more precise
NO_ROWS: Mapping[int, float] = {}


class Description(NamedTuple):
    """A program, with what it takes to complete it to the goal's values. Rows are positions in the goal."""

    expr: Expr
    length: float
    wrong: tuple[int, ...]
    lone: tuple[int, ...] = ()  # right, but only thanks to a branch or a table entry of their own
    blur: float = 0.0  # the part of the length that mends errors within the goal's slack

    @property
    def is_clean(self) -> bool:
        return not self.wrong and not self.lone and self.blur < MARGIN


def naming_cost(count: int, rows: int) -> float:
    """The cost of saying which `count` of `rows` are meant."""
    ways = math.lgamma(rows + 1) - math.lgamma(count + 1) - math.lgamma(rows - count + 1)
    return ways / math.log(2) / BITS_PER_COST


class Measure:
    def __init__(
        self,
        goal: Goal,
        run: Callable[[Expr], list[Json]],
        check: Callable[[list[Json]], list[bool]] | None = None,
    ) -> None:
        """`run` gives a program's result for each of the goal's rows, and `check` says which are right."""
        self.goal, self.run = goal, run
        self._check = check or goal.hits
        self._hits: dict[Expr, list[bool]] = {}

    def hits(self, expr: Expr) -> list[bool]:
        if expr not in self._hits:
            self._hits[expr] = self._check(self.run(expr))
        return self._hits[expr]

    def describe(self, expr: Expr, lone: Mapping[int, float] = NO_ROWS) -> Description:
        """`lone` has the price of each row that is right only thanks to a part of its own."""
        goal = self.goal
        wrong = tuple(row for row, hit in enumerate(self.hits(expr)) if not hit)
        length = cost(expr) + self.stored_text(expr)
        if not wrong and goal.kind == "int" and not goal.slack and float in map(type, self.run(expr)):
            length += INEXACT_COST
        if wrong or lone:
            length += DOUBT + naming_cost(len(wrong) + len(lone), len(goal.rows))
            length += self._mending(expr, wrong) + sum(lone.values())
        blur = (
            float(np.delete(self._error_prices(expr), wrong).sum()) if goal.is_noisy and goal.slack else 0.0
        )
        return Description(expr, length + blur, wrong, tuple(sorted(lone)), blur)

    def examine(self, expr: Expr) -> tuple[Description, list[Expr]]:
        """The full description, which takes longer, and `expr` without each part that serves one row."""
        hits, simpler = self.hits(expr), []
        lone = {row: float(self.goal.prices[row]) for row in self._alone_in_tables(expr) if hits[row]}
        for pruned, is_guard in prunings(expr):
            lost = [row for row, (had, has) in enumerate(zip(hits, self.hits(pruned))) if had and not has]
            if len(lost) <= (not is_guard):
                lone.update((row, max(lone.get(row, 0), self._mending(pruned, lost))) for row in lost)
                simpler.append(pruned)
        return self.describe(expr, lone), simpler

    def errors(self, expr: Expr) -> Array:
        """For a numeric goal, how far off each result is; NaN where it is not a number."""
        results = [value if type(value) in (int, float) else None for value in self.run(expr)]
        errors: Array = as_floats(results) - self.goal.target
        return errors

    def saving(self, found: Description) -> float:
        """How much shorter it is than a list of the values, to the precision that the goal asks for."""
        return self.goal.worth - found.length + found.blur

    def is_rule(self, found: Description) -> bool:
        """Whether it is a better answer than "no rule found", which costs DOUBT and a list of the values."""
        if len(found.wrong) > self.goal.spare:
            return False
        return self.saving(found) > -(DOUBT if found.wrong or has_cases(found.expr) else ACCIDENT)

    def pays(self, found: Description) -> bool:
        """Whether it is a rule that saves too much to be an accident."""
        is_general = ROWS_PER_LONE_ROW * len(found.lone) <= len(self.goal.rows)
        is_right = len(found.wrong) <= self.goal.spare and not self.misrounds(found)
        return is_general and is_right and self.saving(found) >= MARGIN

    def misrounds(self, found: Description) -> bool:
        """Whether most of its misses are by one in the last decimal, which is its fault and not the rows'."""
        if self.goal.kind != "float" or not found.wrong or self.goal.resolution >= 1:
            return False
        sizes = np.abs(self.errors(found.expr)[list(found.wrong)])
        return bool(np.median(sizes) < 1.5 * self.goal.resolution)

    def stored_text(self, expr: Expr) -> float:
        """Wording is cheap in `cost`, to be found early. Here it costs as much as in a list of the values."""
        if not self._wording:
            return 0
        constants = {node for node in walk(expr) if node.op == "const"}
        texts = [text for node in constants for text in scalars(node.value) if isinstance(text, str)]
        return sum(
            listing_cost(text) - literal_cost(text) for text in texts if text[2:] and text in self._wording
        )

    @cached_property
    def _wording(self) -> str:
        if self.goal.kind in (*NUMBERS, "bool"):
            return ""
        return "\0".join(dict.fromkeys(text for text in scalars(self.goal.values) if isinstance(text, str)))

    def _mending(self, expr: Expr, rows: Sequence[int]) -> float:
        """The cost of putting these rows right. If they are many, only measurements count as near."""
        goal, is_few = self.goal, len(rows) <= max(1, self.goal.spare)
        if goal.kind in NUMBERS and (is_few or goal.is_noisy):
            return float(self._error_prices(expr)[list(rows)].sum())
        if is_sequence(goal.kind) and is_few:
            results = self.run(expr)
            return float(
                sum(min(goal.prices[row], edit_cost(results[row], goal.values[row])) for row in rows)
            )
        return float(goal.prices[list(rows)].sum())

    def _error_prices(self, expr: Expr) -> Array:
        """For each row, the cost of listing the error or else the value. So near numbers get credit."""
        errors = np.abs(self.errors(expr))
        resolution = np.maximum(self.goal.resolution, FINEST * np.abs(self.goal.target))
        result: Array = np.fmin(self.goal.prices, np.log2(1 + 2 * errors / resolution) / BITS_PER_COST)
        return result

    def _alone_in_tables(self, expr: Expr) -> Iterator[int]:
        for node in dict.fromkeys(walk(expr)):
            is_table = node.op in TABLES and node.args[0].op == "const"
            if is_table and free_variables(node.args[1]) <= free_variables(expr):
                table, keys = node.args[0].value, self.run(node.args[1])
                counts = Counter(map(repr, keys))
                for row, key in enumerate(keys):
                    is_listed = isinstance(table, list) or (isinstance(key, str) and key in table)
                    if counts[repr(key)] == 1 and is_listed:
                        yield row


def edit_cost(result: Json, wanted: Json) -> float:
    """The cost of turning one text or list into another, by replacing one stretch of it."""
    if type(result) is not type(wanted):
        return math.inf
    start = _shared_length(result, wanted)
    end = _shared_length(result[start:][::-1], wanted[start:][::-1])
    return naming_cost(2, len(result) + 2) + listing_cost(wanted[start : len(wanted) - end])


def _shared_length(first: Json, second: Json) -> int:
    return sum(1 for _ in takewhile(bool, map(eq, first, second)))
