"""The new-run form: from typed text to settings, and what those would cost."""

import shlex
from collections.abc import Mapping
from typing import Any, Literal, get_args, get_origin

from engine.errors import UserError
from engine.reports import wording as words
from engine.running.planning import Plan
from engine.running.remarks import remarks
from engine.settings import GROUPS, Settings, as_arguments, flag, make_settings

# What most runs need comes first. Every other setting follows, in its own group.
MAIN = {
    "Tasks": ("tasks", "sample"),
    "Methods": ("methods",),
    "Model": ("model", "base_url", "effort"),
    "Budget": ("budget_cost", "budget_tokens"),
    "Disciplines": (
        *("rea", "random_share", "coverage_gate"),
        *("memorisation_gate", "complexity_gate", "domain_check"),
    ),
}


def further_groups() -> dict[str, list[str]]:
    main = {name for names in MAIN.values() for name in names}
    groups = {
        (group.__doc__ or "").strip(): [name for name in group.model_fields if name not in main]
        for group in GROUPS
    }
    return {title: names for title, names in groups.items() if names}


def choices_of(name: str) -> tuple[str, ...]:
    annotation = Settings.model_fields[name].annotation
    return get_args(annotation) if get_origin(annotation) is Literal else ()


def text_of(value: object) -> str:
    if isinstance(value, float):
        return str(value).removesuffix(".0")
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
                    raise UserError(
                        f"{'tasks' if name == 'tasks' else flag(name)}: {str(error).lower()}"
                    ) from None
        if value not in ("", []):
            values[name] = value
    return values


def read_settings(typed: Mapping[str, Any]) -> Settings:
    return make_settings(read_fields(typed))


def command_line(settings: Settings) -> str:
    return shlex.join(["rulehunt", "run", *as_arguments(settings)])


def estimate(plan: Plan) -> str:
    """Slow with a model: it writes every first prompt."""
    from engine.running.preview import preview  # it loads the prompts and the price list

    size = f"{words.count(len(plan.tasks), 'task')}, {words.count(len(plan.jobs), 'job')}."
    settings = plan.settings
    if not settings.uses_model:
        return f"{size} Free: the built-in search calls no model."
    most = preview(plan)
    cost = "the price is unknown" if most.cost is None else words.cost(most.cost)
    caps = [words.cost(settings.budget_cost)] if settings.budget_cost else []
    caps += [f"{words.tokens(settings.budget_tokens)} tokens"] if settings.budget_tokens else []
    budget = f"It pauses at {' or '.join(caps)}." if caps else "No budget is set."
    budget = f"But {most.warning}." if most.warning else budget
    calls = f"{words.count(most.calls, 'call')} and {words.tokens(most.tokens)} tokens"
    return f"{size} At most {calls}; {cost}. {budget}"


def cautions(plan: Plan) -> list[str]:
    peeked = ["Results will be marked as peeked."] if plan.settings.peek else []
    return [*peeked, *remarks(plan)]
