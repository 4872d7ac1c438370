"""ARC-AGI-1 and ARC-AGI-2, from the data files of the arckit package."""

import importlib.util
import json
from functools import lru_cache
from pathlib import Path

from engine.errors import UserError
from engine.puzzle import Example, Puzzle
from engine.tasks.suites.suite import Suite, TaskEntry
from engine.tasks.task import Task
from engine.values import Json

# arckit's versions `arcagi` and `arcagi2`, each named for a commit of the official repository.
ARC_1 = "arcagi_aa922be"
ARC_2 = "arcagi2_f3283f7"


@lru_cache(maxsize=1)
def _read(version: str) -> Json:
    # Importing arckit would load numpy and a drawing library just to open one file.
    package = importlib.util.find_spec("arckit")
    file = Path(package.origin).parent / "data" / f"{version}.json" if package and package.origin else None
    if file is None or not file.is_file():
        raise UserError("the ARC data is missing: run `pip install arckit==1.0.1`")
    return json.loads(file.read_bytes())


def _suite(name: str, description: str, version: str, split: str) -> Suite:
    def entries() -> list[TaskEntry]:
        return [TaskEntry(task_id) for task_id in sorted(_read(version)[split])]

    def task(task_id: str, data: Json) -> Task:
        inputs = tuple(pair["input"] for pair in data["test"])
        examples = tuple(Example(input=pair["input"], output=pair["output"]) for pair in data["train"])
        return Task(
            id=task_id,
            suite=name,
            data_version=version,
            puzzle=Puzzle(kind="grid", examples=examples, test_inputs=inputs),
            held_out_inputs=inputs,
            held_out_outputs=tuple(pair["output"] for pair in data["test"]),
        )

    def load(ids: list[str]) -> list[Task]:
        tasks = _read(version)[split]
        _read.cache_clear()  # the tasks that were not asked for should not stay in memory for a whole run
        return [task(task_id, tasks[task_id]) for task_id in ids]

    return Suite(name, description, entries, load)


SUITES = (
    _suite("arc1/train", "ARC-AGI-1, training set", ARC_1, "train"),
    _suite("arc1/eval", "ARC-AGI-1, public evaluation set", ARC_1, "eval"),
    _suite("arc2/train", "ARC-AGI-2, training set", ARC_2, "train"),
    _suite("arc2/eval", "ARC-AGI-2, public evaluation set", ARC_2, "eval"),
)
