"""Maps that say how far each cell is from an edge or from something in the grid."""

from engine.search.grids.declarations import primitive
from engine.search.grids.sorts import COLOURS, DISTANCE, INK, KEY, LAYER, PORTION, POSITION, SCENE
from engine.search.grids.vocabulary.arithmetic import least, remainder
from engine.search.grids.vocabulary.basics import (
    AROUND,
    AXES,
    OUTSIDE,
    STRAIGHT,
    Grid,
    Way,
    cells_of,
    content_box,
    draw_alone,
    freeze,
    thaw,
)
from engine.search.grids.vocabulary.features import count_alike
from engine.search.grids.vocabulary.lines import both_ways


@primitive("the distance from the {way:side} edge", POSITION(0, SCENE, STRAIGHT))
def edge_distance(grid: Grid, way: Way) -> Grid:
    """How many cells lie between each cell and one edge of the grid."""
    if way[0]:
        return tuple((r,) * len(grid[0]) for r in range(len(grid)))[:: -way[0]]
    return (tuple(range(len(grid[0])))[:: -way[1]],) * len(grid)


@primitive("the distance from the nearest edge", KEY(0, SCENE), DISTANCE(1.5, SCENE))
def rim_distance(grid: Grid) -> Grid:
    """How many cells lie between each cell and the nearest edge."""
    return least(*[least(*both_ways(edge_distance, grid, way)) for way in AXES[:2]])


@primitive(
    "the distance{ways:metric} from {grid:cells}",
    DISTANCE(1.5, SCENE, (AROUND, STRAIGHT)),
    DISTANCE(1.4, INK, (AROUND, STRAIGHT)),
    work=3,
)
def distance(grid: Grid, ways: tuple[Way, ...]) -> Grid:
    """How many steps each cell is from a coloured one; 99 if there is none."""
    h, w = len(grid), len(grid[0])
    # One flat list, with a border that is never entered.
    steps = [0] * (w + 2) + [n for row in grid for n in (0, *[0 if v else 99 for v in row])] + [0] * (w + 2)
    queue, moves = (
        [(r + 1) * (w + 1) + c + 2 for r, c, _ in cells_of(grid)],
        [r * (w + 1) + c for r, c in ways],
    )
    for place in queue:
        for move in moves:
            if steps[place + move] == 99:
                steps[place + move] = min(98, steps[place] + 1)
                queue.append(place + move)
    return freeze(steps[r * (w + 1) + 2 :][:w] for r in range(1, h + 1))


@primitive(
    "the distance{ways:metric} from the middle of {grid:cells}", KEY(0, SCENE, (AROUND, STRAIGHT)), work=3
)
def middle_distance(grid: Grid, ways: tuple[Way, ...]) -> Grid:
    """How many steps each cell is from the middle of the content."""
    top, left, bottom, right = content_box(grid)
    middle = [((top + bottom + r) // 2, (left + right + c) // 2, 1) for r in (0, 1) for c in (0, 1)]
    return distance(draw_alone(grid, middle), ways)


@primitive("the distance {way} beyond {part:cells}", DISTANCE(1.8, INK, STRAIGHT))
def offset(part: Grid, way: Way) -> Grid:
    """How far each cell lies beyond the part's content in a direction; 0 if it does not."""
    side = max(r * way[0] + c * way[1] for r, c, _ in cells_of(part))
    return freeze(
        [max(0, r * way[0] + c * way[1] - side) for c in range(len(part[0]))] for r in range(len(part))
    )


@primitive("the depth within its area{grid:? in }", DISTANCE(1.5, SCENE), work=4)
def depth(grid: Grid) -> Grid:
    """How many steps each cell is from the rim of its area of one colour."""
    return distance(freeze([n < 8 for n in row] for row in count_alike(grid, AROUND)), AROUND)


@primitive("the nearest colour{grid:? in }", COLOURS(1.4, SCENE), LAYER(1.6, PORTION), work=4)
def nearest_colour(grid: Grid) -> Grid:
    """The colour of the nearest coloured cell, or 0 where two colours tie."""
    rows, h, w = thaw(grid), len(grid), len(grid[0])
    front = {(r, c): v for r, c, v in cells_of(grid)}
    while front:
        reached: dict[tuple[int, int], int] = {}
        for (r, c), v in front.items():
            for y, x in ((r - 1, c), (r + 1, c), (r, c - 1), (r, c + 1)):
                if 0 <= y < h and 0 <= x < w and not rows[y][x]:
                    reached[y, x] = v if reached.get((y, x), v) == v else OUTSIDE
        for (r, c), v in reached.items():
            rows[r][c] = v
        front = reached
    return remainder(freeze(rows), OUTSIDE)
