"""Inputs and outputs as one short line each."""

from collections.abc import Iterator
from itertools import islice

from app.view.drawing.lines import harmless
from engine.values import Json, is_grid, raised_type


def value_text(value: Json, limit: int = 300) -> str:
    """As Python would write it. The cost depends on `limit`, not on the size of the value."""
    text = ""
    for piece in _pieces(value, limit):
        text += piece
        if len(text) > limit:
            return harmless(text[:limit]) + "…"
    return harmless(text)


def input_text(value: Json, limit: int = 300) -> str:
    """Several named inputs read as the arguments of a call, which takes less room than a dict."""
    if not isinstance(value, dict) or len(value) < 2 or not all(name.isidentifier() for name in value):
        return value_text(value, limit)
    text = ", ".join(f"{name}={value_text(item, limit)}" for name, item in islice(value.items(), limit))
    return text if len(text) <= limit else text[:limit] + "…"


def grid_size(value: Json) -> str:
    return f"{len(value)}×{len(value[0])}" if is_grid(value) else ""


def _pieces(value: Json, limit: int) -> Iterator[str]:
    if error := raised_type(value):
        yield f"raises {error[:limit]}"
    elif isinstance(value, dict) and len(value) == 1 and (tag := next(iter(value))) in ("$float", "$int"):
        yield str(value[tag])[: limit + 1]
    elif isinstance(value, dict):
        yield "{"
        for place, (key, item) in enumerate(value.items()):
            yield f"{', ' if place else ''}{key[:limit]!r}: "
            yield from _pieces(item, limit)
        yield "}"
    elif isinstance(value, list | tuple):
        yield "["
        for place, item in enumerate(value):
            yield ", " if place else ""
            yield from _pieces(item, limit)
        yield "]"
    elif isinstance(value, int) and value.bit_length() > 10_000:  # too long for Python to write in decimal
        yield hex(value)[: limit + 1]
    else:
        yield repr(value[: limit + 1] if isinstance(value, str) else value)
