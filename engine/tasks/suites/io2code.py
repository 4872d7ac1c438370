"""The IO2Code benchmark, read from a checkout. Its files are parsed here, and run only by an oracle."""

import ast
import os
import re
import subprocess
from pathlib import Path

from engine.domain import Schema
from engine.errors import UserError
from engine.oracles.io2code import Io2CodeBox
from engine.puzzle import Comparison, Example, Puzzle
from engine.tasks.held_out import lopsided_tests
from engine.tasks.suites.io2code_domains import input_domain
from engine.tasks.suites.suite import Suite, TaskEntry
from engine.tasks.task import Task
from engine.text import read_text
from engine.values import Json
from sandbox.plain import to_plain

COMMIT = "ef15827"
HOW_TO_GET = (
    f"git clone https://github.com/JiaruQian/IO2Code && git -C IO2Code checkout {COMMIT} "
    '&& export IO2CODE_ROOT="$PWD/IO2Code"'
)
_REGISTRY = "io2code_tasks/io2code_tasks.py"
_TASKS = "DIO-Agent-experiments/tasks"
_GROUPS = {"multimodal_task": "multimodal", "LeetCode_Geo_": "Geometry", "Extra_": "Algorithm", "": "Base"}
_EXAMPLE = re.compile(r"Example \d+:\s*\n\s*Input:(.*)\n\s*Output:(.*)")
_UNREADABLE = (SyntaxError, ValueError, LookupError, TypeError, AttributeError)


def _checkout() -> Path:
    if not (setting := os.environ.get("IO2CODE_ROOT")):
        raise UserError(f"the io2code suite needs a checkout named by IO2CODE_ROOT: {HOW_TO_GET}")
    root = Path(setting).expanduser().resolve()
    if not ((root / _REGISTRY).is_file() and (root / _TASKS).is_dir()):
        raise UserError(f"IO2CODE_ROOT is {setting}, which is no IO2Code checkout; to get one: {HOW_TO_GET}")
    return root


def _group(name: str) -> str:
    return next(group for prefix, group in _GROUPS.items() if name.startswith(prefix))


def _entries() -> list[TaskEntry]:
    names = sorted(file.parent.name for file in (_checkout() / _TASKS).glob("*/evaluator.py"))
    images = "not supported: its inputs are images"
    return [TaskEntry(name, _group(name), images if _group(name) == "multimodal" else "") for name in names]


def _load(names: list[str]) -> list[Task]:
    root = _checkout()
    commit = _commit(root)
    try:
        registry = _registry(root)
        return [_task(root, commit, name, *registry[name]) for name in names]
    except _UNREADABLE as error:
        cause = f"{type(error).__name__}: {error}"
        raise UserError(f"{root} is not laid out like IO2Code at {COMMIT} ({cause})") from None


def _task(root: Path, commit: str, name: str, kind: str, bounds: Json) -> Task:
    folder = root / _TASKS / name
    shown = _EXAMPLE.findall(read_text(folder / "config.yaml"))
    visible = [to_plain([ast.literal_eval(text.strip()) for text in pair]) for pair in shown]
    tests = to_plain(ast.literal_eval(_assignments(folder / "evaluator.py")["test_cases"]))
    if not visible or not tests:
        raise ValueError(f"{name} has no examples or no tests")
    domain: Schema = input_domain(kind, bounds, [value for value, _ in visible + tests])
    outputs = tuple(output for _, output in tests)
    other_commit = (f"the IO2Code checkout is at {commit}, not {COMMIT}",)
    return Task(
        id=name,
        suite="io2code",
        group=_group(name),
        data_version=commit or "unknown",
        puzzle=Puzzle(
            kind="value",
            examples=tuple(Example(input=value, output=output) for value, output in visible),
            comparison=Comparison(rule="io2code"),
            domain=domain,
        ),
        held_out_inputs=tuple(value for value, _ in tests),
        held_out_outputs=outputs,
        oracle=Io2CodeBox(path=str(root), function=name),
        warnings=lopsided_tests(outputs) + (() if commit in ("", COMMIT) else other_commit),
    )


def _registry(root: Path) -> dict[str, tuple[str, Json]]:
    """Each task's input type and stated range."""
    found = _assignments(root / _REGISTRY)
    rows = {name: row.elts[1:3] for name, row in _items(found["TASK_REGISTRY"]).items()}
    for name, row in _items(found["EXTRA_TASK_REGISTRY"]).items():
        rows[name] = [_items(row)["type"], _items(row).get("range", ast.Constant(None))]
    return {name: (ast.literal_eval(kind), ast.literal_eval(bounds)) for name, (kind, bounds) in rows.items()}


def _assignments(file: Path) -> dict[str, Json]:
    """What is assigned to plain names, at the top of a file or of its functions."""
    top = ast.parse(read_text(file), file.name)
    found: dict[str, Json] = {}
    pending: list[Json] = list(top.body)
    for node in pending:
        if isinstance(node, ast.Assign) and isinstance(node.targets[0], ast.Name):
            found.setdefault(node.targets[0].id, node.value)
        elif isinstance(node, ast.FunctionDef | ast.Try):
            pending += node.body
    return found


def _items(node: Json) -> dict[str, Json]:
    return {ast.literal_eval(key): value for key, value in zip(node.keys, node.values)}


def _commit(root: Path) -> str:
    command = ["git", f"--git-dir={root / '.git'}", "rev-parse", "HEAD"]
    try:
        return subprocess.run(command, capture_output=True, text=True, check=True).stdout[: len(COMMIT)]
    except (OSError, subprocess.CalledProcessError):
        return ""  # an unpacked archive, or no git


SUITE = Suite("io2code", "IO2Code: hidden functions over lists, numbers, strings and points", _entries, _load)
