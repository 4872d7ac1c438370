"""The line that `/` opens."""

from collections.abc import Callable

from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import HorizontalGroup
from textual.widget import Widget
from textual.widgets import Label

from app.dashboard.widgets.field import Field


class Search(HorizontalGroup):
    """Enter keeps the filter and escape drops it. Either way the focus goes back to what is filtered."""

    BINDINGS = [Binding("escape", "drop", show=False), Binding("down,up", "close", show=False)]

    def __init__(self, target: Callable[[], Widget], placeholder: str) -> None:
        super().__init__()
        self.display = False
        self._field = Field(placeholder=placeholder)
        self._field.select_on_focus = False
        self._target = target

    def compose(self) -> ComposeResult:
        yield from (Label("/ "), self._field)

    @property
    def value(self) -> str:
        return self._field.value

    def open(self) -> None:
        self.display = True
        self.screen.set_focus(self._field)

    def action_drop(self) -> None:
        self._field.value = ""
        self.action_close()

    def action_close(self) -> None:
        self.screen.set_focus(self._target())
        self.display = False

    on_input_submitted = action_close

    def on_descendant_blur(self) -> None:
        # Not when only the window lost the focus.
        if self.app.app_focus and self.screen.focused is not self._field:
            self.display = False
