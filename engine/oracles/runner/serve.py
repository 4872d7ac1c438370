"""One JSON request a line. The first names the class to serve; each later one holds calls of a method."""

from __future__ import annotations

import contextlib
import importlib
import json
import os
import resource
from collections.abc import Callable
from typing import IO, Any

from .replies import Failure, error_line

MEMORY_BYTES = 2 * 1024**3
_encode = json.JSONEncoder(allow_nan=False).encode


def main() -> None:
    requests, replies = open(os.dup(0), "rb"), open(os.dup(1), "wb")  # noqa: SIM115
    # Whatever the hidden function reads or prints must stay out of the conversation.
    nowhere = os.open(os.devnull, os.O_RDWR)
    for descriptor in (0, 1, 2):
        os.dup2(nowhere, descriptor)
    _limit_resources()
    served = None

    def start(name: str, arguments: list[Any]) -> None:
        nonlocal served
        module, _, class_name = name.partition(".")
        served = getattr(importlib.import_module(f".{module}", __package__), class_name)(*arguments)

    opening = json.loads(requests.readline())
    _answer(replies, start, [opening["served"], opening["arguments"]])
    for request in map(json.loads, requests):
        for arguments in request["calls"]:
            _answer(replies, getattr(served, request["method"]), arguments)


def _answer(replies: IO[bytes], method: Callable[..., Any], arguments: list[Any]) -> None:
    try:
        reply = _encode({"result": method(*arguments)})
    except Failure as failure:
        reply = _encode({"failure": str(failure)})
    except (Exception, SystemExit) as error:
        reply = _encode({"failure": error_line(error)})
    replies.write(reply.encode() + b"\n")
    replies.flush()


def _limit_resources() -> None:
    # The data limit, not the address-space one, which runtimes such as Java's and Go's reserve far beyond.
    for kind, most in ((resource.RLIMIT_DATA, MEMORY_BYTES), (resource.RLIMIT_CORE, 0)):
        with contextlib.suppress(ValueError, OSError):  # a stricter limit is in force already
            resource.setrlimit(kind, (most, most))
