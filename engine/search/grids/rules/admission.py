"""Which values are worth building on: some sorts must be small, and some must bear on what changes."""

from functools import cached_property
from itertools import chain

from engine.search.grids import sorts
from engine.search.grids.declarations import Sort
from engine.search.grids.groupings import MOST_OBJECTS
from engine.search.grids.problem import Problem, Values
from engine.search.grids.terms import Term
from engine.search.grids.vocabulary.basics import AROUND, cells_of, count_cells

UNLIKELY = 0.8  # the delay for moving what stays, or for copying when nothing is added
PART_DELAY = 0.25  # there are many parts, so what is done to the whole grid goes first
MOST_CELLS = {sorts.SPARSE: 160, sorts.OPEN: 320, sorts.SEEDS: 16}
LARGEST_MODEL = 60
LARGEST_COUNT = 12
# The fewest and the most objects that each input may have.
OBJECT_COUNTS = {
    **dict.fromkeys(
        (sorts.GROUP, sorts.PLAIN, sorts.BOXES, sorts.SOLID, sorts.CONTAINERS, sorts.TRACES),
        (1, MOST_OBJECTS),
    ),
    **dict.fromkeys((sorts.FIGURES, sorts.MOVERS, sorts.PAIRS, sorts.AIMS), (0, 30)),
    **dict.fromkeys((sorts.THINGS, sorts.SUBJECTS, sorts.OTHERS), (1, 30)),
    sorts.SPRITES: (0, 12),
    sorts.PANELS: (2, 150),
    sorts.MODEL: (1, 5),
}


class Admission:
    def __init__(self, problem: Problem, source: Term) -> None:
        self._problem = problem
        self._source = source
        self._subjects: list[set[tuple[int, object]]] = []

    def delay(self, sort: Sort, values: Values) -> float | None:
        """How much later than its cost a value should be built on; None for never."""
        if not self._is_of_size(sort, values):
            return None
        if sort in (sorts.CHANGING, sorts.PLAIN, sorts.CONTAINERS) and not self._holds_changes(values):
            return UNLIKELY if sort is sorts.CHANGING and self._adds else None  # it may choose what is copied
        if sort is sorts.SUBJECTS:
            # A test can pick these out of an earlier set, after the action.
            objects = {(number, item) for number, items in enumerate(values) for item in items}
            self._subjects.append(objects)
            return UNLIKELY * any(objects <= earlier for earlier in self._subjects[:-1])
        if sort is sorts.SEEDS:
            return 0 if self._grows_from(values) else None
        if sort is sorts.PORTION:
            return PART_DELAY
        if sort is sorts.AIMS:
            return UNLIKELY * (not self._adds)
        if sort is sorts.MOVERS:
            return UNLIKELY * (2 * (not self._adds) + (not self._holds_changes(values)) / 2)
        return UNLIKELY * (sort in (sorts.SPRITES, sorts.MODEL) and not self._adds) / 2

    def _is_of_size(self, sort: Sort, values: Values) -> bool:
        if sort in OBJECT_COUNTS:
            fewest, most = OBJECT_COUNTS[sort]
            if sort is sorts.MODEL and any(len(item) > LARGEST_MODEL for item in chain(*values)):
                return False
            return fewest <= min(map(len, values)) and 0 < max(map(len, values)) <= most
        if sort in MOST_CELLS:
            return max(map(count_cells, values)) <= MOST_CELLS[sort]
        if sort in (sorts.INK, sorts.PART):
            return sum(map(bool, map(count_cells, values))) > 1
        if sort is sorts.COLOUR:
            return all(values)
        if sort is sorts.COUNT:
            return len(set(values)) > 1 and max(values) <= LARGEST_COUNT
        return True

    def _holds_changes(self, groups: Values) -> bool:
        """False if no cell of these objects ever changes, so that nothing said about them can matter."""
        if not self._comparable:
            return True
        pairs = zip(groups, self._problem.outputs)
        return any(output[r][c] != v for items, output in pairs for item in items for r, c, v in item)

    def _grows_from(self, parts: Values) -> bool:
        """Whether something is drawn beside these cells in every example."""
        return self._comparable and all(
            any((r + dr, c + dc) in drawn for r, c, _ in cells_of(part) for dr, dc in AROUND)
            for part, drawn in zip(parts, self._drawn)
        )

    @cached_property
    def _drawn(self) -> list[set[tuple[int, int]]]:
        pairs = zip(self._problem[self._source], self._problem.outputs)
        return [{(r, c) for r, c, v in cells_of(after) if v != before[r][c]} for before, after in pairs]

    @cached_property
    def _comparable(self) -> bool:
        return self._problem.has_output_size(self._source)

    @cached_property
    def _adds(self) -> bool:
        before, after = (
            chain(*chain(*grids)) for grids in (self._problem[self._source], self._problem.outputs)
        )
        return any(new and not old for old, new in zip(before, after))
