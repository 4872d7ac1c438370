"""Runs one cell of a session, after silently running the earlier ones again to rebuild their state.

This runs in the sandbox, on whatever Python is there, and may import the standard library alone.
"""

from __future__ import annotations

import ast
import contextlib
import copy
import dis
import io
import linecache
import signal
import time
import traceback
from collections.abc import Iterator
from types import CodeType, ModuleType
from typing import Any, NamedTuple

LONGEST_LITERAL = 2000  # characters; a larger value is better written as the code that computed it
FRAMES_SHOWN = 5


class NotStandalone(Exception):
    pass


class Silence(io.TextIOBase):
    def write(self, text: str) -> int:
        return len(text)


class Statement(NamedTuple):
    order: int
    text: str
    read: dict[str, Statement]  # where the names that it used came from, which may since have been rebound


class State:
    def __init__(self) -> None:
        self.variables: dict[str, Any] = {"__name__": "__main__"}
        self.given: dict[str, Any] = {}
        self.origins: dict[str, Statement] = {}  # by name, the statement that bound it last
        self.count = 0

    def offer(self, name: str, value: Any) -> None:
        """A fresh copy, which mends one that a cell has changed in place. A name that was rebound is left."""
        if self.variables.get(name) is self.given.get(name):
            self.variables[name] = self.given[name] = copy.deepcopy(value)

    def run(self, code: str, file: str) -> Any:
        """Returns the value of the last statement, if that is an expression."""
        lines = code.splitlines(True)
        linecache.cache[file] = (len(code), None, lines, file)
        value = None
        for node in ast.parse(code, file).body:
            if isinstance(node, ast.Expr):
                value = eval(
                    compile(ast.Expression(node.value), file, "eval", dont_inherit=True), self.variables
                )
                continue
            value, before = None, dict(self.variables)
            exec(compile(ast.Module([node], []), file, "exec", dont_inherit=True), self.variables)
            text, self.count = _text(node, code, lines), self.count + 1
            used = [] if isinstance(node, (ast.FunctionDef, ast.ClassDef)) else _names_read(text)
            statement = Statement(self.count, text, {n: self.origins[n] for n in used if n in self.origins})
            for name, bound in self.variables.items():
                if name not in before or before[name] is not bound:
                    self.origins[name] = statement
        return value

    def program(self, entry: str) -> str:
        """The function `entry`, after all that it uses."""
        if not callable(self.variables.get(entry)):
            raise NotStandalone(f"the session has no function `{entry}` yet")
        parts = [text for _, text in sorted(set(self._definitions(entry, set())))]
        imports = [part for part in parts if part.startswith(("import ", "from "))]
        rest = [part for part in parts if part not in imports]
        return "\n\n\n".join(filter(None, ["\n".join(imports), *rest])) + "\n"

    def _definitions(self, name: str, seen: set[str | int]) -> Iterator[tuple[float, str]]:
        """Each with its place in the order of the session."""
        if name in seen or name not in self.variables or name.startswith("__"):
            return
        seen.add(name)
        value = self.variables[name]
        if name in self.given and value is self.given[name]:
            raise NotStandalone(f"the program uses `{name}`, which it will not have when it is judged")
        origin = self.origins.get(name)
        if (literal := _literal(value)) and (len(literal) <= LONGEST_LITERAL or origin is None):
            yield origin.order + 0.5 if origin else 0, f"{name} = {literal}"
        elif origin:
            yield from self._with_its_needs(origin, seen)

    def _with_its_needs(self, statement: Statement, seen: set[str | int]) -> Iterator[tuple[float, str]]:
        if statement.order in seen:
            return
        seen.add(statement.order)
        yield statement.order, statement.text
        for name in _names_read(statement.text):
            yield from self._definitions(name, seen)
            if name in statement.read and statement.read[name] is not self.origins[name]:
                yield from self._with_its_needs(statement.read[name], seen)


def step(cells: list[tuple[str, int]], given: dict[str, Any]) -> dict[str, Any]:
    """Each cell is its code, and how many examples were known then. The last is the new one."""
    state = State()
    for number, (code, known) in enumerate(cells[:-1]):
        _offer_puzzle(state, given, known)
        with _unnoticed(), contextlib.suppress(BaseException):
            state.run(code, f"cell{number}")
    code, known = cells[-1]
    _offer_puzzle(state, given, known)
    value, error, started = None, "", time.process_time()
    try:
        with _time_limit(given["seconds"]):
            value = _result(state, state.run(code, f"cell{len(cells) - 1}"), given["want"])
    except SystemExit as ending:
        error = f"SystemExit: {ending.code}" if ending.code else ""
    except NotStandalone as problem:
        error = f"Not checked: {problem}."
    except Exception as problem:
        error = _describe(problem)
    return {"value": value, "error": error, "seconds": time.process_time() - started}


def _offer_puzzle(state: State, given: dict[str, Any], known: int) -> None:
    state.offer("examples", [tuple(pair) for pair in given["examples"][:known]])
    state.offer("test_inputs", given["test_inputs"])


def _result(state: State, value: Any, want: str) -> Any:
    if want == "value":
        return list(value) if isinstance(value, Iterator) else value
    if want != "print":
        return state.program(want)
    if value is not None:
        print(repr(value))
    return None


@contextlib.contextmanager
def _unnoticed() -> Iterator[None]:
    sleep, time.sleep = time.sleep, lambda seconds: None
    try:
        with contextlib.redirect_stdout(Silence()), contextlib.redirect_stderr(Silence()):
            yield
    finally:
        time.sleep = sleep


@contextlib.contextmanager
def _time_limit(seconds: float) -> Iterator[None]:
    """The sandbox's own timer, which kills. It was set long enough for the earlier cells too."""
    left, _ = signal.setitimer(signal.ITIMER_PROF, seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_PROF, left)


def _describe(error: Exception) -> str:
    frames = [frame for frame in traceback.extract_tb(error.__traceback__) if frame.filename[:4] == "cell"]
    places = traceback.format_list(frames[-FRAMES_SHOWN:])
    return "".join([*places, *traceback.format_exception_only(type(error), error)]).rstrip()


def _text(node: ast.stmt, code: str, lines: list[str]) -> str:
    decorators = getattr(node, "decorator_list", [])
    above = lines[decorators[0].lineno - 1 : node.lineno - 1] if decorators else []
    return "".join(above) + (ast.get_source_segment(code, node) or "")


def _names_read(text: str) -> list[str]:
    scopes, names = [compile(text, "statement", "exec", dont_inherit=True)], []
    for scope in scopes:
        scopes += [each for each in scope.co_consts if isinstance(each, CodeType)]
        names += [
            op.argval for op in dis.get_instructions(scope) if op.opname in ("LOAD_GLOBAL", "LOAD_NAME")
        ]
    return names


def _literal(value: Any) -> str:
    """Python for plain data as it stands, whatever cells built it; else empty."""
    if callable(value) or isinstance(value, ModuleType):
        return ""
    try:
        return repr(value) if ast.literal_eval(repr(value)) == value else ""
    except (ValueError, SyntaxError, TypeError, RecursionError):
        return ""
