"""Starting, pausing, resuming, cancelling and deleting runs, from any process.

An order is an event, so it holds whether or not an engine is there to hear it.
"""

import asyncio
import os
import re
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from engine import __version__
from engine.errors import UserError
from engine.events import Event
from engine.events.lifecycle import (
    Commanded,
    EngineStarted,
    JobSuspended,
    RunCreated,
    RunStopped,
    SettingsChanged,
)
from engine.running.planning import Plan
from engine.settings import CHANGEABLE_ON_RESUME, Settings, flag, revised
from engine.settings.variants import all_settings
from engine.state import FAILED, LIVE, OPEN, JobState, RunState
from engine.store.reading import Reader
from engine.store.store import Store
from engine.store.writing import Entry, Transaction

CLAIM_SECONDS = 30  # for an engine that has stopped to let go of its run


@dataclass(frozen=True)
class Claim:
    """The right to be a run's engine. It lasts while some process keeps the descriptor open."""

    run: int
    descriptor: int

    def release(self) -> None:
        os.close(self.descriptor)


async def create(store: Store, plan: Plan) -> Claim:
    async with store.transaction() as transaction:
        name = await _free_name(transaction, plan.settings)
        await check_reused(transaction, plan.settings)
        run = await transaction.create_run(name, plan.jobs)
        created = RunCreated(
            settings=plan.settings.model_copy(update={"name": name}),
            version=__version__,
            data_versions={task.suite: task.data_version for task in plan.tasks if task.data_version},
            directory=str(Path.cwd()).encode(errors="replace").decode(),
        )
        helped = [Entry(index, [event]) for index, event in plan.help.items()]
        await transaction.append(run, [Entry(None, [created, EngineStarted(version=__version__)]), *helped])
        descriptor = store.locks.try_claim(run)
        if descriptor is None:
            raise UserError(f"an engine of a database that was deleted from {store.path} is still running")
    return Claim(run, descriptor)


async def pause(store: Store, run_id: int, task: str | None = None, reason: str = "") -> None:
    await _stop(store, run_id, task, Commanded(action="pause", reason=reason), "paused")


async def cancel(store: Store, run_id: int, task: str | None = None) -> None:
    await _stop(store, run_id, task, Commanded(action="cancel"), "cancelled")


async def resume(
    store: Store, run_id: int, task: str | None = None, changes: Mapping[str, Any] | None = None
) -> Claim | None:
    """Tell the run's engine and return None; if it has none, return the claim for a new one."""
    deadline = time.monotonic() + CLAIM_SECONDS
    while time.monotonic() < deadline:
        async with store.transaction() as transaction:
            run = await transaction.run(run_id)
            jobs = await transaction.jobs(run)
            entries = [*_change(run, jobs, changes or {}), *_resumption(run, jobs, task)]
            if run.status in LIVE:
                await transaction.append(run.id, [*entries, Entry(None, [Commanded(action="resume")])])
                return None
            if (descriptor := store.locks.try_claim(run.id)) is not None:
                try:
                    started = Entry(None, [EngineStarted(version=__version__)])
                    await transaction.append(run.id, [*await _orphans(transaction, run), *entries, started])
                except BaseException:
                    os.close(descriptor)
                    raise
                return Claim(run.id, descriptor)
        await asyncio.sleep(0.05)
    raise UserError("the run's last engine has not exited yet; try again")


async def change(store: Store, run_id: int, changes: Mapping[str, Any]) -> None:
    """Change what a resume may change, without resuming anything."""
    async with store.transaction() as transaction:
        run = await transaction.run(run_id)
        await transaction.append(run.id, _change(run, await transaction.jobs(run), changes))


async def delete(store: Store, run_id: int) -> None:
    async with store.transaction() as transaction:
        run = await transaction.run(run_id)
        if run.status in LIVE:
            raise UserError(f"run {run.name!r} is {run.status}; pause or cancel it first")
        await transaction.delete_run(run.id)
    store.locks.forget(run.id)


