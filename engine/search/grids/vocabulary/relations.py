"""Maps that tell each cell something about the object that it belongs to."""

from collections import Counter
from collections.abc import Callable

from engine.search.grids.vocabulary.basics import AROUND, Grid, Way, draw_alone
from engine.search.grids.vocabulary.measures import main_colour
from engine.search.grids.vocabulary.objects import Measure, Object, Objects, box


def label(grid: Grid, objects: Objects, values: list[int]) -> Grid:
    """Write each object's value into its cells."""
    rows = [[0] * len(row) for row in grid]
    for item, value in zip(objects, values):
        for r, c, _ in item:
            rows[r][c] = value
    return tuple(map(tuple, rows))


def measured(grid: Grid, objects: Objects, measure: Callable[[Object], int]) -> Grid:
    """Each object's measure."""
    return label(grid, objects, [min(99, measure(item)) for item in objects])


def ranked(grid: Grid, objects: Objects, measure: Measure, order: int) -> Grid:
    """Each object's place by a measure: from 1 for the smallest, or if `order` is -1 the largest."""
    values = list(map(measure, objects))
    places = {value: min(99, i) for i, value in enumerate(sorted(set(values))[::order], 1)}
    return label(grid, objects, [places[value] for value in values])


def twins(grid: Grid, objects: Objects, measure: Measure) -> Grid:
    """How many objects share each object's measure."""
    values = list(map(measure, objects))
    counts = Counter(values)
    return label(grid, objects, [min(99, counts[value]) for value in values])


def twin_colour(grid: Grid, objects: Objects, measure: Measure) -> Grid:
    """The colour of an object that measures the same but is coloured otherwise."""
    keys = [(measure(item), main_colour(item)) for item in objects]
    kinds = list(dict.fromkeys(keys))
    return label(
        grid, objects, [next((v for k, v in kinds if k == key and v != own), 0) for key, own in keys]
    )


def surroundings(grid: Grid, item: Object) -> list[int]:
    """The colours of the cells that touch an object, background aside."""
    rim = {(r + dr, c + dc) for r, c, _ in item for dr, dc in AROUND} - {(r, c) for r, c, _ in item}
    return [grid[r][c] for r, c in sorted(rim) if 0 <= r < len(grid) and 0 <= c < len(grid[0]) and grid[r][c]]


def touching_colour(grid: Grid, objects: Objects, place: int) -> Grid:
    """The commonest (0) or rarest (-1) colour that touches each object."""
    counts = [Counter(surroundings(grid, item)).most_common() for item in objects]
    return label(grid, objects, [found[place][0] if found else 0 for found in counts])


def touching_count(grid: Grid, objects: Objects) -> Grid:
    """How many coloured cells touch each object."""
    return label(grid, objects, [min(99, len(surroundings(grid, item))) for item in objects])


def gap_between(first: tuple[int, int, int, int], second: tuple[int, int, int, int]) -> int:
    """The number of steps between two boxes."""
    down = max(0, first[0] - second[2], second[0] - first[2])
    return down + max(0, first[1] - second[3], second[1] - first[3])


def closest_colour(grid: Grid, objects: Objects) -> Grid:
    """The colour of the closest object that is coloured otherwise."""
    found = [(box(item), main_colour(item)) for item in objects]
    closest = [
        min(((gap_between(here, there), v) for there, v in found if v != own), default=(0, 0))[1]
        for here, own in found
    ]
    return label(grid, objects, closest)


def spill(grid: Grid, objects: Objects, values: Grid) -> Grid:
    """The largest value that a map has anywhere on each object."""
    return label(grid, objects, [max([values[r][c] for r, c, _ in item]) for item in objects])


def on_edge(grid: Grid, objects: Objects) -> Grid:
    """1 on the objects that touch the edge of the grid."""
    h, w = len(grid), len(grid[0])
    return label(
        grid, objects, [int(0 in b[:2] or b[2] == h - 1 or b[3] == w - 1) for b in map(box, objects)]
    )


def inset(grid: Grid, objects: Objects, way: Way) -> Grid:
    """Within each bounding box, the distance from one of its sides, counted from 1."""
    cells = []
    for top, left, bottom, right in map(box, objects):
        side = max(top * way[0] + left * way[1], bottom * way[0] + right * way[1])
        for r in range(top, bottom + 1):
            cells += [(r, c, side - r * way[0] - c * way[1] + 1) for c in range(left, right + 1)]
    return draw_alone(grid, cells)


def same_as(grid: Grid, objects: Objects, measure: Measure, model: Objects) -> Grid:
    """1 on the objects that measure the same as the model."""
    wanted = measure(model[0])
    return label(grid, objects, [int(measure(item) == wanted) for item in objects])


def tally(grid: Grid, objects: Objects, part: Grid) -> Grid:
    """How many of the part's cells lie on each object."""
    return label(grid, objects, [min(99, sum(part[r][c] > 0 for r, c, _ in item)) for item in objects])
