"""Rows of cells, whatever file they came from."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from engine.errors import UserError
from engine.quoting import brief
from engine.tasks.readers.json_text import check_count

MOST_COLUMNS = 1000
MOST_CELL_LENGTH = 131_072  # the csv module's own limit
_SPARE_ROWS = 200  # titles and headers, which are no examples


class StoredNumber(str):
    """A number that the file holds as one, so that its point cannot be a thousands separator."""


class Null(str):
    """A database's NULL, which is not the empty string."""


class Row(NamedTuple):
    line: int
    cells: list[str]
    after_blank: bool = False  # whether a blank row stands right above it

    @property
    def filled(self) -> list[str]:
        return [cell for cell in self.cells if cell.strip()]


@dataclass
class Sheet:
    source: str  # in words
    delimiter: str = ""  # empty for a workbook or a database, whose cells have types
    rows: list[Row] = field(default_factory=list)  # none is blank
    first_column: int = 1  # the file's own number for it: a workbook's rows leave out the empty margin
    titled: bool = False  # whether the first row is known to be the header
    notes: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)


def number_cell(number: float) -> str:
    return StoredNumber(repr(number)) if math.isfinite(number) else repr(number)


def check_rows(rows: int) -> None:
    check_count(rows - _SPARE_ROWS)


def check_columns(columns: int, line: int) -> None:
    if columns > MOST_COLUMNS:
        raise UserError(f"line {line}: has more than the limit of {MOST_COLUMNS:,} columns")


def chosen(name: str, names: Sequence[str], thing: str) -> str:
    """The one of `names` that a person means by `name`."""
    found = [other for other in names if other.strip().lower() == name.strip().lower()]
    if not found:
        raise UserError(f"has no {thing} {brief(name)}; it has {quoted(names)}")
    return found[0]


def quoted(names: Sequence[str], most: int = 30) -> str:
    return ", ".join(map(brief, names[:most])) + (", …" if names[most:] else "")
