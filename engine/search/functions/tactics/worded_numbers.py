"""Outputs that differ only in their numbers. Each is a goal of its own, or together they are one amount."""

import re
from collections.abc import Iterator

from engine.search.functions.attempt import Attempt
from engine.search.functions.goal import Goal
from engine.search.functions.language.expressions import Expr, call, const
from engine.search.functions.text.assembly import joined
from engine.search.functions.text.columns import Column, Step, result_of
from engine.search.functions.text.numerals import styles

MAX_NUMBERS = 4
UNITS = (12, 14, 16, 24, 60)  # inches, pounds, ounces, hours and minutes in the next larger unit
LEAST_FILLED = 0.75  # of a unit, by the largest remainder
NUMBER = re.compile(r"((?:(?<![\w-])[-+])?(?:\d{1,3}(?:,\d{3})+(?:\.\d+)?|\d{1,15}(?:\.\d+)?))")


def numbers_in_wording(attempt: Attempt) -> Iterator[Expr]:
    rows = [NUMBER.split(text) for text in attempt.goal.values]
    if len({tuple(row[::2]) for row in rows}) > 1 or not 1 <= len(rows[0]) // 2 <= MAX_NUMBERS:
        return
    columns = [list(texts) for texts in zip(*(row[1::2] for row in rows))]
    values = [[(float if "." in t else int)(t.replace(",", "")) for t in texts] for texts in columns]
    if all(ways := list(map(_style, columns, values))):
        for solve in (_as_one_amount, _one_by_one):
            if numbers := solve(attempt, columns, values):
                written = (Column(number, [], links=style).expr for number, style in zip(numbers, ways))
                parts = [part for pair in zip(map(const, rows[0][::2]), written) for part in pair]
                yield joined([*parts, const(rows[0][-1])])
                return


def _style(texts: list[str], values: list[float]) -> Step:
    # Where a fixed count of decimals would do too, it is the likelier: the next result may have more.
    is_whole = not any("." in text for text in texts)
    ways = sorted(styles(texts), key=lambda style: not is_whole and "." not in str(style[0].args))
    return next((style for style in ways if [result_of(style, value) for value in values] == texts), ())


def _one_by_one(attempt: Attempt, columns: list[list[str]], values: list[list[float]]) -> list[Expr]:
    numbers: list[Expr] = []
    for texts, wanted in zip(columns, values):
        places = {len(text.partition(".")[2]) for text in texts}
        slack = 0.5 * 10.0 ** -max(places) if len(places) == 1 and max(places) else 0.0
        if not (found := attempt.solve(Goal(attempt.goal.rows, list(wanted)).within(slack))):
            return []
        numbers.append(found[0])
    return numbers


def _as_one_amount(attempt: Attempt, _: list[list[str]], values: list[list[float]]) -> list[Expr]:
    """Feet and inches, or hours, minutes and seconds: their total is the goal."""
    totals, units = values[0], list[int]()
    for smaller in values[1:]:
        unit = next((unit for unit in UNITS if LEAST_FILLED * unit <= max(smaller) < unit), 0)
        if not unit or min(smaller) < 0 or float in map(type, (*totals, *smaller)):
            return []
        totals, units = [unit * a + b for a, b in zip(totals, smaller)], [*units, unit]
    for total in attempt.solve(Goal(attempt.goal.rows, list(totals)))[:1] if units else ():
        parts, size = [], 1
        for unit in reversed(units):
            count = call("floor_divide", total, const(size)) if size > 1 else total
            parts.append(call("modulo", count, const(unit)))
            size *= unit
        return [call("floor_divide", total, const(size)), *reversed(parts)]
    return []
