"""The examples that a strategy works on, and the results of terms on them."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from operator import eq, itemgetter, ne
from typing import Any

from engine.search.grids.declarations import DECLARED
from engine.search.grids.terms import GRID, Term
from engine.search.grids.vocabulary import FAILURES
from engine.search.grids.vocabulary.basics import Grid

Values = tuple[Any, ...]  # one for each example, then one for each test input
Size = tuple[int, int]
CALL_STEPS = 100  # a step is about the work of a simple primitive on one cell


@dataclass(frozen=True)
class Guess:
    """A strategy's program. Its cost is about the number of arbitrary choices that went into it."""

    term: Term
    cost: float
    reasoning: str


def size_of(grid: Grid) -> Size:
    return len(grid), len(grid[0])


class Problem:
    def __init__(self, inputs: Sequence[Grid], outputs: Sequence[Grid]) -> None:
        """The inputs that have no output are the test inputs."""
        self.inputs = tuple(inputs)
        self.outputs = tuple(outputs)
        self.sizes = tuple(map(size_of, outputs))
        self.areas = [len(grid) * len(grid[0]) for grid in self.inputs]
        self.area = sum(self.areas)
        self.sweep = self.area + CALL_STEPS * len(inputs)  # the steps of a simple primitive on every input
        self.steps = 0  # the work done so far; counting it keeps results independent of the clock
        self._results: dict[Term, Values | None] = {GRID: self.inputs}
        self._wrong_cells: dict[Term, list[int]] = {}
        self._partial: dict[Term, dict[int, Any]] = {}

    def run(self, term: Term) -> Values | None:
        """A term's value on every input, or None if it fails on any."""
        if term not in self._results:
            self._results[term] = self._compute(term)
        return self._results[term]

    def __getitem__(self, term: Term) -> Values:
        """The values of a term that is known to work."""
        values = self.run(term)
        assert values is not None, term
        return values

    def values_of(self, argument: Any) -> Values:
        """The values of a term that is known to work, or of a constant."""
        return self[argument] if isinstance(argument, Term) else (argument,) * len(self.inputs)

    def run_on(self, term: Term, number: int) -> Any:
        """A term's value on one input, or None. It is kept, in case the others are asked for."""
        if term in self._results:
            return (values := self._results[term]) and values[number]
        done = self._partial.setdefault(term, {})
        if number not in done:
            columns = self._arguments(term)
            self.steps += DECLARED[term.function].work * (self.areas[number] + CALL_STEPS)
            try:
                done[number] = columns and term.function(*[column[number] for column in columns])
            except FAILURES:
                done[number] = None
        return done[number]

    def forget(self, term: Term) -> None:
        """Frees what `run_on` has kept."""
        self._partial.pop(term, None)

    def _arguments(self, term: Term) -> list[Values] | None:
        columns = []
        for arg in term.args:
            column = self.run(arg) if type(arg) is Term else (arg,) * len(self.inputs)
            if column is None:
                return None
            columns.append(column)
        return columns

    def _compute(self, term: Term) -> Values | None:
        columns, done = self._arguments(term), self._partial.pop(term, {})
        if columns is None:
            return None
        self.steps += DECLARED[term.function].work * self.sweep
        try:
            return tuple([done.get(n) or term.function(*args) for n, args in enumerate(zip(*columns))])
        except FAILURES:
            return None

    def grids(self, term: Term) -> tuple[Grid, ...] | None:
        """Like `run`, for a term that should give grids: an empty one is a failure."""
        values = self.run(term)
        return values if values and all(values) and all(map(itemgetter(0), values)) else None

    def distinct(self, terms: Iterable[Term]) -> list[Term]:
        """The terms that work, keeping the first of those that give equal results."""
        first: dict[Values, Term] = {}
        for term in terms:
            if (values := self.run(term)) is not None:
                first.setdefault(values, term)
        return list(first.values())

    def has_output_size(self, term: Term) -> bool:
        grids = self.grids(term)
        return grids is not None and all(map(eq, map(size_of, grids), self.sizes))

    def fits(self, term: Term) -> bool:
        values = self.run(term)
        return values is not None and values[: len(self.outputs)] == self.outputs

    def wrong_cells(self, term: Term) -> list[int]:
        """How many cells of each output a term that gives grids gets wrong: all, if the size is."""
        if term not in self._wrong_cells:
            self._wrong_cells[term] = [
                sum([sum(map(ne, a, b)) for a, b in zip(grid, output) if a != b])
                if size_of(grid) == size
                else size[0] * size[1]
                for grid, output, size in zip(self[term], self.outputs, self.sizes)
            ]
        return self._wrong_cells[term]

    def fitness(self, term: Term) -> float:
        """The share of exact examples plus the mean share of right cells."""
        counts = zip(
            self.wrong_cells(term) if term in self._wrong_cells or self.grids(term) else (), self.sizes
        )
        return sum((not wrong) + 1 - wrong / (h * w) for wrong, (h, w) in counts) / len(self.outputs)

    def only(self, numbers: Sequence[int]) -> "Problem":
        """The problem with just these inputs, which are in order."""
        outputs = [self.outputs[number] for number in numbers if number < len(self.outputs)]
        return Problem([self.inputs[number] for number in numbers], outputs)

    def after(self, term: Term) -> "Problem":
        """What is left to do once a term has been applied."""
        return self if term == GRID else Problem(self[term], self.outputs)

    @cached_property
    def keeps_size(self) -> bool:
        return self.has_output_size(GRID)

    @cached_property
    def shared_colours(self) -> list[int]:
        """The colours, background aside, that every input has."""
        return [v for v in range(1, 10) if all(any(v in row for row in grid) for grid in self.inputs)]


Strategy = Callable[[Problem], Iterable[Guess]]
