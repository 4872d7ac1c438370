"""What the host says to a worker, and how it reads the answers, which it never trusts.

Requests are marshalled, for speed. Answers are only ever JSON.
"""

import contextlib
import functools
import json
import marshal
from collections.abc import Sequence
from pathlib import Path
from typing import Any, get_args

from sandbox.limits import MAX_PRINTED
from sandbox.plain import MAX_DEPTH, clean_text, from_plain, to_plain
from sandbox.results import Execution, Outcome, SandboxError, Status

_MAX_MESSAGE = 2000
_MARSHAL_VERSION = 2  # every Python reads it, and it never makes two values share an object
_STATUSES = get_args(Status)

# Each after those that it imports.
_WORKER_MODULES = (
    "plain",
    "limits",
    "worker.syscalls",
    "worker.scratch",
    "worker.family",
    "worker.confine",
    "worker.candidate",
    "worker.messages",
    "worker.child",
    "worker.supervise",
    "worker.serve",
)

# The worker arrives on standard input, so a sandbox needs no mount and an image needs nothing of ours.
BOOTSTRAP = """\
import sys
sys.path[:] = filter(None, sys.path)
import json
sources, settings = json.loads(sys.stdin.buffer.read(int.from_bytes(sys.stdin.buffer.read(4), "big")))
for name, source in sources:
    module = sys.modules[name] = type(sys)(name)
    setattr(sys.modules[name.rpartition(".")[0] or name], name.rpartition(".")[2], module)
    exec(compile(source, name, "exec"), vars(module))
module.serve(settings)
"""

ENVIRONMENT = {
    "PYTHONHASHSEED": "0",
    "PYTHONUTF8": "1",
    "PYTHONDONTWRITEBYTECODE": "1",
    "OPENBLAS_NUM_THREADS": "1",  # thread pools do not survive a fork
    "OMP_NUM_THREADS": "1",
    "MKL_NUM_THREADS": "1",
    "MALLOC_ARENA_MAX": "1",  # each further arena would reserve 64 MB of the memory limit
}

# Slow imports, which the worker loads ahead of any program that names them.
_SLOW_STANDARD = (
    "copy",
    "dataclasses",
    "datetime",
    "decimal",
    "fractions",
    "heapq",
    "random",
    "statistics",
    "string",
)
_SLOW_SCIPY = (
    *("cluster", "fft", "interpolate", "linalg", "ndimage", "optimize"),
    *("signal", "sparse", "sparse.csgraph", "spatial", "special", "stats"),
)


@functools.cache
def _worker_sources() -> list[tuple[str, str]]:
    here = Path(__file__).parent
    files = [(f"sandbox.{name}", here / f"{name.replace('.', '/')}.py") for name in _WORKER_MODULES]
    packages = [("sandbox", ""), ("sandbox.worker", "")]
    return packages + [(name, file.read_text(encoding="utf-8")) for name, file in files]


def encode_worker(settings: dict[str, Any]) -> bytes:
    return json.dumps([_worker_sources(), settings]).encode()


def encode_request(source: str, entry: str, inputs: Sequence[Any], timeout: float) -> bytes:
    candidate = marshal.dumps((source, entry, _encode_inputs(list(inputs))), _MARSHAL_VERSION)
    return marshal.dumps((len(inputs), float(timeout), _preloads(source), candidate), _MARSHAL_VERSION)


def _preloads(source: str) -> list[str]:
    names = [name for name in _SLOW_STANDARD if name in source]
    if "scipy" in source:
        # Only these lines, since "cluster" and the like are common words and each import slows every fork.
        lines = "".join(line for line in source.split("\n") if "scipy" in line)
        parts = [f"scipy.{part}" for part in _SLOW_SCIPY if part.rpartition(".")[2] in lines]
        return [*names, "numpy", "numpy.random", "scipy", *parts]  # scipy draws from numpy.random
    if "numpy" in source:
        names += ["numpy", "numpy.random"] if "random" in source else ["numpy"]
    return names


def _encode_inputs(inputs: list[Any]) -> bytes:
    """Programs get what JSON would give them. Most inputs are that already, and skip its cost."""
    with contextlib.suppress(ValueError):
        encoded = marshal.dumps(inputs, _MARSHAL_VERSION)
        if b"$" not in encoded and b"(" not in encoded:  # no stand-in, and no tuple
            return encoded
    return marshal.dumps(from_plain(json.loads(json.dumps(inputs))), _MARSHAL_VERSION)


def decode_reply(reply: bytes, count: int) -> Execution:
    if reply.startswith(b"!"):
        raise SandboxError(reply[1:].decode(errors="replace"))
    header, *lines = reply.split(b"\n")
    if len(lines) < count:
        raise ValueError("the worker's reply is incomplete")
    outcomes = tuple(_decode_outcome(line[1:]) for line in lines[:count])
    printed = "".join(_decode_printed(line[1:]) for line in lines[count:])
    return Execution(outcomes, float(header), clean_text(printed[:MAX_PRINTED]))


def _decode_outcome(line: bytes) -> Outcome:
    """The line comes from the program's own process, so it may hold anything."""
    try:
        match json.loads(line):
            case ["value", value, "", "", bool(had_tuple)]:
                return Outcome(
                    "value", value if _is_small_grid(line) else to_plain(value), had_tuple=had_tuple
                )
            case [status, None, str(name), str(message), False] if status in _STATUSES:
                return Outcome(status, None, clean_text(name[:100]), clean_text(message[:_MAX_MESSAGE]))
    except (ValueError, RecursionError):
        pass
    return Outcome("bad_value", message="the result could not be read")


def _is_small_grid(line: bytes) -> bool:
    """Whether its value is too little, and too purely lists and integers, to need checking."""
    framing = line.translate(None, b"0123456789,[]")
    return framing == b'"value"""""false' and len(line) < 4000 and line.count(b"[") <= MAX_DEPTH


def _decode_printed(line: bytes) -> str:
    try:
        text = json.loads(line)
    except (ValueError, RecursionError):
        return ""
    return text if isinstance(text, str) else ""
