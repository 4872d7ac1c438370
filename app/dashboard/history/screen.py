"""The history screen: every run in the database, or a welcome when there is none."""

from collections.abc import Callable, Coroutine, Sequence
from typing import Any

from textual.app import ComposeResult
from textual.binding import Binding

from app.dashboard.compare.screen import CompareScreen, show_report
from app.dashboard.page import Page, section
from app.dashboard.widgets.keys import Hint
from app.dashboard.widgets.search import Search
from app.dashboard.widgets.table import Table
from app.dashboard.widgets.text import Band, Document
from app.view.drawing.lines import one_line, spread
from app.view.history import matching_runs, run_columns
from app.view.names import breadcrumbs
from app.view.welcome import welcome
from engine.reports import wording as words
from engine.state import LIVE
from engine.store.reading import RunListing


class HistoryScreen(Page):
    AUTO_FOCUS = "#runs"
    NOTES = (
        "An interrupted run lost its engine, and P resumes it without paying for anything twice.",
        "The search takes words from a run's name, status, model, methods, tasks or date. All must match,"
        " and !word must not.",
    )
    BINDINGS = [
        *section(
            "Start",
            Binding("n", "app.new_run", "New run"),
            Binding("D", "demo", "Start the demo"),
            Binding("a", "again", "Run again"),
            Binding("N", "adapt", "New run like this one"),
        ),
        *section(
            "Browse",
            Binding("slash", "search", "Search the runs", priority=True),
            Binding("s", "sort", "Sort by the next column"),
            Binding("S", "reverse", "Reverse the order"),
            Binding("space", "mark", "Mark for comparing"),
            Binding("c,i", "compare", "Figures, or compare marked"),
            Binding("R", "replay", "Replay the run"),
        ),
        *section(
            "Orders",
            Binding("P,p", "toggle_run", "Pause or resume the run"),
            Binding("r", "retry", "Retry failed jobs"),
            Binding("e", "export", "Export the run"),
            Binding("X", "cancel", "Cancel the run"),
            Binding("d,delete", "delete", "Delete the run"),
        ),
    ]

    def __init__(self) -> None:
        super().__init__()
        self.top = Band(id="top")
        self.runs = Table[RunListing]("Runs", lambda each: each.run.id, "runs")
        self.figures = Document("Figures", "figures")
        self.welcome = Band(welcome, id="welcome")
        self.search = Search(lambda: self.runs, "name, status, model, method, task or date")
        self.marked: set[int] = set()
        self._listings: list[RunListing] = []
        self._version: object = None
        self._reported: RunListing | None = None
        self._demo_starting = False

    def compose(self) -> ComposeResult:
        yield from (self.top, self.welcome, self.runs, self.figures)
        yield self.footer(self.search)

    def hints(self) -> Sequence[Hint]:
        if (listing := self.runs.selected) is None:
            return [("esc", "clear search")] if self._listings else [("enter", "demo"), ("n", "new run")]
        hints = [("enter", "open"), ("n", "new")]
        if listing.run.status not in ("finished", "cancelled"):
            hints.append(("P", "pause" if listing.run.status == "running" else "resume"))
        hints += [("r", "retry")] if listing.failed else []
        hints += [
            ("space", "mark"),
            ("c", f"compare {len(self.marked)}" if len(self.marked) > 1 else "figures"),
        ]
        return [*hints, ("/", "search"), ("a", "again"), ("e", "export"), ("d", "delete"), ("R", "replay")]

    async def poll(self) -> bool:
        store = self.dashboard.store
        # An engine that dies changes nothing in the file, so its lock is tried too.
        engines = [store.locks.has_engine(each.run.id) for each in self._listings if each.run.status in LIVE]
        if (version := await store.rows("PRAGMA data_version")) != self._version or not all(engines):
            self._listings, self._version = await store.listings(), version
            self.marked &= {each.run.id for each in self._listings}
            self.draw()
        if self.figures.display and (listing := self.runs.selected) and listing != self._reported:
            moved = self._reported is None or listing.run.id != self._reported.run.id
            await show_report(self.figures, store, [listing.run.name], moved)
            self.figures.label(f"Figures of {listing.run.name}")
            self._reported = listing
        return False

    def draw(self) -> None:
        query, count = self.search.value.strip(), words.count(len(self._listings), "run")
        path = one_line(self.dashboard.store.path.name)
        self.set_class(not self._listings, "-empty")
        self.top.show(lambda width: [spread(breadcrumbs("history"), [(path, "muted")], width)])
        self.runs.empty = "No run matches. Escape clears the search." if query else ""
        self.runs.show(run_columns(self._listings, self.marked), matching_runs(self._listings, query))
        self.runs.label("Runs", f"/{query}: {len(self.runs.rows)} of {count}" if query else count)
        if self._listings and self.focused is None:
            self.set_focus(self.runs)
        self.keys.show()

    def on_input_changed(self) -> None:
        self.draw()
        self.poll_soon()

    def on_table_moved(self) -> None:
        self.keys.show()
        self.poll_soon()

    def on_table_chosen(self) -> None:
        if self.runs.selected and self.is_active:
            self.dashboard.open_run(self.runs.selected.run)

    def key_enter(self) -> None:
        if self.has_class("-empty"):
            self.action_demo()

    def action_demo(self) -> None:
        async def start() -> None:
            try:
                await self.orders.start_demo()
            finally:
                self._demo_starting = False

        if not self._demo_starting:
            self._demo_starting = True
            self.attempt(start())

    def _order(self, order: Callable[[int], Coroutine[Any, Any, None]]) -> None:
        if self.runs.selected:
            self.attempt(order(self.runs.selected.run.id))

    def action_toggle_run(self) -> None:
        self._order(self.orders.toggle_run)

    def action_retry(self) -> None:
        self._order(self.orders.retry_failures)

    def action_again(self) -> None:
        self._order(self.orders.run_again)

    def action_export(self) -> None:
        self._order(self.orders.export)

    def action_cancel(self) -> None:
        self._order(self.orders.cancel)

    def action_delete(self) -> None:
        self._order(self.orders.delete)

    def action_adapt(self) -> None:
        if self.runs.selected:
            self.dashboard.new_run(self.runs.selected.run.settings.model_copy(update={"name": None}))

    def action_replay(self) -> None:
        if self.runs.selected:
            self.dashboard.open_run(self.runs.selected.run, replay=True)

    def action_mark(self) -> None:
        if self.runs.selected:
            self.marked ^= {self.runs.selected.run.id}
            self.draw()
            self.runs.action_move(1)

    def action_compare(self) -> None:
        """The marked runs; with fewer than two marked, the one under the cursor as well."""
        chosen = set(self.marked)
        if len(chosen) < 2 and self.runs.selected:
            chosen.add(self.runs.selected.run.id)
        if names := [each.run.name for each in reversed(self._listings) if each.run.id in chosen]:
            self.app.push_screen(CompareScreen(names))

    def action_search(self) -> None:
        if self._listings:
            self.search.open()

    def action_sort(self) -> None:
        self.runs.sort_next()

    def action_reverse(self) -> None:
        self.runs.reverse()

    def action_back(self) -> None:
        if self.search.value:
            self.search.action_drop()
        else:
            self.marked.clear()
            self.draw()
