"""Sums, extremes, counts and quantifiers over comprehensions, found for thousands of bodies at once."""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np

from engine.search.functions.conditions import conditions_from, plain_conditions
from engine.search.functions.features import Array, Features, as_floats, enumerated_numbers, merge
from engine.search.functions.kinds import NUMBERS
from engine.search.functions.language.expressions import TRUE, Expr, call, const, var
from engine.search.functions.language.primitives import FAILED
from engine.search.functions.scopes import Scope, Source, View, derived_sources, plain_sources, scope
from engine.search.functions.space import Space

BODIES = (60, 600, 3000, 8000, 20000)  # by level
FILTERS = (60, 500, 1500, 3000, 6000)
COUNTED = (240, 800, 1500, 3000, 6000)  # tests; counting costs less than filtering does
FILTERED_BODIES = (1, 4, 8, 16, 24)
REDUCTIONS: dict[str, tuple[np.ufunc, float]] = {
    "sum": (np.add, 0),
    "max": (np.maximum, -np.inf),
    "min": (np.minimum, np.inf),
    "product": (np.multiply, 1),
}


def numbers(space: Space, level: int) -> Features:
    """Every number on offer in `space`, cheapest first."""

    def collect() -> Features:
        parts = [part for inside, depth in _scopes(space, level) for part in _reductions(inside, depth)]
        space.meter.spend_on_array(4 * sum(part.matrix.size for part in parts))
        return merge([enumerated_numbers(space, level), *parts])

    return space.once(("numbers", level), collect)


def conditions(space: Space, level: int) -> Features:
    """Every test on offer in `space`, cheapest first."""

    def collect() -> Features:
        quantified = [_quantified(inside, depth) for inside, depth in _scopes(space, level)]
        return conditions_from(space, level, numbers(space, level), *quantified)

    return space.once(("conditions", level), collect)


def totals(inside: Scope, matrix: Array, op: str = "sum") -> Array:
    """Reduces each line of `matrix` over the items of each outer row."""
    reduce, neutral = REDUCTIONS[op]
    starts = np.array(inside.starts)
    occupied = np.flatnonzero(np.diff(starts))
    result = np.full((len(matrix), len(starts) - 1), neutral, dtype=float)
    result[:, occupied] = reduce.reduceat(matrix, starts[occupied], axis=1)
    result[:, [row for row, items in enumerate(inside.source.items) if items in (..., None)]] = np.nan
    inside.inner.meter.spend_on_array(matrix.size + 4 * result.size)
    return np.where(np.isfinite(result), result, np.nan)


def _scopes(space: Space, level: int) -> Iterator[tuple[Scope, int]]:
    """Each scope worth reducing over, and the level to search it at."""
    level -= 2 * space.nesting
    derived = [] if space.nesting else derived_sources(space)
    # A number has many items to count through, and counting from 0 seldom adds to counting from 1.
    from_zero = [source for source in derived if source.expr.op == "range"]
    wanted: list[tuple[list[Source], View, int]] = [
        (plain_sources(space)[: 1 if space.nesting else 3], "item", level),
        ([source for source in derived if source.expr.op != "range"], "item", level - 1),
        (from_zero, "item", level - 2),
        (plain_sources(space)[: 0 if space.nesting else 2], "context", level - 1),
    ]
    floor = space.meter.left // 2  # all of it is lost if the steps end before anything is looked up
    for found, view, depth in wanted:
        for source in found if depth >= 0 else ():
            if inside := scope(space, source, view):
                yield inside, depth if space.meter.left > floor else 0


