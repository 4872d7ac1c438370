"""Every program can be put into words, with the user's names."""

import pytest

from engine.search.functions.language.expressions import INPUT, TRUE, Binder, Expr, call, const, var
from engine.search.functions.language.phrases import in_words
from tests.support.function_search import candidates, load, puzzle_of

A, B = (Expr("field", (INPUT,), name) for name in ("net", "tax"))
N = var("n")


def each(body, test=TRUE):
    return Expr("each", (INPUT, body, test), Binder(("n",), "i").text)


@pytest.mark.parametrize(
    ("expr", "words"),
    [
        (call("multiply", call("add", A, B), const(2)), "(net + tax) × 2"),
        (call("subtract", A, call("subtract", B, const(1))), "net - (tax - 1)"),
        (call("multiply", A, call("modulo", B, const(2))), "net × (tax mod 2)"),
        (call("square", call("negate", A)), "(-net)²"),
        (call("add", call("ceil", A), const(1)), "(net, rounded up) + 1"),
        (call("if", call("less", A, const(5)), const(0), B), "0 if net is below 5; otherwise tax"),
        (call("text", call("str", A), const(" + VAT")), 'the text "{net} + VAT"'),
        (call("not", call("prime", A)), "net is not prime"),
        (call("any", each(call("greater", N, const(9)))), "n is above 9 for some n in x"),
        (
            call("sum", each(call("square", N), call("multiple", N, const(3)))),
            "the sum of n² for each n in x where n is a multiple of 3",
        ),
    ],
)
def test_phrases_keep_the_order_of_operations(expr, words):
    assert in_words(expr) == words


@pytest.mark.parametrize(
    ("heading", "parameter"), [("Weight (kg)", "weight_kg"), ("class", "class_value"), ("Größe", "Größe")]
)
def test_the_program_and_its_sentence_use_the_users_names(heading, parameter):
    puzzle = puzzle_of(lambda n: 17 * n + 40, range(3, 60, 5))
    (best,) = candidates(puzzle.model_copy(update={"input_name": heading, "output_name": "price"}))
    assert f"def solve({parameter}):" in best.source
    assert load(best.source)(100) == 1740
    assert best.explanation == f"price is {heading} × 17 + 40."
