"""The line that `/` opens."""

from textual.binding import Binding
from textual.widget import Widget
from textual.widgets import Input


class Search(Input):
    """Enter keeps the filter and escape drops it. Either way the focus goes back to what is filtered."""

    BINDINGS = [Binding("escape", "drop", show=False), Binding("down,up", "submit", show=False)]

    def __init__(self, target: Widget, placeholder: str) -> None:
        super().__init__(placeholder=placeholder, compact=True, select_on_focus=False)
        self.cursor_blink = False
        self.display = False
        self._target = target

    def open(self) -> None:
        self.display = True
        self.screen.set_focus(self)

    def action_drop(self) -> None:
        self.value = ""
        self._close()

    def on_input_submitted(self) -> None:
        self._close()

    def on_blur(self) -> None:
        if self.app.app_focus and self.screen.focused is not self:  # not when only the window lost focus
            self.display = False

    def _close(self) -> None:
        self.screen.set_focus(self._target)
        self.display = False
