"""Measures and ends the processes that descend from the worker."""

from __future__ import annotations

import contextlib
import os
import signal
import time
from typing import NamedTuple

HAS_PROC = os.path.exists("/proc/self/stat")
OWNS_NAMESPACE = os.getpid() == 1
PAGE_BYTES = os.sysconf("SC_PAGE_SIZE")
_TICKS_PER_SECOND = os.sysconf("SC_CLK_TCK")


class Process(NamedTuple):
    pid: int
    parent: int
    cpu_seconds: float  # with that of the children it has waited for
    threads: int
    resident_bytes: int


def descendants() -> list[Process]:
    """Empty where there is no /proc."""
    by_parent: dict[int, list[Process]] = {}
    for name in os.listdir("/proc") if HAS_PROC else ():
        fields = _stat(f"/proc/{name}") if name.isdigit() else None
        if fields:
            seconds = sum(map(int, fields[11:15])) / _TICKS_PER_SECOND
            process = Process(
                int(name), int(fields[1]), seconds, int(fields[17]), int(fields[21]) * PAGE_BYTES
            )
            by_parent.setdefault(process.parent, []).append(process)
    found = by_parent.pop(os.getpid(), [])
    for process in found:
        found.extend(by_parent.pop(process.pid, ()))
    return found


def wants_to_run(process: Process) -> bool:
    """Whether one of its threads is running, or is only waiting for a core or the disk."""
    try:
        threads = os.listdir(f"/proc/{process.pid}/task")
    except OSError:
        return False
    stats = (_stat(f"/proc/{process.pid}/task/{thread}") for thread in threads)
    return any(fields and fields[0] in (b"R", b"D") for fields in stats)


def cpu_seconds(pid: int) -> float:
    """From the clock that clock_getcpuclockid(3) names on Linux, which is finer than /proc."""
    return time.clock_gettime(~pid << 3 | 2)


def has_ended(child: int, closed_its_pipe: bool) -> bool:
    """Leaves the child unreaped, so that its id cannot pass to another process before we signal it."""
    if not hasattr(os, "waitid"):  # macOS before Python 3.13
        return closed_its_pipe
    return os.waitid(os.P_PID, child, os.WEXITED | os.WNOHANG | os.WNOWAIT) is not None


def end_all(child: int) -> tuple[int, float]:
    """Kill the child and all it started. Gives its wait status, and the CPU seconds of them all."""
    for target in (-child, child):
        _kill(target)
    _, status, usage = os.wait4(child, 0)
    seconds = usage.ru_utime + usage.ru_stime
    with contextlib.suppress(ChildProcessError):  # orphans become our children, so none left means none alive
        while True:
            pid, _, usage = os.wait4(-1, os.WNOHANG)
            if not pid:
                kill_descendants()
                _, _, usage = os.wait4(-1, 0)
            seconds += usage.ru_utime + usage.ru_stime
    return status, seconds


def kill_descendants() -> None:
    if OWNS_NAMESPACE:
        _kill(-1)  # the whole of our own PID namespace at once, which no fork can outrun
    else:
        for process in descendants():
            _kill(process.pid)


def _kill(target: int) -> None:
    with contextlib.suppress(ProcessLookupError, PermissionError):
        os.kill(target, signal.SIGKILL)


def _stat(folder: str) -> list[bytes] | None:
    """The fields that follow the name, as in proc_pid_stat(5)."""
    try:
        with open(f"{folder}/stat", "rb", buffering=0) as file:
            return file.read(2048).rpartition(b")")[2].split()
    except OSError:
        return None
