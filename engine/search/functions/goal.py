"""What an expression must give, on some of a space's rows."""

import math
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import repeat

import numpy as np

from engine.search.functions.bank import fingerprint
from engine.search.functions.features import Array, as_floats
from engine.search.functions.kinds import NUMBERS, kind_of
from engine.search.functions.language.expressions import BITS_PER_COST, literal_cost
from engine.values import Json, raised_type

PRECISION = 1e-9  # relative; forgives a different order of floating-point operations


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
    def key(self) -> tuple[tuple[int, ...], bytes, tuple[float, ...]]:
        return self.rows, fingerprint(self.values), self.slack

    @cached_property
    def target(self) -> Array:
        return as_floats(self.values)

    @cached_property
    def tolerance(self) -> Array:
        result: Array = np.array(self.slack or 0.0) + PRECISION * np.maximum(1, np.abs(self.target))
        return result

    @cached_property
    def worth(self) -> float:
        """The cost of simply listing the values, in the units of an expression's cost."""
        values = self.values
        if self.slack and self.kind in NUMBERS:  # digits below the slack say nothing
            values = [round(value / (2 * slack)) for value, slack in zip(values, self.slack)]
        texts = list(map(repr, values))
        counts = Counter(texts)
        firsts = sum(map(_listing_cost, dict(zip(texts, values)).values()))
        repeats = sum((count - 1) * math.log2(len(texts) / count) for count in counts.values())
        return firsts + repeats / BITS_PER_COST

    def wanting(self, values: list[Json]) -> "Goal":
        return Goal(self.rows, values, self.slack)

    def only(self, positions: Iterable[int]) -> "Goal":
        chosen = list(positions)
        slack = tuple(self.slack[n] for n in chosen if self.slack)
        return Goal(tuple(self.rows[n] for n in chosen), [self.values[n] for n in chosen], slack)

    def within(self, slack: float) -> "Goal":
        return Goal(self.rows, self.values, (slack,) * len(self.rows) if slack else ())

    def elsewhere(self, rows: tuple[int, ...], values: list[Json]) -> "Goal":
        """A goal on other rows, such as this one's items."""
        return Goal(rows, values).within(max(self.slack, default=0))

    def pick(self, column: list[Json]) -> list[Json]:
        """This goal's rows of a whole column."""
        return column if len(column) == len(self.rows) else [column[row] for row in self.rows]

    def hits(self, results: list[Json]) -> list[bool]:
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


def _listing_cost(value: Json) -> float:
    if isinstance(value, list | dict):
        return 1 + sum(map(_listing_cost, value.values() if isinstance(value, dict) else value))
    if isinstance(value, str):
        return 1 + len(value)
    return 0.5 if value in (0, 1) else literal_cost(value)
