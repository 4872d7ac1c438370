"""Maps that tell each cell something about the object that it belongs to."""

from collections import Counter
from collections.abc import Callable

from engine.search.grids.declarations import primitive
from engine.search.grids.sorts import (
    AMOUNT,
    BOXES,
    CHANGING,
    COLOURS,
    CONTAINERS,
    DISTANCE,
    HUE,
    INK,
    LAYER,
    LIKENESS,
    MASK,
    MODEL,
    NUMBERS,
    ORDER,
    PLAIN,
    QUALITY,
    SCENE,
    SIGHT,
    TALLY,
    TRACES,
)
from engine.search.grids.vocabulary.aiming import remoteness
from engine.search.grids.vocabulary.arithmetic import balance
from engine.search.grids.vocabulary.basics import AROUND, AXES, STRAIGHT, Grid, Way, draw_alone
from engine.search.grids.vocabulary.distances import distance
from engine.search.grids.vocabulary.drawing import halo
from engine.search.grids.vocabulary.measures import free_shape, left_edge, main_colour, shape, top_edge
from engine.search.grids.vocabulary.objects import Measure, Object, Objects, box, picture, size


def label(grid: Grid, objects: Objects, values: list[int]) -> Grid:
    """Write each object's value into its cells."""
    rows = [[0] * len(row) for row in grid]
    for item, value in zip(objects, values):
        for r, c, _ in item:
            rows[r][c] = value
    return tuple(map(tuple, rows))


@primitive(
    "the {measure} of {objects:own}",
    COLOURS(1.2, SCENE, CHANGING, HUE),
    NUMBERS(1, SCENE, CHANGING, AMOUNT),
    NUMBERS(1.4, SCENE, TRACES, (size,)),
    like="measure",
)
def measured(grid: Grid, objects: Objects, measure: Callable[[Object], int]) -> Grid:
    """Each object's measure."""
    return label(grid, objects, [min(99, measure(item)) for item in objects])


@primitive(
    "those of {objects} that have {quality}",
    MASK(1, SCENE, CHANGING, QUALITY),
    MASK(1, SCENE, TRACES, QUALITY),
)
def having(grid: Grid, objects: Objects, quality: Callable[[Object], int]) -> Grid:
    """1 on the objects that have a quality."""
    return label(grid, objects, list(map(quality, objects)))


@primitive(
    "the rank of {objects:own} by {measure} ({order:|least|greatest} first)",
    NUMBERS(1, SCENE, CHANGING, ORDER, (1, -1)),
    NUMBERS(1.4, SCENE, TRACES, (size,), (1, -1)),
    DISTANCE(1.9, SCENE, PLAIN, (left_edge, top_edge), (1, -1)),
)
def ranked(grid: Grid, objects: Objects, measure: Measure, order: int) -> Grid:
    """Each object's place by a measure: from 1 for the smallest, or if `order` is -1 the largest."""
    values = list(map(measure, objects))
    places = {value: min(99, i) for i, value in enumerate(sorted(set(values))[::order], 1)}
    return label(grid, objects, [places[value] for value in values])


@primitive(
    "the number of {objects:several} with the same {measure} as its own",
    NUMBERS(1.6, SCENE, CHANGING, {shape: 0, picture: 0, free_shape: 0.3}),
)
def twins(grid: Grid, objects: Objects, measure: Measure) -> Grid:
    """How many objects share each object's measure."""
    values = list(map(measure, objects))
    counts = Counter(values)
    return label(grid, objects, [min(99, counts[value]) for value in values])


@primitive("the colour of another of {objects} with the same {measure}", COLOURS(1.7, SCENE, PLAIN, LIKENESS))
def twin_colour(grid: Grid, objects: Objects, measure: Measure) -> Grid:
    """The colour of an object that measures the same but is coloured otherwise."""
    keys = [(measure(item), main_colour(item)) for item in objects]
    kinds = list(dict.fromkeys(keys))
    return label(
        grid, objects, [next((v for k, v in kinds if k == key and v != own), 0) for key, own in keys]
    )


def surroundings(grid: Grid, item: Object) -> list[int]:
    """The colours of the cells that touch an object, background aside."""
    own, (top, left, bottom, right) = {(r, c) for r, c, _ in item}, box(item)
    return [
        v
        for r, row in enumerate(grid[max(0, top - 1) : bottom + 2], max(0, top - 1))
        for c, v in enumerate(row[max(0, left - 1) : right + 2], max(0, left - 1))
        if v and (r, c) not in own and any((r + dr, c + dc) in own for dr, dc in AROUND)
    ]


@primitive(
    "the {place:commonest|rarest} colour that touches {objects:own}",
    COLOURS(1.6, SCENE, CHANGING, (0, -1)),
    work=4,
)
def touching_colour(grid: Grid, objects: Objects, place: int) -> Grid:
    """The commonest (0) or rarest (-1) colour that touches each object."""
    counts = [Counter(surroundings(grid, item)).most_common() for item in objects]
    return label(grid, objects, [found[place][0] if found else 0 for found in counts])


