"""Examples as a reader found them, however they were written down."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from datetime import date, timedelta
from functools import cached_property

from engine.domain.numbers import Dates
from engine.errors import UserError
from engine.quoting import brief
from engine.tasks.reading import ColumnReading, SetAside
from engine.values import Json, canonical

INPUT_NAMES = ("input", "inputs", "in")
OUTPUT_NAMES = ("output", "outputs", "out", "expected", "expected_output", "result", "answer")
REMARK_NAMES = ("id", "name", "note", "notes", "comment", "comments", "description")
_DATE_NAME = re.compile(r"date|day|due|start|end|from|until|when|period|month|created|issued|paid|expir")
_SERIALS = range(25_569, 54_789)  # of the years 1970 to 2049
_SERIAL_ZERO = date(1899, 12, 30)
_TYPES = {
    bool: "true or false",
    int: "integers",
    float: "numbers",
    str: "text",
    list: "lists",
    dict: "objects",
}


@dataclass(frozen=True)
class Case:
    place: str
    input: Json
    output: Json = None
    answered: bool = True
    line: int = 0  # in a table

    @cached_property
    def key(self) -> str:
        """The same for equal inputs."""
        return canonical(self.input)


@dataclass
class Cases:
    train: list[Case] = field(default_factory=list)
    test: list[Case] = field(default_factory=list)  # empty if the file gives no split
    may_be_grids: bool = True
    input_name: str = ""
    output_name: str = ""
    source: str = ""
    columns: list[ColumnReading] = field(default_factory=list)
    skipped: list[SetAside] = field(default_factory=list)  # rows that were never examples, such as titles
    faults: list[SetAside] = field(default_factory=list)  # rows that should have been
    notes: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)

    def add(self, case: Case, split: Json = "train") -> None:
        word = str(split).strip().lower()
        if word not in ("train", "test"):
            raise UserError(
                f"{case.place}: the split is {brief(split)}, but must be train or test "
                "(or give --ignore-column split)"
            )
        (self.train if word == "train" else self.test).append(case)


def word(title: str) -> str:
    """A column's name without what two people would type differently."""
    return re.sub(r"[\s-]+", "_", title.strip().lower())


def sides(cases: list[Case]) -> list[tuple[str, Json]]:
    """Every input and known output, with its place."""
    return [
        (f"{case.place}, {side}", value)
        for case in cases
        for side, value in (("input", case.input), ("output", case.output))[: 1 + case.answered]
    ]


def date_serials(name: str, values: Sequence[Json]) -> str:
    """A warning about what a spreadsheet leaves of dates that have lost their format; or nothing."""
    others = [value for value in values if value is not None and not Dates().contains(value)]
    is_dated = len(others) < len(values) - values.count(None) or any(
        map(_DATE_NAME.match, word(name).split("_"))
    )
    days = (str(value).partition(".")[0] for value in others)
    if not (
        others and is_dated and all(re.fullmatch("[0-9]{5}", day) and int(day) in _SERIALS for day in days)
    ):
        return ""
    meant = _SERIAL_ZERO + timedelta(int(str(others[0])[:5]))
    return (
        f"in {brief(name)}, {others[0]} is not read as a date; if it is a spreadsheet's number for {meant}, "
        "format the cells as dates and save again"
    )


def type_words(values: Iterable[Json]) -> str:
    known = [value for value in values if value is not None]
    if known and all(map(Dates().contains, known)):
        return "dates"
    words = dict.fromkeys(_TYPES[type(value)] for value in known)
    return " or ".join(word for word in words if word != "integers" or "numbers" not in words) or "null"
