"""Lines that start from a few cells, and change course at whatever is in their way."""

from collections.abc import Callable

from engine.search.grids.declarations import primitive
from engine.search.grids.sorts import LAYER, SCENE, SEEDS
from engine.search.grids.vocabulary.basics import (
    DIAGONAL,
    OUTSIDE,
    STRAIGHT,
    Cell,
    Grid,
    Way,
    cells_of,
    draw_alone,
)
from engine.search.grids.vocabulary.drawing import loose_ends

Look = Callable[[int, int], int]
Moves = list[tuple[Way, Way]]  # each is a step, and the heading after it

ONWARD = (0, 0)
HEADINGS = {ONWARD: 0} | dict.fromkeys(STRAIGHT, 0.2)


def starts(part: Grid, way: Way) -> list[tuple[Cell, Way]]:
    """Every cell, heading one way. For (0, 0), the ends of lines heading on, or else cells heading in."""
    h, w, cells = len(part), len(part[0]), cells_of(part)
    inward = [((r, c, v), ((r == 0) - (r == h - 1), (c == 0) - (c == w - 1))) for r, c, v in cells]
    return [(cell, way) for cell in cells] if any(way) else loose_ends(part) or inward


def trails(grid: Grid, part: Grid, way: Way, moves: Callable[[Look, int, int], Moves]) -> Grid:
    """The tracks of heads that move as told, given the colour at each offset and their heading."""
    heads, h, w = starts(part, way), len(grid), len(grid[0])
    seen = set(heads)
    for (r, c, v), heading in heads:

        def look(dr: int, dc: int, r: int = r, c: int = c) -> int:
            is_inside = 0 <= r + dr < h and 0 <= c + dc < w
            return grid[r + dr][c + dc] * (not part[r + dr][c + dc]) if is_inside else OUTSIDE

        for (dr, dc), onward in moves(look, *heading):
            if not look(dr, dc) and (head := ((r + dr, c + dc, v), onward)) not in seen:
                seen.add(head)
                heads.append(head)
    return draw_alone(grid, [cell for cell, _ in heads])


@primitive(
    "lines {way:heading} from {part:cells}, which turn {side:to the open side|right|left} when blocked",
    LAYER(1.7, SCENE, SEEDS, HEADINGS, (0, 1, -1)),
)
def turning(grid: Grid, part: Grid, way: Way, side: int) -> Grid:
    """Lines that turn right (1), left (-1) or to the side with more room (0)."""

    def moves(look: Look, dr: int, dc: int) -> Moves:
        if look(dr, dc) % OUTSIDE:
            rooms = [next(n for n in range(1, 99) if look(n * k * dc, -n * k * dr)) for k in (1, -1)]
            turn = side or (1 if rooms[0] >= rooms[1] else -1)
            dr, dc = turn * dc, -turn * dr
        return [((dr, dc), (dr, dc))]

    return trails(grid, part, way, moves)


@primitive(
    "lines {way:heading} from {part:cells}, which sidestep obstacles "
    "{side:both ways|to their right|to their left}",
    LAYER(1.7, SCENE, SEEDS, HEADINGS, (0, 1, -1)),
)
def flowing(grid: Grid, part: Grid, way: Way, side: int) -> Grid:
    """Lines that step to the right (1), to the left (-1) or both ways (0) until they can go on."""

    def moves(look: Look, dr: int, dc: int) -> Moves:
        aside = [(k * dc, -k * dr) for k in ((side,) if side else (1, -1))]
        return [(step, (dr, dc)) for step in (aside if look(dr, dc) % OUTSIDE else [(dr, dc)])]

    return trails(grid, part, way, moves)


@primitive(
    "lines {way:heading} from {part:cells}, which bounce off other colours{edges:| and the longer edges}",
    LAYER(1.7, SCENE, SEEDS, {ONWARD: 0} | dict.fromkeys(DIAGONAL, 0.2), (0, 1)),
)
def bouncing(grid: Grid, part: Grid, way: Way, edges: int) -> Grid:
    """Diagonal lines that bounce off other colours and, if `edges`, off the grid's two longer edges."""
    is_wide = len(grid[0]) > len(grid)

    def moves(look: Look, dr: int, dc: int) -> Moves:
        down = -dr if 0 < look(dr, 0) < OUTSIDE + (edges and is_wide) else dr
        across = -dc if 0 < look(0, dc) < OUTSIDE + (edges and not is_wide) else dc
        return [((down, across), (down, across))]

    return trails(grid, part, way, moves)
