"""Lines, outlines and fillings. Each function returns a layer of the grid's size."""

from engine.search.grids.declarations import primitive
from engine.search.grids.sorts import FIGURES, LAYER, PART, PATCH, SCENE, TABLE, THINGS
from engine.search.grids.vocabulary.aiming import bearing, odd_cells
from engine.search.grids.vocabulary.basics import (
    AROUND,
    DIAGONAL,
    STRAIGHT,
    Cell,
    Grid,
    Way,
    cells_of,
    draw,
    draw_alone,
    freeze,
    thaw,
)
from engine.search.grids.vocabulary.measures import main_colour, tallness, wideness
from engine.search.grids.vocabulary.objects import Object, Objects, box, widened

BEAMS = (STRAIGHT, DIAGONAL, ((0, -1), (0, 1)), ((-1, 0), (1, 0)), AROUND)


def ray(grid: Grid, start: Cell, way: Way) -> list[Cell]:
    """The cells from just after `start` to the edge."""
    (r, c, v), (dr, dc), h, w, cells = start, way, len(grid), len(grid[0]), []
    while (dr or dc) and 0 <= (r := r + dr) < h and 0 <= (c := c + dc) < w:
        cells.append((r, c, v))
    return cells


@primitive("lines {ways} from {grid:cells}", LAYER(1.2, PART, BEAMS), PATCH(0.2, TABLE, BEAMS))
def rays(grid: Grid, ways: tuple[Way, ...]) -> Grid:
    """Lines from every coloured cell in these directions, each until it meets another."""
    rows, cells, h, w = thaw(grid), cells_of(grid), len(grid), len(grid[0])
    for dr, dc in ways:
        for r, c, v in cells:
            while 0 <= (r := r + dr) < h and 0 <= (c := c + dc) < w and not grid[r][c]:
                rows[r][c] = v
    return freeze(rows)


@primitive(
    "lines {ways} between {grid:cells} of one colour", LAYER(1.2, PART, BEAMS), PATCH(0.2, TABLE, BEAMS)
)
def links(grid: Grid, ways: tuple[Way, ...]) -> Grid:
    """Lines across the background between cells of one colour."""
    starts, cells = cells_of(grid), []
    for dr, dc in [way for way in ways if way > (0, 0)]:
        last: dict[int, Cell] = {}
        for r, c, v in starts:
            y, x, colour = last.get(r * dc - c * dr, (r, c, 0))
            if colour == v:
                cells += [(y + k * dr, x + k * dc, v) for k in range(1, r - y or c - x)]
            last[r * dc - c * dr] = r, c, v
    return draw_alone(grid, cells)


@primitive(
    "the halo {ways} round {grid:cells}",
    LAYER(1, PART, (AROUND, STRAIGHT, DIAGONAL)),
    PATCH(0.2, TABLE, (AROUND, STRAIGHT)),
    work=2,
)
def halo(grid: Grid, ways: tuple[Way, ...]) -> Grid:
    """Grow everything by one step in these directions."""
    cells = cells_of(grid)
    return draw(grid, [(r + dr, c + dc, v) for dr, dc in ((0, 0), *ways)[::-1] for r, c, v in cells])


def centre(item: Object) -> tuple[int, int]:
    """The middle of an object's bounding box."""
    top, left, bottom, right = box(item)
    return (top + bottom) // 2, (left + right) // 2


@primitive("the centres of {objects}", LAYER(1.6, SCENE, FIGURES))
def centres(grid: Grid, objects: Objects) -> Grid:
    """The middle one, two or four cells of each bounding box, in the object's colour."""
    cells = []
    for item in objects:
        (top, left, bottom, right), (r, c), colour = box(item), centre(item), main_colour(item)
        cells += [(y, x, colour) for y in (r, top + bottom - r) for x in (c, left + right - c)]
    return draw_alone(grid, cells)


