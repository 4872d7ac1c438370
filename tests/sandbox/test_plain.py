import collections
import enum
import json
import subprocess
import sys

import numpy as np
import pydantic
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sandbox import plain
from sandbox.plain import MAX_DEPTH, BadValue, from_plain, to_plain, to_plain_noting_tuples

JSON = pydantic.TypeAdapter(pydantic.JsonValue)
text = st.text(st.characters(exclude_categories=()) | st.just("\ud800"), max_size=5)
values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | text,
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(st.text("ab", max_size=2), inner, max_size=3),
    max_leaves=10,
)


def nested(depth):
    value = [1]
    for _ in range(depth - 1):
        value = [value]
    return value


@settings(derandomize=True, deadline=None, database=None)
@given(values)
def test_every_parser_reads_the_result_and_nothing_is_lost(value):
    converted = to_plain(value)
    assert JSON.validate_json(json.dumps(converted, allow_nan=False)) == converted
    assert to_plain(converted) == converted
    assert repr(from_plain(converted)) == repr(value)


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        ({10, 9, 2.5}, [2.5, 9, 10]),
        ({(10, 0), (9, 1)}, [[9, 1], [10, 0]]),
        ({"a", None, 1}, [1, "a", None]),
        ({1: 0, None: 0, (1, 2): 0, "\ud800": 0}, {"1": 0, "null": 0, "[1, 2]": 0, "\\ud800": 0}),
        ({"b": 1, "a": 2}.keys(), ["b", "a"]),
        (collections.Counter("aa"), {"a": 2}),
        (collections.deque([range(2)]), [[0, 1]]),
        (enum.IntEnum("Colour", "RED").RED, 1),
        (enum.StrEnum("Colour", "RED").RED, "red"),
        ([[True, 1], [2**63, 0]], [[True, 1], [2**63, 0]]),
        ([[-(10**4000)]], [[{"$int": hex(-(10**4000))}]]),
        (np.eye(2, dtype=np.uint8), [[1, 0], [0, 1]]),
        (
            [np.int64(1), np.bool_(True), np.str_("a"), np.longdouble(0.5), np.array(3)],
            [1, True, "a", 0.5, 3],
        ),
        (np.array([np.nan, -np.inf]), [{"$float": "nan"}, {"$float": "-inf"}]),
        (np.float64("inf"), {"$float": "inf"}),
    ],
    ids=lambda _: "",
)
def test_conversions(value, expected):
    assert repr(to_plain(value)) == repr(expected)


@pytest.mark.parametrize(
    "value",
    [
        *(b"", 1j, iter([]), len, np.array([1j]), np.clongdouble(1), {1: 0, "1": 0}, nested(MAX_DEPTH + 1)),
        *(range(10**30), "x" * 10**7, [[0] * 2000] * 2000, np.broadcast_to(0, (10**6, 10**6))),
    ],
    ids=lambda _: "",
)
def test_what_has_no_json_form_is_refused(value):
    with pytest.raises(BadValue):
        to_plain(value)


def test_the_limits_are_within_what_pydantic_can_store():
    value = [[[to_plain(nested(MAX_DEPTH)), to_plain(1 - 10**4000)]]]
    assert JSON.validate_json(JSON.dump_json(value)) == value


def test_a_shared_part_is_copied_and_is_no_cycle():
    row = [1]
    first, second = to_plain([row, row])
    assert first == second == row
    assert len({id(first), id(second), id(row)}) == 3


def test_tuples_are_noted_at_any_depth():
    assert to_plain_noting_tuples({"a": [(1,)]}) == ({"a": [[1]]}, True)
    assert to_plain_noting_tuples({"a": [[1]]}) == ({"a": [[1]]}, False)


def test_an_object_that_only_looks_like_a_stand_in_is_kept():
    value = [{"$int": 3}, {"$int": "z"}, {"$float": "1"}, {"$str": None}]
    assert from_plain(value) == value


def test_it_loads_by_path_with_only_the_standard_library():
    script = f"import runpy; print(runpy.run_path({plain.__file__!r})['to_plain']((1, {{2}})))"
    assert subprocess.check_output([sys.executable, "-I", "-S", "-c", script], text=True) == "[1, [2]]\n"
