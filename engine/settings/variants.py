"""From a run's settings to those of each job: under its variant, on its rung, and as it was steered."""

import json
import math
from collections.abc import Mapping
from difflib import get_close_matches
from itertools import product
from typing import Any

from engine.errors import UserError
from engine.settings import WITHOUT_FLAGS, Settings, flag, make_settings, revised
from engine.settings.experiment import ExperimentOptions
from engine.settings.model import SEARCH
from engine.settings.prompt_files import read_prompt_files
from engine.settings.tasks import TaskOptions
from engine.values import Json, canonical

MOST_VARIANTS = 64
UNSET = "default"  # as a value of a setting that is unset by default

Variant = dict[str, Json]

_OF_THE_WHOLE_RUN = {
    *ExperimentOptions.model_fields,
    *("name", "concurrency", "calls_at_once", "scheduler", "sandbox", "docker", "peek"),
    *("budget_tokens", "budget_cost", *WITHOUT_FLAGS),
}
_BY_NAME = ("method", "endpoint", "prompts")  # a variant holds their names, and not what those stand for


def variants(settings: Settings) -> list[Variant]:
    """Every combination of the varied values, checked. A run that varies nothing has one, which is empty."""
    varied = settings.varied
    if (number := math.prod(map(len, varied.values()))) > MOST_VARIANTS:
        raise UserError(f"--vary gives {number:,} variants, and a run holds at most {MOST_VARIANTS}")
    for key in varied:
        _check_key(key)
    try:
        found = [_variant(settings, dict(zip(varied, texts))) for texts in product(*varied.values())]
    except UserError as error:
        raise UserError(f"--vary: {error}") from None
    if len(set(map(canonical, found))) < len(found):
        raise UserError("--vary names a value twice; to try the same settings again, use --repeats")
    return found


def rungs(settings: Settings, variant: Mapping[str, Json]) -> list[Settings]:
    """The settings under which a job of this variant is tried, in turn. Without --escalate there is one."""
    if not variant and not settings.escalate:
        return [settings]
    own = _under(settings, variant)
    if not settings.escalate:
        return [own]
    named = [revised(own, settings.endpoints.get(name, {"model": name})) for name in settings.escalate]
    ladder = [revised(own, {"model": SEARCH}), own, *named]
    return [each for place, each in enumerate(ladder) if not any(_same(each, at) for at in ladder[:place])]


def all_settings(settings: Settings) -> list[Settings]:
    """All those that some job of the run may come to have, unless a person steers it."""
    return [each for variant in variants(settings) for each in rungs(settings, variant)]


def with_varied_prompts(settings: Settings) -> Settings:
    """With the text of each folder that --vary names, unless the run has it already."""
    folders = [folder for folder in settings.varied.get("prompts", ()) if folder != UNSET]
    read = {folder: settings.varied_prompts.get(folder) or read_prompt_files(folder) for folder in folders}
    return settings.model_copy(update={"varied_prompts": read})


def shown(value: Json) -> str:
    """A variant's value as it would be typed."""
    if isinstance(value, list) and len(value) < 2:
        value = value[0] if value else None
    text = UNSET if value is None else value if isinstance(value, str) else canonical(value)
    return text.removesuffix(".0") if isinstance(value, float) else text


def _under(settings: Settings, variant: Mapping[str, Json]) -> Settings:
    """Prices hold for every variant, as all flags do, unless its endpoint has its own."""
    changes = dict(variant)
    endpoint = settings.endpoints.get(changes.pop("endpoint", None), {})
    if folder := changes.get("prompts"):
        changes["prompts"] = settings.varied_prompts.get(folder, folder)
    if "method" in changes:
        changes["methods"] = [changes.pop("method")]
    return make_settings({**settings.model_dump(exclude={"vary", "escalate"}), **endpoint, **changes})


def _same(one: Settings, other: Settings) -> bool:
    return one == other or not (one.uses_model or other.uses_model)


def _check_key(key: str) -> None:
    if key == "seed":
        raise UserError("--vary cannot take seed, which also picks the tasks; use --repeats")
    if key in ("hint", "start"):
        raise UserError(f"--vary cannot take {key}: what is solved with a person's help is in no comparison")
    if key in TaskOptions.model_fields:
        raise UserError(f"--vary cannot take {key.replace('_', '-')}: all variants get the same tasks")
    if key in _OF_THE_WHOLE_RUN:
        raise UserError(f"--vary cannot take {key.replace('_', '-')}, which holds for the whole run")
    known = [*Settings.model_fields, "method", "endpoint"]
    if key not in known:
        near = get_close_matches(key, known, 1)
        hint = f"did you mean {flag(near[0]).lstrip('-')!r}?" if near else "see `rulehunt run --help`"
        raise UserError(f"--vary: there is no setting {key.replace('_', '-')!r}; {hint}")


def _variant(settings: Settings, texts: Mapping[str, str]) -> Variant:
    if "endpoint" in texts and texts["endpoint"] not in settings.endpoints:
        known = f"the file has {', '.join(settings.endpoints)}" if settings.endpoints else "see --config"
        raise UserError(f"there is no [endpoints.{texts['endpoint']}]; {known}")
    given = {key: _value(key, text) for key, text in texts.items()}
    checked = _under(settings, given).model_dump(mode="json")
    return {key: value if key in _BY_NAME else checked[key] for key, value in given.items()}


def _value(key: str, text: str) -> Any:
    if (field := Settings.model_fields.get(key)) is None:
        return text
    if text == UNSET and field.default in (None, (), {}):
        return field.default
    if not isinstance(field.default, tuple):
        return text
    try:
        return json.loads(text) if text.startswith("[") else [text]
    except (ValueError, RecursionError):
        raise UserError(f'several values of {flag(key)} at once are a JSON list, such as ["a","b"]') from None
