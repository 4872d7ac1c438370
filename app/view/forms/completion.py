"""What could follow from a half-typed task, method or column. No file of the user's is run to find out."""

import ast
import os
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache
from itertools import islice
from pathlib import Path

from app.view.forms.options import Option, starting_with
from engine.errors import UserError
from engine.methods import METHODS
from engine.tasks.readers.files import SUFFIXES
from engine.tasks.readers.tables import holds_sheets, sheet_names
from engine.tasks.suites import SUITES

MOST_ENTRIES = 2000  # of a folder, for one prefix
LARGEST_SOURCE = 2_000_000  # bytes of Python that are searched for functions
_KINDS = {".py": "its functions", ".toml": "a black box", ".json": "examples", ".jsonl": "examples"}


def methods(word: str) -> list[Option]:
    return starting_with(word, (Option(name, method.summary) for name, method in METHODS.items()))


def tasks(word: str, database: Path | None = None) -> list[Option]:
    """Files, suites and folders; after a colon, what is in one. The run's own `database` is left out."""
    source, colon, _ = word.rpartition(":")
    if colon and (parts := list(_parts(source))):
        chosen = word[: max(word.rfind(","), len(source)) + 1]
        return starting_with(word, (Option(chosen + name, about) for name, about in parts))
    entries = sorted(_entries(word, database), key=lambda option: option.text.lower())
    folders = [option for option in entries if option.text.endswith(os.sep)]
    suites = [Option(name, suite.description) for name, suite in SUITES.items()]
    return starting_with(word, [*(each for each in entries if each not in folders), *suites, *folders])


def _entries(word: str, database: Path | None) -> Iterator[Option]:
    folder, start = word[: word.rfind(os.sep) + 1], os.path.basename(word).lower()
    with suppress(OSError, ValueError), os.scandir(os.path.expanduser(folder or os.curdir)) as found:
        if folder:
            yield Option(folder, "every file of tasks in this folder")
        if set(Path(folder).parts) <= {os.pardir}:
            yield Option(folder + os.pardir + os.sep, "the folder above", final=False)
        for entry in islice((each for each in found if each.name.lower().startswith(start)), MOST_ENTRIES):
            hidden = entry.name.startswith((".", "__", "~$")) and not start
            if not hidden and not (database and os.path.realpath(entry) == os.path.realpath(database)):
                yield from _entry(folder, Path(entry))


def _entry(folder: str, path: Path) -> Iterator[Option]:
    suffix, name = path.suffix.lower(), folder + path.name
    if path.is_dir():
        yield Option(name + os.sep, "a folder", final=False)
    elif suffix == ".py" or holds_sheets(path):
        yield Option(name + ":", _KINDS.get(suffix, "its sheets or tables"), final=False)
    elif suffix in SUFFIXES:
        yield Option(name, _KINDS.get(suffix, "a table"))


def _parts(source: str) -> Iterable[tuple[str, str]]:
    if source in SUITES:
        return _suite_tasks(source)
    path = Path(os.path.expanduser(source))
    if path.suffix == ".py":
        return _functions(path)
    return ((name, "") for name in sheet_names(path)) if holds_sheets(path) else ()


@cache
def _suite_tasks(name: str) -> list[tuple[str, str]]:
    with suppress(UserError):
        return [(entry.id, entry.group) for entry in SUITES[name].entries() if not entry.note]
    return []


def _functions(path: Path) -> Iterator[tuple[str, str]]:
    with suppress(OSError, SyntaxError, ValueError, RecursionError):
        for node in ast.parse(path.read_bytes()).body if path.stat().st_size <= LARGEST_SOURCE else ():
            if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef):
                yield node.name, f"({ast.unparse(node.args)})"
