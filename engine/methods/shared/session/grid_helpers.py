"""The first cell of a session on grids. A model reads the docstrings, and its program may call these."""

from typing import Any


def show(*grids: Any) -> None:
    """Prints grids compactly, with the numbers of rows and columns."""
    for grid in grids:
        print(f"{len(grid)}x{len(grid[0])}")
        print("   " + "".join(str(c % 10) for c in range(len(grid[0]))))
        for r, row in enumerate(grid):
            print(f"{r:2} " + "".join(str(int(colour)) for colour in row))


def show_changes(before: Any, after: Any) -> None:
    """Prints `after` with a dot for each cell that equals `before`."""
    if (len(before), len(before[0])) != (len(after), len(after[0])):
        raise ValueError(f"the sizes differ: {len(before)}x{len(before[0])} and {len(after)}x{len(after[0])}")
    print("   " + "".join(str(c % 10) for c in range(len(after[0]))))
    for r, (old, new) in enumerate(zip(before, after)):
        print(
            f"{r:2} " + "".join("." if was == colour else str(int(colour)) for was, colour in zip(old, new))
        )


def find_objects(grid: Any, background: int = 0, diagonal: bool = False, mixed: bool = False) -> list[Any]:
    """Regions of one colour, unless mixed. Dicts of colour, cells [(r, c)], top, left, height, width."""
    steps = [(dr, dc) for dr in (-1, 0, 1) for dc in (-1, 0, 1) if diagonal or not (dr and dc)]
    left = {
        (r, c): colour for r, row in enumerate(grid) for c, colour in enumerate(row) if colour != background
    }
    found = []
    while left:
        cells = [next(iter(left))]
        colour = left.pop(cells[0])
        for r, c in cells:
            for near in [(r + dr, c + dc) for dr, dc in steps]:
                if near in left and (mixed or left[near] == colour):
                    del left[near]
                    cells.append(near)
        rows, columns = zip(*cells)
        box = {"top": min(rows), "left": min(columns)}
        size = {"height": max(rows) - min(rows) + 1, "width": max(columns) - min(columns) + 1}
        found.append({"colour": colour, "cells": sorted(cells), **box, **size})
    return found


def crop(grid: Any, cells: Any) -> list[list[int]]:
    """The smallest part of the grid that holds these (r, c) cells."""
    rows, columns = zip(*cells)
    return [list(row[min(columns) : max(columns) + 1]) for row in grid[min(rows) : max(rows) + 1]]
