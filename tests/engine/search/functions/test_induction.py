"""Loops that are read off pairs of examples one turn apart, and the queries that give such pairs."""

from random import Random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.proposers.requests import InputRequest
from engine.search.functions import choose_inputs
from engine.search.functions.descents import Descent, descents
from engine.search.functions.induction import loops_by_induction
from engine.search.functions.language.evaluate import outputs
from engine.search.functions.language.expressions import INPUT, Binder, Expr, call, const, var
from engine.search.functions.language.primitives import FAILED
from engine.search.functions.language.render import render
from engine.search.functions.meter import Meter
from engine.search.functions.ranking import Ranking
from engine.search.functions.tactics.loops.shapes import loop
from tests.support.function_search import candidates, draw, integers, lists, load, puzzle_of, records, texts


def queried(function, schema):
    """A dozen examples, and then what the search asks while it has no fit."""
    inputs = draw(schema, 12)
    for seed, count in enumerate((16, 32)):
        request = InputRequest(puzzle=puzzle_of(function, inputs, schema), count=count, seed=seed)
        inputs += choose_inputs(request, "normal")
    return puzzle_of(function, inputs, schema)


def dealt(x):
    cards = x["cards"]
    for _ in range(x["times"]):
        cards = cards[2:] + cards[:2][::-1]
    return cards


def base_seven(digits):
    return sum((digit + 1) * 7**place for place, digit in enumerate(reversed(digits)))


LOOPS = {
    "a sum with cases": (
        lambda xs: sum(n * n if n % 2 else 3 * n + 1 for n in xs),
        lists(integers(1, 40), 1, 8),
    ),
    "a piece of text for each character": (
        lambda text: "".join(f"<{c}>" if c.isdigit() else c.upper() for c in text),
        texts("[a-h0-9]{1,9}"),
    ),
    "a filter that looks back": (
        lambda xs: [2 * n for i, n in enumerate(xs) if i == 0 or n >= xs[i - 1]],
        lists(integers(0, 6), 1, 8),
    ),
    "a number as the state": (base_seven, lists(integers(0, 6), 1, 7)),
    "a text changed so many times": (dealt, records(cards=texts("[a-z]{8}"), times=integers(1, 7))),
}


@pytest.mark.parametrize("name", LOOPS)
@np.errstate(all="ignore")
def test_reads_a_loop_off_the_pairs_that_it_asked_for(name):
    function, schema = LOOPS[name]
    puzzle = queried(function, schema)
    ranking = Ranking(puzzle, [{"x": example.input} for example in puzzle.examples])
    found = next(e for e in loops_by_induction(ranking, Meter(6_000_000), 1) if not ranking.finding(e).wrong)
    fresh = draw(schema, 50, seed=9)
    assert list(map(load(render(found)), fresh)) == list(map(function, fresh))


def test_the_second_strand_finds_what_the_first_cannot():
    function, schema = LOOPS["a text changed so many times"]
    (best,) = candidates(queried(function, schema), "normal")
    assert best.convincing
    assert load(best.source)({"cards": "abcdefgh", "times": 5}) == dealt({"cards": "abcdefgh", "times": 5})


@given(st.lists(st.integers(), max_size=4), st.integers(-5, 500))
def test_a_descent_changes_only_its_own_argument(items, number):
    value = {"items": items, "n": number}
    field = {name: Expr("field", (INPUT,), name) for name in value}
    assert Descent(field["items"], "items").smaller(value) == (
        value | {"items": items[:-1]} if items else None
    )
    assert Descent(field["n"], "count").smaller(value) == (value | {"n": number - 1} if number > 0 else None)
    assert Descent(field["n"], "digits").smaller(value) == (
        value | {"n": number // 10} if number > 9 else None
    )
    assert Descent(field["items"], "count").smaller(value) is None
    assert value == {"items": items, "n": number}


def test_no_queries_are_spent_on_pairs_where_there_are_few_outputs():
    inputs = [[Random(n).randrange(9)] * n for n in range(12)]
    assert descents(puzzle_of(len, inputs)) == [Descent(INPUT, "items")]
    assert descents(puzzle_of(lambda items: len(items) > 5, inputs)) == []


def test_a_loop_that_changes_nothing_is_still_python():
    state = var("current")
    idle = loop("fold", call("range", INPUT), Binder(("n",)), state, {state: (const([1]), state)})
    assert load(render(idle))(3) == [1]


@pytest.mark.parametrize("start", ["ab", [1, 2]])
def test_a_loop_that_doubles_its_state_fails_before_it_fills_the_memory(start):
    state = var("current")
    update = call("chain", state, state)
    doubling = loop("fold", call("range", INPUT), Binder(("n",)), state, {state: (const(start), update)})
    assert outputs(doubling, [2, 200]) == [start * 4, FAILED]
