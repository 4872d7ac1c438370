"""Rewrites formulas."""

from engine.search.functions.language.expressions import (
    MIRRORED,
    Expr,
    call,
    const,
)
from engine.search.functions.language.primitives import PRIMITIVES

ZERO, ONE = const(0), const(1)
WIDE_POWERS = tuple(2**bits for bits in range(20, 65))
DATE_FIELDS = {"0/3": "year_of", "1/3": "month_of", "2/3": "day_of"}


def plain_arithmetic(expr: Expr) -> Expr:
    match expr:
        case Expr("add", (first, second)) if first == second:
            return call("multiply", first, const(2))
        case Expr("add", (Expr("add" | "subtract" as op, (first, other)), second)) if first == second:
            return call(op, call("multiply", first, const(2)), other)
        case Expr("add", (first, Expr("add" | "subtract" as op, (second, other)))) if first == second:
            return call(op, call("multiply", first, const(2)), other)
        case Expr("add", (Expr("add", pair), Expr("multiply", (term, Expr("const") as times)))) if (
            term in pair
        ):
            return call("add", pair[pair[0] == term], call("multiply", term, const(times.value + 1)))
        case Expr("multiply", (Expr("int", (test,)), amount)) | Expr(
            "multiply", (amount, Expr("int", (test,)))
        ):
            return call("if", test, amount, ZERO)
        case Expr("add", (Expr("floor_divide", ratio) | Expr("floor", (Expr("divide", ratio),)), one)) if (
            one == ONE
        ):
            return call("ceil_divide", *ratio)  # they differ only on a multiple, if an example has one
        case Expr("add", (Expr("subtract", (amount, taken)), given)) if taken == given:
            return amount
        case Expr("subtract", (Expr("add", terms), taken)) if taken in terms:
            return terms[terms[0] == taken]
        case Expr("multiply", (first, second)) if first == second:
            return call("square", first)
        case Expr("add" | "subtract", (amount, nothing)) if nothing == ZERO:
            return amount
        case Expr("multiply", factors) if ONE in factors:
            return factors[factors[0] == ONE]
        case Expr("modulo", (amount, Expr("const") as modulus)) if modulus.value in WIDE_POWERS:
            return call("modulo", amount, call("power", const(2), const(modulus.value.bit_length() - 1)))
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
        case Expr("add", (amount, Expr("if", (test, then, otherwise)))) if otherwise == ZERO:
            if then.op == "decimal" and then.args[0].text.startswith("-"):
                return call(
                    "subtract", amount, call("if", test, call("decimal", const(-then.args[0].value)), ZERO)
                )
            if then.op == "const" and then.text.startswith("-"):
                return call("subtract", amount, call("if", test, const(-then.value), ZERO))
    return expr


def with_dates(expr: Expr) -> Expr:
    """A date's fields by their names, and not by their places in its text."""
    match expr:
        case Expr("subtract", (Expr("day_number", (later,)), Expr("day_number", (earlier,)))):
            return call("days_between", call("iso_date", earlier), call("iso_date", later))
        case Expr("parse", (Expr("part", (Expr("split", (text, mark)),), place),)) if place in DATE_FIELDS:
            return call(DATE_FIELDS[place], call("iso_date", text)) if mark == const("-") else expr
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
