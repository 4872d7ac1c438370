"""Rewrites a finished expression the way that a person would have written it."""

from collections.abc import Callable
from functools import partial

from engine.search.functions.language.expressions import Expr, rewrite
from engine.search.functions.language.primitives import ERRORS
from engine.search.functions.polish import arithmetic, branches, comprehensions, tests
from engine.values import Json


def polished(
    expr: Expr, is_as_good: Callable[[Expr], bool], run: Callable[[Expr], list[Json]] | None = None
) -> Expr:
    """`run` gives an expression's value for each example.

    Floating point can tell equal formulas apart, so `is_as_good` checks the result of each rule.
    """
    rules: list[Callable[[Expr], Expr]] = [
        arithmetic.plain_arithmetic,
        arithmetic.plain_signs,
        arithmetic.with_dates,
        arithmetic.ordered,
        tests.solved_for_variable,
        tests.by_length,
        *([partial(tests.by_listing, run=run)] if run else []),
        branches.by_value,
        comprehensions.first_match,
        branches.plain_branches,
        branches.in_bands,
        branches.from_threshold,
        tests.as_membership,
        comprehensions.plain_comprehension,
    ]
    for rule in rules:
        try:
            better = rewrite(expr, rule)
        except ERRORS:  # a person's program may compare or combine constants of any type
            continue
        if better != expr and is_as_good(better):
            expr = better
    return expr
