"""Rearranges a model without changing its values."""

import itertools
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from engine.search.functions.curves.model import (
    Node,
    fixed,
    number,
    parts,
    places,
    power,
    product,
    total,
    values_of,
    variable,
)
from engine.search.functions.curves.table import Key

SCALED_THROUGH = ("sum", "larger", "smaller")


def simplified(node: Node) -> Node:
    """Flat sums and products, with like numbers and powers merged, and no fixed 0 or 1 that does nothing."""
    if not node.args:
        return node
    args = tuple(map(simplified, node.args))
    if all(arg.is_scalar for arg in args):
        return number(values_of(Node(node.op, args)), free=not all(arg.is_fixed for arg in args))
    if node.op in ("sum", "product"):
        return _merged(node.op, [part for arg in args for part in parts(arg, node.op)])
    if node.op == "power" and args[1].is_fixed and args[1].value in (0, 1):
        return args[0] if args[1].value else fixed(1)
    return Node(node.op, args)


def _merged(op: str, args: list[Node]) -> Node:
    neutral, combine, join = (0, np.add, _joined_terms) if op == "sum" else (1, np.multiply, _joined_powers)
    args = [arg for arg in args if not (arg.is_fixed and arg.value == neutral)]
    if op == "product" and any(arg.is_fixed and arg.value == 0 for arg in args):
        return fixed(0)
    kept: list[Node] = []
    for arg in sorted(args, key=lambda arg: arg.is_scalar):
        for n, other in enumerate(kept):
            if joined := _joined_numbers(other, arg, combine) or join(other, arg):
                kept[n] = joined
                break
        else:
            kept.append(arg)
    if len(kept) < len(args):
        return simplified(Node(op, tuple(kept)))
    return Node(op, tuple(kept)) if len(kept) > 1 else kept[0] if kept else fixed(neutral)


def _joined_numbers(first: Node, second: Node, combine: np.ufunc) -> Node | None:
    if first.op != "number" or second.op != "number":
        return None
    if len(first.keys) == len(second.keys) == 1 and first.keys[0].expr == second.keys[0].expr:
        (one,), (other,) = first.keys, second.keys
        if one.edges and other.edges and one is not other:
            both = one.with_edges(*one.edges, *other.edges)
            return number(
                combine(regrouped(first, 0, both).numbers, regrouped(second, 0, both).numbers), both
            )
    # A table with a fixed entry counts from that one, so a free number stays beside it.
    is_taken_in = second.is_scalar and (first.free.all() or (first.is_scalar or not first.free.any()))
    if not is_taken_in and first.keys != second.keys:
        return None
    numbers = np.asarray(combine(first.numbers, second.numbers))
    return replace(first, numbers=numbers, free=np.asarray(first.free | second.free))


def regrouped(table: Node, axis: int, finer: Key) -> Node:
    """The same table, with more bands along one axis."""
    entries = np.searchsorted(table.keys[axis].edges, (*finer.edges, np.inf))
    return number(np.take(table.numbers, entries, axis), *table.keys[:axis], finer, *table.keys[axis + 1 :])


def _joined_terms(first: Node, second: Node) -> Node | None:
    """Two rates on one amount, as one."""
    (rate, amount), (other_rate, other) = map(_rate_and_amount, (first, second))
    if not amount.args or amount.form != other.form or any(n.free.any() for _, n in places(amount)):
        return None
    joined = _joined_numbers(rate, other_rate, np.add) or _joined_numbers(other_rate, rate, np.add)
    return joined and product(amount, joined)


def _rate_and_amount(term: Node) -> tuple[Node, Node]:
    factors = parts(term, "product")
    rate = next((factor for factor in factors if factor.op == "number"), fixed(1))
    return rate, product(*(factor for factor in factors if factor is not rate))


def expanded(node: Node) -> Iterator[Node]:
    """A product with one of its other factors, or all, taken into one of its sums."""
    for inner in [factor for factor in node.args if factor.op == "sum" and node.op == "product"]:
        others = [factor for factor in node.args if factor is not inner]
        for taken in [others, *([factor] for factor in others if len(others) > 1)]:
            terms = (product(term, *taken) for term in inner.args)
            yield product(total(*terms), *(factor for factor in others if factor not in taken))


