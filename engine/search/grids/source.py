"""Turns a term into standalone Python, with the definitions that it needs and no others."""

import ast
import importlib
import inspect
import pkgutil
import re
import textwrap
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any

from engine.search.grids import vocabulary
from engine.search.grids.terms import GRID, Routine, Term, spell
from engine.search.grids.vocabulary import basics

LONGEST_INLINE = 48  # a longer call gets a line and a name of its own
LINE_LENGTH = 110
WAY_NAMES = {getattr(basics, name): name for name in ("STRAIGHT", "DIAGONAL", "AROUND")}


@dataclass(frozen=True)
class Definition:
    text: str
    needs: frozenset[str]
    value: Any
    place: int  # imports, then functions, then the constants that may name functions


@cache
def definitions() -> dict[str, Definition]:
    """Every import, function and constant of the vocabulary, by name."""
    found: dict[str, Definition] = {}
    for entry in pkgutil.iter_modules(vocabulary.__path__):
        module = importlib.import_module(f"{vocabulary.__name__}.{entry.name}")
        text = inspect.getsource(module)
        lines = text.splitlines(keepends=True)
        for node in ast.parse(text).body:
            if isinstance(node, ast.ImportFrom) and not str(node.module).startswith("engine"):
                for alias in node.names:
                    line = f"from {node.module} import {alias.name}"
                    found[alias.name] = Definition(line, frozenset(), None, 0)
            elif isinstance(node, ast.FunctionDef):
                plain = _without_annotations("".join(lines[node.lineno - 1 : node.end_lineno]))
                found[node.name] = Definition(plain, _free_names(plain), getattr(module, node.name), 1)
            elif isinstance(node, ast.Assign) and (name := ast.unparse(node.targets[0])).isupper():
                plain = ast.unparse(node)
                found[name] = Definition(plain, _free_names(plain), None, 2)
    return found


def function_named(name: str) -> Callable[..., Any]:
    """The vocabulary's function of this name. Raises KeyError if there is none."""
    function: Callable[..., Any] | None = definitions()[name].value
    if function is None:
        raise KeyError(name)
    return function


def _without_annotations(text: str) -> str:
    """Cuts annotations out of the text, which keeps the layout that unparsing would lose."""
    starts = [0, *(match.end() for match in re.finditer("\n", text))]

    def end(node: ast.expr) -> int:
        return starts[(node.end_lineno or 1) - 1] + (node.end_col_offset or 0)

    cuts = []
    for node in ast.walk(ast.parse(text)):
        if isinstance(node, ast.arg) and node.annotation:
            cuts.append((starts[node.lineno - 1] + node.col_offset + len(node.arg), end(node.annotation)))
        elif isinstance(node, ast.AnnAssign):
            cuts.append((end(node.target), end(node.annotation)))
        elif isinstance(node, ast.FunctionDef) and node.returns:
            cuts.append((text.rindex(" ->", 0, end(node.returns)), end(node.returns)))
    for first, last in sorted(cuts, reverse=True):
        text = text[:first] + text[last:]
    return text.rstrip()


def _free_names(text: str) -> frozenset[str]:
    nodes = list(ast.walk(ast.parse(text)))
    names = [node for node in nodes if isinstance(node, ast.Name)]
    bound = {node.id for node in names if isinstance(node.ctx, ast.Store)}
    bound |= {node.arg for node in nodes if isinstance(node, ast.arg)}
    return frozenset({node.id for node in names} - bound)


def function_source(name: str, term: Term, shared: Mapping[Term, str] | None = None) -> str:
    """`def name(grid)`, from lists to lists. Terms in `shared` become calls to functions of that kind."""
    names: dict[Any, str] = {GRID: "grid", **WAY_NAMES}
    names |= {part: f"freeze({helper}(grid))" for part, helper in (shared or {}).items()}
    parts = _parts_outside(term, names)
    routines = list(dict.fromkeys(arg for part in parts for arg in part.args if isinstance(arg, Routine)))
    names |= {routine: f"{name}_box{number}" for number, routine in enumerate(routines, 1)}
    uses = Counter(child for part in parts for child in part.children())
    lines = ["grid = freeze(grid)"]
    for part in parts:
        names[part] = f"{part.function.__name__}({', '.join(names.get(a) or spell(a) for a in part.args)})"
        if uses[part] > 1 or len(names[part]) > LONGEST_INLINE:
            variable = "result" if part == term else f"step{len(lines)}"
            lines.append(f"{variable} = {names[part]}")
            names[part] = variable
    lines.append(f"return thaw({names[term]})")
    body = [
        textwrap.fill(line, LINE_LENGTH, initial_indent=" " * 4, subsequent_indent=" " * 8) for line in lines
    ]
    inner = [function_source(names[routine], routine.term) for routine in routines]
    return "\n\n\n".join(["\n".join([f"def {name}(grid):", *body]), *inner])


def _parts_outside(term: Term, named: Mapping[Any, str]) -> list[Term]:
    """The calls that are still needed when some parts already have names."""
    parts, needed = term.parts(), {term}
    for part in reversed(parts):
        if part in needed and part not in named:
            needed.update(part.children())
    return [part for part in parts if part in needed and part not in named]


def standalone(function: str) -> str:
    """A function's source followed by all that it needs from the vocabulary."""
    known = definitions()
    used = [known[name] for name in _closure(sorted(_free_names(function)))]
    imports, functions, constants = ([d.text for d in used if d.place == place] for place in range(3))
    sections = ["\n".join(sorted(imports)), function, *functions, "\n".join(constants)]
    return "\n\n\n".join(filter(None, sections)) + "\n"


def _closure(names: Iterable[str]) -> list[str]:
    known = definitions()
    queue = [name for name in names if name in known]
    for name in queue:
        queue += [need for need in sorted(known[name].needs) if need in known and need not in queue]
    return queue


def program_source(term: Term) -> str:
    return standalone(function_source("transform", term))
