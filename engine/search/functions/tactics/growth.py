"""Exponential growth and decay, as in compound interest: a straight line in the logarithm."""

from collections.abc import Iterator
from itertools import permutations

import numpy as np

from engine.search.functions.attempt import Attempt
from engine.search.functions.features import Array
from engine.search.functions.language.expressions import Expr, call, const
from engine.search.functions.tactics.coefficients import linear_formula
from engine.search.functions.tactics.linear import variables

Term = tuple[Expr, Array]

ONE = const(1)
LEAST_ROWS = 5


def exponential(attempt: Attempt) -> Iterator[Expr]:
    goal = attempt.goal
    known = [term for term in variables(attempt, 4) if term[0].op != "int"]
    for (amount, amounts), (time, times) in permutations([*known, (ONE, np.ones(len(goal.rows)))], 2):
        attempt.space.meter.spend(600)
        logarithms = np.log(goal.target / amounts)
        usable = np.isfinite(logarithms)
        if usable.sum() < LEAST_ROWS or np.ptp(times[usable]) == 0:
            continue
        precision = np.abs(goal.target / goal.tolerance)[usable]
        design = np.column_stack([times[usable], np.ones(usable.sum())]) * precision[:, None]
        fitted = np.exp(np.linalg.lstsq(design, logarithms[usable] * precision, rcond=1e-13)[0][0])
        for base, bases in _bases(float(fitted), [term for term in known if term[0] not in (amount, time)]):
            values = amounts * bases**times
            ratios = (goal.target / values)[usable][precision >= np.median(precision)]
            if np.isfinite(values).all() and np.ptp(ratios) < 0.05 * abs(ratios[0]):
                power = call("grow", base, time)
                term = power if amount == ONE else call("multiply", amount, power)
                if formula := linear_formula([term], values[None], goal, attempt.space.meter):
                    yield formula
                    return


def _bases(fitted: float, rates: list[Term]) -> Iterator[tuple[Expr, Array | float]]:
    """Roundings of the fitted base, then a variable as a rate or a percentage."""
    for base in dict.fromkeys(round(fitted, places) for places in range(1, 6)):
        if base != 1:
            yield const(base), base
    for rate, values in rates:
        for op, sign in (("add", 1), ("subtract", -1)):
            yield call(op, ONE, rate), 1 + sign * values
            yield call(op, ONE, call("divide", rate, const(100))), 1 + sign * values / 100
