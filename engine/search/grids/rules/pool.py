"""Every map and every test on a map, as bits over all the cells of all the inputs."""

from collections.abc import Callable, Iterable
from itertools import accumulate, chain, pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine.search.grids.declarations import Kind
from engine.search.grids.problem import Problem, size_of
from engine.search.grids.rules.enumeration import Map
from engine.search.grids.terms import Term
from engine.search.grids.vocabulary import arithmetic, painting
from engine.search.grids.vocabulary.basics import OUTSIDE

Array = NDArray[Any]
LAYER_AS_TEST = 1.15  # layers are many, so one that separates cells is likelier to do so by chance
CANVAS_COST = 0.2
CHEAP_LAYER = 1.7  # the colours of a layer that costs no more may be tested
# What a test adds to its map's cost.
COLOUR_COST = 0.4
NUMBER_COSTS = {value: 0.6 + 0.04 * value for value in range(1, OUTSIDE + 1)} | {1: 0.2}
THRESHOLD_COSTS = {value: 0.5 + 0.08 * value for value in (*range(1, 9), 10, 12, 16, 20)}
MATCH_COST = 0.3
MATCHED_SHADES = 3
KEPT_SPLITS = 200

# The fast twins of the vocabulary's masks.
TWINS: dict[Callable[..., Any], Callable[..., Array]] = {
    painting.equals: np.equal,
    painting.differs: np.not_equal,
    painting.above: np.greater,
    painting.at_most: np.less_equal,
    painting.matches: np.equal,
    painting.mismatches: np.not_equal,
}
_PAIRS: list[tuple[Any, Any]] = [
    (painting.equals, painting.differs),
    (painting.above, painting.at_most),
    (painting.matches, painting.mismatches),
]
NEGATIONS: dict[Callable[..., Any], Callable[..., Any]] = dict([*_PAIRS, *(pair[::-1] for pair in _PAIRS)])


def as_int(flags: Array) -> int:
    return int.from_bytes(np.packbits(flags, bitorder="little").tobytes(), "little")


