"""A person joining a hunt: helping one task, or adding jobs. Each is an event, so any engine takes it up."""

import asyncio
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from engine import domain
from engine.errors import UserError
from engine.events.lifecycle import Commanded, SettingsChanged, Steered
from engine.quoting import brief
from engine.running import box_requests, control
from engine.running.planning import Plan, ask_boxes, draft_plan, make_plan
from engine.running.remarks import WORDS_CANNOT_HELP
from engine.running.resources import check_resources
from engine.settings import revised
from engine.settings.model import ModelOptions
from engine.settings.running import LONGEST_HINT
from engine.settings.tasks import TaskOptions
from engine.state import JobState, RunState, job_settings
from engine.store.reading import Reader
from engine.store.store import Store
from engine.store.writing import Entry
from engine.tasks.readers.programs import Program
from engine.tasks.task import Task
from engine.values import Json, storable

_UNHELPED = {"start": None, "hint": None}  # what was given for the first jobs is not for later ones
# The other options of tasks, such as a column's name, were meant for the files that the run began with.
_OF_ANY_TASK = {"seed", "held_out", "fresh_tests", "tolerance", "abs_tolerance", "oracle_timeout"}
OF_ONE_JOB = frozenset({"effort", *ModelOptions.model_fields})  # the settings that steering may change


@dataclass(frozen=True)
class Steering:
    hint: str = ""
    program: Program | None = None
    ask: Sequence[Json] = ()
    changes: Mapping[str, Any] = field(default_factory=dict)  # of OF_ONE_JOB


@dataclass(frozen=True)
class Order:
    """Steering that has been checked, and not yet given."""

    task: str
    events: dict[int, Steered]  # by job
    plans: list[Plan]  # each job as it would run, for `preview`
    remarks: list[str]


async def prepare(
    store: Reader,
    run: RunState,
    task: str,
    steering: Steering,
    *,
    method: str | None = None,
    job: int | None = None,
) -> Order:
    """For every job of the task, unless a `method` or a `job` is named."""
    if not (steering.hint.strip() or steering.program or steering.ask or steering.changes):
        raise UserError(
            "give --hint, --program, --ask, --effort or --model; to go on as before, use `resume`"
        )
    if len(steering.hint) > LONGEST_HINT:
        raise UserError(f"a hint may have at most {LONGEST_HINT:,} characters")
    jobs = _chosen(run, await store.jobs(run), task, method, job)
    stored = await store.task(run.id, jobs[0].index)
    for value in steering.ask:
        check_input(stored, value)
    source = steering.program and steering.program.source_for(stored)
    events, plans = {}, []
    for each in jobs:
        before = job_settings(run.settings, each)
        settings = revised(before, {**steering.changes, "vary": (), "escalate": ()})
        changes = {
            name: value
            for name, value in settings.model_dump(mode="json").items()
            if name in steering.changes
        }
        events[each.index] = Steered(
            hint=storable(steering.hint.strip()), program=source, ask=steering.ask, changes=changes
        )
        plans.append(Plan(settings, [(each.model_copy(update={"variant": {}}), stored)]))
    unread = bool(steering.hint.strip()) and not any(plan.settings.uses_model for plan in plans)
    if unread and not (source or steering.ask or steering.changes):
        raise UserError(WORDS_CANNOT_HELP)
    requests = box_requests.statements(run.settings, [pair for plan in plans for pair in plan.jobs])
    return Order(task, events, plans, [*requests, *[f"warning: {WORDS_CANNOT_HELP}"] * unread])


async def steer(
    store: Store,
    run_id: int,
    order: Order,
    changes: Mapping[str, Any] | None = None,
    progress: Callable[[str], None] | None = None,
) -> control.Claim | None:
    """As `control.resume`, which takes the `changes` to the whole run."""
    control.settings_changes((await store.run(run_id)).settings, changes or {})
    for plan in order.plans:
        await check_resources(revised(plan.settings, changes or {}), progress)
    async with store.transaction() as transaction:
        await transaction.append(run_id, [Entry(index, [event]) for index, event in order.events.items()])
    return await control.resume(store, run_id, order.task, changes)


