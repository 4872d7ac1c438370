"""The worker's main loop: greet, then answer one request at a time until the host hangs up.

A reply is a line with the CPU seconds used, then the child's lines; or `!` and why no program could be run.
"""

from __future__ import annotations

import contextlib
import gc
import importlib.util
import json
import marshal
import os
import select
import sys
from typing import Any

from sandbox.worker import candidate, confine, messages
from sandbox.worker.child import Nursery
from sandbox.worker.scratch import Scratch
from sandbox.worker.supervise import Trial

_EXTRAS = ("numpy", "scipy")
_IDLE_SECONDS = 600  # a remote engine may never learn that the host has gone


def serve(settings: dict[str, Any]) -> None:
    sys.path += settings["paths"]
    requests, replies = os.dup(0), os.dup(1)  # away from where programs read and print
    _silence(0, 1)
    scratch = Scratch(isolated=settings["kind"] != "process")
    try:
        greeting = {
            "python": sys.version.split()[0],
            "filtered": confine.confine_worker(settings["kind"]),
            "modules": [name for name in _EXTRAS if importlib.util.find_spec(name)],
        }
        candidate.rehearse()
        gc.freeze()  # so that a child's collector leaves the pages that it shares with us alone
        _silence(2)
        with contextlib.suppress(messages.HungUp, OSError):
            messages.send(replies, json.dumps(greeting).encode())
            _answer_all(requests, replies, scratch)
    finally:
        scratch.remove()
    os._exit(0)


def _answer_all(requests: int, replies: int, scratch: Scratch) -> None:
    """A worker that cannot clean up after a candidate ends, and the pool starts another."""
    nursery = Nursery()
    try:
        while scratch.wipe():
            nursery.prepare()
            if not select.select([requests], [], [], _IDLE_SECONDS)[0]:
                return
            count, timeout, modules, request = marshal.loads(messages.receive(requests))
            problem = _preload(modules, nursery)
            if problem:
                messages.send(replies, b"!" + problem.encode(errors="replace"))
                return
            with contextlib.closing(Trial(request, count, timeout, requests, scratch)) as trial:
                trial.run(nursery)
                messages.send(
                    replies, b"\n".join([b"%f" % trial.cpu_seconds, *trial.results, *trial.printed])
                )
    finally:
        nursery.clear()


def _preload(modules: list[str], nursery: Nursery) -> str:
    """Import once, here, what would otherwise be charged to every candidate that uses it.

    Gives what is wrong if a module named in the greeting is broken. Other errors are for the program to meet.
    """
    for name in modules:
        if name in sys.modules:
            continue
        try:
            importlib.import_module(name)
        except Exception as error:
            if name in _EXTRAS and importlib.util.find_spec(name):
                cause = str(error.__cause__ or error).strip().rpartition("\n")[2]
                return f"{name} cannot be imported: {cause or type(error).__name__}"
        else:
            nursery.clear()
            gc.freeze()
    return ""


def _silence(*descriptors: int) -> None:
    null = os.open(os.devnull, os.O_RDWR)
    for descriptor in descriptors:
        os.dup2(null, descriptor)
    os.close(null)
