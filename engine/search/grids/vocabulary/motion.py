"""Moving and copying objects."""

from collections import Counter

from engine.search.grids.declarations import primitive
from engine.search.grids.sorts import (
    COUNT,
    FINISH,
    LAYER,
    MARKS,
    MODEL,
    MOVERS,
    OPEN,
    PART,
    PICTURE,
    PORTION,
    SCENE,
    SHADE,
    SPARSE,
    SPRITES,
    THINGS,
)
from engine.search.grids.vocabulary.basics import (
    AROUND,
    STRAIGHT,
    TURNS,
    Cell,
    Grid,
    Way,
    cells_of,
    content_box,
    draw,
    draw_alone,
    solid,
    transpose,
)
from engine.search.grids.vocabulary.drawing import centre, heading, sign
from engine.search.grids.vocabulary.measures import main_colour, tallness, wideness
from engine.search.grids.vocabulary.objects import Object, Objects, box, erase, picture
from engine.search.grids.vocabulary.resizing import upscale


def moved(item: Object | list[Cell], down: int, across: int) -> list[Cell]:
    """An object's cells after a move."""
    return [(r + down, c + across, v) for r, c, v in item]


@primitive("{grid}, with every cell fallen {way}", LAYER(1.6, PART, STRAIGHT), FINISH(1, PICTURE, STRAIGHT))
def fall(grid: Grid, way: Way) -> Grid:
    """Every cell falls as far as it can."""
    if way[0]:
        return transpose(fall(transpose(grid), (0, way[0])))
    return tuple(tuple(sorted(row, key=bool, reverse=way[1] < 0)) for row in grid)


def free_steps(grid: Grid, item: Object, way: Way) -> int:
    """How far an object, which is not on the grid, can move before it meets something or the edge."""
    h, w = len(grid), len(grid[0])
    for steps in range(max(h, w)):
        for r, c, _ in item:
            y, x = r + way[0] * (steps + 1), c + way[1] * (steps + 1)
            if not (0 <= y < h and 0 <= x < w) or grid[y][x]:
                return steps
    return 0


@primitive(
    "{grid} after {objects} slide {way} until stopped",
    LAYER(1.4, SCENE, MOVERS, {way: 0.7 * all(way) for way in AROUND}),
    work=2,
)
def slide(grid: Grid, objects: Objects, way: Way) -> Grid:
    """The objects slide one way, the foremost first, until they are stopped."""
    grid = erase(grid, objects)
    for item in sorted(objects, key=lambda item: -max(r * way[0] + c * way[1] for r, c, _ in item)):
        steps = free_steps(grid, item, way)
        grid = draw(grid, moved(item, way[0] * steps, way[1] * steps))
    return grid


def way_to(item: Object, targets: list[Cell]) -> tuple[int, Way]:
    """The distance and direction to the nearest target, preferring one in line with the object."""
    top, left, bottom, right = box(item)
    offsets = [(r - min(max(r, top), bottom), c - min(max(c, left), right)) for r, c, _ in targets]
    down, across = min(offsets, key=lambda o: (all(o), abs(o[0]) + abs(o[1])), default=(0, 0))
    return abs(down) + abs(across), (sign(down), sign(across))


@primitive(
    "{grid} after {objects} slide {sense:|toward|away from} {magnet:cells}",
    LAYER(1.4, OPEN, MOVERS, SPARSE, {1: 0, -1: 0.6}),
    work=4,
)
def attract(grid: Grid, objects: Objects, magnet: Grid, sense: int) -> Grid:
    """The objects slide toward (1) or away from (-1) a magnet, if possible a part of their own colour."""
    grid = erase(grid, objects)
    targets = cells_of(erase(magnet, objects))
    plans = [(way_to(item, [t for t in targets if t[2] == item[0][2]] or targets), item) for item in objects]
    for (_, (dr, dc)), item in sorted(plans)[::sense]:
        steps = free_steps(grid, item, (dr * sense, dc * sense)) * sense
        grid = draw(grid, moved(item, dr * steps, dc * steps))
    return grid


@primitive("the tracks of {objects} on their way to {magnet:cells}", LAYER(1.8, OPEN, MOVERS, SPARSE), work=4)
def trails(grid: Grid, objects: Objects, magnet: Grid) -> Grid:
    """The tracks that the objects would leave if they slid to a magnet that is in line with them."""
    rest, targets, cells = erase(grid, objects), cells_of(erase(magnet, objects)), []
    for item in objects:
        _, (dr, dc) = way_to(item, targets)
        for steps in range(0 if dr and dc else free_steps(rest, item, (dr, dc)) + 1):
            cells += moved(item, dr * steps, dc * steps)
    return draw_alone(grid, cells)


