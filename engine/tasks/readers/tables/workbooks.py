"""Rows from an Excel workbook. A cell gives the value that was saved, not the text that is shown."""

import datetime
import re
import warnings
from collections.abc import Iterator
from contextlib import closing
from itertools import groupby, islice
from pathlib import Path
from typing import Any, NamedTuple

from openpyxl import load_workbook
from openpyxl.cell.read_only import EMPTY_CELL
from openpyxl.utils import get_column_letter, range_boundaries
from openpyxl.utils.escape import unescape

from engine.errors import UserError
from engine.quoting import brief
from engine.tasks.readers.tables.packages import MOST_CELLS, check_package, too_large
from engine.tasks.readers.tables.sheet import (
    Row,
    Sheet,
    check_columns,
    check_rows,
    chosen,
    number_cell,
    quoted,
)

_MOST_SPAN = 4 * MOST_CELLS  # cells from the left edge to the last one of each row, filled or not
_TABLE_LENGTH = 10
_LAST_ROW = 1_048_576
_MERGED = re.compile(rb"""mergeCell ref=["']([A-Z]+\d+:[A-Z]+\d+)""")
_DECIMALS_SHOWN = re.compile(r"[^;]*?0(?:\.([0#]+))?(?![0#.E])(%?)")
_RECALCULATE = "open the workbook in a spreadsheet program, recalculate it and save it"


class _Cell(NamedTuple):
    value: Any
    format: str


_Cells = dict[tuple[int, int], _Cell]  # those that are filled, by row and column, from 1


def read_workbook(path: Path, name: str) -> Sheet:
    try:
        check_package(path)
        with warnings.catch_warnings(action="ignore"):  # about features that openpyxl does not keep
            return _read(path, name)
    except UserError:
        raise
    except Exception as error:  # openpyxl raises errors of every type on a damaged file
        raise UserError(
            f"cannot be read as a workbook ({str(error)[:100]}); save it as .xlsx with no password, or as CSV"
        ) from None


def _read(path: Path, name: str) -> Sheet:
    with closing(load_workbook(path, read_only=True, data_only=True, keep_links=False)) as book:
        pages: dict[str, Any] = {page.title: page for page in book.worksheets}
        visible = [title for title, page in pages.items() if page.sheet_state == "visible"]
        filled = [title for title in visible if any(cell.value is not None for cell in _cells(pages[title]))]
        if not (name or filled):
            raise UserError("is empty")
        title = chosen(name, list(pages), "sheet") if name else max(filled, key=lambda t: _length(pages[t]))
        cells, blank = {}, {}
        for cell in _cells(pages[title]):
            if cell.value is not None:
                cells[cell.row, cell.column] = _Cell(cell.value, cell.number_format or "")
            else:
                blank[cell.row, cell.column] = cell.data_type
        with pages[title]._get_source() as source:  # a read-only sheet does not list its merged cells
            xml = source.read()
    sheet = Sheet(f"the sheet {brief(title)}")
    if re.search(rb"[<:]f[ >]", xml):
        _check_formulas(path, title, cells, blank)
    if not name and filled[1:]:
        others = quoted([other for other in filled if other != title])
        sheet.warnings.append(f"only {sheet.source} is read, not {others}; {path.name}:SHEET chooses one")
    sheet.notes += [*_fill_merged(cells, xml), *_hidden_decimals(cells)]
    if not cells:
        raise UserError("the sheet is empty")
    sheet.first_column = min(column for _, column in cells)
    sheet.rows = _rows(cells, sheet.first_column)
    return sheet


def _cells(page: Any) -> Iterator[Any]:
    page.reset_dimensions()  # some programs state them wrongly
    span = 0
    for line, row in enumerate(page.iter_rows(), 1):
        if (span := span + len(row)) > _MOST_SPAN or line > _LAST_ROW:
            raise too_large()
        if row:
            yield from (cell for cell in row if cell is not EMPTY_CELL)


def _length(page: Any) -> int:
    """Its rows of several cells, counted only as far as is needed to tell a table from a cover page."""
    rows = groupby(cell.row for cell in _cells(page) if cell.value is not None)
    wide = (row for row, cells in rows if len(list(cells)) > 1)
    return len(list(islice(wide, _TABLE_LENGTH)))


