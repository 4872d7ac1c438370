"""From the TASKS of a command line to tasks."""

import asyncio
import difflib
import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from random import Random

from engine.errors import UserError
from engine.quoting import count
from engine.settings.tasks import TaskOptions
from engine.tasks.first_draw import answer_boxes
from engine.tasks.readers.cases import word
from engine.tasks.readers.files import SUFFIXES, load_file, load_sheet, task_files
from engine.tasks.readers.function import is_module_name, load_function
from engine.tasks.readers.ranges import check_ranges
from engine.tasks.readers.tables import holds_sheets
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


def load_tasks(options: TaskOptions, skipped: list[str] | None = None) -> list[Task]:
    """`read_tasks`, with every box asked for its examples and tests."""
    tasks = read_tasks(options, skipped)
    if not any(task.draft for task in tasks):
        return tasks
    return asyncio.run(answer_boxes(tasks, options, skipped=skipped))


def read_tasks(options: TaskOptions, skipped: list[str] | None = None) -> list[Task]:
    """The tasks of a run, in the order given, each with an id of its own. A user's box gives a draft.

    `skipped` gets the cause for each file that --skip-bad-files leaves out.
    A function's hints are read in an event loop: call this from a thread that has none running.
    """
    if not options.tasks:
        raise UserError(f"no tasks given: name a suite ({', '.join(SUITES)}), a file or FILE.py:FUNCTION")
    bad: list[str] = []
    loaded: list[Task] = []
    for text in dict.fromkeys(options.tasks):
        with _noting(bad):
            loaded += _load(text, options, bad)
    tasks = _with_unique_ids(loaded)
    if bad and not (tasks and options.skip_bad_files):
        raise UserError(_all_at_once(bad, len(tasks)))
    if skipped is not None:
        skipped += bad
    _check_columns(tasks, options)
    check_ranges(tasks, options.range)
    for flag, value in (("--python", options.python), ("--inputs", options.inputs)):
        if value and not any(task.oracle and task.oracle.from_user for task in tasks):
            raise UserError(f"{flag} applies to FILE.py:FUNCTION and black-box files, and none is given")
    if options.sample is None or options.sample >= len(tasks):
        return tasks
    return [tasks[i] for i in sorted(Random(options.seed).sample(range(len(tasks)), options.sample))]


@contextmanager
def _noting(bad: list[str]) -> Iterator[None]:
    try:
        yield
    except UserError as error:
        bad.append(str(error))


def _all_at_once(bad: list[str], good: int) -> str:
    causes = [f"({number}) {cause}" for number, cause in enumerate(bad, 1)]
    message = f"{len(bad)} cannot be read: {' '.join(causes)}" if bad[1:] else bad[0]
    offer = f"{'.' * (message[-1] not in '.?')} Add --skip-bad-files to run the other {count(good, 'task')}"
    return message + offer if good else message


def _check_columns(tasks: list[Task], options: TaskOptions) -> None:
    """Of several tables, one is enough to have a column that an option names."""
    names = {word(column.name) for task in tasks if task.reading for column in task.reading.columns}
    for flag, given in (
        ("--output-column", [options.output_column] if options.output_column else []),
        ("--ignore-column", options.ignore_column),
        ("--text-column", options.text_column),
    ):
        for name in given:
            if word(name) not in names:
                raise UserError(f"{flag}: no table has the column {name!r}{_hint(word(name), sorted(names))}")


def _load(text: str, options: TaskOptions, bad: list[str]) -> list[Task]:
    name, colon, selection = text.rpartition(":")
    if not colon or os.path.exists(text):
        name, selection = text, ""
    elif not selection.strip(", "):
        raise UserError(f"{text}: nothing follows the colon")
    ids = list(dict.fromkeys(filter(None, map(str.strip, selection.split(",")))))
    if name in SUITES:
        return SUITES[name].load(_select(name, SUITES[name].entries(), ids))
    path = Path(os.path.expanduser(name))
    if ids and _names_a_module(name, ids):
        return _load_module(name, ids, options)
    if not name or not os.path.exists(path):
        suites = "" if path.suffix else f"{_hint(name, SUITES)}; the suites are {', '.join(SUITES)}"
        raise UserError(f"{name}: no such file" if path.suffix else f"unknown suite or file {name!r}{suites}")
    if path.suffix == ".py":
        return [load_function(path, function, options) for function in ids or [""]]
    if holds_sheets(path):
        return [load_sheet(path, selection.strip(), options)]
    loaded: list[Task] = []
    earlier = len(bad)
    for file in task_files(path) if path.is_dir() else [path]:
        with _noting(bad):
            loaded += load_file(file, options)
    tasks = _with_unique_ids(loaded)
    if bad[earlier:]:  # an id may be that of a file which could not be read
        return [task for task in tasks if task.id in ids or not ids]
    by_id = {task.id: task for task in tasks}
    return [by_id[task_id] for task_id in _select(name, [TaskEntry(task.id) for task in tasks], ids)]


def _names_a_module(name: str, ids: list[str]) -> bool:
    """A folder may be a package, or hold task files. `prices.csv` looks like a module's name, and is none."""
    if os.path.exists(name):
        return os.path.isfile(os.path.join(name, "__init__.py")) and not any(
            file.stem in ids for file in Path(name).iterdir() if file.suffix != ".py"
        )
    return all(map(is_module_name, [name, *ids])) and Path(name).suffix.lower() not in (*SUFFIXES, ".py")


def _load_module(name: str, functions: list[str], options: TaskOptions) -> list[Task]:
    try:
        return [load_function(name, function, options) for function in functions]
    except UserError as error:
        if f"No module named {name.partition('.')[0]!r}" not in str(error):
            raise
        raise UserError(f"{error}; nor is {name} a suite or a file{_hint(name, SUITES)}") from None


def _select(source: str, entries: Sequence[TaskEntry], ids: list[str]) -> list[str]:
    notes = {entry.id: entry.note for entry in entries}
    for task_id in ids:
        if task_id not in notes:
            raise UserError(f"{source} has no task {task_id!r}{_hint(task_id, notes)}")
        if notes[task_id]:
            raise UserError(f"{source}:{task_id} is {notes[task_id]}")
    return ids or [entry.id for entry in entries if not entry.note]


def _with_unique_ids(tasks: Iterable[Task]) -> list[Task]:
    """A task given twice counts once. A different one with the same id becomes ID-2, ID-3 and so on."""
    by_id: dict[str, Task] = {}
    for task in tasks:
        named, number = task, 1
        while by_id.setdefault(named.id, named) is not named and by_id[named.id] != named:
            number += 1
            named = task.model_copy(update={"id": f"{task.id}-{number}"})
    return list(by_id.values())


def _listing(suite: Suite) -> SuiteListing:
    try:
        count = sum(not entry.note for entry in suite.entries())
    except UserError as error:
        return SuiteListing(suite.name, suite.description, None, str(error))
    return SuiteListing(suite.name, suite.description, count)


def _hint(word: str, choices: Iterable[str]) -> str:
    close = difflib.get_close_matches(word, list(choices), n=1)
    return f" (did you mean {close[0]}?)" if close else ""
