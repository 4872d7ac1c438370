"""Turns a least-squares fit into an exact formula with the roundest coefficients that the data allow."""

import math
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import islice

import numpy as np

from engine.search.functions.constants import roundest, tidy
from engine.search.functions.features import Array
from engine.search.functions.goal import Goal
from engine.search.functions.language.expressions import FAMILIAR, Expr, call, const, literal_cost
from engine.search.functions.meter import Meter

MAX_DIGITS = 7
MAX_DENOMINATOR = 400
MAX_TRIALS = 24
STEPS_PER_TRIAL = 500


def linear_formula(terms: Sequence[Expr], matrix: Array, goal: Goal, meter: Meter) -> Expr | None:
    """A weighted sum of `terms`, whose values are the lines of `matrix`, that meets `goal`."""
    weights = linear_weights(matrix, goal, meter)
    if not weights:
        return None
    is_whole = goal.kind == "int" and not goal.slack and bool((matrix % 1 == 0).all())
    denominator = math.lcm(*(weight.denominator for weight in weights))
    if is_whole and denominator > 1:
        scaled = weighted_sum(terms, [weight * denominator for weight in weights])
        return call("floor_divide", scaled, const(denominator))
    return weighted_sum(terms, weights)


def linear_weights(matrix: Array, goal: Goal, meter: Meter) -> list[Fraction]:
    """A weight for each line of `matrix` and then a constant, or nothing if there are none that fit."""
    trials = islice(_snap(matrix, goal.target, goal.tolerance, meter), MAX_TRIALS)
    return next(filter(None, trials), [])


def weighted_sum(terms: Sequence[Expr], weights: Sequence[Fraction]) -> Expr:
    """The last weight is the constant."""
    parts = [(weight, _scaled(term, abs(weight))) for term, weight in zip(terms, weights) if weight]
    if weights[-1] or not parts:
        parts.append((weights[-1], _number(abs(weights[-1]))))
    parts.sort(key=lambda part: part[0] < 0)
    sign, total = parts[0]
    if sign < 0:
        total = const(-total.value) if total.op == "const" else call("negate", total)
    for weight, part in parts[1:]:
        total = call("add" if weight > 0 else "subtract", total, part)
    return total


def _is_decimal(number: Fraction) -> bool:
    return 10**15 % number.denominator == 0


def _number(number: Fraction) -> Expr:
    if _is_decimal(number):
        return const(tidy(float(number)))
    return call("divide", const(number.numerator), const(number.denominator))


def _scaled(term: Expr, weight: Fraction) -> Expr:
    if weight == 1:
        return term
    if weight.numerator == 1 and weight.denominator in (2, 100, 1000, *FAMILIAR):
        return call("divide", term, const(weight.denominator))
    if _is_decimal(weight):
        return call("multiply", term, _number(weight))
    if weight.numerator > 1:
        term = call("multiply", term, const(weight.numerator))
    return call("divide", term, const(weight.denominator))


def _snap(matrix: Array, target: Array, tolerance: Array, meter: Meter) -> Iterator[list[Fraction] | None]:
    """Fixes one weight at a time and fits the rest again. Gives None for each dead end."""
    meter.spend(STEPS_PER_TRIAL)
    if not len(matrix):
        low, high = float((target - tolerance).max()), float((target + tolerance).min())
        yield [_constant(low, high)] if low <= high else None
        return
    design = np.vstack([matrix, np.ones(len(target))]).T
    # Rows count by their precision, which varies once a goal has been divided by a variable.
    solution = np.linalg.lstsq(design / tolerance[:, None], target / tolerance, rcond=1e-13)[0]
    # Least squares is not minimax, so its worst error can pass the tolerance although an exact fit exists.
    if (
        not np.isfinite(solution).all()
        or (np.abs(design @ solution - target) > 2 * tolerance + 1e-12 * np.abs(target).max()).any()
    ):
        yield None
        return
    leeway = 8 * float(tolerance.max()) * len(matrix) / max(float(np.ptp(matrix[0])), 1e-9)
    for weight in _roundings(float(solution[0]), leeway):
        for rest in _snap(matrix[1:], target - float(weight) * matrix[0], tolerance, meter):
            yield rest and [weight, *rest]


def _constant(low: float, high: float) -> Fraction:
    decimal = roundest(low, high)
    fraction = Fraction((low + high) / 2).limit_denominator(12)
    return fraction if literal_cost(decimal) > 8 and low <= fraction <= high else Fraction(str(decimal))


def _roundings(weight: float, leeway: float) -> list[Fraction]:
    """Simple numbers near `weight`, simplest first. Fractions are slow, so floats say which are near."""

    def is_near(number: float) -> bool:
        return abs(number - weight) <= leeway

    decimals = dict.fromkeys(["0", *(f"{weight:.{digits}g}" for digits in range(1, MAX_DIGITS + 1))])
    inverses = [f"{1 / weight:.{digits}g}" for digits in (2, 3, 4, 6) if weight] + list(map(str, FAMILIAR))
    near = [Fraction(text) for text in decimals if is_near(float(text))]
    below = np.arange(1, MAX_DENOMINATOR + 1)
    for denominator in below[np.abs(np.rint(weight * below) / below - weight) <= leeway][:2].tolist():
        near.append(Fraction(round(weight * denominator), denominator))
    near += [1 / Fraction(text) for text in dict.fromkeys(inverses) if is_near(1 / float(text))]
    return sorted(dict.fromkeys(near), key=_complexity)


def _complexity(number: Fraction) -> int:
    as_ratio = literal_cost(abs(number.numerator)) + literal_cost(number.denominator)
    return min(as_ratio, literal_cost(abs(float(number)))) if _is_decimal(number) else as_ratio
