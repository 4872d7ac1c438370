"""From settings to a list of jobs, with every check that can be made before anything is spent."""

import asyncio
import random
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from difflib import get_close_matches
from itertools import product
from pathlib import Path
from typing import Any

from engine.errors import UserError
from engine.events.lifecycle import Steered
from engine.methods import METHODS, method_named
from engine.methods.shared.method_files import load_method, names_a_file
from engine.model.access import OPENAI_URL, base_url
from engine.running.resources import check_resources
from engine.settings import Settings, revised
from engine.settings.tasks import TaskOptions
from engine.settings.variants import all_settings, rungs, variants, with_varied_prompts
from engine.state import JobPlan, RunState
from engine.store.reading import Reader
from engine.tasks.first_draw import Progress, answer_boxes
from engine.tasks.loading import load_tasks, read_tasks
from engine.tasks.readers.programs import read_program
from engine.tasks.task import Task

MOST_JOBS = 100_000  # that repeats may add up to


@dataclass(frozen=True)
class Plan:
    settings: Settings
    jobs: Sequence[tuple[JobPlan, Task]]
    skipped: Sequence[str] = ()  # why each file that --skip-bad-files left out cannot be read
    help: Mapping[int, Steered] = field(default_factory=dict)  # by job, from --start and --hint

    @property
    def tasks(self) -> list[Task]:
        return list({task.id: task for _, task in self.jobs}.values())


async def prepare(settings: Settings, progress: Progress | None = None) -> Plan:
    """A plan that is ready to start: its tasks load, and its model and sandbox can be had."""
    plan = await asyncio.to_thread(draft_plan, settings)
    await check_resources(settings, progress)
    return await ask_boxes(plan, progress)


async def ask_boxes(plan: Plan, progress: Progress | None = None, *, services: bool = True) -> Plan:
    """The plan, with its drafts answered. Cancelling ends this at once, and keeps the answers."""
    drafts = [
        task for task in plan.tasks if task.draft and task.oracle and (services or not task.oracle.metered)
    ]
    if not drafts:
        return plan
    skipped = list(plan.skipped)
    answered = {task.id: task for task in await answer_boxes(drafts, plan.settings, progress, skipped)}
    refused = {task.id for task in drafts} - answered.keys()
    tasks = [answered.get(task.id, task) for task in plan.tasks if task.id not in refused]
    if not tasks:
        raise UserError(skipped[-1])
    return replace(make_plan(plan.settings, tasks), skipped=skipped)


def draft_plan(settings: Settings) -> Plan:
    """A plan for which no box has been asked anything yet. It can start after `ask_boxes`."""
    return make_plan(settings, load=read_tasks)


async def again(store: Reader, run: RunState, changes: Mapping[str, Any] | None = None) -> Plan:
    """A new run from an old one's record, on its stored tasks. If `changes` picks others, a draft."""
    settings = revised(run.settings, {"name": None, **(changes or {})})
    if changes and "vary" in changes:  # folders that are named again are read again
        settings = revised(settings, {"varied_prompts": {}})
    if any(getattr(settings, name) != getattr(run.settings, name) for name in TaskOptions.model_fields):
        return await asyncio.to_thread(draft_plan, settings)
    first_jobs = {job.task: job.index for job in await store.jobs(run)}
    return make_plan(settings, [await store.task(run.id, index) for index in first_jobs.values()])


