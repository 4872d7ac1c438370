"""The one gate that every effect of a job passes through.

Resuming runs a method again from the top. What the journal has on record returns at once and costs
nothing, so methods need no checkpoint code. Pausing closes the gate and waits for what is past it.
"""

import asyncio
import time
from collections.abc import Awaitable, Callable, Coroutine, Iterable, Sequence
from contextlib import AbstractAsyncContextManager, AsyncExitStack, nullcontext
from dataclasses import dataclass, field
from functools import cache
from itertools import chain
from typing import Any, Protocol, TypeVar

from pydantic import TypeAdapter

from engine.events import Event
from engine.values import digest

T = TypeVar("T")

_adapter: Callable[[Any], TypeAdapter[Any]] = cache(TypeAdapter)


@dataclass(frozen=True)
class Effect:
    attempt: int
    path: str
    request_hash: str
    result: bytes  # JSON


@dataclass
class Activity:
    """Something that a job is waiting for."""

    doing: str
    since: float = field(default_factory=time.time)
    text: list[str] = field(default_factory=list)  # a reply as it streams in


class Recorder(Protocol):
    async def __call__(
        self, events: Sequence[Event], *, effect: Effect | None = None, key: str | None = None
    ) -> None:
        """Store these together or not at all. `key` names a single event that must never be stored twice."""


# Picks from the effects of the attempts that this one continues, given the results that it has used.
StandIn = Callable[[Sequence[Effect], set[bytes]], Effect | None]


class RecordMismatch(Exception):
    """The method now asks for something else than it did when this path was recorded."""


class Journal:
    def __init__(
        self,
        record: Recorder,
        attempt: int = 1,
        effects: Iterable[Effect] = (),
        noted: Iterable[str] = (),
        continues: int = 0,
    ) -> None:
        """This attempt takes up the work of the `continues` before it, whose records no longer matched."""
        self._record = record
        self._attempt = attempt
        self._effects: dict[str, list[Effect]] = {}
        self._continued: list[Effect] = []
        for effect in effects:
            if attempt - continues <= effect.attempt < attempt:
                self._continued.append(effect)
            self._effects.setdefault(effect.path, []).append(effect)
        self._noted = set(noted)
        self._gate = asyncio.Event()
        self._gate.set()
        self._in_flight: set[asyncio.Task[bytes]] = set()
        self._repeatable: set[asyncio.Task[bytes]] = set()
        self.activities: dict[str, Activity] = {}
        self.watched = False  # someone is looking at this job's calls in flight

    async def effect(
        self,
        path: str,
        request: str,
        result_type: type[T],
        work: Callable[[], Awaitable[T]],
        *,
        doing: str,
        facts: Callable[[T], Sequence[Event]] = lambda _: (),
        admission: Callable[[], AbstractAsyncContextManager[object]] = nullcontext,
        stand_in: StandIn | None = None,
        repeatable: bool = False,
    ) -> T:
        """Do `work` once, ever, and store its result together with `facts` about it.

        `admission` (a slot, a budget reservation) is entered first and left after the result is stored.
        A pause interrupts the wait for it, but not `work`, unless that is `repeatable` at no cost and
        with the same result. If `work` raises, nothing is recorded.
        `stand_in` may spare dear work, with a result that was recorded for a request like this one.
        """
        request_hash = digest(request)
        result = await self._replay(path, request_hash, stand_in)
        if result is None:

            async def perform() -> bytes:
                value = await work()
                effect = Effect(self._attempt, path, request_hash, _adapter(result_type).dump_json(value))
                await self._record(facts(value), effect=effect)
                self._effects.setdefault(path, []).append(effect)
                return effect.result

            result = await self._pass_gate(path, doing, admission, perform, repeatable)
        # Fresh results go through JSON too, so that a resumed job sees exactly what an unbroken one does.
        decoded: T = _adapter(result_type).validate_json(result)
        return decoded

    async def note(self, path: str, event: Event) -> None:
        """Store an event unless this attempt already has one of its type at `path`."""
        key = f"{path}:{type(event).__name__}"
        if key not in self._noted:
            self._noted.add(key)
            await self._record([event], key=key)

    async def announce(self, event: Event) -> None:
        """Store an event that a replay does not reach, such as a failed try."""
        await self._record([event])

    async def wait(self, path: str, seconds: float, doing: str) -> None:
        """Sleep in plain view. A pause does not wait for this."""
        self.activities[path] = Activity(doing)
        try:
            await asyncio.sleep(seconds)
        finally:
            del self.activities[path]

    def close_gate(self) -> None:
        self._gate.clear()
        _cancel(self._repeatable)

    def abandon(self) -> None:
        """Give up the work in flight."""
        self.close_gate()
        _cancel(self._in_flight)

    async def drain(self) -> None:
        """Start nothing new, and wait until what has started is stored."""
        self.close_gate()
        while self._in_flight:
            await asyncio.wait(self._in_flight)

    async def _replay(self, path: str, request_hash: str, stand_in: StandIn | None) -> bytes | None:
        recorded = self._effects.get(path, [])
        for effect in recorded:
            if effect.attempt == self._attempt:
                if effect.request_hash != request_hash:
                    raise RecordMismatch(path)
                return effect.result
        paid = next((effect for effect in recorded if effect.request_hash == request_hash), None)
        if paid is None and stand_in and self._continued:
            everything = chain.from_iterable(self._effects.values())
            paid = stand_in(
                self._continued, {each.result for each in everything if each.attempt == self._attempt}
            )
        if paid is None:
            return None
        adopted = Effect(self._attempt, path, request_hash, paid.result)
        self._effects.setdefault(path, []).append(adopted)
        await self._record((), effect=adopted)
        return paid.result

    async def _pass_gate(
        self,
        path: str,
        doing: str,
        admission: Callable[[], AbstractAsyncContextManager[object]],
        perform: Callable[[], Awaitable[bytes]],
        repeatable: bool,
    ) -> bytes:
        admitted = AsyncExitStack()
        self.activities[path] = Activity(f"{doing} (queued)")
        try:
            while True:
                await self._gate.wait()
                await admitted.enter_async_context(admission())
                if self._gate.is_set():
                    break
                await admitted.aclose()
        finally:
            del self.activities[path]

        async def fly() -> bytes:
            self.activities[path] = Activity(doing)
            try:
                async with admitted:
                    return await perform()
            finally:
                del self.activities[path]

        task = asyncio.create_task(fly())
        self._in_flight.add(task)
        if repeatable:
            self._repeatable.add(task)
        task.add_done_callback(self._landed)
        return await asyncio.shield(task)

    def _landed(self, task: asyncio.Task[bytes]) -> None:
        self._in_flight.discard(task)
        self._repeatable.discard(task)
        if not task.cancelled():
            task.exception()  # its caller may be gone, and a resume meets the failure again


def _cancel(tasks: Iterable[asyncio.Task[bytes]]) -> None:
    for task in tasks:
        # A task that is cancelled before its first step would never release its admission.
        task.get_loop().call_soon(task.cancel)


async def together(steps: Iterable[Coroutine[Any, Any, T]]) -> list[T]:
    """Run steps at once. If one raises, the others stop; effects past the gate are still stored."""
    try:
        async with asyncio.TaskGroup() as group:
            tasks = [group.create_task(step) for step in steps]
    except ExceptionGroup as errors:
        raise errors.exceptions[0] from None
    return [task.result() for task in tasks]
