"""`jsonschema`, given the schema as the user wrote it, is the referee of every draw."""

from random import Random

import pytest
from hypothesis import HealthCheck, given, reject, settings
from hypothesis import strategies as st
from jsonschema import Draft202012Validator

from engine import domain
from engine.errors import UserError
from engine.tasks.readers.schemas import bounded, checked_schema

INTEGER, DIGIT = {"type": "integer"}, {"type": "integer", "minimum": 0, "maximum": 9}
SHARED = {"$defs": {"even": {"multipleOf": 2}, "a/b": {"maximum": 4}}}
EVEN = {"$ref": "#/$defs/even"}


def accepted_draws(written, count):
    schema, rng = bounded(checked_schema(written), [], "input", []), Random(0)
    drawn = [domain.random_input(schema, rng) for _ in range(count)]
    others = [*domain.boundary_inputs(schema)[:20], *domain.structured_inputs(schema, rng, 1)]
    others += [domain.mutate(value, schema, rng) for value in drawn[:5]]
    referee = Draft202012Validator(written)
    assert [value for value in drawn + others if not referee.is_valid(value)] == []
    assert all(domain.contains(schema, value) for value in drawn)
    return drawn


@pytest.mark.parametrize(
    ("schema", "members"),
    [
        ({"minimum": 5000, "maximum": 5002, "anyOf": [INTEGER, {"type": "null"}]}, [5000, 5001, 5002, None]),
        ({**DIGIT, "not": EVEN}, [1, 3, 5, 7, 9]),
        ({**DIGIT, "allOf": [EVEN, {"multipleOf": 3}]}, [0, 6]),
        ({**DIGIT, "$ref": "#/$defs/a~1b", "allOf": [{"type": "number", "minimum": 2.5}]}, [3, 4]),
        ({**DIGIT, "oneOf": [EVEN, {"minimum": 3}]}, [0, 2, 3, 5, 7, 9]),
        ({"type": "integer", "maximum": 2, "anyOf": [{"enum": [1, 2, 3, "a"]}, {"type": "string"}]}, [1, 2]),
        ({"items": {"enum": [1, 2]}, "maxItems": 1, "contains": EVEN}, [[2]]),
        (
            {**DIGIT, "allOf": [{"if": EVEN, "then": {"maximum": 2}}, {"if": {"minimum": 5}, "then": EVEN}]},
            [0, 1, 2, 3],
        ),
        ({"prefixItems": [DIGIT], "allOf": [{"items": {"minimum": 8}, "maxItems": 1}]}, [[8], [9]]),
        ({"additionalProperties": {"const": 1}, "required": ["k"], "maxProperties": 1}, [{"k": 1}]),
        (
            {
                "properties": {"a": {"const": 1}, "b": {"const": 2}},
                "oneOf": [{"required": ["a"]}, {"required": ["b"]}],
            },
            [{"a": 1}, {"b": 2}],
        ),
    ],
    ids=lambda value: str(value)[:50],
)
def test_sibling_keywords_apply_together(schema, members):
    assert set(map(str, accepted_draws(schema | SHARED, 80))) == set(map(str, members))


def some(always=None, **optional):
    return st.fixed_dictionaries(always or {}, optional=optional)


def few(parts):
    return st.lists(parts, min_size=1, max_size=2)


small, names = st.integers(0, 3), st.sampled_from("abc")
scalars = st.sampled_from([0, 1, 1.0, 2.5, 7, "a", "ab", True, None])
BOUNDS = {
    "number": {
        "minimum": st.sampled_from([-2000, 0, 1.5]),
        "exclusiveMaximum": st.sampled_from([-1500, 3, 2500]),
        "multipleOf": st.sampled_from([0.5, 2, 3]),
    },
    "string": {"minLength": small, "pattern": st.sampled_from(["^[ab]*$", "a", "^a.?b$"])},
    "array": {"minItems": small, "maxItems": st.integers(2, 4), "uniqueItems": st.booleans()},
    "object": {"required": st.lists(names, max_size=2, unique=True), "maxProperties": st.integers(2, 4)},
}


def parts(kind, inner):
    if kind == "array":
        return {"items": inner, "prefixItems": few(inner), "contains": inner}
    fields = {"properties": st.dictionaries(names, inner, min_size=1), "additionalProperties": inner}
    return fields if kind == "object" else {}


def schemas_of(kind, inner):
    """A type, with the keywords that fit it both beside and inside every way of combining schemas."""
    limits = some(**BOUNDS[kind], **parts(kind, inner))
    rules = limits | st.just(EVEN) | some({"enum": st.lists(scalars, min_size=1)})
    conditions = some({"if": rules, "then": rules})
    combined = st.one_of(
        st.just({}),
        conditions,
        some({"not": rules}),
        *(some({key: few(rules | conditions)}) for key in ("allOf", "anyOf", "oneOf")),
    )
    types = st.sampled_from([kind, "integer" if kind == "number" else kind, [kind, "null"]])
    holds = {"array": {"items": inner}, "object": {"additionalProperties": inner}}.get(kind, {})
    return st.tuples(some({"type": types, **holds}), limits, combined, combined).map(
        lambda layers: {key: value for layer in layers for key, value in layer.items()}
    )


numbers, strings = schemas_of("number", None), schemas_of("string", None)
leaves = st.sampled_from([INTEGER, DIGIT, {"type": "number"}, {"anyOf": [DIGIT, {"enum": [1.0, "a"]}]}])
schemas = numbers | strings | schemas_of("array", leaves) | schemas_of("object", leaves)


@settings(derandomize=True, deadline=None, max_examples=60, suppress_health_check=list(HealthCheck))
@given(schemas)
def test_every_draw_from_a_generated_schema_is_valid(schema):
    try:
        accepted_draws(schema | SHARED, 5)
    except UserError:
        reject()  # nothing meets it, or almost nothing
