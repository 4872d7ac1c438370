"""A program's top-level statements: what each defines and uses, and which only show the program off."""

import ast

from engine.syntax import spans

_DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
_IMPORTS = (ast.Import, ast.ImportFrom)


def statements(source: str) -> list[tuple[ast.stmt, str]]:
    """Each with its text and the comments above it. There are none if `source` does not parse."""
    return [(node, text.strip("\n")) for node, text in spans(source)]


def bound_names(node: ast.stmt) -> set[str]:
    if isinstance(node, _DEFINITIONS):
        return {node.name}
    if isinstance(node, _IMPORTS):
        return {(alias.asname or alias.name).partition(".")[0] for alias in node.names}
    return _names(node, ast.Store) if isinstance(node, ast.Assign | ast.AnnAssign) else set()


def free_names(node: ast.stmt) -> set[str]:
    """The names that a statement takes from the module."""
    if not isinstance(node, _DEFINITIONS):
        return _names(node, ast.Load)
    parameters = {each.arg for each in ast.walk(node) if isinstance(each, ast.arg)}
    shared = {name for each in ast.walk(node) if isinstance(each, ast.Global) for name in each.names}
    defaults = {
        name for each in ast.walk(node) if isinstance(each, ast.arguments) for name in _names(each, ast.Load)
    }
    return (_names(node, ast.Load) - parameters - _names(node, ast.Store)) | shared | defaults


def without_demonstrations(source: str, entry: str) -> str:
    """Example calls after the function would run at every load, and may fail or print."""
    parts = spans(source)
    if all(isinstance(node, _DEFINITIONS + _IMPORTS) for node, _ in parts):
        return source
    needed = _reachable([node for node, _ in parts], entry)
    kept, results, defined = [], {entry, "print", "input", "__name__"}, False
    for node, text in parts:
        touched = _names(node, ast.Load) | _names(node, ast.Store)
        if isinstance(node, _DEFINITIONS + _IMPORTS) or entry in bound_names(node):
            keep = True
        elif isinstance(node, ast.Assert) or (
            _names(node, ast.Load) & results and not bound_names(node) & needed
        ):
            keep = False
            results |= _names(node, ast.Store) - needed
        else:
            keep = not defined or bool(_set_up(node, touched) & needed) or "setrecursionlimit" in text
        defined = defined or entry in bound_names(node)
        if keep:
            kept.append(text)
    return source if len(kept) == len(parts) else "\n".join(kept)


def _set_up(node: ast.stmt, touched: set[str]) -> set[str]:
    """The names whose values a statement may prepare."""
    plain = isinstance(node, ast.Assign) and all(isinstance(each, ast.Name) for each in node.targets)
    return bound_names(node) if plain else touched


def _reachable(nodes: list[ast.stmt], entry: str) -> set[str]:
    uses: dict[str, set[str]] = {}
    for node in nodes:
        for name in bound_names(node):
            uses.setdefault(name, set()).update(free_names(node))
    reached = [entry]
    for name in reached:  # which grows as it is read
        reached += uses.pop(name, ())
    defined = {name for node in nodes for name in bound_names(node) | _stored(node)}
    return set(reached) & defined


def _stored(node: ast.stmt) -> set[str]:
    return set() if isinstance(node, _DEFINITIONS) else _names(node, ast.Store)


def _names(node: ast.AST, context: type[ast.expr_context]) -> set[str]:
    return {
        each.id for each in ast.walk(node) if isinstance(each, ast.Name) and isinstance(each.ctx, context)
    }
