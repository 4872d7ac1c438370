"""CSV files as spreadsheets and people write them: finding the table, its header and its output."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from engine.errors import UserError
from engine.tasks.readers.cells import Column, doubts, is_data, read_column
from engine.tasks.readers.examples import INPUT_NAMES, OUTPUT_NAMES, Case, Cases
from engine.tasks.readers.json_text import check_count
from engine.values import Json

_DELIMITERS = ";\t|,"  # the comma last, as it loses a tie: it also turns up inside numbers and lists
MOST_COLUMNS = 1000
_ROWS_SNIFFED = 200
_REMARKS = ("id", "name", "note", "notes", "comment", "comments", "description")
_RULE = re.compile(r"\s*(:?-{3,}:?)?\s*")  # a cell of the line under a Markdown table's header


class Row(NamedTuple):
    line: int
    cells: list[str]


@dataclass(frozen=True)
class Table:
    named: bool  # whether it has a header; if not, its columns are numbered
    lines: list[int]
    columns: dict[str, list[Json]]  # by lower-case name; None is an empty cell
    texts: dict[str, list[str]]  # the same cells, as written
    warnings: list[str]

    def value(self, names: list[str], row: int) -> Json:
        """One column gives its cell, and several an object, or a list if they have no names."""
        cells = [self.columns[name][row] for name in names]
        return cells[0] if len(cells) == 1 else dict(zip(names, cells)) if self.named else cells


def table_cases(text: str) -> Cases:
    table = read_table(text)
    names = [name for name in table.columns if name != "split"]
    if len(names) < 2:
        raise UserError("needs an input and an output column, parted by commas, semicolons or tabs")
    output = next((name for known in OUTPUT_NAMES for name in names if _word(name) == known), names[-1])
    inputs = [name for name in names if name != output and not ("input" in names and name in _REMARKS)]
    cases = Cases(warnings=[*table.warnings, *_guesses(table, inputs, output)])
    if table.named:
        cases.input_name = inputs[0] if len(inputs) == 1 and inputs[0] not in INPUT_NAMES else ""
        cases.output_name = output if _word(output) not in OUTPUT_NAMES else ""
    for row, line in enumerate(table.lines):
        answer = table.columns[output][row]
        answered = answer is not None or table.texts[output][row].strip().lower() in ("null", "none")
        case = Case(f"line {line}", table.value(inputs, row), answer, answered, line)
        cases.add(case, table.columns["split"][row] if "split" in table.columns else "train")
    if all(case.output == "" for case in cases.test) and all(case.output != "" for case in cases.train):
        cases.test = [Case(case.place, case.input, answered=False, line=case.line) for case in cases.test]
    return cases


def _guesses(table: Table, inputs: list[str], output: str) -> Iterator[str]:
    """Warnings about columns and rows whose part in the task is not certain."""
    names = list(table.columns)
    if not table.named:
        yield "the table has no header, so its last column is taken as the output"
    elif _word(output) not in OUTPUT_NAMES:
        yield f"no column is named output, so the last one, {output!r}, is taken as the output"
    # Such a column may give the answer away, as "actual" does beside "expected".
    trailing = names[names.index(output) :] if names[0] != output else []
    for name in inputs:
        if len(inputs) > 1 and (name in trailing or name == "id"):
            yield f"the column {name!r} is taken as part of the input; remove it if it is not"
    if (label := table.texts[names[0]][-1].strip()).lower().rstrip(":") in ("total", "totals", "sum"):
        yield f"line {table.lines[-1]}: the row {label!r} is taken as an example; remove it if it is not"


def _word(title: str) -> str:
    return re.sub(r"[\s-]+", "_", title.strip().lower())


def read_table(text: str) -> Table:
    delimiter, text = _delimiter(text)
    rows = _from_header(_rows(text, delimiter, padded=False))
    # Spaces may be the very thing that a function works on, unless the header shows them to be padding.
    padded = any(cell != cell.strip() for cell in rows[0].cells)
    if padded:
        rows = _from_header(_rows(text, delimiter, padded=True))
    named = not any(map(is_data, rows[0].cells))
    header = (
        rows[0].cells[: _width(rows[0])] if named else [f"column {i}" for i, _ in enumerate(rows[0].cells, 1)]
    )
    body = [row for row in rows[named:] if not (named and row.cells == rows[0].cells)]
    if not body:
        raise UserError("has a header but no rows")
    for row in body:
        if len(row.cells) < len(header) or _width(row) > len(header):
            raise UserError(f"line {row.line}: {_misfit(len(row.cells), len(header), delimiter)}")
    lines = [row.line for row in body]
    columns = _columns(header, body, rows[0].line, named)
    marks = {mark for column in columns for mark in column.decimal_marks}
    values = {column.name: read_column(column, marks, delimiter) for column in columns}
    warnings = [doubt for column in columns for doubt in doubts(column, values[column.name])]
    return Table(named, lines, values, {column.name: column.cells for column in columns}, warnings)


def _misfit(cells: int, columns: int, delimiter: str) -> str:
    quote = f"a cell that holds {delimiter!r} needs double quotes"
    advice = quote if cells > columns else "complete the row, or remove it if it is a remark"
    return f"{cells} cell{'s' * (cells != 1)} where the table has {columns} columns; {advice}"


def _columns(header: list[str], body: list[Row], line: int, named: bool) -> list[Column]:
    if len(header) > MOST_COLUMNS:
        raise UserError(f"line {line}: has more than the limit of {MOST_COLUMNS:,} columns")
    columns: dict[str, Column] = {}
    for index, title in enumerate(header):
        name, cells = title.strip().lower(), [row.cells[index] for row in body]
        row_numbers = index == 0 and not name and all(cell.isdigit() for cell in cells)  # from R or pandas
        if row_numbers or not ((name and named) or any(map(str.strip, cells))):
            continue
        if not name or name in columns:
            problem = f"two columns are named {name!r}" if name else f"column {index + 1} has no name"
            raise UserError(f"line {line}: {problem}")
        columns[name] = Column(name, [row.line for row in body], cells)
    return list(columns.values())


def _delimiter(text: str) -> tuple[str, str]:
    """The delimiter that gives the most rows of one width, and the text without Excel's `sep=` line."""
    if declared := re.match(r'"?sep=(.)"?[,;\t]*(?=\n)', text, re.IGNORECASE):
        return declared[1], text[declared.end() :]

    def evenness(delimiter: str) -> float:
        opening = text.split("\n", _ROWS_SNIFFED)[:_ROWS_SNIFFED]
        try:
            rows = csv.reader(opening, delimiter=delimiter, skipinitialspace=True)
            widths = [len(cells) for cells in rows if cells and not cells[0].startswith("#")]
        except csv.Error:
            return 0
        return max((n for width, n in Counter(widths).items() if width > 1), default=0) / max(1, len(widths))

    best = max(_DELIMITERS, key=evenness)
    return best if evenness(best) else ",", text


