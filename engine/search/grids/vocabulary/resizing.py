"""Steps that make a grid larger or smaller."""

from collections import Counter
from itertools import chain, groupby
from math import gcd

from engine.search.grids.declarations import primitive
from engine.search.grids.sorts import (
    COLOUR,
    COLUMNS,
    EDIT,
    LAYER,
    MOTIF,
    PICTURE,
    RARE_STEP,
    RESIZED,
    ROWS,
    STEP,
)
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


@primitive("{grid}, with runs of equal rows merged", STEP(1, PICTURE))
def merge_rows(grid: Grid) -> Grid:
    """Keep one of each run of equal rows."""
    return tuple(row for row, _ in groupby(grid))


@primitive("{grid}, with runs of equal columns merged", STEP(1, PICTURE))
def merge_columns(grid: Grid) -> Grid:
    """Keep one of each run of equal columns."""
    return transpose(merge_rows(transpose(grid)))


@primitive("{grid}, with runs of equal rows and columns merged", STEP(0.9, PICTURE))
def merge_repeats(grid: Grid) -> Grid:
    """Keep one of each run of equal rows, and of equal columns."""
    return merge_columns(merge_rows(grid))


@primitive(
    "{grid}, with runs of rows and columns merged where only gaps tell them apart",
    RARE_STEP(1, PICTURE),
    work=2,
)
def merge_patchy(grid: Grid) -> Grid:
    """Like merge_repeats, but the background matches any colour."""
    for _ in range(2):
        rows = [grid[0]]
        for row in grid[1:]:
            clashes = any(a != b and a and b for a, b in zip(rows[-1], row))
            rows[-1:] = (rows[-1], row) if clashes else overlay((rows[-1],), (row,))
        grid = transpose(tuple(rows))
    return grid


@primitive("{grid}, without repeated rows and columns", STEP(1, PICTURE))
def distinct_lines(grid: Grid) -> Grid:
    """Keep the first of all equal rows, and of all equal columns."""
    return transpose(tuple(dict.fromkeys(zip(*dict.fromkeys(grid)))))


@primitive("{grid}, without empty rows and columns", STEP(0.9, PICTURE))
def drop_empty_lines(grid: Grid) -> Grid:
    """Remove the rows and columns that hold only background."""
    return transpose(tuple(filter(any, zip(*filter(any, grid)))))


@primitive("{grid}, without rows and columns of one colour", STEP(1, PICTURE))
def drop_plain_lines(grid: Grid) -> Grid:
    """Remove the rows and columns that are of one colour."""
    keep = [c for c, column in enumerate(zip(*grid)) if len(set(column)) > 1]
    return freeze([row[c] for c in keep] for row in grid if len(set(row)) > 1)


@primitive(
    "{grid}, with the {axes:rows and columns|rows|columns} that have {colour} "
    "{times:removed|kept and the others removed|doubled|tripled}",
    RARE_STEP(1, PICTURE, COLOUR, range(3), range(4)),
    RARE_STEP(1, PICTURE, (0,), range(3), (0,)),
)
def marked_lines(grid: Grid, colour: int, axes: int, times: int) -> Grid:
    """Repeat the lines that have a colour so many times; once means that only they are kept.

    `axes` is 1 for rows, 2 for columns and 0 for both. A line of marks at the edge is a margin, and goes.
    """

    def picks(lines: Grid, is_changed: bool) -> list[int]:
        counts = [(times if colour in line else times != 1) if is_changed else 1 for line in lines]
        for end in (0, -1):
            counts[end] *= {*lines[end], 0} != {colour, 0} or 0 not in lines[end]
        return [place for place, count in enumerate(counts) for _ in range(count)]

    columns = picks(transpose(grid), axes != 1)
    return freeze([grid[r][c] for c in columns] for r in picks(grid, axes != 2))


@primitive("{grid}, without empty {across:rows|columns}", RARE_STEP(0.9, PICTURE, (0, 1)))
def closed_up(grid: Grid, across: int) -> Grid:
    """Remove the rows, or if `across` the columns, that hold only background."""
    return transpose(tuple(filter(any, zip(*grid)))) if across else tuple(filter(any, grid))


@primitive("{grid}, with a border of one cell", STEP(1, PICTURE))
def padded(grid: Grid) -> Grid:
    """Add a ring of background."""
    return frame_to(grid, len(grid) + 2, len(grid[0]) + 2, (0, 0))


def row_period(grid: Grid) -> int:
    """The fewest rows after which the grid repeats."""
    return next(p for p in range(1, len(grid) + 1) if grid[p:] == grid[:-p])


@primitive("the tile that repeats in {grid}", STEP(0.9, PICTURE))
def unit_tile(grid: Grid) -> Grid:
    """The smallest tile that the grid repeats."""
    return window(grid, 0, 0, row_period(grid) - 1, row_period(transpose(grid)) - 1)


@primitive("the pattern of {grid}, carried on to {rows} by {columns}", RESIZING, REPEATING)
def continue_to(grid: Grid, rows: int, columns: int) -> Grid:
    """Carry the repeating pattern on to this size."""
    return tile_to(unit_tile(grid), rows, columns)


@primitive("the colours of {grid}, commonest first", STEP(1, PICTURE))
def colour_column(grid: Grid) -> Grid:
    """One cell for each colour, commonest first."""
    return tuple((v,) for v in palette(grid))


@primitive("the colours of {grid}, in the order of reading", STEP(1, PICTURE))
def colour_order(grid: Grid) -> Grid:
    """One cell for each colour, in the order of reading."""
    return tuple((v,) for v in dict.fromkeys(chain(*grid)) if v)


@primitive("a bar for each colour of {grid}", STEP(1, PICTURE))
def histogram(grid: Grid) -> Grid:
    """A bar for each colour, as long as it has cells, longest first."""
    counts = Counter(filter(None, chain(*grid))).most_common()
    return tuple((v,) * n + (0,) * (counts[0][1] - n) for v, n in counts)


@primitive("a diagonal in {colour} as long as {length}")
def diagonal_of(length: int, colour: int) -> Grid:
    """A square with a coloured diagonal."""
    return draw(solid(length, length), [(i, i, colour) for i in range(length)])


@primitive("as many cells in {colour} as {count}, in a grid of {rows} by {columns}")
def tally_to(count: int, rows: int, columns: int, colour: int) -> Grid:
    """So many coloured cells, in the order of reading."""
    return draw(solid(rows, columns), [(*divmod(i, columns), colour) for i in range(count)])
