"""The keys of a black-box file that names a command."""

import json
import os
import re
import shlex
from dataclasses import replace
from itertools import pairwise

from engine.errors import UserError
from engine.oracles.command import CommandBox
from engine.oracles.templates import WHOLE
from engine.tasks.readers.black_box import Description
from engine.tasks.readers.black_box_keys import REPLY_KEYS, check_reply, placed, validated
from engine.values import Json

KEYS = (*REPLY_KEYS, "stdin", "allow_dashes")
_LINE_BREAK = re.compile(r"\\[nrs]")  # in the JSON of a sample, a choice or a pattern
# Interpreters, and the options after which they take a program's text.
_RUNS_TEXT = {r"(ba|da|z|k|fi)?sh|python[0-9.]*": r"-[a-zA-Z]*c", r"perl|ruby|node": r"-[a-zA-Z]*[eE]"}


def read(settings: dict[str, Json], folder: str, description: Description) -> tuple[CommandBox, Description]:
    many_lines = bool(_LINE_BREAK.search(json.dumps([description.schema, description.samples])))
    found = {"command": _words(settings["command"]), "path": folder, "many_lines": many_lines}
    box = validated(CommandBox, {**settings, **found})
    check_reply(box)
    if not all(0 < status < 256 for status in box.error_statuses) or not all(
        0 <= status < 256 for status in box.ok_statuses
    ):
        raise UserError("an exit status that is declared must be from 1 to 255")
    # What a text program does with other characters depends on the locale, and is seldom what is sought.
    description = replace(description, printable=box.send in ("text", "arguments"))
    if box.send == "arguments":
        names, description = placed([*box.command[1:], box.stdin or ""], description)
        _check_no_code(box.command, names)
        return box.model_copy(update={"placeholders": tuple(names)}), description
    if box.stdin is not None:
        raise UserError('stdin goes with send = "arguments"')
    if any(f"{{{WHOLE}}}" in word for word in box.command):
        warning = (
            f'the command gets {{{WHOLE}}} as it is written; to put the input there, add send = "arguments"'
        )
        description = replace(description, warnings=[warning])
    return box, description


def _words(command: Json) -> tuple[str, ...]:
    try:
        words = shlex.split(command) if isinstance(command, str) else command
    except ValueError as error:
        raise UserError(f"command: {error}") from None
    if not (isinstance(words, list) and words and all(isinstance(word, str) for word in words)):
        raise UserError('command must be a list of strings, such as ["./program", "--json"]')
    return tuple(words)


def _check_no_code(words: tuple[str, ...], names: list[str]) -> None:
    """Thousands of arbitrary strings must not be run as a script."""
    programs = [os.path.basename(word) for word in words]
    for interpreter, option in _RUNS_TEXT.items():
        start = next((at for at, name in enumerate(programs) if re.fullmatch(interpreter, name)), len(words))
        for before, word in pairwise(words[start:]):
            if re.fullmatch(option, before) and any(
                re.search(rf"(?<!\$)\{{{re.escape(n)}\}}", word) for n in names
            ):
                raise UserError(
                    f"{programs[start]} would run the input as code; make it a separate argument, as in "
                    """["sh", "-c", 'echo "$1"', "sh", "{input}"]"""
                )
