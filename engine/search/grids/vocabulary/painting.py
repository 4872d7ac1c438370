"""Masks, and painting through them."""

from engine.search.grids.declarations import primitive
from engine.search.grids.vocabulary.basics import OUTSIDE, Grid, Step, freeze


@primitive("the cells where {values} is {value}")
def equals(values: Grid, value: int) -> Grid:
    """Where a map has this value."""
    return freeze([v == value for v in row] for row in values)


@primitive("the cells where {values} is not {value}")
def differs(values: Grid, value: int) -> Grid:
    """Where a map has any other value."""
    return freeze([v != value for v in row] for row in values)


@primitive("the cells where {values} is over {value}")
def above(values: Grid, value: int) -> Grid:
    """Where a map is greater than this."""
    return freeze([v > value for v in row] for row in values)


@primitive("the cells where {values} is at most {value}")
def at_most(values: Grid, value: int) -> Grid:
    """Where a map is no greater than this."""
    return freeze([v <= value for v in row] for row in values)


@primitive("the cells where {first} is {second}")
def matches(first: Grid, second: Grid) -> Grid:
    """Where two maps agree."""
    return freeze([a == b for a, b in zip(x, y)] for x, y in zip(first, second))


@primitive("the cells where {first} is not {second}")
def mismatches(first: Grid, second: Grid) -> Grid:
    """Where two maps differ."""
    return freeze([a != b for a, b in zip(x, y)] for x, y in zip(first, second))


@primitive("{canvas}, partly painted with {colours}")
def paint(canvas: Grid, colours: Grid | int, *masks: Grid) -> Grid:
    """Paint with one colour, or with those of another grid, wherever all the masks hold."""
    layer = [[colours] * len(row) for row in canvas] if isinstance(colours, int) else colours
    return freeze(
        [new if new < OUTSIDE and all(tests) else old for old, new, *tests in zip(*rows, strict=True)]
        if all(map(any, rows[2:]))
        else rows[0]
        for rows in zip(canvas, layer, *masks, strict=True)
    )


@primitive("{canvas}, with each cell's colour looked up by {maps}")
def look_up(canvas: Grid, table: tuple[tuple[tuple[int, ...], int], ...], *maps: Grid) -> Grid:
    """Colour each cell by what the maps say about it; a cell that is not in the table stays."""
    colours = dict(table)
    return freeze(map(colours.get, zip(*rows), row) for row, *rows in zip(canvas, *maps))


@primitive("{grid}, changed until nothing changes by this rule: {step}")
def until_stable(grid: Grid, step: Step) -> Grid:
    """Apply a step again and again, until nothing changes."""
    for _ in range(2 * (len(grid) + len(grid[0]))):
        grid, before = step(grid), grid
        if grid == before:
            return grid
    raise ValueError("it never comes to rest")
