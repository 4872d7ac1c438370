"""The Textual application: which screen is in front, what is said to the user, and leaving."""

import time
import traceback
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from typing import Any

from rich.text import Text
from textual.app import SystemCommand
from textual.binding import Binding
from textual.screen import Screen

from app.dashboard.help import Commands, HelpScreen, sections, typed
from app.dashboard.history.screen import HistoryScreen
from app.dashboard.page import Page
from app.dashboard.run.screen import RunScreen
from app.dashboard.shell import EXPECTED, ProgramDraft, Shell
from app.dashboard.themes import DARK, LIGHT
from app.dashboard.widgets.dialogs import Choice
from app.view.drawing.lines import text_lines
from app.view.names import uses_model
from engine.errors import UserError
from engine.settings import Settings
from engine.state import LIVE, RunState
from engine.store.store import Store


class Dashboard(Shell):
    TITLE = "rulehunt"
    CSS_PATH = sorted(Path(__file__).parent.rglob("*.tcss"))
    COMMANDS = {Commands}
    ESCAPE_TO_MINIMIZE = False  # each screen has its own order of things that escape undoes
    BINDINGS = [
        Binding("q", "quit", show=False),
        Binding("ctrl+c,ctrl+q", "quit", show=False, priority=True),
        Binding("question_mark,f1", "help", show=False),
    ]

    def __init__(
        self, store: Store, run: RunState | None = None, clock: Callable[[], float] = time.time
    ) -> None:
        super().__init__(store, clock)
        self.animation_level = "none"
        self._first_run = run
        self._leaving: Choice | None = None
        self.register_theme(DARK)
        self.register_theme(LIGHT)
        self.theme = DARK.name

    def get_default_screen(self) -> Screen[None]:
        return HistoryScreen()

    def on_mount(self) -> None:
        if self._first_run:
            self.open_run(self._first_run)

    def open_run(self, run: RunState, replay: bool = False) -> None:
        self.show_history()
        if isinstance(history := self.screen, HistoryScreen):  # so that its keys act on this run afterwards
            history.runs.select(run.id)
        self.attended.add(run.id)
        self.message = []
        feed = self.feed_of(run)
        if replay:
            feed.seek(1)
        self.push_screen(RunScreen(feed))

    def show_history(self) -> None:
        super().show_history()
        self._leaving = None

    def new_run(self, like: Settings | None = None) -> None:
        from app.dashboard.new_run.screen import NewRunScreen  # it loads the readers of every kind of task

        self.push_screen(NewRunScreen(like))

    def action_new_run(self) -> None:
        self.new_run()

    def action_help(self) -> None:
        if isinstance(self.screen, Page):
            self.push_screen(HelpScreen(self.screen))

    def action_flip_theme(self) -> None:
        self.theme = LIGHT.name if self.current_theme.dark else DARK.name

    def get_system_commands(self, screen: Screen[Any]) -> Iterable[SystemCommand]:
        for title, bindings in sections(screen).items() if isinstance(screen, Page) else ():
            for binding in bindings:
                name = f"{title}: {binding.description}  ({typed(binding)})"
                yield SystemCommand(name, "", partial(screen.run_action, binding.action))
        if not isinstance(screen, HistoryScreen):
            yield SystemCommand("History", "", self.show_history)
            yield SystemCommand("New run", "", self.new_run)
        yield SystemCommand("Light or dark", "", self.action_flip_theme)
        yield SystemCommand("Theme", "", self.action_change_theme)
        yield SystemCommand("Help  (?)", "", self.action_help)
        yield SystemCommand("Quit  (q)", "", self.action_quit)

    async def live_runs(self) -> list[RunState]:
        runs = []
        for run_id in sorted(self.attended):
            try:
                runs.append(await self.store.run(run_id))
            except UserError:  # it has been deleted
                self.attended.discard(run_id)
        return [run for run in runs if run.status in LIVE and run.order != "cancel"]

    async def action_quit(self) -> None:
        """Asked again, it takes the answer that spends nothing more."""
        if self._leaving:
            self._leaving.answer("p")
        else:
            self.attempt(self._leave())

    async def _leave(self) -> None:
        try:
            running = [run for run in await self.live_runs() if run.status == "running"]
            spending = any([uses_model(run, await self.store.jobs(run)) for run in running])
        except EXPECTED:  # a database that cannot be read must not keep anyone here
            running, spending = [], False
        if self._leaving:
            return
        answer: str | None = "l"
        edited = any(isinstance(key, ProgramDraft) for key in self.drafts)
        if running or edited:
            self._leaving = _question_on_leaving(running, spending, edited)
            answer = await self.push_screen_wait(self._leaving)
            self._leaving = None
        if answer == "p":
            from engine.running import control  # watching does without it

            for run in running:
                await control.pause(self.store, run.id)
        if answer in ("p", "l"):
            self.exit()

    def _handle_exception(self, error: Exception) -> None:
        """Textual's own report prints local variables, and one of them may hold a key."""
        self._return_code = 1
        if self._exception is None:
            self._exception = error
            self._exception_event.set()
        cause = getattr(error, "error", error)  # a worker's failure is wrapped
        report = "".join(traceback.format_exception(cause if isinstance(cause, BaseException) else error))
        self.panic(Text("\n".join([*text_lines(report), "The dashboard crashed. No run was harmed."])))


def _question_on_leaving(running: list[RunState], spending: bool, edited: bool) -> Choice:
    loss = "A program that you edited has not been handed in, and quitting loses it. " * edited
    if not running:
        return Choice("Quit?", loss, [("s", "Stay"), ("l", "Quit anyway")])
    title = f"{running[0].name} is running" if len(running) == 1 else f"{len(running)} runs are running"
    text = loss + "A pause keeps all work, and can be resumed. "
    text += f"A run that is left running goes on without this window{', and goes on spending' * spending}."
    return Choice(title, text, [("p", "Pause and quit"), ("l", "Leave running"), ("s", "Stay")])
