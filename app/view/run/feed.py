"""Keeps a run's view in step with the database, now or at any earlier moment."""

import asyncio
from collections.abc import Callable, Sequence
from contextlib import suppress

from app.view.drawing.lines import one_line
from app.view.run.state import PROBLEM_TYPES, TAIL, RunView
from engine.events import Event
from engine.events.progress import OracleQueried, ProgramRefuted
from engine.state import RunState
from engine.store.reading import Reader

SPEEDS = (1, 2, 4, 8, 16, 32, 64, 128, 256)
LONGEST_SILENCE = 2.0  # seconds of the run; playing skips the rest of a gap
EVENTS_TO_FOLD = 500  # at once; beyond this a seek is quicker


class RunFeed:
    def __init__(self, store: Reader, run: RunState, clock: Callable[[], float]) -> None:
        self._store = store
        self._clock = clock
        self._turn = asyncio.Lock()
        self._stale = True  # the view must be read afresh
        self._target: int | None = None  # where the replay is going; None when following the run
        self._played_at: float | None = None  # None unless playing
        self.view = RunView(run)
        self.current = run  # as it is now, whatever moment the view shows
        self.last_seq = 0
        self.speed = SPEEDS[0]

    @property
    def replaying(self) -> bool:
        return self._target is not None

    @property
    def playing(self) -> bool:
        return self._played_at is not None

    @property
    def position(self) -> int:
        return self.view.seq if self._target is None else self._target

    def seek(self, seq: int) -> None:
        """Ask for the run as it stood after event `seq`. Of several requests, `refresh` serves the last."""
        self._stale |= not self.replaying  # a live view may be a little ahead of its own `seq`
        self._target = max(1, min(seq, self.last_seq))
        self._played_at = None

    async def step_within(self, job: int, direction: int) -> None:
        """To the job's next event, or to just before its latest."""
        run, seq = self.current.id, self.position
        if direction > 0:
            found = await self._store.events(run, job=job, after=seq, first=1)
            self.seek(found[0].seq if found else seq)
        else:
            found = await self._store.events(run, job=job, until=seq, last=1)
            self.seek(found[0].seq - 1 if found else seq)

    def follow(self) -> None:
        self._target, self._played_at, self._stale = None, None, True

    def toggle_play(self) -> None:
        was_playing = self.playing
        self.seek(1 if self.position >= self.last_seq else self.position)
        self._played_at = None if was_playing else self._clock()

    def change_speed(self, steps: int) -> None:
        self.speed = SPEEDS[max(0, min(SPEEDS.index(self.speed) + steps, len(SPEEDS) - 1))]

    async def refresh(self) -> bool:
        """Whether there is anything new to draw."""
        async with self._turn:
            before = self.last_seq, self.current, self.view.seq, self.playing
            stale, self._stale = self._stale, False
            try:
                self.last_seq = await self._store.last_seq(self.current.id)
                self.current = await self._store.run(self.current.id)
                stale |= self.current.settings != before[1].settings  # as when jobs have been added
                if self._target is None:
                    await self._catch_up(stale)
                else:
                    await self._go_to(self._target, stale)
                    await self._play()
            except BaseException:
                self._stale = True
                raise
            ticking = bool(self.view.waiting) or self.playing
            return stale or ticking or before != (self.last_seq, self.current, self.view.seq, self.playing)

    async def _catch_up(self, stale: bool) -> None:
        run, seq = self.current, self.last_seq
        view = self.view
        # An engine that dies writes no event, yet its jobs stop running.
        stale |= run.status != view.run.status
        changed = [] if stale or seq <= view.seq else await self._store.jobs(run, changed_after=view.seq)
        if stale or any(job.index >= len(view.jobs) for job in changed):
            view = RunView(run, await self._store.jobs(run))
            view.last_words = self._last_words() if run.status == "interrupted" else ""
        else:
            view.put(changed)
        await self._read_tails(view, seq)
        view.run, view.now = run, self._clock()
        view.waiting = await self._store.waiting(run.id) if view.live else {}
        self.view = view

    async def _go_to(self, seq: int, stale: bool) -> None:
        if not stale and seq == self.view.seq:
            return
        if not stale and 0 < seq - self.view.seq <= EVENTS_TO_FOLD:
            for record in await self._store.events(self.current.id, after=self.view.seq, until=seq):
                self.view.apply(record)
            return
        run, jobs = await self._store.state_at(self.current, seq, known_at=None if stale else self.view.seq)
        # Jobs that were added just now come with the next reading.
        known = (job for job in jobs if job.index < len(self.view.jobs))
        view = RunView(run, jobs) if stale else self.view.jump(run, known)
        await self._read_tails(view, seq)
        for record in await self._store.events(self.current.id, until=seq, last=1):
            view.now = record.at
        self.view = view

    async def _play(self) -> None:
        view = self.view
        if self._played_at is None or self._target != view.seq:
            return
        now = self._clock()
        until = view.now + (now - self._played_at) * self.speed
        self._played_at = now
        while page := await self._store.events(view.run.id, after=view.seq, first=50):
            if not self.playing or self._target != view.seq:  # a key was pressed meanwhile
                return
            until = max(until, page[0].at - LONGEST_SILENCE)
            due = [record for record in page if record.at <= until]
            for record in page[: len(due)]:
                view.apply(record)
            self._target = view.seq
            if len(due) < len(page):
                view.now = until
                return
            if self._clock() - now > 0.1:  # the screen comes first, even if playing falls behind
                return
        self._played_at = None

    async def _read_tails(self, view: RunView, seq: int) -> None:
        async def read(types: Sequence[type[Event]], after: int, last: int | None) -> None:
            for record in await self._store.events(
                view.run.id, types=types, after=after, until=seq, last=last
            ):
                view.note(record)

        if seq > view.seq:
            await read([OracleQueried], view.seq, TAIL)
            await read(PROBLEM_TYPES, view.seq, TAIL)
            if view.queries:
                await read([ProgramRefuted], max(view.seq, view.queries[0].seq), None)
        view.seq = seq

    def _last_words(self) -> str:
        with suppress(OSError, IndexError):
            log = self._store.locks.log_path(self.current.id).read_text(errors="replace")
            said = [line for line in log.splitlines() if line[:1].strip() and "Warning: " not in line]
            return one_line(said[-1])
        return ""
