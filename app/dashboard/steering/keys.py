"""The keys that steer, for any screen that shows a run and has a job selected.

What they open is imported when it is wanted: it loads the sandbox, the oracles and an editor.
"""

from collections.abc import Awaitable, Callable, Sequence
from typing import TYPE_CHECKING

from textual.binding import Binding

from app.dashboard.page import Page, section
from app.dashboard.widgets.keys import Hint
from app.view.job.state import JobView, load_job
from app.view.names import uses_model
from app.view.run.feed import RunFeed
from engine.errors import UserError
from engine.state import JobState

if TYPE_CHECKING:
    from app.dashboard.steering.orders import SteeringOrders


class Steerable(Page):
    BINDINGS = [
        *section(
            "Steer",
            Binding("E", "edit", "Edit the program"),
            Binding("H", "hint", "Give a hint in words"),
            Binding("T", "try", "Try an input"),
            Binding("M", "more", "More effort, or a model"),
            Binding("A", "add", "Add tasks or a method"),
        ),
    ]

    def __init__(self, feed: RunFeed) -> None:
        super().__init__()
        self.feed = feed

    @property
    def job(self) -> JobState | None:
        """The one that orders are for."""
        raise NotImplementedError

    @property
    def orders(self) -> "SteeringOrders":
        from app.dashboard.steering.orders import SteeringOrders

        return SteeringOrders(self.dashboard)

    def in_the_present(self) -> bool:
        """The past is no ground for an order: the same key might do the opposite now."""
        if self.feed.replaying:
            self.dashboard.tell("This is a replay. Leave it with R to control the run.")
        return not self.feed.replaying

    def steering_hints(self) -> Sequence[Hint]:
        if self.feed.replaying or self.job is None or self.job.status == "cancelled":
            return []
        trying = [("T", "try")] if self.job.kind == "value" else []
        hinting = [("H", "hint")] if uses_model(self.feed.current, [self.job]) else []
        return [("E", "edit"), *trying, *hinting, ("M", "more")]

    def _steer(self, how: Callable[[JobState, JobView], Awaitable[None]]) -> None:
        async def steer(job: JobState) -> None:
            store, run = self.dashboard.store, self.feed.current
            if run.order == "cancel" or job.status == "cancelled":
                raise UserError(f"{job.task} was cancelled, which is final; start a new run")
            detail = await load_job(store, run.id, job.index, self.feed.view.seq, None)
            if self.is_active:  # the key may have been pressed twice
                await how(job, detail)

        if self.job and self.in_the_present():
            self.attempt(steer(self.job))

    def program_to_edit(self, detail: JobView) -> str | None:
        return next((candidate.source for candidate in detail.rivals), None)

    def action_edit(self) -> None:
        from app.dashboard.steering.editor import EditScreen

        async def edit(job: JobState, detail: JobView) -> None:
            self.app.push_screen(EditScreen(self.feed.current, job, detail, self.program_to_edit(detail)))

        self._steer(edit)

    def action_try(self) -> None:
        from app.dashboard.steering.trying import TryScreen

        async def open_bench(job: JobState, detail: JobView) -> None:
            if job.kind == "grid":
                self.dashboard.tell("A grid task has no oracle to ask. E edits its program.")
            else:
                self.app.push_screen(TryScreen(self.feed.current, job, detail))

        self._steer(open_bench)

    def action_hint(self) -> None:
        async def hint(job: JobState, detail: JobView) -> None:
            if key := await self.orders.hint(self.feed.current.id, job, detail.task.puzzle.has_oracle):
                {"E": self.action_edit, "T": self.action_try, "M": self.action_more}[key]()

        self._steer(hint)

    def action_more(self) -> None:
        self._steer(lambda job, _: self.orders.more(self.feed.current.id, job))

    def action_add(self) -> None:
        if self.in_the_present():
            self.attempt(self.orders.add(self.feed.current.id))
