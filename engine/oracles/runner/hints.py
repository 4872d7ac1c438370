"""From a type hint to a JSON Schema, and from a JSON value back to what the hint asks for."""

from __future__ import annotations

import collections
import dataclasses
import datetime
import enum
import json
import re
import sys
import types
import typing
from collections import abc
from collections.abc import Callable
from decimal import Decimal
from typing import Any, NamedTuple

from .replies import Failure, as_json, enum_value, error_line


class Unreadable(Exception):
    """The message completes a sentence that begins with the parameter's name."""


class Reading(NamedTuple):
    schema: dict[str, Any]  # a part that the hint leaves open is absent or empty
    build: Callable[[Any], Any] = lambda value: value


_SCALARS: dict[Any, Reading] = {
    bool: Reading({"type": "boolean"}),
    int: Reading({"type": "integer"}),
    float: Reading({"type": "number"}, float),
    str: Reading({"type": "string"}),
    type(None): Reading({"type": "null"}),
    Decimal: Reading({"type": "number", "multipleOf": 0.01}, lambda value: Decimal(str(value))),
    datetime.date: Reading({"type": "string", "format": "date"}, datetime.date.fromisoformat),
    datetime.datetime: Reading(
        {"type": "string", "format": "local-date-time"}, datetime.datetime.fromisoformat
    ),
    datetime.time: Reading({"type": "string", "format": "local-time"}, datetime.time.fromisoformat),
    datetime.timedelta: Reading(
        {"type": "integer", "format": "seconds"}, lambda seconds: datetime.timedelta(seconds=seconds)
    ),
    Any: Reading({}),
}
_FORMATS = {
    "date": r"\d{4}-\d\d-\d\d",
    "local-date-time": r"\d{4}-\d\d-\d\dT.+",
    "local-time": r"\d\d:\d\d:\d\d",
}
_LISTS = (list, abc.Sequence, abc.MutableSequence, abc.Iterable, abc.Collection, collections.deque)
_SETS = (set, frozenset, abc.Set, abc.MutableSet)
_MAPS = (dict, abc.Mapping, abc.MutableMapping)
_JSON_TYPES = {
    "boolean": (bool,),
    "integer": (int,),
    "number": (int, float),
    "string": (str,),
    "null": (type(None),),
    "array": (list,),
    "object": (dict,),
}
_BOUNDS = {
    "ge": "minimum",
    "gt": "exclusiveMinimum",
    "le": "maximum",
    "lt": "exclusiveMaximum",
    "multiple_of": "multipleOf",
}
_LENGTHS = {"string": "Length", "array": "Items", "object": "Properties"}
_MOST_KEYS = 1000


def resolve(hint: Any, owner: Any) -> Any:
    """`hint` with any names in quotes looked up. One at a time, so that a bad hint spoils no other."""
    module = sys.modules.get(getattr(owner, "__module__", ""))
    holder = types.SimpleNamespace(__annotations__={"hint": hint})
    try:
        return typing.get_type_hints(holder, vars(module) if module else {}, include_extras=True)["hint"]
    except Exception as error:
        raise Unreadable(f"has a type hint that cannot be evaluated ({error_line(error)})") from None


def read_hint(hint: Any, outer: tuple[Any, ...] = ()) -> Reading:
    if any(hint is other for other in outer):
        raise Unreadable("has a type that contains itself")
    origin, arguments = typing.get_origin(hint) or hint, typing.get_args(hint)

    def inner(part: Any) -> Reading:
        return read_hint(part, (*outer, hint))

    if origin is typing.Annotated:
        return _annotated(inner(arguments[0]), arguments[1:])
    if origin is typing.Literal:
        return _choice(arguments)
    if origin in (typing.Union, getattr(types, "UnionType", typing.Union)):
        return _union([inner(argument) for argument in arguments])
    if getattr(origin, "_name", "") in ("Required", "NotRequired", "ReadOnly", "Final"):
        return inner(arguments[0])
    if hasattr(hint, "__supertype__") or type(hint).__name__ == "TypeAliasType":
        return inner(getattr(hint, "__supertype__", None) or hint.__value__)
    if origin in _SCALARS:
        return _SCALARS[origin]
    if origin is tuple and arguments and arguments[-1] is not Ellipsis:
        return _tuple([inner(argument) for argument in arguments], tuple)
    if origin in (tuple, *_LISTS, *_SETS):
        return _collection(origin, inner(arguments[0] if arguments else Any))
    if origin in _MAPS:
        return _mapping(*map(inner, arguments)) if arguments else Reading({"type": "object"})
    return _class(hint, inner)


