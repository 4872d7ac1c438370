"""Reads a simple Python function as an expression, without running it.

An operation is recognised by its primitive's own template. The reading is a guess, since `+` may add numbers
or join lists, and names may be redefined. So check it against what the function is known to return.
"""

import ast
import json
from collections.abc import Iterator
from functools import cache

from engine.search.functions.language.expressions import INPUT, TRUE, Binder, Expr, call, const, var
from engine.search.functions.language.names import fresh_name
from engine.search.functions.language.primitives import PRIMITIVES
from engine.syntax import parse

MAX_NODES = 600  # of the source; variables and branches make the expression larger still
MAX_VISITS = 5000
# The enumerator has these for short arguments only, and `+` and `*` are read as arithmetic.
UNREAD = ("chain", "repeat", "same_label", "merged", "lookup", "at", "raised", "empty", "parse", "tuple")

Names = dict[str, Expr]


class _Unreadable(Exception):
    """The source uses something that the language lacks."""


def read_program(source: str, entry: str) -> Expr | None:
    module = parse(source)
    if module is None or sum(1 for _ in ast.walk(module)) > MAX_NODES:
        return None
    reader, names = _Reader(), Names()
    try:
        for node in module.body:
            match node:
                case ast.Assign([ast.Name(name)], value):
                    names[name] = reader.value(value, names)
                case ast.FunctionDef(name, ast.arguments(args=[parameter])) if name == entry:
                    program = reader.block(node.body, names | {parameter.arg: INPUT})
                    return program if _size(program, MAX_VISITS) < MAX_VISITS else None
    except (_Unreadable, RecursionError):
        return None
    return None


def _size(expr: Expr, limit: int) -> int:
    """The number of nodes, up to `limit`. A variable that is used twice doubles it, line after line."""
    waiting, count = [expr], 0
    while waiting and count < limit:
        waiting += waiting.pop().args
        count += 1
    return count


@cache
def _templates() -> list[tuple[str, ast.expr]]:
    """The most specific first, so that `n % 4 == 0` is one test and not a remainder compared with zero."""
    trees = [
        (name, ast.parse(each.template.format(*(f"_{n}" for n in range(each.arity))), mode="eval").body)
        for name, each in PRIMITIVES.items()
        if name not in UNREAD
    ]
    return sorted(trees, key=lambda pair: -len(ast.dump(pair[1])))


def _match(template: object, node: object, found: dict[str, ast.expr]) -> bool:
    if isinstance(template, ast.Name) and template.id[1:].isdigit() and isinstance(node, ast.expr):
        is_value = not isinstance(node, ast.Slice | ast.Starred)
        return is_value and ast.dump(found.setdefault(template.id, node)) == ast.dump(node)
    if isinstance(template, list) and isinstance(node, list):
        return len(template) == len(node) and all(_match(a, b, found) for a, b in zip(template, node))
    if type(template) is not type(node):
        return False
    if isinstance(template, ast.AST):
        return all(_match(value, getattr(node, name), found) for name, value in ast.iter_fields(template))
    return template == node


