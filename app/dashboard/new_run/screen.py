"""The new-run form. Its fields are made from the settings, so a new setting appears by itself."""

import asyncio
from collections.abc import Mapping, Sequence
from typing import Any

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Container, HorizontalGroup, Vertical, VerticalScroll
from textual.content import Content
from textual.suggester import SuggestFromList
from textual.widget import Widget
from textual.widgets import Button, Checkbox, Collapsible, Input, Label, Select

from app.dashboard.page import Page, section
from app.dashboard.shell import EXPECTED
from app.dashboard.widgets.dialogs import Blank, Choice, field_for
from app.dashboard.widgets.keys import Hint
from app.dashboard.widgets.text import Band
from app.view import form
from app.view.header import breadcrumbs
from app.view.lines import Line, one_line, wrap
from engine.methods import METHODS
from engine.running.planning import Plan, ask_boxes, make_plan
from engine.settings import Settings
from engine.settings.tasks import TaskOptions
from engine.tasks.loading import read_tasks
from engine.tasks.suites import SUITES
from engine.tasks.task import Task

STARTING_POINT = Settings(tasks=("arc1/train",), sample=10)
TYPING_SECONDS = 0.3
ROOM_FOR_EVERYTHING = 50  # rows


class Tick(Checkbox):
    """Says whether it is on by its sign, not only by its colour."""

    BUTTON_LEFT = BUTTON_RIGHT = ""

    @property
    def BUTTON_INNER(self) -> str:  # type: ignore[override]
        return "[✓]" if self.value else "[ ]"


