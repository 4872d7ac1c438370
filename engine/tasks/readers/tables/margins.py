"""What stands around a table's examples: a preamble above, notes beside, and totals and other tables below.

One test tells them all from examples: a row is a remark if it has other text where the table has numbers,
or fills only one cell.
"""

import re
from collections import Counter
from itertools import pairwise, takewhile

from engine.quoting import brief
from engine.tasks.readers.cases import OUTPUT_NAMES, word
from engine.tasks.readers.tables.cells import is_data, is_text, is_word
from engine.tasks.readers.tables.numerals import readings
from engine.tasks.readers.tables.sheet import Row

ROWS_COMPARED = 20  # in telling a row from its neighbours
_MOST_FOOTNOTES = 3  # with no blank row above them; more are likelier to be rows that lack their outputs
_TOTAL = re.compile(r"\s*((\w+ )?(sub-?)?totals?|sum):?\s*", re.IGNORECASE)
_NOTE = re.compile(
    r"\s*([*©]|[^:]+:\s*$|(sources?|notes?|page|totals?|count|average|mean|end of|\w+ed (by|on|at|from))\b)",
    re.IGNORECASE,
)
_FEWEST_ADDENDS = 3
_FEWEST_ROWS_SUMMED = 8  # for a total with no label; among fewer, 1, 2, 3, 4, 10 may be someone's examples
_LARGEST_SUM = 2**53
_HALF_A_CENT = 0.005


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


def side_start(rows: list[Row]) -> int | None:
    """The empty column that parts the table from a short block on its right, such as its rates."""
    filled = Counter(index for row in rows for index, cell in enumerate(row.cells) if cell.strip())
    full = [index for index, count in filled.items() if 2 * count > len(rows)]
    if len(full) < 2:
        return None
    gap = next((index for index in range(max(full), max(filled)) if index not in filled), None)
    titles = (word(cell) for row in rows[:ROWS_COMPARED] for cell in row.cells[gap:])
    return None if gap is None or set(titles) & set(OUTPUT_NAMES) else gap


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
    """Rows with such a label and a number, or a last row of sums.

    A labelled row that could be an example must be the last and only one.
    """
    labelled = [row for row in rows if _TOTAL.fullmatch(row.filled[0]) and any(map(is_data, row.cells))]
    is_summed = not labelled and len(rows) > _FEWEST_ROWS_SUMMED and _ends_in_sum(rows)
    if is_summed or (len(rows) > 2 and labelled == rows[-1:]):
        return {rows[-1].line}
    columns = _data_columns(rows)
    return {
        row.line
        for row in labelled
        if any(not is_data(cell) for index, cell in enumerate(row.cells) if index in columns)
    }


def doubt(rows: list[Row]) -> str:
    """A warning about closing rows that are read as examples, but may be none."""
    runs = _runs(rows)
    labelled = [row for row in rows if _NOTE.match(row.filled[0])]
    if len(runs) == 2 and len(runs[1]) < len(runs[0]):
        row, sign = runs[1][0], "follows a blank row"
    elif labelled and labelled[0] in rows[1:][-_MOST_FOOTNOTES:]:
        row, sign = labelled[0], "looks like a note"
    elif _ends_in_sum(rows):
        row, sign = rows[-1], "holds the sum of a column"
    else:
        return ""
    return (
        f"line {row.line}: {brief(', '.join(row.filled), 40)} {sign}, and is read as part of the table; "
        "remove it and what is below, if they are notes or totals"
    )


def _ends_in_sum(rows: list[Row]) -> bool:
    columns = zip(*(row.cells for row in rows))
    return any(_is_sum(above, last, mark) for *above, last in columns for mark in readings(last.strip()))


def _is_sum(above: list[str], last: str, mark: str) -> bool:
    """Of several different numbers, all smaller than it. So a long column is seldom read to its end."""
    total = readings(last.strip())[mark]
    numbers = (readings(cell.strip()).get(mark, 0) for cell in above)
    addends = list(takewhile(lambda number: abs(number) < abs(total) < _LARGEST_SUM, numbers))
    is_varied = len(addends) == len(above) and len(set(addends) - {0}) >= _FEWEST_ADDENDS
    return is_varied and abs(sum(addends) - total) < _HALF_A_CENT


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
