"""Rewrites a finished expression the way that a person would have written it."""

from collections.abc import Callable

from engine.proposers.search.values.language.expressions import (
    TRUE,
    Binder,
    Expr,
    call,
    const,
    cost,
    negation,
    rewrite,
    var,
    walk,
)
from engine.proposers.search.values.language.primitives import PRIMITIVES
from engine.proposers.search.values.spellings import shifted_lines

NEGATIVE = ("not", "unequal", "not_multiple", "lacks")
ZERO, ONE = const(0), const(1)


def polished(expr: Expr, is_as_good: Callable[[Expr], bool]) -> Expr:
    """Floating point can tell equal formulas apart, so `is_as_good` checks the result of each rule."""
    for rule in (_plain_arithmetic, _from_threshold, _ordered, _plain_branches, _plain_comprehension):
        if (better := rewrite(expr, rule)) != expr and is_as_good(better):
            expr = better
    return expr


def _plain_arithmetic(expr: Expr) -> Expr:
    match expr:
        case Expr("add", (first, second)) if first == second:
            return call("multiply", first, const(2))
        case Expr("multiply", (Expr("int", (test,)), amount)) | Expr(
            "multiply", (amount, Expr("int", (test,)))
        ):
            return call("if", test, amount, ZERO)
        case Expr("reverse", (Expr("sorted", (items,)),)):
            return call("descending", items)
        case Expr("last", (Expr("sorted", (items,)),)):
            return call("max", items)
    return expr


def _from_threshold(expr: Expr) -> Expr:
    """`(x - 12000) * 0.2` says more than `x * 0.2 - 2400`."""
    shifted = [other for other in shifted_lines(expr) if cost(other) <= cost(expr)]
    return shifted[0] if shifted and expr.op == "subtract" else expr


def _ordered(expr: Expr) -> Expr:
    """Puts a constant last, and variables in the order of their names."""
    if expr.op not in PRIMITIVES or not PRIMITIVES[expr.op].symmetric:
        return expr
    first, second = expr.args
    are_variables = first.op == second.op and first.op in ("var", "field", "part")
    if (are_variables and first.text > second.text) or (first.op == "const" and expr.op in ("add", "equal")):
        return expr._replace(args=(second, first))
    return expr


def _plain_branches(expr: Expr) -> Expr:
    """Positive tests, and chains that go on in the `else`."""
    if expr.op != "if":
        return expr
    test, then, otherwise = expr.args
    if otherwise.op != "if" and then.op != "raise" and (then.op == "if" or test.op in NEGATIVE):
        return call("if", negation(test), otherwise, then)
    return expr


def _plain_comprehension(expr: Expr) -> Expr:
    match expr:
        case Expr("sum", (Expr("each", (source, Expr("int", (test,)), keep)) as each,)) if keep == TRUE:
            if test.op in PRIMITIVES and not any(node.op == "parse" for node in walk(test)):
                return call("length", each._replace(args=(source, ONE, test)))
        case Expr("not", (Expr("not", (test,)),)):
            return test
        case Expr("take_last", (items, count)) if count == ONE:
            return call("drop", items, const(-1))
        case Expr("join", (Expr("each", (source, body, keep)) as each, glue)) if keep == TRUE:
            if body == var(Binder.of(each).items[0]) and source.op != "zip":
                return call("join", source, glue)
    return expr
