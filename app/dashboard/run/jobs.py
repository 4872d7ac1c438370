"""The run's jobs: a grid of tasks by method, or a list with a row for each job."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from app.dashboard.widgets.matrix import Matrix
from app.dashboard.widgets.table import Table
from app.view.run import job_table
from app.view.run.matrix import row_key
from app.view.run.state import RunView
from engine.reports import wording as words
from engine.state import OPEN, JobState


class Jobs:
    """Two tables, of which one is shown. Where each task has one job, the list is the grid, and says more."""

    def __init__(self) -> None:
        self.grid = Matrix("1 Tasks", "grid")
        self.list = Table[JobState]("1 Jobs", lambda job: job.index, "list")
        self.grid.display = False
        self._prefers_list = False

    @property
    def table(self) -> Table[Any]:
        return self.grid if self.grid.display else self.list

    @property
    def selected(self) -> JobState | None:
        return self.grid.job if self.grid.display else self.list.selected

    def select(self, job: JobState, at_top: bool = False) -> None:
        if self.grid.display:
            self.grid.select_job(job.arm, job, at_top)
        else:
            self.list.select(job.index, at_top)

    def switch(self) -> None:
        self._prefers_list = not self._prefers_list
        self.table.touched = True

    def show(self, view: RunView, query: str) -> None:
        before, job = self.table, self.selected
        self.grid.display = not (self._prefers_list or view.one_job_each)
        self.list.display = not self.grid.display
        table, jobs = self.table, job_table.matching(view, query)
        table.empty = "No job matches. Escape clears the filter." if query else ""
        if table is self.grid:
            self.grid.show_jobs(
                ((view.arm_of[job.index], job) for job in jobs), partial(job_table.state_of, view)
            )
        else:
            self.list.show(job_table.job_columns(view), jobs)
        if table is not before:
            table.touched = before.touched
            if job:
                self.select(job)
            if before.has_focus or table.screen.focused in (None, before):
                table.screen.set_focus(table)
        if not table.touched:
            self._follow(jobs)
        title = "1 Jobs" if table is self.list else f"1 Tasks: {view.tasks:,}"
        table.label(title, self._note(view, query, len(jobs)))

    def _note(self, view: RunView, query: str, matches: int) -> str:
        table, count = self.table, words.count(len(view.jobs), "job")
        if query:
            return f"/{query}: {matches:,} of {count}"
        following = not table.touched and view.live and len(table.rows) >= table.size.height
        note = "following · " * following + count
        return self.grid.note(note) if table is self.grid else note

    def follow(self, view: RunView, query: str) -> None:
        self.table.touched = False
        if running := next((job for job in job_table.matching(view, query) if job.status == "running"), None):
            self.select(running, at_top=True)

    def _follow(self, jobs: Sequence[JobState]) -> None:
        """Until someone touches the table, it keeps running jobs in sight. It never leaves an open job."""
        table, job = self.table, self.selected
        if not table.size.height or job is None or job.status in OPEN:
            return
        if running := [job for job in jobs if job.status == "running"]:
            last = row_key(running[-1]) if table is self.grid else running[-1].index
            if not table.in_sight(table.place_of(last)):
                self.select(running[0], at_top=True)
