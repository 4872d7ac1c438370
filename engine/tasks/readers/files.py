"""Which reader takes which file."""

from pathlib import Path

from engine.errors import UserError
from engine.settings.tasks import TaskOptions
from engine.tasks.readers import blaming
from engine.tasks.readers.black_box_file import load_black_box
from engine.tasks.readers.examples import examples_task
from engine.tasks.readers.json_tasks import json_tasks
from engine.tasks.readers.json_text import looks_like_json
from engine.tasks.readers.tables import table_cases
from engine.tasks.task import Task
from engine.text import read_text

SUFFIXES = (".json", ".jsonl", ".ndjson", ".csv", ".tsv", ".toml")


def load_path(path: Path, options: TaskOptions) -> list[Task]:
    if not path.is_dir():
        return _load_file(path, options)
    try:
        entries = sorted(entry for entry in path.iterdir() if not entry.name.startswith((".", "~$")))
    except OSError as error:
        raise UserError(f"{path}: cannot be read: {error.strerror}") from None
    files = [entry for entry in entries if entry.suffix.lower() in SUFFIXES and not _is_companion(entry)]
    if not files:
        folder = next((entry for entry in entries if entry.is_dir()), None)
        advice = f"; name a folder inside it, such as {folder}" if folder else ""
        raise UserError(f"{path}: holds no task files ({', '.join(SUFFIXES)}){advice}")
    return [task for file in files for task in _load_file(file, options)]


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


def _load_file(path: Path, options: TaskOptions) -> list[Task]:
    if path.suffix.lower() == ".toml":
        return [load_black_box(path, options)]
    text = read_text(path)
    with blaming(path):
        if not text.strip():
            raise UserError("is empty")
        if looks_like_json(path, text):
            return json_tasks(path, text, options)
        return [examples_task(path.stem, table_cases(text), options)]
