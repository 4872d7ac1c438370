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
from engine.tasks.readers.tables.numerals import Ambiguous, negative_readings, readings, resolved
from engine.tasks.readers.tables.sheet import Null, StoredNumber
from engine.values import Json

_MISSING = ("", "na", "n/a", "null", "none", "nan", "-", "–", "—")
_ERROR = re.compile(r"#(N/A|(VALUE|DIV/0|REF|NUM|NULL|SPILL|CALC|ERROR)!|NAME\?|#{3,})|Err:\d{3}")
_BOOLEANS = {"true": True, "false": False}
_CODE = re.compile(r"\+?\d+")  # where it is no number: 00501, or a telephone number
_SLIP_SHARE = 0.2
NUMBERS, BOOLEANS, LITERALS, TEXT = "numbers", "true or false", "lists, objects or quoted strings", "text"


@dataclass
class Column:
    name: str
    lines: list[int]
    cells: list[str]
    verbatim: bool = False  # whether every cell is text, whatever it looks like

    def place(self, index: int) -> str:
        return f"line {self.lines[index]}, column {brief(self.name)}"

    @cached_property
    def errors(self) -> dict[int, str]:
        """The cells in which a spreadsheet's formula failed."""
        return {i: cell for i, cell in enumerate(self.cells) if _ERROR.fullmatch(cell.strip())}

    @cached_property
    def filled(self) -> dict[int, str]:
        texts = (cell if isinstance(cell, StoredNumber) else cell.strip() for cell in self.cells)
        return {
            i: text for i, text in enumerate(texts) if text.lower() not in _MISSING and i not in self.errors
        }

    @cached_property
    def readings(self) -> dict[str, dict[str, int | float]]:
        found = {text: readings(text) for text in set(self.filled.values())}
        if any(found.values()):  # or else (1,200) is a pair
            found |= {text: negative_readings(text) for text in found if not found[text]}
        return found

    @cached_property
    def typing(self) -> tuple[str, list[int]]:
        """The type of nearly all cells, and the others, which are more likely slips than text."""
        tests: dict[str, Callable[[str], object]] = {
            NUMBERS: self.readings.get,
            BOOLEANS: lambda text: text.lower() in _BOOLEANS,
            LITERALS: lambda text: _literal(text) is not None,
        }
        for kind, test in tests.items() if self.filled and not self.verbatim else ():
            odd = [index for index, text in self.filled.items() if not test(text)]
            few = len(odd) <= _SLIP_SHARE * len(self.filled) or (len(odd) == 1 and len(self.filled) >= 4)
            if few and not any(_CODE.fullmatch(self.filled[index]) for index in odd):
                return kind, odd
        return TEXT, []

    @property
    def kind(self) -> str:
        return self.typing[0]

    @cached_property
    def sound(self) -> dict[int, str]:
        """The filled cells that are of the column's type."""
        odd = set(self.typing[1])
        return {index: text for index, text in self.filled.items() if index not in odd}

    @cached_property
    def faults(self) -> dict[int, str]:
        """Why each of these rows cannot be used."""
        name = brief(self.name)
        errors = {} if self.verbatim else self.errors
        return {index: f"column {name} holds the error {text}" for index, text in errors.items()} | {
            index: f"in column {name}, {brief(self.filled[index], 30)} stands among {self.kind}; "
            f"correct it, or give {self.text_option}"
            for index in self.typing[1]
        }

    @property
    def text_option(self) -> str:
        return f"--text-column {self.name if self.name.isidentifier() else brief(self.name)}"

    @cached_property
    def decimal_marks(self) -> set[str]:
        """Those that the column proves to be in use, if it holds numbers."""
        found = self.readings.values() if self.kind == NUMBERS else ()
        return {mark for one in found if len(one) == 1 for mark in one}

    def meanings(self, index: int) -> list[Json]:
        """What a sound cell may stand for. Only a number can have two meanings."""
        text = self.sound[index]
        if self.kind == NUMBERS:
            marks = self.decimal_marks or ({".", ","} if "," in text else {"."})
            return [number for mark, number in self.readings[text].items() if mark in marks]
        return [
            _BOOLEANS[text.lower()] if self.kind == BOOLEANS else checked(_literal(text), self.place(index))
        ]

    def values(self, table_marks: set[str], delimiter: str) -> list[Json]:
        """None stands for an empty cell."""
        if self.kind == TEXT:
            return [None if isinstance(cell, Null) else str(cell) for cell in self.cells]
        if self.kind == NUMBERS:
            try:
                found = resolved(self.sound, self.readings, self.decimal_marks or table_marks, delimiter)
            except Ambiguous as doubt:
                raise UserError(f"{self.place(doubt.index)}: {doubt}, or give {self.text_option}") from None
        else:
            found = {index: self.meanings(index)[0] for index in self.sound}
        return [found.get(index) for index in range(len(self.cells))]


def is_data(cell: str) -> bool:
    """Whether `cell` is something that a header would hardly be."""
    text = cell.strip()
    return bool(readings(text)) or text.lower() in _BOOLEANS or text.startswith(("[", "{"))


def is_text(cell: str) -> bool:
    """Whether `cell` holds something other than data, a code, an error or a mark for a missing value."""
    text = cell.strip()
    is_number = is_data(text) or negative_readings(text) or _CODE.fullmatch(text)
    return not (is_number or text.lower() in _MISSING or _ERROR.fullmatch(text))


def is_word(cell: str) -> bool:
    return cell.strip()[:1].isalpha() and is_text(cell)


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
