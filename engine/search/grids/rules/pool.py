"""Every map and every test on a map, as bits over all the cells of all the inputs."""

from collections.abc import Callable, Iterable
from itertools import accumulate, chain
from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine.search.grids.problem import Problem, size_of
from engine.search.grids.rules.catalogue import Kind, Map
from engine.search.grids.terms import Term
from engine.search.grids.vocabulary import features, painting
from engine.search.grids.vocabulary.basics import OUTSIDE

Array = NDArray[Any]
LAYER_AS_TEST = 1.15  # layers are many, so one that separates cells is likelier to do so by chance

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

    def __init__(self, problem: Problem, canvas: Term, maps: Iterable[Map]) -> None:
        self.problem = problem
        self.canvas = canvas
        self.sizes = list(map(size_of, problem[canvas]))
        ends = list(accumulate(rows * columns for rows, columns in self.sizes))
        self.grids = [(1 << end) - (1 << start) for start, end in zip([0, *ends], ends)]
        self.examples = self.grids[: len(problem.outputs)]
        self.wanted = np.frombuffer(bytes(chain(*chain(*problem.outputs))), np.uint8)
        self.known = sum(self.examples)
        self.length = ends[-1]
        self.words = (len(self.wanted) + 63) // 64
        self._cells: dict[Term, Array | None] = {}
        self._masks: dict[Term, int | None] = {}
        self.turned: dict[tuple[int, ...], dict[Term, Term]] = {}  # each term's form under each turn
        self.maps: list[Map] = []
        self.add(maps)

    def add(self, maps: Iterable[Map]) -> None:
        self.maps = self._distinct([*self.maps, *maps])
        self.table = np.array([self.cells(entry.term) for entry in self.maps])
        self.paints = [index for index, entry in enumerate(self.maps) if entry.kind is not Kind.NUMBER]

    def index(self) -> None:
        """Packs the tests and paints for the learner. Call it once the maps are all added."""
        self._gather_tests()
        self._gather_paints()

    def cells(self, term: Term | int) -> Array | None:
        """A map's values, or None if it fails or is not of the canvas's size."""
        if isinstance(term, int):
            return np.full(self.length, term, np.uint8)
        if term not in self._cells:
            grids = self.problem.grids(term)
            fits = grids is not None and list(map(size_of, grids)) == self.sizes
            self._cells[term] = flatten(grids) if grids and fits else None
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
        cells = self.cells(paint)
        return 0 if cells is None else as_int(cells[: len(self.wanted)] == self.wanted)

    def counts(self, table: Array, mask: int) -> Array:
        """For each column of a packed table, how many of the mask's cells it holds."""
        words = np.frombuffer(mask.to_bytes(8 * self.words, "little"), np.uint64)
        used = words.nonzero()[0]
        rows = table[used]
        rows &= words[used, None]
        counts: Array = np.bitwise_count(rows).sum(
            axis=0, dtype=np.uint16 if self.words < 1024 else np.uint32
        )
        return counts

    def test(self, index: int, negated: bool) -> Term:
        function, entry, operand = self._tests[index]
        return Term(NEGATIONS[function] if negated else function, self.maps[entry].term, operand)

    def _distinct(self, maps: Iterable[Map]) -> list[Map]:
        first: dict[tuple[bytes, bool], Map] = {}
        for entry in sorted(maps, key=lambda entry: entry.cost):
            cells = self.cells(entry.term)
            if cells is not None and (cells.any() or not first):
                first.setdefault((cells.tobytes(), entry.kind is Kind.NUMBER), entry)
        return list(first.values())

    def _pack(self, flags: Array) -> Array:
        """The examples' cells, one column for each row of flags."""
        packed = np.zeros((len(flags), 8 * self.words), np.uint8)
        part = np.packbits(flags[:, : len(self.wanted)], axis=1, bitorder="little")
        packed[:, : part.shape[1]] = part
        return np.ascontiguousarray(packed.view(np.uint64).T)

    def _questions(self) -> Iterable[tuple[Callable[..., Any], Array, Term | int, float]]:
        """Each kind of test, with the maps that it is put to and what it adds to their cost."""
        colours, numbers, layers = (
            np.array([entry.kind is kind for entry in self.maps])
            for kind in (Kind.COLOUR, Kind.NUMBER, Kind.LAYER)
        )
        cheap = np.array([entry.cost <= 1.7 for entry in self.maps])
        yield painting.equals, colours | numbers | layers, 0, 0.0
        for value in range(1, OUTSIDE + 1):
            yield painting.equals, colours | layers & cheap, value, 0.4
            yield painting.equals, numbers, value, 0.2 if value == 1 else 0.6 + 0.04 * value
        for value in (*range(1, 9), 10, 12, 16, 20):
            yield painting.above, numbers, value, 0.5 + 0.08 * value
        yield painting.matches, colours | layers, self.canvas, 0.3
        for entry in [entry for entry in self.maps if entry.term.function is features.everywhere][:3]:
            if entry.kind is Kind.COLOUR:
                yield painting.matches, colours, entry.term, entry.cost - 0.2

    def _gather_tests(self) -> None:
        """Keeps the cheapest of the tests that are equal, or opposite, on every cell."""
        best: dict[bytes, tuple[float, Callable[..., Any], int, Term | int]] = {}
        prices = [entry.cost * (LAYER_AS_TEST if entry.kind is Kind.LAYER else 1) for entry in self.maps]
        for function, chosen, operand, extra in self._questions():
            entries = chosen.nonzero()[0]
            flags = TWINS[function](self.table[entries], self.cells(operand))
            flags ^= flags[:, :1].copy()
            varied = flags[:, : len(self.wanted)].any(axis=1)
            for entry, row in zip(entries[varied].tolist(), np.packbits(flags[varied], axis=1)):
                cost, key = prices[entry] + extra, row.tobytes()
                if key not in best or cost < best[key][0]:
                    best[key] = cost, function, entry, operand
        self._tests = [test[1:] for test in best.values()]
        self.test_costs = np.array([test[0] for test in best.values()], np.float32)
        self.test_maps = np.array([test[2] for test in best.values()], np.intp)
        operands = {operand: self.cells(operand) for _, _, operand in self._tests}
        rows = [
            TWINS[function](self.table[entry], operands[operand]) for function, entry, operand in self._tests
        ]
        self.tests = self._pack(np.array(rows, bool).reshape(len(rows), self.length))

    def _gather_paints(self) -> None:
        """Each map paints twice over: with its background, and in the second half without."""
        table = self.table[self.paints, : len(self.wanted)]
        covers = np.concatenate([table < OUTSIDE, (table < OUTSIDE) & (table > 0)])
        right = np.concatenate([table == self.wanted] * 2)
        self.paint_hits, self.paint_misses = self._pack(covers & right), self._pack(covers & ~right)
        self.paint_costs = np.array([self.maps[index].cost for index in self.paints] * 2, np.float32)


def flatten(grids: Iterable[Iterable[Iterable[int]]]) -> Array | None:
    try:
        return np.frombuffer(b"".join(map(bytes, chain(*grids))), np.uint8)
    except ValueError:  # a count too large for a byte
        return None
