"""A line to type in."""

from textual.geometry import Size
from textual.reactive import Reactive
from textual.widgets import Input


class Field(Input):
    # Otherwise each letter lays out and paints the whole screen again.
    virtual_size = Reactive(Size(0, 0), layout=False)

    def __init__(self, value: str = "", placeholder: str = "", name: str | None = None) -> None:
        super().__init__(value, placeholder, name=name, compact=True)
        self.cursor_blink = False
