"""ARC grids in their colours or as digits, with wrong cells marked by more than colour."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Literal

from app.view.drawing.lines import Line, Span, join, side_by_side, wrap_all
from app.view.drawing.values import grid_size, value_text
from engine import values
from engine.scoring import as_grid
from engine.values import MAX_GRID_SIDE, Grid, Json

COLOURS = tuple(values.COLOURS.values())
_DARK = (0, 1, 6, 9)
_LARGEST_DRAWN = 2 * MAX_GRID_SIDE

# wide: two characters a cell; narrow: one, as a digit; half: two cells a character, one above the other
Scale = Literal["wide", "narrow", "half"]
Cells = frozenset[tuple[int, int]]


@dataclass(frozen=True)
class Picture:
    title: str
    value: Json
    expected: Json = None  # a grid to mark wrong cells against


def wrong_cells(expected: Json, actual: Json) -> Cells | None:
    """None where the two cannot be laid over each other."""
    if not grid_size(expected) or grid_size(expected) != grid_size(actual):
        return None
    return frozenset(
        (y, x) for y, row in enumerate(actual) for x, cell in enumerate(row) if cell != expected[y][x]
    )


def picture_row(pictures: Sequence[Picture], width: int, height: int, digits: bool) -> list[Line]:
    """Side by side, at the largest scale at which they all can be seen at once."""
    grids = [_drawable(picture.value) for picture in pictures]
    sizes = [(len(grid), len(grid[0])) for grid in grids if grid]
    room = sum(max(2 * columns, 14) + 2 for _, columns in sizes) - 2 <= width
    low = all(rows + 2 <= height for rows, _ in sizes)
    scale: Scale = "wide" if room and (low or digits) else "narrow" if digits else "half"
    roomy = sum(max(columns, 15) + 2 for _, columns in [*sizes, *sizes[-1:]]) - 2 <= width
    blocks = []
    for picture, grid in zip(pictures, grids):
        size = grid_size(as_grid(picture.value)) if scale == "wide" or roomy else ""
        title = join([[(picture.title, "")], [(size, "muted")] if size else []], " ")
        if grid is None:
            shown = "none" if picture.value is None else value_text(picture.value, 120)
            blocks.append([title, *wrap_all([[(shown, "muted")]], min(width, 30))])
            continue
        wrong = wrong_cells(picture.expected, grid) or frozenset()
        blocks.append([title, *draw(grid, scale, digits, wrong)])
        if wrong and scale != "wide":
            blocks.append([[("wrong", "bad"), (f" {len(wrong)}", "muted")], *_mask(grid, scale, wrong)])
    return side_by_side(blocks, width)


def _drawable(value: Json) -> Grid | None:
    grid: Grid | None = as_grid(value)
    return grid if grid and max(len(grid), len(grid[0])) <= _LARGEST_DRAWN else None


def draw(grid: Grid, scale: Scale, digits: bool, wrong: Cells = frozenset()) -> list[Line]:
    if scale == "half":
        return [
            _merged(
                [_halves(cell, grid[y + 1][x] if y + 1 < len(grid) else None) for x, cell in enumerate(row)]
            )
            for y, row in enumerate(grid)
            if y % 2 == 0
        ]
    return [
        _merged([(_glyph(cell, scale, digits, (y, x) in wrong), _tone(cell)) for x, cell in enumerate(row)])
        for y, row in enumerate(grid)
    ]


def _glyph(cell: int, scale: Scale, digits: bool, wrong: bool) -> str:
    if scale == "narrow":
        return str(cell)
    return f"{cell if digits else ' '}{'✗' if wrong else ' '}"


def _tone(cell: int) -> str:
    return f"{'#ffffff' if cell in _DARK else '#000000'} on {COLOURS[cell]}"


def _halves(upper: int, lower: int | None) -> Span:
    if lower is None:
        return "▀", COLOURS[upper]
    return (" ", _tone(upper)) if upper == lower else ("▀", f"{COLOURS[upper]} on {COLOURS[lower]}")


def _mask(grid: Grid, scale: Scale, wrong: Cells) -> list[Line]:
    """Where the wrong cells are, for scales that leave no room for a mark."""

    def mark(y: int, x: int) -> Span:
        if scale == "narrow":
            glyph = "✗" if (y, x) in wrong else "·"
        else:
            glyph = "·▀▄█"[((y, x) in wrong) + 2 * ((y + 1, x) in wrong)]
        return glyph, "faint" if glyph == "·" else "bad"

    rows = range(0, len(grid), 1 if scale == "narrow" else 2)
    return [_merged([mark(y, x) for x in range(len(grid[0]))]) for y in rows]


def _merged(spans: Sequence[Span]) -> Line:
    return [("".join(text for text, _ in run), tone) for tone, run in groupby(spans, lambda span: span[1])]
