"""Questions that must be answered before anything happens."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TypeVar

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import HorizontalGroup, VerticalScroll
from textual.content import Content
from textual.screen import ModalScreen
from textual.widget import Widget
from textual.widgets import Button, Input, Label, Select

from app.dashboard.widgets.combo import Combo, Options
from app.dashboard.widgets.field import Field
from app.dashboard.widgets.text import Band
from app.view.drawing.lines import Line, one_line, paragraph, wrap_all
from app.view.forms import form
from engine.errors import UserError
from engine.settings import Settings

Answer = TypeVar("Answer")


class Dialog(ModalScreen[Answer | None]):
    """Escape answers None."""

    BINDINGS = [
        Binding("escape", "dismiss", show=False),
        Binding("left,up", "app.focus_previous", show=False),
        Binding("right,down", "app.focus_next", show=False),
    ]

    def __init__(self, title: str, text: str) -> None:
        super().__init__()
        self._heading, self._text = title, text

    def compose(self) -> ComposeResult:
        with VerticalScroll(classes="dialog", can_focus=False) as box:
            box.border_title = Content(one_line(self._heading))
            yield Band(lambda width: wrap_all(paragraph(self._text), width), id="question")
            yield from self.controls()

    def controls(self) -> ComposeResult:
        yield from ()

    def answer(self, answer: Answer | None) -> None:
        if self.is_active:  # a second key may arrive before the dialog has gone
            self.dismiss(answer)


class Choice(Dialog[str]):
    """Answers with the key of one of the options. Enter takes the first, so the first does no harm."""

    def __init__(self, title: str, text: str, options: Sequence[tuple[str, str]]) -> None:
        super().__init__(title, text)
        self._options = dict(options)

    def controls(self) -> ComposeResult:
        with HorizontalGroup(classes="buttons"):
            for key, label in self._options.items():
                yield Button(Content.assemble((key, "bold underline"), f" {label}"), name=key, compact=True)

    def on_key(self, event: events.Key) -> None:
        if event.character in self._options:
            event.stop()
            self.answer(event.character)

    def on_button_pressed(self, event: Button.Pressed) -> None:
        self.answer(event.button.name)


@dataclass(frozen=True)
class Blank:
    name: str
    label: str
    value: str = ""
    hint: str = ""
    choices: Sequence[str] = ()  # the only values allowed
    options: Options | None = None  # values to offer, given what has been typed
    several: bool = False  # whether it holds words, each with options of its own


def setting_blank(name: str, value: object, options: Options | None = None) -> Blank:
    several = isinstance(Settings.model_fields[name].default, tuple)
    label, hint = form.label_of(name), form.blank_of(name)
    return Blank(name, label, form.text_of(value), hint, form.choices_of(name), options, several)


class Questions(Dialog[Answer]):
    """A small form. It stays open, and says why, for as long as `read` refuses what was typed."""

    DEFAULT_CLASSES = "-form"

    def __init__(
        self,
        title: str,
        text: str,
        blanks: Sequence[Blank],
        verb: str,
        read: Callable[[dict[str, str]], Answer],
        refusal: str = "",
    ) -> None:
        super().__init__(title, text)
        self._blanks, self._verb, self._read = blanks, verb, read
        self._refusal = refusal

    def controls(self) -> ComposeResult:
        yield from map(labelled, self._blanks)
        yield Band(self._refusal_lines, id="refusal")
        with HorizontalGroup(classes="buttons"):
            yield Button(self._verb, id="confirm", compact=True)
            yield Button("Back", compact=True)

    def on_input_submitted(self) -> None:
        self._submit()

    def on_button_pressed(self, event: Button.Pressed) -> None:
        self._submit() if event.button.id == "confirm" else self.answer(None)

    def _submit(self) -> None:
        typed = {field.name or "": field.value for field in self.query(Input)}
        typed |= {field.name or "": str(field.value) for field in self.query(Select)}
        try:
            self.answer(self._read(typed))
        except UserError as error:
            self._refusal = str(error)
            self.query_one("#refusal", Band).show()

    def _refusal_lines(self, width: int) -> list[Line]:
        return wrap_all(paragraph(f"✗ {self._refusal}", "bad"), width) if self._refusal else []


class Menu(Select[str], inherit_bindings=False):
    """Leaves up and down to the form, which moves between fields with them."""

    BINDINGS = [Binding("enter,space", "show_overlay", show=False)]


def labelled(blank: Blank) -> HorizontalGroup:
    return HorizontalGroup(Label(Content(one_line(blank.label))), _field_for(blank), classes="field")


def _field_for(blank: Blank) -> Widget:
    if blank.choices:
        choices = [(Content(one_line(choice)), choice) for choice in blank.choices]
        return Menu(choices, value=blank.value, allow_blank=False, name=blank.name, compact=True)
    field = Field(one_line(blank.value, 10_000), one_line(blank.hint), blank.name)
    return Combo(field, blank.options, blank.several) if blank.options else field
