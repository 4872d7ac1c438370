"""Grids as images, in ARC's usual colours."""

import base64
import io
from functools import lru_cache

from engine.values import COLOURS, Grid

_LINES = "#555555"
_LONGEST_SIDE = 511  # with the closing line, one tile of 512 pixels
_LARGEST_CELL = 32


def data_url(grid: Grid) -> str:
    return _data_url(tuple(map(tuple, grid)))


@lru_cache(maxsize=1024)
def _data_url(grid: tuple[tuple[int, ...], ...]) -> str:
    from PIL import Image, ImageDraw  # most runs never draw

    height, width, palette = len(grid), len(grid[0]), list(COLOURS.values())
    cell = max(2, min(_LARGEST_CELL, _LONGEST_SIDE // max(height, width)))
    image = Image.new("RGB", (width * cell + 1, height * cell + 1))
    pen = ImageDraw.Draw(image)
    for y, row in enumerate(grid):
        for x, colour in enumerate(row):
            pen.rectangle((x * cell, y * cell, (x + 1) * cell, (y + 1) * cell), palette[colour], _LINES)
    png = io.BytesIO()
    image.save(png, "PNG")
    return "data:image/png;base64," + base64.b64encode(png.getvalue()).decode()
