"""The helpers that a run's `library` jobs pass on to later waves."""

import asyncio

from engine.candidates import Helper, merged_helpers
from engine.events import Event
from engine.events.lifecycle import AttemptStarted, JobJudged
from engine.events.progress import LibraryExtended
from engine.state import JobState
from engine.store.reading import Reader


def _line(job: JobState) -> tuple[object, ...]:
    """Helpers stay within one kind of task, variant and repeat, so that each stands on its own."""
    return job.kind, job.variant, job.repeat


class SharedHelpers:
    """Reads each event once, however many jobs ask. Verdicts play no part: only that a job has finished."""

    def __init__(self, store: Reader, run: int) -> None:
        self._store, self._run = store, run
        self._reading = asyncio.Lock()
        self._read = 0
        self._planned: list[JobState] | None = None
        self._pending: dict[int, list[Helper]] = {}  # by job, until it finishes
        self._finished: list[tuple[JobState, list[Helper]]] = []

    async def helpers_for(self, job: JobState, most: int) -> list[Helper]:
        """What finished jobs of earlier waves added, merged in task order."""
        async with self._reading:
            await self._catch_up()
        self._finished.sort(key=lambda gift: (gift[0].wave, gift[0].index))
        offered = [
            helper
            for donor, helpers in self._finished
            if (donor.wave or 0) < (job.wave or 0) and _line(donor) == _line(job)
            for helper in helpers
        ]
        return list(merged_helpers(offered, most))

    async def has_later_wave(self, job: JobState) -> bool:
        """Whether any job is planned that could inherit from this one."""
        async with self._reading:
            if self._planned is None:
                self._planned = await self._store.jobs(await self._store.run(self._run))
        return any((each.wave or 0) > (job.wave or 0) and _line(each) == _line(job) for each in self._planned)

    async def _catch_up(self) -> None:
        latest = await self._store.last_seq(self._run)
        types: list[type[Event]] = [LibraryExtended, AttemptStarted, JobJudged]
        for record in await self._store.events(self._run, types=types, after=self._read, until=latest):
            assert record.job is not None
            if isinstance(record.event, LibraryExtended):
                self._pending.setdefault(record.job, []).extend(record.event.helpers)
            elif isinstance(record.event, JobJudged) and record.job in self._pending:
                donor = await self._store.job(self._run, record.job)
                self._finished.append((donor, self._pending.pop(record.job)))
            else:
                self._pending.pop(record.job, None)
            self._read = record.seq
        self._read = latest