def _choice(values: abc.Iterable[Any]) -> Reading:
    members = list(values)
    try:
        plain = as_json(members)
    except Failure:
        raise Unreadable("has a choice that JSON cannot hold") from None
    return Reading({"enum": plain}, lambda value: members[plain.index(value)] if value in plain else value)


def _union(options: list[Reading]) -> Reading:
    def build(value: Any) -> Any:
        return next((option.build(value) for option in options if _fits(option.schema, value)), value)

    return Reading({"anyOf": [option.schema for option in options]}, build)


def _fits(schema: dict[str, Any], value: Any) -> bool:
    """A look at the outside of `value`, enough to tell the options of a union apart."""
    if "enum" in schema:
        return value in schema["enum"]
    if "anyOf" in schema:
        return any(_fits(option, value) for option in schema["anyOf"])
    if "properties" in schema:
        fields = schema["properties"]
        return (
            isinstance(value, dict)
            and set(schema["required"]) <= value.keys() <= fields.keys()
            and all(_fits(fields[name], item) for name, item in value.items())
        )
    if schema.get("format") in _FORMATS:
        return isinstance(value, str) and bool(re.fullmatch(_FORMATS[schema["format"]], value))
    return "type" not in schema or type(value) in _JSON_TYPES[schema["type"]]


def _tuple(parts: list[Reading], make: Callable[[Any], Any]) -> Reading:
    schemas = [part.schema for part in parts]
    items = {"items": schemas[0]} if all(s == schemas[0] for s in schemas) else {"prefixItems": schemas}
    schema = {"type": "array", **items, "minItems": len(parts), "maxItems": len(parts)}
    return Reading(schema, lambda value: make([part.build(item) for part, item in zip(parts, value)]))


def _collection(origin: Any, item: Reading) -> Reading:
    unique = {"uniqueItems": True} if origin in _SETS else {}
    make = origin if origin in (tuple, frozenset, collections.deque) else set if unique else list
    return Reading({"type": "array", "items": item.schema, **unique}, lambda v: make(map(item.build, v)))


def _mapping(key: Reading, item: Reading) -> Reading:
    key = _as_text(key)
    schema = {"type": "object", "propertyNames": key.schema, "additionalProperties": item.schema}
    return Reading(schema, lambda value: {key.build(k): item.build(v) for k, v in value.items()})


def _as_text(key: Reading) -> Reading:
    """JSON's keys are strings, so any other key travels as its JSON text: 7 as "7"."""
    if key.schema.get("type") == "string":
        return key
    if not key.schema:
        return Reading({"type": "string"})
    if key.schema == {"type": "integer"}:
        return Reading({"type": "string", "pattern": "^(0|-?[1-9][0-9]*)$"}, int)
    choices = {c if isinstance(c, str) else json.dumps(c): c for c in _key_choices(key.schema)}
    return Reading({"enum": list(choices)}, lambda text: key.build(choices[text]))


def _key_choices(schema: dict[str, Any]) -> abc.Iterable[Any]:
    if "enum" in schema or schema.get("type") == "boolean":
        return list(schema.get("enum", (False, True)))
    ends = [schema.get(end) for end in ("minimum", "maximum")]
    if schema.get("type") == "integer" and all(type(end) is int for end in ends) and len(schema) == 3:
        keys = range(schema["minimum"], schema["maximum"] + 1)
        if len(keys) <= _MOST_KEYS:
            return keys
    raise Unreadable(
        f"is a dict whose keys are not str, int, a choice or a range of up to {_MOST_KEYS:,} integers"
    )


