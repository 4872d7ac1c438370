"""One measure decides between a rule with exceptions, a patch, an approximation and no rule at all."""

from random import Random

import pytest

from engine.puzzle import Comparison, Example, Puzzle
from engine.search.functions.language.expressions import INPUT, call, const
from engine.search.functions.ranking import Ranking
from engine.search.functions.wording import explanation
from tests.support.function_search import (
    candidates,
    draw,
    integers,
    limit_quick_search,
    lists,
    load,
    puzzle_of,
    records,
)

TRIPLE = call("multiply", INPUT, const(3))


@pytest.fixture(autouse=True)
def short_searches(monkeypatch):
    limit_quick_search(monkeypatch, 1_500_000)


def spoilt(puzzle, outputs):
    examples = [
        Example(input=each.input, output=outputs.get(row, each.output))
        for row, each in enumerate(puzzle.examples)
    ]
    return puzzle.model_copy(update={"examples": tuple(examples)})


def ranking_of(puzzle):
    return Ranking(puzzle, [{"x": each.input} for each in puzzle.examples])


def patched(value, result):
    return call("if", call("equal", INPUT, const(value)), result, TRIPLE)


def grade(score):
    return "fail" if score < 40 else "pass" if score < 70 else "merit"


@pytest.mark.parametrize(("value", "result", "output"), [(1, const(7), 7), (27, INPUT, 27), (9, const(0), 0)])
def test_a_branch_for_one_row_does_not_pay(value, result, output):
    ranking = ranking_of(spoilt(puzzle_of(lambda n: 3 * n, range(40)), {value: output}))
    best, patch = ranking.ranked([patched(value, result), TRIPLE])
    assert (best.expr, best.wrong, patch.lone) == (TRIPLE, (value,), (value,))


def test_a_guard_for_zero_is_no_patch():
    ranking = ranking_of(puzzle_of(lambda n: 3 * n if n else None, range(12)))
    assert ranking.ranked([TRIPLE, patched(0, const(None))])[0].expr == patched(0, const(None))


def test_an_oracle_is_never_wrong():
    (best,) = candidates(puzzle_of(lambda n: 7 if n == 27 else 3 * n, range(40), integers(0, 99)))
    assert best.exceptions == ()
    assert [load(best.source)(n) for n in (26, 27, 90)] == [78, 7, 270]
    assert not best.convincing


@pytest.mark.parametrize(
    ("function", "inputs", "mistakes"),
    [
        (lambda n: round(n * 0.035 + 1.2, 2), range(100, 3000, 37), {11: 4.5, 40: 700.0}),
        (grade, range(100), {20: "merit", 55: "fail", 90: "pass"}),
        (lambda n: n % 3 == 0, range(90), {7: True, 60: False}),
        (lambda xs: sorted(xs)[1:], draw(lists(integers(0, 9), 3), 8), {5: [4, 1]}),
        (lambda xs: [2 * x + 5 for x in xs], draw(lists(integers(0, 99), 3), 8), {2: [9]}),
    ],
    ids=["money", "labels", "truth values", "a short list", "a map"],
)
def test_wrong_rows_are_named_and_the_rule_is_kept(function, inputs, mistakes):
    found = candidates(spoilt(puzzle_of(function, inputs), mistakes), count=5)
    assert (found[0].exceptions, found[0].convincing) == (tuple(mistakes), True)
    assert [load(found[0].source)(value) for value in inputs] == list(map(function, inputs))
    assert not any(each.exceptions == () and each.convincing for each in found)


def test_rows_that_a_test_picks_out_are_a_case_and_not_mistakes():
    rng = Random(0)
    (best,) = candidates(puzzle_of(lambda n: 3 * n if n < 90 else rng.randrange(1000, 9999), range(100)))
    assert (best.convincing, best.exceptions) == (False, ())
    assert best.explanation.startswith(
        "No rule found. For 90 of the 100 examples, mostly those where x is below 90"
    )


def test_three_unrelated_answers_are_not_memorised():
    answers = {"a7": "Wellington", "k2": "Ouagadougou", "z9": "Montevideo"}
    (best,) = candidates(puzzle_of(answers.get, answers))
    assert best.explanation == "No rule found."
    assert sum(answer in best.source for answer in answers.values()) <= 1


def test_a_table_whose_entries_recur_is_a_rule():
    capitals = {"nz": "Wellington", "bf": "Ouagadougou", "uy": "Montevideo", "is": "Reykjavik", "pe": "Lima"}
    (best,) = candidates(puzzle_of(capitals.get, [*capitals] * 8))
    assert best.convincing
    assert {code: load(best.source)(code) for code in capitals} == capitals


def test_with_no_rule_the_inputs_that_matter_are_named():
    rng = Random(1)
    offsets = [rng.randrange(10_000) for _ in range(20)]
    inputs = draw(records(shop=integers(0, 19), clerk=integers(0, 999), till=integers(0, 999)), 80)
    (best,) = candidates(puzzle_of(lambda x: f"{offsets[x['shop']]}-{rng.randrange(99)}", inputs))
    assert best.explanation == "No rule found. The output varies with shop."


def test_a_tolerance_does_not_hide_a_small_fee():
    puzzle = puzzle_of(lambda n: n + 15.0 if n >= 4000 else n, [n + 0.25 for n in range(100, 30_000, 310)])
    (best,) = candidates(puzzle.model_copy(update={"comparison": Comparison(tolerance=0.01)}))
    assert [load(best.source)(n) for n in (100, 20_000)] == [100, 20_015]


def test_of_two_approximations_the_nearer_wins():
    rng = Random(2)
    examples = [Example(input=n, output=3 * n * rng.gauss(1, 0.01)) for n in range(1, 30)]
    rough = call("add", INPUT, INPUT)
    best, _ = ranking_of(Puzzle(kind="value", examples=examples)).ranked([rough, TRIPLE])
    assert (best.expr, best.is_rule) == (TRIPLE, False)


def test_a_threshold_in_a_wide_gap_is_named_as_open():
    (best,) = candidates(
        puzzle_of(lambda n: 7 * n if n < 50 else n + 900, [*range(11, 27, 2), *range(81, 97, 2)])
    )
    assert not best.convincing
    assert best.explanation.endswith("could be anywhere between 25 and 81.")


def test_a_rival_as_short_as_the_rule_is_named():
    ranking = ranking_of(puzzle_of(max, [[n, n + 20, n + 45] for n in range(101, 900, 53)]))
    best, *others = ranking.ranked([call("max", INPUT), call("last", INPUT)])
    assert best.convincing
    judged = ranking.judged(best, others)
    assert not judged.convincing
    assert explanation(judged, ranking).endswith(
        "The examples fit this as well: the result is the last of x."
    )
