"""Rows from CSV and its kin, as spreadsheets, programs and people write them."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from engine.errors import UserError
from engine.tasks.readers.tables.cells import is_data
from engine.tasks.readers.tables.layout import header_index
from engine.tasks.readers.tables.sheet import MOST_COLUMNS, Row, Sheet, check_columns, check_rows

MOST_LINES = 1_100_000  # a spreadsheet may save all of its 1,048,576 rows, blank or not
MOST_ROW_LENGTH = 2_000_000
_MOST_LINE_BYTES = 4 * MOST_ROW_LENGTH  # lines are also checked before they are decoded
_LINE = re.compile(rf'["\w][^\r\n]{{,{_MOST_LINE_BYTES}}}')
_DELIMITERS = ";\t|,"  # the comma last, as it loses a tie: it also turns up inside numbers and lists
_NAMES = {";": "semicolons", "\t": "tabs", "|": "bars", ",": "commas", " ": "spaces"}
_EVEN_SHARE = 0.5
_LINES_SNIFFED = 200
_CHARACTERS_SNIFFED = 500_000
_RULE = re.compile(r"\s*(:?[-+=]{3,}:?)?\s*")  # a cell of a line that Markdown or a database's shell draws


class _Record(NamedTuple):
    line: int
    cells: list[str]
    written: str
    after_blank: bool


def read_delimited(text: str, *, spaces: bool = True) -> Sheet:
    """`spaces` says whether runs of spaces may part the columns, where nothing else does."""
    check_lines(text)
    delimiter, text = _delimiter(text, spaces)
    sheet = Sheet(f"cells parted by {_NAMES.get(delimiter, repr(delimiter))}", delimiter)
    quoting = _survey(text, sheet)
    if not quoting:
        check_rows(sum(1 for _ in _records(text, delimiter, quoting)))
    sheet.rows = [Row(row.line, row.cells, row.after_blank) for row in _records(text, delimiter, quoting)]
    if not sheet.rows:
        raise UserError("is empty")
    # Spaces may be the very thing that a function works on, unless the header shows them to be padding.
    if any(cell != cell.strip() for cell in sheet.rows[header_index(sheet.rows)].cells):
        records = _records(text, delimiter, quoting, padded=True)
        sheet.rows = [Row(row.line, [cell.strip() for cell in row.cells], row.after_blank) for row in records]
    return sheet


def check_lines(text: str) -> None:
    """Far quicker than parsing. A row ends at a line's end, unless a double quote is open."""
    if text.count("\n") > MOST_LINES:
        raise UserError(f"has more than the limit of {MOST_LINES:,} lines")
    rows = quotes = 0
    for line in _LINE.finditer(text):
        if line.end() - line.start() > _MOST_LINE_BYTES:
            raise _too_long(text.count("\n", 0, line.start()) + 1)
        quotes += text.count('"', *line.span())
        rows += quotes % 2 == 0 and bool(line[0].strip('",; \t'))
        check_rows(rows)


def _too_long(line: int) -> UserError:
    return UserError(f"line {line}: is longer than the limit of {MOST_ROW_LENGTH:,} characters")


def _delimiter(text: str, spaces: bool) -> tuple[str, str]:
    """The delimiter that gives the most rows of one width, and the text without Excel's `sep=` line."""
    if declared := re.match(r'"?sep=([^"\n])"?[,;\t]*(?=\n)', text, re.IGNORECASE):
        return declared[1], text[declared.end() :]
    opening = [line for line in text[:_CHARACTERS_SNIFFED].split("\n")[:_LINES_SNIFFED] if line.strip()]
    opening = [line for line in opening if not line.startswith("#")] or opening

    def evenness(delimiter: str) -> float:
        try:
            widths = Counter(map(len, csv.reader(opening, delimiter=delimiter, skipinitialspace=True)))
        except csv.Error:
            return 0
        return max((n for width, n in widths.items() if width > 1), default=0) / max(1, widths.total())

    best = max(_DELIMITERS, key=evenness)
    if spaces and evenness(best) < _EVEN_SHARE and _is_spaced(opening):
        return " ", text
    return best if evenness(best) else ",", text


