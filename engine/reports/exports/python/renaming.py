"""Giving a program's own function the original name and parameters, where that cannot change what it does.

The text is edited in place, so that comments and layout survive. The program is parsed, never run.
"""

import ast
from collections.abc import Iterable, Iterator

from engine.reports.exports.python.calling import Calling

_REFLECTIVE = {"locals", "vars", "globals", "eval", "exec", "dir"}


def mentions(nodes: Iterable[ast.AST]) -> Iterator[tuple[str, ast.AST]]:
    """Every use and every binding of a name."""
    for node in (inner for outer in nodes for inner in ast.walk(outer)):
        match node:
            case ast.Name(id=name) | ast.arg(arg=name) | ast.MatchMapping(rest=str(name)):
                yield name, node
            case ast.alias():
                yield node.asname or node.name.partition(".")[0], node
            case ast.Global() | ast.Nonlocal():
                yield from ((name, node) for name in node.names)
            case _ if isinstance(defined := getattr(node, "name", None), str):
                yield defined, node


def renamed(source: str, module: ast.Module, entry: str, calling: Calling) -> str | None:
    """None where it takes a wrapper to be sure."""
    found = [node for name, node in mentions([module]) if name == entry]
    function = found[0] if len(found) == 1 and found[0] in module.body else None
    lines = source.encode().splitlines(keepends=True)
    if not isinstance(function, ast.FunctionDef) or not _is_simple(function, lines) or calling.omissible:
        return None
    value = function.args.args[0].arg
    body = function.body[1:] if ast.get_docstring(function) is not None else function.body
    unpacking = _leading_unpacking(body, value, calling)
    rest = body[len(unpacking) :]
    uses = _uses(rest, value, calling)
    if not rest or not _is_safe(rest, value, uses, unpacking, calling):
        return None
    for node in sorted(uses, key=lambda node: -node.col_offset):
        line = lines[node.lineno - 1]
        lines[node.lineno - 1] = line[: node.col_offset] + uses[node].encode() + line[node.end_col_offset :]
    indent = lines[body[0].lineno - 1][: body[0].col_offset].decode()
    for statement in unpacking:
        lines[statement.lineno - 1] = b""
    before = function.body[0].end_lineno if body is not function.body else function.lineno
    lines[function.lineno - 1] = f"{calling.header}\n".encode()
    lines.insert(before or 0, "".join(f"{indent}{line}\n" for line in calling.conversions).encode())
    return b"".join(lines).decode()


def _is_simple(function: ast.FunctionDef, lines: list[bytes]) -> bool:
    """One plain parameter, a header of one line, and each statement of the body on lines of its own."""
    arguments = function.args
    ends = [function.lineno, *(statement.end_lineno for statement in function.body)]
    header = lines[function.lineno - 1].rstrip()
    return (
        len(arguments.args) == 1
        and sum(isinstance(node, ast.arg) for node in ast.walk(arguments)) == 1
        and not function.decorator_list
        and header.endswith(b":")
        and header.count(b"(") == header.count(b")")
        and all(statement.lineno != end for statement, end in zip(function.body, ends))
    )


def _parameter(node: ast.AST, value: str, calling: Calling) -> str | None:
    """The parameter that `node` reads out of the input, if it is no more than that."""
    keys: dict[object, str] = {
        calling.key(name) if calling.packing == "object" else index: name
        for index, name in enumerate(calling.passed)
    }
    match node:
        case ast.Name(id=name) if calling.packing == "whole" and name == value:
            return next(iter(calling.passed))
        case ast.Subscript(value=ast.Name(id=name), slice=ast.Constant(value=key), ctx=ast.Load()):
            return keys.get(key) if calling.packing != "whole" and name == value else None
    return None


def _leading_unpacking(body: list[ast.stmt], value: str, calling: Calling) -> dict[ast.stmt, list[str]]:
    """Opening statements such as `zone = x["zone"]`, which the parameters make needless."""
    found: dict[ast.stmt, list[str]] = {}
    for statement in body if calling.packing != "whole" else []:
        if not isinstance(statement, ast.Assign) or statement.end_lineno != statement.lineno:
            break
        targets = [getattr(node, "id", "") for node in _items(statement.targets[0])]
        if calling.packing == "array" and getattr(statement.value, "id", "") == value:
            read: list[str | None] = list(calling.passed)
        else:
            read = [_parameter(node, value, calling) for node in _items(statement.value)]
        lone = len(targets) == 1 and not (
            isinstance(statement.targets[0], ast.Name) and isinstance(statement.value, ast.Subscript)
        )
        if targets != read or value in targets or len(statement.targets) > 1 or lone:
            break
        found[statement] = targets
    return found


def _items(node: ast.expr) -> list[ast.expr]:
    return node.elts if isinstance(node, ast.Tuple) else [node]


def _uses(body: list[ast.stmt], value: str, calling: Calling) -> dict[ast.expr, str]:
    nodes = (node for statement in body for node in ast.walk(statement) if isinstance(node, ast.expr))
    return {node: name for node in nodes if (name := _parameter(node, value, calling))}


def _is_safe(
    body: list[ast.stmt],
    value: str,
    uses: dict[ast.expr, str],
    unpacking: dict[ast.stmt, list[str]],
    calling: Calling,
) -> bool:
    replaced = {inner for node in uses for inner in ast.walk(node)}
    others = [(name, node) for name, node in mentions(body) if node not in replaced]
    mentioned = {name for name, _ in others}
    rebound = {name for name, node in others if not isinstance(getattr(node, "ctx", None), ast.Load)}
    unpacked = {name for names in unpacking.values() for name in names}
    # Before Python 3.12, positions inside an f-string cannot be trusted.
    strings = (node for statement in body for node in ast.walk(statement) if isinstance(node, ast.JoinedStr))
    return not (
        mentioned & {value, *_REFLECTIVE}
        or mentioned & set(calling.parameters) - unpacked
        or rebound & {"getattr", *uses.values()}
        or any(node.lineno != node.end_lineno for node in uses)
        or any(inner in uses for string in strings for inner in ast.walk(string))
    )
