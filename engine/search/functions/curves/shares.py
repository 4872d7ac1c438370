"""One fitted rate as two that are rounded apart, as two taxes on an invoice are.

Only the pattern of the odd cents tells 5% and 9.975% from 6% and 8.975%, so every split is tried.
"""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np

from engine.search.functions.curves.model import Node, apply, fixed, places, product, replaced, total
from engine.search.functions.features import Array

UNIT = 0.00025  # that rates are multiples of
RATES = UNIT * np.arange(1, 1201)
NEAR = 2e-5  # two rates must make up the fitted one to within this

Split = tuple[Callable[[Node, Node], Node], Array, Array]  # a model for any two rates, and the pairs to try


def with_split_rates(model: Node, step: float, misses: Callable[[Node], Array]) -> Iterator[Node]:
    """For each rate and each way to split it, the model that misses fewest rows."""
    for path, node in places(model):
        if node.op == "product" and len(node.args) > 1 and node.args[-1].is_scalar:
            for split, firsts, seconds in _splits(product(*node.args[:-1]), node.args[-1].value, step):
                if len(firsts):
                    every = split(*(Node("number", numbers=rates[:, None]) for rates in (firsts, seconds)))
                    best = np.argmin(misses(replaced(model, path, every)))
                    yield replaced(model, path, split(fixed(firsts[best]), fixed(seconds[best])))


def _splits(amount: Node, rate: float, step: float) -> Iterator[Split]:
    def line(share: Node) -> Node:
        return apply("half_up", product(amount, share), fixed(step))

    def side_by_side(whole: int, sign: int, first: Node, second: Node) -> Node:
        return total(*[amount] * whole, *(product(line(share), fixed(sign)) for share in (first, second)))

    for whole, sign in ((0, 1), (1, 1), (1, -1)):
        firsts, seconds = _round_pairs(RATES, sign * (rate - whole) - RATES)
        is_pair = (seconds > 0) & (seconds <= firsts)
        yield partial(side_by_side, whole, sign), firsts[is_pair], seconds[is_pair]
    factors = np.concatenate([1 + RATES, 1 - RATES])
    firsts, seconds = _round_pairs(factors, rate / factors)
    is_pair = np.abs(seconds - 1) <= RATES[-1]
    yield (lambda first, second: product(line(first), second)), firsts[is_pair], seconds[is_pair]


def _round_pairs(firsts: Array, seconds: Array) -> tuple[Array, Array]:
    nearest = np.rint(seconds / UNIT) * UNIT
    is_round = np.abs(nearest - seconds) < NEAR
    return np.round(firsts[is_round], 5), np.round(nearest[is_round], 5)
