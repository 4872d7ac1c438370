"""From a JSON Schema to a shape."""

import json
import math
from fractions import Fraction

from engine.domain.arrays import Arrays
from engine.domain.lengths import Lengths
from engine.domain.numbers import Dates, Multiples, Reals
from engine.domain.objects import Maps, Records
from engine.domain.patterns import Pattern
from engine.domain.shape import Choice, DomainError, Filtered, Shape, Union, distinct
from engine.domain.strings import Strings
from engine.values import Json

Schema = dict[str, Json]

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
# These cannot steer the drawing, so draws that break them are thrown away.
FILTER_KEYWORDS = ("not", "if", "then", "else", "contains", "minContains", "maxContains", "dependentRequired")


class OpenSchema(DomainError):
    """Some part of the input could be anything at all."""


def shape_of(schema: Json, place: str = "input") -> Shape:
    """`place` names the part of the input in error messages."""
    if not isinstance(schema, dict):
        raise DomainError(f"{place} needs a schema with a `type`")
    shape = _unfiltered(schema, place)
    rule = {key: schema[key] for key in FILTER_KEYWORDS if key in schema}
    if "oneOf" in schema:
        return Filtered(shape, validator({"oneOf": schema["oneOf"], **rule}), "exactly one of these")
    return Filtered(shape, validator(rule), f"the JSON Schema rule {json.dumps(rule)}") if rule else shape


def validator(schema: Schema) -> Json:
    from jsonschema import Draft202012Validator  # slow to import, and few schemas need it

    return Draft202012Validator(schema).is_valid


def _unfiltered(schema: Schema, place: str) -> Shape:
    if "const" in schema or "enum" in schema:
        values = [schema["const"]] if "const" in schema else distinct(schema["enum"])
        if not values:
            raise DomainError(f"{place} has an empty `enum`")
        return Choice(tuple(values))
    for keyword in ("anyOf", "oneOf"):
        if keyword in schema:
            shared = {key: v for key, v in schema.items() if key != keyword and key not in FILTER_KEYWORDS}
            return Union(tuple(shape_of(merged(shared, option), place) for option in schema[keyword]))
    kinds = types_of(schema)
    if not kinds:
        raise OpenSchema(f"{place} has no `type`, so nothing says what to draw")
    shapes = tuple(_typed(kind, schema, place) for kind in kinds)
    return shapes[0] if len(shapes) == 1 else Union(shapes)


def types_of(schema: Schema) -> list[str]:
    if "type" in schema:
        return [schema["type"]] if isinstance(schema["type"], str) else list(schema["type"])
    return [kind for kind, keywords in TYPE_KEYWORDS.items() if any(key in schema for key in keywords)]


def merged(first: Schema, second: Json) -> Schema:
    """A schema for the values that meet both."""
    if not isinstance(second, dict):
        raise DomainError("`true` and `false` cannot stand for a schema here")
    result = {**first, **second}
    for key in first.keys() & second.keys():
        a, b = first[key], second[key]
        if key == "properties":
            result[key] = {name: merged(a.get(name, {}), b.get(name, {})) for name in {**a, **b}}
        elif key == "required":
            result[key] = list(dict.fromkeys([*a, *b]))
        elif key == "items":
            result[key] = merged(a, b)
        elif key.startswith(("min", "exclusiveMin")):
            result[key] = max(a, b)
        elif key.startswith(("max", "exclusiveMax")):
            result[key] = min(a, b)
        elif a != b:
            raise DomainError(f"two different values of `{key}` apply to one part of the input")
    return result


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
        raise DomainError(f"no number lies within the bounds of {place}")
    return Multiples(max(lows, default=None), min(highs, default=None), step, whole)


def _reals(schema: Schema, place: str) -> Shape:
    low = max((schema[key] for key in ("minimum", "exclusiveMinimum") if key in schema), default=None)
    high = min((schema[key] for key in ("maximum", "exclusiveMaximum") if key in schema), default=None)
    ends = ((low, "exclusiveMinimum"), (high, "exclusiveMaximum"))
    excluded = tuple(end for end, key in ends if key in schema and schema[key] == end)
    if low is not None and high is not None and (low > high or (low == high and excluded)):
        raise DomainError(f"no number lies within the bounds of {place}")
    return Reals(low, high, excluded)


def _lengths(place: str, leasts: list[int], mosts: list[int | None]) -> Lengths:
    lengths = Lengths(max(leasts), min((most for most in mosts if most is not None), default=None))
    if lengths.least not in lengths:
        raise DomainError(f"{place} must be at least {lengths.least} long but can be at most {lengths.most}")
    return lengths


def _strings(schema: Schema, place: str) -> Shape:
    pattern = Pattern(schema["pattern"]) if "pattern" in schema else None
    if "format" in schema and pattern is None:
        if schema["format"] != "date":
            raise DomainError(f"cannot draw the format {schema['format']!r} for {place}; add a `pattern`")
        return Dates()
    alphabet, least, most = (pattern and pattern.as_run()) or ("", 0, None)
    lengths = _lengths(place, [least, schema.get("minLength", 0)], [most, schema.get("maxLength")])
    return Strings(lengths, pattern, alphabet)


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
    if "properties" in schema:
        fields = {name: shape_of(field, f"{place}.{name}") for name, field in schema["properties"].items()}
        if missing := [name for name in schema.get("required", ()) if name not in fields]:
            raise DomainError(f"{place} requires {missing[0]!r}, which is not among its `properties`")
        records = Records(fields, frozenset(schema.get("required", ())))
        counts: Schema = {key: schema[key] for key in ("minProperties", "maxProperties") if key in schema}
        return Filtered(records, validator(counts), json.dumps(counts)) if counts else records
    if not isinstance(schema.get("additionalProperties"), dict):
        raise OpenSchema(f"{place} is an object without `properties`, so nothing says what it holds")
    keys = shape_of({"type": "string", **schema.get("propertyNames", {})}, f"the keys of {place}")
    lengths = _lengths(place, [schema.get("minProperties", 0)], [schema.get("maxProperties")])
    return Maps(lengths, keys, shape_of(schema["additionalProperties"], f"{place}.*"))
