"""From settings to a list of jobs, with every check that can be made before anything is spent."""

import asyncio
import random
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from typing import Any

from engine.errors import UserError
from engine.methods import METHODS
from engine.model.access import OPENAI_URL, base_url
from engine.running.resources import check_resources
from engine.settings import Settings, revised
from engine.settings.tasks import TaskOptions
from engine.state import JobPlan, RunState
from engine.store.reading import Reader
from engine.tasks.loading import load_tasks
from engine.tasks.task import Task


@dataclass(frozen=True)
class Plan:
    settings: Settings
    jobs: Sequence[tuple[JobPlan, Task]]

    @property
    def tasks(self) -> list[Task]:
        return list({task.id: task for _, task in self.jobs}.values())


async def prepare(settings: Settings, progress: Callable[[str], None] | None = None) -> Plan:
    """A plan that is ready to start: its tasks load, and its model and sandbox can be had."""
    plan = await asyncio.to_thread(make_plan, settings)
    await check_resources(settings, progress)
    return plan


async def again(store: Reader, run: RunState, changes: Mapping[str, Any] | None = None) -> Plan:
    """A new run from an old one's record, on the tasks as they were stored unless `changes` picks others."""
    settings = revised(run.settings, {"name": None, **(changes or {})})
    if any(getattr(settings, field) != getattr(run.settings, field) for field in TaskOptions.model_fields):
        return await asyncio.to_thread(make_plan, settings)
    first_jobs = {job.task: job.index for job in await store.jobs(run)}
    return make_plan(settings, [await store.task(run.id, index) for index in first_jobs.values()])


def make_plan(settings: Settings, tasks: Sequence[Task] | None = None) -> Plan:
    """Pair each task with each method that suits it, task by task, so that methods advance side by side."""
    for method in settings.methods:
        _check_known(method)
    if settings.uses_model and (url := base_url(settings)) != OPENAI_URL:
        # The environment may have named it, and a resume from another shell must not go elsewhere.
        settings = settings.model_copy(update={"base_url": settings.base_url or url})
    if tasks is None:
        if not settings.tasks:
            raise UserError("name at least one suite or file of tasks; see `rulehunt tasks`")
        tasks = load_tasks(settings)
    pairs = [(task, method) for task in tasks for method in _methods_for(task, settings)]
    for method in settings.methods:
        if not any(chosen == method for _, chosen in pairs):
            raise UserError(f"method {method!r} {_need(method)}, and none of these tasks is one")
    waves = _waves(pairs, settings)
    jobs = []
    for index, (task, method) in enumerate(pairs):
        plan = JobPlan(
            index=index,
            task=task.id,
            method=method,
            suite=task.suite,
            group=task.group,
            kind=task.puzzle.kind,
            held_out_total=len(task.held_out_inputs),
            has_answers=task.held_out_outputs is not None,
            wave=waves.get((task.id, method)),
        )
        jobs.append((plan, task))
    return Plan(settings, jobs)


def _check_known(method: str) -> None:
    if method not in METHODS:
        near = get_close_matches(method, METHODS, 1)
        hint = f"did you mean {near[0]!r}?" if near else f"choose from {', '.join(METHODS)}"
        raise UserError(f"unknown method {method!r}; {hint}")


def _methods_for(task: Task, settings: Settings) -> list[str]:
    if not settings.methods:
        return ["paper-active" if task.suite == "io2code" else "duel" if task.puzzle.has_oracle else "evolve"]
    suited = [method for method in dict.fromkeys(settings.methods) if METHODS[method].suits(task.puzzle)]
    if not suited:
        first = settings.methods[0]
        raise UserError(f"method {first!r} {_need(first)}, which {task.id!r} is not")
    return suited


def _need(method: str) -> str:
    return "needs a task with an oracle" if METHODS[method].needs_oracle else "needs a grid task"


def _waves(pairs: Sequence[tuple[Task, str]], settings: Settings) -> dict[tuple[str, str], int]:
    waves: dict[tuple[str, str], int] = {}
    for name, method in METHODS.items():
        if method.wave_size:
            ids = [task.id for task, chosen in pairs if chosen == name]
            random.Random(f"{settings.seed}/waves").shuffle(ids)
            waves |= {(task, name): place // method.wave_size(settings) for place, task in enumerate(ids)}
    return waves
