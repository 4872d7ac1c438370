"""Programs that a reviewer would send back are rewritten, or never returned."""

from itertools import product

import pytest

from engine.search.functions.language.evaluate import outputs
from engine.search.functions.language.expressions import INPUT, Expr, call, const
from engine.search.functions.language.render import render
from engine.search.functions.polish import polished
from engine.search.functions.search import Hints, search
from tests.support.function_search import puzzle_of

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


@pytest.mark.parametrize(("subjects", "is_returned"), [((7, 7, 7, 7), True), ((7, 11, 13, 17), False)])
def test_a_heap_of_patches_is_no_fit(subjects, is_returned):
    program = call("square", INPUT)
    for n, modulus in enumerate(subjects):
        program = call(
            "if", call("equal", call("modulo", INPUT, const(modulus)), const(n)), const(n), program
        )
    puzzle = puzzle_of(lambda n: outputs(program, [n])[0], range(100, 200))
    findings = search(puzzle, 60_000, 0, Hints((program,)))
    assert any(finding.passed == 100 for finding in findings) == is_returned