def _is_spaced(lines: list[str]) -> bool:
    """Whether most lines have one number of words, and the last has a number: prose has neither."""
    widths = Counter(len(line.split()) for line in lines)
    even = any(width > 1 and count > _EVEN_SHARE * len(lines) for width, count in widths.items())
    return even and any(map(is_data, lines[-1].split()[:MOST_COLUMNS]))


def _survey(text: str, sheet: Sheet) -> bool:
    """Checks the limits before any row is kept, and says whether double quotes enclose cells.

    Most programs write tabs with no quoting, so there a quote that encloses no cell is part of the text.
    """
    delimiter, tabs = sheet.delimiter, sheet.delimiter == "\t"
    mark = re.escape(delimiter)
    cell = rf'(?: *+"(?:[^"]++|"")*+"{"" if delimiter == " " else " *+"}|(?!")[^{mark}\n]*+)'
    well_quoted = re.compile(rf"{cell}(?:{mark}{cell})*+\n?")
    first_quoted = 0
    for count, (line, cells, written, _) in enumerate(_records(text, delimiter, True), 1):
        check_rows(count)
        if '"' not in written or (written.startswith("#") and len(cells) == 1):
            continue
        parts = written.removesuffix("\n").split("\n")
        swallows = len(parts) > 1 and all(part.count(delimiter) == len(cells) - 1 > 0 for part in parts)
        misquoted = not well_quoted.fullmatch(written)
        if tabs and (swallows or misquoted):
            sheet.warnings.append(
                f"line {line}: a double quote encloses no cell, so all cells are read as typed"
            )
            return False
        if misquoted:
            raise UserError(f"line {line}: {_misquoting(written)}")
        if swallows and not sheet.warnings:
            last = line + len(parts) - 1
            sheet.warnings.append(f"lines {line} to {last} look like rows, but double quotes make them one")
        if not first_quoted and any(part.startswith('"') for part in written.split(delimiter)):
            first_quoted = line
    if tabs and first_quoted:
        sheet.notes.append(f"double quotes around a cell are dropped, as on line {first_quoted}")
    return True


def _misquoting(written: str) -> str:
    if written.count('"') % 2:
        return "a double quote is opened and never closed"
    return 'text follows a closing double quote; enclose the whole cell, and write each quote in it as ""'


def _records(text: str, delimiter: str, quoting: bool, *, padded: bool = False) -> Iterator[_Record]:
    """The rows that are not blank."""
    line, start, end = 1, 0, 0  # of the row being read
    after_blank = False

    def lines() -> Iterator[str]:
        nonlocal end
        while end < len(text):
            previous, end = end, text.find("\n", end) + 1 or len(text)
            if end - start > MOST_ROW_LENGTH:
                raise _too_long(line)
            yield text[previous:end].strip() + "\n" if delimiter == " " else text[previous:end]

    reader = csv.reader(
        lines(),
        delimiter=delimiter,
        skipinitialspace=padded or delimiter == " ",
        quoting=csv.QUOTE_MINIMAL if quoting else csv.QUOTE_NONE,
    )
    try:
        for cells in reader:
            if any(cells[MOST_COLUMNS:]):
                check_columns(len(cells), line)
            is_blank = not "".join(cells).strip()
            if not (is_blank or (delimiter in "| " and all(map(_RULE.fullmatch, cells)))):
                yield _Record(line, cells[:MOST_COLUMNS], text[start:end], after_blank)
            line, start, after_blank = reader.line_num + 1, end, is_blank
    except csv.Error as error:
        unclosed = "; is a double quote opened and never closed?" if reader.line_num > line else ""
        raise UserError(f"line {line}: {error}{unclosed}") from None
