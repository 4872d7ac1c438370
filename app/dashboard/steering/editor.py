"""Editing a job's program, which is scored in the sandbox whenever the typing stops."""

import os
import shlex
import subprocess
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path

from textual.app import ComposeResult, SuspendNotSupported
from textual.binding import Binding
from textual.containers import Container

from app.dashboard.page import section
from app.dashboard.shell import ProgramDraft
from app.dashboard.steering.bench import BenchPage
from app.dashboard.widgets.code_area import CodeArea
from app.dashboard.widgets.keys import Hint
from app.view.job.bench import scored
from app.view.job.state import JobView
from engine.errors import UserError
from engine.running.steering import Steering
from engine.state import JobState, RunState
from engine.tasks.readers.programs import Program
from engine.text import read_text

TYPING_SECONDS = 0.4


class EditScreen(BenchPage):
    AUTO_FOCUS = "CodeArea"
    DEFAULT_CLASSES = "-form"
    NOTES = (
        "Whenever you stop typing, the program runs in the sandbox on every case that you or the job have "
        "seen. Nothing is stored until you hand it in. Then it joins the job's candidates, the search or the "
        "model builds on it, and the job is judged again and marked as assisted.",
        "Escape keeps your text until you quit.",
    )
    COMMON_KEYS = (
        ("tab", "Indent"),
        ("ctrl+z", "Undo"),
        ("pgdn", "Scroll the results"),
        ("esc", "Go back"),
        ("ctrl+q", "Quit"),
    )
    BINDINGS = [
        *section(
            "Program",
            Binding("ctrl+s", "hand_in", "Hand it in", priority=True),
            Binding("ctrl+o", "editor", "Open it in $EDITOR", priority=True),
            Binding("ctrl+r", "revert", "Go back to the job's version", priority=True),
        )
    ]

    def __init__(self, run: RunState, job: JobState, detail: JobView, source: str | None) -> None:
        super().__init__(run, job, detail, "edit", "Result")
        name = "grid" if job.kind == "grid" else "x"
        self._original = source or f"def {detail.task.puzzle.entry}({name}):\n    return {name}\n"
        self._draft = ProgramDraft(run.id, job.index)
        self._scored: str | None = None
        self._typed_at = 0.0

    def compose(self) -> ComposeResult:
        self.area = CodeArea(
            self.dashboard.drafts.get(self._draft, self._original), self.detail.task.puzzle.entry
        )
        yield self.top
        yield Container(self.area, self.result, id="bench")
        yield self.footer()

    def hints(self) -> Sequence[Hint]:
        return [
            ("^s", "hand in"),
            ("^o", "$EDITOR"),
            ("esc", "back"),
            ("^z", "undo"),
            ("^r", "revert"),
            ("pgdn", "results"),
        ]

    def on_text_area_changed(self) -> None:
        self._typed_at = time.monotonic()
        self.dashboard.drafts.pop(self._draft, None)
        if self.area.text != self._original:
            self.dashboard.drafts[self._draft] = self.area.text
        self.result.label("Result", "…")
        self.set_timer(TYPING_SECONDS, self.poll_soon)

    async def poll(self) -> bool:
        if time.monotonic() < self._typed_at + TYPING_SECONDS:
            return True
        if (text := self.area.text) != self._scored:
            self._scored = text
            puzzle, digits = self.bench.task.puzzle, self.dashboard.digits
            try:
                results = await self.bench.score(text)
                self.result.show(
                    lambda width, height: scored(results, puzzle, width, height, digits), from_top=True
                )
            except UserError as error:
                self.could_not_read(error)
        self.result.label("Result", "" if self.area.text == self._scored else "…")
        return False

    def action_revert(self) -> None:
        self.area.put(self._original)

    def action_hand_in(self) -> None:
        async def hand_in() -> None:
            if await self.hand_in(Steering(program=Program(self.area.text))):
                self.dashboard.drafts.pop(self._draft, None)

        self.attempt(hand_in())

    def action_editor(self) -> None:
        command = os.environ.get("VISUAL") or os.environ.get("EDITOR") or "vi"
        try:
            with tempfile.TemporaryDirectory(prefix="rulehunt-") as folder:
                path = Path(folder) / "program.py"
                path.write_text(self.area.text, encoding="utf-8")
                with self.app.suspend():
                    failure = _run_editor(command, path)
                self.area.put(read_text(path))
            if failure:
                raise UserError(f"$EDITOR ({command}) {failure}")
        except (UserError, OSError, SuspendNotSupported) as error:
            self.dashboard.complain(error)


def _run_editor(command: str, path: Path) -> str:
    """What went wrong, if anything. It must not raise, or the terminal would stay suspended."""
    try:
        code = subprocess.run([*shlex.split(command), str(path)], check=False).returncode
    except (OSError, ValueError) as error:
        return f"cannot be started: {error}"
    return f"ended with code {code}" if code else ""
