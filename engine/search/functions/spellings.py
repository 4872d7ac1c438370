"""Other ways to write the same arithmetic. In floating point they differ, and a rounding can show it."""

from collections.abc import Iterator, Sequence
from itertools import permutations, product

from engine.search.functions.constants import tidy
from engine.search.functions.goal import matches
from engine.search.functions.language.evaluate import evaluate
from engine.search.functions.language.expressions import (
    INPUT,
    VARIABLES,
    Expr,
    call,
    const,
    cost,
    substitute,
    walk,
)

THRESHOLDS = [digit * 10**power for power in range(6) for digit in (1, 2, 3, 4, 5)]
ONE, HUNDRED = const(1), const(100)


def respellings(expr: Expr) -> Iterator[Expr]:
    """Rewritings of the top operation of `expr`."""
    yield from shifted_lines(expr)
    yield from _shares(expr)
    if expr.op == "multiply":
        amount, factor = expr.args
        yield from _rates(amount, factor)
        if amount.op == "multiply":
            yield call("multiply", amount.args[0], call("multiply", amount.args[1], factor))
            yield call("multiply", call("multiply", amount.args[1], factor), amount.args[0])
    if expr.op == "divide" and (ratio := _number(expr.args[1])):
        yield call("multiply", expr.args[0], const(tidy(1 / ratio)))


def _number(expr: Expr) -> float | None:
    return float(expr.value) if expr.op == "const" and type(expr.value) in (int, float) else None


def _shares(expr: Expr) -> Iterator[Expr]:
    """`amount - amount * percent / 100`, from any of the ways that a fit may have written it."""
    variables = list(dict.fromkeys(node for node in walk(expr) if node.op in VARIABLES and node != INPUT))
    if expr.op not in ("add", "subtract", "multiply", "divide") or len(variables) != 2 or cost(expr) > 12:
        return
    for (amount, part), op in product(permutations(variables), ("subtract", "add")):
        share = call("divide", part, HUNDRED)
        forms = [
            call("multiply", amount, call(op, ONE, share)),
            call(op, amount, call("multiply", amount, share)),
            call(op, amount, call("divide", call("multiply", amount, part), HUNDRED)),
            call("divide", call("multiply", amount, call(op, HUNDRED, part)), HUNDRED),
        ]
        at = [
            evaluate(substitute(substitute(e, amount, const(7.0)), part, const(13.0)), [{}])[0]
            for e in (expr, forms[0])
        ]
        if matches(at[1], at[0]):
            yield from forms


def _rates(amount: Expr, factor: Expr) -> Iterator[Expr]:
    """`amount * 0.85` as a discount, a surcharge or a percentage."""
    if factor.op == "look_up" and isinstance(table := factor.args[0].value, dict):
        rates = list(table.values())

        def changed(shift: float, scale: float) -> Expr:
            return call(
                "look_up", const({k: tidy(shift + scale * v) for k, v in table.items()}), factor.args[1]
            )
    elif (rate := _number(factor)) is not None:
        rates = [rate]

        def changed(shift: float, scale: float) -> Expr:
            return const(tidy(shift + scale * rate))
    else:
        return
    if not all(type(each) in (int, float) and 0 < each < 2 for each in rates) or rates == [1]:
        return
    yield call("divide", call("multiply", amount, changed(0, 100)), HUNDRED)
    op, sign = ("add", 1) if min(rates) >= 1 else ("subtract", -1)
    change, percent = changed(-sign, sign), changed(-100 * sign, 100 * sign)
    yield call("multiply", amount, call(op, ONE, change))
    yield call(op, amount, call("multiply", amount, change))
    yield call(op, amount, call("divide", call("multiply", amount, percent), HUNDRED))


def respelt(expr: Expr) -> Iterator[Expr]:
    """`expr` with one operation, at any depth, written another way."""
    yield from respellings(expr)
    for position, arg in enumerate(expr.args):
        for changed in respelt(arg):
            yield expr._replace(args=(*expr.args[:position], changed, *expr.args[position + 1 :]))


def shifted_lines(expr: Expr, thresholds: Sequence[float] = THRESHOLDS) -> list[Expr]:
    """`x * k + c` as a charge on the part above a threshold, `base + (x - t) * k`, roundest first."""
    if expr.op not in ("add", "subtract") or expr.args[0].op != "multiply":
        return []
    amount, factor = expr.args[0].args
    slope, offset = _number(factor), _number(expr.args[1])
    if not slope or not offset:
        return []
    offset *= 1 if expr.op == "add" else -1
    found = []
    for start in dict.fromkeys((*thresholds, tidy(-offset / slope))):
        base = tidy(round(offset + slope * start, 9))
        above = call("multiply", call("subtract", amount, const(start)), factor)
        if start > 0 and base >= 0:
            found.append(call("add", const(base), above) if base else above)
    return sorted(found, key=cost)[:4]
