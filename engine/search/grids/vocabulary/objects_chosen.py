"""Ways to choose among objects, and to show or cut out the chosen."""

from collections import Counter
from itertools import chain
from typing import Any

from engine.search.grids.declarations import primitive
from engine.search.grids.sorts import (
    BODIES,
    CHOSEN,
    COLOUR,
    COUNT,
    CRITERION,
    CUT,
    EXTREME,
    HUE,
    LIKENESS,
    MODEL,
    ORDER,
    OTHERS,
    PANELS,
    PATCH,
    PICKED,
    PICTURE,
    PORTION,
    SCENE,
    SELECTION,
    SHADE,
    SPRITES,
    THINGS,
)
from engine.search.grids.vocabulary.basics import Grid, draw, draw_alone, window
from engine.search.grids.vocabulary.objects import Box, Measure, Objects, box, picture, size, variety


@primitive(
    "{measure:most}",
    SELECTION(0, BODIES, (size,)),
    EXTREME(0, THINGS, ORDER),
    MODEL(0, THINGS, (size, variety)),
    MODEL(0.1, SPRITES, (size,)),
    PICKED(0, PANELS, CRITERION),
)
def highest(objects: Objects, measure: Measure) -> Objects:
    """The objects that measure most."""
    values = list(map(measure, objects))
    best = max(values)
    return tuple(item for item, value in zip(objects, values) if value == best)


@primitive(
    "{measure:least}",
    SELECTION(0, BODIES, (size,)),
    EXTREME(0, THINGS, ORDER),
    MODEL(0.4, PANELS, (size,)),
    OTHERS(0.4, THINGS, (size,)),
    PICKED(0, PANELS, CRITERION),
)
def lowest(objects: Objects, measure: Measure) -> Objects:
    """The objects that measure least."""
    values = list(map(measure, objects))
    best = min(values)
    return tuple(item for item, value in zip(objects, values) if value == best)


@primitive(
    "the one of {objects} with the rarest {measure}",
    SELECTION(0.5, BODIES, (picture,)),
    PICKED(0.3, PANELS, LIKENESS),
    work=2,
)
def rarest(objects: Objects, measure: Measure) -> Objects:
    """The objects whose measure the fewest others share."""
    counts = Counter(map(measure, objects))
    return lowest(objects, lambda item: counts[measure(item)])


@primitive("the one of {objects} with the commonest {measure}", PICKED(0.3, PANELS, LIKENESS), work=2)
def commonest(objects: Objects, measure: Measure) -> Objects:
    """The objects whose measure the most others share."""
    counts = Counter(map(measure, objects))
    return highest(objects, lambda item: counts[measure(item)])


@primitive("each of {objects} that {mask:holds}")
def those_in(objects: Objects, mask: Grid) -> Objects:
    """The objects that lie wholly in a mask."""
    return tuple(item for item in objects if all(mask[r][c] for r, c, _ in item))


@primitive("the one of {objects} with the middling {measure}")
def middling(objects: Objects, measure: Measure) -> Objects:
    """The object in the middle, when they are in order of a measure."""
    return (sorted(objects, key=measure)[len(objects) // 2],)


@primitive("the number of {objects:several}", COUNT(0.6, BODIES))
def count_objects(objects: Objects) -> int:
    """How many objects there are."""
    return len(objects)


@primitive("{objects}", PORTION(1, SCENE, SELECTION))
def show(grid: Grid, objects: Objects) -> Grid:
    """The grid with nothing but these objects."""
    return draw_alone(grid, chain(*objects))


@primitive("{grid} without {objects}", PORTION(1.3, SCENE, SELECTION))
def erase(grid: Grid, objects: Objects) -> Grid:
    """The grid without these objects."""
    return draw(grid, [(r, c, 0) for r, c, _ in chain(*objects)])


@primitive(
    "the box round {objects}{margin:|, with a margin|, without its rim}",
    CUT(1, PICTURE, CHOSEN),
    CUT(1, PICTURE, CHOSEN, (-1, 1)),
)
def cut_out(grid: Grid, objects: Objects, margin: int = 0) -> Grid:
    """The part of the grid under the first object's bounding box."""
    top, left, bottom, right = box(objects[0])
    return window(grid, top - margin, left - margin, bottom + margin, right + margin)


@primitive("{objects}, alone", CUT(1, CHOSEN), PATCH(0.2, PICKED))
def lift_out(objects: Objects) -> Grid:
    """The first object alone."""
    return picture(objects[0])


@primitive("the large, many-coloured ones of {objects}", MODEL(0, THINGS), MODEL(0.1, SPRITES))
def templates(objects: Objects) -> Objects:
    """The objects that have several colours and more than half the cells of the largest."""
    largest = max(map(len, objects))
    return tuple(item for item in objects if 2 * len(item) > largest and variety(item) > 1)


@primitive(
    "the one of {objects} with the {order:|most|fewest} cells in {colour}",
    SELECTION(0.4, BODIES, COLOUR, (1,)),
)
def richest(objects: Objects, colour: int, order: int) -> Objects:
    """The objects with the most (1) or the fewest (-1) cells of a colour."""
    return highest(objects, lambda item: order * sum(v == colour for _, _, v in item))


@primitive("the {measure} of {objects}", SHADE(0.5, EXTREME, HUE), like="measure")
def measure_of(objects: Objects, measure: Measure) -> Any:
    """The first object's measure."""
    return measure(objects[0])


@primitive("the box round {objects}, with its top, left, bottom and right moved by {margins}")
def cut_around(grid: Grid, objects: Objects, margins: Box) -> Grid:
    """The first object's bounding box with its top, left, bottom and right moved by these amounts."""
    return window(grid, *[side + margin for side, margin in zip(box(objects[0]), margins)])
