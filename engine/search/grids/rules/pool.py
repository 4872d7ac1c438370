"""Every map and every test on a map, as bits over all the cells of all the inputs."""

from collections.abc import Callable, Iterable
from itertools import accumulate, chain, pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.search.grids.declarations import Kind
from engine.search.grids.problem import Problem, size_of
from engine.search.grids.rules.enumeration import Map
from engine.search.grids.terms import Term
from engine.search.grids.vocabulary import arithmetic, painting
from engine.search.grids.vocabulary.basics import OUTSIDE

Array = NDArray[Any]
Question = tuple[Callable[..., Any], Array, Term | int, float]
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


class Test(NamedTuple):
    cost: float
    function: Callable[..., Any]
    values: Term
    operand: Term | int
    bits: bytes


class Pool:
    """Bit n of a mask is cell n, counting through the examples and then the test inputs."""

    def __init__(self, problem: Problem, canvas: Term) -> None:
        self.problem = problem
        self.canvas = canvas
        self.sizes = list(map(size_of, problem[canvas]))
        self._heights = [rows for rows, _ in self.sizes]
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
        self.errors: dict[Map, float] = {}  # how poorly a table over each map alone would do
        self._right: dict[Term | int, int] = {}
        self._by_values: dict[tuple[bytes, bool], Map] = {}
        self._cheapest: dict[bytes, Test] = {}
        self._asked: set[Map] = set()
        self._shades: list[Map] = []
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
        self.places = {entry.term: index for index, entry in enumerate(self.maps)}
        self._gather_tests()
        self._gather_paints()
        self._splits: dict[int, Array] = {}

    def cells(self, term: Term | int) -> Array | None:
        """A map's values, or None if it fails or is not of the canvas's size."""
        if term not in self._cells:
            if isinstance(term, int):
                cells: bytes | None = bytes([term]) * self.length
            else:
                grids = self.problem.run(term)
                cells = flatten(grids) if grids and list(map(len, grids)) == self._heights else None
            self._cells[term] = (
                np.frombuffer(cells, np.uint8) if cells and len(cells) == self.length else None
            )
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
        _, function, values, operand, _ = self._tests[index]
        return Term(NEGATIONS[function] if negated else function, values, operand)

    def _pack(self, flags: Array) -> Array:
        """The examples' cells, one column for each row of flags."""
        packed = np.zeros((len(flags), 8 * self.words), np.uint8)
        part = np.packbits(flags[:, : len(self.wanted)], axis=1, bitorder="little")
        packed[:, : part.shape[1]] = part
        return np.ascontiguousarray(packed.view(np.uint64).T)

    def _questions(self, maps: list[Map], table: Array) -> Iterable[Question]:
        """Each kind of test, with the maps that it is put to and what it adds to their cost."""
        colours, numbers, masks, layers = (
            np.array([entry.kind is kind for entry in maps])
            for kind in (Kind.COLOUR, Kind.NUMBER, Kind.MASK, Kind.LAYER)
        )
        named = colours | layers & np.array([entry.cost <= CHEAP_LAYER for entry in maps])
        highest, present = table.max(axis=1), np.bincount(table.ravel(), minlength=OUTSIDE + 1)
        yield painting.equals, colours | numbers | masks | layers, 0, 0.0
        for value, cost in NUMBER_COSTS.items():
            if present[value]:
                yield painting.equals, named & (highest >= value), value, COLOUR_COST
                yield painting.equals, numbers & (highest >= value), value, cost
        for value, cost in THRESHOLD_COSTS.items():
            yield painting.above, numbers & (highest > value), value, cost
        yield painting.matches, colours | layers, self.canvas, MATCH_COST
        for entry in self._shades:
            yield painting.matches, colours, entry.term, entry.cost - CANVAS_COST

    def _gather_tests(self) -> None:
        shades = [entry for entry in self.maps if entry.term.function is arithmetic.everywhere]
        shades = [entry for entry in shades if entry.kind is Kind.COLOUR][:MATCHED_SHADES]
        if shades != self._shades:
            self._shades, self._asked = shades, set()
        if fresh := [place for place, entry in enumerate(self.maps) if entry not in self._asked]:
            self._ask([self.maps[place] for place in fresh], self.table[fresh])
        self._tests = [test for test in self._cheapest.values() if test.values in self.places]
        self.test_costs = np.array([test.cost for test in self._tests], np.float32)
        self.test_maps = np.array([self.places[test.values] for test in self._tests], np.intp)
        columns = np.frombuffer(b"".join([test.bits for test in self._tests]), np.uint64)
        self.tests = np.ascontiguousarray(columns.reshape(-1, self.words).T)

    def _ask(self, maps: list[Map], table: Array) -> None:
        """Keeps the cheapest of the tests that are equal, or opposite, on every cell."""
        self._asked.update(maps)
        prices = [entry.cost * (LAYER_AS_TEST if entry.kind is Kind.LAYER else 1) for entry in maps]
        for function, chosen, operand, extra in self._questions(maps, table):
            if len(entries := chosen.nonzero()[0]):
                flags = TWINS[function](table[entries], self.cells(operand))
                packed = self._pack(flags).T
                flags ^= flags[:, :1].copy()
                keys = np.packbits(flags, axis=1)
                for row in np.flatnonzero(flags[:, : len(self.wanted)].any(axis=1)).tolist():
                    entry, key = entries.item(row), keys[row].tobytes()
                    cost = prices[entry] + extra
                    if key not in self._cheapest or cost < self._cheapest[key].cost:
                        bits = packed[row].tobytes()
                        self._cheapest[key] = Test(cost, function, maps[entry].term, operand, bits)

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
