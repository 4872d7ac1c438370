"""The narrowest plain schema that holds some sample values."""

import re
from collections.abc import Sequence

from engine.domain.numbers import Dates
from engine.domain.schema import Schema
from engine.values import Json

_ALPHABETS = ("01", "0-9", "a-z", "A-Z", "a-z ", "A-Za-z", "A-Za-z ", "a-z0-9", "A-Z0-9", "A-Za-z0-9 ")
_KINDS = {bool: "boolean", int: "number", float: "number", str: "string", list: "array", dict: "object"}
_MOST_CATEGORIES = 12
_MOST_EXAMPLES = 12


def infer_schema(values: Sequence[Json]) -> Schema:
    """A schema that contains every one of `values`."""
    groups: dict[str, list[Json]] = {}
    for value in values:
        groups.setdefault(_KINDS.get(type(value), "null"), []).append(value)
    options = [{"type": kind, **_constraints(kind, group)} for kind, group in groups.items()]
    if not options:
        return {"type": "integer", "minimum": 0, "maximum": 9}  # the items of lists that were all empty
    return options[0] if len(options) == 1 else {"anyOf": options}


def _constraints(kind: str, values: list[Json]) -> Schema:
    match kind:
        case "number":
            whole = all(type(value) is int for value in values)
            return {"type": "integer" if whole else "number", "minimum": min(values), "maximum": max(values)}
        case "string":
            return _strings(values)
        case "array":
            return _arrays(values)
        case "object":
            return _objects(values)
    return {}


def _strings(values: list[str]) -> Schema:
    if all(map(Dates().contains, values)):
        return {"format": "date"}
    different = sorted(set(values))
    if len(different) <= _MOST_CATEGORIES and len(values) >= 2 * len(different):
        return {"enum": different}
    schema: Schema = {"minLength": min(map(len, values)), "maxLength": max(map(len, values))}
    schema["examples"] = list(dict.fromkeys(values))[:_MOST_EXAMPLES]
    text = "".join(different)
    alphabet = next((alphabet for alphabet in _ALPHABETS if re.fullmatch(f"[{alphabet}]*", text)), None)
    return {**schema, "pattern": f"^[{alphabet}]*$"} if alphabet else schema


def _arrays(values: list[list[Json]]) -> Schema:
    shortest, longest = min(map(len, values)), max(map(len, values))
    schema: Schema = {"minItems": shortest, "maxItems": longest}
    if 2 <= shortest == longest <= 6:
        columns = [infer_schema(column) for column in zip(*values)]
        if any(column.get("type") != columns[0].get("type") for column in columns):
            return {**schema, "prefixItems": columns}
    schema["items"] = items = infer_schema([item for value in values for item in value])
    rows_vary = items.get("type") == "array" and items["minItems"] < items["maxItems"]
    if rows_vary and longest > 1 and all(len(set(map(len, value))) <= 1 for value in values):
        schema["equalLengths"] = True
    return schema


def _objects(values: list[dict[str, Json]]) -> Schema:
    names = list(dict.fromkeys(name for value in values for name in value))
    required = [name for name in names if all(name in value for value in values)]
    if names and not required and len(names) > max(map(len, values)):
        return {
            "propertyNames": _strings(names),
            "additionalProperties": infer_schema([item for value in values for item in value.values()]),
            "minProperties": min(map(len, values)),
            "maxProperties": max(map(len, values)),
        }
    fields = {name: infer_schema([value[name] for value in values if name in value]) for name in names}
    return {"properties": fields, "required": required}
