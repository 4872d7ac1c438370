"""Widgets that draw lines made to measure."""

from collections.abc import Callable

from textual import events
from textual.binding import Binding
from textual.content import Content
from textual.geometry import Region, Size
from textual.reactive import Reactive
from textual.scroll_view import ScrollView
from textual.strip import Strip
from textual.widget import Widget

from app.dashboard.themes import paint
from app.view.drawing.lines import Line, clip, one_line


class Band(Widget):
    """A few lines, as high as they need to be."""

    DEFAULT_CSS = "Band { height: auto; }"
    ALLOW_SELECT = False
    virtual_size = Reactive(
        Size(0, 0), layout=False
    )  # it never scrolls, so one layout need not cause another

    def __init__(self, make: Callable[[int], list[Line]] = lambda _: [], id: str | None = None) -> None:
        super().__init__(id=id)
        self._make = make
        self._made: tuple[int, list[Line]] = (-1, [])

    def show(self, make: Callable[[int], list[Line]] | None = None) -> None:
        self._make = make or self._make
        width, before = self._made
        if width >= 0 and (lines := self._make(width)) != before:
            self._made = width, lines
            self.refresh(layout=len(lines) != len(before))

    def on_click(self, event: events.Click) -> None:
        if (offset := event.get_content_offset(self)) is not None:
            self.clicked(offset.x)

    def clicked(self, column: int) -> None:
        pass

    def get_content_height(self, container: Size, viewport: Size, width: int) -> int:
        return len(self._lines(width))

    def render_line(self, y: int) -> Strip:
        width = self.size.width
        lines = self._lines(width)
        return paint(self, clip(lines[y], width) if y < len(lines) else [], width)

    def _lines(self, width: int) -> list[Line]:
        if width != self._made[0]:
            self._made = width, self._make(width)
        return self._made[1]


class Pane(ScrollView, can_focus=True):
    """A framed, scrolling area that draws only the lines in sight."""

    ALLOW_SELECT = False
    BINDINGS = [
        Binding("j", "scroll_down", show=False),
        Binding("k", "scroll_up", show=False),
        Binding("g", "scroll_home", show=False),
        Binding("G", "scroll_end", show=False),
    ]

    def __init__(self, title: str, id: str | None = None) -> None:
        super().__init__(id=id)
        self._labels = ("", "")
        self._drawn: dict[int, tuple[Line, str]] = {}  # by row of the pane
        self.label(title)

    @property
    def room(self) -> int:
        """The width for text. The scrollbar's is set aside, so that its coming and going moves nothing."""
        return max(0, self.size.width - self.styles.scrollbar_size_vertical)

    def line_at(self, y: int) -> tuple[Line, str]:
        """What a row of the pane shows, and the tone behind it."""
        raise NotImplementedError

    def render_line(self, y: int) -> Strip:
        line, background = self._drawn[y] = self.line_at(y)
        return paint(self, line, self.size.width, background)

    def redraw(self) -> None:
        """Only the rows that changed. Painting costs far more than finding out which did."""
        for y in range(self.size.height):
            if self.line_at(y) != self._drawn.get(y):
                self.refresh(Region(0, y, self.size.width, 1))

    def scroll_pages(self, pages: int) -> None:
        self.scroll_relative(y=pages * max(1, self.size.height - 1), animate=False)

    def label(self, title: str, note: str = "") -> None:
        if (title, note) != self._labels:
            self._labels = title, note
            self.border_title = Content(one_line(title))
            self.border_subtitle = Content(one_line(note))


class Document(Pane):
    """Text that is laid out again when the pane changes size. New text leaves the reader where they were."""

    def __init__(self, title: str, id: str | None = None) -> None:
        super().__init__(title, id)
        self._make: Callable[[int, int], list[Line]] = lambda width, height: []
        self.lines: list[Line] = []

    def show(self, make: Callable[[int, int], list[Line]], from_top: bool = False) -> None:
        self._make = make
        self.on_resize()
        if from_top:
            self.scroll_to(y=0, animate=False)

    def on_resize(self) -> None:
        if self.room and (lines := self._make(self.room, self.size.height)) != self.lines:
            self.lines = lines
            self.virtual_size = Size(0, len(lines))
            self.redraw()

    def line_at(self, y: int) -> tuple[Line, str]:
        row = y + self.scroll_offset.y
        return clip(self.lines[row], self.room) if row < len(self.lines) else [], ""
