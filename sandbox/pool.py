"""Keeps workers warm, lends each to one candidate at a time, and replaces those that fail."""

import asyncio
import json
import math
from collections.abc import Sequence
from typing import Any

from sandbox import wire
from sandbox.link import Launcher, Link, last_line
from sandbox.results import Execution, SandboxError, SandboxInfo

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
        self._closing: set[asyncio.Task[str]] = set()
        self._closed = False

    async def start(self) -> None:
        """Start the first worker, which proves that the sandbox works. Others start when they are needed."""
        try:
            link, greeting = await self._start_worker()
        except _FAILURES as error:
            raise SandboxError(_reason(error)) from error
        self._idle.append(link)
        detail = ", ".join(filter(None, [self._launcher.detail, f"Python {greeting['python']}"]))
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
        while self._links or self._closing:
            await (asyncio.wait(self._closing) if self._closing else asyncio.sleep(0.01))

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
            link = await self._launcher.launch()
            self._links.add(link)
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

    def _discard(self, link: Link) -> asyncio.Task[str]:
        """Closes in a task of its own, which a cancelled caller cannot interrupt."""
        self._links.discard(link)
        task = asyncio.create_task(link.close())
        self._closing.add(task)
        task.add_done_callback(self._closing.discard)
        return task


def _reason(error: Exception) -> str:
    return "the worker did not answer in time" if isinstance(error, TimeoutError) else last_line(str(error))
