"""The rows around a table's examples: a preamble above, and totals, notes and other tables below.

One test tells them all from examples: a row is a remark if it has other text where the table has numbers,
or fills only one cell.
"""

import re
from itertools import pairwise, takewhile

from engine.tasks.readers.tables.cells import is_data, is_text, is_word
from engine.tasks.readers.tables.sheet import Row

ROWS_COMPARED = 20  # in telling a row from its neighbours
_MOST_FOOTNOTES = 3  # with no blank row above them; more are likelier to be rows that lack their outputs
_TOTAL = re.compile(r"\s*((\w+ )?(sub-?)?totals?|sum):?\s*", re.IGNORECASE)


def preamble_length(rows: list[Row]) -> int:
    """The rows above the longest run without a blank row, if they are few and the run has its own header."""
    longest = max(_runs(rows), key=len)
    above = rows[: rows.index(longest[0])]
    is_headed = _is_heading(longest[0], _data_columns(longest[1:])) and not any(
        map(is_data, longest[0].cells)
    )
    is_new = all(row.cells != longest[0].cells for row in above)
    has_data = any(is_data(cell) for row in above[:ROWS_COMPARED] for cell in row.cells)
    return len(above) if is_headed and is_new and has_data and len(above) <= ROWS_COMPARED else 0


def footer_length(rows: list[Row], header: Row) -> int:
    """Closing runs that are all remarks or have a header of their own, and footnotes right below the rows."""
    columns, end = _data_columns(rows), len(rows)
    if not columns:
        return 0
    for run in reversed(_runs(rows)[1:]):
        first = run[0]
        is_table = _is_heading(first, columns) and _is_heading(first, _data_columns(run[1:]))
        is_table = is_table and not {*map(str.strip, first.filled)} <= {*map(str.strip, header.cells)}
        if 2 * len(run) > end or not (is_table or all(_is_remark(row, columns) for row in run)):
            break
        end -= len(run)
    footnotes = list(takewhile(lambda row: _is_footnote(row, columns), reversed(rows[1:end])))
    return len(rows) - end + (len(footnotes) if len(footnotes) <= _MOST_FOOTNOTES else 0)


def total_lines(rows: list[Row]) -> set[int]:
    """Rows with such a label and a number. One that could be an example must be the last and only one."""
    labelled = [row for row in rows if _TOTAL.fullmatch(row.filled[0]) and any(map(is_data, row.cells))]
    if len(rows) > 2 and labelled == rows[-1:]:
        return {rows[-1].line}
    columns = _data_columns(rows)
    return {
        row.line
        for row in labelled
        if any(not is_data(cell) for index, cell in enumerate(row.cells) if index in columns)
    }


def detached(rows: list[Row]) -> list[Row]:
    """The rows after the only blank row, if they are fewer than those before. They may be no examples."""
    runs = _runs(rows)
    return runs[1] if len(runs) == 2 and len(runs[1]) < len(runs[0]) else []


def _runs(rows: list[Row]) -> list[list[Row]]:
    """Parted at blank rows, unless there is one after every row, as from a doubled line end."""
    if all(row.after_blank for row in rows[1:]):
        return [rows]
    starts = [index for index, row in enumerate(rows) if row.after_blank or not index]
    return [rows[start:end] for start, end in pairwise([*starts, len(rows)])]


def _data_columns(rows: list[Row]) -> set[int]:
    """Those in which most of the first rows hold numbers, or other data."""
    opening = rows[:ROWS_COMPARED]
    filled = [index for row in opening for index, cell in enumerate(row.cells) if is_data(cell)]
    return {index for index in set(filled) if 2 * filled.count(index) >= len(opening)}


def _is_heading(row: Row, columns: set[int]) -> bool:
    titles = [cell for index, cell in enumerate(row.cells) if index in columns]
    return len(row.filled) > 1 and bool(titles) and all(map(is_word, titles))


def _is_remark(row: Row, columns: set[int]) -> bool:
    among_data = any(is_text(cell) for index, cell in enumerate(row.cells) if index in columns)
    return among_data or _is_footnote(row, columns) or bool(_TOTAL.fullmatch(row.filled[0]))


def _is_footnote(row: Row, columns: set[int]) -> bool:
    """A lone phrase, where a row has numbers elsewhere."""
    return len(row.filled) == 1 and is_text(row.cells[0]) and bool(columns - {0})
