"""Rules of the office and the lab that are too long to enumerate, and so are deduced."""

import calendar
import math
import re
from bisect import bisect
from datetime import date, datetime, timedelta
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.search.functions.goal import matches
from engine.search.functions.language.operations.dates import add_working_days, working_days
from engine.search.functions.language.operations.numerals import column_letters, column_number
from tests.support.function_search import candidates, load, puzzle_of

day = date.fromisoformat
POINTS = {"gold": 7.5, "silver": 4, "bronze": 2.25, "none": 0.5}
ALARMS = ["door", "smoke", "frost", "leak", "power"]


def some_day(rng):
    return (date(2001, 1, 1) + timedelta(rng.randrange(9000))).isoformat()


def periods(longest):
    def draw(rng):
        start = some_day(rng)
        return {"from": start, "to": (day(start) + timedelta(rng.randrange(longest))).isoformat()}

    return draw


def service_bonus(x):
    start, end = day(x["from"]), day(x["to"])
    return 50 * (end.year - start.year - (x["to"][5:] < x["from"][5:]))


def nights_on_weekdays(x):
    start = day(x["from"])
    return sum((start + timedelta(n)).weekday() < 5 for n in range((day(x["to"]) - start).days))


def clock(rng):
    return f"{rng.randrange(24):02}:{rng.randrange(60):02}"


def minutes_on_duty(x):
    on, off = (datetime.strptime(x[key], "%H:%M") for key in ("on", "off"))
    return (off - on).seconds // 60


def in_five_working_days(text):
    following = (day(text) + timedelta(n) for n in range(1, 10))
    return [each for each in following if each.weekday() < 5][4].isoformat()


def tax_year(text):
    start = day(text).year - (day(text).month < 7)
    return f"{start}/{(start + 1) % 100:02}"


def used_share(x):
    when = day(x["leaves"])
    return round(x["fee"] * when.day / calendar.monthrange(when.year, when.month)[1], 2)


def release(rng):
    return ".".join(str(rng.choice((0, 2, 9, 10, 12))) for _ in range(3))


def medals(rng):
    return rng.choices(list(POINTS), k=rng.randint(1, 6))


def places(rng):
    return {key: round(rng.uniform(-70, 70), 3) for key in ("a_east", "a_north", "b_east", "b_north")}


def miles(x):
    a, b, turn = map(math.radians, (x["a_north"], x["b_north"], x["a_east"] - x["b_east"]))
    return round(3959 * math.acos(math.sin(a) * math.sin(b) + math.cos(a) * math.cos(b) * math.cos(turn)), 1)


def problems(x):
    tests = {"hot": x["heat"] > 60, "idle": x["load"] == 0, "over": x["load"] > x["heat"]}
    return [name for name in tests if tests[name]]


def numbers(rng):
    return [rng.randint(1, 9) for _ in range(rng.randint(2, 6))]


def fields(**ranges):
    return lambda rng: {name: rng.randint(*ends) for name, ends in ranges.items()}


