"""From a JSON Schema to a shape."""

import json
import math
from fractions import Fraction

from engine.domain.arrays import Arrays
from engine.domain.lengths import Lengths
from engine.domain.merging import FILTER_KEYWORDS, EmptySchema, alternatives, validator
from engine.domain.merging import Schema as Schema
from engine.domain.merging import merged as merged
from engine.domain.numbers import Dates, Multiples, Reals
from engine.domain.objects import Maps, Records
from engine.domain.patterns import Pattern
from engine.domain.shape import Choice, DomainError, Filtered, Shape, Union, distinct
from engine.domain.strings import Strings
from engine.domain.times import Times
from engine.values import Json

_FORMATS: dict[str, Shape] = {"date": Dates(), "local-date-time": Times(True), "local-time": Times(False)}
TYPE_KEYWORDS = {
    "number": ("minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf"),
    "string": ("minLength", "maxLength", "pattern", "format"),
    "array": ("items", "prefixItems", "minItems", "maxItems", "uniqueItems", "equalLengths"),
    "object": (
        "properties",
        "required",
        "additionalProperties",
        "propertyNames",
        "minProperties",
        "maxProperties",
    ),
}


class OpenSchema(DomainError):
    """Some part of the input could be anything at all."""


def shape_of(schema: Json, place: str = "input") -> Shape:
    """`place` names the part of the input in error messages."""
    if not isinstance(schema, dict):
        raise DomainError(f"{place} needs a schema with a `type`")
    shape = _unfiltered(schema, place)
    rule = {key: schema[key] for key in (*FILTER_KEYWORDS, "oneOf") if key in schema}
    if not rule or "const" in schema or "enum" in schema:  # those were tested against the whole schema
        return shape
    only_one = all(part.keys() == {"oneOf"} for part in rule.get("allOf", [rule])) and len(rule) == 1
    words = "exactly one of these" if only_one else f"the JSON Schema rule {json.dumps(rule)}"
    return Filtered(shape, validator(rule), words)


def _unfiltered(schema: Schema, place: str) -> Shape:
    if "const" in schema or "enum" in schema:
        return _choice(schema, place)
    for keyword in ("anyOf", "oneOf"):
        if keyword in schema:
            return _union(alternatives(schema, keyword), place)
    kinds = types_of(schema)
    if not kinds:
        raise OpenSchema(f"{place} has no `type`, so nothing says what to draw")
    if len(kinds) == 1:
        return _typed(kinds[0], schema, place)
    steering = {key: value for key, value in schema.items() if key not in FILTER_KEYWORDS}
    return _union([{**steering, "type": kind} for kind in kinds], place)


def _choice(schema: Schema, place: str) -> Shape:
    values = [schema["const"]] if "const" in schema else distinct(schema["enum"])
    words = schema.keys() == {"type", "enum"} and schema["type"] == "string"  # usual, so spared a slow import
    if words or len(schema) > 1:
        values = list(filter((lambda value: isinstance(value, str)) if words else validator(schema), values))
    if not values:
        raise EmptySchema(f"{place} has an empty `enum`, or none of its values meets the keywords beside it")
    return Choice(tuple(values))


def _union(options: list[Schema], place: str) -> Shape:
    shapes, errors = [], []
    for option in options:
        try:
            shapes.append(shape_of(option, place))
        except EmptySchema as error:
            errors.append(error)
    if not shapes:
        raise errors[0]
    return Union(tuple(shapes))


def types_of(schema: Schema) -> list[str]:
    if "type" in schema:
        return [schema["type"]] if isinstance(schema["type"], str) else list(schema["type"])
    return [kind for kind, keywords in TYPE_KEYWORDS.items() if any(key in schema for key in keywords)]


def _typed(kind: str, schema: Schema, place: str) -> Shape:
    match kind:
        case "null":
            return Choice((None,))
        case "boolean":
            return Choice((False, True))
        case "integer" | "number":
            whole = kind == "integer"
            return (
                _multiples(schema, whole, place) if whole or "multipleOf" in schema else _reals(schema, place)
            )
        case "string":
            return _strings(schema, place)
        case "array":
            return _arrays(schema, place)
        case "object":
            return _objects(schema, place)
    raise DomainError(f"{place} has the unknown type {kind!r}")


def _multiples(schema: Schema, whole: bool, place: str) -> Shape:
    step = Fraction(str(schema.get("multipleOf", 1)))
    step = Fraction(step.numerator) if whole else step
    steps = {key: Fraction(str(schema[key])) / step for key in TYPE_KEYWORDS["number"] if key in schema}
    lows = [math.ceil(steps["minimum"])] if "minimum" in steps else []
    lows += [math.floor(steps["exclusiveMinimum"]) + 1] if "exclusiveMinimum" in steps else []
    highs = [math.floor(steps["maximum"])] if "maximum" in steps else []
    highs += [math.ceil(steps["exclusiveMaximum"]) - 1] if "exclusiveMaximum" in steps else []
    if lows and highs and max(lows) > min(highs):
        raise EmptySchema(f"no number lies within the bounds of {place}")
    return Multiples(max(lows, default=None), min(highs, default=None), step, whole)


