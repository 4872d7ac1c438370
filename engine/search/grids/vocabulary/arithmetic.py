"""Maps that are worked out from other maps, value by value."""

from collections import Counter
from collections.abc import Callable
from itertools import chain
from operator import add

from engine.search.grids.declarations import primitive
from engine.search.grids.sorts import (
    COLOURS,
    COUNT,
    DISTANCE,
    FINISH,
    KEY,
    MASK,
    NUMBERS,
    PICTURE,
    POSITION,
    SCENE,
    SHADE,
    TALLY,
    VIEW,
)
from engine.search.grids.vocabulary.basics import Grid, freeze, solid


@primitive(
    "{value}", COLOURS(0.8, SCENE, SHADE), NUMBERS(2, SCENE, COUNT), FINISH(1, PICTURE, SHADE), like="value"
)
def everywhere(grid: Grid, value: int) -> Grid:
    """One value in every cell."""
    return solid(len(grid), len(grid[0]), min(value, 99))


def combine(first: Grid, second: Grid, rule: Callable[[int, int], int]) -> Grid:
    """Merge two maps cell by cell."""
    return tuple([tuple(map(rule, a, b)) for a, b in zip(first, second)])


@primitive("the lesser of {first} and {second}")
def least(first: Grid, second: Grid) -> Grid:
    """The smaller of two maps in each cell."""
    return tuple([tuple([a if a < b else b for a, b in zip(x, y)]) for x, y in zip(first, second)])


@primitive("the greater of {first} and {second}", KEY(0.1, POSITION, POSITION))
def greatest(first: Grid, second: Grid) -> Grid:
    """The larger of two maps in each cell."""
    return tuple([tuple([a if a > b else b for a, b in zip(x, y)]) for x, y in zip(first, second)])


@primitive("{first} plus {second}", KEY(0.1, POSITION, POSITION), DISTANCE(1.9, POSITION, POSITION))
def total(first: Grid, second: Grid) -> Grid:
    """The sum of two maps."""
    return combine(first, second, add)


@primitive("the order (0 less, 1 equal, 2 more) of {first} and {second}", NUMBERS(1.8, POSITION, POSITION))
def balance(first: Grid, second: Grid) -> Grid:
    """0 where the first map is smaller, 1 where they are equal, 2 where it is larger."""
    return combine(first, second, lambda a, b: (a >= b) + (a > b))


@primitive("the colour that is both {first} and {second}", COLOURS(0, VIEW, VIEW))
def agreed(first: Grid, second: Grid) -> Grid:
    """The value where two maps agree, and 0 elsewhere."""
    return freeze([a if a == b else 0 for a, b in zip(x, y)] for x, y in zip(first, second))


@primitive(
    "{values} modulo {divisor}", NUMBERS(0.5, DISTANCE, {2: 0, 3: 0.8}), NUMBERS(2, POSITION, {2: 0, 3: 0.3})
)
def remainder(values: Grid, divisor: int) -> Grid:
    """A map modulo a number."""
    return freeze([v % divisor for v in row] for row in values)


@primitive("the number of cells of its colour{values:? in }", TALLY(2, SCENE))
def frequency(values: Grid) -> Grid:
    """How many cells share each cell's value."""
    counts = Counter(chain(*values))
    return freeze([min(99, counts[v]) for v in row] for row in values)


@primitive("the rank, {order:|smallest|largest} first, of {values}", NUMBERS(0.15, TALLY, (1, -1)))
def rank(values: Grid, order: int) -> Grid:
    """Each value's place among those above 0: from 1 for the smallest, or if `order` is -1 the largest."""
    places = {v: i for i, v in enumerate(sorted(set(chain(*values)) - {0})[::order], 1)}
    return freeze([places.get(v, 0) for v in row] for row in values)


@primitive("the places where {values} is at most {count}", MASK(0.3, DISTANCE, COUNT))
def within(values: Grid, count: int) -> Grid:
    """1 where a map is no greater than a number that is read off the grid."""
    return freeze([int(v <= count) for v in row] for row in values)
