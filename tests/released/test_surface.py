"""All that a release offered is still offered. surface.txt is what `surface` gave for the releases so far.

Lines are only ever added to it: `python -m tests.released.test_surface` prints today's.
"""

import argparse
import contextlib
import csv
import io
import json
import sqlite3
import tempfile
from pathlib import Path

from app.cli.main import main
from app.cli.parser import build_parser
from engine.settings import Settings

TESTS = Path(__file__).parents[1]
PAIRS = [(n, 2 * n + 1) for n in range(8)]
EXAMPLES = [{"input": x, "output": y} for x, y in PAIRS]
GRIDS = {"train": [{"input": [[1]], "output": [[2]]}], "test": [{"input": [[3]], "output": [[4]]}]}
SCHEMA = """
[input]
type = "object"
required = ["a"]
[input.properties]
a = {type = "integer", minimum = 0, exclusiveMaximum = 90, multipleOf = 3, not = {const = 3}}
b = {type = "string", minLength = 1, maxLength = 3, pattern = "^[a-z]*$"}
c = {type = "array", items = {enum = [1, 2, 3]}, minItems = 1, maxItems = 3, uniqueItems = true}
d = {anyOf = [{type = "string", format = "date"}, {type = "array", prefixItems = [{const = 1}]}]}
"""
SETTINGS = """
tasks = ["list.json"]
method = "sample"
budget-tokens = 9
endpoint = "a"
[endpoints.a]
model = "search"
"""
FILES = {
    "split.json": json.dumps({"train": EXAMPLES[:6], "test": EXAMPLES[6:]}),
    "list.json": json.dumps(PAIRS),
    "columns.json": json.dumps({"inputs": [x for x, _ in PAIRS], "outputs": [y for _, y in PAIRS]}),
    "marked.jsonl": "\n".join(
        json.dumps({**e, "split": "test" if e["input"] else "train"}) for e in EXAMPLES
    ),
    "grids.json": json.dumps(GRIDS),
    "values.json": json.dumps({**GRIDS, "kind": "value"}),
    "many.json": json.dumps({"first": GRIDS, "second": GRIDS}),
    **{
        f"{name}.csv": f"{name},a\n" + "".join(f"{y},{x}\n" for x, y in PAIRS)
        for name in ("output", "expected", "result", "answer")
    },
    "tabs.tsv": "input\toutput\n" + "".join(f"{x}\t{y}\n" for x, y in PAIRS),
    "box.py": "def f(x: bool, y: bool, z: bool): return x\ndef g(x): return len(x)",
    "function.toml": 'oracle = "box.py:g"\npython = "python3"' + SCHEMA,
    "command.toml": 'command = ["cat"]\n[input]\ntype = "integer"\nminimum = 0\nmaximum = 5',
    "settings": SETTINGS,
}
CALLS = (
    *(f"run {name} --dry-run --held-out 2" for name in FILES if "." in name and name != "box.py"),
    *("run box.py:f --dry-run", "run --config settings --dry-run", "run --like table --dry-run"),
    *("run absent.csv", "run list.json --nonsense", "show absent", "show table", "show boxes fee", "list"),
    *("tasks", "tasks functions", "methods", "compare table boxes", "resume table", "pause table"),
    *("cancel paused", "resume paused", "delete table", "delete table"),
)
DOCUMENTS = ("list", "show model", "show boxes", "compare model half-way", "run list.json --dry-run")


def call(words):
    with contextlib.redirect_stdout(io.StringIO()) as out, contextlib.redirect_stderr(io.StringIO()):
        return main(words.split()), out.getvalue()


def keys(value, path=""):
    """Every path into a document. The keys of `groups` and `data_versions` are data."""
    if isinstance(value, dict):
        for key, item in value.items():
            key = "*" if path.endswith((".groups", ".data_versions")) else key
            yield from (f"{path}.{key}", *keys(item, f"{path}.{key}"))
    elif isinstance(value, list):
        yield from (each for item in value for each in keys(item, path))


def command_line():
    [commands] = [
        action for action in build_parser()._actions if isinstance(action, argparse._SubParsersAction)
    ]
    for name, parser in commands.choices.items():
        for action in parser._actions:
            takes = {0: "", None: " VALUE"}.get(action.nargs, f" {action.nargs}")
            yield from (f"{name} {word}{takes}" for word in action.option_strings or [action.metavar])
            yield from (f"{name} {action.dest} {choice}" for choice in action.choices or ())
            yield from (f"{name} {action.dest} {choice}" for choice in str(action.metavar).split("|")[1:])
    yield from (f"setting {name} = {value!r}" for name, value in Settings().model_dump().items())
    for listing in ("methods", "tasks"):
        lines = call(listing)[1].splitlines()
        yield from (f"{listing} {line.split()[0]}" for line in lines if line[:1].islower() and "  " in line)


def exports():
    for run, formats in (
        ("model", "csv jsonl kaggle arc-agi-benchmarking html"),
        ("oracle", "io2code python"),
    ):
        for format in formats.split():
            out = Path(f"out/{format}")
            out.parent.mkdir(exist_ok=True)
            assert call(f"export {run} --format {format} --out {out}")[0] == 0
            for file in [out] if out.is_file() else [each for each in out.rglob("[!.]*") if each.is_file()]:
                name, text = f"export {file.relative_to('out')}", file.read_text()
                yield name
                if format == "csv":
                    yield from (
                        f"{name} column {at} {key}"
                        for at, key in enumerate(next(csv.reader([text.split("\n")[0]])))
                    )
                elif format == "jsonl":
                    events = map(json.loads, text.splitlines())
                    yield from (key for event in events for key in keys(event, f"{name} {event['type']} "))
                elif format == "kaggle" or file.suffix == ".json":
                    yield from keys(json.loads(text), f"{name} ")


def surface():
    """In the working directory, which must be empty."""
    for name, text in FILES.items():
        Path(name).write_text(text)
    with contextlib.closing(sqlite3.connect("runs.db")) as connection:
        connection.executescript((TESTS / "engine/store/formats/1.sql").read_text())
    lines = [*command_line(), *exports()]
    for words in DOCUMENTS:
        lines += keys(json.loads(call(f"{words} --json")[1]), f"json {words.split()[0]} ")
    return {*lines, *(f"exit {call(words)[0]}: {words}" for words in CALLS)}


def test_the_released_surface_is_all_there(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    released = set(Path(__file__).with_name("surface.txt").read_text().splitlines())
    assert sorted(released - surface()) == []


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        print("\n".join(sorted(surface())))
