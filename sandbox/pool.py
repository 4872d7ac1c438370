"""Keeps workers warm, lends each to one candidate at a time, and replaces those that fail."""

import asyncio
import json
from collections import deque
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from sandbox import wire
from sandbox.link import Launcher, Link, last_line
from sandbox.results import Execution, SandboxError, SandboxInfo

_ATTEMPTS = 3
_RETRY_SECONDS = 0.2
# A start costs as much as dozens of runs. So the first few wait for a busy worker, and start no spare.
_FEW_RUNS, _PATIENT_SECONDS = 20, 0.1
_START_SECONDS = 120
_LAST_START_SECONDS = 10  # for a worker that is still starting when the pool closes
_LONGEST_TIMEOUT = 86_400.0
_FAILURES = (OSError, ValueError, SandboxError)


class Pool:
    info: SandboxInfo

    def __init__(self, launcher: Launcher, size: int) -> None:
        self._launcher = launcher
        self._size = size
        self._slots = asyncio.Semaphore(size)
        self._links: set[Link] = set()
        self._idle: deque[Link] = deque()
        self._starting: set[asyncio.Task[None]] = set()
        self._closing: set[asyncio.Task[str]] = set()
        self._changed = asyncio.Event()  # a worker has come free, has gone or has failed to start
        self._runs = 0
        self._closed = False

    async def start(self) -> None:
        """Start the first worker, which proves that the sandbox works. Others start when they are needed."""
        try:
            await asyncio.shield(self._add_worker())
        except _FAILURES as error:
            raise SandboxError(
                f"The {self._launcher.kind} sandbox did not start: {_reason(error)}"
            ) from error

    async def run(self, source: str, entry: str, inputs: Sequence[Any], timeout: float) -> Execution:
        """Call the program's `entry` on each input, within `timeout` seconds for them all."""
        if not timeout > 0:
            raise ValueError("the timeout must be above zero")
        timeout = min(timeout, _LONGEST_TIMEOUT)
        async with self._slots:
            request = wire.encode_request(source, entry, inputs, timeout)
            for attempt in range(_ATTEMPTS):
                try:
                    return await self._run_on(await self._borrow(), request, len(inputs), timeout)
                except _FAILURES as error:
                    if self._closed:
                        raise SandboxError("the sandbox is closed") from error
                    failure = error
                    await asyncio.sleep(_RETRY_SECONDS * attempt)
                    self._discard_idle()  # what killed one worker may have killed them all
        raise SandboxError(
            f"the {self._launcher.kind} sandbox failed {_ATTEMPTS} times in a row: {_reason(failure)}"
        ) from failure

    async def close(self) -> None:
        self._closed = True
        self._discard_idle()
        for link in self._links:
            link.hang_up()  # whoever is waiting on it wakes and discards it
        if self._starting:
            await asyncio.wait(self._starting, timeout=_LAST_START_SECONDS)
        for task in self._starting:
            task.cancel()
        while self._links or self._starting or self._closing:
            tasks: set[asyncio.Task[Any]] = {*self._starting, *self._closing}
            await (asyncio.wait(tasks) if tasks else asyncio.sleep(0.01))
        self._launcher.close()

    async def _run_on(self, link: Link, request: bytes, count: int, timeout: float) -> Execution:
        try:
            # The worker enforces the timeout. This is only for a worker that is stuck or starved.
            async with asyncio.timeout(50 * timeout + 60):
                execution = wire.decode_reply(await link.exchange(request), count)
        except BaseException:
            self._discard(link)
            raise
        self._release(link)
        return execution

    async def _borrow(self) -> Link:
        """The worker that has been free for longest, or else the next to come free or to start."""
        starting = None
        self._runs += 1
        if is_early := self._runs <= _FEW_RUNS:
            await self._wait_briefly()
        if len(self._idle) <= (0 if is_early else 1) and len(self._links) + len(self._starting) < self._size:
            starting = self._add_worker()  # later on, one ahead of need
        while not self._idle:
            if self._closed:
                raise SandboxError("the sandbox is closed")
            if starting and starting.done() and starting.exception():
                if not self._links:  # else a busy worker will do, on a machine with no room for another
                    starting.result()
            elif not self._starting:
                starting = self._add_worker()
            self._changed.clear()
            await self._changed.wait()
        return self._idle.popleft()

    async def _wait_briefly(self) -> None:
        with suppress(TimeoutError):
            async with asyncio.timeout(_PATIENT_SECONDS):
                while self._links and not self._idle:
                    self._changed.clear()
                    await self._changed.wait()

    def _release(self, link: Link) -> None:
        if self._closed:
            self._discard(link)
        else:
            self._idle.append(link)
            self._changed.set()

    def _add_worker(self) -> asyncio.Task[None]:
        """Starting and closing are tasks of their own, which a cancelled caller cannot leave half done."""
        if self._closed:
            raise SandboxError("the sandbox is closed")
        task = asyncio.create_task(self._start_worker())
        self._starting.add(task)
        task.add_done_callback(self._start_ended)
        return task

    def _start_ended(self, task: asyncio.Task[None]) -> None:
        self._starting.discard(task)
        self._changed.set()
        if not task.cancelled():
            task.exception()  # a failure matters only to a caller that is left without a worker

    async def _start_worker(self) -> None:
        settings = {"kind": self._launcher.kind, "paths": self._launcher.paths}
        async with asyncio.timeout(_START_SECONDS):
            link = await self._launcher.launch()
            try:
                greeting = json.loads(await link.exchange(wire.encode_worker(settings)))
            except (OSError, ValueError) as error:
                raise SandboxError(last_line(await self._discard(link)) or _reason(error)) from error
            except BaseException:
                self._discard(link)
                raise
        self.info = _describe(self._launcher, greeting)
        self._links.add(link)
        self._release(link)

    def _discard(self, link: Link) -> asyncio.Task[str]:
        self._links.discard(link)
        self._changed.set()
        task = asyncio.create_task(link.close())
        self._closing.add(task)
        task.add_done_callback(self._closing.discard)
        return task

    def _discard_idle(self) -> None:
        while self._idle:
            self._discard(self._idle.pop())


def _describe(launcher: Launcher, greeting: dict[str, Any]) -> SandboxInfo:
    parts = [launcher.detail, f"Python {greeting['python']}"]
    if launcher.kind != "process" and not greeting["filtered"]:
        parts.append("no system-call filter")
    return SandboxInfo(launcher.kind, tuple(greeting["modules"]), ", ".join(filter(None, parts)))


def _reason(error: Exception) -> str:
    return "the worker did not answer in time" if isinstance(error, TimeoutError) else last_line(str(error))
