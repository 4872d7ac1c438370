"""Turning each grid to a standard position, and the answer back."""

from collections.abc import Callable
from itertools import pairwise

from engine.search.grids.declarations import primitive
from engine.search.grids.sorts import COLOUR, PICTURE, RARE_STEP
from engine.search.grids.vocabulary.basics import TURNS, Grid, freeze, transpose


@primitive("the position with the greatest {score}")
def best_turn(grid: Grid, score: Callable[..., float], *settings: int) -> int:
    """The number of the turn or mirror under which the grid scores most."""
    return max((0, 4, 1, 2, 3, 5, 6, 7), key=lambda number: score(TURNS[number](grid), *settings))


@primitive("{grid}, turned to {number}")
def turned(grid: Grid, number: int) -> Grid:
    """Apply one of the eight turns and mirrors."""
    return TURNS[number](grid)


@primitive("{grid}, turned back")
def turned_back(grid: Grid, number: int) -> Grid:
    """Undo one of the eight turns and mirrors."""
    return TURNS[(0, 1, 2, 3, 4, 5, 7, 6)[number]](grid)


@primitive("width")
def breadth(grid: Grid) -> float:
    """High when the grid is wide."""
    return len(grid[0])


@primitive("length of runs along the rows")
def grain(grid: Grid) -> float:
    """High when colours run along the rows."""
    return sum(a == b != 0 for row in grid for a, b in pairwise(row))


@primitive("weight at the bottom")
def weight(grid: Grid, colour: int) -> float:
    """High when a colour, or for 0 any colour, lies near the bottom and, less so, near the left."""
    places = [(r, c) for r, row in enumerate(grid) for c, v in enumerate(row) if v and colour in (0, v)]
    return sum(100 * (2 * r + 1) * len(grid[0]) - (2 * c + 1) * len(grid) for r, c in places)


@primitive("{grid}, turned so that {colour} is at the bottom", RARE_STEP(1, PICTURE, COLOUR))
def upright(grid: Grid, colour: int) -> Grid:
    """The turn, without mirroring, under which a colour lies lowest."""
    return max((TURNS[number](grid) for number in (0, 3, 6, 7)), key=lambda each: weight(each, colour))


def line_numbers(grid: Grid, lines: int) -> list[int]:
    """A number for each row, shared by runs of equal rows; -1 for rows that are all of colour `lines`."""
    numbers, count = [], 0
    for r, row in enumerate(grid):
        is_line = row.count(lines) == len(row)
        count += not is_line and (r == 0 or row != grid[r - 1])
        numbers.append(-1 if is_line else count - 1)
    return numbers


@primitive("{grid}, with each block as one cell")
def squeezed(grid: Grid, plan: Grid, lines: int) -> Grid:
    """One cell for each block of equal rows and columns of the plan, without its dividing lines."""
    rows, columns = line_numbers(plan, lines), line_numbers(transpose(plan), lines)
    picks = [columns.index(c) for c in range(max(columns) + 1)]
    return freeze([grid[rows.index(r)][c] for c in picks] for r in range(max(rows) + 1))


@primitive("{grid}, with each cell as a block again")
def unsqueezed(grid: Grid, plan: Grid, lines: int) -> Grid:
    """The reverse of `squeezed`."""
    rows, columns = line_numbers(plan, lines), line_numbers(transpose(plan), lines)
    return freeze([lines if -1 in (r, c) else grid[r][c] for c in columns] for r in rows)
