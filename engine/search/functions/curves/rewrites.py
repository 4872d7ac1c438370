"""Other arrangements of a model that have the same values.

Where two numbers can trade a factor, as in `a * (b * x + c)`, one of them is fixed at 1 and the others are
measured from it. Many rewrites only choose another to fix.
"""

import math
from collections.abc import Iterator
from dataclasses import replace

from engine.search.functions.curves.algebra import (
    SCALED_THROUGH,
    base_and_exponent,
    coefficients,
    expanded,
    factored,
    is_scalable,
    relative_to,
    scaled,
    simplified,
)
from engine.search.functions.curves.model import (
    PERIODS_A_YEAR,
    Node,
    apply,
    fixed,
    number,
    parts,
    places,
    power,
    product,
    total,
    values_of,
)
from engine.search.functions.language.expressions import significant_digits

MAX_REFERENCES = 5
MOST_INTEREST = 0.4  # a year


def determined(model: Node) -> Node:
    """Fixes one number wherever two could trade a factor or an offset, so that each has a standard error."""
    return simplified(_determined(simplified(model)))


def _determined(node: Node) -> Node:
    if not node.args:
        return node
    node = Node(node.op, tuple(map(_determined, node.args)))
    if node.op == "product":
        loose = [n for n, arg in enumerate(node.args) if is_scalable(base_and_exponent(arg)[0])]
        loose.sort(key=lambda n: (node.args[n].op == "power", -len(coefficients(node.args[n]))))
        for n in loose[1:]:
            references = _references(node.args[n])
            node = _moved(node, n, loose[0], max(references, key=abs)) if references else node
    if node.op == "sum":
        args = list(node.args)
        tables = [n for n, arg in enumerate(args) if arg.keys and arg.free.all()]
        tables.sort(key=lambda n: -args[n].numbers.size)
        for n in tables[1:]:
            offset, free = args[n].numbers.flat[0], args[n].free.copy()
            free.flat[0] = False
            args[n] = replace(args[n], numbers=args[n].numbers - offset, free=free)
            args[tables[0]] = replace(args[tables[0]], numbers=args[tables[0]].numbers + offset)
        node = total(*args)
    return node


def _references(factor: Node) -> list[float]:
    """The coefficients that could be 1."""
    base, exponent = base_and_exponent(factor)
    found = coefficients(base)
    must_be_positive = exponent.value % 1 or base.op in ("larger", "smaller")
    least = 1e-4 * max(map(abs, found)) if base.op == "number" else 0
    return [each for each in dict.fromkeys(found) if (each if must_be_positive else abs(each)) > least]


def _moved(node: Node, source: int, sink: int | None, reference: float) -> Node:
    """A product with `reference` taken out of one factor and put into another, or into a new one."""
    factors = list(parts(node, "product"))
    base, exponent = base_and_exponent(factors[source])
    factors[source] = apply("power", relative_to(base, reference), exponent)
    amount = reference**exponent.value
    if sink is None or factors[sink].op == "power":
        factors.append(number(amount))
    else:
        factors[sink] = scaled(factors[sink], amount)
    return product(*factors)


def rearrangements(node: Node, *, is_formula: bool) -> Iterator[Node]:
    yield from expanded(node)
    yield from factored(node)
    if node.op in ("product", "power", *SCALED_THROUGH):
        yield from _regauged(node)
        yield from _cleared(node, is_formula)
        yield from _as_logistic(node) if is_formula else _as_cap(node)
    for limit in [factor for factor in node.args if factor.op == "larger" and node.op == "product"]:
        # The greater of two amounts is one of them, and the excess of the other over it.
        others = [factor for factor in node.args if factor is not limit]
        for high, low in (limit.args, limit.args[::-1]):
            yield total(product(low, *others), product(apply("excess", high, low), *others))
    if node.op == "power" and node.args[1].is_fixed and node.args[0].op in ("product", "power"):
        yield from _distributed(node.args[0], node.args[1].value)


