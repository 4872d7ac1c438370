"""The imports, constants and functions that templates use, as source for an emitted program."""

import ast
import inspect
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from symtable import SymbolTable, symtable
from types import ModuleType
from typing import Literal, NamedTuple

from engine.search.functions.language.primitives import FAMILIES

DECLARATIONS = ("P", "Primitive", "PRIMITIVES")  # of a family's names, those that no program uses


class Definition(NamedTuple):
    name: str
    kind: Literal["module", "member", "constant", "function"]
    source: str  # for a member, the module that it comes from


@cache
def definitions() -> dict[str, Definition]:
    return {each.name: each for family in FAMILIES for each in definitions_in(family)}


def definitions_in(family: ModuleType) -> Iterator[Definition]:
    source = inspect.getsource(family)
    lines = source.splitlines(keepends=True)
    for node in ast.parse(source).body:
        first = min(each.lineno for each in (node, *getattr(node, "decorator_list", ())))
        text = "".join(lines[first - 1 : node.end_lineno])
        match node:
            case ast.Import(names):
                yield from (Definition(alias.name, "module", alias.name) for alias in names)
            case ast.ImportFrom(str(module), names):
                members = [alias.name for alias in names if alias.name not in DECLARATIONS]
                yield from (Definition(name, "member", module) for name in members)
            case ast.FunctionDef(name):
                yield Definition(name, "function", text)
            case ast.Assign([ast.Name(name)]) | ast.AnnAssign(ast.Name(name)) if name not in DECLARATIONS:
                yield Definition(name, "constant", text)


def preamble(code: str) -> list[str]:
    """The blocks that must stand before `code`: imports and constants, then each function."""
    needed = _needed(code)
    members = defaultdict(list)
    for each in sorted(each for each in needed if each.kind == "member"):
        members[each.source].append(each.name)
    imports = sorted(f"import {each.name}\n" for each in needed if each.kind == "module")
    imports += [f"from {module} import {', '.join(names)}\n" for module, names in sorted(members.items())]
    constants = [each.source for each in needed if each.kind == "constant"]
    head = "\n".join(filter(None, ("".join(imports), "".join(constants))))
    return [*filter(None, [head]), *(each.source for each in needed if each.kind == "function")]


def _needed(code: str) -> list[Definition]:
    """What `code` uses, and what that uses in turn, in the order of their files."""
    known = definitions()
    found: set[str] = set()
    waiting = [code]
    while waiting:
        names = (_global_names(symtable(waiting.pop(), "program", "exec")) & known.keys()) - found
        found |= names
        waiting += [known[name].source for name in names if known[name].kind in ("constant", "function")]
    return [each for name, each in known.items() if name in found]


def _global_names(scope: SymbolTable) -> set[str]:
    own = {symbol.get_name() for symbol in scope.get_symbols() if symbol.is_global()}
    return own.union(*map(_global_names, scope.get_children()))
