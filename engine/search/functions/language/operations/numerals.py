"""Ways to read and write a number, beyond those of `int`, `float` and `format`."""

import re
from decimal import ROUND_HALF_UP, Decimal

from engine.search.functions.language.primitive import Primitive as P


def ordinal_suffix(number: int) -> str:
    if number % 100 in (11, 12, 13):
        return "th"
    return {1: "st", 2: "nd", 3: "rd"}.get(number % 10, "th")


def roman_numeral(number: int) -> str:
    values = (1000, 900, 500, 400, 100, 90, 50, 40, 10, 9, 5, 4, 1)
    symbols = ("M", "CM", "D", "CD", "C", "XC", "L", "XL", "X", "IX", "V", "IV", "I")
    numeral = ""
    for value, symbol in zip(values, symbols):
        count, number = divmod(number, value)
        numeral += symbol * count
    return numeral


def from_roman(numeral: str) -> int:
    values = [{"I": 1, "V": 5, "X": 10, "L": 50, "C": 100, "D": 500, "M": 1000}[char] for char in numeral]
    return sum(-value if value < after else value for value, after in zip(values, [*values[1:], 0]))


def is_number(text: str) -> bool:
    try:
        float(text)
    except ValueError:
        return False
    return True


def in_base(number: int, base: int) -> str:
    digit = "0123456789abcdefghijklmnopqrstuvwxyz"[number % base]
    return digit if number < base else in_base(number // base, base) + digit


def column_letters(number: int) -> str:
    before, last = divmod(number - 1, 26)
    return (column_letters(before) if before else "") + chr(ord("A") + last)


def column_number(letters: str) -> int:
    return sum((ord(char) - ord("A") + 1) * 26**place for place, char in enumerate(reversed(letters)))


PRIMITIVES = (
    P("column_letters", "column_letters({0})", "the name of spreadsheet column {0}", "", 4, "0 < {0} < 1e18"),
    P(
        "column_number",
        "column_number({0})",
        "the number of spreadsheet column {0}",
        cost=4,
        when="len({0}) < 12 and {0}.isalpha() and {0}.isupper()",
        noun="number",
    ),
    P("ungrouped", '{0}.replace(",", "")', "{0} without its commas", noun="digits"),
    P("parse_in_base", "int({0}, {1})", "{0} read in base {1}", when="len({0}) < 200", noun="number"),
    P("from_roman", "from_roman({0})", "the Roman numeral {0}", cost=4, noun="number"),
    P(
        "matched_number",
        "sum(map(int, re.findall({1}, {0})))",
        "the number in {0} that matches {1}, or 0",
        when="len({0}) <= 2000",
        noun="amount",
    ),
    P("ordinal_suffix", "ordinal_suffix({0})", "the ordinal ending of {0}", cost=3, noun="suffix"),
    P("roman_numeral", "roman_numeral({0})", "{0} in Roman numerals", cost=4, when="0 <= {0} < 10_000"),
    P("in_base", "in_base({0}, {1})", "{0} in base {1}", cost=3, when="0 <= {0} < 1e30 and 2 <= {1} <= 36"),
    P(
        "quantize",
        "Decimal(str({0})).quantize(Decimal({1}), ROUND_HALF_UP)",
        "{0} rounded half up to {1}",
        noun="rounded",
    ),
    P("floor_to", "{0} // {1} * {1}", "{0} rounded down to a multiple of {1}", cost=2, noun="low"),
    P("ceil_to", "-(-{0} // {1}) * {1}", "{0} rounded up to a multiple of {1}", cost=3, noun="high"),
    P("nearest_to", "int({0} / {1} + 0.5) * {1}", "{0} to the nearest {1}", cost=2, noun="rounded"),
    P("is_number", "is_number({0})", "{0} can be read as a number", "str", 4),
)
