"""A run's settings. Flags, the settings file and the new-run form are all made from these fields."""

from collections.abc import Mapping
from typing import Any

from pydantic import ValidationError

from engine.errors import UserError
from engine.settings.base import Options
from engine.settings.methods import EvolutionOptions, ReconstructionOptions
from engine.settings.model import SEARCH, BudgetOptions, ModelOptions
from engine.settings.prompts import PromptOptions
from engine.settings.running import RunOptions, SandboxOptions
from engine.settings.tasks import TaskOptions


class Settings(
    TaskOptions,
    RunOptions,
    ModelOptions,
    PromptOptions,
    BudgetOptions,
    EvolutionOptions,
    ReconstructionOptions,
    SandboxOptions,
):
    pass


GROUPS: tuple[type[Options], ...] = tuple(base for base in Settings.__bases__ if issubclass(base, Options))

PRICES = {"input_price", "output_price", "cached_price"}

# Anything else would change what the run's results mean.
CHANGEABLE_ON_RESUME = frozenset(
    {*ModelOptions.model_fields, *BudgetOptions.model_fields, "concurrency", "scheduler", "sandbox", "docker"}
)


def flag(field: str) -> str:
    return "--method" if field == "methods" else "--" + field.replace("_", "-")


def make_settings(values: dict[str, Any]) -> Settings:
    try:
        return Settings.model_validate(values)
    except ValidationError as error:
        first = error.errors()[0]
        message = first["msg"].removeprefix("Value error, ")
        if not first["loc"]:
            raise UserError(message) from None
        name = flag(str(first["loc"][0]))
        if first["type"] == "extra_forbidden":
            raise UserError(f"{name} is not a setting") from None
        raise UserError(f"{name}: {message[0].lower()}{message[1:]}, not {first['input']!r}") from None


def revised(settings: Settings, changes: Mapping[str, Any]) -> Settings:
    """`settings` with changes. Prices that were given for one model do not pass to another."""
    stale = set() if settings.model in (SEARCH, changes.get("model", settings.model)) else PRICES
    return make_settings({**settings.model_dump(exclude=stale), **changes})


def for_job(settings: Settings, variant: Mapping[str, Any], changes: Mapping[str, Any]) -> Settings:
    """A run's settings under one job's variant, and under what has been changed for that job since."""
    for overlay in filter(None, (variant, changes)):
        settings = revised(settings, overlay)
    return settings


def as_arguments(settings: Settings) -> list[str]:
    """The arguments of `rulehunt run` that give these settings."""
    arguments = list(settings.tasks)
    for field, value in settings.model_dump(exclude_defaults=True, exclude={"tasks"}).items():
        if isinstance(value, bool):
            arguments.append(flag(field) if value else flag(f"no_{field}"))
        else:
            for item in value if isinstance(value, tuple) else [value]:
                text = str(item)
                arguments += [f"{flag(field)}={text}"] if text.startswith("-") else [flag(field), text]
    return arguments
