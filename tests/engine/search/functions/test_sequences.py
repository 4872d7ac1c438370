"""Ordinary functions on lists and texts, each of which needs one mechanism beyond enumeration."""

import pytest

from tests.support.function_search import candidates, draw, integers, lists, load, puzzle_of, records, texts

NUMBERS = lists(integers(-20, 20), 2, 8)


def third_largest(items):
    return sorted(items)[-3] if len(items) >= 3 else None


FUNCTIONS = {
    "spliced list": (lists(integers(0, 99), 4, 8), lambda xs: [*xs[-2:], 0, *xs[1:-2], *xs[:1]]),
    "spliced at an argument": (
        records(items=lists(integers(0, 99), 5, 8), at=integers(0, 4), new=integers(100, 200)),
        lambda x: [*x["items"][: x["at"]], x["new"], *x["items"][x["at"] + 1 :]],
    ),
    "parts for each item": (texts("[a-z]{2,6}"), lambda t: "".join(f"{c.upper()}{c}." for c in t)),
    "two equal things": (lists(integers(0, 1), 3, 7), lambda xs: sum(xs[::2]) == sum(xs[1::2])),
    "default": (lists(integers(0, 99), 1, 6), third_largest),
    "two outcomes": (NUMBERS, lambda xs: "up" if xs[-1] > xs[0] else "down"),
    "sets": (
        records(a=lists(integers(0, 9), 1, 6), b=lists(integers(0, 9), 1, 6)),
        lambda x: sum(set(x["a"]) ^ set(x["b"])),
    ),
}


@pytest.mark.parametrize("name", FUNCTIONS)
def test_finds_a_rule_that_holds_on_new_inputs(name):
    schema, function = FUNCTIONS[name]
    source = candidates(puzzle_of(function, draw(schema, 30), schema), "normal")[0].source
    solve = load(source)
    assert [value for value in draw(schema, 60, seed=1) if solve(value) != function(value)] == [], source
