"""Help and the command palette. Both are made from the bindings, so neither can fall behind."""

from collections.abc import Mapping, Sequence

from textual.app import ComposeResult
from textual.binding import Binding
from textual.command import DiscoveryHit, Hits
from textual.keys import format_key
from textual.screen import ModalScreen
from textual.system_commands import SystemCommandsProvider

from app.dashboard.page import Page
from app.dashboard.widgets.keys import Hint
from app.dashboard.widgets.text import Document
from app.view.drawing.lines import Line, heading, side_by_side, wrap, wrap_all
from app.view.glossary import METHOD_WORDS, WORDS


def sections(page: Page) -> dict[str, list[Binding]]:
    found: dict[str, list[Binding]] = {}
    for kind in type(page).__mro__:
        for binding in vars(kind).get("BINDINGS", ()) if issubclass(kind, Page) else ():
            if binding.group:
                found.setdefault(binding.group.description, []).append(binding)
    return found


def typed(binding: Binding) -> str:
    return format_key(binding.key.split(",")[0])


class Commands(SystemCommandsProvider):
    async def discover(self) -> Hits:
        """In the order of the help. By the alphabet, "Cancel the run" would be the one that enter takes."""
        for command in self.app.get_system_commands(self.screen):
            yield DiscoveryHit(command.title, command.callback)


class HelpScreen(ModalScreen[None]):
    BINDINGS = [Binding("escape,question_mark,f1,q", "dismiss", show=False)]

    def __init__(self, page: Page) -> None:
        super().__init__()
        self._groups: list[tuple[str, Sequence[Hint]]] = [
            (title, [(typed(binding), binding.description) for binding in bindings])
            for title, bindings in sections(page).items()
        ]
        self._groups.append(("Getting about", page.COMMON_KEYS))
        self._text = page.NOTES

    def compose(self) -> ComposeResult:
        document = Document("Help", "help")
        document.show(self._lines)
        yield document

    def on_click(self) -> None:
        if self.is_active:
            self.dismiss()

    def on_resize(self) -> None:
        self.call_after_refresh(self._fit)

    def _fit(self) -> None:
        document = self.query_one(Document)
        document.styles.height = height = len(self._lines(max(document.room, 1), 0)) + 2
        document.label("Help", "↓ scrolls, " * (height > self.size.height) + "escape closes")

    def _lines(self, width: int, _: int) -> list[Line]:
        size = width // 2 - 1 if width > 70 else width
        lines = side_by_side([_column(self._groups[side::2], size) for side in (0, 1)], width)
        for number, text in enumerate(self._text):
            lines += [[]] if number else [[], heading("Reading this screen", width)]
            lines += wrap([(text, "")], width)
        return [*lines, *_definitions("Words", WORDS, width), *_definitions("Methods", METHOD_WORDS, width)]


def _definitions(title: str, meanings: Mapping[str, str], width: int) -> list[Line]:
    size = max(map(len, meanings)) + 2
    entries = ([(word.ljust(size), "accent"), (meaning, "")] for word, meaning in meanings.items())
    return [[], heading(title, width), *wrap_all(entries, width, size)]


def _column(groups: Sequence[tuple[str, Sequence[Hint]]], width: int) -> list[Line]:
    lines: list[Line] = []
    size = max((len(key) for _, keys in groups for key, _ in keys), default=0)
    for title, keys in groups:
        lines += [[], heading(title, width)]
        lines += [[(f"{key:>{size}}  ", "key"), (text, "")] for key, text in keys]
    return lines[1:]
