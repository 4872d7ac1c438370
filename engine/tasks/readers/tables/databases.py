"""Rows from a table or view of a SQLite database, which is opened read-only."""

import sqlite3
import time
from contextlib import closing
from pathlib import Path

from engine.errors import UserError
from engine.quoting import brief
from engine.tasks.readers.json_text import MOST_CASES, check_count
from engine.tasks.readers.tables.sheet import (
    MOST_CELL_LENGTH,
    Null,
    Row,
    Sheet,
    check_columns,
    chosen,
    number_cell,
    quoted,
)
from engine.text import MOST_BYTES

MOST_VIEW_SECONDS = 1  # of processor time; a view may never end
MOST_CELLS = 5_000_000
_STEPS_BETWEEN_CHECKS = 100_000
_NAMES = (
    r"SELECT name FROM sqlite_master WHERE type IN ('table', 'view') AND name NOT LIKE 'sqlite\_%' ESCAPE '\'"
)


def open_database(path: Path) -> sqlite3.Connection:
    return sqlite3.connect(f"{path.resolve().as_uri()}?mode=ro", uri=True)


def table_names(database: sqlite3.Connection) -> list[str]:
    return [name for (name,) in database.execute(_NAMES)]


def read_database(path: Path, name: str) -> Sheet:
    try:
        with closing(open_database(path)) as database:
            names = table_names(database)
            if not names:
                raise UserError("has no tables")
            if not name and names[1:]:
                raise UserError(f"has the tables {quoted(names)}; choose one, as in {path.name}:{names[0]}")
            return _sheet(database, chosen(name or names[0], names, "table"))
    except sqlite3.Error as error:
        if str(error) == "interrupted":
            raise UserError(
                f"takes more than {MOST_VIEW_SECONDS} s to list; save the view as a table"
            ) from None
        raise UserError(f"cannot be read as a SQLite database: {error}") from None


def _sheet(database: sqlite3.Connection, name: str) -> Sheet:
    query = f"""SELECT * FROM "{name.replace('"', '""')}" LIMIT {MOST_CASES + 1}"""
    deadline = time.thread_time() + MOST_VIEW_SECONDS
    database.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, MOST_BYTES)
    database.set_progress_handler(lambda: time.thread_time() > deadline, _STEPS_BETWEEN_CHECKS)
    [rows] = database.execute(f"SELECT count(*) FROM ({query})").fetchone()
    check_count(rows)
    database.set_progress_handler(None, 0)
    cursor = database.execute(query)
    header = [column[0] for column in cursor.description]
    check_columns(len(header), 1)
    if rows * len(header) > MOST_CELLS:
        raise UserError(f"the table has more than the limit of {MOST_CELLS:,} cells")
    sheet = Sheet(f"the table {brief(name)}", rows=[Row(1, header)], titled=True)
    size, binary = 0, set()
    for line, values in enumerate(cursor, 2):
        if any(isinstance(value, str | bytes) and len(value) > MOST_CELL_LENGTH for value in values):
            raise UserError(f"line {line}: a cell is longer than the limit of {MOST_CELL_LENGTH:,}")
        cells = list(map(_cell, values))
        if (size := size + len(cells) + sum(map(len, cells))) > MOST_BYTES:
            raise UserError(f"the table is larger than the limit of {MOST_BYTES // 1024**2} MiB")
        binary |= {title for title, value in zip(header, values) if isinstance(value, bytes)}
        if any(map(str.strip, cells)):
            sheet.rows.append(Row(line, cells))
    sheet.notes += [
        f"the bytes in column {brief(title)} are read as text, like 0x1f8b" for title in sorted(binary)
    ]
    return sheet


def _cell(value: float | str | bytes | None) -> str:
    if value is None:
        return Null()
    if isinstance(value, bytes):
        return f"0x{value.hex()}"
    return value if isinstance(value, str) else number_cell(value)