def _reductions(inside: Scope, level: int) -> Iterator[Features]:
    bodies = enumerated_numbers(inside.inner, level).first(BODIES[level])
    counted_tests = plain_conditions(inside.inner, level).first(COUNTED[level])
    tests = counted_tests.first(FILTERS[level])
    price = inside.source.cost + 1

    def build(op: str, body: Callable[[int], Expr], test: Callable[[int], Expr], line: int) -> Expr:
        return call(op, inside.each(body(line), test(line)))

    def fixed(expr: Expr) -> Callable[[int], Expr]:
        return lambda line: expr

    def or_zero(op: str, line: int) -> Expr:
        return call(f"{op}_or", inside.each(bodies.expr(line)), const(0))

    is_empty = np.diff(inside.starts) == 0
    results = {op: totals(inside, bodies.matrix, op) for op in REDUCTIONS}
    spreads = (results["max"] - results["min"])[: FILTERED_BODIES[level] + len(inside.inner.leaves)]
    yield Features(
        spreads, bodies.costs[: len(spreads)] + price + 1, partial(build, "spread", bodies.expr, fixed(TRUE))
    )
    for op, reduced in results.items():
        costs = bodies.costs + price + (op == "product")
        yield Features(reduced, costs, partial(build, op, bodies.expr, fixed(TRUE)))
        if op in ("max", "min") and is_empty.any() and FAILED not in inside.source.items:
            yield Features(np.where(is_empty, 0, reduced), costs + 1, partial(or_zero, op))
    counted = partial(build, "length", fixed(inside.item), counted_tests.expr)
    yield Features(totals(inside, counted_tests.matrix), counted_tests.costs + price + 1, counted)
    yield from _positions(inside, tests.first(max(20, len(tests) // 3)).complete())
    simplest = range(min(len(bodies), FILTERED_BODIES[level] + len(inside.inner.leaves) - 1))
    products = [line for line in np.flatnonzero(bodies.costs == 3).tolist() if _is_product(bodies.expr(line))]
    for line in dict.fromkeys((*simplest, *products[: FILTERED_BODIES[level]])):
        some = tests.first(max(20, len(tests) // (1 + line // 2)))
        for op, (_, neutral) in list(REDUCTIONS.items())[: 4 if line == 0 else 1]:
            kept = np.where(some.matrix == 0, neutral, bodies.matrix[line] * some.matrix)
            costs = some.costs + price + bodies.costs[line] + (op == "product")
            yield Features(
                totals(inside, kept, op), costs, partial(build, op, fixed(bodies.expr(line)), some.expr)
            )


def _is_product(expr: Expr) -> bool:
    """Of two fields, as a price and a quantity are."""
    return expr.op == "multiply" and all(arg.op in ("field", "part") for arg in expr.args)


def _positions(inside: Scope, tests: Features) -> Iterator[Features]:
    """Where each test first holds, on which item, and how many items at either end pass it."""
    if len(inside.binder.items) > 1:
        return
    lengths = np.diff(inside.starts)
    positions = np.concatenate([np.arange(length) for length in lengths])
    costs = tests.costs + inside.source.cost + 2

    def found(passing: int, op: str, missing: Array | float) -> Array:
        marked = np.where(tests.matrix == passing, positions, REDUCTIONS[op][1])
        return np.where(np.isnan(where := totals(inside, marked, op)), missing, where)

    def run_length(source: Expr, line: int) -> Expr:
        return call("length", Expr("take_while", (source, tests.expr(line)), inside.binder.text))

    def first_index(line: int) -> Expr:
        return call("first_or", inside.each(var(inside.binder.counter), tests.expr(line)), const(-1))

    firsts = found(1, "min", -1)
    yield Features(firsts, costs + 1, first_index)
    if inside.binder.counter not in {leaf.expr.text for leaf in inside.inner.leaves}:
        yield Features(found(0, "min", lengths), costs, partial(run_length, inside.source.expr))
        backwards = call("reverse", inside.source.expr)
        yield Features(lengths - 1 - found(0, "max", -1), costs + 1, partial(run_length, backwards))
    if inside.inner.leaves[0].kind in NUMBERS:
        items = np.append(as_floats(inside.inner.leaves[0].values), np.nan)
        chosen = items[np.where(firsts < 0, -1, firsts + inside.starts[:-1]).astype(int)]
        yield Features(chosen, costs, lambda line: call("first", inside.each(inside.item, tests.expr(line))))


def _quantified(inside: Scope, level: int) -> Features:
    tests = plain_conditions(inside.inner, level).first(COUNTED[level])
    holds = np.sign(totals(inside, tests.matrix))
    return Features(
        holds, tests.costs + inside.source.cost + 1, lambda n: call("any", inside.each(tests.expr(n)))
    )