class _Reader:
    def __init__(self) -> None:
        self._visits = 0
        self._bound: set[str] = {"start"}

    def block(self, statements: list[ast.stmt], names: Names) -> Expr:
        """What the function returns, if it goes on with `statements`."""
        if not statements:
            return const(None)
        first, *rest = statements
        match first:
            case ast.Return(value):
                return self.value(value, names) if value else const(None)
            case ast.Raise(ast.Name(error) | ast.Call(ast.Name(error))):
                return Expr("raise", text=error)
            case ast.If(test, body, orelse):
                branches = (self.block([*side, *rest], names) for side in (body, orelse))
                return call("if", self.value(test, names), *branches)
            case ast.Assign([target], value) | ast.AnnAssign(target, _, ast.expr() as value):
                return self.block(rest, names | dict(self._assigned(target, value, names)))
            case ast.AugAssign(ast.Name(name), op, value):
                updated = ast.BinOp(ast.Name(name, ast.Load()), op, value)
                return self.block(rest, names | {name: self.value(updated, names)})
            case ast.Expr(ast.Constant()) | ast.Pass() | ast.Import() | ast.ImportFrom():
                return self.block(rest, names)
        raise _Unreadable

    def _assigned(self, target: ast.expr, value: ast.expr, names: Names) -> Iterator[tuple[str, Expr]]:
        match target, value:
            case ast.Name(name), _:
                yield name, self.value(value, names)
            case ast.Tuple(targets), ast.Tuple(values) if len(targets) == len(values):
                for pair in zip(targets, values):
                    yield from self._assigned(*pair, names)
            case ast.Tuple(targets), _ if all(isinstance(each, ast.Name) for each in targets):
                whole = self.value(value, names)
                for position, each in enumerate(targets):
                    yield ast.unparse(each), Expr("part", (whole,), f"{position}/{len(targets)}")
            case _:
                raise _Unreadable

    def value(self, node: ast.expr, names: Names) -> Expr:
        self._visits += 1
        if self._visits > MAX_VISITS:
            raise _Unreadable
        return _literal(node) or self._form(node, names) or self._operation(node, names)

    def _form(self, node: ast.expr, names: Names) -> Expr | None:
        def read(*nodes: ast.expr) -> list[Expr]:
            return [self.value(each, names) for each in nodes]

        match node:
            case ast.Name(name) if name in names:
                return names[name]
            case ast.IfExp(test, body, orelse):
                return call("if", *read(test, body, orelse))
            case ast.BoolOp(op, [*earlier, last]):
                first = earlier[0] if len(earlier) == 1 else ast.BoolOp(op, earlier)
                return call("and" if isinstance(op, ast.And) else "or", *read(first, last))
            case ast.Compare(left, [op, _, *_] as ops, [middle, *others]):
                return call(
                    "and", *read(ast.Compare(left, [op], [middle]), ast.Compare(middle, ops[1:], others))
                )
            case ast.Compare(
                left, [ast.In() | ast.NotIn() as op], [ast.Tuple() | ast.List() | ast.Set() as items]
            ):
                return call("among" if isinstance(op, ast.In) else "not_among", *read(left, items))
            case ast.Subscript(whole, ast.Constant(str(key))):
                return Expr("field", tuple(read(whole)), key)
            case ast.List(items) | ast.Tuple(items):
                return call("list", *read(*items))
            case ast.JoinedStr(parts):
                return call("text", *read(*parts))
            case ast.FormattedValue(value, -1, None):
                return call("str", *read(value))
            case ast.FormattedValue(value, -1, ast.JoinedStr([ast.Constant() as spec])):
                return call("format", *read(value, spec))
            case ast.ListComp(body, [loop]) | ast.GeneratorExp(body, [loop]):
                return self._comprehension(body, loop, names)
        return None

    def _comprehension(self, body: ast.expr, loop: ast.comprehension, names: Names) -> Expr:
        targets = loop.target.elts if isinstance(loop.target, ast.Tuple) else [loop.target]
        items = {ast.unparse(target): self._bind(ast.unparse(target)) for target in targets}
        inner = names | {name: var(own) for name, own in items.items()}
        if len(loop.ifs) > 1:
            raise _Unreadable
        test = self.value(loop.ifs[0], inner) if loop.ifs else TRUE
        binder = Binder(tuple(items.values()), self._bind("i"))
        return Expr("each", (self.value(loop.iter, names), self.value(body, inner), test), binder.text)

    def _bind(self, wish: str) -> str:
        self._bound.add(name := fresh_name(wish, self._bound))
        return name

    def _operation(self, node: ast.expr, names: Names) -> Expr:
        for name, template in _templates():
            if _match(template, node, found := dict[str, ast.expr]()):
                return call(name, *(self.value(found[slot], names) for slot in sorted(found)))
        raise _Unreadable


def _literal(node: ast.expr) -> Expr | None:
    try:
        value = ast.literal_eval(node)
        value = (
            sorted(value) if isinstance(value, set) else list(value) if isinstance(value, tuple) else value
        )
        return const(value) if json.loads(json.dumps(value, allow_nan=False)) == value else None
    except (ValueError, TypeError):
        return None
