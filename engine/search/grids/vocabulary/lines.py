"""Maps that look along the row, column or diagonal of each cell."""

from collections.abc import Callable

from engine.search.grids.declarations import Kind, primitive
from engine.search.grids.sorts import (
    COLOURS,
    DISTANCE,
    INK,
    LAYER,
    NUMBERS,
    PORTION,
    SCENE,
    SIGHT,
    TALLY,
    VIEW,
)
from engine.search.grids.vocabulary.arithmetic import agreed, balance, combine, least
from engine.search.grids.vocabulary.basics import (
    AROUND,
    AXES,
    DIAGONAL,
    OUTSIDE,
    STRAIGHT,
    Grid,
    Way,
    shift,
    transpose,
)

Row = tuple[int, ...]

SLANTED = {way: 0.2 * all(way) for way in AROUND}
NEAR = {(n * r, n * c): extra + SLANTED[r, c] for n, extra in ((1, 0), (2, 1), (3, 1.6)) for r, c in AROUND}


@primitive("the colour {way:steps}{grid:? in }", COLOURS(1.2, SCENE, NEAR))
def neighbour(grid: Grid, way: Way) -> Grid:
    """The colour at an offset from each cell, or OUTSIDE."""
    return shift(grid, (-way[0], -way[1]), OUTSIDE)


def sweep(grid: Grid, way: Way, edge: int, rule: Callable[[Row, Row, Row], list[int]]) -> Grid:
    """Work out each row from itself, the cells one step along `way`, and the results for those cells."""
    if not way[0]:
        return transpose(sweep(transpose(grid), (way[1], 0), edge, rule))
    rows: list[Row] = []
    ahead, results = (OUTSIDE,) * len(grid[0]), (edge,) * len(grid[0])
    for row in grid[:: -way[0]]:
        if way[1] > 0:
            ahead, results = (*ahead[1:], OUTSIDE), (*results[1:], edge)
        elif way[1] < 0:
            ahead, results = (OUTSIDE, *ahead[:-1]), (edge, *results[:-1])
        ahead, results = row, tuple(rule(row, ahead, results))
        rows.append(results)
    return tuple(rows[:: -way[0]])


@primitive(
    "the first colour seen {way}{grid:? in }",
    VIEW(1.2, SCENE, STRAIGHT),
    COLOURS(1.4, SCENE, DIAGONAL),
    LAYER(1.2, INK, AROUND),
    LAYER(1.5, PORTION, STRAIGHT),
)
def seen(grid: Grid, way: Way) -> Grid:
    """The first colour that each cell sees in a direction, looking across the background."""
    return sweep(grid, way, 0, lambda _, ahead, far: [a % OUTSIDE or f for a, f in zip(ahead, far)])


@primitive("the next other colour {way}{grid:? in }", COLOURS(1.8, SCENE, STRAIGHT))
def beyond(grid: Grid, way: Way) -> Grid:
    """The first colour in a direction that differs from the cell's own, or OUTSIDE."""
    return sweep(
        grid, way, 0, lambda row, ahead, far: [f if a == v else a for v, a, f in zip(row, ahead, far)]
    )


@primitive("the length of its colour's run {way}{grid:? in }", DISTANCE(2.2, SCENE, STRAIGHT))
def run_length(grid: Grid, way: Way) -> Grid:
    """How many more cells of its own colour follow each cell in a direction."""
    return sweep(
        grid, way, 0, lambda row, ahead, far: [(a == v) * (f + 1) for v, a, f in zip(row, ahead, far)]
    )


@primitive("the number of coloured stretches {way}{grid:? in }", DISTANCE(2.2, SCENE, STRAIGHT))
def crossings(grid: Grid, way: Way) -> Grid:
    """How many coloured stretches begin in a direction from each cell."""
    return sweep(
        grid,
        way,
        0,
        lambda row, ahead, far: [f + (v != a and 0 < a < 10) for v, a, f in zip(row, ahead, far)],
    )


@primitive("the colour at the {way:side} edge{grid:? of }", VIEW(1.8, SCENE, STRAIGHT))
def edge_colour(grid: Grid, way: Way) -> Grid:
    """The colour of the last cell in a direction."""
    if way[0]:
        return (grid[-1 if way[0] > 0 else 0],) * len(grid)
    return transpose(edge_colour(transpose(grid), (way[1], 0)))