def _check_formulas(path: Path, title: str, cells: _Cells, blank: dict[tuple[int, int], str]) -> None:
    """Programs that write workbooks compute nothing: they save no value for a formula, or 0.

    `blank` has the type of each cell with no value. A formula that gave empty text has the type of text.
    """
    zeros = {place for place, cell in cells.items() if cell.value == 0 and cell.value is not False}
    if not (blank or zeros):
        return
    with closing(load_workbook(path, read_only=True, keep_links=False)) as book:
        formulas = [(cell.row, cell.column) for cell in _cells(book[title]) if cell.data_type == "f"]
    none_saved = all(place in blank for place in formulas)
    if unsaved := next((place for place in formulas if none_saved or blank.get(place) == "n"), None):
        raise UserError(f"the formula in {_address(unsaved)} has no saved value; {_RECALCULATE}")
    if len(formulas) > 1 and zeros.issuperset(formulas):
        raise UserError(f"every formula has the saved value 0, as in {_address(formulas[0])}; {_RECALCULATE}")


def _fill_merged(cells: _Cells, xml: bytes) -> list[str]:
    """Gives the value of a merged cell to every row that it spans."""
    lines = {line for line, _ in cells}
    last, filled = max(lines, default=0), []
    for reference in _MERGED.findall(xml):
        column, top, _, bottom = (number or 0 for number in range_boundaries(reference.decode()))
        below = lines.intersection(range(top + 1, min(bottom, last) + 1))
        if below and (top, column) in cells:
            cells.update(dict.fromkeys(((line, column) for line in below), cells[top, column]))
            filled.append(reference.decode())
    return [f"a merged cell gives its value to each of its rows, as in {filled[0]}"] if filled else []


def _hidden_decimals(cells: _Cells) -> list[str]:
    notes: dict[int, str] = {}
    for place, (value, format) in cells.items():
        if type(value) is float and place[1] not in notes and (shown := _DECIMALS_SHOWN.match(format)):
            decimals = len(shown[1] or "") + 2 * len(shown[2])
            if abs(value - round(value, decimals)) > 1e-9:
                notes[place[1]] = (
                    f"{_address(place)} is read as saved, {value}, though it shows fewer decimals"
                )
    return list(notes.values())


def _rows(cells: _Cells, left: int) -> list[Row]:
    right, widest = max((column, line) for line, column in cells)
    lines = sorted({line for line, _ in cells})
    check_columns(right - left + 1, widest)
    check_rows(len(lines))
    if len(lines) * (right - left + 1) > _MOST_SPAN:
        raise too_large()
    moments = ((column, cell.value) for (_, column), cell in cells.items())
    timed = {
        c for c, value in moments if isinstance(value, datetime.datetime) and value.time() != datetime.time()
    }
    rows = (
        Row(line, [_text(cells.get((line, column)), column in timed) for column in range(left, right + 1)])
        for line in lines
    )
    kept = [row for row in rows if row.filled]
    taken = {row.line for row in kept}
    return [row._replace(after_blank=row.line - 1 not in taken) for row in kept]


def _text(cell: _Cell | None, timed: bool) -> str:
    """`timed` says whether any date in the cell's column has a time of day."""
    match cell:
        case None:
            return ""
        case (bool(truth), _):
            return str(truth).upper()
        case (int(code), format) if re.fullmatch("00+", format) and 0 <= code < 10 ** (len(format) - 1):
            return str(code).zfill(len(format))  # such as a postcode
        case (int(number) | float(number), _):
            return number_cell(number)
        case (datetime.datetime() as moment, _):
            return str(moment if timed else moment.date())
        case (datetime.timedelta() as duration, _):
            minutes, seconds = divmod(round(abs(duration.total_seconds())), 60)
            return f"{'-' * (duration.days < 0)}{minutes // 60}:{minutes % 60:02}:{seconds:02}"
    return unescape(str(cell.value)).replace("\r\n", "\n")


def _address(place: tuple[int, int]) -> str:
    return f"{get_column_letter(place[1])}{place[0]}"
