"""Writes a fitted model as an expression, the way that its field would."""

from collections import defaultdict
from collections.abc import Iterator
from functools import reduce

import numpy as np

from engine.search.functions.conditions import cut
from engine.search.functions.constants import roundest_date, tidy
from engine.search.functions.curves.algebra import base_and_exponent, simplified
from engine.search.functions.curves.model import (
    BLOCKS,
    PERIODS_A_YEAR,
    ROUNDINGS,
    Node,
    fixed,
    parts,
    product,
)
from engine.search.functions.curves.snapping import DECIMAL, EVERY_FRAME, simplest
from engine.search.functions.curves.table import Key
from engine.search.functions.features import Array
from engine.search.functions.language.expressions import Expr, call, const, negation, significant_digits

ZERO, ONE = const(0), const(1)
FORMULA_OPS = ("square", "raised", "sqrt", "exp", "log", "log2", "log10", "sin", "cos", "tan", "pi")
SHORT_RATE = 3  # digits: 0.0125 is not written as 1 / 80
Signed = tuple[bool, Expr]  # whether to subtract, and what


def written(node: Node) -> Expr:
    if node.column:
        return node.column.expr
    if node.keys:
        return _table(node.numbers, node.keys)
    if node.op in ("sum", "product", "number") or (node.op == "power" and node.args[1].is_scalar):
        return _sum(list(_terms(parts(node, "sum"))))
    args = [written(arg) for arg in node.args]
    if node.op in ROUNDINGS:
        return call(f"quantize_{node.op}", args[0], const(tidy(node.args[1].value)))
    if node.op == "compounded":
        return call("raised", _one_plus(node, args[0]), args[2])
    if node.op in BLOCKS:
        return _blocks(node.op, args[0], tidy(node.args[1].value))
    if node.op == "excess" and args[1] == ZERO:
        return call("excess", *args[0].args) if args[0].op == "subtract" else call("larger", *args)
    return call("raised" if node.op == "power" else node.op, *args)


def _one_plus(growth: Node, rate: Expr) -> Expr:
    sign, factors = _coefficient(growth.args[1])
    divisors = [each for each in (const(tidy(abs(sign))), *map(written, factors)) if each != ONE]
    if growth.args[0].is_scalar and not divisors:
        return const(tidy(1 + sign * growth.args[0].value))
    share = reduce(lambda amount, divisor: call("divide", amount, divisor), divisors, rate)
    return call("add" if sign > 0 else "subtract", ONE, share)


def _blocks(mode: str, amount: Expr, unit: float) -> Expr:
    if mode == "nearest":
        return call("nearest_divide", amount, const(unit))
    if unit > 1:
        return call("ceil_divide" if mode == "started" else "floor_divide", amount, const(unit))
    # In binary, 1.1 / 0.1 is above 11, and 1.1 * 10 is not.
    units = call("multiply", amount, const(round(1 / unit))) if unit < 1 else amount
    return call("ceil" if mode == "started" else "floor", units)


def _sum(terms: list[Signed]) -> Expr:
    terms = terms or [(False, ZERO)]
    (is_negative, result), *rest = sorted(terms, key=lambda term: (term[0], term[1].op == "const"))
    if is_negative:
        result = _negated(result)
    for is_negative, term in rest:
        result = call("subtract" if is_negative else "add", result, term)
    return result


def _negated(expr: Expr) -> Expr:
    if expr.op in ("multiply", "divide"):
        return call(expr.op, _negated(expr.args[0]), expr.args[1])
    return const(-expr.value) if expr.op == "const" else call("negate", expr)


def _terms(terms: tuple[Node, ...]) -> Iterator[Signed]:
    """Terms that are all rates on one amount, or on its excess over thresholds, are written as tiers."""
    rates: dict[str, list[tuple[float, float, Node]]] = defaultdict(list)  # from where, how much, of what
    for term in terms:
        rate, factors = _coefficient(term)
        amount = simplified(product(*factors))
        if amount.op == "excess" and amount.args[1].is_scalar:
            rates[amount.args[0].form].append((amount.args[1].value, rate, amount.args[0]))
        else:
            rates[amount.form if amount.column else f"{len(rates)}"].append((-np.inf, rate, amount))
    for changes in rates.values():
        changes.sort(key=lambda change: change[0])
        amount, rate = changes[0][2], 0.0
        for (start, change, _), end in zip(changes, [*(each[0] for each in changes[1:]), np.inf]):
            rate = tidy(round(rate + change, 12)) if len(changes) > 1 else change
            if rate and start < end:
                yield rate < 0, _tier(amount, start, end, abs(rate))


def _tier(amount: Node, start: float, end: float, rate: float) -> Expr:
    if start == -np.inf and end == np.inf:
        return _product(rate, [factor for factor in parts(amount, "product") if not factor.is_scalar])
    if start == -np.inf:
        return _product(rate, [Node("smaller", (amount, fixed(end)))])
    if end == np.inf:
        return _product(rate, [Node("excess", (amount, fixed(start)))])
    return _product(rate, [Node("portion", (amount, fixed(start), fixed(end)))])