RULES = {
    "whole years": (service_bonus, periods(9000)),
    "working days": (nights_on_weekdays, periods(40)),
    "past midnight": (minutes_on_duty, lambda rng: {"on": clock(rng), "off": clock(rng)}),
    "working-day term": (in_five_working_days, some_day),
    "next weekday": (lambda t: (day(t) + timedelta((1 - day(t).weekday()) % 7 + 1)).isoformat(), some_day),
    "fiscal year": (tax_year, some_day),
    "share of a month": (used_share, lambda rng: {"leaves": some_day(rng), "fee": rng.randint(20, 900)}),
    "versions": (
        lambda x: [*map(int, x["ours"].split("."))] >= [*map(int, x["needs"].split("."))],
        lambda rng: {"ours": release(rng), "needs": release(rng)},
    ),
    "serial number": (
        lambda code: f"PO{int(code[2:]) + 1:0{len(code) - 2}}",
        lambda rng: f"PO{rng.randrange(300):0{rng.randint(3, 6)}}",
    ),
    "total of values": (lambda won: 12 + sum(map(POINTS.get, won)), medals),
    "mean of values": (lambda won: round(sum(map(POINTS.get, won)) / len(won), 2), medals),
    "present value": (
        lambda x: round(sum(c / (1 + x["percent"] / 100) ** n for n, c in enumerate(x["cash"], 1)), 2),
        lambda rng: {"percent": rng.randint(1, 12), "cash": [90 * n for n in numbers(rng)]},
    ),
    "distance": (miles, places),
    "bits": (lambda n: [name for k, name in enumerate(ALARMS) if n >> k & 1], lambda rng: rng.randrange(256)),
    "warnings": (problems, lambda rng: {"heat": 5 * rng.randint(4, 20), "load": 20 * rng.randint(0, 5)}),
    "mixed units": (
        lambda g: "{} lb {} oz".format(*divmod(round(g / 28.35), 16)),
        lambda r: r.randint(30, 5000),
    ),
    "free items": (
        lambda x: round((x["count"] - x["count"] // 4) * x["price"], 2),
        lambda rng: {"count": rng.randint(1, 30), "price": rng.randint(99, 2999) / 100},
    ),
    "mask": (lambda x: 2 ** (x["high"] - x["low"]) - 1, fields(low=(0, 8), high=(9, 31))),
    "overlap": (
        lambda x: max(0, min(x["b"], x["d"]) - max(x["a"], x["c"])),
        fields(a=(0, 50), b=(30, 90), c=(0, 70), d=(20, 90)),
    ),
    "rank": (lambda scores: [1 + sum(other < own for other in scores) for own in scores], numbers),
    "list in words": (
        lambda won: " or ".join(filter(None, (", ".join(won[:-1]), won[-1]))),
        lambda rng: ["".join(rng.choices("abcdefg", k=4)) for _ in range(rng.randint(2, 6))],
    ),
    "weighted mark": (
        lambda x: ["fail", "pass", "merit", "honours"][bisect([125, 175, 225], x["oral"] + 3 * x["paper"])],
        fields(oral=(10, 70), paper=(15, 70), seat=(1, 99)),
    ),
    "classes of a ratio": (
        lambda x: ["safe", "watch", "stop"][bisect([2, 4], x["owed"] / (x["cash"] + x["stock"]))],
        fields(owed=(5, 90), cash=(1, 15), stock=(1, 15)),
    ),
    "points": (
        lambda x: 2 * (x["age"] >= 70) + (x["pulse"] > 100) + 3 * (x["score"] < 4),
        lambda rng: {
            "age": 5 * rng.randint(8, 18),
            "pulse": 10 * rng.randint(6, 13),
            "score": rng.randint(1, 7),
        },
    ),
    "streak": (lambda days: max(map(len, "".join("xo"[n > 3] for n in days).split("x"))), numbers),
    "trimmed total": (lambda marks: sum(sorted(marks)[2:]), lambda rng: numbers(rng) + numbers(rng)),
    "beyond a limit": (
        lambda days: sum(max(0, hours - 7.5) for hours in days),
        lambda rng: [rng.randint(20, 44) / 4 for _ in range(rng.randint(3, 7))],
    ),
    "regrouped code": (
        lambda code: " ".join(re.findall(".{1,4}", re.sub("[ -]", "", code).upper())),
        lambda rng: "x" + "".join(rng.choices("abcDEF12345 -", k=rng.randint(12, 24))),
    ),
    "wrapping counter": (lambda x: (x["now"] - x["then"]) % 65536, fields(now=(0, 65535), then=(0, 65535))),
    "capped doubling": (
        lambda x: min(5000, x["wait"] * 2 ** x["tries"]),
        fields(wait=(10, 90), tries=(0, 9)),
    ),
    "compass": (lambda degrees: "NESWN"[round(degrees / 90)], lambda rng: round(rng.uniform(0, 360), 1)),
}


@pytest.mark.parametrize("name", RULES)
def test_the_rule_is_found_and_holds_on_new_inputs(name):
    (rule, draw), rng = RULES[name], Random(name)
    (best,) = candidates(puzzle_of(rule, [draw(rng) for _ in range(120)]), "normal")
    solve, fresh = load(best.source), [draw(rng) for _ in range(100)]
    assert [value for value in fresh if not matches(rule(value), solve(value))] == [], best.source


def test_a_threshold_is_mended_by_rows_that_the_first_sample_lacked():
    def shortened(text):
        return text if len(text) <= 24 else text[:21] + "..."

    rng = Random(0)
    texts = ["".join(rng.choices("abcde fghij", k=rng.randint(3, 60))) for _ in range(200)]
    (best,) = candidates(puzzle_of(shortened, texts), "normal")
    assert list(map(load(best.source), texts)) == list(map(shortened, texts))


@given(st.dates(max_value=date(9000, 1, 1)), st.integers(-3, 60))
def test_working_days_are_counted_with_both_ends(first, length):
    first = max(first, date(2, 1, 1))
    days = [first + timedelta(n) for n in range(length + 1)]
    assert working_days(first, first + timedelta(length)) == sum(each.weekday() < 5 for each in days)


@given(st.dates(max_value=date(9000, 1, 1)), st.integers(1, 60))
def test_adding_working_days_ends_on_the_last_of_them(start, days):
    end = add_working_days(start, days)
    assert (end.weekday() < 5, working_days(start + timedelta(1), end)) == (True, days)


@given(st.integers(1, 10**12))
def test_spreadsheet_columns_are_read_as_they_are_written(number):
    assert list(map(column_letters, (1, 26, 27, 702, 703))) == ["A", "Z", "AA", "ZZ", "AAA"]
    assert column_number(column_letters(number)) == number
