"""A place to edit Python."""

from rich.text import Text
from textual import events
from textual.widgets import TextArea

from app.dashboard.themes import palette_of
from app.view.drawing.code import definition, tones
from app.view.drawing.lines import masked


class CodeArea(TextArea):
    def __init__(self, text: str, entry: str) -> None:
        super().__init__(text, tab_behavior="indent", show_line_numbers=True, highlight_cursor_line=False)
        self.cursor_blink = False
        self._entry = entry
        self.border_title = "Program"

    def on_mount(self) -> None:
        """At the end of the entry function, which is where the rule usually is."""
        before, function, _ = self.text.partition(definition(self.text, self._entry) or "\n")
        lines = (before + function).rstrip().splitlines() or [""]
        self.call_after_refresh(self.scroll_cursor_visible)
        self.move_cursor((len(lines) - 1, len(lines[-1])))

    def put(self, text: str) -> None:
        """As an edit, so that it can be undone."""
        self.replace(text, (0, 0), self.document.end)

    def get_line(self, line_index: int) -> Text:
        """A model wrote it, so characters that a terminal would obey are hidden, though they are kept."""
        line, palette = masked(self.document.get_line(line_index)), palette_of(self)
        text = Text(line, end="", no_wrap=True)
        for start, end, tone in tones(line):
            text.stylize(palette[tone], start, end)
        return text

    async def _on_key(self, event: events.Key) -> None:
        if event.key == "enter":
            event.prevent_default().stop()
            row, column = min(self.selection)
            before = self.document.get_line(row)[:column]
            indent = before[: len(before) - len(before.lstrip())] + "    " * before.rstrip().endswith(":")
            self.replace("\n" + indent, *self.selection, maintain_selection_offset=False)
        elif event.key in ("backspace", "shift+tab") and self.selection.is_empty:
            row, column = self.cursor_location
            line = self.document.get_line(row)
            depth = len(line) - len(line.lstrip(" "))
            if end := depth if event.key == "shift+tab" else column * (column <= depth):
                event.prevent_default().stop()
                self.delete((row, (end - 1) // 4 * 4), (row, end))
