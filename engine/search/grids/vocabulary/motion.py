"""Objects that stop each other as they move, and copies of a model wherever it fits."""

from engine.search.grids.declarations import primitive
from engine.search.grids.sorts import FINISH, LAYER, MODEL, MOVERS, OPEN, PART, PICTURE, SCENE, SHADE, SPARSE
from engine.search.grids.vocabulary.basics import (
    AROUND,
    STRAIGHT,
    TURNS,
    Cell,
    Grid,
    Way,
    cells_of,
    draw,
    draw_alone,
    sign,
    transpose,
)
from engine.search.grids.vocabulary.objects import Object, Objects, box, moved, picture
from engine.search.grids.vocabulary.objects_chosen import erase
from engine.search.grids.vocabulary.resizing import upscale


@primitive("{grid}, with every cell fallen {way}", LAYER(1.6, PART, STRAIGHT), FINISH(1, PICTURE, STRAIGHT))
def fall(grid: Grid, way: Way) -> Grid:
    """Every cell falls as far as it can."""
    if way[0]:
        return transpose(fall(transpose(grid), (0, way[0])))
    return tuple(tuple(sorted(row, key=bool, reverse=way[1] < 0)) for row in grid)


def free_steps(grid: Grid, item: Object, way: Way) -> int:
    """How far an object can move before it meets something else or the edge."""
    (dr, dc), h, w, own = way, len(grid), len(grid[0]), {(r, c) for r, c, _ in item}
    most = max(h, w) if dr or dc else 0
    for r, c, _ in item:
        steps = 0
        while steps < most and (r := r + dr, c := c + dc) not in own:
            if 0 <= r < h and 0 <= c < w and not grid[r][c]:
                steps += 1
            else:
                most = steps
    return most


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
    LAYER(1.3, OPEN, MOVERS, SPARSE, {1: 0, -1: 0.6}),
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


def poses(item: Object, turns: int, scales: int) -> list[list[Cell]]:
    """An object under the first few turns and mirrors, at every scale up to a limit."""
    patches = [upscale(turn(picture(item)), k + 1) for k in range(scales) for turn in TURNS[:turns]]
    return [cells_of(patch) for patch in dict.fromkeys(patches)]


@primitive(
    "copies of {models} wherever a part of one stands{turns:+, turned or not}{scales:+, at any size}",
    LAYER(1.4, OPEN, MODEL, (1, 8), (1,)),
    LAYER(1.4, OPEN, MODEL, (1,), (4,)),
    LAYER(2, OPEN, MODEL, (8,), (4,)),
    work=5,
)
def complete_copies(grid: Grid, models: Objects, turns: int, scales: int) -> Grid:
    """Copies of the models wherever some of a model's colours already stand as they do in it."""
    loose = cells_of(erase(grid, models))
    present, fits = set(loose), []
    for pose in [pose for model in models for pose in poses(model, turns, scales)]:
        parts = {v: [cell for cell in pose if cell[2] == v] for v in {v for _, _, v in pose}}
        offsets = [(r - parts[v][0][0], c - parts[v][0][1], v) for r, c, v in loose if v in parts]
        for down, across, colour in offsets:
            if all((r + down, c + across, v) in present for r, c, v in parts[colour]):
                cells = moved(pose, down, across)
                inside = [cell for cell in cells if 0 <= cell[0] < len(grid) and 0 <= cell[1] < len(grid[0])]
                if all(grid[r][c] in (0, v) for r, c, v in inside):
                    fits.append((present.intersection(cells), cells))
    result: list[Cell] = []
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
    cells: list[Cell] = []
    for pose in poses(model[0], turns, 1):
        top, left, _ = pose[0]
        for y, x in sorted(free):
            if all((r + y - top, c + x - left) in free for r, c, _ in pose):
                cells += moved(pose, y - top, x - left)
    return draw_alone(grid, cells)
