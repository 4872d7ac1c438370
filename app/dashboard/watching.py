"""What the run screen and the job screen share: orders, steering, and the replay."""

import time
from collections.abc import Awaitable, Callable, Sequence

from textual.binding import Binding

from app.dashboard.orders import would_pause
from app.dashboard.page import Page, section
from app.dashboard.steering.editor import EditScreen
from app.dashboard.steering.orders import SteeringOrders
from app.dashboard.steering.trying import TryScreen
from app.dashboard.widgets.keys import Hint
from app.dashboard.widgets.text import Band
from app.view.bench import rivals
from app.view.feed import RunFeed
from app.view.header import timeline
from app.view.job import JobView, load_job
from app.view.lines import Line
from engine.errors import UserError
from engine.state import LIVE, OPEN, JobState

LEAP = 20  # leaps in a whole run
WATCH_SECONDS = 10


class Timeline(Band):
    """A click on its track seeks."""

    def __init__(self, page: "Watching") -> None:
        super().__init__(self._compose_line)
        self._page = page
        self._track = range(0)

    def _compose_line(self, width: int) -> list[Line]:
        if not self._page.feed.replaying:
            return []
        line, self._track = timeline(self._page.feed, width)
        return [line]

    def clicked(self, column: int) -> None:
        if column in self._track:
            share = (column - self._track.start) / max(len(self._track) - 1, 1)
            self._page.seek(1 + round(share * (self._page.feed.last_seq - 1)))