def _class(hint: Any, inner: Callable[[Any], Reading]) -> Reading:
    if isinstance(hint, enum.EnumMeta):
        members: dict[Any, Any] = {enum_value(member): member for member in typing.cast(Any, hint)}
        return Reading({"enum": list(members)}, lambda value: members[value])
    if hasattr(hint, "model_fields"):
        fields = {k: _annotated(inner(f.annotation), f.metadata) for k, f in hint.model_fields.items()}
        aliases = {name: field.alias or name for name, field in hint.model_fields.items()}
        return _record(fields, list(fields), lambda **values: hint(**{aliases[k]: values[k] for k in values}))
    declared = {
        name: (annotation, base)
        for base in reversed(getattr(hint, "__mro__", ()))
        for name, annotation in getattr(base, "__annotations__", {}).items()
    }

    def read(names: abc.Iterable[str]) -> dict[str, Reading]:
        return {name: inner(resolve(*declared.get(name, (Any, hint)))) for name in names}

    if dataclasses.is_dataclass(hint) and isinstance(hint, type):
        fields = read(field.name for field in dataclasses.fields(hint) if field.init)
        return _record(fields, list(fields), hint)
    if hasattr(hint, "__required_keys__"):
        # Under `from __future__ import annotations`, a TypedDict overlooks NotRequired.
        required = [
            k for k in declared if k in hint.__required_keys__ and "NotRequired" not in str(declared[k])
        ]
        return _record(read(declared), required, dict)
    if hasattr(hint, "_fields"):
        return _tuple(list(read(hint._fields).values()), hint._make)
    raise Unreadable(f"has the type {getattr(hint, '__name__', hint)}, which cannot be built from JSON")


def _record(fields: dict[str, Reading], required: list[str], make: Callable[..., Any]) -> Reading:
    properties = {name: field.schema for name, field in fields.items()}
    schema = {"type": "object", "properties": properties, "required": required}
    return Reading(schema, lambda value: make(**{k: fields[k].build(v) for k, v in value.items()}))


def _annotated(base: Reading, notes: abc.Sequence[Any]) -> Reading:
    return Reading(_constrained(base.schema, notes), base.build)


def _constrained(schema: dict[str, Any], notes: abc.Sequence[Any]) -> dict[str, Any]:
    if "anyOf" in schema:
        return {"anyOf": [o if o.get("type") == "null" else _constrained(o, notes) for o in schema["anyOf"]]}
    if any(re.search(r"datetime\.\w+\(", repr(note)) for note in notes):
        raise Unreadable("has a range of dates or times, which cannot be drawn from")
    numbers = tuple(note for note in notes if type(note) in (int, float))
    for note in (*notes, numbers):
        schema = {**schema, **_keywords(note, _LENGTHS.get(schema.get("type", "")))}
    return schema


def _keywords(note: Any, length: str | None) -> dict[str, Any]:
    """What a note in `Annotated` says. A range bounds a number, and the length of anything else."""
    low, high = (f"min{length}", f"max{length}") if length else ("minimum", "maximum")
    if isinstance(note, dict):
        return note
    if isinstance(note, range) and note:
        if note.step == 1 or length:
            return {low: min(note[0], note[-1]), high: max(note[0], note[-1])}
        aligned = note.step > 0 and note.start % note.step == 0
        return {low: note[0], high: note[-1], "multipleOf": note.step} if aligned else {"enum": list(note)}
    if type(note) in (tuple, list) and len(note) == 2 and all(type(end) in (int, float) for end in note):
        return {low: note[0], high: note[1]}
    # annotated_types and pydantic, recognised by their attributes as they may not be installed
    names = {**_BOUNDS, "min_length": low, "max_length": high, "pattern": "pattern"}
    found = {key: getattr(note, name) for name, key in names.items() if getattr(note, name, None) is not None}
    for part in getattr(note, "metadata", ()):
        found.update(_keywords(part, length))
    return {key: as_json(getattr(value, "pattern", value)) for key, value in found.items()}
