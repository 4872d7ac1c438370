"""A score that adds points for each of several tests, as in medicine or credit."""

from collections.abc import Iterator

import numpy as np

from engine.search.functions.attempt import Attempt
from engine.search.functions.conditions import plain_conditions
from engine.search.functions.features import Array, Features
from engine.search.functions.language.expressions import Expr, call, negation
from engine.search.functions.tactics.coefficients import linear_formula

MAX_TESTS = 12
ROWS_PER_TEST = 10
ROWS_PER_OUTPUT = 4
DEAREST = 6  # a variable against a number of up to three digits
LEAST_GAIN = 0.85  # a further test must leave no more than this share of the squared error
PER_COST = 1e-9  # of the error; decides between tests that do as well


def points(attempt: Attempt) -> Iterator[Expr]:
    """Takes the test that explains most, and then chooses each earlier one again."""
    goal, meter = attempt.goal, attempt.space.meter
    if attempt.depth or not 2 < len(set(goal.values)) <= len(goal.rows) // ROWS_PER_OUTPUT:
        return
    tests = plain_conditions(attempt.space, 0).on(goal.rows).complete()
    tests = tests.select(np.flatnonzero((tests.costs <= DEAREST) & (tests.matrix[:, 0] == 0)))
    chosen, error = list[int](), float(goal.target.var() * len(goal.rows))
    while len(tests) and len(chosen) < min(MAX_TESTS, len(goal.rows) // ROWS_PER_TEST):
        chosen.append(-1)
        for place in (-1, *range(len(chosen) - 1)):
            meter.spend_on_array(tests.matrix.size // 4)
            others = [line for line in chosen if line != chosen[place]]
            chosen[place], left = _best(tests, others, goal.target)
        if left > LEAST_GAIN * error:
            return
        error, design = left, np.vstack([tests.matrix[chosen], np.ones(len(goal.rows))])
        weights = np.linalg.lstsq(design.T, goal.target)[0]
        rows = np.flatnonzero(np.abs(weights @ design - goal.target) < goal.resolution / 2).tolist()
        if len(chosen) > 1 and len(rows) >= len(goal.rows) - goal.spare:
            signs = list(zip(chosen, weights > 0))  # points are given, and not taken away
            exprs = [tests.expr(line) if adds else negation(tests.expr(line)) for line, adds in signs]
            lines = np.array([tests.matrix[line, rows] == adds for line, adds in signs], float)
            formula = linear_formula([call("int", test) for test in exprs], lines, goal.only(rows), meter)
            yield from filter(None, [formula])
            if attempt.has_paid and len(rows) == len(goal.rows):
                return


def _best(tests: Features, others: list[int], target: Array) -> tuple[int, float]:
    """The test that adds most to `others`, and the squared error that is then left."""
    basis = np.linalg.qr(np.vstack([tests.matrix[others], np.ones(len(target))]).T)[0]
    rest = target - basis @ (target @ basis)
    sizes = tests.matrix.sum(axis=1) - ((tests.matrix @ basis) ** 2).sum(axis=1)
    gains = np.where(sizes > 1e-6, (tests.matrix @ rest) ** 2 / sizes, 0)
    line = int((gains - PER_COST * (rest @ rest) * tests.costs).argmax())
    return line, float(rest @ rest - gains[line])
