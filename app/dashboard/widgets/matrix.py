"""A table of jobs whose cursor is a cell: a task, and one of the methods or runs that tried it."""

from collections.abc import Callable, Iterable, Sequence

from textual.binding import Binding

from app.dashboard.widgets.table import Table
from app.view.run import matrix
from app.view.run.matrix import TaskRow
from engine.state import JobState


class Matrix(Table[TaskRow]):
    BINDINGS = [Binding("left,h", "shift(-1)", show=False), Binding("right,l", "shift(1)", show=False)]

    def __init__(self, title: str, id: str) -> None:
        super().__init__(title, lambda row: row.key, id)
        self._names: Sequence[str] = ()
        self._wanted_column = ""  # kept while the cursor passes rows that lack it
        self._state: Callable[[JobState], str] = lambda job: job.status
        self._layout = matrix.Layout([], (), False)

    @property
    def column(self) -> str:
        row = self.selected
        return matrix.nearest(row, self._names, self._wanted_column) if row else ""

    @property
    def job(self) -> JobState | None:
        return row.jobs[self.column] if (row := self.selected) else None

    def show_jobs(self, cells: Iterable[tuple[str, JobState]], state: Callable[[JobState], str]) -> None:
        """Each job comes with the name of its column."""
        cells = list(cells)
        known = dict.fromkeys(name for name, _ in cells)
        if known.keys() != set(self._names):
            self._names = list(known)
        self._state = state
        self._draw(matrix.task_rows(cells))

    def select_job(self, column: str, job: JobState, at_top: bool = False) -> None:
        self._wanted_column = column
        self.select(matrix.row_key(job), at_top)
        self._draw(self._given)

    def note(self, count: str) -> str:
        """For the frame: what signs mean where they stand alone, and the columns that are out of sight."""
        hidden = len(self._names) - len(self._layout.shown)
        note = f"←→ {hidden} more" if hidden else "" if self._layout.signs_only else count
        if self._layout.signs_only:
            note = f"{matrix.legend(self.rows, self._state, self.size.width - len(note) - 5)} {note}"
        return note.strip()

    def action_shift(self, columns: int) -> None:
        if row := self.selected:
            names = [name for name in self._names if name in row.jobs]
            self._wanted_column = names[max(0, min(names.index(self.column) + columns, len(names) - 1))]
            self.touched = True
            self._draw(self._given)
            self.post_message(self.Moved(self))

    def action_move(self, rows: int) -> None:
        super().action_move(rows)
        if self.column not in self._layout.shown:
            self._draw(self._given)

    def action_choose(self) -> None:
        self._wanted_column = self.column
        super().action_choose()

    def clicked_column(self, place: int) -> None:
        if 0 < place <= len(self._layout.shown):
            self._wanted_column = self._layout.shown[place - 1]
            self.redraw()

    def on_resize(self) -> None:
        self._draw(self._given)

    def _draw(self, rows: Sequence[TaskRow]) -> None:
        def is_chosen(row: TaskRow, name: str) -> bool:
            return row is self.selected and name == self.column

        under_cursor = next((row for row in rows if self.selected and row.key == self.selected.key), None)
        wanted = matrix.nearest(under_cursor, self._names, self._wanted_column) if under_cursor else ""
        self._layout = matrix.lay_out(rows, self._names, wanted, self.text_width, self._state, is_chosen)
        self.show(self._layout.columns, rows)
