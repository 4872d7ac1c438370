"""Turns arithmetic into decimal arithmetic, so that it rounds as it would on paper."""

from collections.abc import Callable
from typing import Literal, NamedTuple

from engine.search.functions.language.expressions import Expr, call, const

MIXING = ("add", "subtract", "multiply", "negate", "abs", "square", "floor_divide", "modulo")
CHOOSING = ("larger", "smaller", "excess", "portion")
COUNTING = ("ceil", "floor", "ceil_divide", "nearest_divide")
COMPARING = ("less", "at_most", "greater", "at_least")


class _Typed(NamedTuple):
    expr: Expr
    kind: Literal["int", "decimal", "either"]


def in_decimals(expr: Expr, is_whole: Callable[[Expr], bool]) -> Expr:
    """`expr` with decimals inside it, and an ordinary number as its result.

    Its roundings are `quantize_MODE(amount, unit)`. `is_whole` says which of its parts are integers.
    """
    result = _convert(expr, is_whole)
    return result.expr if result.kind == "int" else call("as_float", result.expr)


def _convert(expr: Expr, is_whole: Callable[[Expr], bool]) -> _Typed:
    if expr.op.startswith("quantize_"):
        return _rounded(_convert(expr.args[0], is_whole), expr.op.removeprefix("quantize_"), expr.args[1])
    if expr.op == "if":
        test, *branches = expr.args
        if test.op in COMPARING and any(arg.op in (*MIXING, "divide") for arg in test.args):
            test = call(test.op, *(_convert(arg, is_whole).expr for arg in test.args))
        then, otherwise = (_convert(branch, is_whole) for branch in branches)
        kind = then.kind if then.kind == otherwise.kind else "either"
        return _Typed(call("if", test, then.expr, otherwise.expr), kind)
    if expr.op == "sum" and (each := expr.args[0]).op == "each" and not is_whole(expr):
        source, body, keep = each.args
        return _Typed(
            call("sum", each._replace(args=(source, _convert(body, is_whole).expr, keep))), "either"
        )
    if expr.op == "raised" and is_whole(expr.args[1]):
        base = _surely(_convert(expr.args[0], is_whole))
        return _Typed(call("raised", base, expr.args[1]), "decimal")
    if expr.op not in (*MIXING, *CHOOSING, *COUNTING, "divide"):
        return _Typed(expr, "int") if is_whole(expr) else _Typed(call("decimal", expr), "decimal")
    args = [_convert(arg, is_whole) for arg in expr.args]
    kinds = {arg.kind for arg in args}
    if expr.op == "divide" and "decimal" not in kinds:
        args[0], kinds = _Typed(_surely(args[0]), "decimal"), {"decimal"}
    converted = call(expr.op, *(arg.expr for arg in args))
    if expr.op in COUNTING or kinds == {"int"}:
        return _Typed(converted, "int")
    is_sure = kinds == {"decimal"} and expr.op in CHOOSING[:2] if expr.op in CHOOSING else "decimal" in kinds
    return _Typed(converted, "decimal" if is_sure else "either")


def _surely(amount: _Typed) -> Expr:
    return amount.expr if amount.kind == "decimal" else call("as_decimal", amount.expr)


def _rounded(amount: _Typed, mode: str, unit: Expr) -> _Typed:
    if unit.value == 0.01:
        return _Typed(call(f"cents_{mode}", _surely(amount)), "decimal")
    if unit.value == 1:
        return _Typed(call("as_int", call(f"quantize_{mode}", _surely(amount), unit)), "int")
    step = unit if unit.value > 1 else call("decimal", unit)
    if unit.value < 1 and f"{unit.value:e}".startswith("1.000"):
        return _Typed(call(f"quantize_{mode}", _surely(amount), step), "decimal")
    # `quantize` knows only powers of ten, so other units are counted.
    count = _rounded(_Typed(call("divide", _surely(amount), step), "decimal"), mode, const(1))
    return _Typed(call("multiply", count.expr, step), "int" if unit.value > 1 else "decimal")
