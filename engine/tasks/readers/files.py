"""Which reader takes which file."""

from functools import partial
from pathlib import Path

from engine.errors import UserError
from engine.settings.tasks import TaskOptions
from engine.tasks.readers import blaming
from engine.tasks.readers.black_box_file import load_black_box
from engine.tasks.readers.examples import examples_task
from engine.tasks.readers.json_tasks import json_tasks
from engine.tasks.readers.json_text import check_values, looks_like_json
from engine.tasks.readers.tables import holds_sheets, read_sheet
from engine.tasks.readers.tables.delimited import check_lines, read_delimited
from engine.tasks.readers.tables.roles import table_cases
from engine.tasks.task import Task
from engine.text import decode

# Of the files that are read in a folder. Not .db, which may well be the database of runs.
SUFFIXES = (".json", ".jsonl", ".ndjson", ".csv", ".tsv", ".xlsx", ".sqlite", ".sqlite3", ".toml")


def task_files(folder: Path) -> list[Path]:
    try:
        entries = sorted(entry for entry in folder.iterdir() if not entry.name.startswith((".", "~$")))
    except OSError as error:
        raise UserError(f"{folder}: cannot be read: {error.strerror}") from None
    files = [entry for entry in entries if entry.suffix.lower() in SUFFIXES and not _is_companion(entry)]
    if not files:
        inner = next((entry for entry in entries if entry.is_dir()), None)
        advice = f"; name a folder inside it, such as {inner}" if inner else ""
        raise UserError(f"{folder}: holds no task files ({', '.join(SUFFIXES)}){advice}")
    return files


def _is_companion(entry: Path) -> bool:
    """Whether this is found beside task files without being one."""
    return (
        entry.is_dir()
        or entry.name in ("pyproject.toml", "sample_submission.json", "submission.json")
        or (
            "solutions" in entry.name
            and entry.with_name(entry.name.replace("solutions", "challenges")).exists()
        )
    )


def load_sheet(path: Path, name: str, options: TaskOptions) -> Task:
    """From a workbook or a database. `name` may be empty."""
    with blaming(f"{path}:{name}" if name else path):
        cases = table_cases(read_sheet(path, name), options)
        return examples_task(name or path.stem, cases, options)


def load_file(path: Path, options: TaskOptions) -> list[Task]:
    if path.suffix.lower() == ".toml":
        return [load_black_box(path, options)]
    if holds_sheets(path):
        return [load_sheet(path, "", options)]
    text, warnings = decode(path, options.encoding, partial(_check_size, path))
    with blaming(path):
        if not text or text.isspace():
            raise UserError("is empty")
        if looks_like_json(path, text):
            tasks = json_tasks(path, text, options)
        else:
            tasks = [examples_task(path.stem, table_cases(read_delimited(text), options), options)]
    return [task.model_copy(update={"warnings": (*warnings, *task.warnings)}) for task in tasks]


def _check_size(path: Path, outline: str) -> None:
    if not outline.isascii():  # or else the text is no larger, and its reader checks it
        with blaming(path):
            (check_values if looks_like_json(path, outline) else check_lines)(outline)
