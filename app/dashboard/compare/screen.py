"""One sentence on how runs or methods compare, their tasks as a grid, and then the figures."""

from collections.abc import Sequence

from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Vertical

from app.dashboard.job.screen import JobScreen
from app.dashboard.page import Page, section
from app.dashboard.widgets.keys import Hint
from app.dashboard.widgets.matrix import Matrix
from app.dashboard.widgets.text import Band, Document
from app.view.drawing.lines import one_line, wrap
from app.view.names import breadcrumbs
from app.view.report import report
from app.view.run.summary import gist
from app.view.states import job_state
from engine.reports import wording as words
from engine.reports.comparison import Comparison, load_comparison
from engine.reports.record import run_record
from engine.state import JobState, RunState
from engine.store.reading import Reader


async def show_report(
    document: Document, store: Reader, names: Sequence[str], from_top: bool = False
) -> Comparison:
    comparison = await load_comparison(store, names)
    records = [(run.name, await run_record(store, run)) for run in comparison.runs]
    document.show(lambda width, _: report(comparison, records, width), from_top)
    return comparison


class CompareScreen(Page):
    AUTO_FOCUS = "#grid"
    NOTES = (
        "These are the figures of `rulehunt show` and `rulehunt compare`. A solve rate counts every job "
        "whose answers are known, so an unfinished or failed job counts as not solved. Paired tests use "
        "only the tasks on which both sides have a verdict.",
    )
    BINDINGS = [
        *section(
            "View",
            Binding("z", "zoom", "Zoom the pane"),
            Binding("d", "differences", "Only tasks with differing results"),
        )
    ]

    def __init__(self, names: Sequence[str]) -> None:
        super().__init__()
        self._names = names
        self.gist = Band(id="gist")
        self.grid = Matrix("Tasks", "grid")
        self.figures = Document("Figures", "figures")
        self._cells: list[tuple[str, JobState]] = []
        self._runs: dict[str, RunState] = {}  # by column
        self._only_differences = False
        self._shown: object = None

    def compose(self) -> ComposeResult:
        title = [" · ".join(self._names), "comparison" if len(self._names) > 1 else "figures"]
        yield Vertical(Band(lambda _: [breadcrumbs(*title)], id="top"), self.gist, id="heading")
        yield from (self.grid, self.figures)
        yield self.footer()

    def hints(self) -> Sequence[Hint]:
        rows = ("d", "all tasks" if self._only_differences else "differences")
        if self.focused is self.grid:
            return [("enter", "job"), ("tab", "figures"), rows, ("z", "zoom"), ("esc", "back")]
        return [("pgdn", "scroll"), ("tab", "tasks"), ("z", "zoom"), ("esc", "back")]

    async def poll(self) -> bool:
        store = self.dashboard.store
        runs = [await store.run_named(name) for name in self._names]
        if (state := [(run.status, await store.last_seq(run.id)) for run in runs]) != self._shown:
            sentence = one_line(gist(await show_report(self.figures, store, self._names)))
            self.gist.show(lambda width: wrap([(sentence, "")], width))
            self._cells, self._runs = [], {}
            for run in runs:
                jobs = await store.jobs(run)
                cells = list(zip(_columns(run, jobs, alone=len(runs) == 1), jobs))
                self._cells += cells
                self._runs |= {column: run for column, _ in cells}
            self._shown = state
            self._draw_grid()
        return False

    def _draw_grid(self) -> None:
        outcomes: dict[str, set[str]] = {}
        for _, job in self._cells:
            outcomes.setdefault(job.task, set()).add(words.outcome(job))
        cells = [
            cell for cell in self._cells if len(outcomes[cell[1].task]) > 1 or not self._only_differences
        ]
        states = {id(job): job_state(job, self._runs[column]) for column, job in cells}
        self.grid.empty = "No task has differing results."
        self.grid.show_jobs(cells, lambda job: states[id(job)])
        self.grid.styles.max_height = max(1, len(self.grid.rows)) + 3
        self.grid.label("Tasks", self.grid.note(words.count(len({job.task for _, job in cells}), "task")))
        self.keys.show()

    def on_resize(self) -> None:
        self.call_after_refresh(self._draw_grid)

    def on_table_chosen(self) -> None:
        if job := self.grid.job:
            self.attempt(self._open(self._runs[self.grid.column], job))

    async def _open(self, run: RunState, job: JobState) -> None:
        feed = self.dashboard.feed_of(run)
        await feed.refresh()
        if self.is_active:
            self.app.push_screen(JobScreen(feed, job.index))

    def action_differences(self) -> None:
        self._only_differences = not self._only_differences
        self._draw_grid()


def _columns(run: RunState, jobs: Sequence[JobState], alone: bool) -> list[str]:
    """For each job. A run that gave each task one job takes one column, whatever its methods."""
    peeked = " (peeked)" * run.settings.peek
    if alone:
        return [job.arm + peeked for job in jobs]
    several = len({(job.task, job.repeat) for job in jobs}) < len(jobs)
    return [run.name + f": {job.arm}" * several + peeked for job in jobs]
