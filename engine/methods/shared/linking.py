"""Copies the library's helpers into the programs that call them, so that every program stands alone."""

import ast
import symtable
from collections.abc import Sequence

from engine.candidates import Helper
from engine.syntax import parse, spans


def helpers_used(source: str, library: Sequence[Helper]) -> list[Helper]:
    """Those that `source` needs, directly or through one another, in the library's order."""
    by_name = {helper.name: helper for helper in library}
    defined = _global_names(source)[1]
    needed: set[str] = set()
    pending = [source]
    while pending:
        read, bound = _global_names(pending.pop())
        found = (read - bound - defined - needed) & by_name.keys()
        needed |= found
        pending += [by_name[name].source for name in found]
    return [helper for helper in by_name.values() if helper.name in needed]


def link(source: str, library: Sequence[Helper], entry: str | None = None) -> str:
    """`source` after the helpers that it uses. Imports go first, and nothing is defined twice over."""
    helpers = helpers_used(source, library)
    if not helpers:
        return source
    own = _statements(source)
    borrowed = [statement for helper in helpers for statement in _statements(helper.source)]
    imports = {text for node, text in (*borrowed, *own) if _is_import(node)}
    definitions = dict.fromkeys(text for node, text in borrowed if not _is_import(node))
    body = [text for node, text in own if not _is_import(node) and not _is_copy(node, text, definitions)]
    functions = [node.name for node, _ in own if isinstance(node, ast.FunctionDef)]
    if entry and len(functions) == 1 and entry not in _global_names(source)[1]:
        body.append(f"{entry} = {functions[0]}")  # no longer the only function, so it has to be named
    head = "\n".join(sorted(imports, key=lambda text: ("__future__" not in text, text[0] == "f", text)))
    return "\n\n\n".join(filter(None, [head, *definitions, *body])) + "\n"


def defines(source: str, name: str) -> bool:
    return name in _global_names(source)[1]


def _is_import(node: ast.stmt) -> bool:
    return isinstance(node, ast.Import | ast.ImportFrom)


def _is_copy(node: ast.stmt, text: str, definitions: dict[str, None]) -> bool:
    return isinstance(node, ast.FunctionDef | ast.ClassDef | ast.Assign) and text in definitions


def _statements(source: str) -> list[tuple[ast.stmt, str]]:
    """Imports are spelled in one way, so that copies can be told."""
    return [(node, ast.unparse(node) if _is_import(node) else text.strip()) for node, text in spans(source)]


def _global_names(source: str) -> tuple[set[str], set[str]]:
    """The module-level names that `source` reads, and those that it binds."""
    try:
        module = symtable.symtable(source, "<program>", "exec") if parse(source) else None
    except (SyntaxError, RecursionError):
        module = None
    if module is None:
        return set(), set()
    bound = {each.get_name() for each in module.get_symbols() if each.is_assigned() or each.is_imported()}
    scopes = [module]
    for scope in scopes:
        scopes += scope.get_children()
    symbols = [symbol for scope in scopes for symbol in scope.get_symbols()]
    return {each.get_name() for each in symbols if each.is_referenced() and each.is_global()}, bound
