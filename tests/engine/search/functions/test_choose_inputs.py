import pytest

from engine import domain
from engine.proposers.requests import InputRequest
from engine.search.functions import choose_inputs
from engine.values import canonical
from tests.support.function_search import candidates, draw, integers, lists, load, puzzle_of, records, texts


def choose(puzzle, count, **fields):
    return choose_inputs(InputRequest(puzzle=puzzle, count=count, **fields), "quick")


@pytest.mark.parametrize("known", [0, 2, 10])
@pytest.mark.parametrize(
    "schema",
    [integers(0, 99), lists(integers(0, 3)), texts("[a-z]{1,5}"), records(a=integers(0, 9), b=texts("a*"))],
)
def test_gives_exactly_as_many_new_members_as_asked(schema, known):
    puzzle = puzzle_of(lambda x: len(str(x)) > 3, draw(schema, known), schema)
    used = draw(schema, 5, seed=2)
    chosen = choose(puzzle, 12, used=tuple(used), programs=candidates(puzzle))
    old = {canonical(value) for value in (*used, *draw(schema, known))}
    assert len(set(map(canonical, chosen)) - old) == len(chosen) == 12
    assert all(domain.contains(schema, value) for value in chosen)


def test_an_exhausted_domain_gives_what_is_left():
    assert sorted(choose(puzzle_of(abs, [0, 1, 2], integers(0, 5)), 10, used=(3,))) == [4, 5]


def test_bisects_a_break_with_no_program_to_go_by():
    def step(n):
        return "high" if n >= 6173 else "low"

    inputs = [0, 10_000]
    for seed in range(24):
        inputs += choose(puzzle_of(step, inputs, integers(0, 10_000)), 1, seed=seed)
    assert {6172, 6173} <= set(inputs)


def test_pins_down_a_threshold_on_a_total():
    def fee(x):
        return 0 if x["goods"] + x["extras"] >= 730 else 9

    schema = records(goods=integers(0, 800), extras=integers(0, 800))
    inputs = draw(schema, 30)
    for seed in range(10):
        puzzle = puzzle_of(fee, inputs, schema)
        programs = candidates(puzzle)
        inputs += choose(puzzle, 3, programs=programs, seed=seed)
    solve = load(programs[0].source)
    assert [solve({"goods": 400, "extras": extras}) for extras in (329, 330)] == [9, 0]


def test_explores_round_numbers():
    puzzle = puzzle_of(lambda n: n % 7, draw(integers(3123, 8765), 12), integers(3123, 8765))
    assert sum(n % 100 == 0 for n in choose(puzzle, 30, programs=candidates(puzzle))) >= 4


def test_tells_apart_divisors_that_the_examples_cannot():
    inputs = [n for n in range(2001, 2900, 13) if n % 50] + [2000, 2200, 2500, 2800]
    puzzle = puzzle_of(lambda n: n % 100 == 0, inputs, integers(2000, 2900))
    (best,) = candidates(puzzle)
    assert "% 100 == 0" in best.source or "% 10 == 0" in best.source
    assert any(n % 50 == 0 and n % 100 for n in choose(puzzle, 3, programs=(best,)))
