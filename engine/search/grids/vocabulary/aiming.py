"""Gives each object a partner or a direction. vocabulary/actions.py does things with them.

"Each object slides to the nearest red one" is `slid(grid, toward(with_nearest(objects, red, anything), 1))`.
"""

from engine.search.grids.declarations import primitive
from engine.search.grids.sorts import AIMS, OTHERS, PAIRS, SCENE, SUBJECTS
from engine.search.grids.vocabulary.basics import AROUND, STRAIGHT, Cell, Grid, Way, sign
from engine.search.grids.vocabulary.measures import (
    anything,
    aspect,
    free_shape,
    main_colour,
    minor_colour,
    shape,
    tallness,
    wideness,
)
from engine.search.grids.vocabulary.objects import Box, Measure, Object, Objects, box, variety

Pairs = tuple[tuple[Object, Object], ...]
Aims = tuple[tuple[Object, Way], ...]


def offset_between(here: Box, there: Box) -> Way:
    """The steps down and across from one box to the nearest side of another; 0 where they are in line."""
    down = max(0, there[0] - here[2]) - max(0, here[0] - there[2])
    return down, max(0, there[1] - here[3]) - max(0, here[1] - there[3])


def remoteness(here: Box, there: Box) -> tuple[bool, int]:
    """Orders boxes by their distance, those in line first."""
    down, across = offset_between(here, there)
    return bool(down and across), abs(down) + abs(across)


@primitive(
    "each of {objects} paired with the nearest of {others}{measure:? that has its }",
    PAIRS(
        0.1,
        SUBJECTS,
        OTHERS,
        {anything: 0, shape: 0.3, main_colour: 0.4, free_shape: 0.5, wideness: 0.6, tallness: 0.6},
    ),
)
def with_nearest(objects: Objects, others: Objects, measure: Measure) -> Pairs:
    """Each object and the nearest of the others that measures the same, and that it is no part of."""
    kinds: dict[object, list[tuple[Box, Object]]] = {}
    for other in others:
        kinds.setdefault(measure(other), []).append((box(other), other))
    pairs = []
    for item, here in zip(objects, map(box, objects)):
        alike = kinds.get(measure(item), [])
        found = [(remoteness(here, there), each) for there, each in alike if item[0] not in each]
        pairs += [(item, min(found)[1])] if found else []
    return tuple(pairs)


@primitive(
    "each of {objects} paired with the {order:|richest|poorest} other of the same {measure}",
    PAIRS(0.3, SUBJECTS, {main_colour: 0, minor_colour: 0.1, shape: 0.1}, {1: 0, -1: 0.2}),
    work=2,
)
def with_alike(objects: Objects, measure: Measure, order: int) -> Pairs:
    """Each object and the most (1) or least (-1) colourful and large other that measures the same."""
    kinds: dict[object, list[Object]] = {}
    for item in sorted(objects, key=lambda item: (-order * variety(item), -order * len(item))):
        kinds.setdefault(measure(item), []).append(item)
    return tuple((item, first) for first, *rest in kinds.values() for item in rest)


@primitive("each of {objects} paired with the grid", PAIRS(0.1, SCENE, SUBJECTS))
def with_grid(grid: Grid, objects: Objects) -> Pairs:
    """Each object and the corners of the grid."""
    return tuple((item, ((0, 0, 0), (len(grid) - 1, len(grid[0]) - 1, 0))) for item in objects)


@primitive("the main colour of each of {objects} paired with its other cells", PAIRS(0.5, SUBJECTS))
def with_odd_cells(objects: Objects) -> Pairs:
    """The cells of each object's main colour, and the rest of it."""
    pairs = []
    for item, colour in zip(objects, map(main_colour, objects)):
        if odd := tuple(cell for cell in item if cell[2] != colour):
            pairs.append((tuple(cell for cell in item if cell[2] == colour), odd))
    return tuple(pairs)


@primitive("each of {objects} {way}", AIMS(0, SUBJECTS, {way: 0.3 * all(way) for way in AROUND}))
def heading(objects: Objects, way: Way) -> Aims:
    """One direction for all."""
    return tuple((item, way) for item in objects)


def bearing(cells: Object | list[Cell], item: Object) -> Way:
    """The direction, of eight, from an object's centre of mass to that of some cells."""
    down = sum(r for r, _, _ in cells) * len(item) - sum(r for r, _, _ in item) * len(cells)
    across = sum(c for _, c, _ in cells) * len(item) - sum(c for _, c, _ in item) * len(cells)
    return sign(down) * (2 * abs(down) > abs(across)), sign(across) * (2 * abs(across) > abs(down))


@primitive("{pairs:first} {sense:|toward|away from} {pairs:second}", AIMS(0, PAIRS, {1: 0, -1: 0.3}))
def toward(pairs: Pairs, sense: int) -> Aims:
    """The direction to (1) or from (-1) each object's partner."""
    aims = []
    for item, other in pairs:
        down, across = offset_between(box(item), box(other))
        down, across = (down, across) if down or across else bearing(other, item)
        aims += [(item, (sense * sign(down), sense * sign(across)))] if down or across else []
    return tuple(aims)


@primitive("a copy of {pairs:second}, in the colour of {pairs:first} and toward it,", AIMS(0.4, PAIRS))
def dyed(pairs: Pairs) -> Aims:
    """Each object's partner in the object's colour, with the direction to the object."""
    return toward(tuple((tuple((r, c, item[0][2]) for r, c, _ in other), item) for item, other in pairs), 1)


def odd_cells(item: Object) -> list[Cell]:
    """The cells of an object's rarest colour or, if it has only one, the gaps in its bounding box."""
    (top, left, bottom, right), colour = box(item), minor_colour(item)
    if variety(item) > 1:
        return [cell for cell in item if cell[2] == colour]
    return sorted({(r, c, colour) for r in range(top, bottom + 1) for c in range(left, right + 1)} - {*item})


@primitive("each of {objects} {sense:|the way it points|backward}", AIMS(0.3, SUBJECTS, (1, -1)), work=2)
def pointing(objects: Objects, sense: int) -> Aims:
    """The direction of each object's odd cells (1), or the opposite one (-1)."""
    ways = [bearing(odd_cells(item), item) for item in objects]
    return tuple((item, (sense * r, sense * c)) for item, (r, c) in zip(objects, ways) if r or c)


@primitive("each of {objects} lengthwise, {sense:|down or right|up or left}", AIMS(0.4, SUBJECTS, (1, -1)))
def lengthwise(objects: Objects, sense: int) -> Aims:
    """Along each object's longer side."""
    ways = {1: (0, sense), 3: (sense, 0)}
    return tuple((item, ways[aspect(item)]) for item in objects if aspect(item) in ways)


@primitive(
    "each of {objects} {sense:|toward|away from} the nearest edge", AIMS(0.3, SCENE, SUBJECTS, (1, -1))
)
def outward(grid: Grid, objects: Objects, sense: int) -> Aims:
    """The direction to (1) or from (-1) the edge that is nearest to each object."""
    aims = []
    for item, (top, left, bottom, right) in zip(objects, map(box, objects)):
        _, (r, c) = min(zip((top, left, len(grid[0]) - 1 - right, len(grid) - 1 - bottom), STRAIGHT))
        aims.append((item, (sense * r, sense * c)))
    return tuple(aims)
