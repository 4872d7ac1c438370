"""Finding the table in a sheet: its header, its columns, and the rows that are no part of it."""

from collections import Counter
from dataclasses import dataclass, field
from itertools import takewhile

from engine.errors import UserError
from engine.quoting import brief, count
from engine.tasks.readers.cases import INPUT_NAMES, OUTPUT_NAMES, word
from engine.tasks.readers.tables import margins
from engine.tasks.readers.tables.cells import Column, is_data, is_word
from engine.tasks.readers.tables.margins import ROWS_COMPARED
from engine.tasks.readers.tables.sheet import Row, Sheet
from engine.tasks.reading import ColumnReading, SetAside


@dataclass
class Table:
    named: bool  # whether it has a header; if not, its columns are numbered
    lines: list[int] = field(default_factory=list)
    columns: dict[str, Column] = field(default_factory=dict)  # by lower-case name
    unnamed: list[ColumnReading] = field(default_factory=list)  # columns that are left out
    skipped: list[SetAside] = field(default_factory=list)  # rows that were never examples
    faults: list[SetAside] = field(default_factory=list)  # rows of the wrong width
    warnings: list[str] = field(default_factory=list)


def find_table(sheet: Sheet) -> Table:
    rows, beside = _parted(sheet)
    start = 0 if sheet.titled else header_index(rows)
    first, *rest = rows[start:]
    table = Table(sheet.titled or _is_header(first, rest), warnings=beside)
    table.skipped = [_skipped(row, "stands above the table") for row in rows[:start]]
    header = first.cells[: _width(first)] if table.named and sheet.delimiter else first.cells
    rows = rest if table.named else [first, *rest]
    if not rows:
        raise UserError("has a header but no rows")
    end = len(rows) - (0 if sheet.titled else margins.footer_length(rows, first))
    table.skipped += [_skipped(row, "stands below the table") for row in rows[end:]]
    rows, body = rows[:end], []
    totals = margins.total_lines(rows)
    for row in rows:
        if table.named and row.cells == first.cells:
            table.skipped.append(_skipped(row, "repeats the header"))
        elif row is rows[0] and table.named and _is_units(rows[:ROWS_COMPARED]):
            table.skipped.append(_skipped(row, "is taken for the columns' units"))
        elif row.line in totals:
            table.skipped.append(_skipped(row, "is a total"))
        elif len(row.cells) >= len(header) >= _width(row):
            body.append(row)
        elif row.cells[0].startswith("#"):
            table.skipped.append(_skipped(row, "is a comment"))
        else:
            misfit = _misfit(len(row.cells), len(header), sheet.delimiter)
            table.faults.append(SetAside(place=f"line {row.line}", reason=misfit))
    if not body:
        fault = (table.faults or table.skipped)[0]
        raise UserError(f"{fault.place}: {fault.reason}")
    if doubt := margins.doubt(body):
        table.warnings.append(doubt)
    _add_columns(table, Row(first.line, header), body, sheet)
    return table


def _parted(sheet: Sheet) -> tuple[list[Row], list[str]]:
    """The rows without a block that stands beside them, and a warning about it."""
    gap = None if sheet.titled else margins.side_start(sheet.rows)
    if gap is None:
        return sheet.rows, []
    beside = [cell for row in sheet.rows for cell in row.cells[gap:] if cell.strip()]
    rows = [row._replace(cells=row.cells[:gap]) for row in sheet.rows]
    column = sheet.first_column + gap
    warning = f"{brief(', '.join(beside), 40)} stands beside the table, past the empty column {column}"
    return [row for row in rows if row.filled], [f"{warning}, and is left out"]


def header_index(rows: list[Row]) -> int:
    """Of the first row after the titles and comments, which fill fewer cells than a table's rows do."""
    start = margins.preamble_length(rows)
    while start + 1 < len(rows) and _is_comment(rows[start], rows[start + 1]):
        start += 1
    if _is_title(rows[start : start + 3]):
        return start + 1
    widths = Counter(map(_width, rows[start:]))
    usual = max(widths, key=lambda width: (width > 1 and widths[width] > 1, widths[width], width))
    for index, row in enumerate(rows[start:], start):
        if index + 1 < len(rows) and _is_comment(row, rows[index + 1]):
            continue
        if _names_output(row):
            return index
        if _width(row) >= usual:
            return index + _fullest(rows[index : index + ROWS_COMPARED])
        if _width(row) > 1 and any(map(is_data, row.cells)) and not row.cells[0].rstrip().endswith(":"):
            return max(start, index - 1)  # a row of data: the header must be too short, which is reported
    return start


