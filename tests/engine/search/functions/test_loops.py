"""Loops that run until a condition holds, stacks and tables."""

from functools import cache

import pytest

from engine.search.functions import climbing
from engine.search.functions.language.evaluate import outputs
from engine.search.functions.language.expressions import INPUT, call, const, var
from engine.search.functions.language.primitives import FAILED
from engine.search.functions.tactics import TACTICS
from engine.search.functions.tactics.loops.shapes import loop_while
from tests.support.function_search import candidates, draw, integers, lists, load, puzzle_of, records, texts


def hailstones(n):
    return [n] if n == 1 else [n, *hailstones(n // 2 if n % 2 == 0 else 3 * n + 1)]


def years_to_reach(x):
    balance, years = x["start"], 0
    while balance < x["target"]:
        balance, years = balance * (1 + x["rate"] / 100), years + 1
    return years


def next_prime(n):
    return next(m for m in range(n + 1, 2 * n + 1) if all(m % d for d in range(2, m)))


def without(pairs, text):
    shorter = next((text.replace(pair, "", 1) for pair in pairs if pair in text), None)
    return text if shorter is None else without(pairs, shorter)


def postfix_value(text):
    stack = []
    for token in text.split():
        if token.isdigit():
            stack.append(int(token))
        else:
            right, left = stack.pop(), stack.pop()
            stack.append({"p": left + right, "m": left - right, "t": left * right}[token])
    return stack[-1]


def longest_descent(items, below=float("inf")):
    return max((1 + longest_descent(items[n + 1 :], v) for n, v in enumerate(items) if v < below), default=0)


@cache
def edit_distance(a, b):
    if not a or not b:
        return len(a + b)
    changed = edit_distance(a[1:], b[1:]) + (a[0] != b[0])
    return min(changed, edit_distance(a[1:], b) + 1, edit_distance(a, b[1:]) + 1)


def cheapest_way(rows):
    ways = [rows[1:]] * (len(rows) > 1) + [[row[1:] for row in rows]] * (len(rows[0]) > 1)
    return rows[0][0] + min(map(cheapest_way, ways), default=0)


@cache
def perrin(n):
    return (3, 0, 2)[n] if n < 3 else perrin(n - 2) + perrin(n - 3)


def added_in_base_five(pairs):
    total = sum((a + b) * 5**place for place, (a, b) in enumerate(reversed(pairs)))
    width = len(pairs) + (total >= 5 ** len(pairs))
    return [total // 5**place % 5 for place in reversed(range(width))]


def fewest_stamps(x):
    reached, count = {0}, 0
    while x["total"] not in reached:
        reached, count = {total + stamp for total in reached for stamp in x["stamps"]}, count + 1
        if min(reached) > x["total"]:
            return -1
    return count


LOOPS = {
    "fewest": (records(stamps=lists(integers(1, 9), 1, 3), total=integers(1, 60)), fewest_stamps),
    "stretch": (
        texts("[ab]{4,12}"),
        lambda t: max(
            (t[a:b] for a in range(len(t)) for b in range(a, len(t) + 1) if t[a:b] == t[a:b][::-1]), key=len
        ),
    ),
    "sequence": (integers(1, 24), hailstones),
    "growth": (
        records(start=integers(100, 300), target=integers(400, 900), rate=integers(3, 30)),
        years_to_reach,
    ),
    "search": (integers(2, 400), next_prime),
    "brackets": (
        texts(r"(\(\)|\[\]|\(\[\]\)|\[\(\]\)|\[\(\)\]|\)\(){1,3}"),
        lambda t: not without(("()", "[]"), t),
    ),
    "cancelling": (texts("[abc]{3,12}"), lambda text: without(("aa", "bb", "cc"), text)),
    "postfix": (texts("[1-9] [1-9]( [1-9] [pmt]){1,3} [pmt]"), postfix_value),
    "best chain": (lists(integers(0, 30), 3, 10), longest_descent),
    "alignment": (
        records(a=texts("[abc]{1,8}"), b=texts("[abc]{1,8}")),
        lambda x: edit_distance(x["a"], x["b"]),
    ),
    "path": (lists(lists(integers(1, 40), 3, 3), 2, 4), cheapest_way),
    "recurrence": (integers(0, 60), perrin),
    "carry": (lists(lists(integers(0, 4), 2, 2), 1, 6), added_in_base_five),
}


@pytest.fixture
def few_tactics(monkeypatch):
    """The others would only take time: a loop's inner goals need no more than these."""
    needed = ("loops", "lookup", "linear", "cases")
    kept = [each for each in TACTICS if set(needed) & set(each.run.__module__.split("."))]
    monkeypatch.setattr(climbing, "TACTICS", kept)


@pytest.mark.parametrize("name", LOOPS)
def test_finds_a_loop_that_holds_on_new_inputs(name, few_tactics):
    schema, function = LOOPS[name]
    source = candidates(puzzle_of(function, draw(schema, 30), schema), "normal")[0].source
    solve = load(source)
    assert [value for value in draw(schema, 40, seed=1) if solve(value) != function(value)] == [], source


def test_a_loop_that_never_ends_runs_out_of_fuel():
    value = var("value")
    countdown = {value: (INPUT, call("subtract", value, const(2)))}
    program = loop_while(call("unequal", value, const(0)), value, countdown)
    assert outputs(program, [8, 7]) == [0, FAILED]
