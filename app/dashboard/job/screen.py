"""The job screen: its answer first, then tabs on its candidates, queries and history."""

from collections.abc import Sequence

from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Horizontal, Vertical

from app.dashboard.page import section
from app.dashboard.watching import Watching
from app.dashboard.widgets.keys import Hint
from app.dashboard.widgets.table import Table
from app.dashboard.widgets.text import Band, Document
from app.view.drawing.lines import Line, wrap
from app.view.job import header
from app.view.job.lineage import Branch, lineage, lineage_columns, short_name
from app.view.job.next_step import next_step
from app.view.job.programs import save_program
from app.view.job.state import JobView, load_job
from app.view.job.tabs import OF_A_CANDIDATE, Focus, Tab, parents_of, tabs_for
from app.view.names import candidate_name
from app.view.run.feed import RunFeed
from app.view.run.header import standstill
from engine.candidates import Candidate
from engine.errors import UserError
from engine.state import OPEN, JobState


class TabBar(Band):
    def __init__(self, screen: "JobScreen") -> None:
        super().__init__(self._compose_line)
        self._page = screen
        self._places: list[range] = []

    def _compose_line(self, width: int) -> list[Line]:
        line, self._places = header.tab_line(list(self._page.tabs), self._page.tab, width)
        return [line]

    def clicked(self, column: int) -> None:
        for number, place in enumerate(self._places, 1):
            if column in place:
                self._page.action_tab(number)


