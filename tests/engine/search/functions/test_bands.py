"""Scales with more bands than a search for cases would reach."""

from bisect import bisect_left, bisect_right
from decimal import ROUND_HALF_UP, Decimal
from random import Random

import pytest

from tests.support.function_search import candidates, load, puzzle_of

MARKS = [20, 30, 35, 40, 50, 55, 60, 70, 75, 80, 90, 95]
NAMES = ["ash", "oak", "elm", "fir", "yew", "bay", "box", "fig", "gum", "lime", "pine", "teak", "palm"]
EDGES = [mark + step for mark in MARKS for step in (-0.5, 0, 0.5)]


def scores(count=120):
    rng = Random(0)
    return list(dict.fromkeys([*EDGES, *(round(rng.uniform(10, 100), 1) for _ in range(count))]))


@pytest.mark.parametrize("band_of", [bisect_left, bisect_right])
def test_a_long_scale_is_found_and_one_row_settles_the_side_of_every_threshold(band_of):
    inputs = [score for score in scores() if score not in MARKS[1:]]
    (best,) = candidates(puzzle_of(lambda score: NAMES[band_of(MARKS, score)], inputs))
    assert list(map(load(best.source), EDGES)) == [NAMES[band_of(MARKS, score)] for score in EDGES]


def test_wrong_rows_are_named_and_get_no_band():
    inputs, slips = scores(), {50: "palm", 80: "okk", 110: "ash"}
    wrong = {inputs[row]: name for row, name in slips.items()}
    (best,) = candidates(puzzle_of(lambda score: wrong.get(score, NAMES[bisect_right(MARKS, score)]), inputs))
    assert best.exceptions == tuple(slips)
    assert list(map(load(best.source), inputs)) == [NAMES[bisect_right(MARKS, score)] for score in inputs]


def test_each_band_may_have_a_rate_for_the_whole_amount():
    limits = [1000, 2500, 5000, 10000, 20000, 50000, 100000]
    rates = ["0.01", "0.015", "0.02", "0.028", "0.035", "0.04", "0.0475", "0.06"]

    def commission(sales):
        exact = Decimal(str(sales)) * Decimal(rates[bisect_right(limits, sales)])
        return float(exact.quantize(Decimal("0.01"), ROUND_HALF_UP))

    rng = Random(1)
    amounts = [round(10 ** rng.uniform(2.3, 5.5), 2) for _ in range(400)]
    (best,) = candidates(puzzle_of(commission, amounts[:200]), "normal")
    assert list(map(load(best.source), amounts)) == list(map(commission, amounts))


def test_labels_in_no_order_make_no_scale():
    rng = Random(2)
    labels = {score: rng.choice(NAMES) for score in scores()}
    (best,) = candidates(puzzle_of(labels.get, list(labels)))
    assert best.explanation.startswith("No rule found")
