"""The tests that can split a space's rows: enumerated ones, and comparisons with constants from the data."""

from collections import Counter
from collections.abc import Callable, Iterator
from functools import lru_cache, partial
from itertools import pairwise, product

import numpy as np

from engine.search.functions.constants import roundest, tidy
from engine.search.functions.features import (
    Array,
    Features,
    as_floats,
    enumerated_numbers,
    merge,
    of_entries,
    stacked,
)
from engine.search.functions.kinds import NUMBERS
from engine.search.functions.language.expressions import (
    FAMILIAR,
    Expr,
    call,
    const,
    cost,
    is_plain,
    literal_cost,
    negation,
    significant_digits,
)
from engine.search.functions.space import Space
from engine.search.functions.text.format_tests import format_tests

ENUMERATED = (100, 400, 1200, 2500, 5000)  # by level
COMPARED = (5, 14, 30, 60, 100)  # how many numbers are compared with constants, by level
AGAINST_VARIABLES = (12, 80, 300, 600, 1000)  # and how many with the first few variables
MAX_VARIABLES, PAIRED_VARIABLES = 16, 4
COMPARISONS = {"equal": np.equal, "less": np.less, "greater": np.greater}
MODULI = (2, 3, 4, 5, 6, 7, 8, 9, 10, 12, 15, 100, 400, 1000)
MAX_CUTS = 240  # for each of the simplest numbers: enough for every gap in a sample
FEW_CUTS = 40
SIMPLEST = 8
DIGIT_VARIABLES = 2

_number_cost = lru_cache(maxsize=16384)(literal_cost)

Test = tuple[Array, str, Expr, float | str, int]  # its line, the comparison, both sides, and the cost


def plain_conditions(space: Space, level: int) -> Features:
    """The conditions that need no loop."""
    return space.once(
        ("plain conditions", level), lambda: conditions_from(space, level, enumerated_numbers(space, level))
    )


def conditions_from(space: Space, level: int, numbers: Features, *more: Features) -> Features:
    compared = compared_with_constants(numbers.first(COMPARED[level] + len(space.leaves)), space)
    named = _as_features(list(_text_tests(space, level)), len(space.rows))
    enumerated = of_entries(space.entries("bool", level)[: ENUMERATED[level]], space)
    found = merge(
        [
            named,
            of_entries(format_tests(space), space),
            compared,
            enumerated,
            _against_variables(numbers.first(AGAINST_VARIABLES[level]), space),
            *more,
            *([_last_digits(space)] if level else []),
        ]
    )
    space.meter.spend_on_array(6 * found.matrix.size)
    return with_negations(found)


def with_negations(tests: Features) -> Features:
    expr = tests.expr
    return merge([tests, Features(1 - tests.matrix, tests.costs, lambda line: negation(expr(line)))])


