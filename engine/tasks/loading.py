"""From the TASKS of a command line to tasks."""

import difflib
import random
from collections.abc import Iterable
from dataclasses import dataclass

from engine.errors import UserError
from engine.settings.tasks import TaskOptions
from engine.tasks.suites import SUITES
from engine.tasks.suites.suite import Suite, TaskEntry
from engine.tasks.task import Task


@dataclass(frozen=True)
class SuiteListing:
    name: str
    description: str
    count: int | None  # tasks that can be run; None if the suite is unavailable
    unavailable: str = ""  # why, and what to do about it


def list_suites() -> list[SuiteListing]:
    return [_listing(suite) for suite in SUITES.values()]


def list_tasks(suite: str) -> list[TaskEntry]:
    if suite not in SUITES:
        raise UserError(f"unknown suite {suite!r}{_hint(suite, SUITES)}; the suites are {', '.join(SUITES)}")
    return SUITES[suite].entries()


def load_tasks(options: TaskOptions) -> list[Task]:
    """The tasks of a run, in the order given. Each has an id of its own."""
    if not options.tasks:
        raise UserError(f"no tasks given: name a suite ({', '.join(SUITES)}), a file or FILE.py:FUNCTION")
    tasks = []
    for text in options.tasks:
        name, _, ids = text.partition(":")
        known = [entry.id for entry in list_tasks(name)]
        for task_id in filter(None, ids.split(",")):
            if task_id not in known:
                raise UserError(f"{name} has no task {task_id!r}")
        tasks += SUITES[name].load(ids.split(",") if ids else known)
    if options.sample is not None and options.sample < len(tasks):
        tasks = [
            tasks[i] for i in sorted(random.Random(options.seed).sample(range(len(tasks)), options.sample))
        ]
    return tasks


def _listing(suite: Suite) -> SuiteListing:
    try:
        count = sum(not entry.note for entry in suite.entries())
    except UserError as error:
        return SuiteListing(suite.name, suite.description, None, str(error))
    return SuiteListing(suite.name, suite.description, count)


def _hint(word: str, choices: Iterable[str]) -> str:
    close = difflib.get_close_matches(word, list(choices), n=1)
    return f" (did you mean {close[0]}?)" if close else ""
