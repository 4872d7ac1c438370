"""The tests that can split a space's rows: enumerated ones, and comparisons with constants from the data."""

from collections import Counter
from collections.abc import Iterator
from itertools import combinations, pairwise

import numpy as np

from engine.search.functions.bank import Entry
from engine.search.functions.constants import roundest, tidy
from engine.search.functions.features import Array, Features, enumerated_numbers, merge, of_entries
from engine.search.functions.kinds import NUMBERS
from engine.search.functions.language.expressions import (
    FAMILIAR,
    Expr,
    call,
    const,
    is_plain,
    literal_cost,
    negation,
    significant_digits,
)
from engine.search.functions.language.primitives import PRIMITIVES
from engine.search.functions.space import Space
from engine.search.functions.text.format_tests import format_tests

ENUMERATED = (100, 400, 1200, 2500, 5000)  # by level
COMPARED = (5, 14, 30, 60, 100)  # how many numbers are compared with constants, by level
MODULI = (2, 3, 4, 5, 6, 7, 8, 9, 10, 12, 15, 100, 400, 1000)
MAX_CUTS = 160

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
            _between_variables(space),
            *more,
        ]
    )
    space.meter.spend_on_array(6 * found.matrix.size)
    return with_negations(found)


def with_negations(tests: Features) -> Features:
    expr = tests.expr
    return merge([tests, Features(1 - tests.matrix, tests.costs, lambda line: negation(expr(line)))])


def compared_with_constants(numbers: Features, space: Space) -> Features:
    tests: list[Test] = []
    for line, values in enumerate(numbers.matrix):
        cuts = MAX_CUTS if line < 8 else MAX_CUTS // 4
        tests += _number_tests(numbers.expr(line), values, int(numbers.costs[line]), cuts)
    space.meter.spend(len(tests) * (80 + numbers.matrix.shape[1] // 8))
    return _as_features(tests, numbers.matrix.shape[1])


def _as_features(tests: list[Test], width: int) -> Features:
    sides = [test[1:4] for test in tests]
    return Features(
        np.array([test[0] for test in tests], dtype=float).reshape(len(tests), width),
        np.array([test[4] for test in tests], int),
        lambda line: call(sides[line][0], sides[line][1], const(sides[line][2])),
    )


def _between_variables(space: Space) -> Features:
    """The enumerator is slow to reach the dearer variables, such as a list's mean."""
    numeric = [leaf for leaf in space.leaves if leaf.kind in NUMBERS][:16]
    entries = [
        Entry(call(op, a.expr, b.expr), PRIMITIVES[op].over(a.values, b.values), 1 + a.cost + b.cost, "bool")
        for a, b in combinations(numeric, 2)
        if a.cost == 1
        for op in ("equal", "less", "greater")
    ]
    return of_entries(entries, space)


def cut(low: float, high: float) -> tuple[str, float]:
    """The simplest comparison that holds for `low` and not for `high`."""
    low, high = tidy(low), tidy(high)
    threshold = roundest(low, high)
    if significant_digits(threshold) > 2:
        threshold = next((unit for unit in FAMILIAR if low <= unit <= high), threshold)
    if isinstance(low, int) and isinstance(high, int) and not isinstance(threshold, int):
        threshold = high
    return ("at_most" if threshold == low else "less"), threshold


def _number_tests(expr: Expr, values: Array, price: int, most: int) -> Iterator[Test]:
    failed = np.where(np.isfinite(values), 0, np.nan)
    distinct, counts = np.unique(values[np.isfinite(values)], return_counts=True)

    def test(line: Array, op: str, constant: float) -> Test:
        return (
            line + failed,
            op,
            expr,
            constant,
            price + (not is_plain(expr) or op == "multiple") + literal_cost(constant),
        )

    for value, count in zip(distinct.tolist(), counts.tolist()):
        if count > 1 or value in (0, 1, 2):
            yield test(values == value, "equal", tidy(value))
    gaps = list(pairwise(distinct.tolist()))
    for low, high in gaps[:: 1 + len(gaps) // (most + 1)]:
        yield test(values <= low, *cut(low, high))
    if len(distinct) > 2 and (distinct % 1 == 0).all():
        for modulus in MODULI:
            if modulus <= abs(distinct).max():
                yield test(values % modulus == 0, "multiple", modulus)


def _text_tests(space: Space, level: int) -> Iterator[Test]:
    for entry in space.entries("text", level)[: COMPARED[level] + len(space.leaves)]:
        failed = np.array([0 if isinstance(value, str) else np.nan for value in entry.values])
        counts = Counter(value for value in entry.values if isinstance(value, str))
        for value, count in counts.most_common(16):
            if count > 1 or (entry.cost == 1 and len(counts) <= len(space.rows) // 2):
                line = np.array([other == value for other in entry.values]) + failed
                # Naming a value that the input takes is cheap, however long its text.
                yield (
                    line,
                    "equal",
                    entry.expr,
                    value,
                    entry.cost + (entry.cost > 1) + min(2, literal_cost(value)),
                )
