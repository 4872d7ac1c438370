"""Maps that describe the surroundings of each cell: its neighbours and the area that it lies in."""

from engine.search.grids.declarations import primitive
from engine.search.grids.sorts import COLOUR, COLOURS, FINISH, INK, LAYER, MASK, NUMBERS, PART, PICTURE, SCENE
from engine.search.grids.vocabulary.arithmetic import combine
from engine.search.grids.vocabulary.basics import (
    AROUND,
    DIAGONAL,
    STRAIGHT,
    Grid,
    Way,
    cells_of,
    draw_alone,
    freeze,
    thaw,
)
from engine.search.grids.vocabulary.lines import neighbour

NEIGHBOURS = {STRAIGHT: 0, AROUND: 0, DIAGONAL: 0.5}


@primitive(
    "the number of {grid:bare} {ways:near}",
    NUMBERS(1.2, SCENE, NEIGHBOURS),
    NUMBERS(0.8, INK, (AROUND, STRAIGHT)),
)
def count_around(grid: Grid, ways: tuple[Way, ...]) -> Grid:
    """How many of each cell's neighbours are coloured."""
    counts = [[0] * (len(grid[0]) + 2) for _ in range(len(grid) + 2)]
    for r, c, _ in cells_of(grid):
        for dr, dc in ways:
            counts[r + 1 + dr][c + 1 + dc] += 1
    return freeze(row[1:-1] for row in counts[1:-1])


@primitive(
    "the number of cells of its colour {ways:near}{grid:? in }", NUMBERS(1.2, SCENE, NEIGHBOURS), work=2
)
def count_alike(grid: Grid, ways: tuple[Way, ...]) -> Grid:
    """How many of each cell's neighbours have its colour."""
    views = zip(grid, *[neighbour(grid, way) for way in ways])
    return freeze([near.count(near[0]) - 1 for near in zip(*rows)] for rows in views)


@primitive("the commonest colour near each cell{grid:? of }", COLOURS(1.2, SCENE), FINISH(1, PICTURE), work=6)
def majority(grid: Grid) -> Grid:
    """The commonest colour among each cell and its neighbours."""
    views = zip(grid, *[neighbour(grid, way) for way in AROUND])
    return freeze(
        [near[0] if near.count(near[0]) > 4 else max(near, key=near.count) for near in zip(*rows)]
        for rows in views
    )


@primitive("the other colour {ways:near}{grid:? in }", COLOURS(1.5, SCENE, (STRAIGHT, AROUND)), work=2)
def other_colour(grid: Grid, ways: tuple[Way, ...]) -> Grid:
    """For each coloured cell, the colour of a neighbour that is neither background nor like it."""
    cells = cells_of(grid)
    own = {(r, c): v for r, c, v in cells}
    near = [(r + dr, c + dc, v) for dr, dc in ways for r, c, v in cells if own.get((r + dr, c + dc), v) != v]
    return draw_alone(grid, near)


@primitive("{seeds}, flooding the background", LAYER(1.4, SCENE, PART), work=3)
def flood(grid: Grid, seeds: Grid) -> Grid:
    """Let the colours of `seeds` run through the background of the grid."""
    rows, queue, h, w = thaw(seeds), cells_of(seeds), len(grid), len(grid[0])
    for r, c, v in queue:
        for dr, dc in STRAIGHT:
            if 0 <= r + dr < h and 0 <= c + dc < w and not (grid[r + dr][c + dc] or rows[r + dr][c + dc]):
                rows[r + dr][c + dc] = v
                queue.append((r + dr, c + dc, v))
    return freeze(rows)


@primitive("the areas that {grid:cells} enclose", MASK(1, SCENE), MASK(1.2, INK), work=3)
def enclosed(grid: Grid) -> Grid:
    """1 on the background that cannot be reached from the edge of the grid."""
    h, w = len(grid), len(grid[0])
    rim = [(r, c) for r in range(h) for c in (0, w - 1)] + [(r, c) for c in range(w) for r in (0, h - 1)]
    outside = flood(grid, draw_alone(grid, [(r, c, 1) for r, c in rim if not grid[r][c]]))
    return combine(grid, outside, lambda a, b: int(not (a or b)))


@primitive("a block of {side} by {side} in one colour{grid:? in }", MASK(1.5, SCENE, (2, 3)), work=3)
def in_block(grid: Grid, side: int) -> Grid:
    """1 on cells that lie in a square of one colour with this side."""
    flat = [[row[c : c + side].count(v) == side for c, v in enumerate(row)] for row in grid]
    corners = [
        (r, c)
        for r in range(len(grid) - side + 1)
        for c, v in enumerate(grid[r])
        if flat[r][c] and all(flat[r + k][c] and grid[r + k][c] == v for k in range(1, side))
    ]
    return draw_alone(grid, {(r + i, c + j, 1) for r, c in corners for i in range(side) for j in range(side)})


@primitive(
    "the largest rectangle in {colour}{grid:? of }", MASK(1.8, SCENE, (0,)), MASK(2.4, SCENE, COLOUR), work=2
)
def largest_rectangle(grid: Grid, colour: int) -> Grid:
    """1 on the largest rectangle of one colour that is at least two cells each way."""
    best, heights = (0, 0, 0, 0, 0), [0] * len(grid[0])
    for r, row in enumerate(grid):
        heights = [n + 1 if v == colour else 0 for n, v in zip(heights, row)]
        rising: list[tuple[int, int]] = []
        for c, n in enumerate([*heights, 0]):
            start = c
            while rising and rising[-1][1] >= n:
                start, tall = rising.pop()
                if tall > 1 and c - start > 1:
                    best = max(best, (tall * (c - start), r + 1 - tall, r + 1, start, c))
            rising.append((start, n))
    return draw_alone(grid, [(r, c, 1) for r in range(*best[1:3]) for c in range(*best[3:])])
