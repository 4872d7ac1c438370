"""Which job goes next."""

import heapq
from collections import Counter

from engine.state import JobState


class Backlog:
    """Jobs in run order, except that one with a wave waits until no earlier wave is waiting or running."""

    def __init__(self) -> None:
        self._waiting: dict[int, int | None] = {}  # job -> wave
        self._heaps: dict[int | None, list[int]] = {}  # wave -> jobs, some perhaps withdrawn since
        self._open_waves: Counter[int] = Counter()

    def add(self, job: JobState) -> None:
        if job.index not in self._waiting:
            self._waiting[job.index] = job.wave
            heapq.heappush(self._heaps.setdefault(job.wave, []), job.index)
            if job.wave is not None:
                self._open_waves[job.wave] += 1

    def withdraw(self, job: JobState) -> None:
        if job.index in self._waiting:
            del self._waiting[job.index]
            self.release(job)

    def release(self, job: JobState) -> None:
        """A job that was taken has stopped, so it no longer holds up later waves."""
        if job.wave is not None:
            self._open_waves -= Counter([job.wave])

    def take(self) -> int | None:
        heaps = [self._heaps.get(wave, []) for wave in {None, min(self._open_waves, default=None)}]
        for heap in heaps:
            while heap and heap[0] not in self._waiting:
                heapq.heappop(heap)
        if not any(heaps):
            return None
        index = heapq.heappop(min(filter(None, heaps), key=lambda heap: heap[0]))
        del self._waiting[index]
        return index
