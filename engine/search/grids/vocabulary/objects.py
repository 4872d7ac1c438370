"""Ways to cut a grid into objects, and their boxes. An object is a sorted tuple of cells."""

from collections.abc import Callable
from typing import Any

from engine.search.grids.declarations import primitive
from engine.search.grids.sorts import (
    AMOUNT,
    BODIES,
    BOXES,
    CONTAINERS,
    CRITERION,
    FIGURES,
    GROUP,
    INK,
    LEAD,
    LIKENESS,
    MOVERS,
    OPEN,
    ORDER,
    OTHERS,
    PANELS,
    PART,
    PLAIN,
    PORTION,
    SCENE,
    SOLID,
    SPARSE,
    SPRITES,
    SUBJECTS,
    THINGS,
    TRACES,
)
from engine.search.grids.vocabulary.basics import (
    AROUND,
    STRAIGHT,
    Cell,
    Grid,
    Step,
    Way,
    cells_of,
    draw,
    palette,
    placed,
    window,
)

Object = tuple[Cell, ...]
Objects = tuple[Object, ...]
Box = tuple[int, int, int, int]  # top, left, bottom, right
Measure = Callable[[Object], Any]


def connected(cells: list[Cell], ways: tuple[Way, ...], mixed: bool) -> Objects:
    """Group cells that touch; unless `mixed`, only cells of one colour."""
    # One number stands for a row, a column and a colour, since numbers are quicker to look up than tuples.
    waiting = {cell[0] * 1_000_000 + cell[1] * 1000 + (0 if mixed else cell[2]): cell for cell in cells}
    moves, groups = [r * 1_000_000 + c * 1000 for r, c in ways], []
    for start in list(waiting):
        if start in waiting:
            places, group = [start], [waiting.pop(start)]
            for place in places:
                for move in moves:
                    if place + move in waiting:
                        places.append(place + move)
                        group.append(waiting.pop(place + move))
            groups.append(tuple(sorted(group)))
    return tuple(groups)


@primitive(
    "the single-coloured areas{grid:? in }",
    GROUP(0.2, SCENE),
    PLAIN(0, SCENE),
    BOXES(0, SCENE),
    SOLID(0, SCENE),
    BODIES(0, SCENE),
    SUBJECTS(0.2, SCENE),
    TRACES(0, LEAD),
    work=2,
)
def pieces(grid: Grid) -> Objects:
    """Areas of one colour, joined by their sides."""
    return connected(cells_of(grid), STRAIGHT, False)


@primitive(
    "the single-coloured shapes{grid:? in }",
    GROUP(0.2, SCENE),
    PLAIN(0, SCENE),
    THINGS(0, OPEN),
    FIGURES(0, PART),
    MOVERS(0, SPARSE),
    SUBJECTS(0, SCENE),
    OTHERS(0.1, SCENE),
    OTHERS(0, INK),
    work=2,
)
def loose_pieces(grid: Grid) -> Objects:
    """Areas of one colour, joined by sides or corners."""
    return connected(cells_of(grid), AROUND, False)


@primitive("the side-joined objects{grid:? in }", GROUP(0.2, SCENE), SUBJECTS(0.2, SCENE), work=2)
def clumps(grid: Grid) -> Objects:
    """Areas of any colours, joined by their sides."""
    return connected(cells_of(grid), STRAIGHT, True)


@primitive(
    "the objects{grid:? in }",
    GROUP(0.2, SCENE),
    BOXES(0, SCENE),
    SOLID(0, SCENE),
    BODIES(0, SCENE),
    THINGS(0, OPEN),
    FIGURES(0, PART),
    SPRITES(0, SPARSE),
    MOVERS(0, SPARSE),
    CONTAINERS(0, SCENE),
    SUBJECTS(0, SCENE),
    SUBJECTS(0, PORTION),
    OTHERS(0.15, SCENE),
    work=2,
)
def loose_clumps(grid: Grid) -> Objects:
    """Areas of any colours, joined by sides or corners."""
    return connected(cells_of(grid), AROUND, True)


@primitive("the clusters{grid:? in }", THINGS(0, OPEN), FIGURES(0.05, PART), SUBJECTS(0.3, SCENE), work=4)
def clusters(grid: Grid) -> Objects:
    """Groups of cells that are at most two steps apart."""
    return connected(cells_of(grid), tuple((r, c) for r in range(-2, 3) for c in range(-2, 3)), True)


