"""Small faults, planted in a function's source."""

import ast
import copy
import inspect
from collections.abc import Iterator
from pathlib import Path
from types import FunctionType

_STRICTNESS = {ast.Lt: ast.LtE, ast.LtE: ast.Lt, ast.Gt: ast.GtE, ast.GtE: ast.Gt}
_ROUNDINGS = {"ceil": "round({})", "floor": "round({})", "int": "round({})"}


class Subject:
    """A function as a standalone program. Of a wrapper, it is the library's function that changes."""

    def __init__(self, function: FunctionType) -> None:
        module = ast.parse(inspect.getsource(inspect.getmodule(function)))
        self._outer = self._changed = _definition(function)
        used = {node.id for node in ast.walk(self._outer) if isinstance(node, ast.Name)}
        self._heading = [
            ast.unparse(node) for node in module.body if _is_needed(node, used, function.__name__)
        ]
        for call in (node for node in ast.walk(self._outer) if isinstance(node, ast.Call)):
            if isinstance(called := _library_function(call, function), FunctionType):
                self._heading.append(
                    f"import sys\nglobals().update(vars(sys.modules[{called.__module__!r}]))"
                )
                self._changed, call.func = _definition(called), ast.Name(called.__name__)
        self._outer.name = "subject"

    def program(self, changed: ast.AST | None = None) -> str:
        wrapper = [] if self._changed is self._outer else [self._outer]
        return "\n\n".join([*self._heading, *map(ast.unparse, [changed or self._changed, *wrapper])])

    def mutants(self) -> Iterator[tuple[str, str]]:
        """Each kind of fault, with the program that has it."""
        for place, node in enumerate(ast.walk(self._changed)):
            for kind, new in _faults(node):
                tree = copy.deepcopy(self._changed)
                yield kind, self.program(_Replacing(list(ast.walk(tree))[place], new).visit(tree))


class _Replacing(ast.NodeTransformer):
    def __init__(self, old: ast.AST, new: ast.AST) -> None:
        self._old, self._new = old, new

    def visit(self, node: ast.AST) -> ast.AST:
        return self._new if node is self._old else self.generic_visit(node)


def _faults(node: ast.AST) -> Iterator[tuple[str, ast.AST]]:
    match node:
        case ast.If(test=test) | ast.IfExp(test=test):
            changed = copy.copy(node)
            changed.test = ast.Constant(False)
            yield from [("missing case", changed)] * ("isinstance" not in ast.unparse(test))
        case ast.BoolOp(op=op, values=values):
            for at in range(len(values)):
                rest = values[:at] + values[at + 1 :]
                yield "missing case", ast.BoolOp(op, rest) if len(rest) > 1 else rest[0]
        case ast.Compare(left=left, ops=ops, comparators=others):
            for at, op in enumerate(ops):
                if type(op) in _STRICTNESS:
                    yield (
                        "threshold",
                        ast.Compare(left, [*ops[:at], _STRICTNESS[type(op)](), *ops[at + 1 :]], others),
                    )
        case ast.Constant(value=int(number)) if type(number) is int and abs(number) > 2:
            yield from (("threshold", ast.Constant(number + step)) for step in (-1, 1))
        case ast.Constant(value=str(text)) if len(text) > 1:
            yield from (
                ("dropped character", ast.Constant(text[:at] + text[at + 1 :])) for at in (0, len(text) - 1)
            )
        case ast.Call(func=ast.Attribute(attr="replace", value=text)):
            yield "dropped character", text
        case ast.Call(func=ast.Name(id="round"), args=[number, *places]):
            scale = f"10 ** {ast.unparse(places[0])}" if places else "1"
            yield "rounding", _expression(f"(({ast.unparse(number)}) * {scale} + 0.5) // 1 / {scale}")
        case ast.Call(func=ast.Name(id=name) | ast.Attribute(attr=name), args=[number]) if name in _ROUNDINGS:
            yield "rounding", _expression(_ROUNDINGS[name].format(ast.unparse(number)))
        case ast.BinOp(op=ast.FloorDiv(), left=left, right=right):
            yield "rounding", _expression(f"int(({ast.unparse(left)}) / ({ast.unparse(right)}))")
            yield "rounding", _expression(f"round(({ast.unparse(left)}) / ({ast.unparse(right)}))")


def _expression(text: str) -> ast.expr:
    return ast.parse(text, mode="eval").body


def _definition(function: FunctionType) -> ast.FunctionDef:
    """Without docstring, decorators or hints."""
    # By the module's file, since a frozen module's functions have no source of their own.
    tree = ast.parse(Path(function.__globals__["__file__"]).read_text())
    named = [n for n in ast.walk(tree) if isinstance(n, ast.FunctionDef) and n.name == function.__name__]
    node = min(named, key=lambda each: abs(each.lineno - function.__code__.co_firstlineno))
    node.body = node.body[1:] if ast.get_docstring(node) else node.body
    node.returns, node.decorator_list = None, []
    for argument in node.args.args:
        argument.annotation = None
    return node


def _is_needed(node: ast.stmt, used: set[str], own: str) -> bool:
    if isinstance(node, ast.Import | ast.ImportFrom):
        return any(alias.name.partition(".")[0] in used for alias in node.names)
    return isinstance(node, ast.Assign) and ast.unparse(node.targets[0]) in used - {own}


def _library_function(call: ast.Call, caller: FunctionType) -> object:
    first, *rest = ast.unparse(call.func).split(".")
    found = caller.__globals__.get(first) if caller.__module__.endswith("standard_library") else None
    for name in rest:
        found = getattr(found, name, None)
    return found
