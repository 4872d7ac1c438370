"""Grids as images of one pixel a cell, which keeps a report of hundreds of tasks small."""

import base64
import struct
import zlib
from dataclasses import dataclass

from engine.values import COLOURS, Grid

PALETTE = bytes.fromhex("".join(COLOURS.values()).replace("#", ""))


@dataclass(frozen=True)
class Picture:
    caption: str
    width: int
    height: int
    png: str  # in base64
    crosses: str  # an SVG path through the wrong cells


def picture(caption: str, grid: Grid, expected: Grid | None = None) -> Picture:
    """With `expected`, the caption says how the grid compares, and its wrong cells are crossed."""
    width, height = len(grid[0]), len(grid)
    wrong = []
    if expected is not None and (width, height) != (len(expected[0]), len(expected)):
        caption += ": wrong size"
    elif expected is not None:
        wrong = [(x, y) for y in range(height) for x in range(width) if grid[y][x] != expected[y][x]]
        caption += f": {len(wrong)} wrong" if wrong else ": right"
    crosses = "".join(f"M{x}.2 {y}.2l.6.6m0-.6-.6.6" for x, y in wrong)
    return Picture(caption, width, height, base64.b64encode(_png(grid)).decode(), crosses)


def _png(grid: Grid) -> bytes:
    chunks = {
        b"IHDR": struct.pack(">IIBBBBB", len(grid[0]), len(grid), 8, 3, 0, 0, 0),  # 8 bits, from a palette
        b"PLTE": PALETTE,
        b"IDAT": zlib.compress(b"".join(bytes([0, *row]) for row in grid)),
        b"IEND": b"",
    }
    return b"\x89PNG\r\n\x1a\n" + b"".join(
        struct.pack(">I", len(body)) + kind + body + struct.pack(">I", zlib.crc32(kind + body))
        for kind, body in chunks.items()
    )