def _reals(schema: Schema, place: str) -> Shape:
    low = max((schema[key] for key in ("minimum", "exclusiveMinimum") if key in schema), default=None)
    high = min((schema[key] for key in ("maximum", "exclusiveMaximum") if key in schema), default=None)
    ends = ((low, "exclusiveMinimum"), (high, "exclusiveMaximum"))
    excluded = tuple(end for end, key in ends if key in schema and schema[key] == end)
    if low is not None and high is not None and (low > high or (low == high and excluded)):
        raise EmptySchema(f"no number lies within the bounds of {place}")
    return Reals(low, high, excluded)


def _lengths(place: str, leasts: list[int], mosts: list[int | None]) -> Lengths:
    lengths = Lengths(max(leasts), min((most for most in mosts if most is not None), default=None))
    if lengths.least not in lengths:
        raise EmptySchema(f"{place} must be at least {lengths.least} long but can be at most {lengths.most}")
    return lengths


def _strings(schema: Schema, place: str) -> Shape:
    pattern = Pattern(schema["pattern"]) if "pattern" in schema else None
    if "format" in schema and pattern is None:
        if schema["format"] not in _FORMATS:
            raise DomainError(f"cannot draw the format {schema['format']!r} for {place}; add a `pattern`")
        shape = _FORMATS[schema["format"]]
        length = len(shape.boundaries()[0])
        _lengths(place, [length, schema.get("minLength", 0)], [length, schema.get("maxLength")])
        return shape
    alphabet, least, most = (pattern and pattern.as_run()) or ("", 0, None)
    lengths = _lengths(place, [least, schema.get("minLength", 0)], [most, schema.get("maxLength")])
    return Strings(lengths, pattern, alphabet, tuple(schema.get("examples", ())))


def _arrays(schema: Schema, place: str) -> Shape:
    prefix = tuple(shape_of(item, f"{place}[{i}]") for i, item in enumerate(schema.get("prefixItems", ())))
    closed = not isinstance(schema.get("items"), dict)
    if closed and not prefix:
        raise OpenSchema(f"{place} is an array without `items`, so nothing says what it holds")
    rest = prefix[-1] if closed else shape_of(schema["items"], f"{place}[]")
    unique, equal_lengths = schema.get("uniqueItems", False), schema.get("equalLengths", False)
    if equal_lengths and (prefix or not isinstance(rest, Arrays)):
        raise DomainError(f"`equalLengths` needs the `items` of {place} to be arrays")
    mosts = [schema.get("maxItems"), len(prefix) if closed else None]
    if unique and not prefix and "maxItems" in schema:
        mosts.append(rest.size())
    least: int = schema.get("minItems", min(len(prefix), int(schema.get("maxItems", len(prefix)))))
    return Arrays(_lengths(place, [least], mosts), prefix, rest, unique, equal_lengths)


def _objects(schema: Schema, place: str) -> Shape:
    required, others = schema.get("required", ()), schema.get("additionalProperties")
    if "properties" in schema:
        return _records(schema, place)
    if not isinstance(others, dict):
        raise OpenSchema(f"{place} is an object without `properties`, so nothing says what it holds")
    keys = shape_of(merged({"type": "string"}, schema.get("propertyNames", {})), f"the keys of {place}")
    if barred := [name for name in required if not keys.contains(name)]:
        raise EmptySchema(f"{place} requires {barred[0]!r}, which its `propertyNames` do not allow")
    lengths = _lengths(place, [schema.get("minProperties", 0), len(required)], [schema.get("maxProperties")])
    return Maps(lengths, keys, shape_of(others, f"{place}.*"), tuple(required))


def _records(schema: Schema, place: str) -> Shape:
    required, listed = schema.get("required", ()), dict(schema["properties"])
    if isinstance(others := schema.get("additionalProperties"), dict):
        listed |= {name: others for name in required if name not in listed}
    names = filter(validator(schema["propertyNames"]), listed) if "propertyNames" in schema else listed
    fields = {name: shape_of(listed[name], f"{place}.{name}") for name in names}
    if missing := [name for name in required if name not in fields]:
        raise EmptySchema(f"{place} requires {missing[0]!r}, which is not among its `properties`")
    records = Records(fields, frozenset(required))
    counts: Schema = {key: schema[key] for key in ("minProperties", "maxProperties") if key in schema}
    return Filtered(records, validator(counts), json.dumps(counts)) if counts else records
