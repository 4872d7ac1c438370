from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from jsonschema import Draft202012Validator

from engine import domain
from engine.values import canonical


def integers(low, high):
    return {"type": "integer", "minimum": low, "maximum": high}


def array(items, least, most, **more):
    return {"type": "array", "items": items, "minItems": least, "maxItems": most, **more}


POINTS = array(array(integers(-20, 20), 2, 2), 2, 7)
ROWS = array(array(integers(0, 1), 1, 3), 2, 2, equalLengths=True)
ORDER = {
    "type": "object",
    "properties": {"zone": {"enum": ["near", "far"]}, "count": integers(1, 3), "gift": {"type": "boolean"}},
    "required": ["zone", "count"],
}
SCHEMAS = [
    integers(-(10**30), 10**30),
    {"type": "integer"},
    {"type": "integer", "exclusiveMinimum": 3, "exclusiveMaximum": 40, "multipleOf": 5},
    {"type": "number", "exclusiveMinimum": 0, "exclusiveMaximum": 1e-3},
    {"type": "number", "minimum": -1e308, "maximum": 1e308},
    {"type": "number", "minimum": 0, "maximum": 30, "multipleOf": 0.25},
    {"type": ["string", "null"], "minLength": 2},
    {"type": "string", "pattern": "^[a-c]+$", "maxLength": 4},
    {"type": "string", "pattern": r"^(AB|CD)-\d{2,4}(\.[^a-z\s])?$"},
    {"type": "string", "pattern": r"^(\w+)=\1$", "minLength": 9},
    {"type": "string", "format": "date"},
    {"type": "string", "format": "local-date-time"},
    {"type": "string", "format": "local-time"},
    {"oneOf": [integers(0, 10), integers(5, 15)]},
    {"anyOf": [{"const": "none"}, array(integers(0, 5), 0, 3)]},
    {**integers(-3, 3), "not": {"const": 0}},
    array(integers(1, 6), 4, 9, uniqueItems=True),
    {"type": "array", "prefixItems": [{"type": "string"}, integers(0, 9)]},
    {"type": "array", "prefixItems": [{"type": "boolean"}], "items": integers(0, 9), "maxItems": 4},
    {"type": "object", "additionalProperties": integers(0, 9), "minProperties": 1},
    array(array(array(integers(0, 9), 0, 1000), 0, 1000), 0, 1000),
    POINTS,
    ROWS,
    ORDER,
]


@pytest.mark.parametrize("schema", SCHEMAS, ids=domain.describe)
def test_every_way_of_drawing_gives_members_that_jsonschema_accepts(schema):
    rng = Random(0)
    drawn = [domain.random_input(schema, rng) for _ in range(30)]
    edges, regular = domain.boundary_inputs(schema), domain.structured_inputs(schema, rng, 10)
    mutants = [domain.mutate(value, schema, rng) for value in drawn]
    assert regular or "pattern" in schema
    assert edges and len(set(map(canonical, drawn))) > 3
    assert all(mutant != value for mutant, value in zip(mutants, drawn))
    validator = Draft202012Validator(schema)
    for value in drawn + edges + regular + mutants:
        assert domain.contains(schema, value), value
        assert len(canonical(value)) < 50_000
        assert len(canonical(value)) > 500 or validator.is_valid(value), value
    assert domain.random_input(schema, Random(0)) == drawn[0]


@pytest.mark.parametrize(
    "schema",
    [
        {"type": "integer", "exclusiveMinimum": 3, "exclusiveMaximum": 40, "multipleOf": 5},
        {"type": "number", "minimum": 0, "maximum": 1, "multipleOf": 0.1},
        {"type": "string", "pattern": "^[ab]{1,3}$"},
        array(integers(1, 3), 0, 5, uniqueItems=True),
        array(array(integers(0, 1), 1, 2), 0, 2, equalLengths=True),
        {"type": "array", "prefixItems": [{"type": "boolean"}, {"type": ["null", "boolean"]}]},
        ORDER,
    ],
    ids=domain.describe,
)
def test_size_is_the_number_of_different_draws(schema):
    rng = Random(0)
    assert domain.size(schema) == len({canonical(domain.random_input(schema, rng)) for _ in range(1500)})