class Pool:
    """Bit n of a mask is cell n, counting through the examples and then the test inputs."""

    def __init__(self, problem: Problem, canvas: Term) -> None:
        self.problem = problem
        self.canvas = canvas
        self.sizes = list(map(size_of, problem[canvas]))
        self.starts = [0, *accumulate(rows * columns for rows, columns in self.sizes)]
        self.grids = [(1 << end) - (1 << start) for start, end in pairwise(self.starts)]
        self.examples = self.grids[: len(problem.outputs)]
        self.wanted = np.frombuffer(bytes(chain(*chain(*problem.outputs))), np.uint8)
        self.known = sum(self.examples)
        self.length = self.starts[-1]
        self.words = (len(self.wanted) + 63) // 64
        self._cells: dict[Term | int, Array | None] = {}
        self._masks: dict[Term, int | None] = {}
        self.turned: dict[tuple[int, ...], dict[Term, Term]] = {}  # each term's form under each turn
        self._right: dict[Term | int, int] = {}
        self._by_values: dict[tuple[bytes, bool], Map] = {}
        self.add([Map(canvas, CANVAS_COST, Kind.COLOUR)])

    def add(self, maps: Iterable[Map]) -> None:
        """Keeps the cheapest of the maps that are equal. The canvas stays first."""
        for entry in maps:
            cells = self.cells(entry.term)
            if cells is not None and (entry.term is self.canvas or np.count_nonzero(cells)):
                key = cells.tobytes(), entry.kind.paints
                if key not in self._by_values or entry.cost < self._by_values[key].cost:
                    self._by_values[key] = entry
        self.maps = sorted(self._by_values.values(), key=lambda entry: entry.cost)
        self.table = np.array([self.cells(entry.term) for entry in self.maps])
        self.paints = [index for index, entry in enumerate(self.maps) if entry.kind.paints]

    def index(self) -> None:
        """Packs the tests and paints for the learner. Call it after adding maps."""
        self._gather_tests()
        self._gather_paints()
        self.places = {entry.term: index for index, entry in enumerate(self.maps)}
        self._splits: dict[int, Array] = {}

    def cells(self, term: Term | int) -> Array | None:
        """A map's values, or None if it fails or is not of the canvas's size."""
        if term not in self._cells:
            if isinstance(term, int):
                cells: bytes | None = bytes([term]) * self.length
            else:
                grids = self.problem.grids(term)
                cells = flatten(grids) if grids and list(map(size_of, grids)) == self.sizes else None
            self._cells[term] = None if cells is None else np.frombuffer(cells, np.uint8)
        return self._cells[term]

    def mask(self, test: Term) -> int | None:
        """Where a test holds."""
        if test not in self._masks:
            first, second = map(self.cells, test.args)
            failed = first is None or second is None
            self._masks[test] = None if failed else as_int(TWINS[test.function](first, second))
        return self._masks[test]

    def right(self, paint: Term | int) -> int:
        """Where a colour or a map agrees with the outputs."""
        if paint not in self._right:
            cells = self.cells(paint)
            self._right[paint] = 0 if cells is None else as_int(cells[: len(self.wanted)] == self.wanted)
        return self._right[paint]

    def counts(self, table: Array, mask: int) -> Array:
        """For each column of a packed table, how many of the mask's cells it holds."""
        words = np.frombuffer(mask.to_bytes(8 * self.words, "little"), np.uint64)
        used = words.nonzero()[0]
        rows = table[used]
        rows &= words[used, None]
        counts: Array = np.add.reduce(
            np.bitwise_count(rows), 0, np.uint16 if self.words < 1024 else np.uint32
        )
        return counts

    def split(self, cells: int) -> Array:
        """How many of these cells each test keeps, and then each negated test."""
        # Lists that are learned again, from a part of the evidence or of the maps, ask the same questions.
        if cells not in self._splits:
            if len(self._splits) == KEPT_SPLITS:
                del self._splits[next(iter(self._splits))]
            kept = self.counts(self.tests, cells)
            self._splits[cells] = np.concatenate([kept, cells.bit_count() - kept])
        return self._splits[cells]

    def test(self, index: int, negated: bool) -> Term:
        function, entry, operand = self._tests[index]
        return Term(NEGATIONS[function] if negated else function, self.maps[entry].term, operand)

    def _pack(self, flags: Array) -> Array:
        """The examples' cells, one column for each row of flags."""
        packed = np.zeros((len(flags), 8 * self.words), np.uint8)
        part = np.packbits(flags[:, : len(self.wanted)], axis=1, bitorder="little")
        packed[:, : part.shape[1]] = part
        return np.ascontiguousarray(packed.view(np.uint64).T)

    def _questions(self) -> Iterable[tuple[Callable[..., Any], Array, Term | int, float]]:
        """Each kind of test, with the maps that it is put to and what it adds to their cost."""
        colours, numbers, masks, layers = (
            np.array([entry.kind is kind for entry in self.maps])
            for kind in (Kind.COLOUR, Kind.NUMBER, Kind.MASK, Kind.LAYER)
        )
        cheap = np.array([entry.cost <= CHEAP_LAYER for entry in self.maps])
        highest = self.table.max(axis=1)
        yield painting.equals, colours | numbers | masks | layers, 0, 0.0
        for value, cost in NUMBER_COSTS.items():
            if (self.table == value).any():
                yield painting.equals, colours | layers & cheap, value, COLOUR_COST
                yield painting.equals, numbers & (highest >= value), value, cost
        for value, cost in THRESHOLD_COSTS.items():
            yield painting.above, numbers & (highest > value), value, cost
        yield painting.matches, colours | layers, self.canvas, MATCH_COST
        shades = [entry for entry in self.maps if entry.term.function is arithmetic.everywhere]
        for entry in [entry for entry in shades if entry.kind is Kind.COLOUR][:MATCHED_SHADES]:
            yield painting.matches, colours, entry.term, entry.cost - CANVAS_COST

    def _gather_tests(self) -> None:
        """Keeps the cheapest of the tests that are equal, or opposite, on every cell."""
        best: dict[bytes, tuple[float, Callable[..., Any], int, Term | int, int]] = {}
        prices = [entry.cost * (LAYER_AS_TEST if entry.kind is Kind.LAYER else 1) for entry in self.maps]
        columns, offset = [], 0
        for function, chosen, operand, extra in self._questions():
            entries = chosen.nonzero()[0]
            flags = TWINS[function](self.table[entries], self.cells(operand))
            columns.append(self._pack(flags))
            flags ^= flags[:, :1].copy()
            keys = np.packbits(flags, axis=1)
            for row in np.flatnonzero(flags[:, : len(self.wanted)].any(axis=1)).tolist():
                entry, key = entries.item(row), keys[row].tobytes()
                if key not in best or prices[entry] + extra < best[key][0]:
                    best[key] = prices[entry] + extra, function, entry, operand, offset + row
            offset += len(entries)
        self._tests = [test[1:4] for test in best.values()]
        self.test_costs = np.array([test[0] for test in best.values()], np.float32)
        self.test_maps = np.array([test[2] for test in best.values()], np.intp)
        self.tests = np.concatenate(columns, axis=1).take([test[4] for test in best.values()], axis=1)

    def _gather_paints(self) -> None:
        """Each map paints twice over: with its background, and in the second half without."""
        table = self.table[self.paints, : len(self.wanted)]
        covers = np.concatenate([table < OUTSIDE, (table < OUTSIDE) & (table > 0)])
        right = np.concatenate([table == self.wanted] * 2)
        self.paint_hits, self.paint_misses = self._pack(covers & right), self._pack(covers & ~right)
        self.paint_costs = np.array([self.maps[index].cost for index in self.paints] * 2, np.float32)


def flatten(grids: Iterable[Iterable[Iterable[int]]]) -> bytes | None:
    try:
        return b"".join(map(bytearray, chain(*grids)))
    except ValueError:  # a count too large for a byte
        return None
