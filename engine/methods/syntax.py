"""Reads programs without running them."""

import ast
import warnings


def parse(source: str) -> ast.Module | None:
    """The program's syntax tree, or None if it has none."""
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # a stray backslash in a program is not ours to report
            return ast.parse(source)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None
