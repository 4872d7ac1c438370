"""Runs one candidate in forked children, and holds it to its limits from outside."""

from __future__ import annotations

import json
import os
import select
import signal
import time

from sandbox import limits
from sandbox.worker import candidate, confine, family
from sandbox.worker.scratch import Scratch

_TICK = 0.05
_TIMED_OUT = ("timeout", "ran out of time")
_OUT_OF_MEMORY = ("memory", "ran out of memory")


class HostGone(Exception):
    """Nobody is waiting for the answer any more."""


class Trial:
    """One candidate. A child that dies costs only the input that it was on: another takes the rest."""

    def __init__(self, request: bytes, count: int, timeout: float, host: int, scratch: Scratch) -> None:
        self.scratch = scratch
        self.request = request
        self.count = count
        self.timeout = timeout
        self.host = host
        self.results: list[bytes] = []
        self.printed: list[bytes] = []
        self.cpu_seconds = 0.0
        self.asleep_seconds = 0.0
        self.room = limits.MAX_OUTPUT_BYTES

    def run(self) -> None:
        while len(self.results) < self.count:
            failure = self.run_child() if self.seconds_left() > 0 else _TIMED_OUT
            missing = self.count - len(self.results)
            if failure and missing:
                line = candidate.RESULT + json.dumps([failure[0], None, "", failure[1], False]).encode()
                self.results += [line] * (missing if failure == _TIMED_OUT or self.room < 0 else 1)

    def seconds_left(self) -> float:
        return self.timeout - self.cpu_seconds - self.asleep_seconds

    def run_child(self) -> tuple[str, str] | None:
        """Gives the status and message for the input at which the child stopped, if it stopped early."""
        address_space = confine.address_space_limit()
        reader, writer = os.pipe()
        child = os.fork()
        if not child:
            self.be_child(writer, address_space)
        os.close(writer)
        try:
            failure = self.watch(child, reader)
        finally:
            status, seconds = family.end_all(child)
            os.close(reader)
        self.cpu_seconds += seconds
        return None if len(self.results) == self.count else failure or _cause_of_death(status)

    def be_child(self, channel: int, address_space: int) -> None:
        try:
            os.closerange(3, channel)
            confine.confine_child(address_space, self.seconds_left())
            candidate.run(self.request, len(self.results), self.seconds_left(), channel)
        except MemoryError:
            os.kill(os.getpid(), signal.SIGKILL)
        finally:
            os._exit(0)

    def watch(self, child: int, reader: int) -> tuple[str, str] | None:
        """Collect lines until there are enough, the child is dead or it breaks a limit."""
        started = checked = time.monotonic()
        pending = bytearray()
        watched = [reader, self.host]
        dead = False
        while len(self.results) < self.count:
            ready = select.select(watched, [], [], 0 if dead else _TICK if reader in watched else 0.001)[0]
            if self.host in ready:
                raise HostGone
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
                checked = now
                failure = self.check_limits(now - started)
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

    def check_limits(self, elapsed: float) -> tuple[str, str] | None:
        """Time on a core counts, and so does sleeping. Waiting for a core does not, so load is harmless."""
        if not family.HAS_PROC:
            return _TIMED_OUT if elapsed > 5 * self.timeout + 5 else None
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


def _cause_of_death(status: int) -> tuple[str, str]:
    if not os.WIFSIGNALED(status):
        return "crash", f"the program ended its process with exit code {os.WEXITSTATUS(status)}"
    number = os.WTERMSIG(status)
    if number in (signal.SIGPROF, signal.SIGXCPU):
        return _TIMED_OUT
    if number == signal.SIGKILL:  # how the kernel enforces a container's memory limit
        return _OUT_OF_MEMORY
    return "crash", f"the interpreter died: {signal.strsignal(number)}"
