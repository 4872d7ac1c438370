"""Up to three comparisons of formulas that must all hold, as in `abs(a) + abs(b) <= n and n % 2 == 0`."""

from collections.abc import Callable, Iterator
from functools import partial, reduce

import numpy as np

from engine.search.functions.arithmetic import Formulas, formulas_on
from engine.search.functions.attempt import Attempt
from engine.search.functions.features import Array, Features, merge
from engine.search.functions.language.expressions import Expr, call, const, cost, negation
from engine.search.functions.meter import Meter

ROWS, LEAST_ROWS = 20, 5  # of each outcome
OPS = ("add", "subtract", "multiply")
PAIRED, THIRDS, PAIRED_WITH_THIRD = 800, 12, 100  # how many of the cheapest tests are tried together
COMPARISONS: dict[str, Callable[[Array, Array], Array]] = {
    "equal": np.equal,
    "less": np.less,
    "at_most": np.less_equal,
    "greater": np.greater,
    "at_least": np.greater_equal,
}
PARITIES: dict[str, Callable[[Array, Array], Array]] = {
    "multiple": lambda a, b: a % b == 0,
    "not_multiple": lambda a, b: a % b != 0,
}


def long_tests(attempt: Attempt) -> Iterator[Expr]:
    goal, space = attempt.goal, attempt.space
    trues, falses = (
        [n for n, v in zip(goal.rows, goal.values) if v is side][:ROWS] for side in (True, False)
    )
    if attempt.level != 1 or attempt.depth > 1 or min(len(trues), len(falses)) < LEAST_ROWS:
        return
    if found := formulas_on(space, (*trues, *falses), OPS, least_variables=2):
        is_true = np.arange(len(trues) + len(falses)) < len(trues)
        for inside in (is_true, ~is_true):
            tests = merge([*_necessary(found, inside, space.meter)]).first(PAIRED)
            for lines in _sufficient(tests, ~inside, space.meter):
                test = reduce(partial(call, "and"), map(tests.expr, lines))
                yield test if inside is is_true else negation(test)


def _necessary(found: Formulas, inside: Array, meter: Meter) -> Iterator[Features]:
    """The tests that hold on all the rows `inside`."""
    operands, _, long = found

    def holding(op: str, right: Expr, values: Array) -> Features:
        holds, lines = (COMPARISONS | PARITIES)[op], np.arange(len(long))
        for row in np.flatnonzero(inside):
            lines = lines[holds(long.matrix[lines, row], values[row])]
        left = long.select(lines)
        meter.spend_on_array(4 * len(long) + 6 * left.matrix.size)
        matrix = holds(left.matrix, values).astype(float)
        return Features(matrix, left.costs + 1 + cost(right), lambda line: call(op, left.expr(line), right))

    for op in COMPARISONS:
        yield holding(op, const(0), np.zeros(len(inside)))
        yield from (holding(op, operands.expr(n), line) for n, line in enumerate(operands.matrix))
    yield from (holding(op, const(2), np.full(len(inside), 2)) for op in PARITIES)


def _sufficient(tests: Features, outside: Array, meter: Meter) -> Iterator[list[int]]:
    """The cheapest one, two and three of `tests` that no row `outside` passes."""
    passed = tests.matrix[:, outside].astype(np.float32)
    yield from ([int(line)] for line in np.flatnonzero(~passed.any(axis=1))[:1])
    for thirds in ([], *([line] for line in range(min(len(tests), THIRDS)))):
        some = passed[: PAIRED_WITH_THIRD if thirds else PAIRED] * passed[thirds].prod(axis=0)
        meter.spend_on_array(4 * len(some) ** 2)
        firsts, seconds = np.nonzero(some @ some.T == 0)
        for pair in np.argsort(tests.costs[firsts] + tests.costs[seconds], kind="stable")[:1]:
            yield [*thirds, int(firsts[pair]), int(seconds[pair])]
