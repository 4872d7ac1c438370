"""What the run screen and the job screen share: orders, and the replay."""

import time
from collections.abc import Sequence

from textual.binding import Binding

from app.dashboard.page import section
from app.dashboard.steering.keys import Steerable
from app.dashboard.widgets.keys import Hint
from app.dashboard.widgets.text import Band
from app.view.drawing.lines import Line
from app.view.run.feed import RunFeed
from app.view.run.header import timeline
from app.view.states import would_pause
from engine.errors import UserError
from engine.state import LIVE, OPEN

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


class Watching(Steerable):
    EXPORTS_PROGRAMS = False  # rather than a report, unless told otherwise
    BINDINGS = [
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
        super().__init__(feed)
        self.timeline = Timeline(self)
        self._watched = (-1, 0.0)  # a job, and when to ask for it again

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

    def action_toggle_task(self) -> None:
        if self.job and self.in_the_present():
            self.attempt(self.orders.toggle_task(self.feed.current.id, self.job.task))

    def action_toggle_run(self) -> None:
        if self.in_the_present():
            self.attempt(self.orders.toggle_run(self.feed.current.id))

    def action_retry(self) -> None:
        if self.in_the_present():
            self.attempt(self.orders.retry_failures(self.feed.current.id))

    def action_limits(self) -> None:
        if self.in_the_present():
            self.attempt(self.orders.change_limits(self.feed.current.id))

    def action_cancel_task(self) -> None:
        if self.job and self.in_the_present():
            self.attempt(self.orders.cancel(self.feed.current.id, self.job.task))

    def action_cancel_run(self) -> None:
        if self.in_the_present():
            self.attempt(self.orders.cancel(self.feed.current.id))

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
