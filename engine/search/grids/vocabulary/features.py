"""Maps that say something about every cell: a colour that it sees, a count or a position."""

from collections import Counter
from collections.abc import Callable
from itertools import chain

from engine.search.grids.vocabulary.basics import (
    AROUND,
    OUTSIDE,
    STRAIGHT,
    Grid,
    Way,
    cells_of,
    draw_alone,
    freeze,
    shift,
    solid,
    thaw,
    transpose,
)

Row = tuple[int, ...]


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


def seen(grid: Grid, way: Way) -> Grid:
    """The first colour that each cell sees in a direction, looking across the background."""
    return sweep(grid, way, 0, lambda _, ahead, far: [a % OUTSIDE or f for a, f in zip(ahead, far)])


def beyond(grid: Grid, way: Way) -> Grid:
    """The first colour in a direction that differs from the cell's own, or OUTSIDE."""
    return sweep(
        grid, way, 0, lambda row, ahead, far: [f if a == v else a for v, a, f in zip(row, ahead, far)]
    )


def run_length(grid: Grid, way: Way) -> Grid:
    """How many more cells of its own colour follow each cell in a direction."""
    return sweep(
        grid, way, 0, lambda row, ahead, far: [(a == v) * (f + 1) for v, a, f in zip(row, ahead, far)]
    )


def crossings(grid: Grid, way: Way) -> Grid:
    """How many coloured stretches begin in a direction from each cell."""
    return sweep(
        grid,
        way,
        0,
        lambda row, ahead, far: [f + (v != a and 0 < a < 10) for v, a, f in zip(row, ahead, far)],
    )


def edge_distance(grid: Grid, way: Way) -> Grid:
    """How many cells lie between each cell and one edge of the grid."""
    return run_length(solid(len(grid), len(grid[0])), way)


def edge_colour(grid: Grid, way: Way) -> Grid:
    """The colour of the last cell in a direction."""
    if way[0]:
        return (grid[-1 if way[0] > 0 else 0],) * len(grid)
    return transpose(edge_colour(transpose(grid), (way[1], 0)))


def combine(first: Grid, second: Grid, rule: Callable[[int, int], int]) -> Grid:
    """Merge two maps cell by cell."""
    return tuple([tuple(map(rule, a, b)) for a, b in zip(first, second)])


def least(first: Grid, second: Grid) -> Grid:
    """The smaller of two maps in each cell."""
    return combine(first, second, min)


def total(first: Grid, second: Grid) -> Grid:
    """The sum of two maps."""
    return combine(first, second, int.__add__)


def balance(first: Grid, second: Grid) -> Grid:
    """0 where the first map is smaller, 1 where they are equal, 2 where it is larger."""
    return combine(first, second, lambda a, b: (a >= b) + (a > b))


def agreed(first: Grid, second: Grid) -> Grid:
    """The value where two maps agree, and 0 elsewhere."""
    return freeze([a if a == b else 0 for a, b in zip(x, y)] for x, y in zip(first, second))


def remainder(values: Grid, divisor: int) -> Grid:
    """A map modulo a number."""
    return freeze([v % divisor for v in row] for row in values)


def everywhere(grid: Grid, value: int) -> Grid:
    """One value in every cell."""
    return solid(len(grid), len(grid[0]), min(value, 99))


def count_around(grid: Grid, ways: tuple[Way, ...]) -> Grid:
    """How many of each cell's neighbours are coloured."""
    mask = freeze([1 if v else 0 for v in row] for row in grid)
    return freeze(map(sum, zip(*rows)) for rows in zip(*[shift(mask, way) for way in ways]))


def count_alike(grid: Grid, ways: tuple[Way, ...]) -> Grid:
    """How many of each cell's neighbours have its colour."""
    views = zip(grid, *[neighbour(grid, way) for way in ways])
    return freeze([near.count(near[0]) - 1 for near in zip(*rows)] for rows in views)


def majority(grid: Grid) -> Grid:
    """The commonest colour among each cell and its neighbours."""
    views = zip(grid, *[neighbour(grid, way) for way in AROUND])
    return freeze([max(dict.fromkeys(near), key=near.count) for near in zip(*rows)] for rows in views)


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


def line_main(line: Row) -> int:
    """A line's commonest colour, background aside."""
    return max(dict.fromkeys(filter(None, line)), key=line.count, default=0)


def line_mode(line: Row) -> int:
    """A line's commonest colour, which may be the background."""
    return max(dict.fromkeys(line), key=line.count)


def line_minor(line: Row) -> int:
    """A line's rarest colour, background aside."""
    return min(dict.fromkeys(filter(None, line)), key=line.count, default=0)


def line_ink(line: Row) -> int:
    """How many of a line's cells are coloured."""
    return len(line) - line.count(0)


def line_variety(line: Row) -> int:
    """How many colours a line has."""
    return len(set(line))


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


def depth(grid: Grid) -> Grid:
    """How many steps each cell is from the rim of its area of one colour."""
    return distance(freeze([n < 8 for n in row] for row in count_alike(grid, AROUND)), AROUND)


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


def flood(grid: Grid, seeds: Grid) -> Grid:
    """Let the colours of `seeds` run through the background of the grid."""
    rows, queue, h, w = thaw(seeds), cells_of(seeds), len(grid), len(grid[0])
    for r, c, v in queue:
        for dr, dc in STRAIGHT:
            if 0 <= r + dr < h and 0 <= c + dc < w and not (grid[r + dr][c + dc] or rows[r + dr][c + dc]):
                rows[r + dr][c + dc] = v
                queue.append((r + dr, c + dc, v))
    return freeze(rows)


def enclosed(grid: Grid) -> Grid:
    """1 on the background that cannot be reached from the edge of the grid."""
    h, w = len(grid), len(grid[0])
    rim = [(r, c) for r in range(h) for c in (0, w - 1)] + [(r, c) for c in range(w) for r in (0, h - 1)]
    outside = flood(grid, draw_alone(grid, [(r, c, 1) for r, c in rim if not grid[r][c]]))
    return combine(grid, outside, lambda a, b: int(not (a or b)))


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


def frequency(values: Grid) -> Grid:
    """How many cells share each cell's value."""
    counts = Counter(chain(*values))
    return freeze([min(99, counts[v]) for v in row] for row in values)


def rank(values: Grid, order: int) -> Grid:
    """Each value's place among those above 0: from 1 for the smallest, or if `order` is -1 the largest."""
    places = {v: i for i, v in enumerate(sorted(set(chain(*values)) - {0})[::order], 1)}
    return freeze([places.get(v, 0) for v in row] for row in values)


def greatest(first: Grid, second: Grid) -> Grid:
    """The larger of two maps in each cell."""
    return combine(first, second, max)


def offset(part: Grid, way: Way) -> Grid:
    """How far each cell lies beyond the part's content in a direction; 0 if it does not."""
    side = max(r * way[0] + c * way[1] for r, c, _ in cells_of(part))
    return freeze(
        [max(0, r * way[0] + c * way[1] - side) for c in range(len(part[0]))] for r in range(len(part))
    )
