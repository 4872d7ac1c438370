"""Examples as a reader found them, however they were written down."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field

from engine.domain.numbers import Dates
from engine.errors import UserError
from engine.quoting import brief
from engine.tasks.reading import ColumnReading, SetAside
from engine.values import Json

INPUT_NAMES = ("input", "inputs", "in")
OUTPUT_NAMES = ("output", "outputs", "out", "expected", "expected_output", "result", "answer")
REMARK_NAMES = ("id", "name", "note", "notes", "comment", "comments", "description")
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


def type_words(values: Iterable[Json]) -> str:
    known = [value for value in values if value is not None]
    if known and all(map(Dates().contains, known)):
        return "dates"
    words = dict.fromkeys(_TYPES[type(value)] for value in known)
    return " or ".join(word for word in words if word != "integers" or "numbers" not in words) or "null"