@pytest.mark.parametrize(
    ("schema", "value"),
    [
        (integers(0, 5), True),
        (integers(0, 5), 3.0),
        (integers(0, 5), 6),
        ({"enum": [0, 1]}, True),
        ({"type": "number"}, float("nan")),
        ({"type": "number", "exclusiveMinimum": 0}, 0),
        ({"type": "string", "pattern": "^[a-z]*$"}, "a\n"),
        ({"type": "string", "format": "date"}, "2023-02-29"),
        (ROWS, [[0, 1], [1]]),
        (ROWS, [0, 1]),
        (ORDER, {"zone": "near"}),
        (ORDER, {"zone": "near", "count": 1, "colour": 2}),
    ],
)
def test_outsiders_are_refused_and_mutate_into_members(schema, value):
    assert not domain.contains(schema, value)
    assert domain.contains(schema, domain.mutate(value, schema, Random(0)))


def test_a_wide_range_is_drawn_at_every_magnitude_and_both_ends():
    schema, rng = integers(0, 999_999_999), Random(0)
    assert {len(str(domain.random_input(schema, rng))) for _ in range(300)} == set(range(1, 10))
    assert {0, 1, 999_999_999} <= set(domain.boundary_inputs(schema))


def test_structured_inputs_reach_what_chance_does_not():
    def is_square(points):
        gaps = sorted((a - c) ** 2 + (b - d) ** 2 for a, b in points for c, d in points)[4:]
        return len(points) == 4 and gaps[0] > 0 and gaps == [gaps[0]] * 8 + [2 * gaps[0]] * 4

    words = domain.structured_inputs({"type": "string", "minLength": 6}, Random(0), 50)
    assert any(word == word[::-1] and len(set(word)) > 2 for word in words)
    assert any(map(is_square, domain.structured_inputs(POINTS, Random(0), 100)))


def test_descriptions():
    assert domain.describe(POINTS) == "a list of 2 to 7 lists of 2 integers from -20 to 20"
    assert domain.describe(POINTS, ranges=False) == "a list of lists of 2 integers"
    assert domain.describe(ROWS) == "a list of 2 equally long lists of 1 to 3 bits (0 or 1)"
    assert domain.describe(ORDER) == (
        'an object with "zone" ("near" or "far"), "count" (an integer from 1 to 3), '
        '"gift" (optional: a boolean)'
    )


@pytest.mark.parametrize(
    ("schema", "cause"),
    [
        ({}, "no `type`"),
        (integers(5, 4), "no number lies"),
        ({"type": "array"}, "without `items`"),
        ({"properties": {"a": {"items": {}}}}, r"input\.a\[\] has no `type`"),
        ({"type": "string", "format": "email"}, "add a `pattern`"),
        ({"type": "string", "pattern": "(a{999}){999}"}, "more than 20,000 characters"),
        ({"type": "string", "pattern": "("}, "not a regular expression"),
        ({"type": "string", "pattern": "^ab$", "minLength": 3}, "almost never"),
        (array(integers(0, 1), 3, 5, uniqueItems=True), "at least 3"),
    ],
)
def test_a_schema_with_nothing_to_draw_is_refused(schema, cause):
    with pytest.raises(domain.DomainError, match=cause):
        domain.random_input(schema, Random(0))


scalars = st.none() | st.booleans() | st.integers() | st.floats(-1e9, 1e9) | st.text(max_size=5)
values = st.recursive(
    scalars, lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text("ab", max_size=2), inner)
)


@settings(derandomize=True, deadline=None, max_examples=120)
@given(st.lists(values, min_size=1, max_size=5))
def test_an_inferred_schema_holds_its_samples_and_can_be_drawn_from(samples):
    schema, rng = domain.infer_schema(samples), Random(0)
    made = [domain.random_input(schema, rng), domain.mutate(samples[0], schema, rng)]
    made += domain.structured_inputs(schema, rng, 2) + domain.boundary_inputs(schema)
    assert all(domain.contains(schema, value) for value in samples + made)
    assert domain.describe(schema)
