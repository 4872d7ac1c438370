"""An expression that is clearly on the way to the goal becomes a variable of a new search.

This reaches compositions that are twice as deep as the enumerator can go.
"""

from collections.abc import Iterator
from functools import partial

import numpy as np

from engine.search.functions.attempt import Attempt
from engine.search.functions.bank import Entry
from engine.search.functions.features import Array
from engine.search.functions.kinds import NUMBERS, is_sequence
from engine.search.functions.language.expressions import Expr, cost
from engine.search.functions.space import Space, column
from engine.search.functions.tactics.lookup import usable_numbers
from engine.values import Json

INTERMEDIATES = 2
LEAST_CORRELATION = 0.9
USUAL_SHARE = 0.7  # with an output that is commoner, many numbers make bands by chance
LEAST_TIES = 8  # rows that share a number's value with another, and so must share their output
RANKED = 6000  # how many numbers are ranked


def via_intermediates(attempt: Attempt) -> Iterator[Expr]:
    space = attempt.space
    if not attempt.level or attempt.depth > 1 + space.nesting or space.nesting > 1 or space.is_derived:
        return
    deciding = _deciding(attempt)
    found = deciding or (_correlated if attempt.goal.kind in NUMBERS else _containing)(attempt)
    for intermediate in found[:INTERMEDIATES]:
        further = space.once(
            ("intermediate", intermediate.expr),
            partial(with_intermediate, space, intermediate, bool(deciding)),
        )
        inner = attempt.inner(attempt.goal, further, attempt.level - (not deciding))
        yield from inner.fits[:3] or inner.near_misses[:1]


def with_intermediate(space: Space, intermediate: Entry, is_alone: bool = False) -> Space:
    """Sequences are left out: the intermediate stands for them."""
    others = [leaf for leaf in space.leaves if not is_sequence(leaf.kind) or leaf in space.categories()]
    others = [] if is_alone else others
    further = Space(
        space.rows, [intermediate._replace(cost=1), *others], space.literals, space.meter, space.nesting
    )
    further.is_derived = True
    return further


def _deciding(attempt: Attempt) -> list[Entry]:
    """The cheapest number that settles the output: by bands, as a mean does a grade, or value by value."""
    labels = np.unique(list(map(repr, attempt.goal.values)), return_inverse=True)[1]
    bands, shares = labels.max() + 1, np.bincount(labels) / len(labels)
    if not 3 <= bands <= len(labels) - LEAST_TIES or shares.max() > USUAL_SHARE:
        return []
    found = usable_numbers(attempt).first(RANKED)
    attempt.space.meter.spend_on_array(30 * found.matrix.size)
    order = np.argsort(found.matrix, axis=1, kind="stable")
    changes = np.diff(labels[order], axis=1) != 0
    ties = np.diff(np.take_along_axis(found.matrix, order, axis=1), axis=1) == 0
    is_banded = (changes.sum(axis=1) <= bands + 1) & (2 * bands <= len(labels))
    is_recurring = ties.sum(axis=1) >= max(LEAST_TIES, (len(labels) - bands) / 2)
    lines = np.flatnonzero(~(changes & ties).any(axis=1) & (is_banded | is_recurring))
    exprs = [found.expr(line) for line in lines[:1]]
    return [column(expr, attempt.space.evaluate(expr)) for expr in exprs if cost(expr) > 1]


def _correlated(attempt: Attempt) -> list[Entry]:
    """The numbers that rise and fall most nearly with the goal, if they do so better than any variable."""
    found, target = usable_numbers(attempt).first(RANKED), attempt.goal.target
    if not len(found) or len(set(target.tolist())) < 3:
        return []
    attempt.space.meter.spend_on_array(30 * found.matrix.size)
    # Equal outputs may come in any order, so each number is free to order them as it likes.
    order = np.argsort(found.matrix, axis=1, kind="stable")
    ranks = np.unique(target, return_inverse=True)[1]
    merit = _smoothness(ranks[order]) - 0.012 * found.costs
    merit[_distinct_counts(np.take_along_axis(found.matrix, order, axis=1)) < ranks.max() / 2] = 0
    leaves = {leaf.expr for leaf in attempt.space.leaves}
    intermediates = []
    for line in np.argsort(-merit, kind="stable")[:INTERMEDIATES].tolist():
        expr = found.expr(line)
        if expr in leaves or merit[line] < LEAST_CORRELATION - 0.012 * found.costs[line]:
            break
        intermediates.append(column(expr, attempt.space.evaluate(expr)))
    return intermediates


def _smoothness(lines: Array) -> Array:
    """1 for a line that never jumps, and about 0 for one in random order."""
    spread = 2 * lines[0].var()
    result: Array = 1 - (np.diff(lines, axis=1) ** 2).mean(axis=1) / spread
    return result


def _distinct_counts(ordered: Array) -> Array:
    counts: Array = 1 + (np.diff(ordered, axis=1) != 0).sum(axis=1)
    return counts


def _containing(attempt: Attempt) -> list[Entry]:
    """The smallest sequences that hold the output, and the cheapest that hold it in one stretch."""
    goal = attempt.goal
    slot = "str" if goal.kind == "str" else goal.kind
    entries = attempt.space.entries(slot, attempt.level)[:RANKED]
    attempt.space.meter.spend(30 * len(entries))
    leaves = {leaf.expr for leaf in attempt.space.leaves}
    holding = []
    for entry in entries:
        values = goal.pick(entry.values)
        if all(map(_holds, values, goal.values)):
            holding.append((sum(map(len, values)) / len(values) + 0.5 * entry.cost, entry))
    best = [entry for _, entry in sorted(holding, key=lambda held: held[0])]
    return [entry for entry in best[:INTERMEDIATES] if entry.expr not in leaves]


def _holds(whole: Json, part: Json) -> bool:
    if isinstance(part, str):
        return isinstance(whole, str) and part.lower() in whole.lower()
    return isinstance(whole, list) and any(
        whole[start : start + len(part)] == part for start in range(len(whole) - len(part) + 1)
    )
