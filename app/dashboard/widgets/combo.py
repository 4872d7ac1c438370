"""A field with a list under it of what could be meant, which serves for browsing as for completion."""

import shlex
from collections.abc import Callable

from textual import events
from textual.actions import SkipAction
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import VerticalGroup
from textual.widgets import Input

from app.dashboard.widgets.field import Field
from app.dashboard.widgets.text import Band
from app.view.drawing.lines import Line, fit, one_line, plain, spread
from app.view.forms.options import Option, split_words

Options = Callable[[str], list[Option]]
ROWS = 6


class Combo(VerticalGroup):
    """The arrows choose and enter takes, as does tab. A key that the list cannot use goes to the form."""

    BINDINGS = [
        Binding("down", "move(1)", show=False),
        Binding("up", "move(-1)", show=False),
        Binding("tab", "complete", show=False),
    ]

    def __init__(self, field: Field, options: Options, several: bool) -> None:
        """With `several`, the field holds words, and the last is completed."""
        super().__init__()
        self.field = field
        self._source, self._several = options, several
        self._list = Choices(self)
        self._options: list[Option] = []
        self._place = -1  # none is chosen for an empty word, so that enter and tab pass it by
        self._listed_for: str | None = None

    def compose(self) -> ComposeResult:
        yield from (self.field, self._list)

    @property
    def _words(self) -> list[str]:
        return split_words(self.field.value) if self._several else [self.field.value]

    def _update(self) -> None:
        text = self.field.value if self.screen.focused is self.field else None
        if text != self._listed_for:
            word = self._words[-1]
            options = [] if text is None else self._source(word)
            settled = [(option.text, option.final) for option in options] == [(word, True)]
            self._options, self._place = [] if settled else options, 0 if word else -1
            self._listed_for = text
            self._list.show()

    def on_input_changed(self) -> None:
        self._update()

    on_descendant_focus = on_descendant_blur = on_input_changed

    def on_input_submitted(self, event: Input.Submitted) -> None:
        if (option := self._take()) and not option.final:
            event.stop()

    def action_complete(self) -> None:
        before = self.field.value
        if not self._take() or self.field.value == before:
            raise SkipAction

    def action_move(self, rows: int) -> None:
        self._update()
        if not 0 <= self._place + rows < len(self._options):
            raise SkipAction
        self._place += rows
        self._list.show()

    def _take(self) -> Option | None:
        self._update()
        if not 0 <= self._place < len(self._options):
            return None
        option = self._options[self._place]
        self.field.value = shlex.join([*self._words[:-1], option.text]) if self._several else option.text
        self.field.cursor_position = len(self.field.value)
        self._update()
        return option

    def take_row(self, row: int) -> None:
        self._place = self._top + row
        self._take()

    @property
    def _top(self) -> int:
        return max(0, self._place - ROWS + 1)

    def list_lines(self, width: int) -> list[Line]:
        shown = self._options[self._top : self._top + ROWS]
        size = min(max((len(option.text) for option in shown), default=0), width * 2 // 3)
        below = len(self._options) - self._top - len(shown)
        lines = []
        for place, option in enumerate(shown, self._top):
            text = one_line(option.text, 4000)
            name = plain(fit([(text if len(text) <= size else "…" + text[1 - size :], "")], size))
            line: Line = [
                (name, "chosen" if place == self._place else ""),
                (f"  {one_line(option.about)}", "muted"),
            ]
            more: Line = [(f"↓ {below:,} more", "key")] if below and option is shown[-1] else []
            lines.append(spread(line, more, width))
        return lines


class Choices(Band):
    def __init__(self, combo: Combo) -> None:
        super().__init__(combo.list_lines)
        self._combo = combo

    def on_click(self, event: events.Click) -> None:
        self._combo.take_row(event.y)
