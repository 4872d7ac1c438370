"""Turns a term into standalone Python, with the definitions that it needs and no others."""

import ast
import inspect
import re
import textwrap
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cache
from itertools import count
from typing import Any

from engine.search.grids.declarations import DECLARED, Kind
from engine.search.grids.grammar import modules
from engine.search.grids.terms import GRID, Routine, Term, spell
from engine.search.grids.vocabulary import basics
from engine.search.grids.wording.phrases import exchanges, is_colour, kind_of, way_words
from engine.search.grids.wording.story import rule_of, steps_of
from engine.values import COLOURS

LONGEST_INLINE = 48  # a longer call gets a line and a name of its own
LINE_LENGTH = 110
INDENT = " " * 4
WAY_NAMES = {getattr(basics, name): name for name in ("STRAIGHT", "DIAGONAL", "AROUND")}
COLOUR_NAMES = ("BACKGROUND", *(name.upper().replace(" ", "_") for name in list(COLOURS)[1:]), "OUTSIDE")
NOUNS = {Kind.NUMBER: "numbers", Kind.MASK: "mask", Kind.LAYER: "layer", Kind.COLOUR: "result"}


@dataclass(frozen=True)
class Definition:
    text: str
    needs: frozenset[str]
    place: int  # imports, then functions, then the constants that may name functions


@cache
def definitions() -> dict[str, Definition]:
    """Every import, function and constant of the vocabulary, by name."""
    found = {name: Definition(f"{name} = {value}", frozenset(), 2) for value, name in enumerate(COLOUR_NAMES)}
    for module in modules():
        text = inspect.getsource(module)
        lines = text.splitlines(keepends=True)
        for node in ast.parse(text).body:
            if isinstance(node, ast.ImportFrom) and not str(node.module).startswith("engine"):
                for alias in node.names:
                    line = f"from {node.module} import {alias.name}"
                    found[alias.name] = Definition(line, frozenset(), 0)
            elif isinstance(node, ast.FunctionDef):
                plain = _without_annotations("".join(lines[node.lineno - 1 : node.end_lineno]))
                found[node.name] = Definition(plain, _free_names(plain), 1)
            elif isinstance(node, ast.Assign) and (name := ast.unparse(node.targets[0])).isupper():
                plain = ast.unparse(node)
                found[name] = Definition(plain, _free_names(plain), 2)
    return found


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
    sentences = {step.term: step.sentence for step in steps_of(term)}
    body = [f"{INDENT}grid = freeze(grid)"]
    for part in parts:
        names[part] = _call(part, names)
        if (
            part in sentences
            or part.function is basics.swap_colours
            or uses[part] > 1
            or len(names[part]) > LONGEST_INLINE
        ):
            variable = _variable(part, {*names.values(), *definitions()})
            body += _comment(sentences[part], INDENT) if len(sentences) > 1 and part in sentences else []
            line = f"{variable} = {names[part]}"
            body += textwrap.wrap(line, LINE_LENGTH, initial_indent=INDENT, subsequent_indent=2 * INDENT)
            names[part] = variable
    inner = [function_source(names[routine], routine.term) for routine in routines]
    return "\n\n\n".join(
        ["\n".join([f"def {name}(grid):", *body, f"{INDENT}return thaw({names[term]})"]), *inner]
    )


def _call(call: Term, names: Mapping[Any, str]) -> str:
    words = [names.get(arg) or spell(arg) for arg in call.args]
    for place, (parameter, arg) in enumerate(zip(DECLARED[call.function].parameters, call.args)):
        if (
            isinstance(arg, int)
            and arg >= 0
            and (is_colour(call, parameter) or call.function is basics.swap_colours)
        ):
            words[place] = COLOUR_NAMES[arg]
        elif parameter == "changes":
            pairs = (f"({COLOUR_NAMES[old]}, {COLOUR_NAMES[new]})" for old, new in arg)
            words[place] = f"[{', '.join(pairs)}]"
    return f"{call.function.__name__}({', '.join(words)})"


def _variable(call: Term, taken: set[str]) -> str:
    """A name such as `seen_left`, `paint_red` or `rays_layer`."""
    details = []
    if call.function is basics.swap_colours:
        return _unused(
            "on_black" if len(exchanges(call)) > len(exchanges(call.args[0])) else "in_true_colours", taken
        )
    for parameter, arg in zip(DECLARED[call.function].parameters, call.args):
        if isinstance(arg, int) and arg >= 0 and is_colour(call, parameter):
            details.append(COLOUR_NAMES[arg].lower())
        elif parameter in ("way", "side") and isinstance(arg, tuple):
            details.append(
                way_words(arg, ("up", "down"), "_") or ("centre" if parameter == "side" else "onward")
            )
        elif arg in DECLARED:
            details.append(arg.__name__)
    return _unused("_".join([call.function.__name__, *(details or [NOUNS[kind_of(call)]])]), taken)


def _unused(stem: str, taken: set[str]) -> str:
    return next(name for number in count(1) if (name := stem + f"_{number}" * (number > 1)) not in taken)


def _comment(text: str, indent: str = "") -> list[str]:
    return textwrap.wrap(text, LINE_LENGTH, initial_indent=f"{indent}# ", subsequent_indent=f"{indent}# ")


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
    """The rule in words, and then the program."""
    return "\n".join([*_comment(rule_of(term)), standalone(function_source("transform", term))])