def check_input(task: Task, value: Json) -> None:
    schema = task.puzzle.domain
    if schema is None:
        raise UserError(f"{task.id} has no oracle to ask; add the example to its file, and start a new run")
    if not domain.contains(schema, value):
        raise UserError(f"{brief(value)} is not an input of {task.id}, which takes {domain.describe(schema)}")


async def plan_more(
    store: Reader,
    run: RunState,
    tasks: Sequence[str] = (),
    methods: Sequence[str] = (),
    *,
    draft: bool = False,
) -> Plan:
    """The jobs that more tasks or methods would add. A `draft` asks no box, and serves to state the cost."""
    jobs = await store.jobs(run)
    known = {job.task: job.index for job in jobs}
    had = {(job.task, job.label) for job in jobs}
    wanted = tuple(dict.fromkeys((*(run.settings.methods or [job.method for job in jobs]), *methods)))
    planned = []
    if methods:
        stored = [await store.task(run.id, index) for index in known.values()]
        every = make_plan(revised(run.settings, {"methods": wanted, **_UNHELPED}), stored)
        planned += [(job, task) for job, task in every.jobs if job.method in methods]
    if tasks:
        unset = TaskOptions().model_dump(exclude=_OF_ANY_TASK)
        changes = {**unset, **_UNHELPED, "tasks": tuple(tasks), "methods": methods or run.settings.methods}
        more = await asyncio.to_thread(draft_plan, revised(run.settings, changes))
        more = more if draft else await ask_boxes(more)
        for task in (task for task in more.tasks if task.id in known and not task.draft):
            if (await store.task(run.id, known[task.id])).data_version != task.data_version:
                raise UserError(
                    f"the run has another task called {task.id!r}; rename one, or start a new run"
                )
        planned += more.jobs
    new = [(job, task) for job, task in planned if (job.task, job.label) not in had]
    if not new:
        raise UserError("the run has those jobs already")
    numbered = [
        (job.model_copy(update={"index": len(jobs) + at}), task) for at, (job, task) in enumerate(new)
    ]
    totals = {"tasks": (*run.settings.tasks, *tasks), "methods": wanted if methods else run.settings.methods}
    return Plan(revised(run.settings, totals), numbered)


async def add(store: Store, run_id: int, plan: Plan) -> control.Claim | None:
    """Add the jobs of `plan_more`, and resume the run."""
    async with store.transaction() as transaction:
        run = await transaction.run(run_id)
        _check_not_cancelled(run)
        if len(await transaction.jobs(run)) != plan.jobs[0][0].index:
            raise UserError("jobs were added to the run meanwhile; try again")
        await transaction.add_jobs(run_id, plan.jobs)
        grown = SettingsChanged(changes=plan.settings.model_dump(mode="json", include={"tasks", "methods"}))
        orders = [Entry(job.index, [Commanded(action="resume")]) for job, _ in plan.jobs]
        await transaction.append(run_id, [Entry(None, [grown]), *orders])
    return await control.resume(store, run_id)


def _chosen(
    run: RunState, jobs: Sequence[JobState], task: str, method: str | None, index: int | None
) -> list[JobState]:
    _check_not_cancelled(run)
    of_task = control.jobs_of(run, jobs, task)
    chosen = [
        job for job in of_task if method in (None, job.method, job.label) and index in (None, job.index)
    ]
    if not chosen:
        raise UserError(f"{task} has no job of {method!r}; it has {', '.join(job.label for job in of_task)}")
    if not (chosen := [job for job in chosen if job.status != "cancelled"]):
        raise UserError(f"{task} was cancelled, which is final; start a new run")
    return chosen


def _check_not_cancelled(run: RunState) -> None:
    if run.order == "cancel":
        raise UserError(f"run {run.name!r} was cancelled, which is final; start a new run")
