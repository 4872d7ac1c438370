"""Runs the command in a process of its own, apart from the caller's modules, signals and event loop."""

import json
import signal
import subprocess
import sys
import tempfile
from collections import deque
from collections.abc import Iterator, Mapping, Sequence
from os import PathLike, fspath
from pathlib import Path
from typing import Any

from rulehunt._results import Error, Result

LINES_IN_AN_ERROR = 20
_COMPLAINT = "rulehunt: "  # opens the line with which the command gives up


def flags(options: Mapping[str, Any]) -> Iterator[str]:
    for key, value in options.items():
        name = "method" if key == "methods" else key.replace("_", "-")
        if isinstance(value, bool):
            yield f"--{name}" if value else f"--no-{name}"
        elif name == "vary" and isinstance(value, Mapping):
            yield from (f"--vary={setting}={_listed(values)}" for setting, values in value.items())
        elif value is not None:
            values = value if isinstance(value, list | tuple) else [value]
            yield from (f"--{name}={_text(each)}" for each in values)


def call(command: str, arguments: Sequence[str], *, progress: bool) -> Result:
    """An interrupt pauses the run, and is raised again once the work in flight is stored."""
    program = [
        sys.executable,
        "-P",
        str(Path(__file__).with_name("_child.py")),
        command,
        "--json",
        *arguments,
    ]
    with tempfile.TemporaryFile() as output:
        # A session of its own, or the terminal's Ctrl-C and the one passed on would count as two.
        child = subprocess.Popen(
            program, stdin=subprocess.PIPE, stdout=output, stderr=subprocess.PIPE, start_new_session=True
        )
        with child:
            said = _follow(child, progress)
        output.seek(0)
        if text := output.read().strip():
            return Result(json.loads(text))
    if said and said[-1].startswith(_COMPLAINT):
        raise Error(said[-1].removeprefix(_COMPLAINT).strip())
    raise Error(f"the engine ended with code {child.returncode}\n{''.join(said)}".strip())


def _follow(child: "subprocess.Popen[bytes]", progress: bool) -> Sequence[str]:
    """Pass on what the child says until it ends, and return its last lines."""
    assert child.stderr is not None
    said: deque[str] = deque(maxlen=LINES_IN_AN_ERROR)
    interrupt: KeyboardInterrupt | None = None
    while True:
        try:
            for raw in child.stderr:
                said.append(line := raw.decode(errors="replace"))
                if (progress or interrupt) and not line.startswith(_COMPLAINT):
                    print(line, end="", file=sys.stderr, flush=True)
            child.wait()
            break
        except KeyboardInterrupt as error:
            interrupt = error
            child.send_signal(signal.SIGINT)
    if interrupt:
        raise interrupt
    return said


def _listed(values: Any) -> str:
    if isinstance(values, str):
        return values
    return ",".join("default" if value is None else json.dumps(value, default=str) for value in values)


def _text(value: Any) -> str:
    if callable(value):
        raise Error("an option cannot be a function; put a method in a file, and give 'FILE.py:FUNCTION'")
    if isinstance(value, PathLike):
        return str(fspath(value))
    return json.dumps(value) if isinstance(value, Mapping) else str(value)
