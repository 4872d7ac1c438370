"""Grids, their colours and their geometry. Colour 0 is the background throughout."""

from collections import Counter
from collections.abc import Callable, Iterable
from itertools import chain

from engine.search.grids.declarations import Kind, primitive
from engine.search.grids.sorts import (
    COLOUR,
    COLOURS,
    COLUMNS,
    COUNT,
    EDIT,
    FINISH,
    FIXED,
    INK,
    LAYER,
    MOTIF,
    PATCH,
    PICTURE,
    PORTION,
    REST,
    ROWS,
    SCENE,
    SHADE,
    STEP,
    TABLE,
)

Grid = tuple[tuple[int, ...], ...]
Way = tuple[int, int]  # rows down, columns right
Cell = tuple[int, int, int]  # row, column, colour
Step = Callable[[Grid], Grid]

STRAIGHT = ((-1, 0), (0, -1), (0, 1), (1, 0))
DIAGONAL = ((-1, -1), (-1, 1), (1, -1), (1, 1))
AROUND = ((-1, -1), (-1, 0), (-1, 1), (0, -1), (0, 1), (1, -1), (1, 0), (1, 1))
AXES = ((0, 1), (1, 0), (1, 1), (1, -1))
OUTSIDE = 10

ONE_OR_TWO_STEPS = dict.fromkeys(AROUND, 0.0) | {(2 * r, 2 * c): 0.8 for r, c in STRAIGHT}
ROLLS = {(n * r, n * c): (n - 1) / 2 for n in (1, 2, 3) for r, c in STRAIGHT}
TURNING = (STEP(0.8, PICTURE), FINISH(0.8, PICTURE), COLOURS(1.2, SCENE), EDIT(0.05))
MIRRORING = (
    STEP(0.7, PICTURE),
    FINISH(0.7, PICTURE),
    COLOURS(1.2, SCENE),
    EDIT(0),
    LAYER(1.4, PORTION),
    PATCH(0.2, TABLE),
)


def freeze(rows: Iterable[Iterable[int]]) -> Grid:
    """Rows as a tuple of tuples."""
    return tuple(map(tuple, rows))


def thaw(grid: Grid) -> list[list[int]]:
    """A grid as a list of lists."""
    return list(map(list, grid))


@primitive("the height{grid:? of }", ROWS(0, SCENE))
def height(grid: Grid) -> int:
    """The number of rows."""
    return len(grid)


@primitive("the width{grid:? of }", COLUMNS(0, SCENE))
def width(grid: Grid) -> int:
    """The number of columns."""
    return len(grid[0])


@primitive("a grid of {rows} by {columns} in {colour}")
def solid(rows: int, columns: int, colour: int = 0) -> Grid:
    """A grid of one colour."""
    return ((colour,) * columns,) * rows


def cells_of(grid: Grid) -> list[Cell]:
    """(row, column, colour) of every cell that is not background."""
    return [(r, c, v) for r, row in enumerate(grid) if any(row) for c, v in enumerate(row) if v]


def draw(grid: Grid, cells: Iterable[Cell]) -> Grid:
    """The grid with these cells painted on; those that fall outside are dropped."""
    rows, h, w = thaw(grid), len(grid), len(grid[0])
    for r, c, v in cells:
        if 0 <= r < h and 0 <= c < w:
            rows[r][c] = v
    return freeze(rows)


def draw_alone(grid: Grid, cells: Iterable[Cell]) -> Grid:
    """These cells on an empty grid of the same size."""
    h, w = len(grid), len(grid[0])
    rows = [[0] * w for _ in grid]
    for r, c, v in cells:
        if 0 <= r < h and 0 <= c < w:
            rows[r][c] = v
    return tuple(map(tuple, rows))


def palette(grid: Grid) -> list[int]:
    """The colours other than the background, commonest first."""
    cells = list(filter(None, chain(*grid)))
    return sorted(dict.fromkeys(cells), key=cells.count, reverse=True)


@primitive("the commonest colour{grid:? of }", kind=Kind.COLOUR)
def commonest_colour(grid: Grid) -> int:
    """The colour of most cells, which may be the background."""
    return Counter(chain(*grid)).most_common(1)[0][0]


