"""Limits that the worker puts on itself and on each child, inside whatever its launcher provides."""

from __future__ import annotations

import contextlib
import os
import resource
import signal
import sys
from typing import Any

from sandbox.worker import family

MEMORY_BYTES = 1024 * 2**20
SCRATCH_BYTES = 16 * 2**20
MAX_TASKS = 64  # processes and threads
_MAX_OPEN_FILES = 64
_PR_SET_PDEATHSIG, _PR_SET_DUMPABLE, _PR_SET_CHILD_SUBREAPER = 1, 4, 36


def _find_prctl() -> Any:
    if sys.platform != "linux":
        return None
    import ctypes

    prctl = ctypes.CDLL(None).prctl
    prctl.argtypes = [ctypes.c_int, *[ctypes.c_ulong] * 4]
    return prctl


_prctl = _find_prctl()


def confine_worker(isolated: bool) -> None:
    # The first process of a PID namespace gets only those signals from inside that it has handlers for.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    _limit(resource.RLIMIT_CORE, 0)
    _limit(resource.RLIMIT_FSIZE, SCRATCH_BYTES)
    _limit(resource.RLIMIT_NOFILE, _MAX_OPEN_FILES)
    if _prctl:
        _prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
        _prctl(_PR_SET_DUMPABLE, 0, 0, 0, 0)  # children cannot open our memory or our descriptors


def address_space_limit() -> int:
    """What is mapped already, which varies with the libraries loaded, plus a program's allowance."""
    if not family.HAS_PROC:
        return MEMORY_BYTES
    with open("/proc/self/statm", "rb") as file:
        return int(file.read().split()[0]) * family.PAGE_BYTES + MEMORY_BYTES


def confine_child(address_space: int, seconds: float) -> None:
    os.setpgid(0, 0)
    _limit(resource.RLIMIT_AS, address_space)
    _limit(resource.RLIMIT_CPU, int(seconds) + 2)
    if _prctl and os.getppid() != 1:
        _prctl(_PR_SET_PDEATHSIG, signal.SIGKILL, 0, 0, 0)


def _limit(kind: int, amount: int) -> None:
    with contextlib.suppress(ValueError, OSError):  # already lower, or not offered by this system
        resource.setrlimit(kind, (amount, amount))
