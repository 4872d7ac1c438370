"""The keys that steer, for any screen that shows a run and has a job selected."""

from collections.abc import Awaitable, Callable, Sequence

from textual.binding import Binding

from app.dashboard.page import Page, section
from app.dashboard.steering.editor import EditScreen
from app.dashboard.steering.orders import SteeringOrders
from app.dashboard.steering.trying import TryScreen
from app.dashboard.widgets.keys import Hint
from app.view.bench import rivals
from app.view.feed import RunFeed
from app.view.job import JobView, load_job
from engine.errors import UserError
from engine.state import JobState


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

    def in_the_present(self) -> bool:
        """The past is no ground for an order: the same key might do the opposite now."""
        if self.feed.replaying:
            self.dashboard.tell("This is a replay. Leave it with R to control the run.")
        return not self.feed.replaying

    def steering_hints(self) -> Sequence[Hint]:
        if self.feed.replaying or self.job is None or self.job.status == "cancelled":
            return []
        trying = [("T", "try")] if self.job.kind == "value" else []
        return [("E", "edit"), *trying, ("H", "hint"), ("M", "more")]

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
        if self.in_the_present():
            self.attempt(SteeringOrders(self.dashboard).add(self.feed.current.id))
