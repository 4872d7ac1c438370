"""Tries each layer on one example first, since most have nothing to do with what changes."""

from collections.abc import Iterable, Iterator

import numpy as np

from engine.search.grids.problem import Problem, size_of
from engine.search.grids.rules.catalogue import Kind, Map
from engine.search.grids.rules.pool import Array, flatten
from engine.search.grids.terms import Term

ALWAYS = 1.7  # layers this cheap are kept unseen


class Changes:
    """What one example does to the canvas."""

    def __init__(self, number: int, before: Array, after: Array, mutable: Array) -> None:
        self.number = number
        self.after = after
        self.changed = before != after
        self.mutable = mutable[before]  # cells of a colour that changes in some example
        self.count = int(self.changed.sum())
        self.rate = self.count / max(1, int(self.mutable.sum()))
        self.erases = bool((after[self.changed] == 0).any())
        self.telling = len(set(after[self.changed].tolist())), self.count / len(after) ** 1.5

    def explained_by(self, cells: Array) -> bool | None:
        """Whether a layer has to do with the changes; None if it leaves this example alone."""
        if self.erases and np.count_nonzero(cells != self.after) < self.count:
            return True
        covers = self.mutable & (cells > 0)
        size = np.count_nonzero(covers)
        if not size:
            return None
        covers &= self.changed
        hits = np.count_nonzero(covers)
        if hits >= size * (0.35 + 0.65 * self.rate) or (
            3 * hits >= self.count and hits >= 2 * size * self.rate
        ):
            return True
        return bool(np.count_nonzero(covers & (cells == self.after)) >= 0.4 * size)


def screened(problem: Problem, canvas: Term, maps: Iterable[Map]) -> Iterator[Map]:
    pairs = [(np.array(a).ravel(), np.array(b).ravel()) for a, b in zip(problem[canvas], problem.outputs)]
    mutable = np.zeros(256, bool)
    for before, after in pairs:
        mutable[before[before != after]] = True
    examples = [Changes(number, *pair, mutable) for number, pair in enumerate(pairs)]
    probes = sorted((each for each in examples if each.count), key=lambda each: each.telling, reverse=True)[
        :2
    ]
    for entry in maps:
        if entry.kind is not Kind.LAYER or entry.cost <= ALWAYS or _passes(problem, entry.term, probes):
            yield entry


def _passes(problem: Problem, term: Term, probes: list[Changes]) -> bool:
    for probe in probes:
        grid = problem.run_on(term, probe.number)
        cells = flatten([grid]) if grid and size_of(grid) == problem.sizes[probe.number] else None
        verdict = False if cells is None else probe.explained_by(cells)
        if verdict is not None:
            return verdict
    return False
