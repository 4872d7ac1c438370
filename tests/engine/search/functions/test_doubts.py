"""A rule that the examples do not settle is not convincing, and says what is open."""

import pytest

from engine.puzzle import Example, Puzzle
from engine.search.functions.language.expressions import INPUT, call, const
from engine.search.functions.ranking import Ranking


def judged(program, pairs):
    puzzle = Puzzle(kind="value", examples=[Example(input=a, output=b) for a, b in pairs])
    ranking = Ranking(puzzle, [{"x": a} for a, _ in pairs])
    return ranking.judged(ranking.finding(program))


def times(factor):
    return call("multiply", INPUT, const(factor))


TWO_RATES = call("if", call("less", INPUT, const(50)), times(3), times(7))
CONVERSION = call("round_to", times(1.61), const(1))
ROUNDED = call("round", times(0.3))


@pytest.mark.parametrize(
    ("program", "pairs", "doubt"),
    [
        (TWO_RATES, [(n, n * (3 if n < 50 else 7)) for n in (*range(5, 26), *range(81, 99))], "25 and 81"),
        (TWO_RATES, [(n, n * (3 if n < 50 else 7)) for n in range(30, 52)], "only 2 examples"),
        (CONVERSION, [(n / 4, round(n / 4 * 1.61, 1)) for n in range(1, 15)], "1.61 may have more digits"),
        (TWO_RATES, [(n, n * (3 if n < 50 else 7)) for n in range(30, 70) if n != 50], "to either side"),
        (ROUNDED, [(n, round(n * 0.3)) for n in range(200) if n % 10 != 5], "which way it rounds a half"),
        (ROUNDED, [(n, round(n * 0.3) + (n in (31, 97, 158))) for n in range(200)], "by more than one"),
        (INPUT, [(n, n) for n in range(100, 130)], "No example shows a change"),
    ],
)
def test_what_is_open_is_named(program, pairs, doubt):
    finding = judged(program, pairs)
    assert doubt in finding.doubt
    assert not finding.convincing


def test_rows_on_both_sides_settle_a_threshold():
    finding = judged(TWO_RATES, [(n, n * (3 if n < 50 else 7)) for n in range(30, 70)])
    assert (finding.doubt, finding.convincing) == ("", True)


def test_a_threshold_where_both_sides_agree_needs_no_row_of_its_own():
    program = call("if", call("less", INPUT, const(50)), times(3), const(150))
    finding = judged(program, [(n, min(3 * n, 150)) for n in range(30, 70) if n != 50])
    assert (finding.doubt, finding.convincing) == ("", True)


def test_a_row_that_falls_half_way_settles_the_rounding():
    finding = judged(ROUNDED, [(n, round(n * 0.3)) for n in range(200)])
    assert (finding.doubt, finding.convincing) == ("", True)