def factored(node: Node) -> Iterator[Node]:
    """A sum with a column taken out of all the terms that have it."""
    terms = [parts(term, "product") for term in node.args] if node.op == "sum" else []
    columns = {factor.form: factor for term in terms for factor in term if factor.column}
    for form, column in columns.items():
        having = [term for term in terms if any(factor.form == form for factor in term)]
        if len(having) > 1:
            inner = total(*(product(*term, power(column, -1)) for term in having))
            yield total(product(column, inner), *(product(*term) for term in terms if term not in having))


def base_and_exponent(factor: Node) -> tuple[Node, Node]:
    if factor.op == "power" and factor.args[1].is_scalar:
        return factor.args[0], factor.args[1]
    return factor, fixed(1)


def _joined_powers(first: Node, second: Node) -> Node | None:
    (base, one), (other, two) = base_and_exponent(first), base_and_exponent(second)
    if not base.column or base.form != other.form:
        return None
    return power(base, one.value + two.value, free=bool(one.free or two.free))


def is_scalable(node: Node) -> bool:
    """Whether its own free numbers can multiply `node` by any factor."""
    if node.op == "number":
        return bool((node.free | (node.numbers == 0)).all())
    if node.op == "product":
        return any(map(is_scalable, node.args))
    return node.op in SCALED_THROUGH and all(map(is_scalable, node.args))


def scaled(node: Node, factor: float) -> Node:
    """`node` times `factor`, taken into its numbers, which become free."""
    if node.op == "number":
        return replace(node, numbers=node.numbers * factor, free=np.asarray(node.free | (node.numbers != 0)))
    if node.op == "sum" or (node.op in SCALED_THROUGH and factor > 0):
        return Node(node.op, tuple(scaled(arg, factor) for arg in node.args))
    factors = list(parts(node, "product"))
    for n in sorted(range(len(factors)), key=lambda n: not factors[n].is_scalar):
        if node.op == "product" and (factors[n].is_scalar or is_scalable(factors[n])):
            factors[n] = scaled(factors[n], factor)
            return product(*factors)
    return product(*factors, number(factor))


def coefficients(node: Node) -> list[float]:
    """The numbers that `scaled` would change, with 1 for a term that has none."""
    if node.op == "number":
        return list(node.numbers.ravel().tolist())
    if node.op in SCALED_THROUGH:
        return [each for arg in node.args for each in coefficients(arg)]
    factors = sorted(parts(node, "product"), key=lambda factor: not factor.is_scalar)
    carriers = [each for each in factors if node.op == "product" and (each.is_scalar or is_scalable(each))]
    return coefficients(carriers[0]) if carriers else [1.0]


def relative_to(node: Node, reference: float) -> Node:
    """`node` over one of its coefficients, which stays fixed at 1."""
    return _pinned(scaled(node, 1 / reference))


def _pinned(node: Node) -> Node:
    if node.op == "number":
        free = node.free.copy()
        free.ravel()[np.flatnonzero(np.abs(np.abs(node.numbers) - 1) < 1e-14)[:1]] = False
        return replace(node, numbers=np.where(free, node.numbers, np.rint(node.numbers)), free=free)
    if node.op not in (*SCALED_THROUGH, "product"):
        return node
    return Node(node.op, tuple(_pinned(arg) if is_scalable(arg) else arg for arg in node.args))


def flattened(node: Node) -> Node:
    """A sum of products, with differences of columns taken apart."""
    if node.column and node.column.ends:
        first, second = map(variable, node.column.ends)
        return total(first, product(second, fixed(-1)))
    if node.op not in ("sum", "product"):
        return node
    terms = [parts(flattened(arg), "sum") for arg in node.args]
    if node.op == "sum":
        return total(*itertools.chain(*terms))
    return total(*(product(*factors) for factors in itertools.product(*terms)))
