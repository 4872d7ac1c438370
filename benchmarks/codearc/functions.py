"""Reads a checkout of Anjiang-Wei/CodeARC in place, and says which functions can be run as black boxes."""

import ast
import json
import os
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from random import Random
from typing import Literal

from engine.values import Json

COUNT = 1114
SAMPLE_SEED = 15
FINAL = slice(130, 280)  # of the even numbers in their seeded order; development may use all the others
INVOCATIONS = "prompt_invocations/anonymous/num_invocations=10/llm/invocations.json"
ENTRY = "solution"
LEAST_INPUTS = 5
# The functions run unsandboxed, so one that names anything outside these lists is left out.
MODULES = {
    *("bisect", "calendar", "cmath", "collections", "copy", "datetime", "decimal", "fractions", "functools"),
    *("heapq", "itertools", "math", "re", "statistics", "string", "textwrap", "typing"),
}
BUILTINS = {
    *("abs", "all", "any", "bin", "bool", "chr", "complex", "dict", "divmod", "enumerate", "filter", "float"),
    *("format", "frozenset", "hex", "int", "isinstance", "iter", "len", "list", "map", "max", "min", "next"),
    *("oct", "ord", "pow", "range", "repr", "reversed", "round", "set", "slice", "sorted", "str", "sum"),
    *("tuple", "type", "zip", "Exception"),
}


@dataclass(frozen=True)
class Function:
    number: int
    path: Path
    inputs: list[Json]  # the authors', as `--inputs` takes them
    excluded: str  # why it cannot be run, if it cannot


def sample(part: Literal["development", "final"], size: int) -> Iterator[Function]:
    root = Path(os.environ.get("CODEARC_ROOT") or sys.exit("set CODEARC_ROOT to a checkout of CodeARC"))
    numbers = list(range(0, COUNT, 2))
    Random(SAMPLE_SEED).shuffle(numbers)
    final = numbers[FINAL]
    invocations = json.loads((root / INVOCATIONS).read_text(encoding="utf-8"))
    for number in (final if part == "final" else [n for n in numbers if n not in final])[:size]:
        path = root / "dataset" / "anonymous" / f"{number}.py"
        tree = ast.parse(path.read_text(encoding="utf-8"))
        inputs = _inputs(tree, [call["input"] for call in invocations[str(number)].values()])
        is_json = len(inputs) >= LEAST_INPUTS
        yield Function(
            number,
            path,
            inputs,
            "screened out" if not is_harmless(tree) else "" if is_json else "no JSON inputs",
        )


def is_harmless(tree: ast.Module) -> bool:
    nodes = list(ast.walk(tree))
    imported = {alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names}
    imported |= {node.module or "" for node in nodes if isinstance(node, ast.ImportFrom)}
    bound = {node.id for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)}
    bound |= {node.arg for node in nodes if isinstance(node, ast.arg)}
    bound |= {node.name for node in nodes if isinstance(node, ast.FunctionDef | ast.ClassDef)}
    bound |= {node.asname or node.name for node in nodes if isinstance(node, ast.alias)}
    used = {node.id for node in nodes if isinstance(node, ast.Name)} - bound - BUILTINS
    members = {node.attr for node in nodes if isinstance(node, ast.Attribute)}
    members |= {node.name for node in nodes if isinstance(node, ast.alias)}
    is_private = any(name.startswith("_") or name in ("sys", "os") for name in members)
    return imported <= MODULES and all(name.endswith("Error") for name in used) and not is_private


def _inputs(tree: ast.Module, invocations: list[str]) -> list[Json]:
    """The calls whose arguments are literals with a JSON form. A tuple becomes a list."""
    entry = next(n for n in ast.walk(tree) if isinstance(n, ast.FunctionDef) and n.name == ENTRY).args
    names, found = [parameter.arg for parameter in entry.args], []
    for invocation in invocations if not entry.vararg else ():
        try:
            call = next(
                n for n in ast.walk(ast.parse(invocation)) if ast.unparse(getattr(n, "func", n)) == ENTRY
            )
            given = dict(zip(names, map(ast.literal_eval, getattr(call, "args", []))))
            given |= {each.arg: ast.literal_eval(each.value) for each in getattr(call, "keywords", [])}
            plain = json.loads(json.dumps(given, allow_nan=False))
        except (SyntaxError, StopIteration, TypeError, ValueError):
            continue
        if len(plain) >= max(1, len(names) - len(entry.defaults)) and _has_text_keys(given):
            found.append(plain if len(names) > 1 else plain[names[0]])
    return found


def _has_text_keys(value: object) -> bool:
    if isinstance(value, dict):
        return all(isinstance(key, str) and _has_text_keys(item) for key, item in value.items())
    return not isinstance(value, list | tuple) or all(map(_has_text_keys, value))
