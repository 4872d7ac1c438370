"""What a table of misses says about grids that are too large to show."""

import pytest

from engine.events.lifecycle import Miss
from engine.reports.wording import miss_cells


def grid(rows, *marks):
    return [[int((r, c) in marks) for c in range(8)] for r in range(rows)]


@pytest.mark.parametrize(
    ("got", "words"),
    [
        (grid(6, (2, 3)), "wrong at row 3, column 4"),
        (grid(6, (5, 0), (0, 7), (1, 1)), "wrong at row 1, column 8 and 2 more"),
        (grid(5), "a grid of 5 by 8"),
        ([[1]], "[[1]]"),
    ],
)
def test_a_wrong_grid_of_the_right_size_says_where_it_is_wrong(got, words):
    assert miss_cells(Miss(input=grid(6), expected=grid(6), got=got))[2:] == ("a grid of 6 by 8", words)
