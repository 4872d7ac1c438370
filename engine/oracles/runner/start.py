"""Started by path, as the leader of a new process group, with the engine's process id as its argument.

It forks the process that answers queries and stays behind to watch, since that one may be stuck in
code that never yields. When the answering process or the engine is gone, it ends the whole group.
"""

from __future__ import annotations

import contextlib
import importlib
import json
import os
import signal
import sys
import types

PACKAGE = "_rulehunt_runner"
WATCH_SECONDS = 0.2


def serve() -> None:
    here = os.path.dirname(os.path.realpath(__file__))
    package = types.ModuleType(PACKAGE)
    package.__path__ = [here, os.path.join(here, "..", "..", "..", "sandbox")]
    sys.modules[PACKAGE] = package
    sys.path[:] = [entry for entry in sys.path if os.path.realpath(entry) != here]
    importlib.import_module(f"{PACKAGE}.serve").main()


def watch(child: int, engine: int) -> None:
    parent = os.getppid()

    def check_engine(*_: object) -> None:
        os.kill(engine, 0)
        if os.getppid() != parent:  # a dead engine keeps its id until it is reaped
            raise ProcessLookupError

    try:
        signal.signal(signal.SIGALRM, check_engine)
        signal.setitimer(signal.ITIMER_REAL, WATCH_SECONDS, WATCH_SECONDS)
        status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
        with contextlib.suppress(OSError):
            os.write(1, b"\n" + json.dumps({"ended": status}).encode() + b"\n")
    finally:
        os.killpg(0, signal.SIGKILL)


if __name__ == "__main__" and sys.version_info >= (3, 9):
    if child := os.fork():
        watch(child, int(sys.argv[1]))
    else:
        serve()
