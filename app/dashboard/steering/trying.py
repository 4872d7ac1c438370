"""Trying inputs by hand: the oracle's answer beside each rival program's."""

from collections import deque
from collections.abc import Sequence

from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import VerticalScroll
from textual.widgets import Input

from app.dashboard.page import section
from app.dashboard.steering.bench import BenchPage
from app.dashboard.widgets.dialogs import Blank, labelled
from app.dashboard.widgets.keys import Hint
from app.dashboard.widgets.text import Band
from app.view.drawing.lines import Line, one_line, wrap
from app.view.job import bench
from app.view.job.bench import Try
from app.view.job.state import JobView
from engine.errors import UserError
from engine.running.steering import Steering
from engine.state import JobState, RunState
from engine.values import Json, canonical

MOST_RIVALS = 6


class TryScreen(BenchPage):
    AUTO_FOCUS = "Input"
    DEFAULT_CLASSES = "-form"
    NOTES = (
        "Write a value as JSON or as Python would. Text needs quotes only to keep spaces at its ends, or for "
        "escapes such as \\n. Each try asks the oracle once, and runs the job's best few programs.",
        "Nothing is stored until you add your inputs to the evidence. Then the job starts a new attempt that "
        "must fit them, and is marked as assisted.",
    )
    COMMON_KEYS = (
        ("↑ ↓ tab", "Another field"),
        ("enter", "Try the input"),
        ("esc", "Go back"),
        ("ctrl+q", "Quit"),
    )
    BINDINGS = [
        *section("Inputs", Binding("ctrl+s", "hand_in", "Add them to the evidence", priority=True)),
        Binding("down", "app.focus_next", show=False),
        Binding("up", "app.focus_previous", show=False),
    ]

    def __init__(self, run: RunState, job: JobState, detail: JobView) -> None:
        super().__init__(run, job, detail, "try an input", "Answers")
        self._like = bench.first_input(detail)
        self._rivals = detail.rivals[:MOST_RIVALS]
        self._waiting: deque[Json] = deque()
        self._tries: dict[str, Try] = {}  # by input, oldest first
        self._refusal = ""
        self.refusal = Band(self._refusal_lines)

    def compose(self) -> ComposeResult:
        blanks = (
            Blank(name, label, text) for name, label, text in bench.input_fields(self._like, self.detail.task)
        )
        yield self.top
        yield VerticalScroll(*map(labelled, blanks), id="inputs", can_focus=False)
        yield from (self.refusal, self.result)
        yield self.footer()

    @property
    def _answered(self) -> list[Json]:
        return [each.input for each in self._tries.values() if each.reply and not each.reply.failure]

    def hints(self) -> Sequence[Hint]:
        adding = [("^s", f"add {len(self._answered)} to the evidence")] if self._answered else []
        return [("enter", "try"), *adding, ("esc", "back"), ("pgdn", "scroll")]

    def opened(self) -> None:
        self.say(bench.invitation(self.bench.task, len(self._rivals)))

    def _refusal_lines(self, width: int) -> list[Line]:
        return wrap([(f"✗ {one_line(self._refusal)}", "bad")], width, 2) if self._refusal else []

    def on_input_submitted(self) -> None:
        self._waiting.append(
            bench.read_input({field.name or "": field.value for field in self.query(Input)}, self._like)
        )
        self.poll_soon()

    async def poll(self) -> bool:
        while self._waiting:
            value, self._refusal = self._waiting.popleft(), ""
            self.result.label("Answers", "asking…")
            try:
                reply, outcomes = await self.bench.try_input(
                    value, [each.source or "" for each in self._rivals]
                )
                self._tries.pop(canonical(value), None)
                self._tries[canonical(value)] = Try(value, reply, list(zip(self._rivals, outcomes)))
                self._draw()
            except UserError as error:
                self._refusal = str(error)
            self.result.label("Answers")
            self.refusal.show()
        return False

    def _draw(self) -> None:
        tries, puzzle = list(self._tries.values())[::-1], self.bench.task.puzzle
        self.result.show(lambda width, _: bench.tried(tries, puzzle, width), from_top=True)
        self.keys.show()

    def action_hand_in(self) -> None:
        if not self.detail.task.puzzle.has_oracle:
            self.dashboard.tell(
                "There is no oracle to give the right answer. Add the row to your file instead."
            )
        elif not self._answered:
            self.dashboard.tell("Try an input first, with enter.")
        else:
            self.attempt(self.hand_in(Steering(ask=self._answered)))
