"""Where a program goes wrong, in words."""

import re

from hypothesis import given, settings
from hypothesis import strategies as st

from engine.candidates import Trial
from engine.proposers.feedback import grid_failure, value_failure, wrong_cells
from engine.puzzle import Example


def test_wrong_cells_are_told_as_rectangles():
    got, expected = [[0, 0, 0], [0, 0, 0], [8, 0, 0]], [[0, 8, 8], [0, 8, 8], [0, 0, 8]]
    assert wrong_cells(widened(got), widened(expected)) == (
        "6 of 150 cells are wrong: 0 should be 8 at r0-1 c1-2, r2 c2; 8 should be 0 at r2 c0"
    )


def test_a_small_grid_is_shown_whole_where_that_is_shorter():
    assert wrong_cells([[0, 1], [2, 3]], [[3, 2], [1, 0]]) == "4 of 4 cells are wrong; its rows are 01 / 23"
    assert wrong_cells([[0, 1]], [[0, 2]]) == "1 of 2 cells is wrong: 1 should be 2 at r0 c1"


def widened(grid):
    """Too large to be shown whole."""
    return [row + [0] * 47 for row in grid]


def grids(side, colours):
    return st.lists(
        st.lists(st.integers(0, colours - 1), min_size=side, max_size=side), min_size=side, max_size=side
    )


@settings(derandomize=True, deadline=None, max_examples=60)
@given(grids(3, 2), grids(3, 2))
def test_the_words_are_enough_to_mend_a_small_patch(got, expected):
    got, expected = widened(got), widened(expected)
    for right, places in re.findall(r"should be (\d) at ([^;]*)", wrong_cells(got, expected)):
        for top, bottom, left, last in re.findall(r"r(\d)-?(\d?) c(\d)-?(\d?)", places):
            for r in range(int(top), int(bottom or top) + 1):
                for c in range(int(left), int(last or left) + 1):
                    got[r][c] = int(right)
    assert got == expected


def test_a_grid_that_is_wrong_all_over_takes_a_few_lines():
    got, expected = ([[(r * c * step + r) % 10 for c in range(30)] for r in range(30)] for step in (3, 7))
    assert len(wrong_cells(got, expected)) < 500


def test_other_faults_of_a_grid():
    example = Example(input=[[1, 2]], output=[[2, 1]])
    for output, words in [
        ([[1, 2]], "input unchanged"),
        ([[1], [2]], "2x1, not 1x2; its rows are 1 / 2"),
        (7, "but 7"),
    ]:
        assert grid_failure(3, example, Trial(passed=False, closeness=0, output=output)).endswith(words)


def test_long_values_are_cut_around_their_first_difference():
    expected, got = ("a" * 5000 + middle + "z" * 5000 for middle in ("RIGHT", "WRONG"))
    said = value_failure(Example(input=1, output=expected), Trial(passed=False, closeness=0, output=got))
    assert "aRIGHTz" in said and "aWRONGz" in said and len(said) < 1000
