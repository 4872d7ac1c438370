"""Grids and values as a prompt shows them."""

import json

from engine.scoring import as_grid
from engine.values import Grid, Json, raised_type

LONGEST_VALUE = 4000  # characters of what a program returned; examples are shown whole
LARGEST_GRID = 2500  # cells, likewise


def as_lists(grid: Grid) -> str:
    return json.dumps(grid).replace("], [", "],\n [")


def as_text(grid: Grid) -> str:
    return "\n".join(" ".join(map(str, row)) for row in grid)


def size(grid: Grid) -> str:
    return f"{len(grid)}x{len(grid[0])}"


def marked(before: Grid, after: Grid) -> str:
    """Each cell that differs as before>after, and each other as a dot. Empty if the sizes differ."""
    if size(before) != size(after):
        return ""
    return "\n".join(
        " ".join("." if old == new else f"{old}>{new}" for old, new in zip(*rows))
        for rows in zip(before, after)
    )


def small_grid(output: Json) -> Grid | None:
    grid: Grid | None = as_grid(output)
    return grid if grid and len(grid) * len(grid[0]) <= LARGEST_GRID else None


def as_json(value: Json) -> str:
    return json.dumps(value, ensure_ascii=False)


def as_python(value: Json) -> str:
    """As the program sees it."""
    if error := raised_type(value):
        return f"raises {error}"
    if isinstance(value, list):
        return f"[{', '.join(map(as_python, value))}]"
    if not isinstance(value, dict):
        return repr(value)
    if len(value) == 1 and isinstance(value.get("$float"), str):
        return f"float({value['$float']!r})"
    if len(value) == 1 and isinstance(value.get("$int"), str):
        return str(value["$int"])
    return "{" + ", ".join(f"{key!r}: {as_python(item)}" for key, item in value.items()) + "}"


def shortened(text: str) -> str:
    return text if len(text) <= LONGEST_VALUE else f"{text[:LONGEST_VALUE]}... (cut short)"