def _fullest(opening: list[Row]) -> int:
    """Of the rows of words above the data, the first that fills the most cells. Group labels leave gaps."""
    words = list(takewhile(lambda row: not any(map(is_data, row.cells)), opening))
    if not 1 < len(words) < len(opening) or all(map(str.strip, words[0].cells[1 : _width(words[0])])):
        return 0
    return max(range(len(words)), key=lambda index: len(words[index].filled))


def _is_comment(row: Row, following: Row) -> bool:
    """A header may begin with "# " too, but then it names the output or stands right above data."""
    heads_data = _width(row) == _width(following) and not _is_header(following, [])
    return row.cells[0].partition(" ")[0] == "#" and not (_names_output(row) or heads_data)


def _names_output(row: Row) -> bool:
    return _width(row) > 1 and any(cell.strip().lower() == "output" for cell in row.cells)


def _is_title(opening: list[Row]) -> bool:
    """A title such as "Prices, spring" is as wide as a table of two columns, so its header must tell."""
    if len(opening) < 3 or any(is_data(cell) for row in opening[:2] for cell in row.cells):
        return False
    first, second = ({word(cell) for cell in row.cells} for row in opening[:2])
    if first & {*INPUT_NAMES, *OUTPUT_NAMES} or not second & set(OUTPUT_NAMES) or _width(opening[1]) < 2:
        return False
    return "input" in second or all(map(is_data, opening[2].cells))


def _is_header(row: Row, below: list[Row]) -> bool:
    """Whether it holds no data; or, as years may be titles, names the output or has a word above numbers."""
    columns = zip(*(other.cells for other in below[:ROWS_COMPARED]))
    return (
        not any(map(is_data, row.cells))
        or _names_output(row)
        or any(is_word(title) and all(map(is_data, cells)) for title, cells in zip(row.cells, columns))
    )


def _is_units(opening: list[Row]) -> bool:
    """Whether the first row holds no data, and fills only columns that otherwise hold nothing else."""
    columns = [cells for cells in zip(*(row.cells for row in opening)) if cells[0].strip()]
    above_data = (not is_data(unit) and all(map(is_data, cells)) for unit, *cells in columns)
    return len(opening) > 3 and len(columns) > 1 and all(above_data)


def _skipped(row: Row, reason: str) -> SetAside:
    text = ", ".join(row.filled)
    return SetAside(place=f"line {row.line}", reason=f"{brief(text, 40)} {reason}")


def _misfit(cells: int, columns: int, delimiter: str) -> str:
    quote = f"a cell that holds {delimiter!r} needs double quotes"
    advice = quote if cells > columns else "complete the row, or remove it if it is a remark"
    return f"{count(cells, 'cell')} where the table has {columns} columns; {advice}"


def _add_columns(table: Table, header: Row, body: list[Row], sheet: Sheet) -> None:
    """A text file's column with no name is refused; in a workbook it is more likely to hold remarks."""
    table.lines = [row.line for row in body]
    for index, title in enumerate(header.cells):
        number, cells = f"column {sheet.first_column + index}", [row.cells[index] for row in body]
        name = title.strip().lower() if table.named else number
        if not ((name and table.named) or any(map(str.strip, cells))):
            continue
        is_first = not (table.columns or table.unnamed)
        row_numbers = is_first and all(cell.isdigit() for cell in cells)  # from R or pandas
        if not name and (row_numbers or not sheet.delimiter):
            table.unnamed.append(ColumnReading(name=number, role="ignored", remark="it has no name"))
        elif not name or name in table.columns:
            problem = f"two columns are named {name!r}" if name else f"{number} has no name"
            raise UserError(f"line {header.line}: {problem}")
        else:
            table.columns[name] = Column(name, table.lines, cells)


def _width(row: Row) -> int:
    width = len(row.cells)
    while not row.cells[width - 1].strip():
        width -= 1
    return width