class JobScreen(Watching):
    AUTO_FOCUS = "#page"
    EXPORTS_PROGRAMS = True
    NOTES = (
        "Each candidate hangs under its first parent. ✓ fits the examples that it was tried on, ✗ was "
        "refuted by a later query, ! has no program or only errors, = only returns its input, and ★ was "
        "submitted. The cursor follows the best until you move it.",
        "Wrong cells are marked ✗, or mapped beside a grid that is too small for marks. Held-out answers "
        "appear once the job has been judged.",
        "In a replay, [ and ] step through this job's own events.",
    )
    BINDINGS = [
        *section(
            "Program",
            Binding("c", "copy", "Copy the program"),
            Binding("w", "save", "Save the program"),
        ),
        *section(
            "View",
            Binding("right,l", "turn(1)", "Next tab (or its digit)", priority=True),
            Binding("left,h", "turn(-1)", "Previous tab", priority=True),
            Binding("pagedown", "page(1)", "Scroll the tab down", priority=True),
            Binding("pageup", "page(-1)", "Scroll the tab up", priority=True),
            Binding("o", "other_parent", "Diff with the other parent"),
            Binding("a", "all_calls", "Show every model call"),
            Binding("f", "unfold", "Prompts and helpers in full"),
        ),
        *(Binding(str(number), f"tab({number})", show=False) for number in range(1, 10)),
    ]

    def __init__(self, feed: RunFeed, index: int, tab: str = "Answer") -> None:
        super().__init__(feed)
        self._index = index
        self.tab = tab
        self.tabs: dict[str, Tab] = {}
        self.top, self.tab_bar, self.next_step = Band(id="top"), TabBar(self), Band(self._next_step)
        self.candidates = Table[Branch]("Candidates", lambda row: row.candidate.id, "candidates", "None yet.")
        self.page = Document(self.tab, "page")
        self._detail: JobView | None = None
        self._parent_choice = 0
        self._all_calls = self._unfolded = False
        self._drawn: tuple[object, object] = (None, None)
        self.candidates.display = False

    def compose(self) -> ComposeResult:
        yield Vertical(self.top, self.tab_bar, id="heading")
        yield Horizontal(self.candidates, self.page)
        yield self.footer(self.next_step, self.timeline)

    @property
    def job(self) -> JobState:
        return self.feed.view.jobs[self._index]

    @property
    def candidate(self) -> Candidate | None:
        """The chosen one where the list is in sight, and otherwise the best."""
        if self.tab not in OF_A_CANDIDATE:
            return self._detail.best if self._detail else None
        return row.candidate if (row := self.candidates.selected) else None

    def program_to_edit(self, detail: JobView) -> str | None:
        return (self.candidate and self.candidate.source) or super().program_to_edit(detail)

    def _next_step(self, width: int) -> list[Line]:
        view, replaying = self.feed.view, self.feed.replaying
        if self.job.status in OPEN and (stop := standstill(view, width, replaying)):
            return stop
        if self._detail is None or self.tab != "Answer" or replaying:
            return []
        return wrap(step, width) if (step := next_step(view.run, self.job, self._detail)) else []

    def hints(self) -> Sequence[Hint]:
        hints = [("esc", "back"), *self.steering_hints(), ("pgdn", "scroll")]
        hints += [("z", "zoom")] * self.candidates.display
        if self.candidate and self.candidate.source:
            hints += [("c", "copy"), ("w", "save")]
        if self.tab == "Diff" and self._detail and len(parents_of(self._detail, self.candidate)) > 1:
            hints.append(("o", "other parent"))
        if self.tab == "Model":
            hints.insert(1, ("a", "its calls" if self._all_calls else "all calls"))
        if self.tab in ("Model", "Library"):
            hints.insert(1, ("f", "fold" if self._unfolded else "in full"))
        if self.tab in ("Answer", "Examples") and self.job.kind == "grid":
            hints.append(("d", "colours" if self.dashboard.digits else "digits"))
        return [*self.order_hints(), *hints] if self.feed.replaying else [*hints, *self.order_hints()]

    async def poll(self) -> bool:
        if await self.feed.refresh() or self._detail is None or self._detail.seq != self.feed.view.seq:
            store, run = self.dashboard.store, self.feed.current.id
            self._detail = await load_job(store, run, self._index, self.feed.view.seq, self._detail)
            self.draw()
        if self.tab == "Live":
            await self.ask_for_text_in_flight(self._index)
        self.top.show()  # its clock runs between events too
        return self.busy

    def draw(self) -> None:
        view, job = self.feed.view, self.job
        self.top.show(lambda width: header.job_header(view, job, width))
        self.timeline.show()
        if detail := self._detail:
            self.tabs = tabs_for(view.run, job, detail)
            self.tab = self.tab if self.tab in self.tabs else "Answer"
            rows = lineage(detail)
            longest = max(
                (len(row.guides) + len(short_name(detail, row.candidate)) for row in rows), default=0
            )
            self.candidates.styles.width = max(24, min(longest + 14, self.size.width * 2 // 5, 60))
            self.candidates.show(lineage_columns(detail), rows)
            self.candidates.touched |= self.page.scroll_offset.y > 0  # someone is reading this one
            if not self.candidates.touched and (best := detail.best):
                self.candidates.select(best.id)
            self.candidates.label("Candidates", str(len(rows)))
        self._draw_page()

    def _draw_page(self) -> None:
        if self.candidates.display != (listed := self.tab in OF_A_CANDIDATE):
            self.candidates.display = listed
            self.set_focus(self.candidates if listed and not self.maximized else self.page)
        self.tab_bar.show()
        self.next_step.show()
        self.keys.show()
        if (detail := self._detail) is None:
            return
        view, candidate, tab = self.feed.view, self.candidate, self.tabs[self.tab]
        waiting = view.waiting.get(self._index) if self.tab == "Live" else None
        in_flight = waiting.text if waiting else ""
        choices = self._parent_choice, self.dashboard.digits, self._all_calls, self._unfolded, in_flight
        focus = Focus(view.run, self.job, detail, candidate, *choices)
        chosen = candidate.id if candidate else None
        # Examples keep their place from one candidate to the next, so that the two can be compared.
        place = self.tab, chosen if self.tab in ("Code", "Diff", "Model") else None
        content = chosen, len(detail.records), self.job.status, view.run.status, choices
        if (place, content) != self._drawn:
            every_call = self.tab == "Model" and self._all_calls
            self.page.label(*header.page_labels(self.tab, detail, None if every_call else candidate))
            self.page.show(lambda width, height: tab(focus, width, height), place != self._drawn[0])
            self._drawn = place, content

    def on_resize(self) -> None:
        self.draw()

    def on_table_moved(self) -> None:
        self._parent_choice = 0
        self._draw_page()

    def on_table_chosen(self) -> None:
        self.set_focus(self.page)

    def action_tab(self, number: int) -> None:
        if number <= len(self.tabs):
            self.tab = list(self.tabs)[number - 1]
            self._draw_page()

    def action_turn(self, step: int) -> None:
        if self.tabs:
            self.action_tab((list(self.tabs).index(self.tab) + step) % len(self.tabs) + 1)

    def action_page(self, pages: int) -> None:
        self.page.scroll_pages(pages)

    def action_zoom(self) -> None:
        self.set_focus(self.candidates if self.maximized and self.candidates.display else self.page)
        super().action_zoom()

    def action_other_parent(self) -> None:
        self._parent_choice += self.tab == "Diff"
        self.tab = "Diff"
        self._draw_page()

    def action_all_calls(self) -> None:
        if "Model" in self.tabs:
            self._all_calls, self.tab = self.tab != "Model" or not self._all_calls, "Model"
            self._draw_page()

    def action_unfold(self) -> None:
        self._unfolded = not self._unfolded
        self._draw_page()

    def action_copy(self) -> None:
        self.attempt(self._copy())

    def action_save(self) -> None:
        self.attempt(self._save())

    def action_step(self, events: int) -> None:
        if self.feed.replaying or events < 0:
            self.attempt(self.feed.step_within(self._index, events))

    async def _copy(self) -> None:
        candidate, source = self._program()
        self.app.copy_to_clipboard(source)
        self.dashboard.tell(
            f"Sent {candidate_name(candidate.id)} to the clipboard. If it does not arrive, w saves it."
        )

    async def _save(self) -> None:
        candidate, source = self._program()
        path = save_program(self.feed.view.run, self.job, candidate.id, source)
        self.dashboard.tell(f"Saved {path}")

    def _program(self) -> tuple[Candidate, str]:
        if (candidate := self.candidate) is None or candidate.source is None:
            raise UserError("there is no program here; choose a candidate that has one")
        return candidate, candidate.source