@primitive(
    "{grid} after {objects} line up with the {way:side} of {anchor:cells}",
    LAYER(1.8, SCENE, THINGS, PORTION, STRAIGHT),
    work=2,
)
def align(grid: Grid, objects: Objects, anchor: Grid, way: Way) -> Grid:
    """Move the objects so that one side of each is level with that side of the anchor's content."""
    side = STRAIGHT.index(way) ^ (way[0] + way[1] > 0)
    level = content_box(anchor)[side]
    shifts = [level - box(item)[side] for item in objects]
    cells = [
        cell for item, n in zip(objects, shifts) for cell in moved(item, n * abs(way[0]), n * abs(way[1]))
    ]
    return draw(erase(grid, objects), cells)


@primitive("{grid} after {objects} jump to the {way:side} edge", LAYER(1.9, SCENE, MOVERS, STRAIGHT))
def to_edge(grid: Grid, objects: Objects, way: Way) -> Grid:
    """Move the objects to one edge of the grid, over whatever is in the way."""
    return align(grid, objects, solid(len(grid), len(grid[0]), 1), way)


@primitive("{objects}, each moved {way} by its own size", LAYER(2.2, SCENE, SPRITES, AROUND))
def step_aside(grid: Grid, objects: Objects, way: Way) -> Grid:
    """Each object moved by its own height or width."""
    moves = [moved(item, way[0] * tallness(item), way[1] * wideness(item)) for item in objects]
    return draw_alone(grid, [cell for cells in moves for cell in cells])


@primitive("{objects}, each mirrored in its {way:side} side", LAYER(2, SCENE, SPRITES, STRAIGHT))
def flip_over(grid: Grid, objects: Objects, way: Way) -> Grid:
    """Each object's mirror image in one side of its bounding box."""
    return draw_alone(grid, [cell for item in objects for cell in flipped(item, way)])


def flipped(item: Object, way: Way) -> list[Cell]:
    """An object's cells, mirrored in one side or corner of its bounding box."""
    top, left, bottom, right = box(item)
    return [
        (
            (2 * top - 1 - r, r, 2 * bottom + 1 - r)[way[0] + 1],
            (2 * left - 1 - c, c, 2 * right + 1 - c)[way[1] + 1],
            v,
        )
        for r, c, v in item
    ]


@primitive("{objects}, each mirrored toward its odd cells", LAYER(2, SCENE, THINGS))
def unfold(grid: Grid, objects: Objects) -> Grid:
    """Mirror the main colour of each object to the side where its other colours are."""
    cells = []
    for item in objects:
        colour = main_colour(item)
        body, odd = tuple(x for x in item if x[2] == colour), [x for x in item if x[2] != colour]
        if odd:
            dr, dc = way_to(body, odd)[1]
            cells += flipped(body, (dr, dc) if dr or dc else heading(odd, body))
    return draw_alone(grid, cells)


@primitive(
    "a copy of {model} on each of {marks}{tinted:|, in that one's colour}",
    LAYER(1.8, SCENE, MODEL, MARKS, (0, 1)),
)
def stamp(grid: Grid, model: Objects, marks: Objects, tinted: int) -> Grid:
    """A copy of the model centred on every other object; if `tinted`, in that object's colour."""
    (r, c), cells = centre(model[0]), []
    for mark in marks:
        if mark[0] not in model[0]:
            (y, x), colour = centre(mark), main_colour(mark)
            cells += [(i, j, colour if tinted else v) for i, j, v in moved(model[0], y - r, x - c)]
    return draw_alone(grid, cells)


def poses(item: Object, turns: int, scales: int) -> list[list[Cell]]:
    """An object under the first few turns and mirrors, at every scale up to a limit."""
    patches = [upscale(turn(picture(item)), k + 1) for k in range(scales) for turn in TURNS[:turns]]
    return [cells_of(patch) for patch in dict.fromkeys(patches)]


@primitive(
    "copies of {models} wherever a part of one stands{turns:+, turned or not}{scales:+, at any size}",
    LAYER(2, OPEN, MODEL, (1, 8), (1,)),
    LAYER(2, OPEN, MODEL, (1,), (4,)),
    work=12,
)
def complete_copies(grid: Grid, models: Objects, turns: int, scales: int) -> Grid:
    """Copies of the models wherever some of a model's colours already stand as they do in it."""
    loose = cells_of(erase(grid, models))
    present, fits = set(loose), []
    for pose in [pose for model in models for pose in poses(model, turns, scales)]:
        votes = Counter((y - r, x - c) for y, x, u in loose for r, c, v in pose if u == v)
        counts = Counter(v for _, _, v in pose)
        for offset in [offset for offset, n in votes.items() if n >= min(counts.values())]:
            cells = moved(pose, *offset)
            found = present.intersection(cells)
            complete = any(n == counts[v] for v, n in Counter(v for _, _, v in found).items())
            inside = [cell for cell in cells if 0 <= cell[0] < len(grid) and 0 <= cell[1] < len(grid[0])]
            if complete and all(grid[r][c] in (0, v) for r, c, v in inside):
                fits.append((found, cells))
    result = []
    for found, cells in sorted(fits, key=lambda fit: -len(fit[0])):
        if found <= present:
            present -= found
            result += cells
    return draw_alone(grid, result)


