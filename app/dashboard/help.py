"""Help and the command palette. Both are made from the bindings, so neither can fall behind."""

from collections.abc import Iterator

from textual.app import ComposeResult
from textual.binding import Binding
from textual.keys import format_key
from textual.screen import ModalScreen

from app.dashboard.page import Page
from app.dashboard.widgets.text import Document
from app.view.lines import Line, heading, side_by_side, wrap

EVERYWHERE = (
    ("↑ ↓ j k", "Move"),
    ("g G", "First, last"),
    ("enter", "Open"),
    ("tab", "Next pane"),
    ("ctrl+p", "Commands and themes"),
    ("? f1", "Help"),
    ("q", "Quit, as does ctrl+c"),
)


def described(page: Page) -> Iterator[tuple[str, Binding]]:
    """The page's own bindings that have a description, with their keys as they are typed."""
    for kind in type(page).__mro__:
        for binding in vars(kind).get("BINDINGS", ()) if issubclass(kind, Page) else ():
            if binding.description:
                yield format_key(binding.key.split(",")[0]), binding


class HelpScreen(ModalScreen[None]):
    BINDINGS = [Binding("escape,question_mark,f1,q", "dismiss", show=False)]

    def __init__(self, page: Page) -> None:
        super().__init__()
        self._keys = [*((key, binding.description) for key, binding in described(page)), *EVERYWHERE]
        self._text = page.NOTES

    def compose(self) -> ComposeResult:
        document = Document("Help", "help")
        document.show(self._lines)
        yield document

    def on_resize(self) -> None:
        self.call_after_refresh(self._fit)

    def _fit(self) -> None:
        document = self.query_one(Document)
        document.styles.height = height = len(self._lines(max(document.room, 1), 0)) + 2
        document.label("Help", "↓ scrolls, " * (height > self.size.height) + "escape closes")

    def _lines(self, width: int, _: int) -> list[Line]:
        half = -(-len(self._keys) // 2)
        lines = side_by_side([_column(self._keys[:half]), _column(self._keys[half:])], width, gap=4)
        for number, text in enumerate(self._text):
            lines += [[]] if number else [[], heading("Reading this screen", width)]
            lines += wrap([(text, "")], width)
        return lines


def _column(keys: list[tuple[str, str]]) -> list[Line]:
    size = max(len(key) for key, _ in keys)
    return [[(f"{key:>{size}} ", "key"), (text, "")] for key, text in keys]
