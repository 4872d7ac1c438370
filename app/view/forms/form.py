"""The new-run form: which setting stands where, and from typed text to settings."""

import json
import shlex
from collections.abc import Mapping
from typing import Any, Literal, get_args, get_origin

from engine.errors import UserError
from engine.settings import GROUPS, Settings, as_arguments, flag, make_settings

# What most runs need comes first. Every other setting is folded away, in its own group.
MAIN = {
    "What to explain": ("tasks", "output_column", "ignore_column", "range", "sample"),
    "How": ("methods", "effort", "model", "base_url", "budget_cost"),
}
_LABELS = {
    "rea": "all five disciplines",
    "budget_cost": "budget in dollars",
    "budget_tokens": "budget in tokens",
    "base_url": "model's address",
    "ignore_column": "columns to ignore",
}
_BLANKS = {
    "tasks": "type, or choose with ↓",
    "methods": "each task's default",
    "model": "none: the built-in search, which is free",
    "sample": "all tasks",
    "ignore_column": "none",
    "budget_cost": "no limit",
    "budget_tokens": "no limit",
}


def further_groups() -> dict[str, list[str]]:
    main = {name for names in MAIN.values() for name in names}
    groups = {
        (group.__doc__ or "").strip(): [name for name in group.model_fields if name not in main]
        for group in GROUPS
    }
    return {title: names for title, names in groups.items() if names}


def label_of(name: str) -> str:
    return _LABELS.get(name, name.replace("_", " "))


def blank_of(name: str) -> str:
    """What a field means when nothing is typed in it."""
    return _BLANKS.get(name) or text_of(Settings.model_fields[name].default) or "not set"


def about(name: str) -> str:
    if name not in Settings.model_fields:
        return ""
    field = Settings.model_fields[name]
    several = " Spaces separate several." * isinstance(field.default, tuple)
    return f"{'Tasks' if name == 'tasks' else flag(name)}: {field.description}.{several}"


def choices_of(name: str) -> tuple[str, ...]:
    annotation = Settings.model_fields[name].annotation
    return get_args(annotation) if get_origin(annotation) is Literal else ()


def text_of(value: object) -> str:
    if isinstance(value, float):
        return str(value).removesuffix(".0")
    if isinstance(value, dict):
        return json.dumps(value) if value else ""
    return "" if value is None else shlex.join(value) if isinstance(value, tuple) else str(value)


def read_fields(typed: Mapping[str, Any]) -> dict[str, Any]:
    """A blank field keeps its default. One that takes several values is split as a shell would."""
    values = {}
    for name, value in typed.items():
        if isinstance(value, str):
            value = value.strip()
            if value and isinstance(Settings.model_fields[name].default, tuple):
                try:
                    value = shlex.split(value)
                except ValueError as error:
                    raise UserError(f"{label_of(name)}: {str(error).lower()}") from None
        if value not in ("", []):
            values[name] = value
    return values


def read_settings(typed: Mapping[str, Any]) -> Settings:
    return make_settings(read_fields(typed))


def command_line(settings: Settings) -> str:
    return shlex.join(["rulehunt", "run", *as_arguments(settings)])
