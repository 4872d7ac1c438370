"""The limits on a workbook, checked on its zip package, since parsing it is slow."""

import re
from pathlib import Path
from zipfile import ZipFile

from engine.errors import UserError
from engine.tasks.readers.tables.sheet import check_rows
from engine.text import MOST_BYTES

MOST_CELLS = 1_000_000
_MOST_TAGS = 5 * MOST_CELLS  # in sheets and their strings
_MOST_LAYOUT_TAGS = 300_000  # in the parts that are parsed whole
_LAYOUT = re.compile(r"(styles|workbook|\[Content_Types\])\.xml$|\.rels$|^docProps/")


def check_package(path: Path) -> None:
    with ZipFile(path) as package:
        parts = [part for part in package.infolist() if part.filename.lower().endswith((".xml", ".rels"))]
        if (
            sum(part.file_size for part in parts) > MOST_BYTES
        ):  # no part is ever unpacked past its stated size
            raise UserError(f"unpacks to more than the limit of {MOST_BYTES // 1024**2} MiB")
        cells = tags = layout_tags = 0
        for part in parts:
            with package.open(part) as file:
                xml = file.read(part.file_size)
            if b"<!ENTITY" in xml:
                raise UserError("defines XML entities, which no spreadsheet does")
            if "worksheets/" in part.filename:
                check_rows(xml.count(b"row>"))  # the end tags, which blank rows seldom have
                cells += sum(map(xml.count, (b"<c ", b"<c>", b"<c/", b":c ")))
            tags += xml.count(b"<")
            layout_tags += xml.count(b"<") if _LAYOUT.search(part.filename) else 0
            if cells > MOST_CELLS or tags > _MOST_TAGS or layout_tags > _MOST_LAYOUT_TAGS:
                raise too_large()


def too_large() -> UserError:
    return UserError(f"has more than the limit of {MOST_CELLS:,} cells, or too many styles; save it as CSV")
