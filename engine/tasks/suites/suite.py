"""What a suite of tasks must offer."""

from collections.abc import Callable
from dataclasses import dataclass

from engine.tasks.task import Task


@dataclass(frozen=True)
class TaskEntry:
    """One line of a suite's table of contents."""

    id: str
    group: str = ""
    note: str = ""  # why the task cannot be run, if it cannot


@dataclass(frozen=True)
class Suite:
    """Both functions raise UserError when the suite's data is not at hand."""

    name: str
    description: str
    entries: Callable[[], list[TaskEntry]]
    load: Callable[[list[str]], list[Task]]  # from the ids of entries without a note, in that order
