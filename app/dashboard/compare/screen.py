"""The figures of one run, or of several side by side."""

from collections.abc import Sequence

from textual.app import ComposeResult

from app.dashboard.page import Page
from app.dashboard.widgets.keys import Hint
from app.dashboard.widgets.text import Band, Document
from app.view.header import breadcrumbs
from app.view.report import report
from engine.reports.comparison import load_comparison
from engine.reports.record import run_record
from engine.store.reading import Reader


async def show_report(
    document: Document, store: Reader, names: Sequence[str], from_top: bool = False
) -> None:
    comparison = await load_comparison(store, names)
    records = [(run.name, await run_record(store, run)) for run in comparison.runs]
    document.show(lambda width, _: report(comparison, records, width), from_top)


class ReportScreen(Page):
    NOTES = (
        "These are the figures of `rulehunt show` and `rulehunt compare`. A solve rate counts every job "
        "whose answers are known, so an unfinished or failed job counts as not solved. Paired tests use "
        "only the tasks on which both sides have a verdict.",
    )

    def __init__(self, names: Sequence[str]) -> None:
        super().__init__()
        self._names = names
        self.figures = Document("Comparison" if len(names) > 1 else "Figures", "figures")
        self._shown: object = None

    def compose(self) -> ComposeResult:
        title = [" · ".join(self._names), "comparison" if len(self._names) > 1 else "figures"]
        yield Band(lambda _: [breadcrumbs(*title)], id="top")
        yield self.figures
        yield self.keys

    def hints(self) -> Sequence[Hint]:
        return [("esc", "back"), ("pgdn", "scroll")]

    async def poll(self) -> bool:
        store = self.dashboard.store
        runs = [await store.run_named(name) for name in self._names]
        if (state := [(run.status, await store.last_seq(run.id)) for run in runs]) != self._shown:
            await show_report(self.figures, store, self._names)
            self._shown = state
        return False
