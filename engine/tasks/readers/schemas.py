"""Making a user's JSON Schema fit to draw from: checked, self-contained and bounded."""

import difflib
import json
from collections.abc import Callable
from contextlib import suppress
from urllib.parse import unquote

from engine import domain
from engine.domain import Schema
from engine.domain.lengths import Lengths
from engine.domain.merging import FILTER_KEYWORDS, EmptySchema, alternatives, merged, validator
from engine.domain.numbers import assumed_range
from engine.domain.schema import TYPE_KEYWORDS, shape_of, types_of
from engine.errors import UserError
from engine.values import Json

MOST_SCHEMA_DEPTH = 16
MOST_SCHEMA_PARTS = 5000
MOST_INPUT_WEIGHT = 20_000
_KEYWORDS = ("type", "enum", "const", "anyOf", "oneOf", *FILTER_KEYWORDS, *sum(TYPE_KEYWORDS.values(), ()))
_NOTES = ("title", "description", "default", "examples", "deprecated", "definitions", "readOnly")
_HOLD_ONE = ("not", "if", "then", "else", "contains", "items", "additionalProperties", "propertyNames")
_HOLD_LIST = ("allOf", "anyOf", "oneOf", "prefixItems")
_HOLD_NAMED = ("properties", "patternProperties", "dependentSchemas")
_LENGTH_SUFFIXES = {"string": "Length", "array": "Items", "object": "Properties"}


def checked_schema(schema: Json) -> Schema:
    """`schema` with references and `allOf` written out. A misspelt keyword is refused, not ignored."""
    from jsonschema import Draft202012Validator, SchemaError  # slow to import

    try:
        root = json.loads(json.dumps(schema, allow_nan=False))
        Draft202012Validator.check_schema(root)
    except SchemaError as error:
        place = ".".join(map(str, ["input", *error.absolute_path]))
        kinds = "; the types are integer, number, string, boolean, null, array and object"
        cause = f"{error.instance!r} is no type{kinds}" if place.endswith(".type") else error.message
        if place.endswith(".items") and isinstance(error.instance, list):
            cause = "must be one schema; a list with one for each position is called prefixItems"
        raise UserError(f"{place}: {cause[:200]}") from None
    except (TypeError, ValueError):
        raise UserError("the schema holds something that JSON cannot, such as a bare date or inf") from None
    except RecursionError:
        raise UserError(f"the schema is nested more than {MOST_SCHEMA_DEPTH} deep") from None
    return _Expander(root).expand(root, "input", 0)


class _Expander:
    def __init__(self, root: Schema) -> None:
        self._root = root
        self._parts = 0

    def expand(self, schema: Json, place: str, depth: int) -> Schema:
        """A schema to draw from."""
        self._count(depth)
        if not isinstance(schema, dict):
            raise UserError(f"{place} needs a schema with a `type`")
        own = {key: value for key, value in _without_notes(schema).items() if key != "allOf"}
        for key in own.keys() - set(_KEYWORDS):
            raise UserError(f"{place}: cannot draw from {key!r}{_advice(key, own[key])}")
        _check_keywords_fit_type(own, place)
        if filters := {key: own[key] for key in FILTER_KEYWORDS if key in own}:
            own |= self._rule(filters, depth)
        choices = {key: own.pop(key) for key in ("anyOf", "oneOf") if key in own}
        result = map_parts(own, place, [], lambda part, where, _: self.expand(part, where, depth + 1))
        for keyword, options in choices.items():
            # The options are narrowed for drawing, so "exactly one" is tested on them as they were written.
            rule = {"allOf": [self._rule({keyword: options}, depth)]} if keyword == "oneOf" else {}
            result = merged(result, {"anyOf": self._options(options, place, depth + 1), **rule})
        for other in self._also(schema):
            result = merged(result, self.expand(other, place, depth + 1))
        return result

    def _options(self, options: list[Json], place: str, depth: int) -> list[Schema]:
        possible = []
        for option in options:
            with suppress(EmptySchema):
                possible.append(self.expand(option, place, depth))
        return possible

    def _rule(self, schema: Json, depth: int) -> Json:
        """A schema that draws are only tested against: as it was written, but without references."""
        self._count(depth)
        if not isinstance(schema, dict):
            return schema
        rule: Schema = _without_notes(schema) | ({"allOf": also} if (also := self._also(schema)) else {})
        for key, part in rule.items():
            if key in _HOLD_ONE:
                rule[key] = self._rule(part, depth + 1)
            elif key in _HOLD_LIST:
                rule[key] = [self._rule(item, depth + 1) for item in part]
            elif key in _HOLD_NAMED:
                rule[key] = {name: self._rule(item, depth + 1) for name, item in part.items()}
        return rule

    def _also(self, schema: Schema) -> list[Json]:
        return [*schema.get("allOf", ()), *([self._target(schema["$ref"])] if "$ref" in schema else ())]

    def _count(self, depth: int) -> None:
        self._parts += 1
        if depth > MOST_SCHEMA_DEPTH or self._parts > MOST_SCHEMA_PARTS:
            limits = f"{MOST_SCHEMA_DEPTH} levels or {MOST_SCHEMA_PARTS:,} parts"
            raise UserError(f"the schema refers to itself, or has more than {limits}")

    def _target(self, reference: str) -> Json:
        start, *steps = unquote(reference).split("/")
        target: Json = self._root if start == "#" else None
        for step in steps:
            parts = {str(i): part for i, part in enumerate(target)} if isinstance(target, list) else target
            target = (
                parts.get(step.replace("~1", "/").replace("~0", "~")) if isinstance(parts, dict) else None
            )
        if target is None:
            raise UserError(f"the reference {reference!r} leads to nothing inside the schema")
        return target


