"""How far the asking of a box has come, and how long a query takes."""

import time
from statistics import fmean, median

from engine.oracles.box import OracleReply

WINDOW = 10  # replies from each of a box's lines


class Meter:
    def __init__(self, parallel: int) -> None:
        self._window = WINDOW * parallel
        self._gaps: list[float] = []  # seconds between replies, other than for starting or hanging
        self.begin("asked", 0)

    def begin(self, doing: str, total: int) -> None:
        self._doing, self._done, self._total = doing, 0, total
        self._last: float | None = None

    def count(self, reply: OracleReply) -> None:
        self._done += 1
        now = None if reply.timed_out or reply.crashed else time.monotonic()
        if now and self._last:
            self._gaps.append(now - self._last)
        self._last = now

    @property
    def pace(self) -> float:
        """A median of means: replies may come in bursts, and a busy machine stalls now and then."""
        starts = range(0, len(self._gaps), self._window)
        return median([fmean(self._gaps[start : start + self._window]) for start in starts] or [0.0])

    def __str__(self) -> str:
        left = f", about {self.pace * (self._total - self._done):,.0f} s to go" if self._gaps else ""
        return f"{self._doing} {self._done} of {self._total} inputs{left}"
