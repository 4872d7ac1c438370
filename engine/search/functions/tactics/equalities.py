"""Tests of whether two things are equal. Such things agree on every true row, which pairs them up."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import combinations, islice

import numpy as np

from engine.search.functions.attempt import Attempt
from engine.search.functions.bank import Entry, fingerprint
from engine.search.functions.features import signatures
from engine.search.functions.language.expressions import Expr, call, negation
from engine.search.functions.language.primitives import FAILED
from engine.search.functions.tactics.lookup import KEPT, usable_numbers

MAX_NUMBERS, MAX_SEQUENCES = 20_000, 3000
MAX_PAIRS = 60  # among those that agree
LEAST_ROWS = 2


def equalities(attempt: Attempt) -> Iterator[Expr]:
    goal = attempt.goal
    for side in (True, False):
        same = [n for n, value in enumerate(goal.values) if value is side]
        different = [n for n, value in enumerate(goal.values) if value is not side]
        if min(len(same), len(different)) >= LEAST_ROWS:
            pairs = [*_numbers(attempt, same, different), *_sequences(attempt, same, different)]
            tests = [call("equal", *pair) for pair in pairs]
            yield from tests if side else map(negation, tests)


def _numbers(attempt: Attempt, same: list[int], different: list[int]) -> list[tuple[Expr, Expr]]:
    found = usable_numbers(attempt).first(MAX_NUMBERS)
    attempt.space.meter.spend_on_array(3 * found.matrix.size + 40 * len(found))
    varying = np.flatnonzero(np.ptp(found.matrix[:, same], axis=1) > 0)  # a constant is `comparisons`' work
    marks = signatures(found.matrix[varying][:, same])
    _, firsts, groups = np.unique(marks, return_index=True, return_inverse=True)
    cheapest, others = varying[firsts[groups]], found.matrix[:, different]
    lines = np.flatnonzero((others[varying] != others[cheapest]).all(axis=1))
    lines = lines[np.argsort(found.costs[varying[lines]] + found.costs[cheapest[lines]], kind="stable")]
    return [(found.expr(varying[line]), found.expr(cheapest[line])) for line in lines[:KEPT]]


def _sequences(attempt: Attempt, same: list[int], different: list[int]) -> list[tuple[Expr, Expr]]:
    entries = attempt.space.entries("seq", attempt.level)[:MAX_SEQUENCES]
    attempt.space.meter.spend(len(entries) * (10 + len(same)))
    agreeing, differing = ([attempt.goal.rows[n] for n in rows] for rows in (same, different))
    groups: dict[bytes, list[Entry]] = defaultdict(list)
    for entry in entries:
        if FAILED not in (values := [entry.values[row] for row in agreeing]):
            groups[fingerprint(values)].append(entry)
    pairs = [
        (first, second)
        for group in groups.values()
        for first, second in islice(combinations(group, 2), MAX_PAIRS)
        if all(first.values[row] != second.values[row] for row in differing)
    ]
    pairs.sort(key=lambda pair: pair[0].cost + pair[1].cost)
    return [(first.expr, second.expr) for first, second in pairs[:KEPT]]
