"""How many calls may be in flight: fewer when the endpoint pushes back, none once it has refused the run."""

import asyncio
import math
from collections import deque
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from engine.errors import RunHalted

SCOUT_SECONDS = 0.5  # a refusal comes quickly, and a slow first reply must not hold up the others
# Calls that start together also end together, and then each waits while the others' replies are handled.
STAGGER_SECONDS = 0.005
_GROWTH = 0.25  # slots regained by each call that succeeds


class Throttle:
    def __init__(self, most: int) -> None:
        self._most = most
        self._limit = float(most)
        self._in_flight = 0
        self._queue: deque[asyncio.Future[None]] = deque()
        # Until a call succeeds. One goes ahead alone, so that a bad key costs one request; the rest in file.
        self._opening: float = 1
        self._timer: asyncio.TimerHandle | None = None
        self._refusal: str | None = None
        self.round = 0  # counts the times that the limit was lowered
        self.successes = 0

    def configure(self, most: int) -> None:
        if most != self._most:
            self._most, self._limit = most, float(most)
        if self._refusal is not None:  # a resume may have mended the cause
            self._refusal, self._opening = None, 1
        self._admit()

    @asynccontextmanager
    async def slot(self) -> AsyncIterator[None]:
        turn = asyncio.get_running_loop().create_future()
        self._queue.append(turn)
        self._admit()
        try:
            await turn
            if self._refusal is not None:
                raise RunHalted(self._refusal)
            yield
        finally:
            if turn.done() and not turn.cancelled():
                self._in_flight -= 1
                self._admit()

    def accepted(self) -> None:
        """The endpoint has begun to answer a call, so it is not refusing the run."""
        if self._opening == 1:
            self._widen(1)

    def succeeded(self) -> None:
        self.successes += 1
        self._limit = min(self._most, self._limit + _GROWTH)
        self._widen(math.inf)

    def slow_down(self, started_in_round: int) -> None:
        """Halve the limit, once for all the calls that were sent under it."""
        if started_in_round == self.round:
            self.round += 1
            self._limit = max(1.0, min(self._limit, self._in_flight + len(self._queue)) / 2)

    @property
    def at_its_lowest(self) -> bool:
        return self._limit < 2

    def refuse(self, reason: str) -> None:
        self._refusal = self._refusal or reason
        self._widen(math.inf)

    def _widen(self, by: float) -> None:
        if self._timer:
            self._timer.cancel()
        self._opening, self._timer = self._opening + by, None
        self._admit()

    def _admit(self) -> None:
        while self._queue and self._in_flight < min(self._opening, int(self._limit)):
            turn = self._queue.popleft()
            if not turn.cancelled():
                self._in_flight += 1
                turn.set_result(None)
        if self._in_flight >= self._opening and self._timer is None:
            wait = SCOUT_SECONDS if self._opening == 1 else STAGGER_SECONDS
            self._timer = asyncio.get_running_loop().call_later(wait, self._widen, 1)