@primitive(
    "the {rank:main|second commonest|third commonest|rarest} colour{grid:? of }",
    SHADE(0, SCENE, {0: 0, -1: 0, 1: 0.7}),
    SHADE(0.1, REST, (0, -1)),
)
def ranked_colour(grid: Grid, rank: int) -> int:
    """A colour by how common it is: 0 is the commonest and -1 the rarest, background aside."""
    return palette(grid)[rank]


@primitive(
    "the colour of the {row:top|bottom} {column:left|right} corner{grid:? of }",
    SHADE(1, SCENE, (0, -1), (0, -1)),
)
def colour_at(grid: Grid, row: int, column: int) -> int:
    """The colour of one cell."""
    return grid[row][column]


@primitive("the number of colours{grid:? in }", COUNT(0, SCENE))
def count_colours(grid: Grid) -> int:
    """How many colours there are, background aside."""
    return len(set(chain(*grid)) - {0})


@primitive("the number of {grid:bare}", COUNT(0, INK))
def count_cells(grid: Grid) -> int:
    """How many cells are not background."""
    return sum(len(row) - row.count(0) for row in grid)


@primitive("{grid}, with {changes:changes}")
def recolour(grid: Grid, changes: Iterable[tuple[int, int]]) -> Grid:
    """Replace colours, given as (old, new) pairs."""
    new = dict(changes)
    return tuple(tuple(map(new.get, row, row)) for row in grid)


@primitive("{grid}")
def swap_colours(grid: Grid, first: int, second: int) -> Grid:
    """Exchange two colours."""
    return recolour(grid, ((first, second), (second, first)))


@primitive(
    "{grid}, with its main and its rarest colour exchanged",
    COLOURS(1.5, SCENE),
    STEP(1, PICTURE),
    FINISH(1, PICTURE),
    EDIT(0.3),
)
def swap_main_colours(grid: Grid) -> Grid:
    """Exchange the commonest and the rarest colour."""
    colours = palette(grid)
    return swap_colours(grid, colours[0], colours[-1])


@primitive("the negative of {grid}", PORTION(1.5, SCENE), STEP(1, PICTURE), FINISH(1, PICTURE), EDIT(0.3))
def invert(grid: Grid) -> Grid:
    """The background takes the main colour, and everything else becomes background."""
    colour = palette(grid)[0]
    return freeze([0 if v else colour for v in row] for row in grid)


@primitive("{colour:coloured}{grid:? of }", INK(0.5, SCENE, COLOUR), STEP(1, PICTURE, COLOUR))
def only_colour(grid: Grid, colour: int) -> Grid:
    """Erase every other colour."""
    blank = (0,) * len(grid[0])
    return tuple([tuple([v if v == colour else 0 for v in row]) if colour in row else blank for row in grid])


@primitive(
    "{grid} without {colour}", PORTION(0.9, SCENE, COLOUR), REST(0.4, SCENE, FIXED), STEP(1, PICTURE, COLOUR)
)
def without_colour(grid: Grid, colour: int) -> Grid:
    """Erase one colour."""
    return recolour(grid, ((colour, 0),))


@primitive("{grid}, all in {colour}", FINISH(1, PICTURE, SHADE))
def tint(grid: Grid, colour: int) -> Grid:
    """Give one colour to everything but the background."""
    return freeze([v and colour for v in row] for row in grid)


@primitive("{grid}, on a ground of {colour}", FINISH(1, PICTURE, SHADE))
def backed(grid: Grid, colour: int) -> Grid:
    """Give a colour to the background."""
    return recolour(grid, ((0, colour),))


def overlay(*grids: Grid) -> Grid:
    """Stack grids of one size, the first on top; the background is transparent."""
    rows = list(grids[0])
    for grid in grids[1:]:
        for r, (top, below) in enumerate(zip(rows, grid, strict=True)):
            if any(below):
                rows[r] = tuple([a or b for a, b in zip(top, below, strict=True)]) if any(top) else below
    return tuple(rows)


