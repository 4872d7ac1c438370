"""A box that answers with bytes, as commands and services do, and how those become a value."""

import json
import re
from typing import Literal

from engine.oracles.box import Box, OracleReply
from engine.oracles.runner.replies import Failure, as_json, one_line
from engine.values import Json

MOST_BYTES = 4_000_000
_INTEGER = re.compile(r"[-+]?[0-9]+")
_DECIMAL = re.compile(r"[-+]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]+)?")
NOT_JSON = "which is not JSON"
NOT_A_NUMBER = "which is not a number"


class PrintingBox(Box):
    reply: Literal["json", "text", "number", "status"] = "json"
    pick: str = ""  # a JSON Pointer into the reply
    placeholders: tuple[str, ...] = ()  # the names in braces that stand for the input or its parts
    ok_statuses: tuple[int, ...] = ()  # beside success, those with which the reply is still the answer
    error_statuses: tuple[int, ...] = ()  # those that are behaviour, as an error that a program must raise

    def read(self, text: str, saying: str) -> OracleReply:
        """`saying` opens a complaint about the text: "the command printed"."""
        try:
            return OracleReply(as_json(self._value(text, saying)))
        except Failure as failure:
            return OracleReply(failure=str(failure))

    def remedy(self, reply: OracleReply) -> str:
        if reply.failure.endswith((NOT_JSON, NOT_A_NUMBER)) and not self.pick:
            return 'if it answers in plain text, add reply = "text" above [input]'
        return super().remedy(reply)

    def _value(self, text: str, saying: str) -> Json:
        if self.reply == "text" and not self.pick:
            return text.removesuffix("\r\n" if text.endswith("\r\n") else "\n")
        if self.reply == "number" and not self.pick:
            return _number(text, saying)
        try:
            value = _picked(json.loads(text.removeprefix("\ufeff")), self.pick)
        except (ValueError, RecursionError):
            raise Failure(f"{saying} {_quoted(text)}, {NOT_JSON}") from None
        # Services often put an amount in quotes.
        return _number(value, saying) if self.reply == "number" and isinstance(value, str) else value


def _number(text: str, saying: str) -> int | float:
    word = text.strip()
    try:
        if _INTEGER.fullmatch(word):
            return int(word)
        if _DECIMAL.fullmatch(word):
            return float(word)
    except ValueError:
        pass  # more digits than Python reads
    raise Failure(f"{saying} {_quoted(text)}, {NOT_A_NUMBER}")


def _picked(value: Json, pointer: str) -> Json:
    for step in pointer.split("/")[1:]:
        parts = {str(index): item for index, item in enumerate(value)} if isinstance(value, list) else value
        key = step.replace("~1", "/").replace("~0", "~")
        if not isinstance(parts, dict) or key not in parts:
            found = (
                f"has {', '.join(value)}" if isinstance(value, dict) and value else f"is {json.dumps(value)}"
            )
            raise Failure(
                f"the reply has nothing at {pointer}: in place of {key!r} it {one_line(found, 100)}"
            )
        value = parts[key]
    return value


def _quoted(text: str) -> str:
    return repr(one_line(text, 60)) if text.strip() else "nothing"
