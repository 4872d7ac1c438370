"""A numeric goal as arrays: the columns that may explain it, and the precision of its outputs."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from itertools import combinations, product

import numpy as np

from engine.search.functions.attempt import Attempt
from engine.search.functions.bank import Entry
from engine.search.functions.features import Array, as_floats
from engine.search.functions.kinds import DATE, NUMBERS
from engine.search.functions.language.expressions import Expr, call
from engine.search.functions.language.primitives import PRIMITIVES
from engine.search.functions.meter import Meter
from engine.values import Json

MAX_LABELS = 60
MAX_NUMBERED_LABELS = 10  # an integer column with so few values may be a code, such as a zone
ROWS_PER_LABEL = 2.5
FULL_DIGITS = 12  # outputs with this many significant digits were not rounded
ODD_SHARE = 0.03  # of the outputs may be off the grid, being wrong
COARSE_UNITS = (1000, 500, 100, 50, 10, 5, 1, 0.5, 0.25, 0.1, 0.05)
LEAST_COARSE_VALUES = 8


@dataclass(frozen=True, eq=False)
class Column:
    expr: Expr
    values: Array
    ends: tuple["Column", ...] = ()  # of a difference


@dataclass(frozen=True, eq=False)
class Key:
    """Sorts the rows into groups, by a label or by the bands of a number."""

    expr: Expr
    codes: Array  # the group of each row
    labels: tuple[Json, ...] = ()
    values: Array | None = None  # of the number
    edges: tuple[float, ...] = ()  # each band but the last ends at one of these, inclusive

    @property
    def size(self) -> int:
        return len(self.labels) or len(self.edges) + 1

    def with_edges(self, *edges: float) -> "Key":
        assert self.values is not None
        return bands(self.expr, self.values, tuple(sorted(set(edges))))


def bands(expr: Expr, values: Array, edges: tuple[float, ...]) -> Key:
    return Key(expr, np.searchsorted(edges, values), values=values, edges=edges)


@dataclass(frozen=True)
class Grid:
    """The values that the outputs could have been rounded to."""

    step: Array  # for each row
    places: int | None = None
    digits: int | None = None  # significant ones; only one of these two is set
    unit: float = 0  # the outputs are `offset` plus multiples of this, as cash prices are
    offset: float = 0


@dataclass(frozen=True)
class Table:
    columns: list[Column]  # the likeliest to matter first
    keys: list[Key]
    target: Array
    grid: Grid
    meter: Meter
    shape: Array  # errors are expected to be in proportion to this
    focus: float  # the share of the rows that a fit attends to
    calendar: tuple[Column, ...] = ()  # days and weekdays, which have thresholds but are no amounts

    @cached_property
    def floor(self) -> Array:
        """Errors smaller than this are all alike."""
        result: Array = self.grid.step / 10
        return result

    @cached_property
    def spread(self) -> float:
        """The typical error of a constant, in units of `shape`."""
        gaps = np.abs(self.target - np.median(self.target)) / self.shape
        return float(np.sort(gaps)[int(0.9 * len(gaps))] or gaps.max())


def table_of(attempt: Attempt, columns: list[Column] | None = None) -> Table:
    """Rows with a gap in a column are left out, if they are few; otherwise the column is."""
    goal = attempt.goal
    leaves = [leaf._replace(values=goal.pick(leaf.values)) for leaf in attempt.space.leaves]
    attempt.space.meter.spend(len(goal.rows) * (20 + len(leaves)))
    keep = np.isfinite(goal.target)
    usable = []
    for column in _numbers(leaves) if columns is None else columns:
        known = keep & np.isfinite(column.values)
        if len(known) - known.sum() <= goal.spare or (known == keep).all():
            keep = known
            usable.append(column)
    rows = np.flatnonzero(keep).tolist()
    target = goal.target[keep]
    return Table(
        [Column(each.expr, each.values[keep]) for each in usable if len(set(each.values[keep])) > 1],
        [key for leaf in leaves if (key := _key(leaf, rows))],
        target,
        grid_of(target, np.array(goal.slack)[keep] if goal.slack else 0),
        attempt.space.meter,
        shape=np.ones(len(target)),
        focus=0.5,
        calendar=tuple(_calendar(leaves, keep)),
    )


def _numbers(leaves: list[Entry]) -> Iterator[Column]:
    days = []
    for leaf in leaves:
        if leaf.expr.op == "day_count":
            days.append(Column(leaf.expr, as_floats(leaf.values)))
        elif leaf.kind in NUMBERS:
            yield Column(leaf.expr, as_floats(leaf.values))
        elif leaf.kind == "str" and DATE.fullmatch(str(leaf.values[0])):
            numbers = as_floats(PRIMITIVES["day_number"].over(leaf.values))
            days.append(Column(call("day_number", leaf.expr), numbers))
    days.sort(key=lambda day: float(np.nanmean(day.values)))
    for earlier, later in combinations(days[:3], 2):
        yield Column(call("subtract", later.expr, earlier.expr), later.values - earlier.values)


def _calendar(leaves: list[Entry], keep: Array) -> Iterator[Column]:
    dates = [leaf for leaf in leaves if leaf.kind == "str" and DATE.fullmatch(str(leaf.values[0]))]
    for leaf, op in product(dates[:2], ("day_number", "weekday")):
        yield Column(call(op, leaf.expr), as_floats(PRIMITIVES[op].over(leaf.values))[keep])


def _key(leaf: Entry, rows: list[int]) -> Key | None:
    values = [leaf.values[row] for row in rows]
    if leaf.kind not in ("bool", "str", "int") or len(set(map(type, values))) > 1:
        return None
    labels = sorted(set(values))
    most = MAX_NUMBERED_LABELS if leaf.kind == "int" else MAX_LABELS
    if not 2 <= len(labels) <= min(most, len(rows) / ROWS_PER_LABEL):
        return None
    return Key(leaf.expr, np.array(list(map(labels.index, values))), tuple(labels))


def grid_of(target: Array, slack: Array | float = 0) -> Grid:
    """Decimal places or significant digits, whichever leaves less room between the outputs."""
    written = [Decimal(f"{value:.{FULL_DIGITS}g}").normalize() for value in target.tolist()]
    usual = len(target) - 1 - int(ODD_SHARE * len(target))
    digits = sorted(len(each.as_tuple().digits) for each in written)[usual]
    places = max(0, sorted(-int(each.as_tuple().exponent) for each in written)[usual])
    magnitudes = np.array([each.adjusted() if each else -places for each in written])
    by_digits = 10.0 ** (magnitudes - digits + 1)
    if digits >= FULL_DIGITS - 1:
        size = np.abs(target) + np.median(np.abs(target))
        return Grid(np.maximum(size * 10.0**-FULL_DIGITS, 2 * slack))
    if digits > 1 and _is_likelier(by_digits, written, places) and np.ptp(magnitudes) > 0:
        coarse = _coarse(target, places)
        if coarse[0] == 10.0**-places or np.log10(by_digits / coarse[0]).sum() > 0:
            return Grid(np.maximum(by_digits, 2 * slack), digits=digits)
    return Grid(
        np.maximum(np.full(len(target), 10.0**-places), 2 * slack), places, None, *_coarse(target, places)
    )


def _is_likelier(steps: Array, written: list[Decimal], places: int) -> bool:
    """Whether `steps` account for the outputs' last digits better than a number of places does."""
    longer = sum(-int(each.as_tuple().exponent) > places for each in written)
    return bool((np.log10(steps) + places).sum() + 3 * longer > 1.5)


def _coarse(target: Array, places: int) -> tuple[float, float]:
    step = 10.0**-places
    distinct = np.unique(target)
    for unit in COARSE_UNITS if len(distinct) >= LEAST_COARSE_VALUES else ():
        if unit > step and (steps := round(unit / step)) * step == round(unit, places):
            rest, count = Counter((np.rint(distinct / step) % steps).tolist()).most_common(1)[0]
            if count >= (1 - ODD_SHARE) * len(distinct):
                return unit, round((rest - steps if 2 * rest > steps else rest) * step, places)
    return step, 0
