"""Runs one candidate in forked children, and holds it to its limits from outside."""

from __future__ import annotations

import json
import os
import select
import signal
import time

from sandbox import limits
from sandbox.worker import candidate, family, messages
from sandbox.worker.child import Child, Nursery
from sandbox.worker.scratch import Scratch

_TICK = 0.05
_WALL_FACTOR = 30 if family.HAS_PROC else 5  # without /proc, only the clock can catch a sleeper
_TIMED_OUT = ("timeout", "ran out of time")
_OUT_OF_MEMORY = ("memory", "ran out of memory")


class Trial:
    """One candidate. A child that dies costs only the input that it was on: another takes the rest."""

    def __init__(self, request: bytes, count: int, timeout: float, host: int, scratch: Scratch) -> None:
        self.scratch = scratch
        self.request = request
        self.count = count
        self.timeout = timeout
        self.host = host
        self.child: Child | None = None
        self.results: list[bytes] = []
        self.printed: list[bytes] = []
        self.cpu_seconds = 0.0
        self.asleep_seconds = 0.0
        self.wall_seconds = 0.0
        self.room = limits.MAX_OUTPUT_BYTES

    def run(self, nursery: Nursery) -> None:
        while len(self.results) < self.count:
            failure = self.run_child(nursery.take()) if self.seconds_left() > 0 else _TIMED_OUT
            missing = self.count - len(self.results)
            if failure and missing:
                line = candidate.RESULT + json.dumps([failure[0], None, "", failure[1], False]).encode()
                self.results += [line] * (missing if failure == _TIMED_OUT or self.room < 0 else 1)

    def seconds_left(self) -> float:
        return self.timeout - self.cpu_seconds - self.asleep_seconds

    def run_child(self, child: Child) -> tuple[str, str] | None:
        """Gives the status and message for the input at which the child stopped, if it stopped early."""
        self.child = child
        child.start(self.request, len(self.results), self.seconds_left())
        failure = self.watch(child.pid, child.results)
        finished = len(self.results) == self.count
        if finished and family.OWNS_NAMESPACE:
            self.cpu_seconds += family.cpu_seconds(child.pid)
            family.kill_descendants()  # the reply need not wait while the kernel takes them apart
            return None
        self.child = None
        status, seconds = child.end()
        self.cpu_seconds += seconds
        return None if finished else failure or _cause_of_death(status)

    def close(self) -> None:
        if self.child:
            self.child.end()

    def watch(self, child: int, reader: int) -> tuple[str, str] | None:
        """Collect lines until there are enough, the child is dead or it breaks a limit."""
        checked = time.monotonic()
        pending = bytearray()
        watched = [reader, self.host]
        dead = False
        _await_closing(reader)
        while len(self.results) < self.count:
            ready = select.select(watched, [], [], 0 if dead else _TICK if reader in watched else 0.001)[0]
            if self.host in ready:
                raise messages.HungUp
            if ready:
                chunk = os.read(reader, 65536)
                if not chunk:
                    watched.remove(reader)
                self.take(chunk, pending)
                if self.room < 0:
                    return "bad_value", f"the results are larger than {limits.MAX_OUTPUT_BYTES // 2**20} MB"
            elif dead:
                break
            else:
                dead = family.has_ended(child, reader not in watched)
            now = time.monotonic()
            if now - checked >= _TICK:
                self.wall_seconds += min(now - checked, 1)  # a longer gap means that we were suspended
                checked = now
                failure = self.check_limits()
                if failure:
                    return failure
        return None

    def take(self, chunk: bytes, pending: bytearray) -> None:
        self.room -= len(chunk)
        pending += chunk
        if b"\n" not in chunk:
            return
        *lines, rest = bytes(pending).split(b"\n")
        pending[:] = rest
        for line in lines:
            if line.startswith(candidate.RESULT) and len(self.results) < self.count:
                self.results.append(line)
            elif line.startswith(candidate.PRINTED) and len(self.printed) < limits.MAX_PRINTED:
                self.printed.append(line)

    def check_limits(self) -> tuple[str, str] | None:
        """Time on a core counts, and so does sleeping. Waiting for a core does not, so load is harmless."""
        if self.wall_seconds > _WALL_FACTOR * (self.timeout + 1):
            return _TIMED_OUT
        if not family.HAS_PROC:
            return None
        processes = family.descendants()
        if sum(process.threads for process in processes) > limits.MAX_TASKS:
            return "crash", f"started more than {limits.MAX_TASKS} processes and threads"
        if sum(process.resident_bytes for process in processes) > limits.MEMORY_BYTES * 1.25:
            return _OUT_OF_MEMORY
        if self.scratch.is_overfull():
            return "crash", "filled its scratch folder"
        if not any(map(family.wants_to_run, processes)):
            self.asleep_seconds += _TICK
        return _TIMED_OUT if sum(process.cpu_seconds for process in processes) > self.seconds_left() else None


def _await_closing(pipe: int) -> None:
    """Most candidates are done in a moment, and then their results cost one wake-up and not one each."""
    poll = select.poll()
    poll.register(pipe, select.POLLHUP)
    poll.poll(5)


def _cause_of_death(status: int) -> tuple[str, str]:
    if not os.WIFSIGNALED(status):
        return "crash", f"the program ended its process with exit code {os.WEXITSTATUS(status)}"
    number = os.WTERMSIG(status)
    if number == signal.SIGPROF:
        return _TIMED_OUT
    if number == signal.SIGKILL:  # how the kernel enforces a container's memory limit
        return _OUT_OF_MEMORY
    return "crash", f"the interpreter died: {signal.strsignal(number)}"
