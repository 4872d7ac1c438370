"""Grids and values as a prompt shows them."""

import json
from collections.abc import Callable, Sequence
from statistics import median_low
from typing import TypeVar

from engine.puzzle import Example
from engine.scoring import as_grid
from engine.values import Grid, Json, raised_type

T = TypeVar("T")

# In characters. Every prompt of a job repeats its examples, so one huge value would multiply the cost.
LONGEST_VALUE = 4000
LONGEST_QUOTE = 400  # a value in feedback, or one that stands out among short ones
LONGEST_LIST = 60_000
OUTLIER = 8  # times the median length
EXAMPLES_SHOWN = 200  # of a long table; feedback brings up the others where a program gets them wrong
LARGEST_GRID = 2500  # cells of what a program returned


def as_lists(grid: Grid) -> str:
    """Without spaces, which are a third of a grid's characters and are paid for in every prompt."""
    return json.dumps(grid, separators=(",", ":")).replace("],[", "],\n [")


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


def quoted(value: Json) -> str:
    return shortened(as_python(value), LONGEST_QUOTE)


def shortened(text: str, most: int = LONGEST_VALUE, around: int = 0) -> str:
    """Its start and its end; or, if that would hide the place `around`, its start and what is there."""
    if len(text) <= most:
        return text
    head, tail = most * 3 // 4, most // 4
    start = len(text) - tail if around < head else min(max(head, around - tail // 2), len(text) - tail)
    rest = "..." if start + tail < len(text) else ""
    return f"{text[:head]} ... {text[start : start + tail]}{rest} (cut short, from {len(text):,} characters)"


def bounded(texts: Sequence[str], longest: int = LONGEST_VALUE) -> list[str]:
    """Long values are shown as far as they are the rule, and not where they are the exception."""
    usual = median_low(map(len, texts)) if texts else 0
    most = max(LONGEST_QUOTE, min(OUTLIER * usual, longest, LONGEST_LIST // max(1, len(texts))))
    return [shortened(text, most) for text in texts]


def example_lines(examples: Sequence[Example], show_input: Callable[[Json], str] = as_python) -> list[str]:
    """Of too many, an even spread, since a table may be sorted. Fewer whole ones beat many that are cut."""
    pairs = [(show_input(each.input), as_python(each.output)) for each in _spread(examples, EXAMPLES_SHOWN)]
    usual = median_low([len(given) + len(result) for given, result in pairs] or [1])
    pairs = _spread(pairs, LONGEST_LIST // min(2 * usual, 2 * LONGEST_VALUE))
    inputs, outputs = (bounded([pair[side] for pair in pairs]) for side in (0, 1))
    return [f"{given} -> {result}" for given, result in zip(inputs, outputs)]


def _spread(items: Sequence[T], count: int) -> list[T]:
    return [items[n * len(items) // count] for n in range(count)] if len(items) > count else list(items)
