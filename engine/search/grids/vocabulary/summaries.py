"""Small pictures that report a grid's colours, or a count."""

from collections import Counter
from itertools import chain

from engine.search.grids.declarations import primitive
from engine.search.grids.sorts import PICTURE, STEP
from engine.search.grids.vocabulary.basics import Grid, draw, palette, solid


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