def make_plan(
    settings: Settings,
    tasks: Sequence[Task] | None = None,
    load: Callable[[Settings, list[str]], list[Task]] = load_tasks,
) -> Plan:
    """Repeat by repeat and task by task, so that methods and variants advance side by side."""
    settings = with_varied_prompts(_with_addresses(settings))
    methods = settings.varied.get("method", settings.methods)
    for method in methods:
        _check_known(method)
    chosen = variants(settings)
    if settings.escalate and all(len(rungs(settings, variant)) == 1 for variant in chosen):
        raise UserError("--escalate names no model; the built-in search always goes first")
    skipped: list[str] = []
    if tasks is None:
        if not settings.tasks:
            raise UserError("name at least one suite or file of tasks; see `rulehunt tasks`")
        tasks = load(settings, skipped)
    _check_prompts(settings, tasks)
    suited = {task.id: _methods_for(task, methods) for task in tasks}
    for method in methods:
        if not any(method in each for each in suited.values()):
            raise UserError(f"method {method!r} {_need(method)}, and none of these tasks is one")
    arms = [(variant, _waves(suited, rungs(settings, variant)[0])) for variant in chosen]
    one_repeat: list[tuple[Task, dict[str, Any]]] = [
        (task, {"method": method, "variant": variant, "wave": waves.get((task.id, method))})
        for task in tasks
        for method in suited[task.id]
        for variant, waves in arms
        if variant.get("method", method) == method
    ]
    if (number := len(one_repeat) * settings.repeats) > max(MOST_JOBS, len(one_repeat)):
        raise UserError(f"--repeats gives {number:,} jobs, and the limit is {MOST_JOBS:,}")
    jobs = []
    for index, (repeat, (task, arm)) in enumerate(product(range(1, settings.repeats + 1), one_repeat)):
        plan = JobPlan(
            index=index,
            task=task.id,
            suite=task.suite,
            group=task.group,
            kind=task.puzzle.kind,
            held_out_total=len(task.held_out_inputs),
            has_answers=task.held_out_outputs is not None,
            repeat=repeat,
            repeats=settings.repeats,
            **arm,
        )
        jobs.append((plan, task))
    return Plan(settings, jobs, skipped, _help(settings, jobs))


def _help(settings: Settings, jobs: Sequence[tuple[JobPlan, Task]]) -> dict[int, Steered]:
    if not (settings.start or settings.hint):
        return {}
    program = read_program(settings.start) if settings.start else None
    # Only an answered draft has the inputs that say how to call a function.
    sources = {task.id: program and program.source_for(task) for _, task in jobs if not task.draft}
    return {job.index: Steered(hint=settings.hint or "", program=sources.get(task.id)) for job, task in jobs}


def _with_addresses(settings: Settings) -> Settings:
    """The environment may have named the endpoint, and a resume from another shell must not go elsewhere."""
    if not settings.uses_model:
        return settings

    def address(given: str | None) -> str | None:
        url = base_url(settings.model_copy(update={"base_url": given}))
        return given or (None if url == OPENAI_URL else url)

    endpoints = {
        name: {**table, "base_url": address(table["base_url"])} if "base_url" in table else table
        for name, table in settings.endpoints.items()
    }
    return settings.model_copy(update={"base_url": address(settings.base_url), "endpoints": endpoints})


def _check_prompts(settings: Settings, tasks: Sequence[Task]) -> None:
    for each in all_settings(settings):
        if each.prompts:
            from engine.model.rehearsal import rehearse  # it loads Jinja

            rehearse(each, {task.puzzle.kind for task in tasks})


def _check_known(method: str) -> None:
    if names_a_file(method):
        load_method(method, Path())
    elif method not in METHODS:
        near = get_close_matches(method, METHODS, 1)
        hint = (
            f"did you mean {near[0]!r}?" if near else f"choose from {', '.join(METHODS)}, or FILE.py:FUNCTION"
        )
        raise UserError(f"unknown method {method!r}; {hint}")


def _methods_for(task: Task, methods: Sequence[str]) -> list[str]:
    if not methods:
        return ["paper-active" if task.suite == "io2code" else "duel" if task.puzzle.has_oracle else "evolve"]
    suited = [method for method in dict.fromkeys(methods) if method_named(method).suits(task.puzzle)]
    if not suited:
        first = methods[0]
        raise UserError(f"method {first!r} {_need(first)}, which {task.id!r} is not")
    return suited


def _need(method: str) -> str:
    return "needs a task with an oracle" if method_named(method).needs_oracle else "needs a grid task"


def _waves(suited: Mapping[str, Sequence[str]], settings: Settings) -> dict[tuple[str, str], int]:
    waves: dict[tuple[str, str], int] = {}
    for name, method in METHODS.items():
        if method.wave_size:
            ids = [task for task, methods in suited.items() if name in methods]
            random.Random(f"{settings.seed}/waves").shuffle(ids)
            waves |= {(task, name): place // method.wave_size(settings) for place, task in enumerate(ids)}
    return waves