def settings_changes(settings: Settings, wanted: Mapping[str, Any]) -> dict[str, Any]:
    """Those of `wanted` that differ from `settings`, if a resume may change them."""
    new = revised(settings, wanted)
    changes = {field: value for field, value in new if value != getattr(settings, field)}
    if fixed := sorted(changes.keys() - CHANGEABLE_ON_RESUME):
        name = "the tasks" if fixed[0] == "tasks" else flag(fixed[0])
        raise UserError(f"a resume cannot change {name}; leave it as it was, or start a new run")
    if varied := sorted(changes.keys() & settings.varied.keys()):
        raise UserError(
            f"a resume cannot change {flag(varied[0])}, which this run varies; start another, with --reuse"
        )
    before, after = ([each.uses_model for each in all_settings(run)] for run in (settings, new))
    if len(before) != len(after):
        raise UserError("a resume cannot add or drop a rung of --escalate; start a new run, with --reuse")
    if before != after:
        raise UserError("a resume cannot switch between the built-in search and a model; start a new run")
    return changes


async def _stop(
    store: Store, run_id: int, task: str | None, order: Commanded, outcome: Literal["paused", "cancelled"]
) -> None:
    async with store.transaction() as transaction:
        run = await transaction.run(run_id)
        jobs = await transaction.jobs(run) if task is not None or order.action == "cancel" else []
        targets = [job for job in jobs_of(run, jobs, task) if job.status in OPEN]
        if run.status in ("finished", "cancelled"):
            return
        entries = _for_each(targets, order)
        if task is None:
            entries.append(Entry(None, [order]))
            if run.status not in (*LIVE, outcome):  # there is no engine to drain and say so
                entries += [*await _orphans(transaction, run), Entry(None, [RunStopped(status=outcome)])]
        await transaction.append(run.id, entries)


def _change(run: RunState, jobs: Sequence[JobState], wanted: Mapping[str, Any]) -> list[Entry]:
    changes = settings_changes(run.settings, wanted)
    if not changes or not any(job.status in OPEN | FAILED for job in jobs):  # no result would come of them
        return []
    used = any(job.model_calls for job in jobs)
    return [Entry(None, [SettingsChanged(changes=changes, model_was_used=used)])]


def _resumption(run: RunState, jobs: Sequence[JobState], task: str | None) -> list[Entry]:
    if run.order == "cancel":
        raise UserError(f"run {run.name!r} was cancelled, which is final; start a new run")
    resume, stopped = Commanded(action="resume"), run.status != "running"
    if task is not None:
        chosen = [job for job in jobs_of(run, jobs, task) if job.status in OPEN | FAILED]
        # Asking for one task of a stopped run must not set all the others spending again.
        others = [job for job in jobs if job.task != task and job.runnable and stopped]
        return _for_each(chosen, resume) + _for_each(others, Commanded(action="pause"))
    # Tasks that were paused one by one stay so, unless they are all that there is to resume.
    keep_held = stopped and any(job.runnable for job in jobs)
    waiting = [
        job for job in jobs if job.status in FAILED or (not keep_held if job.held else job.status == "paused")
    ]
    return _for_each(waiting, resume)


async def _orphans(transaction: Transaction, run: RunState) -> list[Entry]:
    """Close the record of jobs that were running when their engine was killed."""
    rows = await transaction.rows("SELECT job FROM jobs WHERE run = ? AND status = 'running'", run.id)
    return [Entry(job, [JobSuspended()]) for (job,) in rows]


def jobs_of(run: RunState, jobs: Sequence[JobState], task: str | None) -> list[JobState]:
    chosen = [job for job in jobs if task in (None, job.task)]
    if task is not None and not chosen:
        raise UserError(f"unknown task {task!r} in run {run.name!r}")
    return chosen


def _for_each(jobs: Sequence[JobState], event: Event) -> list[Entry]:
    return [Entry(job.index, [event]) for job in jobs]


async def check_name(reader: Reader, name: str | None) -> None:
    if name is not None and await reader.find_run(name):
        raise UserError(f"a run called {name!r} exists; add --resume to continue it, or use another --name")


async def check_reused(reader: Reader, settings: Settings) -> None:
    try:
        if settings.reuse:
            await reader.run_named(settings.reuse)
    except UserError as error:
        raise UserError(f"--reuse: {error}") from None


async def _free_name(transaction: Transaction, settings: Settings) -> str:
    if settings.name is not None:
        await check_name(transaction, settings.name)
        return settings.name
    first = settings.tasks[0].partition(":")[0] if settings.tasks else "run"
    label = re.sub(r"[^A-Za-z0-9]+", "-", Path(first).stem if Path(first).suffix else first).strip("-")
    return await unused_name(transaction, f"{label[-24:].lstrip('-') or 'run'}-{time.strftime('%m%d-%H%M')}")


async def unused_name(reader: Reader, stem: str) -> str:
    name, number = stem, 1
    while await reader.find_run(name):
        number += 1
        name = f"{stem}-{number}"
    return name