def _without_notes(schema: Schema) -> Schema:
    return {key: v for key, v in schema.items() if key not in _NOTES and not key.startswith(("$", "x-"))}


def _advice(key: str, value: Json) -> str:
    if (
        isinstance(value, dict)
        and value.keys() & {"type", "enum"}
        and not key.lower().startswith(("item", "prop"))
    ):
        return f"; a field of an object goes under `properties`, as properties.{key}"
    close = difflib.get_close_matches(key, _KEYWORDS, 1, 0.55)
    return f"; did you mean {close[0]}?" if close else ""


def _check_keywords_fit_type(schema: Schema, place: str) -> None:
    kinds = ["number" if kind == "integer" else kind for kind in types_of(schema)]
    for kind, keywords in TYPE_KEYWORDS.items():
        for key in keywords:
            if key in schema and kind not in kinds and key != "format":
                raise UserError(f"{place}: `{key}` applies to {kind}s, not to the type {schema['type']}")


def bounded(schema: Schema, samples: list[Json], place: str, assumed: list[str]) -> Schema:
    """`schema` with what it leaves open taken from `samples`, or else assumed and noted in `assumed`."""
    if "enum" in schema or "const" in schema:
        return schema
    if "anyOf" in schema:
        options = [
            bounded(option, list(filter(validator(option), samples)) if samples else [], place, assumed)
            for option in alternatives(schema, "anyOf")
        ]
        return {**schema, "anyOf": options}
    kinds = types_of(schema)
    holds_something = any(
        key in schema for key in ("items", "prefixItems", "properties", "additionalProperties")
    )
    if not kinds or (kinds in (["array"], ["object"]) and not holds_something):
        return {**domain.infer_schema(samples), **schema} if samples else schema
    result = map_parts(schema, place, samples, lambda part, where, seen: bounded(part, seen, where, assumed))
    for kind in kinds:
        seen = [value for value in samples if _is_a(kind, value)]
        missing = _missing_range(result, seen, kind) if kind in ("integer", "number") else {}
        missing |= _missing_length(result, seen, kind)
        if missing and len(set(map(str, seen))) < 2:
            assumed.append(f"{place} ({', '.join(f'{key} {value}' for key, value in missing.items())})")
        result |= missing
    return result


def check_drawable(schema: Schema) -> None:
    if shape_of(schema).weight() > MOST_INPUT_WEIGHT:
        raise UserError(f"the least input has more than {MOST_INPUT_WEIGHT:,} numbers and characters")


def map_parts(schema: Schema, place: str, samples: list[Json], change: Callable[..., Schema]) -> Schema:
    """`schema` with each schema inside it changed, given its place and the samples' values there."""
    result = dict(schema)
    lists = [value for value in samples if isinstance(value, list)]
    objects = [value for value in samples if isinstance(value, dict)]
    if prefix := schema.get("prefixItems", []):
        result["prefixItems"] = [
            change(part, f"{place}[{i}]", [value[i] for value in lists if i < len(value)])
            for i, part in enumerate(prefix)
        ]
    if "properties" in schema:
        result["properties"] = {
            name: change(part, f"{place}.{name}", [value[name] for value in objects if name in value])
            for name, part in schema["properties"].items()
        }
    for key, suffix, seen in (
        ("items", "[]", [item for value in lists for item in value[len(prefix) :]]),
        ("additionalProperties", ".*", [item for value in objects for item in value.values()]),
        ("propertyNames", " keys", [name for value in objects for name in value]),
    ):
        if isinstance(schema.get(key), dict):
            result[key] = change(schema[key], place + suffix, seen)
    return result


def _is_a(kind: str, value: Json) -> bool:
    types = {"integer": (int,), "number": (int, float), "string": (str,), "array": (list,), "object": (dict,)}
    return type(value) in types.get(kind, ())


def _missing_range(schema: Schema, seen: list[Json], kind: str) -> Schema:
    given = [schema.get(key, schema.get(f"exclusive{key.title()}")) for key in ("minimum", "maximum")]
    low, high = assumed_range(*given)
    if len(set(seen)) > 1:
        low, high = min(seen), max(seen)
    elif seen:
        low, high = min(low, *seen), max(high, *seen)
    return {key: end for key, end, known in zip(("minimum", "maximum"), (low, high), given) if known is None}


def _missing_length(schema: Schema, seen: list[Json], kind: str) -> Schema:
    suffix = _LENGTH_SUFFIXES.get(kind)
    closed = "properties" in schema or ("prefixItems" in schema and not schema.get("items"))
    if suffix is None or f"max{suffix}" in schema or closed or "pattern" in schema or "format" in schema:
        return {}
    lengths = [len(value) for value in seen]
    if len(set(map(str, seen))) < 2:
        least = schema.get(f"min{suffix}", len(schema.get("prefixItems") or schema.get("required", ())))
        return {f"max{suffix}": max([Lengths(least).longest_drawn(), *lengths])}
    if kind == "string" and not schema.keys() & {"minLength"}:
        return {key: value for key, value in domain.infer_schema(seen).items() if key != "type"}
    return {f"min{suffix}": schema.get(f"min{suffix}", min(lengths)), f"max{suffix}": max(lengths)}
