"""Tables and paragraphs as plain text, which reads the same in a terminal, a pipe and a log."""

import shutil
import textwrap
from collections.abc import Iterable, Sequence

from rich.cells import cell_len

from engine.reports.tables import Table
from engine.reports.wording import one_line, printable

INDENT = "  "
WIDEST_PARAGRAPH = 110


def aligned(rows: Iterable[Sequence[str]], indent: str = INDENT) -> list[str]:
    cells = [[one_line(cell) for cell in row] for row in rows]
    widths = [max(map(cell_len, column)) for column in zip(*cells)]
    padded = ([cell + " " * (width - cell_len(cell)) for cell, width in zip(row, widths)] for row in cells)
    return [indent + "  ".join(row).rstrip() for row in padded]


def table_lines(table: Table) -> list[str]:
    if not table.rows:
        return []
    return [table.title, *aligned([table.columns, *table.rows]), *wrapped(table.note)]


def wrapped(text: str, indent: str = INDENT) -> list[str]:
    width = min(max(shutil.get_terminal_size().columns, 40), WIDEST_PARAGRAPH)
    return textwrap.wrap(
        one_line(text, 2000),
        width,
        initial_indent=indent,
        subsequent_indent=indent + INDENT,
        break_long_words=False,
        break_on_hyphens=False,
    )


def print_sections(sections: Iterable[Sequence[str]]) -> None:
    print(printable("\n\n".join("\n".join(lines) for lines in sections if lines)))
