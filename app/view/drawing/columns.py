"""Sharing a width among the columns of a table."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from app.view.drawing.lines import Align, Line, fit, join, width_of

Row = TypeVar("Row")
GAP = "  "


@dataclass(frozen=True)
class Column(Generic[Row]):
    title: str
    width: int  # the least that is of use
    cell: Callable[[Row, int], Line]  # given the width
    grow: int = 0  # further cells that it can use
    spare: int = 0  # when room is short, columns with higher numbers go first; 0 stays
    align: Align = "left"
    order: Callable[[Row], Any] | None = None
    descending: bool = False  # when first sorted by


def share(columns: Sequence[Column[Row]], width: int) -> list[tuple[Column[Row], int]]:
    kept = list(columns)

    def free() -> int:
        return width - sum(column.width + len(GAP) for column in kept) + len(GAP)

    while free() < 0 and any(column.spare for column in kept):
        kept.remove(max(kept, key=lambda column: column.spare))
    widths, left = [column.width for column in kept], free()
    while left > 0 and (open_ := [i for i, c in enumerate(kept) if widths[i] < c.width + c.grow]):
        for index in open_[:left]:
            widths[index] += 1
        left -= len(open_)
    return list(zip(kept, widths))


def row_line(layout: Sequence[tuple[Column[Row], int]], row: Row) -> Line:
    return join((fit(column.cell(row, width), width, column.align) for column, width in layout), GAP)


def aligned(rows: Sequence[Sequence[Line]], width: int, right: Sequence[int] = ()) -> list[Line]:
    """A small table that is drawn whole. The widest columns give way."""
    widths = [max(1, *(width_of(cell) for cell in cells)) for cells in zip(*rows)]
    widths = [min(size, width) for size in widths]
    while sum(widths) + len(GAP) * (len(widths) - 1) > width and max(widths, default=0) > 1:
        widths[widths.index(max(widths))] -= 1
    return [
        join((fit(cell, widths[i], "right" if i in right else "left") for i, cell in enumerate(row)), GAP)
        for row in rows
    ]


def titles(*names: str) -> list[Line]:
    return [[(name, "muted")] for name in names]
