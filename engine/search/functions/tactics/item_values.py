"""Each kind of item has a value of its own, such as a letter's score. Least squares finds the values."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import product

import numpy as np

from engine.search.functions.aggregates import totals
from engine.search.functions.attempt import Attempt
from engine.search.functions.bank import Entry
from engine.search.functions.constants import tidy
from engine.search.functions.features import as_floats
from engine.search.functions.kinds import NUMBERS
from engine.search.functions.language.expressions import Expr, call, const, free_variables
from engine.search.functions.scopes import Scope
from engine.search.functions.tactics.coefficients import linear_weights, weighted_sum
from engine.search.functions.tactics.selection import input_scopes

MAX_NAMES, MAX_CATEGORIES, MAX_AMOUNTS = 64, 2, 3
SPARE_ROWS = 3  # beyond the unknowns, or any values would fit


def valued_items(attempt: Attempt) -> Iterator[Expr]:
    """The total or the mean of the values, each perhaps weighted by an amount of its item."""
    for inside in input_scopes(attempt):
        own = set(inside.binder.items)
        leaves = [leaf for leaf in inside.inner.leaves if leaf.cost == 1 and free_variables(leaf.expr) <= own]
        amounts = [leaf for leaf in leaves if leaf.kind in NUMBERS][:MAX_AMOUNTS]
        categories = [leaf for leaf in leaves if set(map(type, leaf.values)) == {str}][:MAX_CATEGORIES]
        for category, amount in product(categories, (None, *amounts)):
            yield from _solved(attempt, inside, category, amount)


def _solved(attempt: Attempt, inside: Scope, category: Entry, amount: Entry | None) -> Iterator[Expr]:
    goal, meter = attempt.goal, attempt.space.meter
    names = sorted(set(category.values))
    if not 2 <= len(names) <= min(MAX_NAMES, len(goal.rows) - SPARE_ROWS, len(category.values) // 2):
        return
    is_named = np.array(names, object)[:, None] == np.array(category.values, object)
    sums = totals(inside, is_named * (as_floats(amount.values) if amount else 1.0))[:, list(goal.rows)]

    def total(values: list[Fraction]) -> Expr:
        table = dict(zip(names, (tidy(float(value)) for value in values)))
        if not amount and len(rates := set(table.values())) == 2 and 0 in rates:
            counted = call("among", category.expr, const([name for name in names if table[name]]))
            count = call("length", inside.each(inside.item, counted))
            return weighted_sum([count], [next(filter(None, values)), Fraction(0)])
        value = call("look_up", const(table), category.expr)
        return call("sum", inside.each(call("multiply", amount.expr, value) if amount else value))

    if np.isfinite(sums).all() and len(set((found := linear_weights(sums, goal, meter))[:-1])) > 1:
        yield weighted_sum([total(found[:-1])], [Fraction(1), found[-1]])
        return
    shares = sums[:-1] / sums.sum(axis=0)  # the last name's value serves as the constant
    if np.isfinite(shares).all() and any((found := linear_weights(shares, goal, meter))[:-1]):
        size = call("sum", inside.each(amount.expr)) if amount else call("length", inside.source.expr)
        yield call("divide", total([weight + found[-1] for weight in found[:-1]] + found[-1:]), size)