def _rows(text: str, delimiter: str, *, padded: bool) -> list[Row]:
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=padded)
    rows, line = [], 1
    try:
        for cells in reader:
            rule = delimiter == "|" and all(map(_RULE.fullmatch, cells))
            if any(map(str.strip, cells)) and not rule:
                rows.append(Row(line, [cell.strip() for cell in cells] if padded else cells))
            check_count(len(rows) - _ROWS_SNIFFED)  # some may be titles
            line = reader.line_num + 1
    except csv.Error as error:
        raise UserError(f"line {line}: {error}") from None
    if not rows:
        raise UserError("is empty")
    if text.count('"') % 2 and any("\n" in cell for cell in rows[-1].cells):
        raise UserError(f"line {rows[-1].line}: a double quote is opened and never closed")
    return rows


def _from_header(rows: list[Row]) -> list[Row]:
    """Without the titles and comments above the table, which fill fewer cells than its rows do."""
    rows = [row for row in rows if not (row.cells[0].startswith("# ") and _width(row) == 1)] or rows
    if _is_title(rows[:3]):
        return rows[1:]
    widths = Counter(map(_width, rows))
    usual = max(widths, key=lambda width: (width > 1 and widths[width] > 1, widths[width], width))
    for index, row in enumerate(rows):
        names_output = _width(row) > 1 and any(cell.strip().lower() == "output" for cell in row.cells)
        if (names_output or _width(row) >= usual) and not row.cells[0].startswith("# "):
            return rows[index:]
        if _width(row) > 1 and any(map(is_data, row.cells)) and not row.cells[0].rstrip().endswith(":"):
            return rows[max(0, index - 1) :]  # a row of data: the header must be too short, which is reported
    return rows


def _is_title(opening: list[Row]) -> bool:
    """A title such as "Prices, spring" is as wide as a table of two columns, so its header must tell."""
    if len(opening) < 3 or any(is_data(cell) for row in opening[:2] for cell in row.cells):
        return False
    first, second = ({_word(cell) for cell in row.cells} for row in opening[:2])
    if first & {*INPUT_NAMES, *OUTPUT_NAMES} or not second & set(OUTPUT_NAMES) or _width(opening[1]) < 2:
        return False
    return "input" in second or all(map(is_data, opening[2].cells))


def _width(row: Row) -> int:
    return max(index for index, cell in enumerate(row.cells, 1) if cell.strip())
