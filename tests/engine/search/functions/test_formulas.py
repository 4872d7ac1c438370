"""Formulas come back in their own form, from exact, rounded or noisy outputs."""

import math
import re
from random import Random

import numpy as np
import pytest

from engine.puzzle import Example, Puzzle
from engine.search.functions.curves.algebra import flattened, simplified
from engine.search.functions.curves.model import (
    apply,
    number,
    places,
    power,
    product,
    replaced,
    total,
    values_of,
    variable,
)
from engine.search.functions.curves.rewrites import determined, other_functions, rearrangements
from engine.search.functions.curves.table import Column, bands, grid_of
from engine.search.functions.curves.tape import Tape
from engine.search.functions.language.expressions import var
from tests.support.function_search import candidates, load
from tests.support.numeric_rules import between, cents, exact, examples, recovered

SIZE = between(1, 9, 3)
PAIR = {"a": SIZE, "b": SIZE}
FORMULAS = {
    "pi": (lambda a, b: round(2 * math.pi**2 * a * b**2, 3), PAIR, "math.pi ** 2"),
    "significant digits": (lambda a, b: float(f"{3.2 * a**1.5 / b**3:.5g}"), PAIR, "round_significant("),
    "sum of ratios": (lambda a, b: 7 * a / b - 2.5 * b / a**2, PAIR, "2.5"),
    "saturation": (lambda a, b: 4.2 * a * b / (b + 1.7), PAIR, "b + 1.7"),
    "annuity": (lambda a, b: 900 * ((1 + a / 100) ** b - 1) / a, PAIR, "** b"),
    "one power in two terms": (lambda a, b: 9.1 - 2 * a + (0.4 * a - 7) * b**0.27, PAIR, "b ** 0.27"),
    "root by a count": (
        lambda a, b: (a ** (1 / b) - 1) * 100,
        {"a": SIZE, "b": between(2, 30, 0)},
        "(1 / b)",
    ),
    "decay": (lambda a, b: a * math.exp(-0.37 * b), PAIR, "math.exp("),
    "logarithm": (lambda a, b: round(20 * math.log10(a / b), 3), PAIR, "math.log10(a / b)"),
    "degrees": (
        lambda a, b: a * math.cos(math.radians(b)),
        {"a": SIZE, "b": between(1, 80)},
        "math.radians(b)",
    ),
}


@pytest.mark.parametrize("name", FORMULAS)
@pytest.mark.usefixtures("numeric_tactics")
def test_a_formula_holds_on_new_rows(name):
    rule, columns, shown = FORMULAS[name]
    best = recovered(rule, columns, 40)
    assert best.convincing
    assert shown in best.source


LOAN = {"loan": between(2000, 90000), "rate": between(2, 9), "count": between(1, 60, 0)}


def _payment(loan, rate, count):
    return cents(exact(loan) * rate / (1 - (1 + rate) ** -count))


INTEREST = {
    "weekly": (lambda loan, rate, count: _payment(loan, exact(rate) / 5200, 52 * count), "rate / 5200 + 1"),
    "fixed rate": (lambda loan, rate, count: _payment(loan, exact(0.0715) / 12, count), "0.0715"),
    "half-yearly": (
        lambda loan, rate, count: cents(exact(loan) * ((1 + exact(rate) / 200) ** count - 1)),
        "rate / 200 + 1",
    ),
    "daily for years": (
        lambda loan, rate, count: cents(exact(loan) * (1 + exact(rate) / 36500) ** (365 * count)),
        "rate / 36500 + 1",
    ),
}


@pytest.mark.parametrize("name", INTEREST)
@pytest.mark.usefixtures("numeric_tactics")
def test_interest_is_compounded_in_decimals(name):
    rule, shown = INTEREST[name]
    best = recovered(rule, LOAN, 40)
    assert best.convincing
    assert shown in best.source and "ROUND_HALF_UP" in best.source


@pytest.mark.usefixtures("numeric_tactics")
def test_measurements_get_the_form_and_the_size_of_their_error():
    rng = Random(3)
    rows = examples(lambda a, b: 6 * a**2 / math.sqrt(b) * rng.gauss(1, 0.02), PAIR, 40)
    (best,) = candidates(Puzzle(kind="value", examples=rows))
    assert load(best.source)({"a": 100, "b": 400}) == pytest.approx(3000, rel=0.01)
    assert 1.4 < float(re.search(r"([\d.]+)%", best.explanation)[1]) < 2.6


def test_a_nan_spoils_only_its_row():
    nan = {"$float": "nan"}
    rows = examples(lambda a, b: 1.7 * a / b, PAIR, 20)
    rows[5] = Example(input={"a": nan, "b": 2.0}, output=nan)
    (best,) = candidates(Puzzle(kind="value", examples=rows))
    assert load(best.source)({"a": 30, "b": 17}) == pytest.approx(3)


@pytest.mark.parametrize(
    ("outputs", "places", "digits", "unit"),
    [
        ([12.3, 4.56, 789.01, 3.0], 2, None, 0.01),
        ([0.001234, 12.34, 5678.0, 987600.0], None, 4, 0),
        ([n + 0.99 for n in range(3, 30)], 2, None, 1),
        ([math.sqrt(n) for n in range(2, 9)], None, None, 0),
    ],
)
def test_the_precision_of_the_outputs_is_read_from_them(outputs, places, digits, unit):
    grid = grid_of(np.array(outputs))
    assert (grid.places, grid.digits, grid.unit) == (places, digits, unit)


def random_model(rng, depth):
    def column(name):
        return variable(Column(var(name), np.random.default_rng(ord(name)).uniform(1, 3, 12)))

    def positive():
        return number(rng.uniform(0.3, 2))

    if not depth:
        key = bands(var("a"), column("a").column.values, (rng.choice((1.6, 2.2)),))
        return rng.choice([column("a"), column("b"), number(np.array([0.5, rng.uniform(1, 2)]), key)])
    first, second = random_model(rng, depth - 1), random_model(rng, depth - 1)
    return rng.choice(
        [
            total(product(positive(), first), second, positive()),
            product(positive(), first, power(second, rng.choice((1, -1, 2, 0.5)))),
            product(positive(), apply("larger", first, second)),
            apply("log", total(first, number(2))),
            apply("exp", product(number(-0.1), first)),
            total(apply("sin", total(first, positive())), number(2)),
        ]
    )


@pytest.mark.parametrize("seed", range(30))
def test_rewrites_keep_the_values(seed):
    model = random_model(Random(seed), 3)
    start = determined(model)
    others = [start, flattened(start)]
    for path, node in places(start):
        rewritten = (*rearrangements(node, is_formula=True), *other_functions(node))
        others += [determined(replaced(start, path, new)) for new in rewritten]
    for other in others:
        assert values_of(simplified(other)) == pytest.approx(values_of(model), rel=1e-9)


@pytest.mark.parametrize("seed", range(10))
def test_slopes_match_differences(seed):
    tape = Tape(random_model(Random(seed), 3), 12)
    slopes = tape.jacobian(tape.influences(tape.run(tape.numbers)))
    for line, step in zip(slopes, 1e-6 * np.eye(len(tape.numbers))[tape.free], strict=True):
        rise = tape.run(tape.numbers + step)[0] - tape.run(tape.numbers - step)[0]
        assert line == pytest.approx(rise / 2e-6, rel=1e-4, abs=1e-6)