@primitive(
    "the {margin:boxes|widened boxes|insides of the boxes} round {objects}"
    "{share:|, grown by their shorter side|, grown by half their shorter side}",
    LAYER(1.2, SCENE, FIGURES, {0: 0, 1: 0.3, -1: 0.2}),
    LAYER(2.2, SCENE, FIGURES, (0,), (1, 2)),
)
def boxes(grid: Grid, objects: Objects, margin: int, share: int = 0) -> Grid:
    """Each bounding box, widened by a margin (and its shorter side over `share`), in the object's colour."""
    rows = [[0] * len(row) for row in grid]
    for item in sorted(objects, key=len, reverse=True):
        extra = share and min(tallness(item), wideness(item)) // share
        top, left, bottom, right = widened(grid, item, margin + extra)
        filling = [main_colour(item)] * (right - left + 1)
        for r in range(top, bottom + 1):
            rows[r][left : left + len(filling)] = filling
    return freeze(rows)


@primitive("the rims of the boxes round {objects}", LAYER(1.6, SCENE, FIGURES))
def outlines(grid: Grid, objects: Objects) -> Grid:
    """The rim of each bounding box, in the object's colour."""
    cells = []
    for item in objects:
        (top, left, bottom, right), colour = box(item), main_colour(item)
        cells += [(r, c, colour) for r in (top, bottom) for c in range(left, right + 1)]
        cells += [(r, c, colour) for c in (left, right) for r in range(top, bottom + 1)]
    return draw_alone(grid, cells)


@primitive("diagonal lines from the corners of {objects}", LAYER(1.6, SCENE, FIGURES))
def corner_rays(grid: Grid, objects: Objects) -> Grid:
    """Diagonal lines outward from the corners of each bounding box."""
    cells = []
    for item in objects:
        top, left, bottom, right = box(item)
        for r, dr in ((top, -1), (bottom, 1)):
            for c, dc in ((left, -1), (right, 1)):
                cells += ray(grid, (r, c, main_colour(item)), (dr, dc))
    return draw_alone(grid, cells)


@primitive(
    "lines from the odd cells of {objects}, {sense:|away from|through} their centres",
    LAYER(1.8, SCENE, THINGS, (1, -1)),
)
def pointers(grid: Grid, objects: Objects, sense: int) -> Grid:
    """Lines from each object's odd cells, away from its centre (1) or through it (-1)."""
    cells = []
    for item, odd in zip(objects, map(odd_cells, objects)):
        dr, dc = bearing(odd, item)
        cells += [cell for start in odd for cell in [start, *ray(grid, start, (dr * sense, dc * sense))]]
    return draw_alone(grid, cells)


def loose_ends(grid: Grid) -> list[tuple[Cell, Way]]:
    """The cells with one neighbour of their colour, each with the direction away from it."""
    present, ends = set(cells_of(grid)), []
    for r, c, v in sorted(present):
        near = [(dr, dc) for dr, dc in AROUND if (r - dr, c - dc, v) in present]
        ends += [((r, c, v), near[0])] if len(near) == 1 else []
    return ends


@primitive("the lines of {grid}, carried on from their ends", LAYER(1.6, PART))
def prolong(grid: Grid) -> Grid:
    """Carry every line on from its loose ends."""
    return draw_alone(grid, [cell for end in loose_ends(grid) for cell in ray(grid, *end)])


@primitive("the pattern of each row of {grid}, carried on", LAYER(1.6, PART))
def repeat_rows(grid: Grid) -> Grid:
    """Carry on the repeating pattern of each row across the background."""
    rows = []
    for row in grid:
        marks = [c for c, v in enumerate(row) if v] or [0]
        part = row[marks[0] : marks[-1] + 1]
        period = next(p for p in range(1, len(part) + 1) if part[p:] == part[:-p])
        rows.append([part[(c - marks[0]) % period] for c in range(len(row))] if len(marks) > 1 else list(row))
    return freeze(rows)


@primitive("the pattern of each column of {grid}, carried on", LAYER(1.6, PART))
def repeat_columns(grid: Grid) -> Grid:
    """Carry on the repeating pattern of each column across the background."""
    return tuple(zip(*repeat_rows(tuple(zip(*grid)))))
