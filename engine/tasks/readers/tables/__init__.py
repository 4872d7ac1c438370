"""Tables of examples. A file becomes a sheet of rows, a sheet named columns, and columns cases."""

import sqlite3
from contextlib import closing
from pathlib import Path
from xml.etree import ElementTree
from zipfile import BadZipFile, ZipFile

from engine.errors import UserError
from engine.tasks.readers.tables.databases import open_database, read_database, table_names
from engine.tasks.readers.tables.sheet import Sheet

WORKBOOK_SUFFIXES = (".xlsx", ".xlsm")
DATABASE_SUFFIXES = (".sqlite", ".sqlite3", ".db")
_LONGEST_CONTENTS = 1_000_000  # bytes of the part of a workbook that lists its sheets


def holds_sheets(path: Path) -> bool:
    return path.suffix.lower() in WORKBOOK_SUFFIXES + DATABASE_SUFFIXES and not path.is_dir()


def sheet_names(path: Path) -> list[str]:
    """What may follow the colon after a workbook or a database; nothing if the file cannot be read."""
    try:
        if path.suffix.lower() in WORKBOOK_SUFFIXES:
            with ZipFile(path) as package, package.open("xl/workbook.xml") as file:
                root = ElementTree.fromstring(file.read(_LONGEST_CONTENTS))
            return [sheet.get("name", "") for sheet in root.iterfind(".//{*}sheet")]
        with closing(open_database(path)) as database:
            return table_names(database)
    except (OSError, KeyError, BadZipFile, ElementTree.ParseError, sqlite3.Error):
        return []


def read_sheet(path: Path, name: str = "") -> Sheet:
    """A workbook's sheet or a database's table."""
    try:
        path.open("rb").close()
    except OSError as error:
        raise UserError(f"cannot be read: {error.strerror}") from None
    if path.suffix.lower() in WORKBOOK_SUFFIXES:
        from engine.tasks.readers.tables.workbooks import read_workbook  # slow to import

        return read_workbook(path, name)
    return read_database(path, name)
