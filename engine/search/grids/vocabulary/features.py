"""Maps that say something about every cell: a colour that it sees, a count or a position."""

from collections import Counter
from collections.abc import Callable
from itertools import chain

from engine.search.grids.declarations import Kind, primitive
from engine.search.grids.sorts import (
    COLOUR,
    COLOURS,
    COUNT,
    DISTANCE,
    FINISH,
    INK,
    KEY,
    LAYER,
    MASK,
    NUMBERS,
    PART,
    PICTURE,
    PORTION,
    POSITION,
    SCENE,
    SHADE,
    SIGHT,
    TALLY,
)
from engine.search.grids.vocabulary.basics import (
    AROUND,
    AXES,
    DIAGONAL,
    OUTSIDE,
    STRAIGHT,
    Grid,
    Way,
    cells_of,
    content_box,
    draw_alone,
    freeze,
    shift,
    solid,
    thaw,
    transpose,
)

Row = tuple[int, ...]

SLANTED = {way: 0.2 * all(way) for way in AROUND}
NEAR = {(n * r, n * c): extra + SLANTED[r, c] for n, extra in ((1, 0), (2, 1), (3, 1.6)) for r, c in AROUND}
NEIGHBOURS = {STRAIGHT: 0, AROUND: 0, DIAGONAL: 0.5}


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
    COLOURS(1.2, SCENE, SLANTED),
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


@primitive("the distance from the {way:side} edge", POSITION(0, SCENE, STRAIGHT))
def edge_distance(grid: Grid, way: Way) -> Grid:
    """How many cells lie between each cell and one edge of the grid."""
    if way[0]:
        return tuple((r,) * len(grid[0]) for r in range(len(grid)))[:: -way[0]]
    return (tuple(range(len(grid[0])))[:: -way[1]],) * len(grid)


@primitive("the colour at the {way:side} edge{grid:? of }", COLOURS(1.8, SCENE, STRAIGHT))
def edge_colour(grid: Grid, way: Way) -> Grid:
    """The colour of the last cell in a direction."""
    if way[0]:
        return (grid[-1 if way[0] > 0 else 0],) * len(grid)
    return transpose(edge_colour(transpose(grid), (way[1], 0)))


def combine(first: Grid, second: Grid, rule: Callable[[int, int], int]) -> Grid:
    """Merge two maps cell by cell."""
    return tuple([tuple(map(rule, a, b)) for a, b in zip(first, second)])


@primitive("the lesser of {first} and {second}")
def least(first: Grid, second: Grid) -> Grid:
    """The smaller of two maps in each cell."""
    return combine(first, second, min)


@primitive("{first} plus {second}", KEY(0.1, POSITION, POSITION), DISTANCE(1.9, POSITION, POSITION))
def total(first: Grid, second: Grid) -> Grid:
    """The sum of two maps."""
    return combine(first, second, int.__add__)


@primitive("the order (0 less, 1 equal, 2 more) of {first} and {second}", NUMBERS(1.8, POSITION, POSITION))
def balance(first: Grid, second: Grid) -> Grid:
    """0 where the first map is smaller, 1 where they are equal, 2 where it is larger."""
    return combine(first, second, lambda a, b: (a >= b) + (a > b))


@primitive("the colour that is both {first} and {second}")
def agreed(first: Grid, second: Grid) -> Grid:
    """The value where two maps agree, and 0 elsewhere."""
    return freeze([a if a == b else 0 for a, b in zip(x, y)] for x, y in zip(first, second))


@primitive(
    "{values} modulo {divisor}", NUMBERS(0.5, DISTANCE, {2: 0, 3: 0.8}), NUMBERS(2, POSITION, {2: 0, 3: 0.3})
)
def remainder(values: Grid, divisor: int) -> Grid:
    """A map modulo a number."""
    return freeze([v % divisor for v in row] for row in values)


@primitive(
    "{value}", COLOURS(0.8, SCENE, SHADE), NUMBERS(2, SCENE, COUNT), FINISH(1, PICTURE, SHADE), like="value"
)
def everywhere(grid: Grid, value: int) -> Grid:
    """One value in every cell."""
    return solid(len(grid), len(grid[0]), min(value, 99))


@primitive(
    "the number of {grid:bare} {ways:near}",
    NUMBERS(1.2, SCENE, NEIGHBOURS),
    NUMBERS(0.8, INK, (AROUND, STRAIGHT)),
    work=2,
)
def count_around(grid: Grid, ways: tuple[Way, ...]) -> Grid:
    """How many of each cell's neighbours are coloured."""
    mask = freeze([1 if v else 0 for v in row] for row in grid)
    return freeze(map(sum, zip(*rows)) for rows in zip(*[shift(mask, way) for way in ways]))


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
    return freeze([max(dict.fromkeys(near), key=near.count) for near in zip(*rows)] for rows in views)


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
    COLOURS(1.4, SCENE, AXES[:2], (line_main, line_mode, line_minor)),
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


@primitive("{seeds}, flooding the background", LAYER(1.8, SCENE, PART), work=3)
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


@primitive("the greater of {first} and {second}", KEY(0.1, POSITION, POSITION))
def greatest(first: Grid, second: Grid) -> Grid:
    """The larger of two maps in each cell."""
    return combine(first, second, max)


@primitive("the distance {way} beyond {part:cells}", DISTANCE(1.8, INK, STRAIGHT))
def offset(part: Grid, way: Way) -> Grid:
    """How far each cell lies beyond the part's content in a direction; 0 if it does not."""
    side = max(r * way[0] + c * way[1] for r, c, _ in cells_of(part))
    return freeze(
        [max(0, r * way[0] + c * way[1] - side) for c in range(len(part[0]))] for r in range(len(part))
    )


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


@primitive(
    "the colour at both ends of its run along the {way:line}{grid:? in }", COLOURS(2, SCENE, AXES[:2]), work=2
)
def flanked(grid: Grid, way: Way) -> Grid:
    """The colour at both ends of each run of one colour."""
    return agreed(*both_ways(beyond, grid, way))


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


@primitive("the distance from the nearest edge", KEY(0, SCENE), DISTANCE(1.5, SCENE))
def rim_distance(grid: Grid) -> Grid:
    """How many cells lie between each cell and the nearest edge."""
    return least(*[least(*both_ways(edge_distance, grid, way)) for way in AXES[:2]])


@primitive(
    "the distance{ways:metric} from the middle of {grid:cells}", KEY(0, SCENE, (AROUND, STRAIGHT)), work=3
)
def middle_distance(grid: Grid, ways: tuple[Way, ...]) -> Grid:
    """How many steps each cell is from the middle of the content."""
    top, left, bottom, right = content_box(grid)
    middle = [((top + bottom + r) // 2, (left + right + c) // 2, 1) for r in (0, 1) for c in (0, 1)]
    return distance(draw_alone(grid, middle), ways)
