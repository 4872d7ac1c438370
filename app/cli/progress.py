"""Progress on standard error: a line for each job that ends, and on a terminal a bar below them."""

import asyncio
import shutil
import sys
import time
from contextlib import suppress
from typing import Any

from engine.reports import wording as words
from engine.state import FAILED, OPEN, JobState, RunState
from engine.store.reading import Reader

REFRESH_SECONDS = 0.25
QUIET_SECONDS = 30  # a log with no news for this long gets a line, to show that the run is alive
BAR_WIDTH = 20
CLEAR_LINE = "\r\x1b[K"


def say(text: str) -> None:
    _write((CLEAR_LINE if sys.stderr.isatty() else "") + words.printable(text) + "\n")


def _write(text: str) -> None:
    with suppress(OSError):  # a closed terminal or pipe must not end a paid run
        sys.stderr.write(text)
        sys.stderr.flush()


class Progress:
    def __init__(self, store: Reader, run: int) -> None:
        self._store, self._run = store, run
        self._jobs: dict[int, JobState] = {}
        self._seen = -1
        self._headline = ""
        self._spoke_at = time.monotonic()

    async def follow(self, engine: asyncio.Task[Any]) -> None:
        while not engine.done():
            await self._refresh()
            await asyncio.wait([engine], timeout=REFRESH_SECONDS)
        await self._refresh()
        if sys.stderr.isatty():
            _write(CLEAR_LINE)

    async def _refresh(self) -> None:
        latest, run = await self._store.last_seq(self._run), await self._store.run(self._run)
        changed = await self._store.jobs(run, changed_after=self._seen)
        before = {job.index: self._jobs.get(job.index, job) for job in changed}
        self._jobs |= {job.index: job for job in changed}
        self._seen = latest
        if (headline := self._describe(run)) and headline != self._headline:
            self._say(headline)
            self._headline = headline
        for job in changed:
            self._report(before[job.index], job)
        if sys.stderr.isatty():
            _write(CLEAR_LINE + self._totals(bar=True)[: shutil.get_terminal_size().columns - 1])
        elif time.monotonic() - self._spoke_at > QUIET_SECONDS:
            self._say(self._totals(bar=False))

    def _describe(self, run: RunState) -> str:
        if run.status == "pausing":
            return f"Pausing ({run.reason or 'as ordered'}): waiting for the work in flight"
        if run.status == "running" and run.sandbox:
            proposer = f"model {run.model}" if run.settings.uses_model else "built-in search"
            setup = f"{proposer}, sandbox {run.sandbox.kind}"
            return f"{run.name}: {words.count(len(self._jobs), 'job')}, {setup}" + (
                ", peeked" if run.settings.peek else ""
            )
        return ""

    def _report(self, before: JobState, job: JobState) -> None:
        if job.status not in OPEN and job.status != before.status:
            reason = f": {job.reason}" if job.status in FAILED else ""
            self._say(f"{job.task} {job.label}: {words.verdict(job)}{reason}")
        elif job.attempt > before.attempt:
            self._say(f"{job.task} {job.label}: attempt {job.attempt}: {job.reason}")
        elif job.retries > before.retries and not before.retries:
            self._say(f"{job.task} {job.label}: a call failed: {job.reason}")

    def _totals(self, *, bar: bool) -> str:
        jobs = self._jobs.values()
        ended = sum(job.status not in OPEN for job in jobs)
        parts = [f"{ended}/{len(jobs)} ended", f"{sum(bool(job.solved) for job in jobs)} solved"]
        if failed := sum(job.status in FAILED for job in jobs):
            parts.append(f"{failed} failed")
        if tokens := sum(job.tokens for job in jobs):
            cost = None if any(job.cost is None for job in jobs) else sum(job.priced_cost for job in jobs)
            parts += [f"{words.tokens(tokens)} tokens", words.cost(cost) + " cost" * (cost is None)]
        filled = BAR_WIDTH * ended // max(len(jobs), 1)
        return (f"[{'#' * filled:.<{BAR_WIDTH}}] " if bar else "") + ", ".join(parts)

    def _say(self, text: str) -> None:
        say(text)
        self._spoke_at = time.monotonic()
