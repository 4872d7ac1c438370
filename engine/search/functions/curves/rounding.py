"""Finds where a model is rounded, and which way: at its end, and perhaps on some of its lines."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import combinations

import numpy as np

from engine.search.functions.curves.model import (
    ROUNDINGS,
    Node,
    apply,
    fixed,
    places,
    product,
    replaced,
    total,
    values_of,
)
from engine.search.functions.curves.shares import with_split_rates
from engine.search.functions.curves.table import Table
from engine.search.functions.features import Array

MAX_LINES = 3
LEAST_MENDED = 2  # rows, for a rounded line to be believed
LEAST_SPLIT = 4  # a rate is split only if that leaves less than one in so many of the misses
MAX_FACTORS = 5


def with_roundings(model: Node, table: Table, *, has_lines: bool) -> tuple[Node, int]:
    """The rounded model that misses fewest rows, and how many. Its outputs have a number of places."""
    step = 10.0 ** -(table.grid.places or 0)
    grids = dict.fromkeys([(step, 0.0), (table.grid.unit, table.grid.offset)])
    return min(
        (_on_grid(model, table, step, *grid, MAX_LINES * has_lines) for grid in grids),
        key=lambda found: found[1],
    )


def _on_grid(
    model: Node, table: Table, step: float, unit: float, offset: float, lines: int
) -> tuple[Node, int]:
    target = table.target - offset

    def counts(trials: Node) -> Array:
        values = values_of(trials)
        table.meter.spend_on_array(trials.size * (1000 + values.size))
        result: Array = (~(np.abs(values - target) < step / 4)).sum(axis=-1)
        return result

    def misses(trial: Node) -> int:
        return int(counts(trial))

    best = min((apply(mode, model, fixed(unit)) for mode in ROUNDINGS), key=misses)
    for _ in range(lines):
        if (before := misses(best)) < LEAST_MENDED:
            break
        trials = (
            apply(final, inner, fixed(unit))
            for mode in dict.fromkeys((best.op, "half_up", "down"))
            for inner in _with_one_more(best.args[0], mode, step)
            for final in dict.fromkeys((best.op, mode))
        )
        better = min(trials, key=misses, default=best)
        if misses(better) > before - LEAST_MENDED:
            break
        best = better
    if lines and (before := misses(best)) >= LEAST_SPLIT:
        splits = with_split_rates(model, step, lambda every: counts(apply("half_up", every, fixed(unit))))
        split = min((apply("half_up", each, fixed(unit)) for each in splits), key=misses, default=best)
        best = split if LEAST_SPLIT * misses(split) < before else best
    count = misses(best)
    # A sum of rounded lines needs no rounding of its own.
    if best.args[0] is not model and misses(best.args[0]) == count and _is_on_grid(best.args[0], unit):
        best = best.args[0]
    return total(best, fixed(offset)) if offset else best, count


def _is_on_grid(model: Node, unit: float) -> bool:
    return bool(
        np.allclose(values_of(model), ROUNDINGS["half_up"](values_of(model), np.array(unit)), 0, 1e-7)
    )


def _with_one_more(model: Node, mode: str, step: float) -> Iterator[Node]:
    def rounded(node: Node) -> Node:
        return apply(mode, node, fixed(step))

    for path, node in places(model):
        if path and node.args and node.op not in ROUNDINGS:
            yield replaced(model, path, rounded(node))
        if node.op == "sum":
            lines = [term if _is_on_grid(term, step) else rounded(term) for term in node.args]
            yield replaced(model, path, total(*lines))
        if node.op == "product" and len(node.args) <= MAX_FACTORS:
            for count in range(2, len(node.args)):
                for first in combinations(node.args, count):
                    rest = [factor for factor in node.args if factor not in first]
                    yield replaced(model, path, product(rounded(product(*first)), *rest))
            yield from (replaced(model, path, new) for new in _as_deductions(node, rounded))


def _as_deductions(node: Node, rounded: Callable[[Node], Node]) -> Iterator[Node]:
    """`amount * 0.85` as `amount` less a rounded 15% of it, which breaks ties the other way."""
    for n, factor in enumerate(node.args):
        if factor.op == "number" and factor.numbers.min() > 0 and factor.numbers.max() <= 1:
            amount = product(*node.args[:n], *node.args[n + 1 :])
            share = replace(factor, numbers=np.round(1 - factor.numbers, 12))
            yield total(amount, product(fixed(-1), rounded(product(amount, share))))