class Watching(Page):
    EXPORTS_PROGRAMS = False  # rather than a report, unless told otherwise
    BINDINGS = [
        *section(
            "Steer",
            Binding("E", "edit", "Edit the program"),
            Binding("H", "hint", "Give a hint in words"),
            Binding("T", "try", "Try an input"),
            Binding("M", "more", "More effort, or a model"),
            Binding("A", "add", "Add tasks or a method"),
        ),
        *section(
            "View",
            Binding("z", "zoom", "Zoom the pane"),
            Binding("d", "digits", "Grids as digits or colours"),
        ),
        *section(
            "Orders",
            Binding("p", "toggle_task", "Pause or resume the task"),
            Binding("P", "toggle_run", "Pause or resume the run"),
            Binding("r", "retry", "Retry failed jobs"),
            Binding("b", "limits", "Change budgets"),
            Binding("x", "cancel_task", "Cancel the task"),
            Binding("X", "cancel_run", "Cancel the run"),
            Binding("e", "export", "Export the run"),
        ),
        *section(
            "Replay",
            Binding("R", "replay", "Start or leave the replay"),
            Binding("space", "play", "Play or stop"),
            Binding("[", "step(-1)", "One event back"),
            Binding("]", "step(1)", "One event on"),
            Binding("{", "leap(-1)", "Leap back"),
            Binding("}", "leap(1)", "Leap on"),
            Binding("plus,equals_sign", "speed(1)", "Play faster"),
            Binding("minus", "speed(-1)", "Play slower"),
        ),
    ]

    def __init__(self, feed: RunFeed) -> None:
        super().__init__()
        self.feed = feed
        self.timeline = Timeline(self)
        self._watched = (-1, 0.0)  # a job, and when to ask for it again

    @property
    def job(self) -> JobState | None:
        """The one that orders are for."""
        raise NotImplementedError

    def order_hints(self) -> Sequence[Hint]:
        view, job = self.feed.view, self.job
        if self.feed.replaying:
            play = "stop" if self.feed.playing else "play"
            return [("space", play), ("[ ]", "step"), ("{ }", "leap"), ("- +", "speed"), ("R", "leave")]
        hints = []
        if job and (jobs := [each for each in view.jobs_of(job.task) if each.status in OPEN]):
            hints.append(("p", "pause task" if would_pause(view.run, jobs) else "resume task"))
        if view.run.status not in ("finished", "cancelled"):
            hints.append(("P", "pause run" if view.run.status == "running" else "resume run"))
        return hints

    def steering_hints(self) -> Sequence[Hint]:
        if self.feed.replaying or self.job is None or self.job.status == "cancelled":
            return []
        trying = [("T", "try")] if self.job.kind == "value" else []
        return [("E", "edit"), *trying, ("H", "hint"), ("M", "more")]

    @property
    def busy(self) -> bool:
        return self.feed.playing or self.feed.current.status in LIVE

    async def ask_for_text_in_flight(self, job: int) -> None:
        """The engine stores a reply that is being written only while someone says that they are watching."""
        if job in self.feed.view.waiting and (job != self._watched[0] or time.monotonic() > self._watched[1]):
            self._watched = job, time.monotonic() + WATCH_SECONDS / 2
            async with self.dashboard.store.transaction() as transaction:
                await transaction.watch(self.feed.current.id, job, WATCH_SECONDS)

    def could_not_read(self, error: Exception) -> None:
        if isinstance(error, UserError):  # the run has been deleted
            self.dashboard.show_history()
        super().could_not_read(error)

    def seek(self, seq: int) -> None:
        self.feed.seek(seq)
        self.timeline.show()
        self.poll_soon()

    def _in_the_present(self) -> bool:
        """The past is no ground for an order: the same key might do the opposite now."""
        if self.feed.replaying:
            self.dashboard.tell("This is a replay. Leave it with R to control the run.")
        return not self.feed.replaying

    def action_toggle_task(self) -> None:
        if self.job and self._in_the_present():
            self.attempt(self.orders.toggle_task(self.feed.current.id, self.job.task))

    def action_toggle_run(self) -> None:
        if self._in_the_present():
            self.attempt(self.orders.toggle_run(self.feed.current.id))

    def action_retry(self) -> None:
        if self._in_the_present():
            self.attempt(self.orders.retry_failures(self.feed.current.id))

    def action_limits(self) -> None:
        if self._in_the_present():
            self.attempt(self.orders.change_limits(self.feed.current.id))

    def action_cancel_task(self) -> None:
        if self.job and self._in_the_present():
            self.attempt(self.orders.cancel(self.feed.current.id, self.job.task))

    def action_cancel_run(self) -> None:
        if self._in_the_present():
            self.attempt(self.orders.cancel(self.feed.current.id))

    def _steer(self, how: Callable[[JobState, JobView], Awaitable[None]]) -> None:
        async def steer(job: JobState) -> None:
            store, run = self.dashboard.store, self.feed.current
            if run.order == "cancel" or job.status == "cancelled":
                raise UserError(f"{job.task} was cancelled, which is final; start a new run")
            detail = await load_job(store, run.id, job.index, self.feed.view.seq, None)
            if self.is_active:  # the key may have been pressed twice
                await how(job, detail)

        if self.job and self._in_the_present():
            self.attempt(steer(self.job))

    def program_to_edit(self, detail: JobView) -> str | None:
        return next((candidate.source for candidate in rivals(detail)), None)

    def action_edit(self) -> None:
        async def edit(job: JobState, detail: JobView) -> None:
            self.app.push_screen(EditScreen(self.feed.current, job, detail, self.program_to_edit(detail)))

        self._steer(edit)

    def action_try(self) -> None:
        async def open_bench(job: JobState, detail: JobView) -> None:
            if job.kind == "grid":
                return self.dashboard.tell("A grid task has no oracle to ask. E edits its program.")
            self.app.push_screen(TryScreen(self.feed.current, job, detail))
            return None

        self._steer(open_bench)

    def action_hint(self) -> None:
        async def hint(job: JobState, detail: JobView) -> None:
            orders, has_oracle = SteeringOrders(self.dashboard), detail.task.puzzle.has_oracle
            if key := await orders.hint(self.feed.current.id, job, has_oracle):
                {"E": self.action_edit, "T": self.action_try, "M": self.action_more}[key]()

        self._steer(hint)

    def action_more(self) -> None:
        self._steer(lambda job, _: SteeringOrders(self.dashboard).more(self.feed.current.id, job))

    def action_add(self) -> None:
        if self._in_the_present():
            self.attempt(SteeringOrders(self.dashboard).add(self.feed.current.id))

    def action_export(self) -> None:
        self.attempt(self.orders.export(self.feed.current.id, self.EXPORTS_PROGRAMS))

    def action_digits(self) -> None:
        self.dashboard.digits = not self.dashboard.digits
        self.draw()

    def draw(self) -> None:
        raise NotImplementedError

    def action_replay(self) -> None:
        self.feed.follow() if self.feed.replaying else self.feed.seek(1)
        self.poll_soon()

    def action_play(self) -> None:
        if self.feed.replaying:
            self.feed.toggle_play()
            self.draw()
            self.poll_soon()

    def action_step(self, events: int) -> None:
        if self.feed.replaying or events < 0:
            self.seek(self.feed.position + events)

    def action_leap(self, leaps: int) -> None:
        if self.feed.replaying or leaps < 0:
            self.seek(self.feed.position + leaps * max(1, self.feed.last_seq // LEAP))

    def action_speed(self, steps: int) -> None:
        self.feed.change_speed(steps)
        self.timeline.show()
