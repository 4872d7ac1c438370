"""Business rules come back right to the cent, with the numbers that their authors wrote."""

import math
from decimal import ROUND_DOWN, ROUND_HALF_EVEN, ROUND_UP
from decimal import Decimal as D
from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.puzzle import Example
from engine.search.functions.decimals import in_decimals
from engine.search.functions.language.expressions import INPUT, call, const
from engine.search.functions.language.render import render
from engine.search.functions.relevance import by_relevance
from tests.support.function_search import load
from tests.support.numeric_rules import among, between, cents, exact, examples, recovered

PRICE = between(1, 400)


def overtime(hours, pay):
    return cents(exact(pay) * (exact(hours) + max(exact(hours) - 38, 0) * D("0.25")))


def royalty(sales):
    sales = exact(sales)
    tiers = min(sales, 5000) * D("0.06") + max(min(sales, 12000) - 5000, 0) * D("0.09")
    return cents(tiers + max(sales - 12000, 0) * D("0.11"))


def delivery(kg, area, rush):
    fee, rate = {"city": (3, "0.45"), "coast": (5, "0.7"), "hills": (9, "1.15")}[area]
    return cents((fee + math.ceil(kg / 5) * D(rate)) * (D("1.4") if rush else 1))


# The rule, its columns, and what its source must show.
TARIFFS = {
    "overtime": (
        overtime,
        {"hours": among(*(n / 4 for n in range(60, 240))), "pay": between(11, 60)},
        '"1.25"',
    ),
    "tiers": (royalty, between(100, 20000), 'Decimal("0.09")'),
    "started units": (
        delivery,
        {"kg": between(1, 60, 1), "area": among("city", "coast", "hills"), "rush": among(False, True)},
        "math.ceil(kg / 5)",
    ),
    "minimum and cap": (lambda a: cents(min(max(exact(a) * D("0.0125"), 1), 4)), PRICE, 'Decimal("0.0125")'),
    "half even": (
        lambda a: cents(exact(a) * D("0.15"), ROUND_HALF_EVEN),
        between(1, 400, 1),
        "ROUND_HALF_EVEN",
    ),
    "down": (lambda a: cents(exact(a) * D("0.037"), ROUND_DOWN), PRICE, "ROUND_DOWN"),
    "up": (lambda a: cents(exact(a) * D("0.021") + 2, ROUND_UP), PRICE, "ROUND_UP"),
    "on a line": (
        lambda n, each: n * cents(exact(each) * D("0.88")),
        {"n": between(2, 15, 0), "each": PRICE},
        '"0.88"',
    ),
    "brackets": (
        lambda n, each: cents(n * exact(each) * (1 if n < 5 else D("0.93") if n < 12 else D("0.86"))),
        {"n": between(1, 20, 0), "each": PRICE},
        "n < 12",
    ),
    "taxes rounded apart": (
        lambda net: cents(exact(net) * D("0.045")) + cents(exact(net) * D("0.02375")),
        PRICE,
        '"0.02375"',
    ),
    "capped discount": (lambda a: cents(exact(a) - min(exact(a) * D("0.15"), 35)), PRICE, "35)"),
    "binary ties": (lambda a: round(a * 1.05, 2), between(1, 400, 1), "round(x * 1.05, 2)"),
}


@pytest.mark.parametrize("name", TARIFFS)
@pytest.mark.usefixtures("numeric_tactics")
def test_a_tariff_holds_on_new_rows(name):
    rule, columns, shown = TARIFFS[name]
    best = recovered(rule, columns, 90)
    assert best.convincing
    assert shown in best.source


@pytest.mark.usefixtures("numeric_tactics")
def test_wrong_rows_are_named_and_leave_the_rule_alone():
    best = recovered(royalty, between(100, 20000), 90, wrong={7: 98765.43, 40: 0.0, 41: 512.1})
    assert best.exceptions == (7, 40, 41)


def test_the_last_of_hundreds_of_columns_counts_like_the_first():
    columns = {f"c{n:03}": between(1, 90) for n in range(200)}
    best = recovered(lambda c199, c150, **_: cents(exact(c199) * exact(c150) * D("0.4")), columns, 50)
    assert best.source.count('x["') == 2


@pytest.mark.parametrize(
    "rule",
    [
        lambda c07, c31, **_: c07 * c31,  # neither says anything alone
        lambda c07, c31, **_: c07 * 1000 + c31 / 100,
        lambda c07, c31, **_: f"{c31} of {c07}",
    ],
)
def test_the_columns_that_matter_come_first(rule):
    rows = examples(rule, {f"c{n:02}": between(-50, 50) for n in range(60)}, 120)
    rows[3] = Example(input=rows[3].input, output=rows[4].output)
    names, evident = by_relevance(rows)
    assert {"c07", "c31"} <= set(names[:evident])
    assert evident < 8


@settings(max_examples=60, derandomize=True, deadline=None, database=None)
@given(st.integers(0, 10**6), st.integers(1, 400), st.sampled_from([0.01, 0.05, 0.1, 1, 10]))
def test_decimals_round_ties_as_on_paper(hundredths, permille, unit):
    amount = call("larger", call("multiply", INPUT, const(permille / 1000)), const(3))
    expr = in_decimals(call("quantize_half_up", amount, const(unit)), lambda part: part == const(3))
    step = Fraction(str(unit))
    wanted = math.floor(max(Fraction(hundredths * permille, 10**5), 3) / step + Fraction(1, 2)) * step
    assert load(render(expr))(hundredths / 100) == float(wanted)
