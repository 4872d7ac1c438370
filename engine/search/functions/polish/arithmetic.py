"""Rewrites formulas."""

from engine.search.functions.language.expressions import (
    MIRRORED,
    Expr,
    call,
    const,
)
from engine.search.functions.language.primitives import PRIMITIVES

ZERO, ONE = const(0), const(1)


def plain_arithmetic(expr: Expr) -> Expr:
    match expr:
        case Expr("add", (first, second)) if first == second:
            return call("multiply", first, const(2))
        case Expr("multiply", (Expr("int", (test,)), amount)) | Expr(
            "multiply", (amount, Expr("int", (test,)))
        ):
            return call("if", test, amount, ZERO)
        case Expr("multiply", (first, second)) if first == second:
            return call("square", first)
        case Expr("add" | "subtract", (amount, nothing)) if nothing == ZERO:
            return amount
        case Expr("multiply", (amount, factor)) if factor == ONE:
            return amount
        case Expr("reverse", (Expr("sorted", (items,)),)):
            return call("descending", items)
        case Expr("last", (Expr("sorted", (items,)),)):
            return call("max", items)
    return expr


def plain_signs(expr: Expr) -> Expr:
    """No minus sign that a subtraction can absorb."""
    match expr:
        case Expr("add", (Expr("negate", (taken,)), amount)) | Expr(
            "add", (amount, Expr("negate", (taken,)))
        ):
            return call("subtract", amount, taken)
        case Expr("subtract", (amount, Expr("negate", (added,)))):
            return call("add", amount, added)
        case Expr("subtract", (first, second)) if first == ZERO:
            return call("negate", second)
        case Expr("negate", (Expr("negate", (amount,)),)):
            return amount
        case Expr("negate", (Expr("subtract", (first, second)),)):
            return call("subtract", second, first)
        case Expr("abs" | "square", (Expr("negate", (amount,)),)):
            return call(expr.op, amount)
        case Expr("add" | "subtract", (amount, Expr("const") as number)) if number.text.startswith("-"):
            return call("subtract" if expr.op == "add" else "add", amount, const(-number.value))
    return expr


def ordered(expr: Expr) -> Expr:
    """Puts a constant last, and variables in the order of their names."""
    if expr.op in MIRRORED and expr.args[1].op == "var" and expr.args[0].op in ("field", "part"):
        return call(MIRRORED[expr.op], *expr.args[::-1])
    if expr.op not in PRIMITIVES or not PRIMITIVES[expr.op].symmetric:
        return expr
    first, second = expr.args
    are_variables = first.op == second.op and first.op in ("var", "field", "part")
    if (are_variables and first.text > second.text) or (first.op == "const" and expr.op in ("add", "equal")):
        return expr._replace(args=(second, first))
    return expr
