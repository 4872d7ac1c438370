"""Rules that are far longer than the enumerator reaches."""

import math
import re
from itertools import combinations

import pytest

from engine.search.functions.language.primitives import FAILED, PRIMITIVES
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

SMALL = integers(1, 12)


def stretches(xs):
    return [xs[start:end] for start, end in combinations(range(len(xs) + 1), 2)]


def rebate(x):
    if x["paid"] < x["due"]:
        raise ValueError
    return round((x["paid"] - x["due"]) * x["paid"] ** 0.5, 2)


RULES = {
    "six operands": (
        lambda x: (x["a"] + x["b"]) * (x["a"] * x["c"] - 1) + x["b"],
        records(a=integers(1, 40), b=integers(1, 40), c=SMALL),
    ),
    "a remainder of a formula": (
        lambda x: (x["a"] * x["a"] * x["b"] + x["c"]) % (x["b"] + x["c"]),
        records(a=integers(1, 40), b=integers(5, 40), c=integers(5, 40)),
    ),
    "a formula in summaries": (
        lambda xs: (max(xs) - 1) * (sum(xs) - len(xs)) - min(xs),
        lists(integers(1, 50), 2, 7),
    ),
    "three comparisons": (
        lambda x: x["a"] + x["b"] > x["c"] and x["a"] + x["c"] > x["b"] and x["b"] + x["c"] > x["a"],
        records(a=SMALL, b=SMALL, c=SMALL),
    ),
    "an item that passes two tests": (
        lambda xs: any(n % 2 and n > 30 for n in xs),
        lists(integers(26, 35), 1, 4),
    ),
    "a measure of stretches": (
        lambda xs: sum(max(part) - min(part) for part in stretches(xs)),
        lists(integers(1, 30), 2, 7),
    ),
    "pairs that differ by an argument": (
        lambda x: sum(abs(p - q) == x["gap"] for p, q in combinations(x["items"], 2)),
        records(items=lists(integers(1, 8), 3, 7), gap=integers(1, 4)),
    ),
    "one number settles it": (
        lambda x: math.prod(k for k in range(1, 31) if math.gcd(x["a"], x["b"]) % k == 0),
        records(a=integers(1, 30), b=integers(1, 30)),
    ),
    "arguments in either order": (
        lambda x: list(range(min(x.values()), max(x.values()) + 1)),
        records(a=SMALL, b=SMALL),
    ),
    "places counted from one": (
        lambda x: [n for n, (a, b) in enumerate(zip(x["old"], x["new"]), 1) if a < b],
        records(old=lists(SMALL, 2, 7), new=lists(SMALL, 2, 7)),
    ),
    "a formula behind an error": (rebate, records(paid=integers(10, 30), due=integers(5, 20))),
    "a replacement with an exception": (
        lambda text: re.sub("ab(?!c)", "X", text),
        texts("(ab|abc|c|d|e){2,5}"),
    ),
}


@pytest.mark.parametrize("name", RULES)
def test_finds(name):
    function, schema = RULES[name]
    (best,) = candidates(puzzle_of(function, draw(schema, 60), schema), "normal")
    fresh, solve = draw(schema, 100, seed=1), load(best.source)
    assert [outcome(solve, x) for x in fresh] == [outcome(function, x) for x in fresh]


def test_a_list_that_kept_its_length_is_searched_as_a_list():
    schema = lists(integers(1, 5000), 6, 6)
    (best,) = candidates(puzzle_of(lambda xs: sum(sorted(xs)[:3]), draw(schema, 60), schema), "normal")
    assert load(best.source)([9, 1, 8, 2, 7, 3, 100]) == 6


def test_a_list_with_its_length_is_cut_to_that_length():
    schema = records(items=lists(integers(-9, 9), 6, 9), n=integers(2, 6))
    inputs = [x | {"n": len(x["items"])} for x in draw(schema, 5, seed=2)] + draw(schema, 40)
    (best,) = candidates(
        puzzle_of(lambda x: min(map(sum, stretches(x["items"][: x["n"]]))), inputs, schema), "normal"
    )
    assert load(best.source)({"items": [4, -2, 1, -3, -9], "n": 4}) == -4


def test_a_product_never_repeats_a_text():
    assert PRIMITIVES["multiply"].over(["ab", 10**12, "ab"], [10**12, [1], 2]) == [FAILED, FAILED, "abab"]
    for name in ("dot", "weighted_sum"):
        assert PRIMITIVES[name].over([["text", 1], [2, 1]], [[10**12, 1], [3, 1]]) == [FAILED, 7]
    assert PRIMITIVES["product"].over([[10**6, "text", 10**6], [2, 3.5]]) == [FAILED, 7]


def test_with_no_rule_the_program_is_right_as_often_as_a_constant():
    schema = integers(1, 10**6)
    inputs = draw(schema, 60)
    noise = dict(zip(inputs, (value == 0 for value in draw(integers(0, 4), 60, seed=3))))
    (best,) = candidates(puzzle_of(noise.get, inputs, schema))
    assert sum(load(best.source)(n) == noise[n] for n in inputs) >= list(noise.values()).count(False)
