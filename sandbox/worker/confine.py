"""Limits that the worker puts on itself and on each child, inside whatever its launcher provides."""

from __future__ import annotations

import os
import re
import resource
import signal

from sandbox import limits
from sandbox.worker import family, syscalls

_PR_SET_PDEATHSIG, _PR_SET_DUMPABLE, _PR_SET_CHILD_SUBREAPER = 1, 4, 36


def confine_worker(kind: str) -> bool:
    """Gives whether system calls are filtered."""
    # The first process of a PID namespace gets only those signals from inside that it has handlers for.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    _limit(resource.RLIMIT_CORE, 0)
    _limit(resource.RLIMIT_FSIZE, limits.SCRATCH_BYTES)
    _limit(resource.RLIMIT_NOFILE, limits.MAX_OPEN_FILES)
    if kind == "bubblewrap" and _counts_by_namespace():  # else it would count the user's other processes too
        _limit(resource.RLIMIT_NPROC, limits.MAX_TASKS)
    syscalls.prctl(_PR_SET_CHILD_SUBREAPER, 1)
    syscalls.prctl(_PR_SET_DUMPABLE, 0)  # children cannot open our memory or our descriptors
    return kind != "process" and syscalls.install_filter()


def _counts_by_namespace() -> bool:
    """Whether RLIMIT_NPROC is kept apart for each user namespace."""
    return [int(part) for part in re.findall(r"\d+", os.uname().release)[:2]] >= [5, 14]


def address_space_limit() -> int:
    """What is mapped already, which varies with the libraries loaded, plus a program's allowance."""
    if not family.HAS_PROC:
        return limits.MEMORY_BYTES
    with open("/proc/self/statm", "rb", buffering=0) as file:
        return int(file.read(256).split()[0]) * family.PAGE_BYTES + limits.MEMORY_BYTES


def confine_child(address_space: int) -> None:
    os.setpgid(0, 0)
    _limit(resource.RLIMIT_AS, address_space)
    if not family.OWNS_NAMESPACE:  # a PID namespace dies with its first process anyway
        syscalls.prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)


def _limit(kind: int, amount: int) -> None:
    try:
        resource.setrlimit(kind, (amount, amount))
    except (ValueError, OSError):
        return  # already lower, or not offered by this system
