"""A black-box file: TOML that names a function or a command, and gives a JSON Schema of its input."""

import os
import shlex
import tomllib
from pathlib import Path

from engine.errors import UserError
from engine.oracles.command import CommandBox
from engine.oracles.function import FunctionBox
from engine.oracles.oracle import Oracle
from engine.oracles.spec import OracleSpec
from engine.settings import flag
from engine.settings.tasks import TaskOptions
from engine.tasks.readers import blaming
from engine.tasks.readers.black_box import Description, black_box_task, interpreter
from engine.tasks.readers.function import describe_function
from engine.tasks.readers.json_text import with_plain_keys
from engine.tasks.readers.samples import read_samples
from engine.tasks.readers.schemas import checked_schema
from engine.tasks.task import Task
from engine.text import read_text
from engine.values import Json

_KEYS = ("oracle", "command", "python", "input")


def load_black_box(path: Path, options: TaskOptions) -> Task:
    text, samples = read_text(path), read_samples(options.inputs)
    with blaming(path):
        settings = _parse(text)
        spec = _spec(settings, os.path.abspath(path.parent), options)
        schema = checked_schema(settings["input"]) if "input" in settings else None

        async def describe(oracle: Oracle) -> Description:
            if spec.kind == "python":
                return await describe_function(spec, spec.function, samples, schema)
            if schema is None and not samples:
                raise UserError("a command needs an [input] table with a JSON Schema, or --inputs FILE")
            return Description(schema or {}, samples)

        return black_box_task(path.stem, spec, describe, options)


def _parse(text: str) -> dict[str, Json]:
    try:
        settings = with_plain_keys(tomllib.loads(text))
    except (ValueError, RecursionError) as error:
        raise UserError(f"is not valid TOML: {error}") from None
    if unknown := [key for key in settings if key not in _KEYS]:
        option = unknown[0].replace("-", "_")
        advice = (
            f", and {flag(option)} goes on the command line" if option in TaskOptions.model_fields else ""
        )
        raise UserError(f"unknown key {unknown[0]!r}; a black-box file has {', '.join(_KEYS)}{advice}")
    if ("oracle" in settings) == ("command" in settings):
        raise UserError('needs either oracle = "FILE.py:FUNCTION" or command = ["./program"], above [input]')
    if not isinstance(settings.get("python", ""), str):
        raise UserError("python must be the path of an interpreter, in quotes")
    return settings


def _spec(settings: dict[str, Json], folder: str, options: TaskOptions) -> OracleSpec:
    if "command" in settings:
        return CommandBox(command=_words(settings["command"]), path=folder)
    file, _, function = str(settings["oracle"]).strip().rpartition(":")
    if not file.endswith(".py") or not function:
        raise UserError('oracle must look like "FILE.py:FUNCTION"')
    path = os.path.normpath(os.path.join(folder, os.path.expanduser(file)))
    if not os.path.isfile(path):
        raise UserError(f"{path} does not exist (paths are relative to the black-box file)")
    python = interpreter(options.python) or interpreter(settings.get("python"), folder)
    return FunctionBox(path=path, function=function, python=python, folder=folder)


def _words(command: Json) -> tuple[str, ...]:
    try:
        words = shlex.split(command) if isinstance(command, str) else command
    except ValueError as error:
        raise UserError(f"command: {error}") from None
    if not (isinstance(words, list) and words and all(isinstance(word, str) for word in words)):
        raise UserError('command must be a list of strings, such as ["./program", "--json"]')
    return tuple(words)
