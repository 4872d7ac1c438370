"""A table's columns as a function's name and parameters."""

import builtins
import keyword
import re
import unicodedata
from collections.abc import Collection

from engine.reports.exports.python.calling import Calling
from engine.tasks.task import Task

_AS_GIVEN = {"type": "string"}  # a scalar's schema: no cell needs converting from a caller's own type


def table_calling(task: Task, module: str, taken: Collection[str]) -> Calling | None:
    """None where the columns have no names worth keeping. `taken` are the program's own names."""
    puzzle = task.puzzle
    columns = [c.name for c in task.reading.columns if c.role == "input"] if task.reading else []
    inputs = [*task.held_out_inputs, *(example.input for example in puzzle.examples)]
    several = len(columns) > 1 and all(
        isinstance(value, dict) and value.keys() == set(columns) for value in inputs
    )
    if puzzle.kind == "grid" or not (several or puzzle.input_name or puzzle.output_name):
        return None
    name = _identifier(puzzle.output_name or module, {puzzle.entry, *taken, *dir(builtins)})
    keys: dict[str, str] = {}
    for column in columns if several else [puzzle.input_name or "x"]:
        keys[_identifier(column, {puzzle.entry, *keys})] = column
    passed = dict.fromkeys(keys, _AS_GIVEN)
    return Calling(name, tuple(keys), "object" if several else "whole", passed, {}, keys)


def _identifier(title: str, taken: Collection[str]) -> str:
    letters = (c if f"_{c}".isidentifier() else "_" for c in unicodedata.normalize("NFKC", title))
    name = re.sub("_+", "_", "".join(letters)).strip("_") or "column"
    name = name if name.isidentifier() else f"column_{name}"
    while keyword.iskeyword(name) or name in taken:
        name += "_"
    return name
