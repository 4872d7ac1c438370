"""From the text of a table's cells to values. A column has one type, and no number is guessed at."""

import ast
import json
import re
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

from engine.errors import UserError
from engine.quoting import brief
from engine.tasks.readers.json_text import checked
from engine.values import Json
from sandbox.plain import to_plain

_MISSING = ("", "na", "n/a", "#n/a", "null", "none", "nan", "-", "–", "—")
_BOOLEANS = {"true": True, "false": False}
_SIGNS = "$€£¥"
_CURRENCY = re.compile(rf"^([+-]?)[{_SIGNS}]\s?|\s?[{_SIGNS}]$")
_NUMBERS = {
    mark: re.compile(
        rf"[+-]?(?=[{mark}]?\d)(0|[1-9]\d*|[1-9]\d{{0,2}}([{groups}]\d{{3}})+|)([{mark}]\d*)?([eE][+-]?\d+)?",
        re.ASCII,
    )
    for mark, groups in ((".", ",'’ \u00a0\u202f"), (",", ".'’ \u00a0\u202f"))
}
_SLIP_SHARE = 0.2
_LOCAL_DATE = re.compile(r"\d\d?[./ -](\d\d?|[A-Za-z]{3,9})[./ -]\d{2,4}|\d{4}[./]\d\d?[./]\d\d?")


@dataclass(frozen=True)
class Column:
    name: str
    lines: list[int]
    cells: list[str]

    def place(self, index: int) -> str:
        return f"line {self.lines[index]}, column {brief(self.name)}"

    @cached_property
    def filled(self) -> dict[int, str]:
        return {i: cell.strip() for i, cell in enumerate(self.cells) if cell.strip().lower() not in _MISSING}

    @cached_property
    def readings(self) -> dict[str, dict[str, int | float]]:
        return {text: _readings(text) for text in set(self.filled.values())}

    @cached_property
    def decimal_marks(self) -> set[str]:
        """Those that the column proves to be in use, if it holds numbers."""
        readings = self.readings.values()
        return {mark for one in readings if len(one) == 1 for mark in one} if all(readings) else set()


def is_data(cell: str) -> bool:
    """Whether `cell` is something that a header would not be."""
    text = cell.strip()
    return bool(_readings(text)) or text.lower() in _BOOLEANS or text.startswith(("[", "{"))


def read_column(column: Column, table_marks: set[str], delimiter: str) -> list[Json]:
    if _all_are(column, column.readings.get, "numbers"):
        values = _numbers(column, column.decimal_marks or table_marks, delimiter)
    elif _all_are(column, lambda text: text.lower() in _BOOLEANS, "true or false"):
        values = {index: _BOOLEANS[text.lower()] for index, text in column.filled.items()}
    elif _all_are(column, lambda text: _literal(text) is not None, "lists, objects or quoted strings"):
        values = {i: checked(_literal(text), column.place(i)) for i, text in column.filled.items()}
    else:
        return list(column.cells)
    return [values.get(index) for index in range(len(column.cells))]


def doubts(column: Column, values: list[Json]) -> list[str]:
    """Warnings about cells that were taken at their word, though they may have been meant otherwise."""
    checks: dict[str, Callable[[Json], object]] = {
        "is read as null": lambda value: value is None,
        "keeps its outer spaces": lambda value: isinstance(value, str) and value != value.strip(),
        "stays text as written, not a date": lambda value: (
            isinstance(value, str) and _LOCAL_DATE.fullmatch(value)
        ),
    }
    found = []
    for outcome, applies in checks.items():
        if rows := [index for index, value in enumerate(values) if applies(value)]:
            more = f" (and {len(rows) - 1} more like it)" if rows[1:] else ""
            found.append(f"{column.place(rows[0])}: {brief(column.cells[rows[0]], 30)} {outcome}{more}")
    signs = {sign for text in column.filled.values() for sign in _SIGNS if sign in text}
    if len(signs) > 1 and all(column.readings.values()):
        found.append(
            f"column {brief(column.name)} mixes {' and '.join(sorted(signs))}, and the signs are dropped"
        )
    return found


def _all_are(column: Column, test: Callable[[str], object], kind: str) -> bool:
    """Whether all cells pass `test`. If nearly all do, the rest are more likely slips than text."""
    filled = column.filled
    odd = [index for index, text in filled.items() if not test(text)]
    few = len(odd) <= _SLIP_SHARE * len(filled) or (len(odd) == 1 and len(filled) >= 4)
    # Codes such as 00501 are text, and so are their neighbours without a leading zero.
    if odd and few and not filled[odd[0]].isdigit():
        raise UserError(
            f"{column.place(odd[0])}: {brief(filled[odd[0]], 30)} stands among {kind}; "
            "correct it, or use JSON Lines for a column of mixed types"
        )
    return bool(filled) and not odd


def _numbers(column: Column, marks: set[str], delimiter: str) -> dict[int, Json]:
    values = {}
    for index, text in column.filled.items():
        readings = column.readings[text]
        if len(marks) == 1 and (mark := next(iter(marks))) in readings:
            values[index] = readings[mark]
        elif len(set(readings.values())) == 1:
            values[index] = next(iter(readings.values()))
        elif "," not in text and delimiter != ";" and not marks:
            values[index] = readings["."]
        else:
            raise UserError(
                f"{column.place(index)}: {text} could be {readings['.']} or {readings[',']}; "
                "write it without a thousands separator, or with another number of decimals"
            )
    # Spreadsheets write 3.0 as 3, and pandas writes 3 as 3.0, so the values decide and not their spelling.
    kind = float if any(value % 1 for value in values.values()) else int
    return {index: kind(value) if abs(value) < 2**53 else to_plain(value) for index, value in values.items()}


def _readings(text: str) -> dict[str, int | float]:
    """The number that `text` is under each decimal mark that fits it."""
    if text.isascii() and text.isdigit() and text[0] != "0" and len(text) < 100:
        return dict.fromkeys(_NUMBERS, int(text))  # the usual case, several times faster
    text = _CURRENCY.sub(r"\1", text.replace("−", "-"))
    readings: dict[str, int | float] = {}
    for mark, pattern in _NUMBERS.items():
        if len(text) <= 4000 and pattern.fullmatch(text):
            bare = re.sub(rf"[^\d{mark}eE+-]", "", text).replace(mark, ".")
            readings[mark] = int(bare) if bare.lstrip("+-").isdigit() else float(bare)
    return readings


def _literal(text: str) -> Json:
    """A list, an object or a quoted string, as JSON or as Python prints it; otherwise None."""
    if not text.startswith(("[", "{", "(", '"')):
        return None
    parsers: tuple[Callable[[str], Json], ...] = (json.loads, ast.literal_eval)
    for parse in parsers:
        try:
            with warnings.catch_warnings(action="ignore"):
                value = parse(text)
        except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
            continue
        return value if isinstance(value, list | dict | tuple | set | str) else None
    return None
