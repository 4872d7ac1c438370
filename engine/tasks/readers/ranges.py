"""--range: bounds for the inputs of a black box, in place of those that would be assumed."""

import re
from collections.abc import Callable, Sequence

from engine.domain import Schema
from engine.domain.schema import types_of
from engine.errors import UserError
from engine.tasks.readers.schemas import map_parts
from engine.tasks.task import Task
from engine.values import Json

_NUMBER = r"[-+]?\d[\d_]*(?:\.\d+)?(?:e[-+]?\d{1,2})?"
_RANGE = re.compile(rf"\s*(?:(.*?)\s*=)?\s*({_NUMBER})\s*(?:\.\.|to)\s*({_NUMBER})\s*", re.IGNORECASE)
_KEYS = {
    "integer": ("minimum", "maximum"),
    "number": ("minimum", "maximum"),
    "string": ("minLength", "maxLength"),
    "array": ("minItems", "maxItems"),
}
_LONGEST = 200  # characters of one range


def parse_ranges(texts: Sequence[str]) -> dict[str, tuple[float, float]]:
    """By the name of an input, which is empty for a lone one."""
    ranges = {}
    for text in texts:
        if len(text) > _LONGEST or not (found := _RANGE.fullmatch(text)):
            raise UserError(
                f"--range takes LOW..HIGH or NAME=LOW..HIGH, such as year=1600..2400, not {text!r}"
            )
        low, high = _number(found[2]), _number(found[3])
        if low > high:
            raise UserError(f"--range {text}: the low end is above the high end")
        ranges[found[1] or ""] = low, high
    return ranges


def _number(text: str) -> float:
    digits = text.replace("_", "")
    return int(digits) if digits.lstrip("+-").isdigit() else float(digits)


def with_ranges(schema: Schema, texts: Sequence[str], lone: str) -> Schema:
    """A range bounds a number's value, and the length of a text or a list. `lone` names a lone input."""
    ranges = {name or lone: ends for name, ends in parse_ranges(texts).items()}

    def narrowed(part: Schema, place: str) -> Schema:
        if (name := _name(place, lone)) not in ranges or not (keys := _keys(part)):
            return part
        ends = ranges[name]
        if "number" not in types_of(part):
            if any(end != int(end) for end in ends) or (keys[0] != "minimum" and ends[0] < 0):
                what = "an integer" if keys[0] == "minimum" else "a length"
                raise UserError(f"--range: {ends[0]}..{ends[1]} cannot bound {name}, which is {what}")
            ends = int(ends[0]), int(ends[1])
        kept = {key: value for key, value in part.items() if not key.startswith("exclusiveM")}
        return kept | dict(zip(keys, ends))

    return _each_part(schema, "", narrowed) if ranges else schema


def open_ranges(declared: Schema, drawn: Schema, texts: Sequence[str], lone: str) -> dict[str, str]:
    """The inputs whose bounds were not declared or were given by --range, with those in force, in words."""
    given = {name or lone for name in parse_ranges(texts)}
    before = _bounds(declared, lone)
    return {
        name: f"{low or 0}..{high}"
        + (" long" if key != "minimum" else "")
        + ("" if name in given else ", assumed")
        for name, (key, low, high) in _bounds(drawn, lone).items()
        if high is not None and (name in given or before.get(name) != (key, low, high))
    }


def check_ranges(tasks: Sequence[Task], texts: Sequence[str]) -> None:
    """Of several boxes, one is enough to have an input that a range names."""
    known = {name for task in tasks for name in task.ranges}
    lone = any(task.ranges and "properties" not in (task.puzzle.domain or {}) for task in tasks)
    for name in parse_ranges(texts):
        if name not in known and (name or not lone):
            cause = (
                f"no black box has the input {name!r}" if name else "say which input of a black box it is for"
            )
            raise UserError(
                f"--range: {cause}" + (f"; choose from {', '.join(sorted(known))}" if known else "")
            )


def _bounds(schema: Schema, lone: str) -> dict[str, tuple[str, Json, Json]]:
    found = {}

    def note(part: Schema, place: str) -> Schema:
        if keys := _keys(part):
            found[_name(place, lone)] = keys[0], part.get(keys[0]), part.get(keys[1])
        return part

    _each_part(schema, "", note)
    return found


def _each_part(schema: Schema, place: str, change: Callable[[Schema, str], Schema]) -> Schema:
    if "anyOf" in schema:
        return {**schema, "anyOf": [_each_part(option, place, change) for option in schema["anyOf"]]}
    return map_parts(change(schema, place), place, [], lambda part, where, _: _each_part(part, where, change))


def _keys(schema: Schema) -> tuple[str, str] | None:
    if schema.keys() & {"enum", "const", "oneOf"}:
        return None
    return next((_KEYS[kind] for kind in types_of(schema) if kind in _KEYS), None)


def _name(place: str, lone: str) -> str:
    """Such as year, or prices[] for the items of a list."""
    return place[1:] if place.startswith(".") else lone + place
