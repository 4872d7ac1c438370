"""What screens may ask of the application. It knows none of them, so all of them can import it."""

import sqlite3
from collections.abc import Callable, Coroutine, Hashable
from dataclasses import dataclass
from typing import Any

from app.dashboard.typing_ahead import OrderedKeys
from app.view.feed import RunFeed
from app.view.lines import one_line, text_lines
from engine.errors import RunHalted, UserError
from engine.state import RunState
from engine.store.store import Store

EXPECTED = (UserError, RunHalted, sqlite3.Error, OSError)  # their messages say all there is to say


@dataclass(frozen=True)
class ProgramDraft:
    """The key of an edited program among the drafts."""

    run: int
    job: int


class Shell(OrderedKeys):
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

    def show_history(self) -> None:
        while len(self.screen_stack) > 1:
            self.pop_screen()

    def tell(self, text: str, seconds: float = 4) -> None:
        self.notify("\n".join(text_lines(text[:2000])), timeout=seconds, markup=False)

    def complain(self, error: Exception) -> None:
        reason = str(error) if isinstance(error, EXPECTED) else f"{type(error).__name__}: {error}"
        self.notify(one_line(reason), title="That did not work", severity="error", timeout=12, markup=False)

    def attempt(self, work: Coroutine[Any, Any, object]) -> None:
        """In the background. A failure is reported, and the dashboard goes on."""

        async def guarded() -> None:
            try:
                await work
            except Exception as error:
                self.complain(error)

        self.run_worker(guarded())
