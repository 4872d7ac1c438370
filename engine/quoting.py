"""Values inside one-line messages."""

import json
from collections.abc import Sequence

from engine.values import Json, raised_type


def brief(value: Json, most: int = 60) -> str:
    """A value as it is quoted in a message."""
    text = f"the error {raised_type(value)}" if raised_type(value) else json.dumps(value, ensure_ascii=False)
    text = "".join(c if c.isprintable() else json.dumps(c)[1:-1] for c in text[: most + 1])
    return text if len(text) <= most else text[: most - 1] + "…"


def count(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def differing_places(first: Sequence[Sequence[int]], second: Sequence[Sequence[int]]) -> list[str]:
    """Where two grids differ, counted from 1: "row 2, column 5"."""
    return [
        f"row {r}, column {c}"
        for r, rows in enumerate(zip(first, second), 1)
        for c, (a, b) in enumerate(zip(*rows), 1)
        if a != b
    ]
