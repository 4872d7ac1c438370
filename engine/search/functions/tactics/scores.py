"""The hidden number behind a few classes, such as a ratio or a weighted mark. It sorts them into bands."""

from collections.abc import Iterator
from fractions import Fraction

import numpy as np

from engine.search.functions.arithmetic import formulas_on
from engine.search.functions.attempt import Attempt
from engine.search.functions.features import Array, as_floats
from engine.search.functions.language.expressions import Expr, cost
from engine.search.functions.tactics.coefficients import weighted_sum
from engine.search.functions.tactics.linear import variables

MAX_CLASSES, ROWS_PER_CLASS = 12, 8
MAX_VARIABLES = 6
TRIAL_ROWS, MAX_TRIED, KEPT = 32, 120, 2
OPERATIONS = ("add", "subtract", "multiply", "divide")
HEAVIEST = 12  # of the whole weights that are tried
SHARES = 20  # weights that add up to one are tried in twentieths


def scores(attempt: Attempt, classes: Array) -> list[Expr]:
    """The formulas along which `classes`, a number for each row, change least often."""
    goal, count = attempt.goal, len(set(classes.tolist()))
    given = variables(attempt, MAX_VARIABLES)
    if attempt.depth or len(given) < 2 or count > min(MAX_CLASSES, len(classes) // ROWS_PER_CLASS):
        return []
    changes = {
        expr: int(_changes(as_floats(attempt.space.evaluate(expr, goal.rows)), classes))
        for expr in (*_weighted(given, classes), *_short(attempt, classes, count))
    }
    return sorted(changes, key=lambda expr: (changes[expr], cost(expr)))[:KEPT]


def _changes(numbers: Array, classes: Array) -> Array:
    result: Array = np.count_nonzero(np.diff(classes[np.argsort(numbers, kind="stable")]), axis=-1)
    return result


def _short(attempt: Attempt, classes: Array, count: int) -> list[Expr]:
    """The cheapest formulas that sort a few of the rows, taken from each class in turn."""
    turns = [np.count_nonzero(classes[:row] == classes[row]) for row in range(len(classes))]
    trial = np.argsort(turns, kind="stable")[:TRIAL_ROWS]
    if not (found := formulas_on(attempt.space, tuple(attempt.goal.rows[n] for n in trial), OPERATIONS, 2)):
        return []
    attempt.space.meter.spend_on_array(6 * found.long.matrix.size)
    changes = _changes(found.long.matrix, classes[trial])
    lines = np.flatnonzero(changes <= max(count - 1, min(changes.min(), count + 1)))
    return list(map(found.long.expr, lines[:MAX_TRIED].tolist()))


def _weighted(given: list[tuple[Expr, Array]], classes: Array) -> Iterator[Expr]:
    """Simple weights near the direction that parts the classes best (Fisher's discriminant)."""
    numbers = np.array([values for _, values in given]).T
    centres = np.array([numbers[classes == each].mean(axis=0) for each in classes])
    within, between = np.cov((numbers - centres).T), np.cov(centres.T)
    strengths, directions = np.linalg.eig(np.linalg.pinv(within) @ between)
    direction = directions[:, strengths.real.argmax()].real
    direction /= direction[np.abs(direction).argmax()]
    options = [(direction * SHARES / np.abs(direction).sum(), SHARES)]
    options += [(direction * heaviest, 1) for heaviest in range(1, HEAVIEST + 1)]
    for weights, parts in options if np.isfinite(direction).all() else ():
        fractions = [Fraction(round(weight), parts) for weight in weights.tolist()]
        yield weighted_sum([expr for expr, _ in given], [*fractions, Fraction(0)])
