"""How many calls may be in flight: fewer when the endpoint pushes back, none once it has refused the run."""

import asyncio
from collections import deque
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from engine.errors import RunHalted

SCOUT_SECONDS = 0.5  # a refusal comes quickly, and a slow first reply must not hold up the others
_GROWTH = 0.25  # slots regained by each call that succeeds


class Throttle:
    def __init__(self, most: int) -> None:
        self._most = most
        self._limit = float(most)
        self._in_flight = 0
        self._queue: deque[asyncio.Future[None]] = deque()
        self._scouting = True  # one call goes ahead alone, so that a bad key costs one request
        self._scout_timer: asyncio.TimerHandle | None = None
        self._refusal: str | None = None
        self.round = 0  # counts the times that the limit was lowered
        self.successes = 0

    def configure(self, most: int) -> None:
        if most != self._most:
            self._most, self._limit = most, float(most)
        if self._refusal is not None:  # a resume may have mended the cause
            self._refusal, self._scouting = None, True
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

    def open_up(self) -> None:
        """The endpoint takes our calls, or at least has not refused them."""
        if self._scout_timer:
            self._scout_timer.cancel()
        self._scouting, self._scout_timer = False, None
        self._admit()

    def succeeded(self) -> None:
        self.successes += 1
        self._limit = min(self._most, self._limit + _GROWTH)
        self.open_up()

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
        self.open_up()

    def _admit(self) -> None:
        while self._queue and self._in_flight < (1 if self._scouting else int(self._limit)):
            turn = self._queue.popleft()
            if not turn.cancelled():
                self._in_flight += 1
                turn.set_result(None)
        if self._scouting and self._in_flight and self._scout_timer is None:
            self._scout_timer = asyncio.get_running_loop().call_later(SCOUT_SECONDS, self.open_up)
