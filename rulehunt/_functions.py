"""`run`, `load` and `find`."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from os import PathLike, fspath
from pathlib import Path
from typing import Any, TypeAlias

from rulehunt._command import call, flags
from rulehunt._results import Error, Job, Result
from rulehunt._task_files import function_file, inputs_file, pairs_file

Name: TypeAlias = str | PathLike[str]
Option: TypeAlias = Name | bool | int | float | Sequence[Name] | Mapping[str, Any] | None

DATABASE = "runs.db"


def run(
    *tasks: Name | Sequence[Name], db: Name = DATABASE, progress: bool = True, **options: Option
) -> Result:
    """Do what `rulehunt run` does, and wait for it. Each keyword is a flag's name: `budget_cost=5`.

    A run that pauses, as on a spent budget, is returned too; `run(name=..., resume=True)` continues it.
    """
    if options.pop("dry_run", None):
        raise Error("a dry run gives no results; use the command: rulehunt run --dry-run --json")
    options.pop("headless", None)
    if not options.get("resume"):
        options.pop("resume", None)
    names = [*_names([*tasks, options.pop("tasks", None) or ()])]
    return call("run", [*flags({"db": db, **options}), *(["--", *names] if names else [])], progress=progress)


def load(name: str, *, db: Name = DATABASE) -> Result:
    """A run as it stands, finished or not."""
    return call("show", [*flags({"db": db}), "--", name], progress=False)


def find(
    source: Iterable[Any] | Mapping[Any, Any] | Callable[..., Any],
    *,
    inputs: Iterable[Any] | Name | None = None,
    db: Name = DATABASE,
    progress: bool = True,
    **options: Option,
) -> Job:
    """The program behind (input, output) pairs, or behind a function, which is queried as a black box.

    `inputs` are samples for a function without type hints. Where the options make several jobs, this is the
    first that is convincing, or else that fits: choosing by the verdicts would be a peek at the tests.
    """
    database = Path(db).expanduser()
    if isinstance(source, str | PathLike) or not (callable(source) or isinstance(source, Iterable)):
        raise Error("find takes (input, output) pairs or a function; for a file or a suite, use rulehunt.run")
    task = function_file(source, database) if callable(source) else pairs_file(source, database)
    samples = (
        inputs if inputs is None or isinstance(inputs, str | PathLike) else inputs_file(inputs, database)
    )
    try:
        jobs = run(task, db=database, progress=progress, inputs=samples, **options).jobs
    except Error as error:  # in the caller's terms, who wrote no file
        raise Error(str(error).removeprefix(f"{task}: ").replace("--inputs FILE", "inputs=[...]")) from None
    return max(jobs, key=lambda job: (bool(job.convincing), job.fitted))


def _names(tasks: object) -> Iterator[str]:
    if isinstance(tasks, str | PathLike):
        yield fspath(tasks)
    elif isinstance(tasks, list | tuple):
        for each in tasks:
            yield from _names(each)
    else:
        raise Error("run takes the names of suites and files; for pairs or a function, use rulehunt.find")
