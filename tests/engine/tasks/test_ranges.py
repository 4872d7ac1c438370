import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine import domain
from engine.errors import UserError
from engine.settings.tasks import TaskOptions
from engine.tasks.loading import read_tasks
from engine.tasks.readers.ranges import parse_ranges, with_ranges

SOURCE = """
def leap(year: int): return year % 4 == 0
def total(prices: list[float], note: str, count: int | None = None): return sum(prices)
"""


@pytest.fixture
def read(tmp_path):
    (tmp_path / "box.py").write_text(SOURCE)
    return lambda function, *ranges: read_tasks(
        TaskOptions(tasks=(f"{tmp_path}/box.py:{function}",), range=ranges)
    )[0]


@pytest.mark.parametrize("text", ["1600..2400", "year=1600..2400", " year = 1_600 to 2400"])
def test_a_range_takes_the_place_of_the_assumed_one(read, text):
    task = read("leap", text)
    assert domain.describe(task.puzzle.domain) == "an integer from 1600 to 2400"
    assert task.ranges == {"year": "1600..2400"} and not task.warnings


def test_items_lengths_and_optional_inputs_are_bounded_and_the_rest_stays_assumed(read):
    task = read("total", "prices[]=0.5..9.5", "prices=1..3", "count=-2..2")
    for value in task.held_out_inputs:
        assert 1 <= len(value["prices"]) <= 3 and all(0.5 <= price <= 9.5 for price in value["prices"])
        assert value["count"] in (None, -2, -1, 0, 1, 2)
    assert [name for name, text in task.ranges.items() if "assumed" in text] == ["note"]


@pytest.mark.parametrize(
    ("function", "text", "cause"),
    [
        ("leap", "yaer=1..5", "no black box has the input 'yaer'; choose from year"),
        ("total", "1..5", "which input"),
    ],
)
def test_a_range_for_no_input_is_refused(read, function, text, cause):
    with pytest.raises(UserError, match=cause):
        read(function, text)


@pytest.mark.parametrize(
    ("kind", "text", "cause"),
    [
        ("integer", "5..1", "above the high end"),
        ("integer", "0.5..3", "an integer"),
        ("string", "-1..3", "a length"),
        ("integer", "1-5", "LOW..HIGH"),
    ],
)
def test_an_impossible_range_is_refused(kind, text, cause):
    with pytest.raises(UserError, match=cause):
        with_ranges({"type": kind}, [text], "x")


@given(
    st.lists(
        st.integers(-(10**30), 10**30) | st.floats(-1e20, 1e20).map(lambda x: round(x, 6)),
        min_size=2,
        max_size=2,
    )
)
def test_the_ends_are_read_exactly(ends):
    low, high = sorted(ends)
    assert parse_ranges([f"x={low}..{high}"]) == {"x": (low, high)}
