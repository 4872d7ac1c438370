"""Polynomials in integers that floating point cannot hold, solved in exact fractions."""

import math
from collections.abc import Iterator
from fractions import Fraction
from itertools import combinations_with_replacement

from engine.search.functions.attempt import Attempt
from engine.search.functions.language.expressions import Expr, call, const
from engine.search.functions.tactics.linear import monomial

LEAST_INEXACT = 10**9  # beyond this, the tolerance of a float fit hides a small constant
MAX_VARIABLES = 4
MAX_DEGREE = 3
MAX_TERMS = 15
MAX_DENOMINATOR = 10**6


def exact_polynomial(attempt: Attempt) -> Iterator[Expr]:
    goal = attempt.goal
    if max(map(abs, goal.values)) < LEAST_INEXACT:
        return
    columns = {leaf.expr: goal.pick(leaf.values) for leaf in attempt.space.leaves if leaf.kind == "int"}
    known = [expr for expr, values in columns.items() if set(map(type, values)) == {int}][:MAX_VARIABLES]
    terms: list[tuple[Expr, ...]] = [()]
    for degree in range(1, MAX_DEGREE + 1):
        terms += combinations_with_replacement(known, degree)
        if not known or len(terms) > min(MAX_TERMS, len(goal.rows) - 1):
            return
        rows = [
            [*(math.prod(columns[factor][row] for factor in term) for term in terms), value]
            for row, value in enumerate(goal.values)
        ]
        # Either end of the table will do, unless it holds a wrong row.
        for some in (rows[: len(terms) + 1], rows[-len(terms) - 1 :]):
            attempt.space.meter.spend(30 * len(terms) ** 3)
            if weights := _solved(some):
                yield _written(terms, weights)
                return


def _solved(equations: list[list[int]]) -> list[Fraction] | None:
    """Gauss and Jordan's elimination. Unknowns that the equations leave open are 0."""
    rows = [list(map(Fraction, row)) for row in equations]
    pivots: dict[int, int] = {}
    for column in range(len(rows[0]) - 1):
        chosen = next((n for n, row in enumerate(rows) if row[column] and n not in pivots.values()), None)
        if chosen is not None:
            pivots[column], pivot = chosen, [entry / rows[chosen][column] for entry in rows[chosen]]
            rows = [[a - row[column] * b for a, b in zip(row, pivot)] for row in rows]
            rows[chosen] = pivot
    weights = [
        rows[pivots[column]][-1] if column in pivots else Fraction(0) for column in range(len(rows[0]) - 1)
    ]
    is_consistent = not any(row[-1] for n, row in enumerate(rows) if n not in pivots.values())
    return weights if is_consistent and all(each.denominator <= MAX_DENOMINATOR for each in weights) else None


def _written(terms: list[tuple[Expr, ...]], weights: list[Fraction]) -> Expr:
    denominator = math.lcm(*(weight.denominator for weight in weights))
    total = None
    for term, weight in sorted(zip(terms, weights), key=lambda pair: (pair[1] < 0, -len(pair[0]))):
        if size := int(abs(weight) * denominator):
            part = (
                const(size)
                if not term
                else monomial(term)
                if size == 1
                else call("multiply", monomial(term), const(size))
            )
            first = part if weight > 0 else call("negate", part)
            total = call("add" if weight > 0 else "subtract", total, part) if total else first
    total = total or const(0)
    return call("floor_divide", total, const(denominator)) if denominator > 1 else total
