"""Programs that a reviewer would send back are rewritten, or never returned."""

from itertools import product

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
