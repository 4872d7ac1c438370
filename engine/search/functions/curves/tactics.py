"""The tactic that fits tariffs and formulas, with a wider search at each level."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from engine.search.functions.attempt import Attempt
from engine.search.functions.curves.algebra import simplified
from engine.search.functions.curves.finishing import is_hopeful, programs
from engine.search.functions.curves.fitting import Fit, fitted
from engine.search.functions.curves.formulas import LINKS, Formulas, linked, relative
from engine.search.functions.curves.growth import FULL_ROUNDS, Growth
from engine.search.functions.curves.model import number, power, product, total, variable
from engine.search.functions.curves.table import Column, Table, table_of
from engine.search.functions.curves.tariffs import Tariffs
from engine.search.functions.language.expressions import Expr

WIDTHS = (1, 3, 6, 6, 16)  # of the beam, by level
STEPS = (1_000_000, 1_500_000, 2_500_000, 0, 30_000_000)  # for one search, by level
LEAST_PRECISION = 0.7  # in nats: a search is given up unless its first moves halve the errors
WIDER_PRECISION = 2.0  # and is not widened unless it has explained this much
LEAST_SAVING = 8  # in nats, for a fit to be written down
LEAST_ROWS = 6
LEAST_SHARE = 0.7  # of the table's rows; the fits are robust, so parts of it need none of their own
LEAST_AMOUNT = 100  # an inner goal of smaller integers is an index or a count
LEAST_OUTPUTS = 3
ROWS_PER_UNKNOWN = 8  # an exact fit with more unknowns than this allows may be a patchwork
WRONG_SHARE = 0.03
LINKS_AT_FIRST = 2


def curves(attempt: Attempt) -> Iterator[Expr]:
    goal, space = attempt.goal, attempt.space
    is_most = len(goal.rows) >= LEAST_SHARE * len(space.rows) and not space.nesting and not space.is_derived
    if not is_most or (attempt.depth and (attempt.depth > 1 or attempt.level or goal.slack)):
        return
    if attempt.depth and goal.kind == "int" and max(goal.values) < LEAST_AMOUNT:
        return
    if attempt.best and attempt.best.is_clean and attempt.has_paid and attempt.level:
        return
    if len(goal.rows) >= LEAST_ROWS and len(set(goal.values)) >= LEAST_OUTPUTS:
        yield from space.once(("curves", goal.key), lambda: _Search(attempt)).advance()


def line_through(attempt: Attempt, column: Column) -> Iterator[Expr]:
    """Programs for the outputs as a multiple of `column` plus a constant."""
    table = replace(table_of(attempt, [column]), keys=[])
    for amount in map(variable, table.columns):
        model = total(product(number(0), amount), number(0))
        yield from programs(fitted(model, table, FULL_ROUNDS, table.shape), attempt, is_tariff=True)


class _Search:
    def __init__(self, attempt: Attempt) -> None:
        self.attempt, self.table = attempt, table_of(attempt)
        self.is_done = not self.table.columns and len(self.table.keys) < 2
        self._growths: dict[int, Growth] = {}  # by link; 0 is that of tariffs
        self._finished: set[str] = set()

    def advance(self) -> Iterator[Expr]:
        level = self.attempt.level
        if self.is_done or not STEPS[level]:
            return
        for link in self._links():
            is_new = link not in self._growths
            if is_new:
                self._growths[link] = Growth(
                    Formulas(linked(relative(self.table), link)) if link else Tariffs(self.table)
                )
            growth, fit = self._growths[link], None
            for fit in growth.improvements(1 if is_new else WIDTHS[level], LEAST_PRECISION, STEPS[level]):
                if (np.abs(fit.errors) <= 1.5 * np.maximum(fit.table.grid.step, fit.table.grid.unit)).all():
                    yield from self._finish(fit, link)
                if self.is_done:
                    return
            if fit and is_hopeful(fit):
                yield from self._finish(fit, link)
            if self.is_done:
                return
        if self.attempt.goal.is_noisy and self._growths:
            link = min(self._growths, key=self._saving)
            yield from self._finish(self._growths[link].best, link)
            if 1 in self._growths:  # the ranking may well prefer a plain product of powers
                yield from self._finish(self._growths[1].first, 1)

    def _links(self) -> list[int]:
        table, level = self.table, self.attempt.level
        if level:
            best = max(growth.best.precision for growth in self._growths.values()) if self._growths else 0
            if best < WIDER_PRECISION / (1 + (table.grid.places != 0)):
                return []
        links = [link for link in LINKS if table.columns and (link == 1 or table.target.min() > 0)]
        if table.grid.places == 0:  # whole outputs are seldom those of a formula
            return [0, *links[: bool(level or self.attempt.goal.spare)]]
        links = links if level else links[:LINKS_AT_FIRST]
        order = [0, *links] if table.grid.places in (1, 2) or table.keys else [*links[:1], 0, *links[1:]]
        if level:
            order.sort(key=self._saving)
        return order[: 2 if level > 1 else None]

    def _saving(self, link: int) -> float:
        """How near a search has come, for widening the best first. One that has not started goes ahead."""
        if link not in self._growths:
            return -np.inf
        best = self._growths[link].best
        return best.length + float(np.log(best.table.spread * best.table.shape / best.table.floor).sum())

    def _finish(self, fit: Fit, link: int) -> Iterator[Expr]:
        if fit.length > -LEAST_SAVING or f"{link} {fit.model.form}" in self._finished:
            return
        self._finished.add(f"{link} {fit.model.form}")
        if link not in (0, 1):
            fit = _unlinked(fit, link, self.table)
        rows = len(self.table.target)
        allowed = min(self.attempt.goal.spare, 1 + WRONG_SHARE * rows) + len(self.attempt.goal.rows) - rows
        for program in programs(fit, self.attempt, is_tariff=not link):
            yield program
            if self.attempt.hits[program].count(False) <= allowed:
                self.is_done |= fit.unknowns <= max(4, rows / ROWS_PER_UNKNOWN)


def _unlinked(fit: Fit, link: int, table: Table) -> Fit:
    table = relative(table)
    weights = fit.weights(table.focus) * fit.table.shape / table.shape
    return fitted(simplified(power(fit.model, 1 / link)), table, FULL_ROUNDS, weights)
