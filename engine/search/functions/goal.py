"""What an expression must give, on some of a space's rows."""

import math
from collections import Counter
from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import repeat
from operator import eq, is_

import numpy as np

from engine.search.functions.bank import Entry, fingerprint
from engine.search.functions.features import Array, as_floats
from engine.search.functions.kinds import NUMBERS, kind_of
from engine.search.functions.language.expressions import BITS_PER_COST, literal_cost
from engine.values import Json, raised_type

PRECISION = 1e-9  # relative; forgives a different order of floating-point operations
MAX_PLACES = 12
ROWS_PER_MISTAKE = 8
ROWS_PER_LABEL = 12


def allowed_mistakes(rows: int) -> int:
    """How many of a table's rows may be wrong, for a rule that the others follow to be its rule."""
    return (rows + 2) // ROWS_PER_MISTAKE


@dataclass(frozen=True)
class Goal:
    rows: tuple[int, ...]
    values: list[Json]
    slack: tuple[float, ...] = ()  # how far off each number may be, as when it is rounded afterwards
    spare: int = 0  # this many of the values may be mistakes, which an answer need not reproduce
    is_noisy: bool = False  # the values may be measurements, so an answer that is only close has merit too

    @cached_property
    def kind(self) -> str:
        """`mixed` unless all the values are of one type."""
        odd = any(value is None or raised_type(value) for value in self.values)
        kind = "mixed" if odd else kind_of(self.values)
        return "mixed" if kind in NUMBERS and not np.isfinite(self.target).all() else kind

    @cached_property
    def raising(self) -> list[int]:
        """The positions of the values that stand for an error."""
        return [n for n, value in enumerate(self.values) if raised_type(value)]

    @cached_property
    def key(self) -> Hashable:
        return self.rows, fingerprint(self.values), self.slack, self.spare

    @cached_property
    def target(self) -> Array:
        return as_floats(self.values)

    @cached_property
    def tolerance(self) -> Array:
        result: Array = np.array(self.slack or 0.0) + PRECISION * np.maximum(1, np.abs(self.target))
        return result

    @cached_property
    def resolution(self) -> float:
        """The last decimal place that any of the numbers uses."""
        scaled = ((places, self.target * 10.0**places) for places in range(MAX_PLACES))
        exact = (places for places, line in scaled if np.allclose(line, np.round(line), 1e-13, 0))
        return 10.0 ** -next(exact, MAX_PLACES)

    @cached_property
    def prices(self) -> Array:
        """Each row's share of the cost of listing the values. A value is spelt out once, and then named."""
        values = self.values
        if self.slack and self.kind in NUMBERS:  # digits below the slack say nothing
            unit = 2 * min(self.slack)
            values = [round(value / unit) for value in values]
        texts = list(map(repr, values))
        counts, spelt = Counter(texts), dict(zip(texts, values))
        shares = {
            text: (listing_cost(spelt[text]) + (count - 1) * math.log2(len(texts) / count) / BITS_PER_COST)
            / count
            for text, count in counts.items()
        }
        return np.array([shares[text] for text in texts], float)

    @cached_property
    def commonest(self) -> int:
        """How many rows have the commonest value."""
        return max(Counter(map(repr, self.values)).values())

    @cached_property
    def has_labels(self) -> bool:
        """Whether the values are so few that they are chosen, and not put together."""
        return ROWS_PER_LABEL * len(set(map(repr, self.values))) <= len(self.values)

    @cached_property
    def worth(self) -> float:
        """The cost of simply listing the values, in the units of an expression's cost."""
        return float(self.prices.sum())

    def wanting(self, values: list[Json]) -> "Goal":
        return Goal(self.rows, values, self.slack, self.spare)

    def only(self, positions: Iterable[int]) -> "Goal":
        chosen = list(positions)
        slack = tuple(self.slack[n] for n in chosen if self.slack)
        spare = min(self.spare, allowed_mistakes(len(chosen)))
        return Goal(tuple(self.rows[n] for n in chosen), [self.values[n] for n in chosen], slack, spare)

    def within(self, slack: float) -> "Goal":
        return Goal(self.rows, self.values, (slack,) * len(self.rows) if slack else (), self.spare)

    def elsewhere(self, rows: tuple[int, ...], values: list[Json]) -> "Goal":
        """A goal on other rows, such as this one's items."""
        return Goal(rows, values).within(max(self.slack, default=0))

    def pick(self, column: list[Json]) -> list[Json]:
        """This goal's rows of a whole column."""
        return column if len(column) == len(self.rows) else [column[row] for row in self.rows]

    def is_determined_by(self, columns: Iterable[Entry]) -> bool:
        """Whether rows that look alike in `columns` all want the same value."""
        seen: dict[str, Json] = {}
        keys = map(repr, zip(*(self.pick(column.values) for column in columns)))
        return all(seen.setdefault(key, value) == value for key, value in zip(keys, self.values))

    def hits(self, results: list[Json]) -> list[bool]:
        if self.kind == "str":
            return list(map(eq, self.values, results))
        if self.kind == "bool":
            return list(map(is_, self.values, results))
        if self.kind == "int" and not self.slack:
            return [wanted == got and type(got) is not bool for wanted, got in zip(self.values, results)]
        return list(map(matches, self.values, results, self.slack or repeat(0.0)))

    def close(self, matrix: Array) -> Array:
        """Which cells of `matrix` hit a numeric goal."""
        result: Array = np.abs(matrix - self.target) <= self.tolerance
        return result


def matches(wanted: Json, result: Json, slack: float = 0.0) -> bool:
    if isinstance(wanted, list):
        return (
            isinstance(result, list)
            and len(wanted) == len(result)
            and all(matches(a, b, slack) for a, b in zip(wanted, result))
        )
    if isinstance(wanted, dict):
        return (
            isinstance(result, dict)
            and wanted.keys() == result.keys()
            and all(matches(wanted[key], result[key], slack) for key in wanted)
        )
    if wanted == result:
        return isinstance(wanted, bool) == isinstance(result, bool)
    if type(wanted) not in (int, float) or type(result) not in (int, float):
        return False
    if not slack and isinstance(wanted, int):
        return False
    return bool(
        max(abs(wanted), abs(result)) < 1e300
        and abs(wanted - result) <= slack + PRECISION * max(1, abs(wanted))
    )


def listing_cost(value: Json) -> float:
    if isinstance(value, list | dict):
        return 1 + sum(map(listing_cost, value.values() if isinstance(value, dict) else value))
    if isinstance(value, str):
        return 1 + len(value)
    return 0.5 if value in (0, 1) else literal_cost(value)