@primitive("the colour of the closest other of {objects}", COLOURS(1.8, SCENE, PLAIN), work=2)
def closest_colour(grid: Grid, objects: Objects) -> Grid:
    """The colour of the closest object that is coloured otherwise."""
    found = [(box(item), main_colour(item)) for item in objects]
    closest = [
        min(((remoteness(here, there)[1], v) for there, v in found if v != own), default=(0, 0))[1]
        for here, own in found
    ]
    return label(grid, objects, closest)


@primitive(
    "those of {objects} that overlap {values}, in its colour",
    LAYER(1.2, SCENE, CHANGING, INK),
    LAYER(0.9, SCENE, PLAIN, SIGHT),
)
def spill(grid: Grid, objects: Objects, values: Grid) -> Grid:
    """The largest value that a map has anywhere on each object."""
    return label(grid, objects, [max([values[r][c] for r, c, _ in item]) for item in objects])


@primitive("those of {objects} that touch {part}, in its colour", LAYER(1.4, SCENE, PLAIN, INK), work=2)
def touching(grid: Grid, objects: Objects, part: Grid) -> Grid:
    """The part's colour on the objects that share a side with it."""
    return spill(grid, objects, halo(part, STRAIGHT))


@primitive("those of {objects} that touch the edge", MASK(1.4, SCENE, CHANGING))
def on_edge(grid: Grid, objects: Objects) -> Grid:
    """1 on the objects that touch the edge of the grid."""
    h, w = len(grid), len(grid[0])
    return label(
        grid, objects, [int(0 in b[:2] or b[2] == h - 1 or b[3] == w - 1) for b in map(box, objects)]
    )


@primitive(
    "the distance from the {way:side} of the box round {objects:own}", DISTANCE(2, SCENE, BOXES, STRAIGHT)
)
def inset(grid: Grid, objects: Objects, way: Way) -> Grid:
    """Within each bounding box, the distance from one of its sides, counted from 1."""
    cells = []
    for top, left, bottom, right in map(box, objects):
        side = max(top * way[0] + left * way[1], bottom * way[0] + right * way[1])
        for r in range(top, bottom + 1):
            cells += [(r, c, side - r * way[0] - c * way[1] + 1) for c in range(left, right + 1)]
    return draw_alone(grid, cells)


@primitive(
    "the place (0 past the middle, 1 at it, 2 before it) along the {way:line} of the box round {objects:own}",
    NUMBERS(2.2, SCENE, BOXES, AXES[:2]),
    work=3,
)
def place_in_box(grid: Grid, objects: Objects, way: Way) -> Grid:
    """0 past the middle of a bounding box, 1 at it or outside the boxes, 2 before it."""
    return balance(inset(grid, objects, way), inset(grid, objects, (-way[0], -way[1])))


@primitive(
    "those of {objects} with the same {measure} as {model}",
    MASK(1.9, SCENE, PLAIN, {shape: 0, free_shape: 0.4}, MODEL),
)
def same_as(grid: Grid, objects: Objects, measure: Measure, model: Objects) -> Grid:
    """1 on the objects that measure the same as the model."""
    wanted = measure(model[0])
    return label(grid, objects, [int(measure(item) == wanted) for item in objects])


@primitive("the number of {part:bare} in {objects:own}", TALLY(1.6, SCENE, CONTAINERS, INK))
def tally(grid: Grid, objects: Objects, part: Grid) -> Grid:
    """How many of the part's cells lie on each object."""
    return label(grid, objects, [min(99, sum(part[r][c] > 0 for r, c, _ in item)) for item in objects])


@primitive(
    "the distance of {objects:own} from {part:cells}",
    TALLY(1.6, SCENE, CONTAINERS, INK),
    TALLY(1.6, SCENE, PLAIN, INK),
    work=4,
)
def nearness(grid: Grid, objects: Objects, part: Grid) -> Grid:
    """The fewest straight steps from the part to each object."""
    steps = distance(part, STRAIGHT)
    return label(grid, objects, [min([steps[r][c] for r, c, _ in item]) for item in objects])


@primitive(
    "{objects}, with their colours {step:reversed|moved back one|moved on one} in order of {measure}",
    LAYER(2.2, SCENE, PLAIN, (size, top_edge, left_edge), (0, 1, -1)),
)
def passed_on(grid: Grid, objects: Objects, measure: Measure, step: int) -> Grid:
    """Each object in the colour of the next (1), the previous (-1) or the opposite (0) one by a measure."""
    ordered = tuple(sorted(objects, key=measure))
    colours = list(map(main_colour, ordered))
    return label(grid, ordered, colours[step:] + colours[:step] if step else colours[::-1])
