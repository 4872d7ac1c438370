"""A table that costs the same to draw however many rows it has, and whose cursor stays on its item."""

from bisect import bisect_right
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from itertools import accumulate, chain
from typing import Any, Generic

from textual import events
from textual.binding import Binding
from textual.geometry import Size
from textual.message import Message

from app.dashboard.widgets.text import Pane
from app.view.drawing.columns import GAP, Column, Row, row_line, share
from app.view.drawing.lines import Line, fit, join, wrap


class Table(Pane, Generic[Row]):
    BINDINGS = [
        Binding("up,k", "move(-1)", show=False),
        Binding("down,j", "move(1)", show=False),
        Binding("pageup", "page(-1)", show=False),
        Binding("pagedown", "page(1)", show=False),
        Binding("home,g", "jump(False)", show=False),
        Binding("end,G", "jump(True)", show=False),
        Binding("enter", "choose", show=False),
    ]

    @dataclass
    class Moved(Message):
        table: "Table[Any]"

    @dataclass
    class Chosen(Message):
        table: "Table[Any]"

    @dataclass
    class Resized(Message):
        table: "Table[Any]"

    def __init__(self, title: str, key: Callable[[Row], Hashable], id: str, empty: str = "") -> None:
        super().__init__(title, id)
        self.empty = empty
        self.rows: Sequence[Row] = ()
        self.preface: Sequence[Line] = ()  # stands above the titles, and like them does not scroll
        self.cursor = 0
        self.touched = False  # by a person: from then on, nothing else may move the cursor
        self._key = key
        self._given: Sequence[Row] = ()
        self._columns: Sequence[Column[Row]] = ()
        self._shared: tuple[int, list[tuple[Column[Row], int]]] | None = None  # for a width
        self._sorted_by: str | None = None
        self._descending = False
        self._wanted: Hashable = None  # the cursor's item, remembered while a filter hides it

    @property
    def selected(self) -> Row | None:
        return self.rows[self.cursor] if self.rows else None

    def show(self, columns: Sequence[Column[Row]], rows: Sequence[Row]) -> None:
        in_sight = self.in_sight(self.cursor)
        before = self.rows
        self._columns, self._given = columns, rows
        order = next((column.order for column in columns if column.title == self._sorted_by), None)
        self.rows = sorted(rows, key=order, reverse=self._descending) if order else rows
        if self._wanted is None and self.rows:
            self._wanted = self._key(self.rows[0])
        # While the wanted item is missing, the cursor stays on a stand-in: its nearest neighbour.
        places = {self._key(row): place for place, row in enumerate(self.rows)}
        nearest = map(self._key, chain(before[self.cursor :], reversed(before[: self.cursor])))
        self.cursor = next((places[key] for key in chain([self._wanted], nearest) if key in places), 0)
        self.virtual_size = Size(0, len(self.rows) + self._head)
        self._shared = None
        if in_sight:
            self._reveal()
        self.redraw()

    def select(self, key: Hashable, at_top: bool = False) -> None:
        self._wanted = key
        self.show(self._columns, self._given)
        if at_top:
            self.scroll_to(y=self.cursor, animate=False, force=True)
        self._reveal()

    def place_of(self, key: Hashable) -> int:
        return next(place for place, row in enumerate(self.rows) if self._key(row) == key)

    def in_sight(self, place: int) -> bool:
        return 0 <= place - self.scroll_offset.y < self._page

    def sort_next(self) -> None:
        """By the next column in sight, and after the last, in the rows' own order."""
        titles: list[str | None] = [None, *(column.title for column, _ in self._fitted if column.order)]
        place = titles.index(self._sorted_by) if self._sorted_by in titles else 0
        self._sort(titles[(place + 1) % len(titles)])

    def reverse(self) -> None:
        self._sort(self._sorted_by or next((column.title for column in self._columns if column.order), None))

    def _sort(self, title: str | None) -> None:
        first = any(column.descending for column in self._columns if column.title == title)
        self._descending = not self._descending if title == self._sorted_by else first
        self._sorted_by, self.touched = title, True
        self.show(self._columns, self._given)

    def action_move(self, rows: int) -> None:
        if self.rows:
            before, self.cursor = self.cursor, max(0, min(self.cursor + rows, len(self.rows) - 1))
            self._wanted = self._key(self.rows[self.cursor])
            self.touched = True
            self._reveal()
            self.refresh_line(before + self._head)
            self.refresh_line(self.cursor + self._head)
            self.post_message(self.Moved(self))

    def action_page(self, pages: int) -> None:
        self.action_move(pages * self._page)

    def action_jump(self, to_end: bool) -> None:
        self.action_move(len(self.rows) if to_end else -len(self.rows))

    def action_choose(self) -> None:
        if self.rows:
            self._wanted = self._key(self.rows[self.cursor])
            self.touched = True
            self.post_message(self.Chosen(self))

    def on_mouse_scroll_down(self) -> None:
        self.touched = True

    on_mouse_scroll_up = on_mouse_scroll_down

    def on_click(self, event: events.Click) -> None:
        if (offset := event.get_content_offset(self)) is None:
            return
        edges = accumulate((width + len(GAP) for _, width in self._fitted), initial=1)
        place = bisect_right(list(edges), offset.x) - 1
        if offset.y < self._head:
            if 0 <= place < len(self._fitted) and self._fitted[place][0].order:
                self._sort(self._fitted[place][0].title)
        elif (row := offset.y - self._head + self.scroll_offset.y) < len(self.rows):
            self.action_move(row - self.cursor)
            self.clicked_column(place)
            if event.chain > 1:
                self.action_choose()

    def clicked_column(self, place: int) -> None:
        pass

    def on_resize(self) -> None:
        self._reveal()
        self.redraw()
        self.post_message(self.Resized(self))

    def line_at(self, y: int) -> tuple[Line, str]:
        row = y - self._head + self.scroll_offset.y
        if not self.rows:
            lines = wrap([(self.empty, "muted")], self.room - 1)
            return [(" ", ""), *lines[y]] if y < len(lines) else [], ""
        if y < self._head:
            return [(" ", ""), *self.preface[y]] if y < len(self.preface) else self._heading(), ""
        if row >= len(self.rows):
            return [], ""
        line = row_line(self._fitted, self.rows[row])
        if row != self.cursor or not self._shows_cursor():
            return [(" ", ""), *line], ""
        return [("▌", "primary"), *line], "cursor" if self.has_focus else "resting"

    @property
    def text_width(self) -> int:
        """One cell is the cursor's. Where there is plenty, another keeps text off the scrollbar."""
        return self.room - 1 - (self.room > 85)

    @property
    def _fitted(self) -> list[tuple[Column[Row], int]]:
        width = self.text_width
        if self._shared is None or self._shared[0] != width:
            self._shared = width, share(self._columns, width)
        return self._shared[1]

    def _shows_cursor(self) -> bool:
        return True

    def _heading(self) -> Line:
        def title(column: Column[Row]) -> Line:
            if column.title != self._sorted_by:
                return [(column.title, "muted")]
            return [(("▾" if self._descending else "▴") + column.title, "key")]

        return [(" ", ""), *join((fit(title(c), width, c.align) for c, width in self._fitted), GAP)]

    @property
    def _head(self) -> int:
        return len(self.preface) + any(column.title for column in self._columns)

    @property
    def _page(self) -> int:
        return max(1, self.size.height - self._head)

    def _reveal(self) -> None:
        top = min(max(self.scroll_offset.y, self.cursor - self._page + 1), self.cursor)
        if self.size.height and top != self.scroll_offset.y:
            self.scroll_to(y=top, animate=False, force=True)


class Stream(Table[Row]):
    """The latest items, newest first. It holds still while someone reads further down."""

    @property
    def held(self) -> bool:
        return self.scroll_offset.y > 0 or (self.cursor > 0 and self.has_focus)

    def feed(self, columns: Sequence[Column[Row]], rows: Sequence[Row]) -> None:
        if not self.held:
            self._wanted = None
            self.show(columns, rows)

    def _shows_cursor(self) -> bool:
        return self.has_focus