def compared_with_constants(numbers: Features, space: Space) -> Features:
    parts = [
        _number_tests(
            numbers.expr(line), values, int(numbers.costs[line]), MAX_CUTS if line < SIMPLEST else FEW_CUTS
        )
        for line, values in enumerate(numbers.matrix)
    ]
    found = stacked(parts, numbers.matrix.shape[1])
    space.meter.spend(len(parts) * 300 + len(found) * (10 + numbers.matrix.shape[1] // 8))
    return found


def _as_features(tests: list[Test], width: int) -> Features:
    sides = [test[1:4] for test in tests]
    return Features(
        np.array([test[0] for test in tests], dtype=float).reshape(len(tests), width),
        np.array([test[4] for test in tests], int),
        lambda line: call(sides[line][0], sides[line][1], const(sides[line][2])),
    )


def _against_variables(numbers: Features, space: Space) -> Features:
    """The enumerator is slow to reach these, above all with the dearer variables, such as a list's mean."""
    numeric = [leaf for leaf in space.leaves if leaf.kind in NUMBERS][:MAX_VARIABLES]
    own = of_entries(numeric, space)
    sides = merge([own, numbers])
    parts = []
    for leaf, values in zip(numeric, own.matrix):
        some = sides if leaf in numeric[:PAIRED_VARIABLES] else own
        for op, compare in COMPARISONS.items() if leaf.cost == 1 else ():
            holds = np.where(np.isnan(some.matrix + values), np.nan, compare(values, some.matrix))
            parts.append(Features(holds, some.costs + 2, partial(_compared, op, leaf.expr, some.expr)))
    found = stacked(parts, len(space.rows))
    space.meter.spend_on_array(6 * found.matrix.size)
    return found


def _compared(op: str, variable: Expr, number: Callable[[int], Expr], line: int) -> Expr:
    return call(op, variable, number(line))


@lru_cache(maxsize=16384)
def cut(low: float, high: float) -> tuple[str, float]:
    """The simplest comparison that holds for `low` and not for `high`."""
    low, high = tidy(low), tidy(high)
    threshold = roundest(low, high)
    if significant_digits(threshold) > 2:
        threshold = next((unit for unit in FAMILIAR if low <= unit <= high), threshold)
    if isinstance(low, int) and isinstance(high, int) and not isinstance(threshold, int):
        threshold = high
    return ("at_most" if threshold == low else "less"), threshold


def _number_tests(expr: Expr, values: Array, price: int, most: int) -> Features:
    """`expr` against each value that recurs, a threshold in each gap, and the usual moduli."""
    is_known = np.isfinite(values)
    distinct, counts = (each.tolist() for each in np.unique(values[is_known], return_counts=True))
    equals = [value for value, count in zip(distinct, counts) if count > 1 or value in (0, 1, 2)]
    gaps = list(pairwise(distinct))[:: 1 + max(0, len(distinct) - 1) // (most + 1)]
    is_whole = len(distinct) > 2 and all(map(float.is_integer, distinct))
    moduli = [modulus for modulus in MODULI if is_whole and modulus <= max(-distinct[0], distinct[-1])]
    tests = [("equal", tidy(value)) for value in equals] + [cut(*gap) for gap in gaps]
    tests += [("multiple", modulus) for modulus in moduli]
    holds = [
        values == np.array(equals)[:, None],
        values <= np.array([low for low, _ in gaps])[:, None],
        values % np.array(moduli)[:, None] == 0,
    ]
    is_free = is_plain(expr)
    costs = [price + (not is_free or op == "multiple") + _number_cost(constant) for op, constant in tests]
    return Features(
        np.where(is_known, np.vstack(holds), np.nan),
        np.array(costs, int),
        lambda line: call(tests[line][0], expr, const(tests[line][1])),
    )


def _last_digits(space: Space) -> Features:
    """Tests on the last digit or two of a whole number, which the enumerator is slow to reach."""
    numbers = [leaf for leaf in space.leaves if leaf.kind == "int" and leaf.cost == 1][:DIGIT_VARIABLES]
    parts = []
    for leaf, modulus in product(numbers, (10, 100)):
        values = as_floats(leaf.values)
        if (np.abs(values) > 2 * modulus).any():
            ending = call("modulo", leaf.expr, const(modulus))
            parts.append(_number_tests(ending, values % modulus, cost(ending), FEW_CUTS))
    return stacked(parts, len(space.rows))


def _text_tests(space: Space, level: int) -> Iterator[Test]:
    for entry in space.entries("text", level)[: COMPARED[level] + len(space.leaves)]:
        texts = np.array([value if isinstance(value, str) else None for value in entry.values], object)
        counts = Counter(texts.tolist())
        failed = np.where(np.equal(texts, np.array(None)), np.nan, 0) if counts.pop(None, 0) else 0.0
        for value, count in counts.most_common(16):
            if count > 1 or (entry.cost == 1 and len(counts) <= len(space.rows) // 2):
                line = (texts == np.array(value, object)) + failed
                # Naming a value that the input takes is cheap, however long its text.
                yield (
                    line,
                    "equal",
                    entry.expr,
                    value,
                    entry.cost + (entry.cost > 1) + min(2, literal_cost(value)),
                )
