"""The new-run form, with what the run would do and cost beside it."""

import asyncio
from collections.abc import Sequence
from dataclasses import replace

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Container
from textual.widgets import Input

from app.dashboard.new_run.fields import RANGE, Fields
from app.dashboard.page import Page, section
from app.dashboard.shell import EXPECTED
from app.dashboard.widgets.combo import Combo
from app.dashboard.widgets.keys import Hint
from app.dashboard.widgets.text import Band, Document
from app.view.drawing.lines import Line, one_line, wrap
from app.view.forms import form, outlook
from app.view.names import breadcrumbs
from engine.running import planning
from engine.running.planning import Plan
from engine.settings import Settings
from engine.settings.tasks import TaskOptions
from engine.tasks.suites import SUITES

TYPING_SECONDS = 0.3
DRAFT = "new run"
_RUN_CODE = ("tasks", "methods", "python", "inputs")  # what they name may be imported, so not when half typed


class NewRunScreen(Page):
    AUTO_FOCUS = "Input"
    DEFAULT_CLASSES = "-form"
    NOTES = (
        "Tasks are suites (such as arc1/train, or arc1/train:007bbfb7 for one task), files, folders or "
        "FILE.py:FUNCTION, with spaces between them. Your own files are read when you leave the field, "
        "since that may run your code; enter there reads them again. No black box is asked anything before "
        "the start.",
        "A blank field keeps its default. The key comes from the environment or .env, and is never typed "
        "here. Escape keeps what you have typed, until you quit.",
    )
    COMMON_KEYS = (
        ("↑ ↓ tab", "Another field or choice"),
        ("enter", "Take the choice"),
        ("space", "Tick a box, open a menu"),
        ("esc", "Go back"),
        ("ctrl+p", "Commands and themes"),
        ("ctrl+c", "Quit"),
    )
    BINDINGS = [
        *section(
            "New run",
            Binding("ctrl+s", "start", "Start the run", priority=True),
            Binding("ctrl+y", "copy", "Copy the command line", priority=True),
            Binding("pagedown", "page(1)", "Scroll the outlook down", priority=True),
            Binding("pageup", "page(-1)", "Scroll the outlook up", priority=True),
        ),
        Binding("down", "app.focus_next", show=False),
        Binding("up", "app.focus_previous", show=False),
    ]

    def __init__(self, settings: Settings | None = None) -> None:
        super().__init__()
        self._like = settings
        self.about, self.outlook = Band(id="about"), Outlook("Outlook", "outlook")
        self._loaded: tuple[TaskOptions, Plan] | None = None
        self._settled: dict[str, str] = {}  # each field as it was when it was last left
        self._starting: asyncio.Task[None] | None = None
        self._too_late = False  # to stop it: the run is being stored

    def compose(self) -> ComposeResult:
        like = self._like and self._like.model_dump(exclude_defaults=True)
        typed = like or self.dashboard.drafts.get(DRAFT, {})
        self._settled = {name: form.text_of(typed.get(name)) for name in _RUN_CODE}
        self.fields = Fields(typed, self.dashboard.store.path)
        yield Band(lambda _: [breadcrumbs("new run")], id="top")
        yield Container(self.fields, self.outlook, id="sheet")
        yield self.footer(self.about)

    def hints(self) -> Sequence[Hint]:
        if self._starting:
            return [("esc", "stop")]
        listed = self.focused and isinstance(self.focused.parent, Combo)
        moving = [("↓", "choose"), ("enter", "take")] if listed else []
        return [("^s", "start"), *moving, ("tab", "next"), ("esc", "back"), ("^y", "copy command")]

    def lasting_hints(self) -> Sequence[Hint]:
        return [("f1", "help")]

    def read(self) -> Settings:
        return form.read_settings(self.fields.typed())

    def on_input_changed(self) -> None:
        if not self._starting:
            self.run_worker(self._look_ahead, group="outlook", exclusive=True)  # type: ignore[arg-type]

    on_checkbox_changed = on_select_changed = on_input_changed

    def on_input_blurred(self, event: Input.Blurred) -> None:
        self._settle(event.input)

    def on_input_submitted(self, event: Input.Submitted) -> None:
        self._settle(event.input)
        if event.input.name == "tasks":  # the focus stays: reading them may bring fields that come next
            self._loaded = None  # the file may have been mended since
            self.on_input_changed()
        else:
            self.focus_next()

    def _settle(self, field: Input) -> None:
        if field.name in self._settled and field.value != self._settled[field.name]:
            if field.name == "tasks" and not field.value.startswith(self._settled["tasks"] + " "):
                self.fields.forget_reading()
            self._settled[field.name] = field.value
            self.on_input_changed()

    def on_descendant_focus(self, event: events.DescendantFocus) -> None:
        name = event.widget.name or ""
        text = form.about("range" if name.startswith(RANGE) else name)
        self.about.show(lambda width: [*wrap([(text, "muted")], width), []][:2])

    async def _look_ahead(self) -> None:
        command = ""
        try:
            await asyncio.sleep(TYPING_SECONDS)
            typed, settings = self.fields.typed(), self.read()
            command = form.command_line(settings)
            if not settings.tasks:
                return self.outlook.say([("Name a table, a function or a suite to explain.", "muted")])
            if any(typed.get(name, "") != text for name, text in self._settled.items() if name in typed):
                return self.outlook.say([("Enter or tab reads this.", "muted")], command)
            self.outlook.say([("… working it out", "muted")], command)
            await self._show(await self._plan(settings), command)
        except EXPECTED as error:
            self._refuse(error, command)
        return None

    async def _show(self, plan: Plan, command: str) -> None:
        estimate = await asyncio.to_thread(outlook.estimate, plan)
        self.outlook.say([("✓ ", "good"), (estimate, "")], command, outlook.details(plan))
        self.fields.adapt_to(plan.tasks)

    def _refuse(self, error: Exception, command: str) -> None:
        self.outlook.say([(f"✗ {one_line(str(error), outlook.LONGEST)}", "bad")], command)
        if "column" in str(error):  # another choice of columns may be the remedy
            self.fields.offer_columns(True)

    async def _plan(self, settings: Settings) -> Plan:
        """Tasks are loaded again only when a setting of theirs has changed."""
        options = TaskOptions.model_validate(settings.model_dump(include=set(TaskOptions.model_fields)))
        if self._loaded and self._loaded[0] == options:
            known = self._loaded[1]
            return replace(
                await asyncio.to_thread(planning.make_plan, settings, known.tasks), skipped=known.skipped
            )
        plan = await asyncio.to_thread(planning.draft_plan, settings)
        self._loaded = options, plan
        return plan

    def action_page(self, pages: int) -> None:
        self.outlook.scroll_pages(pages)

    def action_copy(self) -> None:
        self.attempt(self._copy())

    async def _copy(self) -> None:
        self.app.copy_to_clipboard(form.command_line(self.read()))
        self.dashboard.tell("Sent the command to the terminal's clipboard.")

    def action_back(self) -> None:
        if not self._starting:
            self.dashboard.drafts[DRAFT] = self.fields.typed()
            super().action_back()
        elif not self._too_late:
            self._starting.cancel()

    def action_start(self) -> None:
        if isinstance(self.focused, Input):
            self._settle(self.focused)
        self.workers.cancel_group(self, "outlook")
        self.attempt(self._start())

    async def _start(self) -> None:
        if self._starting:
            return None
        self._starting, command = asyncio.current_task(), ""
        try:
            self.keys.show()
            settings = self.read()
            command = form.command_line(settings)
            self.outlook.say([("… starting", "muted")], command)
            if any(text.partition(":")[0] not in SUITES for text in settings.tasks):
                self._loaded = None  # the user's files may have changed since
            plan = await self._plan(settings)
            title = f"Start with {settings.models}?" if settings.uses_model else "Start?"
            if not await self.orders.agree_to(plan, title):
                return await self._show(plan, command)
            plan = await self.orders.prepare(
                plan, lambda text: self.outlook.say([(f"… {one_line(text)}", "muted")], command)
            )
            self._too_late = True
            self.dashboard.open_run(await self.orders.start(plan))
            self.dashboard.drafts.pop(DRAFT, None)
        except EXPECTED as error:
            self._refuse(error, command)
        except asyncio.CancelledError:
            self.outlook.say(
                [("Stopped. Whatever a black box has answered is kept for next time.", "muted")], command
            )
            raise
        finally:
            self._starting, self._too_late = None, False
            self.keys.show()


class Outlook(Document, can_focus=False):
    """As high as its text, up to a limit. Past that its frame says how much more there is."""

    def say(self, verdict: Line, command: str = "", more: Sequence[Line] = ()) -> None:
        self.show(lambda width, _: outlook.outlook(verdict, more, command, width), from_top=True)

    def on_resize(self) -> None:
        super().on_resize()
        self.watch_scroll_y(self.scroll_y, self.scroll_y)

    def watch_scroll_y(self, old_value: float, new_value: float) -> None:
        super().watch_scroll_y(old_value, new_value)
        below = len(self.lines) - self.size.height - round(new_value)
        self.label("Outlook", f"↓ {below} more; pgdn scrolls" if below > 0 else "")