def _coefficient(term: Node) -> tuple[float, list[Node]]:
    factors = parts(term, "product")
    rate = float(np.prod([factor.value for factor in factors if factor.is_scalar]))
    return rate, [factor for factor in factors if not factor.is_scalar]


def _product(rate: float, factors: list[Node]) -> Expr:
    above: list[Expr] = []
    below: list[Expr] = []
    guards = []
    for factor in sorted(factors, key=lambda factor: base_and_exponent(factor)[0].column is None):
        base, exponent = base_and_exponent(factor)
        part = _raised(written(base), abs(exponent.value))
        if part.op == "if" and set(part.args[1:]) == {ZERO, ONE} and len(factors) > 1:
            guards.append(part.args[0] if part.args[1] == ONE else negation(part.args[0]))
        else:
            (below if exponent.value < 0 else above).append(part)
    leading, divisors = _rate(rate, is_alone=not factors)
    # A formula leads with its constant; a charge is an amount times a rate.
    is_formula = any(part.op in FORMULA_OPS for part in (*above, *below, *leading))
    result = _multiplied(leading + above if is_formula else above + leading)
    if is_formula and divisors + below:
        result = call("divide", result, _multiplied(divisors + below))
    elif not is_formula:
        result = reduce(lambda amount, divisor: call("divide", amount, divisor), below + divisors, result)
    for guard in guards:
        result = call("if", guard, result, ZERO)
    return result


def _rate(rate: float, *, is_alone: bool) -> tuple[list[Expr], list[Expr]]:
    """What to multiply by, and what to divide by."""
    is_short = significant_digits(rate) <= SHORT_RATE and rate >= 0.001
    if not is_short and round(1 / rate / 100, 9) in PERIODS_A_YEAR[1:]:  # a percentage, for one period
        return [], [const(round(1 / rate))]
    _, _, decimal, frame, is_inverse = simplest(rate, 0, DECIMAL if is_short else EVERY_FRAME)
    if decimal in (0.1, 0.01, 0.001) and not is_inverse and not is_alone:
        decimal, is_inverse = round(1 / decimal), True  # 379 / 10 is 37.9, and 379 * 0.1 is not
    above = [const(decimal)] * (decimal != 1 and not is_inverse) + ([frame.above] if frame.above else [])
    return above, [const(decimal)] * (decimal != 1 and is_inverse) + ([frame.below] if frame.below else [])


def _multiplied(factors: list[Expr]) -> Expr:
    return reduce(lambda first, second: call("multiply", first, second), factors) if factors else ONE


def _raised(base: Expr, exponent: float) -> Expr:
    if exponent == 1:
        return base
    if exponent in (2, 0.5):
        return call("square" if exponent == 2 else "sqrt", base)
    return call("raised", base, _product(exponent, []))


def _table(numbers: Array, keys: tuple[Key, ...]) -> Expr:
    """Bands and flags become tests, outermost; other labels become a mapping."""
    if np.ptp(numbers) == 0:
        return const(tidy(float(numbers.flat[0])))
    tested = [n for n, key in enumerate(keys) if key.edges or key.size == 2]
    if not tested:
        mapping = const(_mapping(numbers, keys))
        return reduce(lambda table, key: call("look_up", table, _as_text(key)), keys, mapping)
    key, others = keys[tested[0]], keys[: tested[0]] + keys[tested[0] + 1 :]
    *earlier, result = (_table(entry, others) for entry in np.moveaxis(numbers, tested[0], 0))
    if not key.edges:
        test = key.expr if key.labels[1] is True else call("equal", key.expr, const(key.labels[1]))
        return call("if", test, result, earlier[0]) if result != earlier[0] else result
    following = result
    for edge, entry in reversed(list(zip(key.edges, earlier))):
        if entry != following:
            result, following = call("if", _up_to(key, edge), entry, result), entry
    return result


def _mapping(numbers: Array, keys: tuple[Key, ...]) -> object:
    if not keys:
        return tidy(float(numbers))
    return {str(label): _mapping(entry, keys[1:]) for label, entry in zip(keys[0].labels, numbers)}


def _as_text(key: Key) -> Expr:
    return key.expr if isinstance(key.labels[0], str) else call("str", key.expr)


def _up_to(key: Key, edge: float) -> Expr:
    """The test with the roundest threshold between the last row of one band and the first of the next."""
    assert key.values is not None
    following = tidy(float(key.values[key.values > edge].min()))
    if key.expr.op == "day_number":
        return call("less", *key.expr.args, const(roundest_date(edge, following)))
    op, threshold = cut(tidy(edge), following)
    if threshold == 0 and key.expr.op == "subtract":
        return call(op, *key.expr.args)
    return call(op, key.expr, const(threshold))
