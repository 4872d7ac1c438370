"""Tasks in JSON: one with ARC's shape, many keyed by id as on Kaggle, or a plain list of examples."""

from dataclasses import replace
from itertools import repeat
from pathlib import Path

from engine.errors import UserError
from engine.quoting import brief
from engine.settings.tasks import TaskOptions
from engine.tasks.readers import blaming
from engine.tasks.readers.cases import OUTPUT_NAMES, REMARK_NAMES, Case, Cases
from engine.tasks.readers.examples import examples_task
from engine.tasks.readers.grids import grid_doubts, with_sound_grids
from engine.tasks.readers.json_records import Records
from engine.tasks.readers.json_text import check_count, checked, documents, with_plain_keys
from engine.tasks.task import Task
from engine.text import read_text
from engine.values import Json

_SHAPE = '{"train": [{"input": ..., "output": ...}], "test": [...]}'


def json_tasks(path: Path, text: str, options: TaskOptions) -> list[Task]:
    found = documents(text)
    records = [(f"line {line}", value) for line, value in found]
    lines = (line for line, _ in found) if found[1:] else repeat(0)
    top, warnings = records[0][1], []
    if len(records) == 1 and _is_task(top):
        return [_task(path.stem, top, None, options)]
    if len(records) == 1 and isinstance(top, dict):
        if any(map(_is_task, top.values())):
            return _many(top, _solutions(path), options)
        strays = [key for key, value in top.items() if not isinstance(value, list)]
        whole, top = top, _only_list(path, top)
        warnings = _ignored(strays) if top != [whole] else []
    if len(records) == 1 and isinstance(top, list):
        check_count(len(top))
        records = [(f"example {number}", value) for number, value in enumerate(top, 1)]
    if records and all(_is_task(value) for _, value in records):
        ids = [str(value.get("id", f"{path.stem}-{n}")) for n, (_, value) in enumerate(records, 1)]
        if len(set(ids)) < len(ids):
            raise UserError("two tasks have the same id")
        return _many({name: value for name, (_, value) in zip(ids, records)}, None, options)
    cases, reader = Cases(), Records(options)
    for (place, record), line in zip(records, lines):
        cases.add(reader.case(place, record, line), reader.split(record))
    reader.describe(cases)
    cases.warnings += [*warnings, *grid_doubts(cases)]
    return [examples_task(path.stem, cases, options)]


def _is_task(value: Json) -> bool:
    return isinstance(value, dict) and "train" in with_plain_keys(value)


def _ignored(keys: list[str]) -> list[str]:
    """A warning, unless they are plainly remarks."""
    strays = [key for key in keys if key.lower() not in REMARK_NAMES]
    return [f"the key {brief(key)} is ignored{' (and others)' * (len(strays) > 1)}" for key in strays[:1]]


def _only_list(path: Path, top: dict[str, Json]) -> Json:
    """The examples of a file like {"cases": [...]}, or the one example that `top` is."""
    lists = [value for value in top.values() if isinstance(value, list)]
    match with_plain_keys(top):
        case {"inputs": list(inputs), "outputs": list(outputs)}:
            if len(inputs) != len(outputs):
                raise UserError(f'"inputs" lists {len(inputs)} values and "outputs" {len(outputs)}')
            return [{"input": given, "output": output} for given, output in zip(inputs, outputs)]
    if any(name in with_plain_keys(top) for name in OUTPUT_NAMES):
        return [top]
    if "solutions" in path.name:
        raise UserError("holds only answers; name the challenges file, and this one is found beside it")
    if len(lists) != 1 or "test" in with_plain_keys(top):
        raise UserError(f'has no "train" examples; a task looks like {_SHAPE}')
    return lists[0]


def _many(tasks: dict[str, Json], solutions: dict[str, Json] | None, options: TaskOptions) -> list[Task]:
    loaded = []
    for name, data in tasks.items():
        with blaming(f"task {brief(name)}"):
            if not _is_task(data):
                raise UserError(f'has no "train" examples; a task looks like {_SHAPE}')
            if solutions is not None and solutions.get(name) is None:
                raise UserError("has no answers in the solutions file")
            loaded.append(_task(name, data, solutions[name] if solutions else None, options))
    return loaded


def _solutions(challenges: Path) -> dict[str, Json] | None:
    path = challenges.with_name(challenges.name.replace("challenges", "solutions"))
    if path == challenges or not path.exists():
        return None
    text = read_text(path)
    with blaming(path.name):
        match documents(text):
            case [(_, dict(solutions))]:
                return solutions
        raise UserError("must map each task's id to a list of its test outputs")


def _task(name: str, data: dict[str, Json], answers: Json, options: TaskOptions) -> Task:
    data = with_plain_keys(data)
    kind = data.get("kind")
    if kind not in (None, "grid", "value"):
        raise UserError(f'"kind" is {brief(kind)}, but must be "grid" or "value"')
    if "test" not in data and (meant := [key for key in data if key.startswith("test")]):
        raise UserError(f'the key {brief(meant[0])} must be spelt "test"')
    reader = Records(options, may_be_grids=kind != "value")
    cases = Cases(_part(data, "train", reader), _part(data, "test", reader), may_be_grids=kind != "value")
    reader.describe(cases)
    cases.warnings += _ignored([key for key in data if key not in ("train", "test", "kind")])
    if answers is not None:
        if not isinstance(answers, list) or len(answers) != len(cases.test):
            raise UserError(
                f"the solutions file must list {len(cases.test)} outputs, one for each test input"
            )
        cases.test = [
            replace(case, output=checked(answer, case.place), answered=True)
            for case, answer in zip(cases.test, answers)
        ]
    if cases.may_be_grids:
        cases = with_sound_grids(cases, declared=kind == "grid")
    return examples_task(name, cases, options)


def _part(data: dict[str, Json], name: str, reader: Records) -> list[Case]:
    records = data.get(name)
    if not isinstance(records, list | None):
        raise UserError(f'"{name}" must be a list of examples')
    check_count(len(records or ()))
    return [reader.case(f"{name} example {number}", record) for number, record in enumerate(records or (), 1)]
