"""Reads programs without running them."""

import ast
import warnings


def parse(source: str) -> ast.Module | None:
    """The program's syntax tree, or None if it has none."""
    try:
        with warnings.catch_warnings(action="ignore"):  # a stray backslash in a program is not ours to report
            return ast.parse(source)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None


def spans(source: str) -> list[tuple[ast.stmt, str]]:
    """Each top-level statement as it was written, with the blank lines, comments and decorators above it."""
    source = source.replace("\r\n", "\n").replace("\r", "\n")
    tree, lines = parse(source), source.split("\n")
    body = tree.body if tree else []
    found, done = [], 0
    for place, node in enumerate(body):
        end = node.end_lineno or node.lineno
        shares_line = node.lineno <= done or any(after.lineno <= end for after in body[place + 1 : place + 2])
        text = ast.get_source_segment(source, node) if shares_line else "\n".join(lines[done:end])
        found.append((node, text or ""))
        done = end
    return found


def constants(tree: ast.AST) -> list[int | float | str]:
    """The numbers and texts that a program computes with, which leaves out its docstrings."""
    remarks = {id(node.value) for node in ast.walk(tree) if isinstance(node, ast.Expr)}
    values = [n.value for n in ast.walk(tree) if isinstance(n, ast.Constant) and id(n) not in remarks]
    return [value for value in values if isinstance(value, int | float | str) and type(value) is not bool]
