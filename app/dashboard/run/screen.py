"""The run screen: every task, the selected one in detail, and whether the search is getting anywhere."""

from collections.abc import Sequence
from contextlib import suppress

from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Container, Vertical
from textual.timer import Timer
from textual.widgets import Input

from app.dashboard.compare.screen import CompareScreen
from app.dashboard.job.screen import JobScreen
from app.dashboard.page import section
from app.dashboard.run.jobs import Jobs
from app.dashboard.run.panels import Panels
from app.dashboard.shell import EXPECTED
from app.dashboard.watching import Watching
from app.dashboard.widgets.keys import Hint
from app.dashboard.widgets.search import Search
from app.dashboard.widgets.table import Table
from app.dashboard.widgets.text import Band, Document, Pane
from app.view.drawing.lines import Line, wrap
from app.view.job.answer import glimpse
from app.view.job.next_step import next_step
from app.view.job.state import JobView, load_job
from app.view.names import job_name, uses_model
from app.view.run import header
from app.view.run.feed import RunFeed
from app.view.run.summary import worth_opening
from engine.reports.figures import WELL_TESTED
from engine.state import JobState

SETTLING_SECONDS = 0.3
FEW_ROWS = 3


class RunScreen(Watching):
    AUTO_FOCUS = "#list"
    NOTES = (
        "Scores shows the selected task's best score in each round, for each method, on a scale from 0 to "
        "100%. A line is dim while it does no better than returning the input. Below them are the tasks "
        "solved as the run spends: a flat end means that it finds nothing more.",
        "Fitted means that the submission fits every example, and passed that it got every held-out test "
        f"right. Both are counted among judged jobs. ≥{WELL_TESTED} unseen counts the solves that rest on "
        "that many tests never put to the oracle. ✗ marks a query that refuted a program.",
        "The filter takes words such as a task, a method, running, solved, overfitted, fitted, assisted, "
        "retried or failed. All must match, and !word must not.",
    )
    BINDINGS = [
        *section(
            "Jobs",
            # With priority, so that what is typed straight after it is not taken for commands.
            Binding("slash", "filter", "Filter the jobs", priority=True),
            Binding("v", "switch", "A row for each task or job"),
            Binding("o", "open_next", "Open a job that needs a look"),
            Binding("s", "sort", "Sort by the next column"),
            Binding("S", "reverse", "Reverse the order"),
            Binding("f", "follow", "Follow the running jobs"),
            Binding("i", "report", "Figures and record"),
            Binding("n", "app.new_run", "New run"),
        ),
        *section(
            "View",
            Binding("1", "pane('')", "Go to the tasks"),
            Binding("2", "pane('scores')", "Go to the scores"),
            Binding("3", "pane('queries')", "Go to the queries"),
            Binding("4", "pane('results')", "Go to held-out results"),
            Binding("5", "pane('glimpse')", "Go to the selected task"),
            Binding("6", "pane('problems')", "Go to failures"),
        ),
    ]

    def __init__(self, feed: RunFeed) -> None:
        super().__init__(feed)
        self.top, self.notice = Band(id="top"), Band(id="notice")
        self.jobs = Jobs()
        self.panels = Panels()
        self.glimpse = Document("5 Task", "glimpse")
        self.search = Search(lambda: self.jobs.table, "task, method or state; !word leaves out")
        self._detail: JobView | None = None
        self._glimpsed: object = None
        self._settling: Timer | None = None
        self._away = False
        self._opened: set[int] = set()  # by `o`

    def compose(self) -> ComposeResult:
        panels = self.panels
        yield self.top
        with Container(id="panes"):
            yield Vertical(self.jobs.grid, self.jobs.list, self.glimpse, panels.live, id="main")
            yield Container(panels.scores, panels.queries, panels.results, panels.problems, id="side")
        yield self.footer(self.search, self.notice, self.timeline)

    @property
    def job(self) -> JobState | None:
        return self.jobs.selected

    @property
    def _query(self) -> str:
        return self.search.value.strip()

    @property
    def _writing(self) -> JobState | None:
        """The job whose model is shown at work: the selected one, or else any that waits for a reply."""
        view, job = self.feed.view, self.job
        if self.feed.replaying or not view.live or not view.uses_model:
            return None
        running = (each for each in (job, *view.jobs) if each and each.status == "running")
        return next((each for each in running if uses_model(view.run, [each])), None)

    def hints(self) -> Sequence[Hint]:
        back = "unzoom" if self.maximized else "clear filter" if self.search.value else "history"
        if self.feed.replaying:
            return [*self.order_hints(), ("enter", "job"), ("/", "filter")]
        switch = [("v", "all jobs" if self.jobs.grid.display else "grid")] * (not self.feed.view.one_job_each)
        return [
            ("enter", "job"),
            *self.order_hints(),
            *[("/", "filter")] * (len(self.feed.view.jobs) > 1),
            ("esc", back),
            *self.steering_hints(),
            ("A", "add"),
            ("e", "export"),
            ("R", "replay"),
            ("i", "figures"),
            *switch,
            ("s", "sort"),
            ("z", "zoom"),
            ("^p", "commands"),
        ]

    async def poll(self) -> bool:
        if await self.feed.refresh() or not self.jobs.table.rows:
            self.draw()
        job, seq, known = self.job, self.feed.view.seq, self._detail
        if job and not self._settling and (known is None or (known.index, known.seq) != (job.index, seq)):
            self._detail = await load_job(self.dashboard.store, self.feed.current.id, job.index, seq, known)
            self._draw_task()
        if self.feed.view.waiting and (writing := self._writing):  # an idle poll must not scan every job
            await self.ask_for_text_in_flight(writing.index)
        return self.busy

    def draw(self) -> None:
        view = self.feed.view
        self.set_class(bool(view.problems), "-troubled")
        self.top.show(lambda width: header.run_header(view, width, self.feed.replaying))
        self.notice.show(self._notice)
        self.timeline.show()
        self._draw_jobs()
        self.panels.show_streams(view)
        self.panels.show_reply(view, self._writing)
        self._draw_task()

    def _notice(self, width: int) -> list[Line]:
        view, detail = self.feed.view, self._detail
        trouble = header.notice(view, width, self.feed.replaying)
        if self.feed.replaying or (trouble and view.run.status != "finished"):
            return trouble
        if len(view.jobs) == 1 and view.jobs[0].verdict and detail:
            return wrap(next_step(view.run, view.jobs[0], detail), width)
        return trouble + header.guidance(view, width)

    def _draw_jobs(self) -> None:
        view = self.feed.view
        self.jobs.show(view, self._query)
        self.keys.show()
        rows = view.rows if self.jobs.grid.display else len(view.jobs)
        single = len(view.jobs) == 1 and not view.queries
        self.set_class(single or (0 < rows <= FEW_ROWS and not view.uses_model), "-few")
        self.set_class(single, "-single")
        self.jobs.table.styles.min_height = min(rows, FEW_ROWS) + 3
        self.jobs.table.styles.max_height = rows + 3 if rows else None  # the rest goes to the task

    def _draw_task(self) -> None:
        detail, view, digits = self._detail, self.feed.view, self.dashboard.digits
        if detail is None or self._settling or detail.index >= len(view.jobs):
            return
        job = view.jobs[detail.index]
        self.panels.show_scores(view, job)
        shown = job.index, job.status, job.held, view.run.status, detail.best, detail.judged is None, digits
        if shown != self._glimpsed:
            self._glimpsed = shown
            self.glimpse.label(f"5 Task: {job_name(job)}")
            self.glimpse.show(
                lambda width, height: glimpse(view.run, job, detail, width, height, digits), True
            )
            self.notice.show()

    async def on_mount(self) -> None:
        """The run is read first, so that the panes are laid out once. If that fails, `poll` says why."""
        with suppress(*EXPECTED):
            await self.feed.refresh()
            self.draw()

    def on_screen_resume(self) -> None:
        if self._away:  # the job screen has been reading the same feed
            self.draw()

    def on_screen_suspend(self) -> None:
        self._away = True

    def on_table_resized(self, event: Table.Resized) -> None:
        """Panels come and go, and what each table shows depends on its room."""
        if not self.feed.view.jobs:
            return
        if event.table is self.jobs.table:
            self._draw_jobs()
        else:
            self.panels.show_stream(event.table, self.feed.view)

    def on_input_changed(self, _: Input.Changed) -> None:
        self._draw_jobs()

    def on_table_moved(self, event: Table.Moved) -> None:
        if event.table is self.jobs.table:
            self.keys.show()
            self._unsettle()

    def seek(self, seq: int) -> None:
        self._unsettle()
        super().seek(seq)

    def _unsettle(self) -> None:
        """The task's grids wait until the cursor and the replay rest, so that they never hold either up."""
        if self._settling:
            self._settling.stop()
        self._settling = self.set_timer(SETTLING_SECONDS, self._settle)

    def _settle(self) -> None:
        self._settling = None
        self.poll_soon()

    def on_table_chosen(self, event: Table.Chosen) -> None:
        row = self.job if event.table is self.jobs.table else event.table.selected
        if row is not None:
            tab = {self.panels.queries: "Queries", self.panels.problems: "Log"}.get(event.table, "Answer")
            self._open(row.index if isinstance(row, JobState) else row.job, tab)

    def _open(self, index: int, tab: str = "Answer") -> None:
        if self.is_active:
            self.app.push_screen(JobScreen(self.feed, index, tab))

    def action_open_next(self) -> None:
        jobs = worth_opening(self.feed.view.jobs)
        if self._opened >= {job.index for job in jobs}:
            self._opened.clear()
        if job := next((job for job in jobs if job.index not in self._opened), None):
            self._opened.add(job.index)
            self.jobs.table.touched = True
            self.jobs.select(job)
            self._open(job.index)
        else:
            self.dashboard.tell("No job has failed or missed a test.")

    def action_filter(self) -> None:
        self.jobs.table.touched = True
        self.action_pane("")
        self.search.open()

    def action_switch(self) -> None:
        self.minimize()
        self.jobs.switch()
        self._draw_jobs()

    def action_follow(self) -> None:
        self.jobs.follow(self.feed.view, self._query)
        self._draw_jobs()
        self.poll_soon()

    def action_sort(self) -> None:
        self.jobs.table.sort_next()

    def action_reverse(self) -> None:
        self.jobs.table.reverse()

    def action_report(self) -> None:
        self.app.push_screen(CompareScreen([self.feed.current.name]))

    def action_pane(self, name: str) -> None:
        """With no name, the tasks. A pane for which the layout has no room is shown zoomed."""
        pane = self.query_one(f"#{name}", Pane) if name else self.jobs.table
        zoomed = self.maximized is not None and bool(name)
        self.minimize()
        if zoomed or not pane.display:
            self.maximize(pane, container=False)
        self.set_focus(pane)

    def action_zoom(self) -> None:
        super().action_zoom()
        if self.focused and not self.focused.display:
            self.set_focus(self.jobs.table)

    def action_back(self) -> None:
        if self.search.value and not self.maximized:
            self.search.action_drop()
        elif self.feed.replaying and not self.maximized:
            self.action_replay()
        else:
            super().action_back()