def both_ways(feature: Callable[[Grid, Way], Grid], grid: Grid, way: Way) -> tuple[Grid, Grid]:
    """A feature in one direction, and in the opposite one."""
    return feature(grid, way), feature(grid, (-way[0], -way[1]))


@primitive(
    "the colour seen both ways along its {way:line}{grid:? in }",
    COLOURS(1.4, SCENE, {way: 0.3 * all(way) for way in AXES}),
    work=2,
)
def between(grid: Grid, way: Way) -> Grid:
    """The colour that each cell sees in both directions along a line."""
    return agreed(*both_ways(seen, grid, way))


@primitive("the length of its run along the {way:line}{grid:? in }", TALLY(1.8, SCENE, AXES[:2]), work=2)
def span(grid: Grid, way: Way) -> Grid:
    """The length of each run of one colour."""
    return combine(*both_ways(run_length, grid, way), lambda ahead, behind: ahead + behind + 1)


@primitive(
    "the place (0 past the middle, 1 at it, 2 before it) in its run along the {way:line}{grid:? in }",
    NUMBERS(1.8, SCENE, AXES[:2]),
    work=2,
)
def place_in_run(grid: Grid, way: Way) -> Grid:
    """0 past the middle of a run of one colour, 1 at it, 2 before it."""
    return balance(*both_ways(run_length, grid, way))


@primitive("the thickness of its area{grid:? in }", NUMBERS(2, SCENE), work=4)
def thickness(grid: Grid) -> Grid:
    """The shorter of the two runs through each cell."""
    return least(span(grid, (0, 1)), span(grid, (1, 0)))


@primitive("the format (0 tall, 1 square, 2 wide) of its area{grid:? in }", NUMBERS(2, SCENE), work=4)
def run_aspect(grid: Grid) -> Grid:
    """0 where the run along the row is shorter than that down the column, 1 if equal, 2 if longer."""
    return balance(span(grid, (0, 1)), span(grid, (1, 0)))


@primitive("main colour", kind=Kind.COLOUR)
def line_main(line: Row) -> int:
    """A line's commonest colour, background aside."""
    return max(dict.fromkeys(filter(None, line)), key=line.count, default=0)


@primitive("commonest colour", kind=Kind.COLOUR)
def line_mode(line: Row) -> int:
    """A line's commonest colour, which may be the background."""
    return max(dict.fromkeys(line), key=line.count)


@primitive("rarest colour", kind=Kind.COLOUR)
def line_minor(line: Row) -> int:
    """A line's rarest colour, background aside."""
    return min(dict.fromkeys(filter(None, line)), key=line.count, default=0)


@primitive("number of coloured cells", kind=Kind.NUMBER)
def line_ink(line: Row) -> int:
    """How many of a line's cells are coloured."""
    return len(line) - line.count(0)


@primitive("number of colours", kind=Kind.NUMBER)
def line_variety(line: Row) -> int:
    """How many colours a line has."""
    return len(set(line))


@primitive(
    "the {measure} of its {way:line}{grid:? in }",
    VIEW(1.4, SCENE, AXES[:2], (line_main,)),
    COLOURS(1.4, SCENE, AXES[:2], (line_mode, line_minor)),
    COLOURS(1.6, SCENE, AXES[2:], (line_main,)),
    NUMBERS(1.5, SCENE, AXES[:2], (line_variety,)),
    TALLY(1.8, SCENE, AXES[:2], (line_ink,)),
    TALLY(2, INK, AXES[:2], (line_ink,)),
    SIGHT(0.9, INK, AXES, (line_main,)),
    like="measure",
)
def along(grid: Grid, way: Way, measure: Callable[[Row], int]) -> Grid:
    """A measure of the whole row, column or diagonal through each cell."""
    if not way[0]:
        return tuple((measure(row),) * len(row) for row in grid)
    # Slanting the rows stands the diagonals upright.
    pads = [r * abs(way[1]) for r in range(len(grid))][:: -1 if way[0] == way[1] else 1]
    longest = max(pads)
    slanted = [(0,) * pad + row + (0,) * (longest - pad) for pad, row in zip(pads, grid)]
    values = tuple(map(measure, zip(*slanted)))
    return tuple(values[pad : pad + len(grid[0])] for pad in pads)
