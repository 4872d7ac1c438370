"""How a file of examples was read, for a person to check before a hunt."""

from typing import Literal

from engine.quoting import brief, count
from engine.values import Frozen, Json

Role = Literal["input", "output", "split", "ignored"]

_MOST_LISTED = 30  # columns, and rows that were set aside
_VALUE_WIDTH = 90


class ColumnReading(Frozen):
    name: str
    role: Role
    type: str = ""  # in words, such as "integers"; empty where the column is not used
    remark: str = ""  # what became of its cells, if they are not plainly their values


class RowReading(Frozen):
    place: str
    input: Json
    output: Json


class SetAside(Frozen):
    place: str  # such as "line 19"
    reason: str


class Reading(Frozen):
    source: str = ""  # such as 'the sheet "Fees"'
    columns: tuple[ColumnReading, ...] = ()
    examples: int = 0
    tests: int = 0
    repeats: int = 0  # rows that equal another, and count once
    samples: tuple[RowReading, ...] = ()  # of the examples, never of the tests
    set_aside: tuple[SetAside, ...] = ()
    notes: tuple[str, ...] = ()

    def describe(self) -> list[str]:
        """A summary, then indented details."""
        counts = [count(self.examples, "example"), count(self.tests, "held-out test")]
        counts += [f"{count(self.repeats, 'repeated row')} counted once"] if self.repeats else []
        counts += [f"{count(len(self.set_aside), 'row')} set aside"] if self.set_aside else []
        details = [
            *_shortened([_column_line(column) for column in self._columns_to_show()], "columns"),
            *(
                f"{row.place}: {brief(row.input, _VALUE_WIDTH)} -> {brief(row.output, _VALUE_WIDTH)}"
                for row in self.samples
            ),
            *_shortened([f"set aside {row.place}: {row.reason}" for row in self.set_aside], "rows"),
            *self.notes,
        ]
        summary = f"read {self.source + ' ' if self.source else ''}as {', '.join(counts)}"
        return [summary, *(f"  {line}" for line in details)]

    def _columns_to_show(self) -> list[ColumnReading]:
        """In a very wide table, the plain inputs come last, where the list is cut."""
        if len(self.columns) <= _MOST_LISTED:
            return list(self.columns)
        return sorted(self.columns, key=lambda column: column.role == "input" and not column.remark)


def _column_line(column: ColumnReading) -> str:
    about = "; ".join(filter(None, (column.type, column.remark)))
    return f"{column.role:<7} {brief(column.name)}" + (f": {about}" if about else "")


def _shortened(lines: list[str], things: str) -> list[str]:
    more = len(lines) - _MOST_LISTED
    return lines[:_MOST_LISTED] + [f"and {more:,} more {things}; --dry-run --json lists all"] * (more > 0)
