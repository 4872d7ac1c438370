"""Whole rows and columns, merged, dropped, added or repeated."""

from itertools import groupby

from engine.search.grids.declarations import primitive
from engine.search.grids.sorts import COLOUR, PICTURE, RARE_STEP, STEP
from engine.search.grids.vocabulary.basics import Grid, freeze, overlay, transpose, window
from engine.search.grids.vocabulary.resizing import REPEATING, RESIZING, frame_to, tile_to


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
