"""What all full screens share: polling while in sight, the key bar, help and zoom."""

import asyncio
from collections.abc import Coroutine, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import TYPE_CHECKING, Any, ClassVar, cast

from textual import events
from textual.binding import Binding
from textual.containers import Vertical
from textual.screen import Screen
from textual.widget import Widget

from app.dashboard.shell import EXPECTED, Shell
from app.dashboard.widgets.keys import Hint, KeyBar
from app.dashboard.widgets.search import Search
from app.dashboard.widgets.text import Band, Pane
from app.view.drawing.lines import wrap_all

if TYPE_CHECKING:
    from app.dashboard.orders import Orders

POLL_SECONDS = 0.3
IDLE_POLL_SECONDS = 1.0


def section(title: str, *bindings: Binding) -> list[Binding]:
    """Keys that stand together in the help."""
    return [replace(binding, group=Binding.Group(title)) for binding in bindings]


class Page(Screen[None]):
    NOTES: ClassVar[tuple[str, ...]] = ()  # what the screen's figures mean
    COMMON_KEYS: ClassVar[tuple[Hint, ...]] = (
        ("↑ ↓ j k", "Move"),
        ("g G", "First, last"),
        ("enter", "Open"),
        ("esc", "Go back"),
        ("tab", "Next pane"),
        ("ctrl+p", "Commands and themes"),
        ("? f1", "Help"),
        ("q", "Quit, as does ctrl+c"),
    )
    ALLOW_IN_MAXIMIZED_VIEW = "#top, #heading, #bottom"
    HORIZONTAL_BREAKPOINTS = [(0, "-narrow"), (110, "-medium"), (150, "-wide")]
    VERTICAL_BREAKPOINTS = [(0, "-low"), (40, "-tall")]
    BINDINGS = [Binding("escape", "back", show=False)]

    def __init__(self) -> None:
        super().__init__()
        self.keys = KeyBar(self._key_bar)
        self._message = Band(lambda width: wrap_all(self.dashboard.message, width, 2), id="message")
        self._due = asyncio.Event()
        # Textual sets these only after the first layout, and then styles and paints everything again.
        for size, breakpoints in zip(self.app.size, (self.HORIZONTAL_BREAKPOINTS, self.VERTICAL_BREAKPOINTS)):
            self.add_class(max(each for each in breakpoints or () if each[0] <= size)[1], update=False)

    @property
    def dashboard(self) -> Shell:
        return cast(Shell, self.app)

    @property
    def orders(self) -> "Orders":
        from app.dashboard.orders import Orders  # it loads much of the engine, which watching does not need

        return Orders(self.dashboard)

    def footer(self, *widgets: Widget) -> Widget:
        return Vertical(self._message, *widgets, self.keys, id="bottom")

    def hints(self) -> Sequence[Hint]:
        return ()

    def lasting_hints(self) -> Sequence[Hint]:
        return ("?", "help"), ("q", "quit")

    def _key_bar(self) -> tuple[Sequence[Hint], Sequence[Hint]]:
        if self.focused and isinstance(self.focused.parent, Search):  # where letters are no commands
            return [("enter", "keep"), ("esc", "clear")], [("f1", "help")]
        return self.hints(), self.lasting_hints()

    def on_descendant_focus(self, event: events.DescendantFocus) -> None:
        self.keys.show()

    async def poll(self) -> bool:
        """Read what is new and draw it. Returns whether more is to be expected soon."""
        return False

    def poll_soon(self) -> None:
        self._due.set()

    def attempt(self, work: Coroutine[Any, Any, object]) -> None:
        """Do something in the background, and show its effect at once."""

        async def then_poll() -> None:
            await work
            self.poll_soon()

        self.dashboard.attempt(then_poll())

    async def on_mount(self) -> None:
        self.watch(self.app, "message", lambda: self._message.show(), init=False)
        self.run_worker(self.keep_polling())

    def on_screen_resume(self) -> None:
        self.poll_soon()

    async def keep_polling(self) -> None:
        complaint = ""
        while True:
            self._due.clear()
            busy = False
            try:
                busy = self._in_sight() and await self.poll()
                complaint = ""
            except EXPECTED as error:
                if str(error) != complaint:  # said once, however long it lasts
                    self.could_not_read(error)
                complaint = str(error)
            with suppress(TimeoutError):
                async with asyncio.timeout(POLL_SECONDS if busy else IDLE_POLL_SECONDS):
                    await self._due.wait()

    def _in_sight(self) -> bool:
        """In front, or behind nothing but dialogs."""
        return [screen for screen in self.app.screen_stack if isinstance(screen, Page)][-1:] == [self]

    def could_not_read(self, error: Exception) -> None:
        self.dashboard.complain(error)

    def action_back(self) -> None:
        if self.maximized:
            self.action_zoom()
        elif len(self.app.screen_stack) > 1 and self.is_active:
            self.app.pop_screen()

    def action_zoom(self) -> None:
        if self.maximized:
            self.minimize()
        elif isinstance(self.focused, Pane):
            self.maximize(self.focused, container=False)
