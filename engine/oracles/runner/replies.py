"""What an oracle hands back: a plain value, or the reason why there is none."""

from __future__ import annotations

import dataclasses
import datetime
import enum
import importlib
import itertools
from collections.abc import Iterator
from decimal import Decimal
from fractions import Fraction
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from sandbox import plain
else:
    plain = importlib.import_module(
        "sandbox.plain" if __package__.startswith("engine") else f"{__package__}.plain"
    )

_SCALARS = (int, float, str, bool, type(None))


class Failure(Exception):
    """The query has no answer. The message is one line."""


def error_line(error: BaseException) -> str:
    return one_line(f"{type(error).__name__}: {error}".rstrip(": "))


def one_line(text: str, most: int = 200) -> str:
    words = "".join(c if c.isprintable() else " " for c in plain.clean_text(text[: 10 * most])).split()
    line = " ".join(words)
    return line if len(line) <= most else line[: most - 1] + "…"


def as_json(value: Any) -> Any:
    try:
        if type(value) in _SCALARS:
            return plain.to_plain(value)
        return plain.to_plain(_without_classes(value, 0, itertools.count()))
    except plain.BadValue as error:
        raise Failure(f"the result cannot be used: {error}") from None


def enum_value(member: enum.Enum) -> Any:
    return member.value if type(member.value) in (str, int, float, bool) else member.name


def _without_classes(value: Any, depth: int, seen: Iterator[int]) -> Any:
    """`value` with the everyday classes of application code replaced by what they hold."""
    if depth > plain.MAX_DEPTH or next(seen) > 2 * plain.MAX_SIZE:
        raise plain.BadValue("the value is too large or too deeply nested")
    if isinstance(value, enum.Enum):
        return enum_value(value)
    if isinstance(value, (Decimal, Fraction)):
        return float(value)
    if isinstance(value, (datetime.date, datetime.time)):
        return value.isoformat()
    if isinstance(value, datetime.timedelta):
        return value.total_seconds() if value.microseconds else int(value.total_seconds())
    if dataclasses.is_dataclass(value) and not isinstance(value, type):
        value = {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
    elif hasattr(type(value), "model_dump"):
        value = value.model_dump()

    def inner(item: Any) -> Any:
        return _without_classes(item, depth + 1, seen)

    if isinstance(value, dict):
        return {_hashable(inner(key)): inner(item) for key, item in value.items()}
    if isinstance(value, (set, frozenset)):
        return {_hashable(inner(item)) for item in value}
    return [inner(item) for item in value] if isinstance(value, (list, tuple, Iterator)) else value


def _hashable(value: Any) -> Any:
    if isinstance(value, (list, dict)):
        return tuple(map(_hashable, value.values() if isinstance(value, dict) else value))
    return frozenset(value) if isinstance(value, set) else value
