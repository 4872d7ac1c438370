"""Keeps workers warm, lends each to one candidate at a time, and replaces those that fail."""

import asyncio
import contextlib
import json
import math
from collections.abc import Coroutine, Sequence
from typing import Any, TypeVar

from sandbox import wire
from sandbox.link import Launcher, Link, last_line
from sandbox.results import Execution, SandboxError, SandboxInfo

T = TypeVar("T")

_ATTEMPTS = 3
_RETRY_SECONDS = 0.2
_START_SECONDS = 120
_LONGEST_TIMEOUT = 86_400.0
_FAILURES = (OSError, ValueError, SandboxError)


class Pool:
    info: SandboxInfo

    def __init__(self, launcher: Launcher, size: int) -> None:
        self._launcher = launcher
        self._slots = asyncio.Semaphore(size)
        self._idle: list[Link] = []
        self._links: set[Link] = set()
        self._background: set[asyncio.Task[Any]] = set()
        self._closed = False

    async def start(self) -> None:
        """Start the first worker, which proves that the sandbox works. Others start when they are needed."""
        try:
            link, greeting = await self._start_worker()
        except _FAILURES as error:
            raise SandboxError(
                f"The {self._launcher.kind} sandbox did not start: {_reason(error)}"
            ) from error
        self._idle.append(link)
        unfiltered = self._launcher.kind != "process" and not greeting["filtered"]
        parts = [
            self._launcher.detail,
            f"Python {greeting['python']}",
            unfiltered and "no system-call filter",
        ]
        detail = ", ".join(part for part in parts if part)
        self.info = SandboxInfo(self._launcher.kind, tuple(greeting["modules"]), detail)

    async def run(self, source: str, entry: str, inputs: Sequence[Any], timeout: float) -> Execution:
        """Call the program's `entry` on each input, within `timeout` seconds for them all."""
        if math.isnan(timeout) or timeout <= 0:
            raise ValueError("the timeout must be above zero")
        timeout = min(timeout, _LONGEST_TIMEOUT)
        async with self._slots:
            request = wire.encode_request(source, entry, inputs, timeout)
            for attempt in range(_ATTEMPTS):
                if self._closed:
                    raise SandboxError("the sandbox is closed")
                try:
                    # What killed one worker may have killed the idle ones, so a retry starts its own.
                    link = self._idle.pop() if self._idle and not attempt else await self._replacement()
                    return await self._run_on(link, request, len(inputs), timeout)
                except _FAILURES as error:
                    failure = error
                    await asyncio.sleep(_RETRY_SECONDS * attempt)
        raise SandboxError(
            f"the {self._launcher.kind} sandbox failed {_ATTEMPTS} times in a row: {_reason(failure)}"
        ) from failure

    async def close(self) -> None:
        self._closed = True
        while self._idle:
            self._discard(self._idle.pop())
        for link in self._links:
            link.hang_up()  # whoever is waiting on it wakes and discards it
        while self._links or self._background:
            await (asyncio.wait(self._background) if self._background else asyncio.sleep(0.01))
        self._launcher.close()

    async def _run_on(self, link: Link, request: bytes, count: int, timeout: float) -> Execution:
        reusable = False
        try:
            # The worker enforces the timeout. This is only for a worker that is stuck or starved.
            async with asyncio.timeout(50 * timeout + 60):
                execution, reusable = wire.decode_reply(await link.exchange(request), count)
            return execution
        finally:
            if reusable and not self._closed:
                self._idle.append(link)
            else:
                self._discard(link)

    async def _replacement(self) -> Link:
        if self._idle:
            self._discard(self._idle.pop(0))  # so that there are never more workers than slots
        return (await self._start_worker())[0]

    async def _start_worker(self) -> tuple[Link, dict[str, Any]]:
        settings = {"kind": self._launcher.kind, "paths": self._launcher.paths}
        async with asyncio.timeout(_START_SECONDS):
            link = await self._launch()
            try:
                if self._closed:
                    raise SandboxError("the sandbox is closed")
                return link, json.loads(await link.exchange(wire.encode_worker(settings)))
            except (OSError, ValueError) as error:
                complaint = await asyncio.shield(self._discard(link))
                raise SandboxError(last_line(complaint) or _reason(error)) from error
            except BaseException:
                self._discard(link)
                raise

    async def _launch(self) -> Link:
        launching = self._in_background(self._launcher.launch())
        try:
            link = await asyncio.shield(launching)
        except asyncio.CancelledError:
            self._in_background(_close_once_launched(launching))
            raise
        self._links.add(link)
        return link

    def _discard(self, link: Link) -> asyncio.Task[str]:
        self._links.discard(link)
        return self._in_background(link.close())

    def _in_background(self, work: Coroutine[Any, Any, T]) -> asyncio.Task[T]:
        """A task that a cancelled caller cannot interrupt, and that `close` waits for."""
        task = asyncio.create_task(work)
        self._background.add(task)
        task.add_done_callback(self._background.discard)
        return task


async def _close_once_launched(launching: asyncio.Task[Link]) -> None:
    with contextlib.suppress(*_FAILURES):
        await (await launching).close()


def _reason(error: Exception) -> str:
    return "the worker did not answer in time" if isinstance(error, TimeoutError) else last_line(str(error))
