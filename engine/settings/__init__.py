"""A run's settings. Flags, the settings file and the new-run form are all made from these fields."""

from collections.abc import Mapping
from typing import Any

from pydantic import ValidationError, model_validator

from engine.errors import UserError
from engine.settings.base import Options
from engine.settings.experiment import ExperimentOptions
from engine.settings.methods import EvolutionOptions, ReconstructionOptions
from engine.settings.model import SEARCH, BudgetOptions, ModelOptions
from engine.settings.prompt_files import PromptFiles
from engine.settings.prompts import PromptOptions
from engine.settings.running import RunOptions, SandboxOptions
from engine.settings.tasks import TaskOptions

NAMED_ENDPOINTS = {"endpoints", "endpoints_from"}
WITHOUT_FLAGS = {*NAMED_ENDPOINTS, "varied_prompts"}


class Settings(
    TaskOptions,
    RunOptions,
    ModelOptions,
    PromptOptions,
    BudgetOptions,
    ExperimentOptions,
    EvolutionOptions,
    ReconstructionOptions,
    SandboxOptions,
):
    # The settings file's endpoints, which --vary and --escalate may name.
    endpoints: dict[str, dict[str, Any]] = {}
    endpoints_from: str | None = None
    varied_prompts: dict[str, PromptFiles] = {}  # by folder, as read when the run was planned

    @property
    def uses_model(self) -> bool:
        """Whether any variant or rung calls a model."""
        return bool(self.escalate) or self._first_models != [SEARCH]

    @property
    def models(self) -> str:
        """For people, such as "small, large" for variants and "search, then small" for rungs."""
        rungs = [SEARCH] if self.escalate else []
        rungs += [", ".join(self._first_models), *map(self._model_at, self.escalate)]
        return ", then ".join(dict.fromkeys(rungs))

    @property
    def key_variables(self) -> tuple[str, ...]:
        named = [table["api_key_env"] for table in self.endpoints.values() if "api_key_env" in table]
        return (self.api_key_env, *self.varied.get("api_key_env", ()), *named)

    @property
    def _first_models(self) -> list[str]:
        varied = self.varied
        return varied.get("model") or [*map(self._model_at, varied.get("endpoint", ()))] or [self.model]

    def _model_at(self, name: str) -> str:
        return str(self.endpoints[name].get("model", self.model)) if name in self.endpoints else name

    @model_validator(mode="before")
    @classmethod
    def _without_what_nothing_names(cls, values: Any) -> Any:
        if isinstance(values, dict) and not (values.get("vary") or values.get("escalate")):
            return {name: value for name, value in values.items() if name not in WITHOUT_FLAGS}
        return values


GROUPS: tuple[type[Options], ...] = tuple(base for base in Settings.__bases__ if issubclass(base, Options))

PRICES = {"input_price", "output_price", "cached_price"}

# Anything else would change what the run's results mean.
CHANGEABLE_ON_RESUME = frozenset(
    {*ModelOptions.model_fields, *BudgetOptions.model_fields, "concurrency", "scheduler", "sandbox", "docker"}
    | {"escalate", "reuse", *NAMED_ENDPOINTS}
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


def as_arguments(settings: Settings) -> list[str]:
    """The arguments of `rulehunt run` that give these settings."""
    arguments = list(settings.tasks)
    if settings.endpoints_from:
        arguments += ["--config", settings.endpoints_from]
    for field in settings.model_dump(exclude_defaults=True, exclude={"tasks", *WITHOUT_FLAGS}):
        if isinstance(value := getattr(settings, field), bool):
            arguments.append(flag(field) if value else flag(f"no_{field}"))
        else:
            for item in value if isinstance(value, tuple) else [value]:
                text = str(item)
                arguments += [f"{flag(field)}={text}"] if text.startswith("-") else [flag(field), text]
    return arguments
