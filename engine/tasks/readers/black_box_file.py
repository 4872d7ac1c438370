"""A black-box file: TOML that names a function, a command or a service, and describes its input."""

import asyncio
import os
import tomllib
from difflib import get_close_matches
from pathlib import Path

from engine.errors import UserError
from engine.oracles.function import FunctionBox
from engine.settings import flag
from engine.settings.tasks import TaskOptions
from engine.tasks.readers import black_box_command, black_box_service, blaming
from engine.tasks.readers.black_box import Description, draft_task, interpreter
from engine.tasks.readers.black_box_keys import validated
from engine.tasks.readers.function import describe_function, is_module_name
from engine.tasks.readers.json_text import with_plain_keys
from engine.tasks.readers.samples import read_samples
from engine.tasks.readers.schemas import checked_schema
from engine.tasks.task import Task
from engine.text import decode
from engine.values import Json

# The key that names each kind of box, and the others that go with it.
KEYS = {"oracle": ("python",), "command": black_box_command.KEYS, "url": black_box_service.KEYS}
_SHARED = ("parallel", "input")
_KNOWN = list(dict.fromkeys([*KEYS, *(key for keys in KEYS.values() for key in keys), *_SHARED]))


def load_black_box(path: Path, options: TaskOptions) -> Task:
    text, doubts = decode(path, options.encoding)
    samples, warnings = read_samples(options)
    warnings += doubts
    folder = os.path.abspath(path.parent)
    with blaming(path):
        settings = _parse(text)
        schema = checked_schema(settings.pop("input")) if "input" in settings else None
        if "oracle" in settings:
            function = _function(settings, folder, options)
            description = asyncio.run(describe_function(function, options, samples, schema))
            return draft_task(path.stem, str(path), function, description, options, warnings)
        if schema is None and not samples:
            kind = "command" if "command" in settings else "service"
            raise UserError(f"a {kind} needs an [input] table with a JSON Schema, or --inputs FILE")
        reader = black_box_command if "command" in settings else black_box_service
        box, description = reader.read(settings, folder, Description(schema or {}, samples))
        return draft_task(path.stem, str(path), box, description, options, warnings)


def _parse(text: str) -> dict[str, Json]:
    try:
        settings = with_plain_keys(tomllib.loads(text))
    except (ValueError, RecursionError) as error:
        raise UserError(f"is not valid TOML: {error}") from None
    _check_known(settings)
    kinds = [kind for kind in KEYS if kind in settings]
    if len(kinds) != 1:
        choices = 'oracle = "FILE.py:FUNCTION", command = ["./program"] or url = "https://..."'
        raise UserError(f"needs exactly one of {choices}, above [input]")
    # Beside a command `python` does nothing, but files that have it there must keep working.
    for key in sorted(settings.keys() - {*kinds, *KEYS[kinds[0]], *_SHARED, "python"}):
        raise UserError(
            f"{key} goes with {' or '.join(k for k in KEYS if key in KEYS[k])}, not with {kinds[0]}"
        )
    if not isinstance(settings.get("python", ""), str):
        raise UserError("python must be the path of an interpreter, in quotes")
    return settings


def _check_known(settings: dict[str, Json]) -> None:
    for key, value in settings.items():
        if key not in _KNOWN:
            if (option := key.replace("-", "_")) in TaskOptions.model_fields or key == "timeout":
                advice = f"{flag('oracle_timeout' if key == 'timeout' else option)} goes on the command line"
            elif near := get_close_matches(key, _KNOWN, 1):
                advice = f"did you mean {near[0]}?"
            else:
                advice = f"a black-box file has {', '.join(_KNOWN)}"
            raise UserError(f"unknown key {key!r}; {advice}")
        # In TOML, a line that is added at the end of the file falls into the last table.
        for stray in value if isinstance(value, dict) else ():
            if stray in _KNOWN and not isinstance(value[stray], dict):
                raise UserError(f"{stray} stands in [{key}]; move it above [{key}], to the top of the file")


def _function(settings: dict[str, Json], folder: str, options: TaskOptions) -> FunctionBox:
    source, _, function = str(settings["oracle"]).strip().rpartition(":")
    if source.endswith(".py") and function:
        place = {"path": os.path.normpath(os.path.join(folder, os.path.expanduser(source)))}
        if not os.path.isfile(place["path"]):
            raise UserError(f"{place['path']} does not exist (paths are relative to the black-box file)")
    elif is_module_name(source) and function:
        place = {"module": source}
    else:
        raise UserError('oracle must look like "FILE.py:FUNCTION" or "MODULE:FUNCTION"')
    python = interpreter(options.python) or interpreter(settings.get("python"), folder)
    return validated(
        FunctionBox, {**settings, **place, "function": function, "python": python, "folder": folder}
    )
