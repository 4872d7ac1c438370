"""The example that is unlike the others, and may have been entered wrongly."""

from collections import Counter
from itertools import chain
from operator import ne

from engine.search.grids.measure import FEWEST_WITNESSES
from engine.search.grids.problem import Problem, size_of
from engine.search.grids.vocabulary.basics import Grid, count_cells


def odd_example(problem: Problem) -> int | None:
    """The example that alone changes in some way, where all the others agree on another."""
    if len(problem.outputs) <= FEWEST_WITNESSES:
        return None
    for values in zip(*map(_changes, problem.inputs, problem.outputs)):
        (_, usual), *others = Counter(values).most_common()
        if others and usual == len(values) - 1 and None not in values:
            return values.index(others[0][0])
    return None


def _changes(before: Grid, after: Grid) -> tuple[object, ...]:
    """Whether the grid grows, whether it gains ink, and whether any or most of its cells change."""
    growth = len(after) * len(after[0]) - len(before) * len(before[0])
    if size_of(before) != size_of(after):
        return growth > 0, None, None, None
    gain, changed = count_cells(after) - count_cells(before), sum(map(ne, chain(*before), chain(*after)))
    return "same size", gain > 0 if gain else None, changed > 0, 2 * changed > len(before) * len(before[0])
