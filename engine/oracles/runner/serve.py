"""One JSON request a line, one reply a line. The first request is the oracle's spec."""

from __future__ import annotations

import contextlib
import json
import os
import resource
import sys
from typing import Any

from .commands import Command
from .functions import Benchmark, Function
from .replies import Failure, error_line

MEMORY_BYTES = 2 * 1024**3


def main() -> None:
    requests, replies = open(os.dup(0), "rb"), open(os.dup(1), "wb")  # noqa: SIM115
    # Whatever the hidden function reads or prints must stay out of the conversation.
    nowhere = os.open(os.devnull, os.O_RDWR)
    for descriptor in (0, 1, 2):
        os.dup2(nowhere, descriptor)
    _limit_resources()
    del sys.argv[1:]
    oracle = None
    for line in requests:
        request = json.loads(line)
        try:
            if oracle is None:
                oracle, result = _open(request), None
            else:
                result = getattr(oracle, request["call"])(*request["arguments"])
            reply = json.dumps({"result": result}, allow_nan=False)
        except Failure as failure:
            reply = json.dumps({"failure": str(failure)})
        except (Exception, SystemExit) as error:
            reply = json.dumps({"failure": error_line(error)})
        replies.write(reply.encode() + b"\n")
        replies.flush()


def _open(spec: dict[str, Any]) -> object:
    if spec["kind"] == "command":
        return Command(spec["command"], spec["path"])
    if spec["kind"] == "io2code":
        return Benchmark(spec["path"], spec["function"])
    return Function(spec["path"], spec["function"])


def _limit_resources() -> None:
    # The data limit, not the address-space one, which runtimes such as Java's and Go's reserve far beyond.
    for kind, most in ((resource.RLIMIT_DATA, MEMORY_BYTES), (resource.RLIMIT_CORE, 0)):
        with contextlib.suppress(ValueError, OSError):  # a stricter limit is in force already
            resource.setrlimit(kind, (most, most))
