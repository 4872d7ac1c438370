"""Grows tariffs and formulas for one goal, with a wider beam at each level, and writes the best down."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from engine.search.functions.attempt import Attempt
from engine.search.functions.curves.algebra import simplified
from engine.search.functions.curves.finishing import is_hopeful, programs, tight_programs
from engine.search.functions.curves.fitting import Fit, fitted
from engine.search.functions.curves.formulas import LINKS, Formulas, relative
from engine.search.functions.curves.growth import FULL_ROUNDS, Growth
from engine.search.functions.curves.model import Node, places, power
from engine.search.functions.curves.table import table_of
from engine.search.functions.curves.tariffs import Tariffs
from engine.search.functions.language.expressions import Expr


class Effort(NamedTuple):
    width: int  # of the beam
    growths: int  # how many of the most promising are widened
    steps: int  # for each


EFFORTS = (
    Effort(1, 0, 1_000_000),
    Effort(3, 2, 1_300_000),
    Effort(6, 1, 2_000_000),
    Effort(6, 0, 0),
    Effort(16, 3, 15_000_000),
)
TARIFFS = 0  # in place of a formula's link
LEAST_PRECISION = 0.7  # in nats: a growth is given up unless its first moves halve the errors
WIDER_PRECISION = 1.5  # and no more are tried unless one has explained this much
EXACT_PRECISION = 5  # with less, the outputs are so coarse that many models are within a step
LEAST_SAVING = 8  # in nats, for a fit to be written down
ROWS_PER_UNKNOWN = 8  # an exact fit with more unknowns than this allows may be a patchwork
EXACT_SHARE = 0.25  # of the rows beyond the unknowns
FEW_UNKNOWNS = 4
WRONG_SHARE = 0.03  # a rule that misses more of the rows may lack a part


class CurveSearch:
    def __init__(self, attempt: Attempt) -> None:
        self._attempt, self._table = attempt, table_of(attempt)
        self._is_done = not self._table.columns and len(self._table.keys) < 2
        self._level = -1
        self._growths: dict[int, Growth] = {}  # by link
        self._finished: set[tuple[int, str]] = set()

    def advance(self, level: int) -> Iterator[Expr]:
        while self._level < level and not self._is_done:
            self._level += 1
            for link, effort in self._plan():
                yield from self._grow(link, effort)
                if self._is_done:
                    return
            # A patchwork is slow to write down, so it waits until every kind of model has had its turn.
            for link, growth in self._growths.items():
                if is_hopeful(growth.best) and not self._is_done:
                    yield from self._finish(growth.best, link)
            if self._attempt.goal.is_noisy and not self._is_done:
                yield from self._approximations()

    def _plan(self) -> Iterator[tuple[int, Effort]]:
        table = self._table
        plain, *others = [link for link in LINKS if link == 1 or table.target.min() > 0]
        if not table.columns:
            links = [TARIFFS]
        elif table.grid.places == 0:  # whole outputs of a program are seldom those of a formula
            links = [TARIFFS, plain] if self._level or self._attempt.goal.spare else [TARIFFS]
        else:
            links = [TARIFFS, plain] if table.grid.places in (1, 2) or table.keys else [plain, TARIFFS]
            links += others[: 1 + self._level]
        for n, link in enumerate(links):
            if link not in self._growths and (n < 2 or self._is_promising()):
                yield link, EFFORTS[0]
                if link == TARIFFS and self._is_partly_right(self._growths[link].best):
                    yield link, EFFORTS[1]
        effort = EFFORTS[self._level]
        if self._is_promising():
            likeliest = sorted(self._growths, key=self._length)[: effort.growths]
            yield from ((link, effort) for link in likeliest if not self._only_follows_a_trend(link))

    def _only_follows_a_trend(self, link: int) -> bool:
        """Any function of integers has a trend. A tariff in integers is also exact on a stretch of rows."""
        table, fit = self._table, self._growths[link].best
        if table.grid.places != 0 or any((column.values % 1).any() for column in table.columns):
            return False
        exact = int((np.abs(fit.errors) <= fit.table.grid.step / 2).sum()) - fit.unknowns
        return exact < EXACT_SHARE * (len(table.target) - fit.unknowns)

    def _is_partly_right(self, fit: Fit) -> bool:
        """A simple model that is exact on most rows is of the right kind, and only lacks a part."""
        is_exact = np.abs(fit.errors) <= self._table.grid.step / 2
        return _is_simple(fit) and is_exact.mean() > 0.5 and fit.precision > EXACT_PRECISION

    def _is_promising(self) -> bool:
        return max(growth.best.precision for growth in self._growths.values()) >= WIDER_PRECISION

    def _length(self, link: int) -> float:
        """Of the best description so far, in a measure that does not depend on the link."""
        best = self._growths[link].best
        return best.length + float(np.log(best.table.spread * best.table.shape / best.table.floor).sum())

    def _grow(self, link: int, effort: Effort) -> Iterator[Expr]:
        if link not in self._growths:
            table = self._table
            self._growths[link] = Growth(Formulas(table, link) if link else Tariffs(table))
        growth = self._growths[link]
        for fit in growth.improvements(effort.width, LEAST_PRECISION, effort.steps):
            if (np.abs(fit.errors) <= 1.5 * np.maximum(fit.table.grid.step, fit.table.grid.unit)).all():
                yield from self._finish(fit, link)
            if self._is_done:
                return
        if is_hopeful(growth.best) and _is_simple(growth.best):
            yield from self._finish(growth.best, link)

    def _approximations(self) -> Iterator[Expr]:
        """The nearest model, and the plain product of powers, which may win for being short."""
        link = min(self._growths, key=self._length)
        yield from self._finish(self._growths[link].best, link)
        if 1 in self._growths:
            yield from self._finish(self._growths[1].first, 1)
        # Enough digits make many a wrong form fit, so the wider beam has its turn first.
        if self._level and is_hopeful(fit := self._growths[link].best) and not self._is_done:
            yield from tight_programs(self._unlinked(fit, link), self._attempt, is_tariff=link == TARIFFS)

    def _unlinked(self, fit: Fit, link: int) -> Fit:
        """A fit to a power of the outputs, as one to the outputs."""
        if link in (TARIFFS, 1):
            return fit
        table = relative(self._table)
        weights = fit.weights(table.focus) * fit.table.shape / table.shape
        return fitted(simplified(power(fit.model, 1 / link)), table, FULL_ROUNDS, weights)

    def _finish(self, fit: Fit, link: int) -> Iterator[Expr]:
        if fit.length > -LEAST_SAVING or (link, fit.model.form) in self._finished:
            return
        self._finished.add((link, fit.model.form))
        fit = self._unlinked(fit, link)
        goal, rows = self._attempt.goal, len(self._table.target)
        allowed = min(goal.spare, 1 + WRONG_SHARE * rows) + len(goal.rows) - rows
        for program in programs(fit, self._attempt, is_tariff=link == TARIFFS):
            yield program
            # A near miss by a cent is no rule with wrong rows, and a better form may be still to come.
            if self._attempt.hits[program].count(False) <= allowed and not self._misrounds(program):
                self._is_done |= _is_simple(fit) and not _tabulates_a_quantity(fit.model)

    def _misrounds(self, program: Expr) -> bool:
        return self._attempt.measure.misrounds(self._attempt.measure.describe(program))


def _is_simple(fit: Fit) -> bool:
    return fit.unknowns <= max(FEW_UNKNOWNS, len(fit.errors) / ROWS_PER_UNKNOWN)


def _tabulates_a_quantity(model: Node) -> bool:
    """Zones 1, 2 and 3 may well have a table. Terms of 12, 24 and 60 months are more likely in a formula."""
    uses = Counter(node.column for _, node in places(model) if node.column)
    # A term for each of a column's values, but for one, is a table too.
    if any(count > 2 and count >= len(np.unique(column.values)) - 1 for column, count in uses.items()):
        return True
    labels = [key.labels for _, node in places(model) for key in node.keys if key.size > 2 and key.labels]
    return any(type(each[0]) is int and each[-1] - each[0] >= len(each) for each in labels)
