"""The engine of one run: it starts jobs, obeys orders from the database, and says why it stopped."""

import asyncio
import time
from contextlib import suppress

from engine.errors import RunHalted, UserError
from engine.events.lifecycle import Commanded, RunStopped, SettingsChanged
from engine.running.backlog import Backlog
from engine.running.control import Claim
from engine.running.job_runner import JobRunner
from engine.running.resources import Resources, open_resources
from engine.running.spare_disk import SpareDisk
from engine.running.waiting import WaitingBoard
from engine.state import OPEN, JobState, RunState
from engine.store.store import Store, StoreError
from engine.store.writing import Entry
from engine.values import storable
from sandbox.results import SandboxError

POLL_SECONDS = 0.1


class Engine:
    def __init__(self, store: Store, claim: Claim) -> None:
        self._store = store
        self._claim = claim
        self._id = claim.run
        self._state = RunState(id=claim.run, name="")
        self._heard = 0  # every order up to this event has been obeyed
        self._backlog = Backlog()
        self._active: dict[int, tuple[JobRunner, asyncio.Task[None]]] = {}
        self._wake = asyncio.Event()
        self._halt_reason: str | None = None  # a pause of the engine's own, until it is in the database
        self.storage_failure: str | None = None  # kept here, since the database may be unable to take it

    def pause(self, reason: str) -> None:
        """Stop starting work at once, even if the order cannot be stored."""
        self._halt_reason = self._halt_reason or storable(reason)
        for runner, _ in self._active.values():
            runner.suspend()
        self._wake.set()

    def abandon(self) -> None:
        """Give up the work in flight, which a resume will do again."""
        for runner, _ in self._active.values():
            runner.abandon()

    async def run(self) -> RunState:
        try:
            await self._run_to_a_stop()
        except StoreError as error:
            self.storage_failure = str(error)
            with suppress(StoreError):
                await self._store.append(
                    self._id, Entry(None, [RunStopped(status="paused", reason=str(error))])
                )
        finally:
            self._claim.release()
        return await self._store.run(self._id)

    async def _run_to_a_stop(self) -> None:
        self._heard = await self._store.last_seq(self._id)
        self._state = await self._store.run(self._id)
        jobs = await self._store.jobs(self._state)
        for job in jobs:
            self._follow(job)
        if not any(job.runnable for job in jobs) and await self._try_to_stop():
            return
        try:
            with SpareDisk(self._store, self._state, self.pause):
                async with open_resources(self._store, self._state, jobs) as resources:
                    await self._work(resources)
        except StoreError:
            raise
        except (SandboxError, UserError, RunHalted) as error:
            await self._store.append(
                self._id, Entry(None, [RunStopped(status="paused", reason=storable(str(error)))])
            )

    async def _work(self, resources: Resources) -> None:
        board, next_poll = WaitingBoard(self._store, self._id), 0.0
        try:
            while True:
                self._wake.clear()
                await self._reap()
                if time.monotonic() >= next_poll or self._halt_reason or not self._active:
                    await self._obey(resources)
                    await board.update({index: runner.journal for index, (runner, _) in self._active.items()})
                    next_poll = time.monotonic() + POLL_SECONDS
                self._start_jobs(resources)
                if not self._active and await self._try_to_stop():
                    return
                with suppress(TimeoutError):
                    await asyncio.wait_for(self._wake.wait(), POLL_SECONDS)
        finally:
            for runner, _ in self._active.values():
                runner.suspend()
            await asyncio.gather(*(task for _, task in self._active.values()), return_exceptions=True)

    async def _reap(self) -> None:
        for index, (runner, task) in list(self._active.items()):
            if runner.halt_reason and self._state.order is None:
                self.pause(runner.halt_reason)
            if task.done():
                del self._active[index]
                task.result()
                job = await self._store.job(self._id, index)
                self._backlog.release(job)
                self._follow(job)

    async def _obey(self, resources: Resources) -> None:
        if self._halt_reason:
            if self._state.order is None:
                await self._store.append(
                    self._id, Entry(None, [Commanded(action="pause", reason=self._halt_reason)])
                )
            self._halt_reason = None
        latest = await self._store.last_seq(self._id)
        orders = await self._store.events(
            self._id, types=[Commanded, SettingsChanged], after=self._heard, until=latest
        )
        self._heard = latest
        if not orders:
            return
        self._state = await self._store.run(self._id)
        resources.configure(self._state.settings)
        for runner, _ in self._active.values():
            if self._state.order is not None:
                runner.suspend()
            runner.halt_reason = None  # a resume may have brought a new budget
        ordered = {order.job for order in orders}
        for job in await self._store.jobs(self._state, changed_after=orders[0].seq - 1):
            if job.index in ordered:
                self._follow(job)

    def _follow(self, job: JobState) -> None:
        """Bring what a job is doing into line with its stored state."""
        if job.index in self._active:
            runner, _ = self._active[job.index]
            if job.status == "cancelled":
                runner.abandon()
            elif job.held or job.help_waits:
                runner.suspend()
        elif job.runnable:
            self._backlog.add(job)
        else:
            self._backlog.withdraw(job)

    def _start_jobs(self, resources: Resources) -> None:
        settings = self._state.settings
        while (
            self._state.order is None and not self._halt_reason and len(self._active) < settings.concurrency
        ):
            if (index := self._backlog.take()) is None:
                return
            runner = JobRunner(self._store, self._id, index, settings, resources)
            task = asyncio.create_task(runner.run())
            task.add_done_callback(lambda _: self._wake.set())
            self._active[index] = runner, task

    async def _try_to_stop(self) -> bool:
        """Say why the run stops, unless an order came in at the last moment."""
        async with self._store.transaction() as transaction:
            if self._halt_reason or await transaction.events(self._id, types=[Commanded], after=self._heard):
                return False
            if self._state.order == "cancel":
                stopped = RunStopped(status="cancelled")
            elif any(job.status in OPEN for job in await transaction.jobs(self._state)):
                reason = self._state.reason if self._state.order else "only paused tasks remain"
                stopped = RunStopped(status="paused", reason=reason)
            else:
                stopped = RunStopped(status="finished")
            await transaction.append(self._id, [Entry(None, [stopped])])
            await transaction.set_waiting(self._id, {})
        return True
