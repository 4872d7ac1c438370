"""Deep search reaches long programs through a first step on the input and a last step that can be undone."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.search.functions.detours.endings import endings
from engine.search.functions.language.evaluate import evaluate
from engine.search.functions.language.expressions import INPUT
from engine.search.functions.language.primitives import FAILED
from engine.search.functions.meter import Meter
from engine.search.functions.ranking import goal_for, space_for
from engine.search.functions.space import column
from engine.search.strands import STRANDS, Strand
from tests.support.function_search import (
    candidates,
    draw,
    integers,
    lists,
    load,
    outcome,
    puzzle_of,
    records,
    texts,
)


@pytest.fixture
def only_detours(monkeypatch):
    monkeypatch.setitem(STRANDS, "deep", (Strand(range(2), 12_000_000, detours=slice(None)),))


def least_rotation(n):
    text = str(n)
    return min(int(text[k:] + text[:k]) for k in range(len(text)))


def in_blocks(x):
    letters = x["code"].replace(" ", "").upper()
    return "/".join(letters[k : k + x["size"]] for k in range(0, len(letters), x["size"]))


def tiles(x):
    return x["layers"] * (x["wide"] + 1) * (x["long"] + 1) * (x["layers"] + 1) // 2


@pytest.mark.parametrize(
    ("function", "schema"),
    [
        (least_rotation, integers(100, 10**6)),
        (in_blocks, records(code=texts("[a-fA-F0-9 ]{5,14}"), size=integers(2, 5))),
        (tiles, records(wide=integers(1, 30), long=integers(1, 30), layers=integers(1, 30))),
    ],
)
def test_a_detour_finds_a_program_that_holds_on_new_inputs(only_detours, function, schema):
    (best,) = candidates(puzzle_of(function, draw(schema, 50), schema), "deep")
    for value in draw(schema, 50, seed=1):
        assert outcome(load(best.source), value) == function(value)


def test_many_detours_find_no_rule_in_noise(only_detours):
    schema = lists(integers(0, 30), 2, 6)
    inputs = draw(schema, 50)
    noise = dict(zip(map(tuple, inputs), draw(integers(0, 99), 50, seed=3)))
    (best,) = candidates(puzzle_of(lambda items: noise[tuple(items)], inputs), "deep")
    assert not best.convincing


NUMBER = st.integers(-50, 50)
OUTPUTS = [NUMBER, st.text("ab-\n", max_size=6), st.lists(NUMBER), st.lists(st.lists(NUMBER, max_size=3))]


@given(st.one_of(st.lists(each, min_size=3, max_size=6) for each in OUTPUTS))
def test_an_ending_gives_back_the_outputs_that_it_undid(outputs):
    inputs = list(range(len(outputs)))
    puzzle, rows = puzzle_of(outputs.__getitem__, inputs), [{"x": n} for n in inputs]
    space = space_for(puzzle, rows, goal_for(puzzle.examples, puzzle), Meter(10**7))
    for ending in endings(space, (column(INPUT, inputs),), outputs):
        for row, before, output in zip(rows, ending.before(rows, outputs), outputs):
            assert before is FAILED or evaluate(ending.redo, [row | {"result": before}]) == [output]
