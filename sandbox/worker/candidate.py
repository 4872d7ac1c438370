"""The life of a forked child: load one program, call it on each input, and report each result as a line."""

from __future__ import annotations

import builtins
import contextlib
import io
import json
import marshal
import os
import signal
import sys
import time
import traceback
from types import CodeType, ModuleType
from typing import Any

from sandbox.limits import MAX_PRINTED
from sandbox.plain import BadValue, to_plain_noting_tuples

RESULT, PRINTED = b"R", b"P"  # the first byte of a line
MAX_MESSAGE = 1000
_FILENAME = "<program>"
_FRAMES_SHOWN = 3
_RELOAD_SHARE = 0.2  # of the time limit

_encode = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode
_BUILTINS = vars(builtins)
_BUILTINS.update(exit=sys.exit, quit=sys.exit)  # a Python started with -S lacks them
_CLEAN_BUILTINS = dict(_BUILTINS)
_write = os.write
_cpu_time = time.process_time


class NoEntry(Exception):
    """The program defines nothing to call."""


class Printer(io.RawIOBase):
    """Lies beneath standard output and error: passes on the first of what is printed, and drops the rest."""

    channel = -1
    room = MAX_PRINTED

    def write(self, data: Any) -> int:
        if self.room > 0 and data:
            text = str(data[: 4 * self.room], "utf-8", "replace")[: self.room]
            _send(self.channel, PRINTED, text)
            self.room -= len(text)
        return len(data)

    def writable(self) -> bool:
        return True

    def fileno(self) -> int:
        return 1

    def close(self) -> None:
        """Stays open for the next input."""


_printer: Any = Printer()
_output = io.TextIOWrapper(_printer, "utf-8", "backslashreplace", write_through=True)


class Program:
    def __init__(self, source: str, entry: str, timeout: float) -> None:
        self.source = source
        self.entry = entry
        self.code: CodeType | None = None
        self.function: Any = None
        self.reload_seconds = timeout * _RELOAD_SHARE

    def load(self) -> None:
        """Start from fresh globals, so that no input sees another's, unless that is eating up the time."""
        if self.function is not None and self.reload_seconds <= 0:
            return
        started = _cpu_time()
        if self.code is None:
            self.code = compile(self.source, _FILENAME, "exec", dont_inherit=True)
        module = sys.modules["program"] = ModuleType("program")  # dataclasses look their module up
        exec(self.code, module.__dict__)
        self.function = self.find_entry(module.__dict__)
        self.reload_seconds -= _cpu_time() - started

    def find_entry(self, namespace: dict[str, Any]) -> Any:
        if self.entry not in namespace:
            import ast

            names = {node.name for node in ast.parse(self.source).body if isinstance(node, ast.FunctionDef)}
            if len(names) == 1:
                self.entry = names.pop()
        if not callable(namespace.get(self.entry)):
            raise NoEntry(f"the program defines no function {self.entry}")
        return namespace[self.entry]


def run(request: bytes, first: int, seconds: float, channel: int) -> None:
    """Report on the inputs from `first` onwards."""
    source, entry, inputs = marshal.loads(request)
    program = Program(source, entry, seconds)
    _printer.channel = channel
    sys.stdout = sys.stderr = _output
    own_pid = os.getpid()
    signal.setitimer(signal.ITIMER_PROF, seconds)  # its signal kills, even in the middle of C code
    for argument in marshal.loads(inputs)[first:]:
        result = _attempt(program, argument)
        if os.getpid() != own_pid:
            return  # a fork of the program came back here too
        _send(channel, RESULT, result)
    os.close(channel)


def rehearse() -> None:
    """Python rewrites code as it warms up. Done here once, that does not dirty the pages of every child."""
    program = Program("def f(x): return x", "f", 1)
    for _ in range(64):
        _encode(_attempt(program, [[1, 2], [3, 4]]))


def _attempt(program: Program, argument: Any) -> list[Any]:
    """The fields of an Outcome, in order."""
    loaded = False
    try:
        try:
            if "random" in program.source or "scipy" in program.source:
                _seed()
            program.load()
            loaded = True
            value = program.function(argument)
        finally:
            if "builtins" in program.source:  # else not worth the pages that it would copy
                _BUILTINS.update(_CLEAN_BUILTINS)
    except MemoryError:
        return ["memory", None, "", "ran out of memory", False]
    except BaseException as error:
        name = type(error).__name__ if loaded else ""
        return ["exception", None, name, _describe(error, program.source), False]
    try:
        plain, had_tuple = to_plain_noting_tuples(value)
    except BaseException as error:  # converting runs the value's own methods
        return ["bad_value", None, "", _describe(error, program.source), False]
    return ["value", plain, "", "", had_tuple]


def _seed() -> None:
    """The worker has imported these for any program that speaks of them."""
    for name in ("random", "numpy.random"):
        if name in sys.modules:
            sys.modules[name].seed(0)


def _describe(error: BaseException, source: str) -> str:
    """The innermost lines of the program that led to the error, then the error."""
    if isinstance(error, (BadValue, NoEntry)):
        return str(error)[:MAX_MESSAGE]
    lines = source.split("\n")
    frames = [
        f"line {number}, in {frame.f_code.co_name}: {lines[number - 1].strip()[:160]}"
        for frame, number in traceback.walk_tb(error.__traceback__)
        if frame.f_code.co_filename == _FILENAME and number and number <= len(lines)
    ]
    summary = type(error).__name__
    with contextlib.suppress(BaseException):  # the program wrote __str__
        summary += f": {error}" if str(error) else ""
    return "\n".join([*frames[-_FRAMES_SHOWN:], summary[:MAX_MESSAGE]])


def _send(channel: int, kind: bytes, payload: Any) -> None:
    line = kind + _encode(payload).encode() + b"\n"
    while line:
        line = line[_write(channel, line) :]
