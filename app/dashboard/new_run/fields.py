"""The form's fields. They are made from the settings, so a new setting appears by itself, folded away."""

from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from textual.app import ComposeResult
from textual.containers import Container, HorizontalGroup, VerticalGroup, VerticalScroll
from textual.content import Content
from textual.widget import Widget
from textual.widgets import Checkbox, Collapsible, Input, Select

from app.dashboard.widgets.combo import Options
from app.dashboard.widgets.dialogs import Blank, labelled, setting_blank
from app.view.drawing.lines import one_line
from app.view.forms import completion, form
from app.view.forms.options import Option, starting_with
from engine.settings import Settings
from engine.tasks.task import Task

RANGE = "range "  # and the name of an input, for the field that holds its range
OF_TABLES = ("output_column", "ignore_column")  # in sight only when there is a table


class Tick(Checkbox):
    """Says whether it is on by its sign, not only by its colour."""

    BUTTON_LEFT = BUTTON_RIGHT = ""

    @property
    def BUTTON_INNER(self) -> str:  # type: ignore[override]
        return "[✓]" if self.value else "[ ]"


class Fields(VerticalScroll, can_focus=False, inherit_bindings=False):
    """Leaves the arrow keys to the screen, which moves between fields with them."""

    def __init__(self, typed: Mapping[str, Any], database: Path) -> None:
        super().__init__()
        self._first = dict(typed)
        self._columns: list[Option] = []
        self._options: dict[str, Options] = {
            "tasks": partial(completion.tasks, database=database),
            "methods": completion.methods,
            **dict.fromkeys(OF_TABLES, lambda word: starting_with(word, self._columns)),
        }
        self._ranges = VerticalGroup()
        self._of_tables = {name: self._field(name) for name in OF_TABLES}
        self.offer_columns(any(map(self._first.get, OF_TABLES)))

    def compose(self) -> ComposeResult:
        yield from (self._group(title, names) for title, names in form.MAIN.items())
        yield Collapsible(title="More settings")

    def on_mount(self) -> None:
        given = (text.rpartition("=") for text in self._first.pop("range", ()))
        self._ranges.mount_all(_range_field(name, "", ends) for name, _, ends in given)

    def on_collapsible_expanded(self, event: Collapsible.Expanded) -> None:
        """These many fields are slow to make, so they wait until they are wanted."""
        if not event.collapsible.query(".group"):
            groups = (self._group(title, names) for title, names in form.further_groups().items())
            event.collapsible.query_one(Collapsible.Contents).mount_all(groups)

    def on_resize(self) -> None:
        """The outlook below grows as one types, and must not cover the field."""
        if (field := self.screen.focused) and self in field.ancestors:
            self.call_after_refresh(field.scroll_visible, animate=False)

    def typed(self) -> dict[str, Any]:
        """By setting. Those still folded away are as they came."""
        typed = self._first | {field.name or "": field.value for field in self.query(Input)}
        typed |= {field.name or "": field.value for field in self.query(Select)}
        typed |= {box.name or "": box.value for box in self.query(Tick)}
        ranges = {
            name.removeprefix(RANGE): typed.pop(name).strip()
            for name in list(typed)
            if name.startswith(RANGE)
        }
        given = tuple(f"{name}={ends}".removeprefix("=") for name, ends in ranges.items() if ends)
        return typed | {"range": given or typed.get("range", ())}

    def forget_reading(self) -> None:
        """A column or a range that was chosen for other tasks would only be refused."""
        for field in self._of_tables.values():
            field.query_one(Input).value = ""
        self.offer_columns(False)
        self._columns = []
        self._ranges.remove_children()

    def offer_columns(self, offered: bool) -> None:
        for field in self._of_tables.values():
            field.display = offered

    def adapt_to(self, tasks: Sequence[Task]) -> None:
        """Offer the columns of the tables, and the ranges that nothing declared."""
        columns = [column for task in tasks if task.reading for column in task.reading.columns]
        self._columns = list({column.name: Option(column.name, column.type) for column in columns}.values())
        self.offer_columns(bool(columns))
        taken = dict.fromkeys(column.name for column in columns if column.role == "output")
        output = self._of_tables["output_column"].query_one(Input)
        output.placeholder = one_line(", ".join(taken)) + "; ↓ chooses another"
        present = {field.name for field in self._ranges.query(Input)}
        assumed = {name: ends for task in tasks for name, ends in task.ranges.items()}
        self._ranges.mount_all(
            _range_field(name, ends) for name, ends in assumed.items() if RANGE + name not in present
        )

    def _group(self, title: str, names: Sequence[str]) -> Widget:
        ticks = [name for name in names if Settings.model_fields[name].annotation is bool]
        special = {**self._of_tables, "range": self._ranges}
        fields = [
            special[name] if name in special else self._field(name) for name in names if name not in ticks
        ]
        if ticks:
            boxes = (Tick(form.label_of(name), self._value(name), name=name, compact=True) for name in ticks)
            fields.append(Container(*boxes, classes="ticks"))
        group = VerticalGroup(*fields, classes="group")
        group.border_title = Content(f" {title} ")
        return group

    def _value(self, name: str) -> Any:
        return self._first.get(name, Settings.model_fields[name].default)

    def _field(self, name: str) -> HorizontalGroup:
        value = self._value(name) if form.choices_of(name) else self._first.get(name)
        return labelled(setting_blank(name, value, self._options.get(name)))


def _range_field(name: str, assumed: str, value: str = "") -> Widget:
    return labelled(Blank(RANGE + name, f"range of {name or 'the input'}", value, assumed))
