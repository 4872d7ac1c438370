"""Programs that a reviewer would send back are rewritten, or never returned."""

from itertools import product

import pytest

from engine.search.functions.language.evaluate import outputs
from engine.search.functions.language.expressions import INPUT, Expr, call, const
from engine.search.functions.language.render import render
from engine.search.functions.polish import polished

BOUNDS = ("less", "at_most", "greater", "at_least")


def when(op, threshold, then, otherwise):
    return call("if", call(op, INPUT, const(threshold)), then, otherwise)


def lines(expr):
    return [line.strip() for line in render(polished(expr, lambda _: True)).splitlines()[1:]]


def test_bands_come_in_order():
    upper = when("at_least", 30, const("d"), when("greater", 20, const("c"), const("b")))
    tests = lines(when("less", 10, const("a"), upper))[:-1:2]
    assert tests == ["if x < 10:", "if x <= 20:", "if x < 30:"]


def test_ordering_bands_changes_no_answer():
    for first, second, low, high in product(BOUNDS, BOUNDS, (1, 2, 3), (1, 2, 3)):
        expr = when(first, low, const("a"), when(second, high, const("b"), const("c")))
        assert outputs(polished(expr, lambda _: True), [*range(5)]) == outputs(expr, [*range(5)])


def test_an_error_is_raised_first():
    expr = when("at_least", 0, INPUT, Expr("raise", text="ValueError"))
    assert lines(expr) == ["if x < 0:", "raise ValueError", "return x"]


@pytest.mark.parametrize(
    ("left", "op", "bound", "plain"),
    [
        (call("negate", INPUT), "at_most", -3, "x >= 3"),
        (call("subtract", const(10), INPUT), "less", 4, "x > 6"),
        (call("add", call("multiply", INPUT, const(2)), const(1)), "equal", 9, "x == 4"),
    ],
)
def test_a_comparison_is_solved_for_its_variable(left, op, bound, plain):
    assert lines(call(op, left, const(bound))) == [f"return {plain}"]


@pytest.mark.parametrize(
    ("expr", "plain"),
    [
        (call("add", call("subtract", INPUT, const(7)), const(7)), "x"),
        (call("subtract", call("add", const(7), INPUT), const(7)), "x"),
        (call("multiply", const(1), INPUT), "x"),
        (call("add", call("add", INPUT, const(7)), call("multiply", INPUT, const(2))), "x * 3 + 7"),
    ],
)
def test_terms_that_cancel_or_repeat_are_merged(expr, plain):
    assert lines(expr) == [f"return {plain}"]


def test_a_trick_on_a_small_number_becomes_a_list_of_its_values():
    trick, months = call("equal", call("bit_or", INPUT, const(2)), const(6)), [*range(1, 13)]
    assert "x in (4, 6)" in render(polished(trick, lambda _: True, lambda expr: outputs(expr, months)))
    assert polished(trick, lambda _: True, lambda expr: outputs(expr, [1, 4, 6, 12])) == trick


def test_two_steps_of_one_kind_get_names_and_not_numbers():
    net, gross = (call("sum", Expr("field", (INPUT,), name)) for name in ("net", "gross"))
    source = render(call("add", call("multiply", net, call("sign", net)), call("sign", gross)))
    assert "total = sum(net)" in source
    assert "gross_total = sum(gross)" in source


def test_like_terms_are_collected():
    once_more = call("add", INPUT, const(1))
    assert (
        lines(call("add", once_more, INPUT)) == lines(call("add", INPUT, once_more)) == ["return x * 2 + 1"]
    )
