"""A model is a tree of arithmetic whose numbers can be fitted.

    product(rate, sum(hours, product(0.5, excess(hours, 40))))

A number may be a table, with an entry for each group of one or two keys.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property, reduce
from operator import add, mul
from typing import Any, TypeAlias

import numpy as np

from engine.search.functions.curves.table import Column, Key
from engine.search.functions.features import Array

Path: TypeAlias = tuple[int, ...]  # from the root to a node, as positions among arguments

NOTHING = np.zeros(0)
PERIODS_A_YEAR = (1, 2, 4, 12, 26, 52, 365)
TABLE_SIZE = 2  # of a key, in nodes
SIZES = {
    "sum": 0,
    "product": 0,
    "sin": 3,
    "cos": 3,
    "tan": 4,
    "atan": 4,
    "asin": 4,
    "tanh": 5,
}  # others are 1


@dataclass(frozen=True, eq=False)
class Node:
    op: str
    args: tuple["Node", ...] = ()
    column: Column | None = None
    numbers: Array = field(default_factory=lambda: NOTHING)  # with an axis for each key
    free: Array = field(default_factory=lambda: NOTHING)  # which of them a fit may change
    keys: tuple[Key, ...] = ()

    @property
    def is_scalar(self) -> bool:
        return self.op == "number" and not self.keys

    @property
    def value(self) -> float:
        """A scalar's."""
        return float(self.numbers)

    @property
    def is_fixed(self) -> bool:
        return self.is_scalar and not self.free

    @cached_property
    def codes(self) -> Array:
        """Each row's place in the flattened table."""
        return np.asarray(np.ravel_multi_index([key.codes for key in self.keys], self.numbers.shape))

    @cached_property
    def members(self) -> Array:
        """For each entry of the table, which rows use it."""
        result: Array = self.codes == np.arange(self.numbers.size)[:, None]
        return result

    @cached_property
    def size(self) -> int:
        """How many choices the tree spells out, not counting its numbers."""
        own = {"number": TABLE_SIZE * len(self.keys), **SIZES}.get(self.op, 1)
        own -= self.op == "power" and not self.args[1].is_fixed  # its exponent is paid for as a number
        return own + (len(self.column.expr.args) // 2 if self.column else 0) + sum(a.size for a in self.args)

    @cached_property
    def form(self) -> str:
        """Equal for trees that differ only in their free numbers."""
        if self.column:
            return repr(self.column.expr)
        if self.op == "number":
            return f"{self.value:.9g}" if self.is_fixed else repr([(k.expr, k.edges) for k in self.keys])
        parts = [arg.form for arg in self.args]
        return f"{self.op}({', '.join(sorted(parts) if self.op in ('sum', 'product') else parts)})"


def variable(column: Column) -> Node:
    return Node("column", column=column)


def number(value: float | Array, *keys: Key, free: bool = True) -> Node:
    if not keys:
        return Node("number", numbers=np.array(value, float), free=np.array(free))
    shape = [key.size for key in keys]
    return Node("number", numbers=np.full(shape, value, float), free=np.full(shape, free), keys=keys)


def fixed(value: float) -> Node:
    return number(value, free=False)


def apply(op: str, *args: Node) -> Node:
    return Node(op, args)


def total(*terms: Node) -> Node:
    return Node("sum", terms)


def product(*factors: Node) -> Node:
    return Node("product", factors)


def power(base: Node, exponent: float, *, free: bool = False) -> Node:
    return base if exponent == 1 and not free else Node("power", (base, number(exponent, free=free)))


def parts(node: Node, op: str) -> tuple[Node, ...]:
    """The terms of a sum or the factors of a product; any other node is its own only one."""
    return node.args if node.op == op else (node,)


def places(node: Node, path: Path = ()) -> Iterator[tuple[Path, Node]]:
    """Every node, parents first."""
    yield path, node
    for position, arg in enumerate(node.args):
        yield from places(arg, (*path, position))


def replaced(root: Node, path: Path, new: Node) -> Node:
    if not path:
        return new
    args = list(root.args)
    args[path[0]] = replaced(args[path[0]], path[1:], new)
    return Node(root.op, tuple(args))


def _power_slopes(value: Array, base: Array, exponent: Array) -> tuple[Array, Array]:
    size = np.abs(base)
    return exponent * base ** (exponent - 1), value * np.log(np.where(size > 0, size, 1))


def _compound_slopes(value: Array, rate: Array, divisor: Array, periods: Array) -> tuple[Array, ...]:
    along_rate = value * periods / (divisor + rate)
    return along_rate, -along_rate * rate / divisor, value * np.log1p(rate / divisor)


def _product_slopes(value: Array, *factors: Array) -> list[Array]:
    return [reduce(mul, factors[:n] + factors[n + 1 :]) for n in range(len(factors))]


def _rounding(rule: Callable[[Array], Array]) -> Callable[[Array, Array], Array]:
    """Rounds to a multiple of a unit as on paper, where 2.675 is a tie although its float is not."""
    return lambda amount, unit: np.sign(amount) * rule(np.round(np.abs(amount) / unit, 6)) * unit


ROUNDINGS = {
    "half_up": _rounding(lambda units: np.floor(units + 0.5)),
    "half_even": _rounding(np.rint),
    "down": _rounding(np.floor),
    "up": _rounding(np.ceil),
}
# How many units an amount counts as.
BLOCKS: dict[str, Callable[[Array, Array], Array]] = {
    "started": lambda amount, unit: np.ceil(np.round(amount / unit, 9)),
    "completed": lambda amount, unit: np.floor(np.round(amount / unit, 9)),
    "nearest": lambda amount, unit: np.floor(np.round(amount / unit + 0.5, 9)),
}
# Each operation's value, and then its slope along each argument, given that value and the arguments.
OPERATIONS: dict[str, tuple[Callable[..., Array], Callable[..., Sequence[Any]]]] = {
    "sum": (lambda *terms: reduce(add, terms), lambda _, *terms: [1.0] * len(terms)),
    "product": (lambda *factors: reduce(mul, factors), _product_slopes),
    "power": (np.power, _power_slopes),
    "compounded": (lambda rate, divisor, periods: (1 + rate / divisor) ** periods, _compound_slopes),
    "larger": (np.maximum, lambda _, a, b: (1.0 * (a >= b), 1.0 * (a < b))),
    "smaller": (np.minimum, lambda _, a, b: (1.0 * (a <= b), 1.0 * (a > b))),
    "excess": (lambda a, b: np.maximum(a - b, 0), lambda _, a, b: (1.0 * (a > b), -1.0 * (a > b))),
    "exp": (np.exp, lambda value, _: (value,)),
    "log": (np.log, lambda _, a: (1 / a,)),
    "log2": (np.log2, lambda _, a: (1 / (a * np.log(2)),)),
    "log10": (np.log10, lambda _, a: (1 / (a * np.log(10)),)),
    "sin": (np.sin, lambda _, a: (np.cos(a),)),
    "cos": (np.cos, lambda _, a: (-np.sin(a),)),
    "tan": (np.tan, lambda value, _: (1 + value**2,)),
    "atan": (np.arctan, lambda _, a: (1 / (1 + a**2),)),
    "asin": (np.arcsin, lambda _, a: ((1 - a**2) ** -0.5,)),
    "tanh": (np.tanh, lambda value, _: (1 - value**2,)),
    # A fit follows the slope of a staircase, not that of its treads.
    **{mode: (rule, lambda *_: (1.0, 0.0)) for mode, rule in ROUNDINGS.items()},
    **{mode: (rule, lambda _, amount, unit: (1 / unit, 0.0)) for mode, rule in BLOCKS.items()},
}


def values_of(node: Node) -> Array:
    if node.column:
        return node.column.values
    if node.op == "number":
        return node.numbers.ravel()[node.codes] if node.keys else node.numbers
    return OPERATIONS[node.op][0](*map(values_of, node.args))
