"""The user's program, started once for each query and without a shell."""

import json
import os
import signal
from collections.abc import AsyncGenerator, Sequence
from contextlib import aclosing
from typing import Literal

from engine.oracles.box import Connection, OracleReply
from engine.oracles.printed import MOST_BYTES, NOT_JSON, PrintingBox
from engine.oracles.process import RunnerProcess
from engine.oracles.templates import PLACEHOLDER, Unsendable, as_text, fill, parts_of
from engine.values import Json, raises

_EXITED = "the command exited with status"
_TWO_LINES = 'add the lines send = "text" and reply = "text" (or "number") above [input]'
_NOT_JSON_AT_ALL = "two words"


class CommandBox(PrintingBox):
    kind: Literal["command"] = "command"
    command: tuple[str, ...]
    path: str  # the folder that it runs in
    send: Literal["json", "text", "arguments"] | None = None  # JSON, unless its file says otherwise
    stdin: str | None = None  # with send = "arguments", a template of the line on standard input
    allow_dashes: bool = False  # the program takes no input for an option
    many_lines: bool = False  # its domain asks for line breaks, so they are no accident of a test

    def connect(self) -> Connection:
        return _Command(self)

    def files(self) -> list[str]:
        return [os.path.join(self.path, word) for word in self.command]

    def is_fair_test(self, value: Json) -> bool:
        if self.send in ("json", None):
            return True
        text = "".join(map(as_text, parts_of(value).values()))
        return "\0" not in text and (self.many_lines or not {"\n", "\r"} & set(text))

    def remedy(self, reply: OracleReply) -> str:
        plain = f"if it reads and prints plain text, {_TWO_LINES}" if self.send is None else ""
        if reply.failure.startswith(_EXITED):
            status = "if that status is behaviour, list it in error_statuses or ok_statuses"
            return (
                f'{status}; {plain}, or send = "arguments" with {{input}} in the command' if plain else status
            )
        return plain if plain and reply.failure.endswith(NOT_JSON) else super().remedy(reply)

    async def caveats(self, inputs: Sequence[Json]) -> list[str]:
        """A program that reads JSON refuses bare words. `wc` does not, and counts the quotes of a string."""
        if self.send is not None or not any(isinstance(value, str | list | dict) for value in inputs):
            return []
        connection = self.model_copy(update={"send": "text", "reply": "text", "pick": ""}).connect()
        try:
            replies = [reply async for reply in connection.ask_each([_NOT_JSON_AT_ALL])]
        finally:
            await connection.close()
        if replies[0].failure or "$raises" in str(replies[0].output):
            return []
        return [
            "the command also accepts text that is not JSON, so it may be taking JSON's quotes and "
            f'brackets for part of the input: {_TWO_LINES}, or send = "json" if it does read JSON'
        ]

    def invocation(self, value: Json) -> Json:
        """The arguments and the standard input that ask about `value`."""
        if self.send in ("json", None):
            return {"words": self.command, "stdin": json.dumps(value, ensure_ascii=False) + "\n"}
        if self.send == "text":
            return {"words": self.command, "stdin": as_text(value) + "\n"}
        words = [self.command[0]]
        for place, template in enumerate(self.command[1:], 1):
            words += self._arguments(template, value, self.allow_dashes or "--" in self.command[:place])
        line = "" if self.stdin is None else fill(self.stdin, value, self.placeholders) + "\n"
        return {"words": words, "stdin": line}

    def _arguments(self, template: str, value: Json, dashes: bool) -> list[str]:
        """A list that has a word to itself becomes one argument for each item."""
        alone = PLACEHOLDER.fullmatch(template)
        part = parts_of(value).get(alone[1]) if alone and alone[1] in self.placeholders else None
        items = part if isinstance(part, list) else [part]
        words = (
            list(map(as_text, part)) if isinstance(part, list) else [fill(template, value, self.placeholders)]
        )
        for word, item in zip(words, items):
            if "\0" in word:
                raise Unsendable("an argument cannot hold the character NUL")
            # A negative number is what a program that takes numbers expects.
            if word.startswith("-") and not (
                dashes or template.startswith("-") or isinstance(item, int | float)
            ):
                raise Unsendable(
                    'it was not sent, as its dash could make it an option: put "--" before it, '
                    "or add allow_dashes = true"
                )
        return words

    def reply_to(self, ending: Json) -> OracleReply:
        status, complaint = ending["status"], ending["complaint"]
        if status < 0:
            return OracleReply(failure=f"the command crashed ({signal.strsignal(-status)})")
        if status in self.error_statuses:
            return OracleReply(raises(f"ExitStatus{status}"))
        if self.reply == "status":
            return OracleReply(status)
        if status and status not in self.ok_statuses:
            said = f": {complaint}" if complaint else ""
            return OracleReply(failure=f"{_EXITED} {status}{said}")
        if ending["output"] is None:
            return OracleReply(failure="the command printed bytes that are not UTF-8")
        return self.read(ending["output"], "the command printed")


class _Command(Connection):
    def __init__(self, box: CommandBox) -> None:
        self._box = box
        self._runner = RunnerProcess(box, "commands.Command", [box.command[0], box.path, MOST_BYTES])

    async def ask_each(self, values: Sequence[Json]) -> AsyncGenerator[OracleReply, None]:
        invocations = list(map(self._invocation, values))
        sendable = [invocation for invocation in invocations if not isinstance(invocation, OracleReply)]
        async with aclosing(self._runner.ask_each(sendable)) as endings:
            for invocation in invocations:
                reply = invocation if isinstance(invocation, OracleReply) else await anext(endings)
                yield reply if reply.failure else self._box.reply_to(reply.output)

    async def close(self) -> None:
        await self._runner.close()

    def _invocation(self, value: Json) -> Json | OracleReply:
        try:
            return self._box.invocation(value)
        except Unsendable as error:
            return OracleReply(failure=str(error))
