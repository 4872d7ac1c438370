"""What screens may ask of the application. It knows none of them, so all of them can import it."""

import sqlite3
from collections.abc import Callable, Coroutine, Hashable
from dataclasses import dataclass
from typing import Any

from textual.message import Message
from textual.reactive import var

from app.dashboard.typing_ahead import OrderedKeys
from app.view.drawing.lines import Line, one_line, paragraph
from app.view.run.feed import RunFeed
from engine.errors import RunHalted, UserError
from engine.settings import Settings
from engine.state import RunState
from engine.store.store import Store

EXPECTED = (UserError, RunHalted, sqlite3.Error, OSError)  # their messages say all there is to say
LONGEST_MESSAGE = 2000  # characters


@dataclass(frozen=True)
class ProgramDraft:
    """The key of an edited program among the drafts."""

    run: int
    job: int


class Shell(OrderedKeys):
    @dataclass
    class Told(Message):
        lines: list[Line]
        seconds: float

    message = var[list[Line]](list, always_update=True)

    def __init__(self, store: Store, clock: Callable[[], float]) -> None:
        super().__init__()
        self.store = store
        self.attended: set[int] = set()  # runs that were opened or started here
        self.digits = self.no_color
        self.drafts: dict[Hashable, Any] = {}  # what was typed on a screen that was left, by that screen
        self._clock = clock

    def feed_of(self, run: RunState) -> RunFeed:
        return RunFeed(self.store, run, self._clock)

    def open_run(self, run: RunState, replay: bool = False) -> None:
        raise NotImplementedError

    def new_run(self, like: Settings | None = None) -> None:
        raise NotImplementedError

    def show_history(self) -> None:
        while len(self.screen_stack) > 1:
            self.pop_screen()

    def tell(self, text: str, seconds: float = 5, tone: str = "") -> None:
        """On a line above the keys, in place of the last message. Any thread may call it."""
        self.post_message(self.Told(paragraph(text[:LONGEST_MESSAGE], tone) if text else [], seconds))

    def on_shell_told(self, event: Told) -> None:
        self.message = event.lines

        def expire() -> None:
            if self.message is event.lines:
                self.message = []

        self.set_timer(event.seconds, expire)

    def complain(self, error: Exception) -> None:
        reason = str(error) if isinstance(error, EXPECTED) else f"{type(error).__name__}: {error}"
        self.tell(f"✗ {one_line(reason)}", seconds=12, tone="bad")

    def attempt(self, work: Coroutine[Any, Any, object]) -> None:
        """In the background. A failure is reported, and the dashboard goes on."""

        async def guarded() -> None:
            try:
                await work
            except Exception as error:
                self.complain(error)

        self.run_worker(guarded())