class NewRunScreen(Page):
    AUTO_FOCUS = "Input"
    DEFAULT_CLASSES = "-form"
    NOTES = (
        "Tasks are suites (such as arc1/train, or arc1/train:007bbfb7 for one task), files, folders or "
        "FILE.py:FUNCTION, with spaces between them. Your own files are read when you leave the field, "
        "since that may run your code.",
        "A blank field keeps its default. The key comes from the environment or .env, and is never typed "
        "here.",
    )
    COMMON_KEYS = (
        ("↑ ↓ tab", "Another field"),
        ("space", "Tick a box, open a list"),
        ("→", "Complete a suite's name"),
        ("esc", "Go back"),
        ("ctrl+p", "Commands and themes"),
        ("ctrl+c", "Quit"),
    )
    BINDINGS = [
        *section(
            "New run",
            Binding("ctrl+s", "start", "Start the run", priority=True),
            Binding("ctrl+y", "copy", "Copy the command line", priority=True),
        ),
        Binding("down", "app.focus_next", show=False),
        Binding("up", "app.focus_previous", show=False),
    ]

    def __init__(self, settings: Settings | None = None) -> None:
        super().__init__()
        self._initial = settings or STARTING_POINT
        self.about, self.outlook = Band(id="about"), Band(id="outlook")
        self._loaded: tuple[TaskOptions, list[Task]] | None = None
        self._starting = False

    def compose(self) -> ComposeResult:
        yield Band(lambda _: [breadcrumbs("new run")], id="top")
        with Fields(can_focus=False):
            yield self._columns(form.MAIN)
            yield Collapsible(title="More settings", collapsed=self.app.size.height < ROOM_FOR_EVERYTHING)
        with Vertical(id="bottom"):
            yield self.about
            yield HorizontalGroup(self.outlook, Button("Start", "primary", compact=True), id="plan")
            yield self.keys

    def on_collapsible_expanded(self, event: Collapsible.Expanded) -> None:
        """These many fields are slow to make, so they wait until they are wanted."""
        if not event.collapsible.query(".columns"):
            event.collapsible.query_one(Collapsible.Contents).mount(self._columns(form.further_groups()))

    def _columns(self, groups: Mapping[str, Sequence[str]]) -> Widget:
        """Two of about the same height, which stand side by side on a wide screen."""
        left: list[Widget] = []
        right: list[Widget] = []
        heights = [len(names) + 3 for names in groups.values()]
        for place, (title, names) in enumerate(groups.items()):
            side = left if sum(heights[:place]) <= sum(heights[place + 1 :]) else right
            side.append(self._group(title, names))
        return Container(Container(*left), Container(*right), classes="columns")

    def _group(self, title: str, names: Sequence[str]) -> Widget:
        ticks = [name for name in names if isinstance(getattr(self._initial, name), bool)]
        fields = [self._field(name) for name in names if name not in ticks]
        if ticks:
            boxes = (
                Tick(name.replace("_", " "), getattr(self._initial, name), name=name, compact=True)
                for name in ticks
            )
            fields.append(Container(*boxes, classes="ticks"))
        group = Container(*fields, classes="group")
        group.border_title = Content(f" {title} ")
        return group

    def _field(self, name: str) -> Widget:
        value, default = getattr(self._initial, name), Settings.model_fields[name].default
        if name == "methods":
            boxes = (
                Tick(method, method in value, name=method, compact=True, classes="method")
                for method in METHODS
            )
            return Container(*boxes, classes="ticks methods")
        choices = form.choices_of(name)
        text = form.text_of(value) if choices or value != default else ""
        field = field_for(Blank(name, name, text, form.text_of(default) or "not set", choices))
        if name == "tasks" and isinstance(field, Input):
            field.suggester = SuggestFromList(SUITES)
        return HorizontalGroup(Label(name.replace("_", " "), markup=False), field, classes="field")

    def hints(self) -> Sequence[Hint]:
        return [("^s", "start"), ("tab", "next"), ("space", "tick"), ("^y", "copy command"), ("esc", "back")]

    def lasting_hints(self) -> Sequence[Hint]:
        return [("f1", "help")]

    def read(self) -> Settings:
        typed: dict[str, Any] = self._initial.model_dump(exclude_defaults=True)
        typed |= {field.name or "": field.value for field in self.query(Input)}
        typed |= {field.name or "": field.value for field in self.query(Select)}
        typed |= {box.name or "": box.value for box in self.query(Tick) if not box.has_class("method")}
        typed["methods"] = [box.name for box in self.query(Tick) if box.has_class("method") and box.value]
        return form.read_settings(typed)

    def on_input_changed(self) -> None:
        if not self._starting:
            self.run_worker(self._look_ahead, group="outlook", exclusive=True)  # type: ignore[arg-type]

    on_checkbox_changed = on_select_changed = on_input_blurred = on_input_changed

    def on_input_submitted(self) -> None:
        self.focus_next()

    def on_button_pressed(self) -> None:
        self.action_start()

    def on_descendant_focus(self, event: events.DescendantFocus) -> None:
        name = event.widget.name or ""
        if event.widget.has_class("method"):
            text = f"{METHODS[name].summary}. With none ticked, each task gets its default."
        elif name == "tasks":
            text = f"a file, a folder, FILE.py:FUNCTION, or a suite: {', '.join(SUITES)}"
        else:
            text = Settings.model_fields[name].description or "" if name in Settings.model_fields else ""
        self.about.show(lambda width: [*wrap([(text, "muted")], width), []][:2])

    async def _look_ahead(self) -> None:
        command = ""
        try:
            await asyncio.sleep(TYPING_SECONDS)
            settings = self.read()
            command = form.command_line(settings)
            self._say([("… working it out", "muted")], command)
            typing = isinstance(self.focused, Input) and self.focused.name in TaskOptions.model_fields
            if typing and any(text.partition(":")[0] not in SUITES for text in settings.tasks):
                return self._say([("Enter or tab reads these tasks.", "muted")], command)
            plan = await self._plan(settings)
            estimate = await asyncio.to_thread(form.estimate, plan)
            self._say([("✓ ", "good"), (estimate, "")], command, form.cautions(plan))
        except EXPECTED as error:
            self._say([(f"✗ {one_line(str(error))}", "bad")], command)
        return None

    def _say(self, verdict: Line, command: str, remarks: Sequence[str] = ()) -> None:
        def lines(width: int) -> list[Line]:
            said = wrap(verdict, width, 2)[:4]
            said += [row for text in remarks for row in wrap([(f"! {one_line(text)}", "warn")], width, 2)][:4]
            return said + (
                wrap([("$ ", "muted"), (one_line(command, 2000), "accent")], width, 2)[:3] if command else []
            )

        self.outlook.show(lines)

    async def _plan(self, settings: Settings) -> Plan:
        """Tasks are loaded again only when a setting of theirs has changed."""
        options = TaskOptions.model_validate(settings.model_dump(include=set(TaskOptions.model_fields)))
        known = self._loaded[1] if self._loaded and self._loaded[0] == options else None
        plan = await asyncio.to_thread(make_plan, settings, known, read_tasks)
        self._loaded = options, plan.tasks
        return plan

    def action_copy(self) -> None:
        self.attempt(self._copy())

    async def _copy(self) -> None:
        self.app.copy_to_clipboard(form.command_line(self.read()))
        self.dashboard.tell("Sent the command to the terminal's clipboard.")

    def action_start(self) -> None:
        if not self._starting:
            self._starting = True
            self.workers.cancel_group(self, "outlook")
            self.attempt(self._start())

    async def _start(self) -> None:
        command = ""
        try:
            settings = self.read()
            command = form.command_line(settings)
            self._say([("… starting", "muted")], command)
            if any(text.partition(":")[0] not in SUITES for text in settings.tasks):
                self._loaded = None  # the user's files may have changed since
            plan = await self._plan(settings)
            estimate = await asyncio.to_thread(form.estimate, plan)
            question = Choice(f"Start with {settings.model}?", estimate, [("n", "Back"), ("y", "Start")])
            if not self.is_active or (
                settings.uses_model and await self.app.push_screen_wait(question) != "y"
            ):
                return self._say([("✓ ", "good"), (estimate, "")], command, form.cautions(plan))
            plan = await ask_boxes(plan, lambda text: self._say([(f"… {one_line(text)}", "muted")], command))
            self.dashboard.open_run(await self.orders.start(plan))
        except EXPECTED as error:
            self._say([(f"✗ {one_line(str(error))}", "bad")], command)
        finally:
            self._starting = False
        return None


class Fields(VerticalScroll, inherit_bindings=False):
    """Leaves the arrow keys to the screen, which moves between fields with them."""

    def on_resize(self) -> None:
        """The estimate below grows as one types, and must not cover the field."""
        if (field := self.screen.focused) and self in field.ancestors:
            self.call_after_refresh(field.scroll_visible, animate=False)
