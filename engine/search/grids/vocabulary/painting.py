"""Masks, and painting through them."""

from engine.search.grids.vocabulary.basics import OUTSIDE, Grid, freeze


def equals(values: Grid, value: int) -> Grid:
    """Where a map has this value."""
    return freeze([v == value for v in row] for row in values)


def differs(values: Grid, value: int) -> Grid:
    """Where a map has any other value."""
    return freeze([v != value for v in row] for row in values)


def above(values: Grid, value: int) -> Grid:
    """Where a map is greater than this."""
    return freeze([v > value for v in row] for row in values)


def at_most(values: Grid, value: int) -> Grid:
    """Where a map is no greater than this."""
    return freeze([v <= value for v in row] for row in values)


def matches(first: Grid, second: Grid) -> Grid:
    """Where two maps agree."""
    return freeze([a == b for a, b in zip(x, y)] for x, y in zip(first, second))


def mismatches(first: Grid, second: Grid) -> Grid:
    """Where two maps differ."""
    return freeze([a != b for a, b in zip(x, y)] for x, y in zip(first, second))


def paint(canvas: Grid, colours: Grid | int, *masks: Grid) -> Grid:
    """Paint with one colour, or with those of another grid, wherever all the masks hold."""
    layer = [[colours] * len(row) for row in canvas] if isinstance(colours, int) else colours
    return freeze(
        [new if new < OUTSIDE and all(tests) else old for old, new, *tests in zip(*rows, strict=True)]
        for rows in zip(canvas, layer, *masks, strict=True)
    )


def look_up(canvas: Grid, table: tuple[tuple[tuple[int, ...], int], ...], *maps: Grid) -> Grid:
    """Colour each cell by what the maps say about it; a cell that is not in the table stays."""
    colours = dict(table)
    return freeze(map(colours.get, zip(*rows), row) for row, *rows in zip(canvas, *maps))