@primitive("the areas of background{grid:? in }", GROUP(0.2, SCENE), BOXES(0, SCENE), work=4)
def gaps(grid: Grid) -> Objects:
    """Areas of background."""
    return connected([cell for cell in placed(grid, 0, 0) if not cell[2]], STRAIGHT, False)


@primitive("the rooms that the main colour walls off{grid:? in }", GROUP(0.2, SCENE), work=4)
def rooms(grid: Grid) -> Objects:
    """The areas that the main colour walls off, with all that is in them."""
    wall = palette(grid)[0]
    return connected([cell for cell in placed(grid, 0, 0) if cell[2] != wall], STRAIGHT, True)


@primitive(
    "the groups of all cells of a colour{grid:? in }",
    GROUP(0.2, SCENE),
    FIGURES(0.05, PART),
    SUBJECTS(0.2, SCENE),
)
def colour_groups(grid: Grid) -> Objects:
    """All the cells of each colour."""
    groups: dict[int, list[Cell]] = {}
    for cell in cells_of(grid):
        groups.setdefault(cell[2], []).append(cell)
    return tuple(map(tuple, groups.values()))


@primitive("the single cells{grid:? of }", MOVERS(0.2, SPARSE))
def single_cells(grid: Grid) -> Objects:
    """Each coloured cell on its own."""
    return tuple((cell,) for cell in cells_of(grid))


@primitive(
    "{grid:cells} as a whole", SPRITES(0, SPARSE), MOVERS(0.1, SPARSE), SUBJECTS(0.2, PART), OTHERS(0.05, INK)
)
def whole(grid: Grid) -> Objects:
    """Everything but the background, as one object."""
    cells = tuple(cells_of(grid))
    return (cells,) if cells else ()


def moved(item: Object | list[Cell], down: int, across: int) -> Object:
    """An object's cells after a move."""
    return tuple([(r + down, c + across, v) for r, c, v in item])


@primitive("box", remembered=True)
def box(item: Object) -> Box:
    """An object's top, left, bottom and right."""
    columns = [c for _, c, _ in item]
    return item[0][0], min(columns), item[-1][0], max(columns)


@primitive("picture", LIKENESS(0), remembered=True)
def picture(item: Object) -> Grid:
    """An object alone, on a grid that just holds it."""
    top, left, bottom, right = box(item)
    rows = [[0] * (right - left + 1) for _ in range(top, bottom + 1)]
    for r, c, v in item:
        rows[r - top][c - left] = v
    return tuple(map(tuple, rows))


@primitive("the boxes round {objects}", GROUP(0.4, SCENE, SOLID), PANELS(0.1, SCENE, SOLID))
def boxed(grid: Grid, objects: Objects) -> Objects:
    """Each object with everything else in its bounding box."""
    return tuple(tuple(placed(window(grid, *box(item)), *box(item)[:2])) for item in objects)


@primitive("the hollows of {objects}", OTHERS(0.2, SCENE, SOLID), work=2)
def hollows(grid: Grid, objects: Objects) -> Objects:
    """The areas of background in each bounding box, in the colour of its object."""
    boxes = zip(objects, boxed(grid, objects))
    empty = [(r, c, item[0][2]) for item, cells in boxes for r, c, v in cells if not v]
    return connected(empty, STRAIGHT, False)


@primitive("size|largest|smallest", AMOUNT(0), ORDER(0), CRITERION(0), LIKENESS(0.15))
def size(item: Object) -> int:
    """The number of cells."""
    return len(item)


@primitive("number of colours|most colourful|least colourful", AMOUNT(0.6), CRITERION(0.2))
def variety(item: Object) -> int:
    """The number of colours."""
    return len({v for _, _, v in item})


@primitive("{grid}, with this done in the box round each of {objects}: {step}")
def in_boxes(grid: Grid, objects: Objects, margin: int, step: Step) -> Grid:
    """Apply a step to each bounding box, with a margin, as if it were a grid of its own."""
    cells = []
    for item in objects:
        top, left, bottom, right = widened(grid, item, margin)
        patch = step(window(grid, top, left, bottom, right))
        cells += [(r, c, v) for r, c, v in placed(patch, top, left) if v != grid[r][c]]
    return draw(grid, cells)


def widened(grid: Grid, item: Object, margin: int) -> Box:
    """An object's bounding box with as much of a margin as the grid allows."""
    top, left, bottom, right = box(item)
    last_row, last_column = len(grid) - 1, len(grid[0]) - 1
    return (
        max(0, top - margin),
        max(0, left - margin),
        min(last_row, bottom + margin),
        min(last_column, right + margin),
    )