@primitive("{grid}")
def unchanged(grid: Grid) -> Grid:
    """The grid as it is."""
    return grid


@primitive("{grid}, mirrored top to bottom", *MIRRORING)
def flip_rows(grid: Grid) -> Grid:
    """Top becomes bottom."""
    return grid[::-1]


@primitive("{grid}, mirrored left to right", *MIRRORING)
def flip_columns(grid: Grid) -> Grid:
    """Left becomes right."""
    return tuple(row[::-1] for row in grid)


@primitive("{grid}, mirrored in the falling diagonal", *TURNING)
def transpose(grid: Grid) -> Grid:
    """Mirror in the main diagonal."""
    return tuple(zip(*grid))


@primitive("{grid}, mirrored in the rising diagonal", *TURNING)
def antitranspose(grid: Grid) -> Grid:
    """Mirror in the other diagonal."""
    return tuple(zip(*grid[::-1]))[::-1]


@primitive("{grid}, turned clockwise", *TURNING)
def turn_right(grid: Grid) -> Grid:
    """A quarter turn clockwise."""
    return tuple(zip(*grid[::-1]))


@primitive("{grid}, turned anticlockwise", *TURNING)
def turn_left(grid: Grid) -> Grid:
    """A quarter turn anticlockwise."""
    return tuple(zip(*grid))[::-1]


@primitive("{grid}, turned half round", *MIRRORING)
def turn_half(grid: Grid) -> Grid:
    """A half turn."""
    return tuple(row[::-1] for row in grid[::-1])


TURNS = (unchanged, flip_rows, flip_columns, turn_half, transpose, antitranspose, turn_right, turn_left)


@primitive("{grid}, moved {way:steps}", LAYER(1.4, PORTION, ONE_OR_TWO_STEPS))
def shift(grid: Grid, way: Way, fill: int = 0) -> Grid:
    """Move everything by (rows, columns)."""
    h, w = len(grid), len(grid[0])
    dr, dc = max(-h, min(h, way[0])), max(-w, min(w, way[1]))
    pad = (fill,) * abs(dc)
    rows = tuple(pad + row[: w - dc] if dc >= 0 else row[-dc:] + pad for row in grid)
    blank = solid(abs(dr), w, fill)
    return blank + rows[: h - dr] if dr >= 0 else rows[-dr:] + blank


@primitive("{grid}, rolled {way:steps}", LAYER(1.6, SCENE, ROLLS), FINISH(1, PICTURE, AROUND))
def roll(grid: Grid, way: Way) -> Grid:
    """Move everything by (rows, columns), wrapping round the edges."""
    r, c = -way[0] % len(grid), -way[1] % len(grid[0])
    return tuple(row[c:] + row[:c] for row in grid[r:] + grid[:r])


def window(grid: Grid, top: int, left: int, bottom: int, right: int) -> Grid:
    """The cells from (top, left) to (bottom, right), both included."""
    if not (0 <= top <= bottom < len(grid) and 0 <= left <= right < len(grid[0])):
        raise ValueError("the window is not inside the grid")
    return tuple(row[left : right + 1] for row in grid[top : bottom + 1])


def content_box(grid: Grid) -> tuple[int, int, int, int]:
    """Top, left, bottom and right of everything but the background."""
    rows = [r for r, row in enumerate(grid) if any(row)]
    columns = [c for c, column in enumerate(zip(*grid)) if any(column)]
    return rows[0], columns[0], rows[-1], columns[-1]


@primitive("{grid}, without the empty margin", STEP(1, PICTURE), MOTIF(0, SCENE))
def crop(grid: Grid) -> Grid:
    """Cut away the empty margin."""
    return window(grid, *content_box(grid))


def placed(patch: Grid, top: int, left: int) -> list[Cell]:
    """Every cell of a patch whose corner is put at (top, left)."""
    return [(r, c, v) for r, row in enumerate(patch, top) for c, v in enumerate(row, left)]


def sign(number: float) -> int:
    """-1, 0 or 1."""
    return (number > 0) - (number < 0)
