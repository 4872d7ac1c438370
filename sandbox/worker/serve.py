"""The worker's main loop: greet, then answer one request at a time until the host hangs up.

A message is four bytes of length and a body. A request is a line of JSON for the worker, then JSON for the
child. A reply is a line of JSON from the worker, then the child's lines.
"""

from __future__ import annotations

import contextlib
import gc
import importlib.util
import json
import os
import select
import sys
from typing import Any

from sandbox.worker import confine
from sandbox.worker.scratch import Scratch
from sandbox.worker.supervise import HostGone, Trial

_EXTRAS = ("numpy", "scipy")
_IDLE_SECONDS = 600  # a remote engine may never learn that the host has gone


def serve(settings: dict[str, Any]) -> None:
    sys.path += settings["paths"]
    requests, replies = _take_standard_streams()
    scratch = Scratch(isolated=settings["kind"] != "process")
    try:
        greeting = {
            "python": sys.version.split()[0],
            "filtered": confine.confine_worker(settings["kind"]),
            "modules": [name for name in _EXTRAS if importlib.util.find_spec(name)],
        }
        _silence(2)
        gc.freeze()  # so that a child's collector leaves the pages that it shares with us alone
        with contextlib.suppress(HostGone, BrokenPipeError):
            _send(replies, json.dumps(greeting).encode())
            while _answer(requests, replies, scratch):
                pass
    finally:
        scratch.remove()
    os._exit(0)


def _answer(requests: int, replies: int, scratch: Scratch) -> bool:
    """Whether the worker is fit for another candidate."""
    header, _, request = _receive(requests).partition(b"\n")
    count, timeout, modules = json.loads(header)
    _preload(modules)
    trial = Trial(request, count, timeout, requests, scratch)
    trial.run()
    clean = scratch.wipe()
    _send(
        replies, b"\n".join([json.dumps([trial.cpu_seconds, clean]).encode(), *trial.results, *trial.printed])
    )
    return clean


def _preload(modules: list[str]) -> None:
    """Import once, here, what would otherwise be charged to every candidate that uses it."""
    for name in modules:
        if name not in sys.modules:
            with contextlib.suppress(Exception):  # the candidate will meet the same error
                importlib.import_module(name)
                gc.freeze()


def _take_standard_streams() -> tuple[int, int]:
    """Move the line to the host away from where programs read and print."""
    streams = os.dup(0), os.dup(1)
    _silence(0)
    _silence(1)
    return streams


def _silence(descriptor: int) -> None:
    null = os.open(os.devnull, os.O_RDWR)
    os.dup2(null, descriptor)
    os.close(null)


def _receive(descriptor: int) -> bytes:
    return _read(descriptor, int.from_bytes(_read(descriptor, 4), "big"))


def _read(descriptor: int, size: int) -> bytes:
    chunks = []
    while size:
        chunk = os.read(descriptor, size) if select.select([descriptor], [], [], _IDLE_SECONDS)[0] else b""
        if not chunk:
            raise HostGone
        chunks.append(chunk)
        size -= len(chunk)
    return b"".join(chunks)


def _send(descriptor: int, body: bytes) -> None:
    message = memoryview(len(body).to_bytes(4, "big") + body)
    while message:
        message = message[os.write(descriptor, message) :]
