import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from app.view.drawing import charts, code
from app.view.drawing.columns import Column, share
from app.view.drawing.grids import Picture, picture_row
from app.view.drawing.lines import LINE_LIMIT, fit, one_line, plain, text_lines, width_of, wrap
from app.view.drawing.values import value_text

ANY_TEXT = st.text(st.characters(codec=None) | st.sampled_from("\x1b\n\r\t 漢\ud83d\u202e"), max_size=60)
SCORES = st.floats() | st.none()


@given(ANY_TEXT)
def test_no_text_reaches_the_terminal_as_a_command(text):
    for line in [*text_lines(text), one_line(text), value_text([text, {text: 1}])]:
        line.encode()
        assert not any(ord(c) < 32 or 127 <= ord(c) < 160 or c == "\u202e" for c in line)


def test_a_huge_line_is_cut_and_says_so():
    [line, after] = text_lines("x" * 100_000 + "\nafter")
    assert line.endswith(f"{100_000 - LINE_LIMIT:,} more characters") and after == "after"
    assert text_lines("x" * 10**6)[-1] == "… 800,000 more characters"


@given(st.lists(st.text("ab 漢", max_size=30), max_size=4), st.integers(2, 20), st.integers(0, 6))
def test_wrapping_and_fitting_keep_to_the_width_and_wrapping_loses_nothing(texts, width, indent):
    line = [(text, "") for text in texts]
    rows = wrap(line, width, indent)
    assert all(width_of(row) <= width for row in rows)
    assert "".join(map(plain, rows)).replace(" ", "") == plain(line).replace(" ", "")
    assert width_of(fit(line, width)) == width


@given(ANY_TEXT)
def test_highlighting_changes_no_character(source):
    assert list(map(plain, code.highlighted(source))) == text_lines(source)


@pytest.mark.parametrize(
    ("value", "text"),
    [
        ({"$raises": "KeyError"}, "raises KeyError"),
        ([{"$float": "nan"}, "1", 1, True, None], "[nan, '1', 1, True, None]"),
        ({"a": [2**64]}, "{'a': [18446744073709551616]}"),
    ],
)
def test_values_read_as_python(value, text):
    assert value_text(value) == text


def test_huge_values_are_cut():
    assert len(value_text(10**5000)) == len(value_text(list(range(10**5)))) == 301


@given(st.lists(st.tuples(SCORES, SCORES), max_size=40), SCORES, st.integers(24, 60), st.integers(3, 12))
def test_charts_take_any_score(curve, baseline, width, height):
    lines = charts.round_chart(curve, baseline, 5, width, height)
    assert [width_of(line) for line in lines] == [width] * height
    assert len(charts.sparkline([best for best, _ in curve], 8)) == min(8, len(curve))


def test_the_scale_is_fixed_and_only_a_perfect_fit_looks_like_one():
    assert charts.sparkline([0, 0], 5) == "▁▁"
    assert charts.sparkline([1.999, 2, math.nan, -math.inf, None], 5) == "▆▇   "
    assert [charts.score(each) for each in (1.999, 2, 0.58, math.nan)] == ["99%", "100%", "29%", "–"]
    assert [plain(charts.meter(part, 1000, 4, "")) for part in (0, 1, 999, 1000)] == [
        "────",
        "━───",
        "━━━─",
        "━━━━",
    ]


def test_spare_columns_give_way_in_order():
    columns = [Column(title, 5, None, grow=3, spare=spare) for title, spare in (("a", 0), ("b", 2), ("c", 1))]
    assert [(column.title, width) for column, width in share(columns, 15)] == [("a", 7), ("c", 6)]


@pytest.mark.parametrize("digits", [False, True])
@pytest.mark.parametrize("width", [50, 200])
def test_a_wrong_cell_is_found_without_colour(width, digits):
    expected = [[0] * 30 for _ in range(30)]
    actual = [[int((y, x) == (3, 7)) for x in range(30)] for y in range(30)]
    lines = picture_row([Picture("expected", expected), Picture("got", actual, expected)], width, 60, digits)
    text = "".join(map(plain, lines))
    assert text.count("✗") + text.count("▄") == 1
    assert max(map(width_of, lines)) <= width


def test_a_diff_marks_changes_with_signs():
    lines = code.diff("a\nx = g[i][j]\n", "a\nx = g[j][i]\n", 40)
    assert list(map(plain, lines)) == ["@@ line 1", "  a", "- x = g[i][j]", "+ x = g[j][i]"]


def test_a_wrapped_line_of_code_stays_inside_its_block():
    rows = [plain(line) for line in code.listing(" " * 8 + "total += " + "value + " * 9 + "1", 40)]
    assert len(rows) > 1 and all(row.startswith(" " * 12) for row in rows[1:])
