"""Small charts on fixed scales, so that equal heights always mean equal values."""

import math
from collections.abc import Sequence
from typing import TypeVar

from app.view.drawing.lines import Line, fit, spread

Item = TypeVar("Item")

TOP_FITNESS = 2.0
AXIS = 6  # cells
_EIGHTHS = " ▁▂▃▄▅▆▇█"


def is_number(value: float | None) -> bool:
    return value is not None and math.isfinite(value)


def score(fitness: float | None) -> str:
    """Fitness as a percentage. Rounded down, so that only a perfect fit reads 100%."""
    if fitness is None or not is_number(fitness):
        return "–"
    return f"{math.floor(100 * fitness / TOP_FITNESS + 1e-6)}%"


def thin(items: Sequence[Item], count: int) -> list[Item]:
    """At most `count` items, evenly spaced and ending with the last."""
    if len(items) <= count:
        return list(items)
    return [items[(place + 1) * len(items) // count - 1] for place in range(count)]


def _level(value: float | None, steps: int, top: float = TOP_FITNESS) -> int:
    """0 is for no value, and the top step for `top` alone."""
    if value is None or not is_number(value):
        return 0
    return 1 + int(min(max(value / top, 0.0), 1.0) * (steps - 1))


def sparkline(values: Sequence[float | None], width: int, top: float = TOP_FITNESS) -> str:
    """It stops short of a full block, which would run into the row above."""
    return "".join(_EIGHTHS[_level(value, 7, top)] for value in thin(values, width))


def meter(part: float, whole: float, width: int, tone: str) -> Line:
    """A bar that is neither empty nor full unless the figures are."""
    filled = min(width, int(width * part / whole)) if whole > 0 and is_number(part) else 0
    filled = max(filled, min(1, width)) if part > 0 else 0
    return [("━" * filled, tone), ("─" * (width - filled), "faint")]


def round_chart(
    curve: Sequence[tuple[float, float]], baseline: float, slots: int, width: int, height: int
) -> list[Line]:
    """A pair of bars for each round, best then mean, before a dashed line at the baseline."""
    room = width - AXIS
    shown = thin(list(enumerate(curve, 1)), max(1, room // 3))
    step = max(3, min(8, room // max(slots, len(shown), 1)))
    mean_width = max(1, (step - 1) // 3)
    best_width = max(1, step - mean_width - (2 if step > 5 else 1))
    rows = height - 1
    dashed = (_level(baseline, rows * 8) - 1) // 8
    lines: list[Line] = []
    for row in reversed(range(rows)):
        blank = "╌" if row == dashed else " "
        line = _axis({0: "0", rows - 1: "100%"}.get(row, ""))
        for _, (best, mean) in shown:
            line.append((blank * (step - best_width - mean_width), "muted"))
            for value, size, tone in ((best, best_width, "primary"), (mean, mean_width, "dim")):
                eighths = min(8, _level(value, rows * 8) - row * 8)
                line.append((_EIGHTHS[eighths] * size, tone) if eighths > 0 else (blank * size, "muted"))
        lines.append([*line, (blank * (room - step * len(shown)), "muted")])
    ticks = _ticks([number for number, _ in shown], step)
    return [*lines, fit([("round".ljust(AXIS) + ticks, "muted")], width)]


def area_chart(counts: Sequence[int], top: int, end: str, height: int) -> list[Line]:
    """A column for each count, from nothing to `top`. `end` labels the right end of the axis."""
    rows = height - 1
    levels = [_level(count or None, rows * 8, top) for count in counts]
    lines = [
        [
            *_axis({0: "0", rows - 1: str(top)}.get(row, "")),
            ("".join(_EIGHTHS[max(0, min(8, level - row * 8))] for level in levels), "good"),
        ]
        for row in reversed(range(rows))
    ]
    return [*lines, spread([(" " * AXIS + "0", "muted")], [(end, "muted")], AXIS + len(counts))]


def _axis(label: str) -> Line:
    return [(label.rjust(AXIS - 2), "muted"), (" ┤" if label else " │", "faint")]


def _ticks(numbers: Sequence[int], step: int) -> str:
    text = ""
    for place, number in enumerate(numbers):
        start = place * step + (step + 1) // 2 - len(str(number)) // 2
        if start > len(text):
            text = text.ljust(start) + str(number)
    return text
