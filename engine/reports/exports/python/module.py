"""A program as one module, which defines both the user's function and the entry that the sandbox calls."""

import ast
import symtable
import warnings

from engine.reports.exports.python.calling import PLAIN, Calling
from engine.reports.exports.python.renaming import mentions, renamed
from engine.reports.exports.templating import template

_ISOLATED = "_program"


def parsed(program: str) -> ast.Module | None:
    try:
        global_names(program)  # finds errors that parsing does not
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(program)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None


def global_names(program: str) -> set[str]:
    """Those that the program defines or uses at the top level, builtins included."""
    with warnings.catch_warnings(action="ignore"):
        tables = [symtable.symtable(program, "program", "exec")]
    names = set(tables[0].get_identifiers())
    for table in tables:
        names |= {symbol.get_name() for symbol in table.get_symbols() if symbol.is_global()}
        tables += table.get_children()
    return names


def module_text(program: str, tree: ast.Module, entry: str, call: Calling | None) -> str:
    """The program itself renamed; else wrapped; and if their names clash, in a namespace of its own."""
    defined = _defined(tree, entry)
    alias = [] if defined == entry else [f"{entry} = {defined}"]
    if call is None:
        return _joined(program, *alias)
    helper = [template("plain.py.jinja").render()] if call.needs_helper else []
    also = call.name != entry  # an original of the entry's name keeps its own parameters
    clash = global_names(program) & ({call.name, PLAIN, entry} - {defined})
    if not clash and (text := renamed(program, tree, defined, call)):
        return _joined(text, *[_entry(call, entry)] * also, *helper)
    if not clash and also and defined not in (call.name, *call.parameters):
        return _joined(program, *alias, _wrapper(call, defined), *helper)
    return _joined(
        _isolated(program, defined), *[f"{entry} = {_ISOLATED}"] * also, _wrapper(call, _ISOLATED), *helper
    )


def _defined(tree: ast.Module, entry: str) -> str:
    """As in the sandbox, a program's only function will do under another name."""
    functions = {node.name for node in tree.body if isinstance(node, ast.FunctionDef)}
    others = [node for node in tree.body if not isinstance(node, ast.FunctionDef)]
    defined = entry in functions or any(name == entry for name, _ in mentions(others))
    return functions.pop() if len(functions) == 1 and not defined else entry


def _entry(call: Calling, entry: str) -> str:
    value = "value" if call.name == "x" else "x"
    copy = [f"{value} = {{**{value}}}"] if call.packing == "object" and "/" in call.written else []
    header = [f"def {entry}({value}):", '"""The same, for an input given as one JSON value."""']
    return "\n    ".join([*header, *copy, f"return {call.name}({call.unpacked(value)})"])


def _wrapper(call: Calling, function: str) -> str:
    return "\n    ".join([call.header, *call.conversions, f"return {function}({call.packed})"])


def _isolated(program: str, function: str) -> str:
    readable = "'''" not in program and program.replace("\n", "").replace("\t", "").isprintable()
    source = f"r'''\n{program.rstrip()}\n'''" if readable else repr(program)
    return (
        "# The program has its own use for a name below, so it runs in a namespace of its own.\n"
        f"_SOURCE = {source}\n"
        '_names = {"__name__": __name__}\n'
        "exec(_SOURCE, _names)\n"
        f'{_ISOLATED} = _names["{function}"]'
    )


def _joined(*parts: str) -> str:
    return "\n\n\n".join(part.rstrip() for part in parts) + "\n"
