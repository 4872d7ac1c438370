"""JSON Schema applies sibling keywords together. Here two schemas become one that can be drawn from."""

import math
from collections.abc import Callable, Iterator
from contextlib import suppress
from fractions import Fraction
from functools import cache
from typing import Any

from engine.domain.shape import DomainError, distinct
from engine.values import Json

Schema = dict[str, Json]

MOST_ALTERNATIVES = 1000
# These cannot steer the drawing, so draws that break them are thrown away.
FILTER_KEYWORDS = (
    *("not", "if", "then", "else", "contains", "minContains", "maxContains"),
    *("dependentRequired", "allOf"),
)
# Keywords that cannot be combined with others of their group. A second such group goes under `allOf`.
_GROUPS = (
    ("if", "then", "else"),
    ("contains", "minContains", "maxContains"),
    *((key,) for key in ("not", "dependentRequired", "pattern", "oneOf")),
)


class EmptySchema(DomainError):
    """No value meets the schema. Among alternatives, such a one is passed over."""


def validator(schema: Json) -> Callable[[Json], bool]:
    test: Callable[[Json], bool] = _validator_class()(schema).is_valid
    return test


@cache
def _validator_class() -> Any:
    from jsonschema import Draft202012Validator, ValidationError, validators  # slow, and seldom needed

    def multiple_of(checker: Any, step: float, value: Json, _: Schema) -> Iterator[ValidationError]:
        # As decimals: divided as floats, 0.07 is no multiple of 0.01.
        if checker.is_type(value, "number") and not (
            math.isfinite(value) and _exact(value) % _exact(step) == 0
        ):
            yield ValidationError(f"{value} is not a multiple of {step}")

    extend: Callable[..., Any] = validators.extend
    return extend(Draft202012Validator, {"multipleOf": multiple_of})


def alternatives(schema: Schema, keyword: str) -> list[Schema]:
    """Each option of an `anyOf` or `oneOf`, with the keywords that stand beside it."""
    shared = {key: value for key, value in schema.items() if key != keyword and key not in FILTER_KEYWORDS}
    return _possible([(shared, option) for option in schema[keyword]])


def merged(first: Json, second: Json) -> Schema:
    """A schema for the values that meet both."""
    first, second = _as_object(first), _as_object(second)
    rules = [*first.get("allOf", ()), *second.get("allOf", ())]
    for group in _GROUPS:
        ours, theirs = ({key: one[key] for key in group if key in one} for one in (first, second))
        if ours and theirs and ours != theirs:
            rules.append(theirs)
            second = {key: value for key, value in second.items() if key not in group}
    result = {**first, **second, **_fields(first, second), **_items(first, second)}
    for key in first.keys() & second.keys() - {"allOf", "properties", "prefixItems"}:
        result[key] = _both(key, first[key], second[key])
    return {**result, "allOf": distinct(rules)} if rules else result


def _as_object(schema: Json) -> Schema:
    if schema is False:
        raise EmptySchema("a part of the schema allows no value")
    return {} if schema is True else dict(schema)


def _both(key: str, a: Json, b: Json) -> Json:
    match key:
        case "type":
            return _common_types(*([kinds] if isinstance(kinds, str) else kinds for kinds in (a, b)))
        case "enum":
            return list(filter(validator({"enum": b}), a))
        case "const" if not validator({"const": b})(a):
            raise EmptySchema("two different values of `const` apply to one part of the input")
        case "anyOf" if a != b:
            if len(a) * len(b) > MOST_ALTERNATIVES:
                raise DomainError(f"the schema has more than {MOST_ALTERNATIVES:,} alternatives for one part")
            return _possible([(one, other) for one in a for other in b])
        case "required":
            return list(dict.fromkeys([*a, *b]))
        case "items" | "additionalProperties" | "propertyNames":
            return False if a is False or b is False else merged(a, b) or True
        case "uniqueItems" | "equalLengths":
            return a or b
        case "multipleOf":
            a, b = _exact(a), _exact(b)
            step = Fraction(math.lcm(a.numerator, b.numerator), math.gcd(a.denominator, b.denominator))
            return step.numerator if step.denominator == 1 else float(step)
        case "format" if a != b:
            raise DomainError("two different values of `format` apply to one part of the input")
    if key.startswith(("min", "exclusiveMin")):
        return max(a, b)
    return min(a, b) if key.startswith(("max", "exclusiveMax")) else a


def _common_types(a: list[str], b: list[str]) -> Json:
    def allows(kinds: list[str], kind: str) -> bool:
        return kind in kinds or (kind == "integer" and "number" in kinds)

    common = [kind for kind in dict.fromkeys([*a, *b]) if allows(a, kind) and allows(b, kind)]
    if not common:
        raise EmptySchema(f"one part of the input must be both {' or '.join(a)} and {' or '.join(b)}")
    return common if common[1:] else common[0]


def _fields(first: Schema, second: Schema) -> Schema:
    """A field that one schema does not list is under that schema's `additionalProperties`."""
    if "properties" not in first and "properties" not in second:
        return {}
    fields = {}
    for name in {**first.get("properties", {}), **second.get("properties", {})}:
        a, b = (
            s.get("properties", {}).get(name, s.get("additionalProperties", True)) for s in (first, second)
        )
        if a is not False and b is not False:
            fields[name] = merged(a, b)
    return {"properties": fields}


def _items(first: Schema, second: Schema) -> Schema:
    """A position past one schema's `prefixItems` is under that schema's `items`."""
    prefixes = [schema.get("prefixItems", []) for schema in (first, second)]
    items = []
    for index in range(max(map(len, prefixes))):
        a, b = (
            p[index] if index < len(p) else s.get("items", True) for p, s in zip(prefixes, (first, second))
        )
        if a is False or b is False:
            break
        items.append(merged(a, b))
    return {"prefixItems": items} if any(prefixes) else {}


def _possible(pairs: list[tuple[Json, Json]]) -> list[Schema]:
    found = []
    for one, other in pairs:
        with suppress(EmptySchema):
            found.append(merged(one, other))
    if not found:
        raise EmptySchema("no alternative meets the keywords beside it")
    return found


def _exact(number: float) -> Fraction:
    return Fraction(str(number))