@primitive(
    "copies of {model} wherever it fits on {colour}{turns:+, turned or not}",
    LAYER(2.2, SCENE, MODEL, (0,), (1, 8)),
    LAYER(2.2, SCENE, MODEL, SHADE, (1, 8)),
    work=8,
)
def find_shape(grid: Grid, model: Objects, colour: int, turns: int) -> Grid:
    """A copy of the model wherever it fits wholly on cells of one colour."""
    free = {(r, c) for r, row in enumerate(grid) for c, v in enumerate(row) if v == colour}
    cells = []
    for pose in poses(model[0], turns, 1):
        top, left, _ = pose[0]
        for y, x in sorted(free):
            if all((r + y - top, c + x - left) in free for r, c, _ in pose):
                cells += moved(pose, y - top, x - left)
    return draw_alone(grid, cells)


@primitive("{grid} after {objects} move {way} by {steps}", LAYER(2, SCENE, MOVERS, STRAIGHT, COUNT))
def move(grid: Grid, objects: Objects, way: Way, steps: int) -> Grid:
    """Move the objects so many steps in a direction."""
    cells = [cell for item in objects for cell in moved(item, steps * way[0], steps * way[1])]
    return draw(erase(grid, objects), cells)


@primitive(
    "{grid} after {part:cells} move to the middle of {anchor:cells}",
    LAYER(1.8, OPEN, SPARSE, PORTION),
    work=2,
)
def centre_on(grid: Grid, part: Grid, anchor: Grid) -> Grid:
    """Move a part of the grid so that its middle is that of the anchor's content."""
    (a, b, c, d), (top, left, bottom, right) = content_box(part), content_box(anchor)
    cells = tuple(cells_of(part))
    return draw(erase(grid, (cells,)), moved(cells, (top + bottom - a - c) // 2, (left + right - b - d) // 2))


@primitive(
    "copies of {objects}, one after another {way}{gap:|, a cell apart}",
    LAYER(2.2, SCENE, SPRITES, AROUND, (0,)),
    work=2,
)
def march(grid: Grid, objects: Objects, way: Way, gap: int) -> Grid:
    """Copies of each object, one after another in a direction."""
    cells = []
    for item in objects:
        down, across = way[0] * (tallness(item) + gap), way[1] * (wideness(item) + gap)
        for k in range(max(len(grid), len(grid[0])) // max(abs(down), abs(across)) + 1):
            cells += moved(item, k * down, k * across)
    return draw_alone(grid, cells)


@primitive(
    "copies of {model}, one after another toward each of {marks}{gap:|, a cell apart}",
    LAYER(2.2, SCENE, MODEL, THINGS, (0, 1)),
    work=6,
)
def march_to(grid: Grid, model: Objects, marks: Objects, gap: int) -> Grid:
    """Copies of the model, one after another toward each other object and in its colour."""
    result = draw_alone(grid, [])
    for mark in marks:
        way = way_to(model[0], list(mark))[1]
        if way != (0, 0):
            copy = tuple((r, c, mark[0][2]) for r, c, _ in model[0])
            result = draw(result, cells_of(march(grid, (copy,), way, gap)))
    return result


@primitive("{grid}, with the fullest lines to the {way:side}", FINISH(1, PICTURE, STRAIGHT))
def sort_lines(grid: Grid, way: Way) -> Grid:
    """The rows or columns in order, the fullest toward one side."""
    if way[1]:
        return transpose(sort_lines(transpose(grid), (way[1], 0)))
    return tuple(sorted(grid, key=lambda row: -way[0] * row.count(0)))


@primitive("{grid} after {objects} slide to the rest of their colour", LAYER(1.6, OPEN, MOVERS), work=4)
def go_home(grid: Grid, objects: Objects) -> Grid:
    """Each object slides to the rest of its colour; one that has no such home vanishes."""
    rest = erase(grid, objects)
    homes = {v for row in rest for v in row}
    kept = tuple(item for item in objects if item[0][2] in homes)
    return attract(rest, kept, rest, 1)


@primitive("the images of {objects} in the nearest of {mirror:cells}", LAYER(2, OPEN, MOVERS, SPARSE), work=3)
def flip_toward(grid: Grid, objects: Objects, mirror: Grid) -> Grid:
    """Each object's image in the nearest part of a mirror."""
    targets, cells = cells_of(erase(mirror, objects)), []
    for item in objects:
        steps, (dr, dc) = way_to(item, targets)
        if not (dr and dc):
            cells += moved(flipped(item, (dr, dc)), dr * (2 * steps - 1), dc * (2 * steps - 1))
    return draw_alone(grid, cells)
