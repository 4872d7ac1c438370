"""From a fit to programs: simple numbers, the right rounding, and decimal or binary arithmetic."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from engine.search.functions.attempt import Attempt
from engine.search.functions.curves.algebra import simplified
from engine.search.functions.curves.fitting import Fit
from engine.search.functions.curves.forms import best_form, forms, price_of
from engine.search.functions.curves.model import ROUNDINGS, Node, places, values_of
from engine.search.functions.curves.rewrites import determined
from engine.search.functions.curves.rounding import with_roundings
from engine.search.functions.curves.snapping import CONSTANTS, DECIMAL, FRACTIONS, Estimate, Frame, snapped
from engine.search.functions.curves.table import Table
from engine.search.functions.curves.writing import written
from engine.search.functions.doubts import share_of_ties
from engine.search.functions.language.expressions import Expr, call, const
from engine.search.functions.roundings import spelt_roundings

OUTLIER_ERRORS = 7  # in median errors
MOST_MISSES = 0.6  # of the rows; with more, the outputs count as measurements
HOPEFUL_STEPS = 10  # errors of a rounded line grow with what multiplies it, but not beyond this
SHIFT_PRICE = 2  # in nats
STEPS_PER_UNKNOWN = 8  # the outputs must spread over this many units of rounding
BIAS_SHARE = 0.5  # of the errors of rounding
LEAST_ERROR = 1e-14  # relative


def programs(fit: Fit, attempt: Attempt, *, is_tariff: bool) -> Iterator[Expr]:
    """Programs for `fit`, until one is right on all the rows that the fit is near."""
    estimate = _estimate(fit, FRACTIONS if is_tariff else CONSTANTS)
    far = int((estimate.weights == 0).sum())
    # Half a unit of rounding is lost among larger errors.
    may_shift = is_tariff and np.median(np.abs(fit.errors)) < fit.table.grid.unit
    for shifted in _shifts(fit.model, estimate) if may_shift else [estimate]:
        for form in forms(shifted.refit(fit.model), shifted):
            for program in _spellings(simplified(snapped(form, shifted)), fit, attempt, far, is_tariff):
                yield program
                if attempt.hits[program].count(False) <= far:
                    return


def tight_programs(fit: Fit, attempt: Attempt, *, is_tariff: bool) -> Iterator[Expr]:
    """Constants that are not round, with as many digits as it takes to round every output the right way."""
    estimate = _estimate(fit, DECIMAL)
    if (np.abs(fit.errors) < fit.table.grid.step)[estimate.weights > 0].all():
        model = best_form(estimate.refit(fit.model), estimate)
        model = simplified(snapped(model, estimate._replace(bias=0, is_bounded=True)))
        yield from _spellings(model, fit, attempt, int((estimate.weights == 0).sum()), is_tariff)


def _spellings(model: Node, fit: Fit, attempt: Attempt, far: int, is_tariff: bool) -> Iterator[Expr]:
    """`model` as it is, or rounded as the outputs were. `far` rows are not expected to fit."""
    table, grid = fit.table, fit.table.grid
    is_exact = (~(np.abs(values_of(model) - table.target) <= table.floor / 100)).sum() <= far
    is_interest = any(node.op == "compounded" for _, node in places(model))
    is_money = (is_tariff or is_interest) and grid.places == 2 and attempt.goal.spare > 0
    if (is_exact and not is_money) or attempt.goal.slack:
        yield written(model)
    if is_hopeful(fit) and grid.digits:
        yield call("significant", written(model), const(grid.digits))
    # Too coarse a rounding would hide the errors of a wrong model.
    is_fine = table.spread >= STEPS_PER_UNKNOWN * (fit.unknowns - 1) * np.median(grid.step / table.shape)
    if is_hopeful(fit) and grid.places is not None and is_fine:
        rounded, misses = with_roundings(model, table, has_lines=is_tariff)
        if misses < MOST_MISSES * len(table.target):
            has_lines = sum(node.op in ROUNDINGS for _, node in places(rounded)) > 1
            may_tie = share_of_ties(values_of(model) / grid.step) > 0
            on_paper = is_money or has_lines or (may_tie and attempt.goal.spare > 0)
            yield from spelt_roundings(attempt, written(rounded), prefers_decimals=on_paper)
            return
    if attempt.goal.is_noisy or grid.places is None:
        yield written(model)


def is_hopeful(fit: Fit) -> bool:
    """Whether rounding could account for the errors of most rows."""
    grid = fit.table.grid
    return bool(np.median(np.abs(fit.errors) / np.maximum(grid.step, grid.unit)) < HOPEFUL_STEPS)


def _estimate(fit: Fit, frames: tuple[Frame, ...]) -> Estimate:
    """Errors are alike, or in proportion to the outputs or to their last digit: whichever is likeliest."""
    table = fit.table
    model_values = np.abs(table.target - fit.errors)
    shapes = (table.grid.step, np.ones(len(model_values)), model_values + table.floor)
    sizes = np.abs(fit.errors) + table.floor / 1000
    scales = [shape * np.median(sizes / shape) for shape in shapes]
    scale = min(scales, key=lambda scale: np.log(scale + sizes**2 / scale).sum())
    is_near = sizes <= np.maximum(OUTLIER_ERRORS * scale, 0.75 * table.grid.step)
    estimate = Estimate(table, is_near / scale, frames)
    errors = ((table.target - values_of(estimate.refit(fit.model))) / scale)[is_near]
    # Rows at a cap or at zero are exact, and say nothing of how the others scatter.
    errors = errors[np.abs(errors) >= 1e-4 * np.abs(errors).max()]
    spread = np.sqrt((errors @ errors) / max(1, len(errors) - fit.unknowns))
    least = LEAST_ERROR * (np.abs(table.target) + np.abs(table.target).mean())
    bias = BIAS_SHARE * float(np.median(spread * scale)) if table.grid.places is not None else 0
    return estimate._replace(weights=is_near / np.maximum(spread * scale, least), bias=bias)


def _shifts(model: Node, estimate: Estimate) -> list[Estimate]:
    """Rounding up or down moves the outputs by half a unit. Undoing the right move leaves simpler numbers."""
    table: Table = estimate.table
    shifts = [
        estimate._replace(
            table=replace(table, target=table.target - table.grid.offset + share * table.grid.unit)
        )
        for share in ((0, 0.5, -0.5) if table.grid.places is not None else (0,))
    ]
    is_exact = np.median(1 / estimate.weights[estimate.weights > 0]) < table.grid.unit / 100
    if is_exact:
        return [estimate]
    prices = [
        price_of(each.refit(determined(model)), each) + SHIFT_PRICE * bool(n) for n, each in enumerate(shifts)
    ]
    return [shifts[n] for n in np.argsort(prices, kind="stable")]
