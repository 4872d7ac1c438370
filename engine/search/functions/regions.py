"""Tells stray mistakes from a missing case: the rows of a case can be picked out by a test."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from engine.search.functions.aggregates import conditions
from engine.search.functions.language.expressions import Expr
from engine.search.functions.language.primitives import ERRORS
from engine.search.functions.measure import MARGIN, naming_cost
from engine.search.functions.space import Space

MAX_TESTS = 2000
FINALISTS = 12


class Region(NamedTuple):
    test: Expr  # holds on the side where the program is more often right
    saving: float


def region_of(hits: list[bool], space: Space, level: int, rows: Sequence[int] = ()) -> Region | None:
    """The test that most shortens the list of the rows that are wrong, if one pays for itself."""
    try:
        tests = conditions(space, level).first(MAX_TESTS).on(rows or range(len(hits))).complete()
    except ERRORS:  # examples may hold anything
        return None
    misses = ~np.array(hits)
    total, wrong = len(hits), int(misses.sum())
    inside, wrong_inside = tests.matrix.sum(axis=1), tests.matrix @ misses
    surplus = wrong * inside / total - wrong_inside
    significance = surplus / np.sqrt(np.maximum(inside * (total - inside), 1))
    best = None
    for line in np.argsort(-significance, kind="stable")[:FINALISTS].tolist():
        size, missed = int(inside[line]), int(wrong_inside[line])
        apart = tests.costs[line] + naming_cost(missed, size) + naming_cost(wrong - missed, total - size)
        saving = naming_cost(wrong, total) - apart
        if saving > (best.saving if best else MARGIN / 3):
            best = Region(tests.expr(line), saving)
    return best
