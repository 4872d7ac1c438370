"""Steps that make a grid larger or smaller."""

from collections import Counter
from itertools import chain, groupby
from math import gcd

from engine.search.grids.declarations import primitive
from engine.search.grids.sorts import COLUMNS, EDIT, LAYER, MOTIF, PICTURE, RESIZED, ROWS, STEP
from engine.search.grids.vocabulary.basics import (
    AROUND,
    DIAGONAL,
    Grid,
    Step,
    Way,
    cells_of,
    draw,
    freeze,
    overlay,
    palette,
    solid,
    tint,
    transpose,
    window,
)

RESIZING = RESIZED(1, PICTURE, ROWS, COLUMNS)
REPEATING = LAYER(2, MOTIF, ROWS, COLUMNS)


@primitive("{value:formula}", like="value")
def linear(value: int, times: int, plus: int, over: int) -> int:
    """(value * times + plus) / over, rounded down."""
    return (value * times + plus) // over


@primitive("{first} times {second}")
def product(first: int, second: int) -> int:
    """Two numbers multiplied."""
    return first * second


@primitive("{grid}, scaled to {rows} by {columns}", RESIZING, REPEATING)
def scale_to(grid: Grid, rows: int, columns: int) -> Grid:
    """Stretch or squeeze to a size, taking the nearest cell."""
    picks = [(2 * c + 1) * len(grid[0]) // (2 * columns) for c in range(columns)]
    wide = [tuple(row[c] for c in picks) for row in grid]
    return tuple(wide[(2 * r + 1) * len(grid) // (2 * rows)] for r in range(rows))


@primitive("{grid}, cut or repeated to {rows} by {columns}", RESIZING, REPEATING)
def tile_to(grid: Grid, rows: int, columns: int) -> Grid:
    """Repeat the grid from the top left corner until it has this size."""
    wide = tuple((row * (columns // len(row) + 1))[:columns] for row in grid)
    return (wide * (rows // len(grid) + 1))[:rows]


@primitive("{grid}, repeated in mirror images to {rows} by {columns}", RESIZING)
def mirror_to(grid: Grid, rows: int, columns: int) -> Grid:
    """Repeat the grid, mirrored at every seam."""
    return tile_to(tuple(row + row[::-1] for row in grid + grid[::-1]), rows, columns)


@primitive("{grid}, repeated back and forth to {rows} by {columns}", RESIZING, REPEATING)
def bounce_to(grid: Grid, rows: int, columns: int) -> Grid:
    """Repeat the grid, mirrored in its last row and column."""
    return tile_to(tuple(row + row[-2:0:-1] for row in grid + grid[-2:0:-1]), rows, columns)


@primitive(
    "{grid}, cut or padded to {rows} by {columns} from the {side:side}",
    RESIZED(1, PICTURE, ROWS, COLUMNS, (*DIAGONAL, (0, 0))),
)
def frame_to(grid: Grid, rows: int, columns: int, side: Way) -> Grid:
    """Cut or pad to a size, holding on to one corner, one side or (0, 0) the centre."""
    top = (rows - len(grid)) * (side[0] + 1) // 2
    left = (columns - len(grid[0])) * (side[1] + 1) // 2
    blank = solid(rows, columns)
    wide = tuple([((0,) * left + row[max(0, -left) :] + blank[0])[:columns] for row in grid])
    return (blank[: max(0, top)] + wide[max(0, -top) :] + blank)[:rows]


@primitive("{grid}, with its edges drawn out to {rows} by {columns}", RESIZING)
def stretch_edges_to(grid: Grid, rows: int, columns: int) -> Grid:
    """Centre the grid and repeat its outermost cells out to this size."""
    h, w = len(grid), len(grid[0])
    picks = [min(w - 1, max(0, c - (columns - w) // 2)) for c in range(columns)]
    return freeze([grid[min(h - 1, max(0, r - (rows - h) // 2))][c] for c in picks] for r in range(rows))


@primitive("{grid}, with its middle cut or drawn out to {rows} by {columns}", RESIZING, work=2)
def pinch_to(grid: Grid, rows: int, columns: int) -> Grid:
    """Keep each corner in its corner. Where two meet in a middle line, they lie on each other."""

    def picks(old: int, new: int) -> list[list[int]]:
        first, last = (
            [min(k, (old - 1) // 2) for k in range(new)],
            [max(old - new + k, old // 2) for k in range(new)],
        )
        return [first[:cut] + last[cut:] for cut in ((new + 1) // 2, new // 2)]

    downs, acrosses = picks(len(grid), rows), picks(len(grid[0]), columns)
    return overlay(
        *[freeze([grid[r][c] for c in across] for r in down) for down in downs for across in acrosses]
    )


def blocks(grid: Grid, rows: int, columns: int) -> list[list[Grid]]:
    """Cut into rows x columns blocks of about one size."""
    h, w = len(grid), len(grid[0])
    return [
        [
            window(grid, r * h // rows, c * w // columns, (r + 1) * h // rows - 1, (c + 1) * w // columns - 1)
            for c in range(columns)
        ]
        for r in range(rows)
    ]


@primitive("{grid}, shrunk to {rows} by {columns}, keeping every colour", RESIZING, work=2)
def shrink_to(grid: Grid, rows: int, columns: int) -> Grid:
    """Each block becomes one cell of its main colour, background only if it is empty."""
    return freeze([[*palette(block), 0][0] for block in band] for band in blocks(grid, rows, columns))


@primitive("{grid}, shrunk to {rows} by {columns} by the commonest colours", RESIZING, work=2)
def vote_to(grid: Grid, rows: int, columns: int) -> Grid:
    """Each block becomes one cell of its commonest colour."""
    return freeze(
        [Counter(chain(*block)).most_common(1)[0][0] for block in band]
        for band in blocks(grid, rows, columns)
    )


@primitive("{grid}, folded up to {rows} by {columns}", RESIZING)
def fold_to(grid: Grid, rows: int, columns: int) -> Grid:
    """Cut into tiles of this size and stack them."""
    return draw(solid(rows, columns), [(r % rows, c % columns, v) for r, c, v in cells_of(grid)])


@primitive("the coloured cells of {grid}, poured into {rows} by {columns}", RESIZING)
def pour_to(grid: Grid, rows: int, columns: int) -> Grid:
    """Write the coloured cells one after another into a grid of this size."""
    return draw(
        solid(rows, columns), [(*divmod(i, columns), v) for i, (_, _, v) in enumerate(cells_of(grid))]
    )


def join(bands: list[list[Grid]]) -> Grid:
    """Put a table of grids together."""
    return freeze(chain(*rows) for band in bands for rows in zip(*band, strict=True))


@primitive("a mosaic of {grid}: {layout:layout}")
def mosaic(grid: Grid, layout: tuple[tuple[Step, ...], ...]) -> Grid:
    """A table of copies of the grid, each changed by its own step."""
    return join([[step(grid) for step in band] for band in layout])


@primitive("an empty grid the size of {grid}")
def emptied(grid: Grid) -> Grid:
    """An empty grid of the same size."""
    return solid(len(grid), len(grid[0]))


@primitive("a copy of {tile} for each of {plan:cells}")
def fractal(plan: Grid, tile: Grid) -> Grid:
    """A copy of the tile for each coloured cell of the plan."""
    return join([[tile if v else emptied(tile) for v in row] for row in plan])


@primitive("a copy of {tile} for each cell of {plan}, in that cell's colour")
def tinted_fractal(plan: Grid, tile: Grid) -> Grid:
    """A copy of the tile for each cell of the plan, in that cell's colour."""
    return join([[tint(tile, v) for v in row] for row in plan])


@primitive("{grid}, scaled down", STEP(1, PICTURE))
def downscale(grid: Grid) -> Grid:
    """Undo the largest scaling that the grid could have come from."""
    sides = [len(list(run)) for lines in (grid, transpose(grid)) for _, run in groupby(lines)]
    return tuple(row[:: gcd(*sides)] for row in grid[:: gcd(*sides)])


@primitive("{grid}, enlarged {factor} times")
def upscale(grid: Grid, factor: int) -> Grid:
    """Each cell becomes a square."""
    return scale_to(grid, len(grid) * factor, len(grid[0]) * factor)


@primitive("{grid}, twice as large", EDIT(0.4))
def doubled(grid: Grid) -> Grid:
    """Each cell becomes four."""
    return upscale(grid, 2)


@primitive("{grid}, without its rim", STEP(1, PICTURE))
def trim(grid: Grid) -> Grid:
    """Remove the outermost ring of cells."""
    return window(grid, 1, 1, len(grid) - 2, len(grid[0]) - 2)


@primitive("the {side:side} part of {grid}", STEP(1, PICTURE, AROUND))
def half(grid: Grid, side: Way) -> Grid:
    """The half, or on a diagonal the quarter, on one side; a middle line is left out."""
    h, w = len(grid), len(grid[0])
    top, bottom = ((0, h // 2), (0, h), (h - h // 2, h))[side[0] + 1]
    left, right = ((0, w // 2), (0, w), (w - w // 2, w))[side[1] + 1]
    return window(grid, top, left, bottom - 1, right - 1)
