"""Constants: those that the enumerator may use, and the roundest number that meets a constraint."""

import math
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from functools import lru_cache

from engine.values import Json, raised_type

NUMBERS = (0, 1, 2, 3, 4, 5, 10, 100, 6, 7, 8, 9, 60, 1000, 12, 24)
# Sizes that things are counted in, tried as divisors of the input's numbers.
UNITS = (5, 7, 10, 12, 15, 20, 24, 25, 30, 50, 60, 100, 250, 360, 365, 500, 1000, 1024, 1440, 3600, 86400)
MAX_MARKS = 5
NUMBER_FORMATS = (
    ".2f",
    ".1f",
    ".0f",
    "02d",
    ",",
    ",.2f",
    "b",
    "x",
    "X",
    "o",
    "03d",
    "04d",
    "05d",
    "08b",
    "02x",
)


@dataclass(frozen=True)
class Literals:
    """What the examples suggest to the enumerator."""

    types: frozenset[str]  # `float` if the examples hold any; `str` if the outputs do
    marks: tuple[str, ...]  # punctuation in the inputs
    glues: tuple[str, ...]  # punctuation in the outputs
    wording: str  # all the text of the outputs, in lower case

    def are_labels(self, values: list[Json]) -> bool:
        """Whether a column of a few texts only names choices, and leaves no trace in the outputs."""
        texts = {value.lower() for value in values if isinstance(value, str)}
        return any(len(text) > 1 for text in texts) and not all(text in self.wording for text in texts)

    @staticmethod
    def of(inputs: list[Json], outputs: list[Json]) -> "Literals":
        given, wanted = list(scalars(inputs)), list(scalars(outputs))
        types = {"float" for value in given + wanted if isinstance(value, float)}
        types |= {"str" for value in wanted if isinstance(value, str)}
        if any(isinstance(value, str) and "." in value for value in wanted):
            types.add("float")
        wording = " ".join(dict.fromkeys(value.lower() for value in wanted if isinstance(value, str)))
        return Literals(frozenset(types), _punctuation(given), _punctuation(wanted), wording)

    def by_slot(self) -> Iterator[tuple[Json, list[str]]]:
        """Each constant with the argument slots that it may fill."""
        for number in NUMBERS:
            yield number, ["num", "int", "plain"] + ["count"] * (number <= 12)
        for number in (-1, -2):
            yield number, ["count"]
        for text in dict.fromkeys(("", *self.marks, *self.glues)):
            slots = ["mark", "text"] * (text in self.marks) + ["glue"] * (text in ("", " ", *self.glues))
            yield text, slots
        for spec in NUMBER_FORMATS:
            yield spec, ["spec"]


def scalars(value: Json) -> Iterator[Json]:
    """The numbers, texts, booleans and nulls anywhere inside `value`."""
    if not isinstance(value, list | dict):
        yield value
    elif raised_type(value) is None:
        for item in value.values() if isinstance(value, dict) else value:
            yield from scalars(item)


def _punctuation(values: list[Json]) -> tuple[str, ...]:
    counts: Counter[str] = Counter()
    for text in values:
        if isinstance(text, str):
            counts.update(sorted({char for char in text if not char.isalnum()}))
            counts.update(mark for mark in (", ",) if mark in text)
    return tuple(mark for mark, _ in counts.most_common(MAX_MARKS))


@lru_cache(maxsize=16384, typed=True)
def tidy(number: float) -> int | float:
    """`number` without the noise of floating point, and as an integer if it is whole."""
    number = float(f"{number:.12g}")
    return int(number) if number.is_integer() and abs(number) < 1e15 else number


@lru_cache(maxsize=16384, typed=True)
def roundest(low: float, high: float) -> int | float:
    """The roundest number from `low` to `high` inclusive; of several as round, the most central."""
    if low <= 0 <= high:
        return 0
    middle = (low + high) / 2
    top = math.floor(math.log10(max(abs(low), abs(high))))
    for exponent in range(top, top - 12, -1):
        for unit in (10.0**exponent, 10.0**exponent / 2):
            nearest = tidy(round(middle / unit) * unit)
            if low <= nearest <= high:
                return nearest
    return float(middle)


def roundest_date(low: float, high: float) -> str:
    """After the day number `low`, and up to `high`: the start of a year, a quarter or a month if possible."""
    days = map(date.fromordinal, range(int(high), int(low), -1))
    return min(days, key=lambda day: (day.day > 1, day.month > 1, day.month % 3 != 1)).isoformat()
