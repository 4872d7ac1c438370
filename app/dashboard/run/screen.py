"""The run screen: every job, and the panels that say whether the search is getting anywhere."""

from collections.abc import Sequence
from typing import Any

from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Container, Vertical
from textual.timer import Timer
from textual.widgets import Input

from app.dashboard.compare.screen import ReportScreen
from app.dashboard.job.screen import JobScreen
from app.dashboard.page import section
from app.dashboard.watching import Watching
from app.dashboard.widgets.keys import Hint
from app.dashboard.widgets.search import Search
from app.dashboard.widgets.table import Stream, Table
from app.dashboard.widgets.text import Band, Document, Pane
from app.view import header, job_table, panels
from app.view.charts import fitness
from app.view.feed import RunFeed
from app.view.job import JobView, load_job
from app.view.run import Problem, Query
from app.view.trials import glimpse
from engine.reports import wording as words
from engine.reports.figures import WELL_TESTED, figures
from engine.state import OPEN, JobState

ROOM_FOR_ALL_COLUMNS = 105
SETTLING_SECONDS = 0.3


class RunScreen(Watching):
    AUTO_FOCUS = "#jobs"
    NOTES = (
        "Fitness runs from 0 to 2: the share of examples that are exactly right, plus their mean "
        "closeness. Sparklines and charts always span that range.",
        "Scores are means over a method's jobs, and a job that has stopped keeps its last score. Echo is "
        "the score of returning the input: a search that stays near it is getting nowhere.",
        "Fitted means that the submission fits every example, and passed that it got every held-out test "
        "right. Both are counted among judged jobs. ▲ marks overfitting: fitted, but not passed. "
        f"≥{WELL_TESTED} unseen counts the solves that rest on that many tests never put to the oracle.",
        "The filter takes words such as a task, a method, running, solved, overfitted, fitted, retried or"
        " failed. All must match, and !word must not.",
    )
    BINDINGS = [
        *section(
            "Jobs",
            # With priority, so that what is typed straight after it is not taken for commands.
            Binding("slash", "filter", "Filter the jobs", priority=True),
            Binding("s", "sort", "Sort by the next column"),
            Binding("S", "reverse", "Reverse the order"),
            Binding("f", "follow", "Follow the running jobs"),
            Binding("i", "report", "Figures and record"),
        ),
        *section(
            "View",
            Binding("1", "pane('jobs')", "Go to the jobs"),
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
        self.jobs = Table[JobState]("1 Jobs", lambda job: job.index, "jobs")
        self.scores = Document("2 Scores", "scores")
        self.queries = Stream[Query]("3 Oracle queries", lambda query: query.seq, "queries", "No query yet.")
        self.results = Document("4 Held-out", "results")
        self.glimpse = Document("5 Task", "glimpse")
        self.problems = Stream[Problem]("6 Failures and retries", lambda each: each.seq, "problems", "None.")
        self.search = Search(self.jobs, "task, method or state; !word leaves out")
        self._detail: JobView | None = None
        self._glimpsed: object = None
        self._settling: Timer | None = None

    def compose(self) -> ComposeResult:
        yield self.top
        with Container(id="panes"):
            yield Vertical(self.jobs, self.glimpse, id="main")
            yield Container(self.scores, self.queries, self.results, self.problems, id="side")
        yield Vertical(self.search, self.notice, self.timeline, self.keys, id="bottom")

    @property
    def job(self) -> JobState | None:
        return self.jobs.selected

    def hints(self) -> Sequence[Hint]:
        back = "unzoom" if self.maximized else "clear filter" if self.search.value else "history"
        if self.feed.replaying:
            return [*self.order_hints(), ("enter", "job"), ("/", "filter")]
        rest = [
            ("/", "filter"),
            ("esc", back),
            ("R", "replay"),
            ("i", "figures"),
            ("s", "sort"),
            ("z", "zoom"),
        ]
        return [("enter", "job"), *self.order_hints(), *rest, ("e", "export"), ("^p", "commands")]

    async def poll(self) -> bool:
        if await self.feed.refresh() or not self.jobs.rows:
            self.draw()
        if self.glimpse.display and self.job and not self._settling:
            run, seq = self.feed.current.id, self.feed.view.seq
            self._detail = await load_job(self.dashboard.store, run, self.job.index, seq, self._detail)
            self._draw_glimpse()
        return self.busy

    def draw(self) -> None:
        view, replaying = self.feed.view, self.feed.replaying
        total = figures(view.jobs)
        self.set_class(bool(view.problems), "-troubled")
        self.set_class(not view.has_functions, "-no-oracle")
        self.top.show(lambda width: header.run_header(view, total, width, replaying))
        self.notice.show(lambda width: header.notice(view, total, width, replaying))
        self.scores.show(lambda width, height: panels.scores(view, width, height))
        self.results.show(lambda width, _: panels.held_out(view, width))
        self.results.label("4 Held-out" + ", peeked" * view.run.settings.peek)
        self.queries.feed(panels.query_columns(view), list(reversed(view.queries)))
        self.queries.label("3 Oracle queries", _held(self.queries) or f"{total.queries:,}")
        self.problems.feed(panels.problem_columns(view), list(reversed(view.problems)))
        self.problems.label("6 Failures and retries", _held(self.problems))
        self.timeline.show()
        self._draw_jobs()
        self._draw_glimpse()

    def _draw_jobs(self) -> None:
        view, query = self.feed.view, self.search.value.strip()
        roomy = self.jobs.room >= ROOM_FOR_ALL_COLUMNS
        columns = job_table.job_columns(view) if roomy else job_table.narrow_job_columns(view)
        self.jobs.empty = "No job matches. Escape clears the filter." if query else ""
        self.jobs.show(columns, job_table.matching(view, query))
        self._follow()
        following = not self.jobs.touched and view.live and len(view.jobs) >= self.jobs.size.height
        count = "following · " * following + words.count(len(view.jobs), "job")
        self.jobs.label("1 Jobs", f"/{query}: {len(self.jobs.rows):,} of {count}" if query else count)
        self.keys.show()
        self._share_height()

    def _share_height(self) -> None:
        """Rows that a short list of jobs leaves empty go to the task."""
        count = len(self.feed.view.jobs)
        self.set_class(0 < count <= (self.size.height - 20) // 2, "-few")
        shared = count and self.glimpse.display and not self.maximized
        self.jobs.styles.max_height = count + 3 if shared else None

    def _follow(self) -> None:
        """Until someone touches the table, it keeps running jobs in sight. It never leaves an open job."""
        table = self.jobs
        if table.touched or not table.size.height or self.job is None or self.job.status in OPEN:
            return
        running = [place for place, job in enumerate(table.rows) if job.status == "running"]
        if running and not table.in_sight(running[-1]):
            table.select(table.rows[running[0]].index, at_top=True)

    def _draw_glimpse(self) -> None:
        detail, digits = self._detail, self.dashboard.digits
        if detail is None:
            return
        job, best = self.feed.view.jobs[detail.index], detail.best
        if (shown := (job.index, best, detail.judged is None, digits)) != self._glimpsed:
            self._glimpsed = shown
            self.glimpse.label(
                f"5 {job.task} · {job.method}", f"{best.id}: {fitness(best.fitness)}" if best else ""
            )
            self.glimpse.show(lambda width, height: glimpse(detail, width, height, digits), from_top=True)

    def on_screen_resume(self) -> None:
        self.draw()

    def on_resize(self) -> None:
        self.call_after_refresh(self._draw_jobs)
        self.call_after_refresh(self.poll_soon)

    def on_input_changed(self, _: Input.Changed) -> None:
        self._draw_jobs()

    def on_table_moved(self) -> None:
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
        if (row := event.table.selected) is not None and self.is_active:
            tab = {self.queries: "Queries", self.problems: "Log"}.get(event.table)
            self.app.push_screen(
                JobScreen(self.feed, row.index if isinstance(row, JobState) else row.job, tab)
            )

    def action_filter(self) -> None:
        self.jobs.touched = True
        self.action_pane("jobs")
        self.search.open()

    def action_follow(self) -> None:
        self.jobs.touched = False
        if running := next((job for job in self.jobs.rows if job.status == "running"), None):
            self.jobs.select(running.index, at_top=True)
        self._draw_jobs()

    def action_sort(self) -> None:
        self.jobs.sort_next()

    def action_reverse(self) -> None:
        self.jobs.reverse()

    def action_report(self) -> None:
        self.app.push_screen(ReportScreen([self.feed.current.name]))

    def action_pane(self, name: str) -> None:
        """A pane for which the layout has no room is shown zoomed."""
        pane = self.query_one(f"#{name}", Pane)
        zoomed = self.maximized is not None and name != "jobs"
        self.minimize()
        if zoomed or not pane.display:
            self.maximize(pane, container=False)
        self.set_focus(pane)
        self.on_resize()

    def action_zoom(self) -> None:
        super().action_zoom()
        if self.focused and not self.focused.display:
            self.set_focus(self.jobs)
        self.on_resize()

    def action_back(self) -> None:
        if self.maximized:
            self.action_zoom()
        elif self.search.value:
            self.search.action_drop()
        elif self.feed.replaying:
            self.action_replay()
        else:
            super().action_back()


def _held(stream: Stream[Any]) -> str:
    return "held; g follows" if stream.held else ""
