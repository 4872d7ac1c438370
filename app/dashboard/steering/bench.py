"""What the editor and the try-an-input screen share: a sandbox that stays open while they do."""

from collections.abc import Sequence

from textual.binding import Binding

from app.dashboard.page import Page
from app.dashboard.shell import EXPECTED
from app.dashboard.steering.orders import SteeringOrders
from app.dashboard.widgets.keys import Hint
from app.dashboard.widgets.text import Band, Document
from app.view.drawing.lines import one_line, paragraph, wrap_all
from app.view.job.state import JobView
from app.view.names import breadcrumbs, job_name
from engine.errors import UserError
from engine.running.steering import Steering
from engine.running.workbench import Workbench, workbench
from engine.state import JobState, RunState


class BenchPage(Page):
    BINDINGS = [
        Binding("escape", "back", show=False, priority=True),
        Binding("pagedown", "page(1)", show=False, priority=True),
        Binding("pageup", "page(-1)", show=False, priority=True),
    ]
    bench: Workbench

    def __init__(self, run: RunState, job: JobState, detail: JobView, title: str, result: str) -> None:
        super().__init__()
        self.run, self.job, self.detail = run, job, detail
        self.top = Band(lambda _: [breadcrumbs(run.name, job_name(job), title)], id="top")
        self.result = Document(result, "result")
        self.result.can_focus = False
        self._giving = False

    def lasting_hints(self) -> Sequence[Hint]:
        return [("f1", "help")]

    async def keep_polling(self) -> None:
        """`poll` does the work, so programs run one at a time however fast someone types."""
        self.say("Opening the sandbox…")
        try:
            async with workbench(self.dashboard.store, self.run, self.job) as self.bench:
                self.opened()
                await super().keep_polling()
        except EXPECTED as error:
            self.could_not_read(error)

    def opened(self) -> None:
        pass

    def say(self, text: str, tone: str = "muted") -> None:
        self.result.show(lambda width, _: wrap_all(paragraph(text, tone), width), from_top=True)

    def could_not_read(self, error: Exception) -> None:
        self.say(f"✗ {one_line(str(error), 2000)}", "bad")

    async def hand_in(self, help: Steering) -> bool:
        """Then the screen closes. A second press of the key, while the first is at work, does nothing."""
        if self._giving:
            return False
        self._giving = True
        try:
            if given := await SteeringOrders(self.dashboard).give(self.run.id, self.job, help):
                self.action_back()
            return given
        except UserError as error:
            self.could_not_read(error)
            self.dashboard.tell("Nothing was handed in.", tone="bad")
            return False
        finally:
            self._giving = False

    def action_page(self, pages: int) -> None:
        self.result.scroll_pages(pages)
