"""Ways that wind: through the background of a maze, or along a string of cells."""

from collections.abc import Iterable

from engine.search.grids.declarations import primitive
from engine.search.grids.sorts import COLOUR, DISTANCE, INK, PICTURE, RARE_STEP, SCENE
from engine.search.grids.vocabulary.basics import (
    AROUND,
    STRAIGHT,
    Cell,
    Grid,
    Way,
    cells_of,
    draw_alone,
    placed,
)


def walk(starts: Iterable[Cell], floor: Iterable[Cell], ways: tuple[Way, ...]) -> dict[Way, int]:
    """The steps from the nearest start to each cell of the floor that can be reached, nearest first."""
    steps, free = {(r, c): 0 for r, c, _ in starts}, {(r, c) for r, c, _ in floor}
    queue = list(steps)
    for r, c in queue:
        for dr, dc in ways:
            if (place := (r + dr, c + dc)) in free and place not in steps:
                steps[place] = steps[r, c] + 1
                queue.append(place)
    return steps


def strand(starts: list[Cell], grid: Grid) -> dict[Way, int]:
    """A walk along the coloured cells, which cuts corners only if it then gets further."""
    return max((walk(starts, cells_of(grid), ways) for ways in (STRAIGHT, AROUND)), key=len)


def empty_cells(grid: Grid) -> list[Cell]:
    """The cells of the background."""
    return [cell for cell in placed(grid, 0, 0) if not cell[2]]


@primitive(
    "the length of the walk from {part:cells} {inked:across the background|along the coloured cells}",
    DISTANCE(1.9, SCENE, INK, (0, 1)),
    work=4,
)
def walk_length(grid: Grid, part: Grid, inked: int) -> Grid:
    """The steps from the part across the background, or along coloured cells; 0 where none lead."""
    steps = strand(cells_of(part), grid) if inked else walk(cells_of(part), empty_cells(grid), STRAIGHT)
    return draw_alone(grid, [(r, c, min(99, count)) for (r, c), count in steps.items()])


@primitive("the string of cells{grid:? in } that starts at {colour}, in a row", RARE_STEP(1, PICTURE, COLOUR))
def strung(grid: Grid, colour: int) -> Grid:
    """The coloured cells that are joined to the only cell of a colour, nearest first."""
    (start,) = [cell for cell in cells_of(grid) if cell[2] == colour]
    return (tuple(grid[r][c] for r, c in strand([start], grid)),)
