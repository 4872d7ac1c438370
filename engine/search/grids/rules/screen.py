"""Tries each layer on one example first, since most have nothing to do with what changes."""

import numpy as np

from engine.search.grids.declarations import Kind
from engine.search.grids.problem import Problem, size_of
from engine.search.grids.rules.enumeration import Map
from engine.search.grids.rules.pool import Array, flatten
from engine.search.grids.terms import Term

ALWAYS = 1.7  # layers this cheap are kept unseen
PROBES = 2  # the second is for a layer that leaves the first alone
PRECISION = 0.35  # how far from chance to certainty a layer must go in lying on changed cells
AGREEMENT = 0.4  # or the share of its cells that must have their new colour
_INKED = bytes([0] + [1] * 255)
_EMPTY = bytes([1] + [0] * 255)


def _bits(flags: bytes | Array) -> int:
    """A byte for each cell, so that a layer's own bytes can be masked."""
    return int.from_bytes(bytes(flags), "little")


class Changes:
    """What one example does to the canvas."""

    def __init__(self, number: int, before: Array, after: Array, mutable: Array) -> None:
        changed = before != after
        self.number = number
        self.count = int(changed.sum())
        self.telling = len(set(after[changed].tolist())), self.count / len(after) ** 1.5
        self._after, self._changed = _bits(after), _bits(changed)
        self._mutable = _bits(mutable[before])  # cells of a colour that changes in some example
        self._rate = self.count / max(1, self._mutable.bit_count())
        self._erases = bool((after[changed] == 0).any())

    def explained_by(self, cells: bytes) -> bool | None:
        """Whether a layer has to do with the changes; None if it leaves this example alone."""
        right = _bits((_bits(cells) ^ self._after).to_bytes(len(cells), "little").translate(_EMPTY))
        if self._erases and len(cells) - right.bit_count() < self.count:
            return True
        covers = self._mutable & _bits(cells.translate(_INKED))
        size, hits = covers.bit_count(), (covers & self._changed).bit_count()
        if not size:
            return None
        is_precise = hits >= size * (PRECISION + (1 - PRECISION) * self._rate)
        is_broad = 3 * hits >= self.count and hits >= 2 * size * self._rate
        return is_precise or is_broad or (covers & self._changed & right).bit_count() >= AGREEMENT * size


class Screen:
    def __init__(self, problem: Problem, canvas: Term) -> None:
        self._problem = problem
        pairs = [
            [np.array(grid, np.uint8).ravel() for grid in pair]
            for pair in zip(problem[canvas], problem.outputs)
        ]
        mutable = np.zeros(256, bool)
        for before, after in pairs:
            mutable[before[before != after]] = True
        examples = [Changes(number, before, after, mutable) for number, (before, after) in enumerate(pairs)]
        examples.sort(key=lambda each: each.telling, reverse=True)
        self._probes = [each for each in examples if each.count][:PROBES]

    def passes(self, entry: Map) -> bool:
        if entry.kind is not Kind.LAYER or entry.cost <= ALWAYS:
            return True
        verdicts = (self._verdict(entry.term, probe) for probe in self._probes)
        if next((verdict for verdict in verdicts if verdict is not None), False):
            return True
        self._problem.forget(entry.term)
        return False

    def _verdict(self, term: Term, probe: Changes) -> bool | None:
        grid = self._problem.run_on(term, probe.number)
        cells = flatten([grid]) if grid and size_of(grid) == self._problem.sizes[probe.number] else None
        return False if cells is None else probe.explained_by(cells)