def other_functions(node: Node) -> Iterator[Node]:
    """The same logarithm or exponential in another base, or the same wave with another phase."""
    if node.op in ("log", "log2", "log10"):
        inverses = _distributed(node.args[0], -1)
        yield from (product(fixed(-1), apply(node.op, inverse)) for inverse in inverses)
    if node.op == "log" or (node.op == "sum" and sum(each.op == "log" for _, each in places(node)) > 1):
        yield from (_in_base(node, base) for base in (10, 2))
    if node.op == "exp":
        for base in (0.5, 2, 10):
            yield apply("power", fixed(base), scaled(node.args[0], 1 / math.log(base)))
        rate = coefficients(node.args[0])[0]
        if 0 < abs(rate) < 5:
            yield apply("power", number(math.exp(rate)), relative_to(node.args[0], rate))
        if 0 < abs(rate) < MOST_INTEREST:
            yield from _as_interest(abs(rate), relative_to(node.args[0], abs(rate)))
    if node.op in ("sin", "cos") and node.args[0].op == "sum":
        for turns in (1, -1, 2, -2):  # quarter turns
            angle = total(node.args[0], number(-turns * math.pi / 2))
            quarter = (turns + (node.op == "cos")) % 4
            yield product(number(1 if quarter < 2 else -1), apply(("sin", "cos")[quarter % 2], angle))


def _in_base(node: Node, base: int) -> Node:
    """All its logarithms at once, since terms that share a factor would lose it one by one."""
    if node.op == "log":
        return product(number(math.log(base)), apply(f"log{base}", *node.args))
    return Node(node.op, tuple(_in_base(arg, base) for arg in node.args)) if node.args else node


def _as_interest(rate: float, time: Node) -> Iterator[Node]:
    """Growth at a continuous `rate` as a yearly rate that is compounded. `time` is in periods or years."""
    for count in PERIODS_A_YEAR:
        for periods in dict.fromkeys((1, count)):
            yearly = number(count * math.expm1(rate / periods))
            if yearly.value < MOST_INTEREST:
                yield apply("compounded", yearly, fixed(count), product(time, fixed(periods)))


def _as_cap(node: Node) -> Iterator[Node]:
    """A rate on the excess over a threshold, as that rate on the whole amount less a capped charge."""
    match node.op, node.args:
        case "product", (Node("excess", (amount, threshold)), rate) if rate.is_scalar and threshold.is_scalar:
            if significant_digits(float(f"{threshold.value:.3g}")) < 3:
                return  # a round threshold was chosen, and does not follow from a cap
            size, sign = abs(rate.value), math.copysign(1, rate.value)
            capped = apply("smaller", product(amount, number(size)), number(size * threshold.value))
            yield total(product(amount, rate), product(capped, fixed(-sign)))


def _as_logistic(node: Node) -> Iterator[Node]:
    """`1 / (a + b * exp(t))` with a constant in its exponent, which is often the rounder number."""
    base, exponent = base_and_exponent(node)
    match base.op, base.args:
        case "sum", (Node("product", (Node("exp", (argument,)), factor)), floor) if exponent.is_fixed:
            if factor.is_scalar and floor.is_scalar and factor.value > 0 and floor.value > 0:
                shifted = apply("exp", total(argument, number(math.log(factor.value / floor.value))))
                yield product(
                    number(floor.value**exponent.value), power(total(fixed(1), shifted), exponent.value)
                )


def _distributed(node: Node, exponent: float) -> Iterator[Node]:
    """A product's power as a product of powers, if they are all of positive numbers."""
    factors = [base_and_exponent(factor) for factor in parts(node, "product")]
    if all(values_of(base).min() > 0 for base, _ in factors):
        yield product(*(power(base, own.value * exponent, free=bool(own.free)) for base, own in factors))


def _regauged(node: Node) -> Iterator[Node]:
    factors = parts(node, "product")
    holders = [
        n for n, each in enumerate(factors) if base_and_exponent(each)[0].op in ("number", *SCALED_THROUGH)
    ]
    for source in holders:
        sinks: list[int | None] = [n for n in holders if n != source and factors[n].op != "power"]
        if not any(factor.is_scalar for factor in factors):
            sinks.append(None)
        for reference in _references(factors[source])[:MAX_REFERENCES]:
            yield from (_moved(node, source, sink, reference) for sink in sinks)
        if factors[source].op == "sum":
            yield from (_moved(node, source, sink, -1) for sink in sinks)


def _cleared(node: Node, is_formula: bool) -> Iterator[Node]:
    """Takes a power of a column out of a sum: `1 / (1 + a / b)` becomes `b / (b + a)`."""
    base, exponent = base_and_exponent(node)
    if base.op != "sum" or not exponent.is_fixed:
        return
    powers = [base_and_exponent(factor) for term in base.args for factor in parts(term, "product")]
    found = {(each.form, degree.value): each for each, degree in powers if each.column and degree.is_fixed}
    for (_, degree), column in found.items():
        if degree > 0 and not is_formula:
            continue
        inner = total(*(product(term, power(column, -degree)) for term in base.args))
        yield product(power(column, degree * exponent.value), apply("power", inner, exponent))
