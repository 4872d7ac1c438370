import html
import re
import urllib.parse
import xml.sax.saxutils
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.domain.schema import shape_of
from engine.oracles.runner.literals import literals
from engine.puzzle import Example
from engine.refutation.aiming import Aim
from engine.refutation.doubts import TELLING_TESTS
from engine.refutation.shrinking import complexity, simpler
from engine.refutation.whole import members
from engine.values import canonical


def integers(low, high):
    return {"type": "integer", "minimum": low, "maximum": high}


def record(**fields):
    return {"type": "object", "properties": fields, "required": list(fields)}


TEXT = {"type": "string", "maxLength": 12}
SCALARS = st.sampled_from(
    [
        *(
            integers(-3, 2),
            integers(5, 5),
            integers(-(10**30), 10**30),
            {**integers(0, 999), "multipleOf": 7},
        ),
        {"type": "number", "minimum": 0, "maximum": 50, "multipleOf": 0.01},
        {"type": "number", "exclusiveMinimum": 0, "maximum": 1e-3},
        {"type": "number", "minimum": -1e308, "maximum": 1e308},
        *(TEXT, {**TEXT, "minLength": 9}, {**TEXT, "maxLength": 0}, {"type": "string", "format": "date"}),
        *({"type": "string", "pattern": p} for p in (r"^\d{2}-[A-Z]+$", "^[01]{0,3}$")),
        *({"type": "boolean"}, {"type": "null"}, {"enum": ["a", 2, [3]]}),
    ]
)
SCHEMAS = st.recursive(
    SCALARS,
    lambda inner: st.one_of(
        st.builds(
            lambda a, unique: {"type": "array", "items": a, "maxItems": 3, "uniqueItems": unique},
            inner,
            st.booleans(),
        ),
        st.builds(lambda a, b: {"type": "array", "prefixItems": [a, b]}, inner, inner),
        st.builds(lambda a, b: {**record(a=a, b=b), "required": ["a"]}, inner, inner),
        st.builds(lambda a: {"type": "object", "additionalProperties": a, "maxProperties": 2}, inner),
        st.builds(lambda a, b: {"anyOf": [a, b]}, inner, inner),
    ),
    max_leaves=4,
)
VALUES = st.recursive(
    st.none()
    | st.booleans()
    | st.integers()
    | st.floats(allow_nan=False, allow_infinity=False)
    | st.text(max_size=6),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=2), inner, max_size=2),
    max_leaves=6,
)


def aimed(schema, box=lambda value: 0, named=(), known=(), count=4000):
    aim, drawn = (
        Aim(shape_of(schema), [Example(input=x, output=box(x)) for x in known], named, (), Random(1)),
        [],
    )
    for wave in range(4):
        if wave == 3:
            aim.admit_unusual_characters()
        drawn += (new := aim.take(count // 4))
        aim.learn((value, box(value)) for value in new)
    return drawn


@settings(max_examples=60, deadline=None, derandomize=True)
@given(SCHEMAS, st.lists(st.sampled_from([0, 7, -2.5, 1e-320, 1e29, "", "&amp;", "9"]), max_size=3))
def test_aimed_inputs_are_different_members_of_any_domain(schema, named):
    drawn = aimed(schema, lambda value: [value], named, count=120)
    assert drawn and all(map(shape_of(schema).contains, drawn))
    assert len(set(map(canonical, drawn))) == len(drawn)


@settings(max_examples=80, deadline=None, derandomize=True)
@given(SCHEMAS, st.randoms(use_true_random=True))
def test_a_small_domain_is_listed_whole(schema, rng):
    shape = shape_of(schema)
    if (listed := members(shape, 500)) is not None:
        assert all(shape.draw(rng) in listed for _ in range(40))
        assert all(map(shape.contains, listed))


@settings(max_examples=100, deadline=None, derandomize=True)
@given(VALUES)
def test_shrinking_only_goes_down(value):
    assert all(complexity(each) < complexity(value) for each in simpler(value))


def test_every_character_comes_alone_doubled_and_in_company():
    drawn = set(aimed(TEXT))
    for character in map(chr, range(32, 127)):
        assert {character, character * 2} <= drawn
        assert any(character in text[1:-1] for text in drawn)
    assert {"\t", "\n", "ж", *map(chr, range(0xA0, 0x100))} <= set("".join(drawn))


def test_escapes_of_several_characters_are_met():
    drawn = aimed(TEXT, count=2000)
    for unescape in (urllib.parse.unquote, html.unescape):
        assert any(unescape(text) != text for text in drawn)


def test_a_pattern_keeps_other_scripts_out():
    assert "".join(aimed({"type": "string", "pattern": r"^\w{0,8}$"}, count=800)).isascii()


@pytest.mark.parametrize(
    ("schema", "wanted"),
    [
        (integers(0, 10**9), [65535, 65536, 86400, 1900, 999_999]),
        (record(a=integers(-999, 999), b=integers(1, 10**6)), [{"a": -999, "b": 10**6}, {"a": 0, "b": 1}]),
        ({"type": "string", "format": "date"}, ["2000-02-29", "2021-01-03", "1999-12-31"]),
    ],
)
def test_edges_and_corners(schema, wanted):
    drawn = aimed(schema)
    assert [value for value in wanted if value not in drawn] == []


def test_a_rare_output_is_sought_out():
    def anagrams(x):
        return sorted(x["a"]) == sorted(x["b"]) and x["a"] != x["b"]

    assert sum(map(anagrams, aimed(record(a=TEXT, b=TEXT), anagrams, count=2000))) >= TELLING_TESTS


def test_what_the_box_adds_to_its_output_is_fed_back():
    assert any("amp" in text for text in aimed(TEXT, lambda text: text.replace("&", "&amp;"), count=2000))


def test_samples_are_changed_within_their_format():
    drawn = aimed({**TEXT, "minLength": 8}, known=["AB-12:30", "XY-07:45"], count=2000)
    assert sum(text[2] + text[5] == "-:" and text[3:5].isdigit() for text in drawn) > 40


def test_a_functions_constants_are_found_through_modules_sets_and_patterns_but_no_long_text():
    pattern, is_known = re.compile(r"\bzyx\b"), frozenset({"sku"}).__contains__

    def box(text):
        return xml.sax.saxutils.unescape(text), pattern.sub("a key of many characters", text), is_known(text)

    found = literals(box)
    assert {"&lt;", "sku", "zyx"} <= set(found)
    assert "a key of many characters" not in found
