"""Inputs and outputs as strict JSON.

What JSON cannot hold travels as a one-key object: `sandbox.plain` writes {"$float": "nan"},
{"$int": "0x..."} and {"$str": "..."}, and a raised error is {"$raises": "ValueError"}.
"""

import hashlib
import json
from itertools import chain
from typing import Any, TypeAlias, TypeGuard

from pydantic import BaseModel, ConfigDict

Json: TypeAlias = Any
Grid: TypeAlias = list[list[int]]

MAX_GRID_SIDE = 30
COLOURS = {  # ARC's, in the order of their numbers
    "black": "#000000",
    "blue": "#0074d9",
    "red": "#ff4136",
    "green": "#2ecc40",
    "yellow": "#ffdc00",
    "grey": "#aaaaaa",
    "magenta": "#f012be",
    "orange": "#ff851b",
    "light blue": "#7fdbff",
    "maroon": "#870c25",
}
_COLOUR_NUMBERS = frozenset(range(len(COLOURS)))


class Frozen(BaseModel):
    """An immutable record that can be stored as JSON."""

    model_config = ConfigDict(frozen=True, defer_build=True)


def raises(error_type: str) -> Json:
    return {"$raises": error_type}


def raised_type(value: Json) -> str | None:
    """The name of the error that `value` stands for, if it stands for one."""
    if isinstance(value, dict) and len(value) == 1 and isinstance(value.get("$raises"), str):
        return str(value["$raises"])
    return None


def canonical(value: Json) -> str:
    """The same text for equal values, for use as a key."""
    return json.dumps(value, sort_keys=True, separators=(",", ":"))


def digest(text: str) -> str:
    return hashlib.sha256(text.encode("utf-8", "backslashreplace")).hexdigest()[:32]


def storable(text: str) -> str:
    """`text` without lone surrogates, which SQLite and pydantic refuse."""
    return text.encode("utf-8", "replace").decode("utf-8")


def is_grid(value: Json) -> TypeGuard[Grid]:
    """Whether `value` is a non-empty rectangle of the colours 0 to 9."""
    if not (isinstance(value, list) and value and isinstance(value[0], list) and value[0]):
        return False
    if set(map(type, value)) != {list} or len(set(map(len, value))) != 1:
        return False
    cells = list(chain.from_iterable(value))
    return set(map(type, cells)) == {int} and _COLOUR_NUMBERS.issuperset(cells)
