"""Stored values as Python source."""

import json
import math

from engine.values import Json
from sandbox.plain import from_plain

_LONGEST_DECIMAL = 10**4000  # Python refuses to read much longer ones


def literal(value: Json) -> str:
    return _written(from_plain(value))


def _written(value: Json) -> str:
    if isinstance(value, list):
        return f"[{', '.join(map(_written, value))}]"
    if isinstance(value, dict):
        return "{" + ", ".join(f"{_written(key)}: {_written(item)}" for key, item in value.items()) + "}"
    if isinstance(value, float) and not math.isfinite(value):
        return f'float("{value}")'
    if isinstance(value, int) and abs(value) >= _LONGEST_DECIMAL:
        return hex(value)
    if isinstance(value, str) and value.isprintable():
        return json.dumps(value, ensure_ascii=False)
    return repr(value)
