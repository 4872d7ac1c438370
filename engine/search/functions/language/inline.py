"""Writes an expression as one Python expression, with no more brackets than it needs."""

import ast
import json
import math
import re
from functools import lru_cache

from engine.search.functions.language.expressions import MIRRORED, TRUE, Binder, Expr, free_variables
from engine.search.functions.language.primitives import PRIMITIVES
from engine.values import Json

FORM_TEMPLATES = {"if": "{1} if {0} else {2}", "and": "{0} and {1}", "or": "{0} or {1}"}
KEYED_TEMPLATES = {
    "sort_by": "sorted({source}, key={key})",
    "sort_down_by": "sorted({source}, key={key}, reverse=True)",
    "max_by": "max({source}, key={key})",
    "min_by": "min({source}, key={key})",
    "take_while": "list(takewhile({key}, {source}))",
}
# These read their argument once and to the end, so a generator serves as well as a list.
CONSUMERS = (
    "sum",
    "max",
    "min",
    "product",
    "sorted",
    "join",
    "variety",
    "sorted_set",
    "unique",
    "any",
    "all",
)
NEGATED = {
    "empty": "len({0}) > 0",
    "is_vowel": '{0} not in "aeiou"',
    "is_any_vowel": '{0}.lower() not in "aeiou"',
    "distinct": "len(set({0})) < len({0})",
    "palindrome": "{0} != {0}[::-1]",
    "ascending": "{0} != sorted({0})",
}
_SPEC = re.compile(r"[\w%/:.,' -]+")  # what can follow the colon in a field of an f-string


def literal(value: Json) -> str:
    if isinstance(value, list):
        return f"[{', '.join(map(literal, value))}]"
    if isinstance(value, dict):
        return "{" + ", ".join(f"{literal(key)}: {literal(item)}" for key, item in value.items()) + "}"
    if isinstance(value, str) and '"' not in value and "'" not in value:
        return f'"{repr(value)[1:-1]}"'
    return repr(value)


def _raw_literal(text: str) -> str:
    is_raw = "\\" in text and text.isprintable() and not text.endswith("\\")
    quote = next((quote for quote in "\"'" if quote not in text), "")
    return f"r{quote}{text}{quote}" if is_raw and quote else literal(text)


def inline(expr: Expr) -> str:
    if expr.op in KEYED_TEMPLATES:
        return _keyed(expr)
    if expr.op == "each":
        return f"[{_comprehension(expr)}]"
    if expr.op in ("text", "format"):
        return _text(expr.args if expr.op == "text" else (expr,))
    if expr.op in PRIMITIVES or expr.op in FORM_TEMPLATES:
        return _idiom(expr) or _fill(_template(expr.op), *map(inline, expr.args))
    args = [inline(arg) for arg in expr.args]
    match expr.op:
        case "const":
            return literal(expr.value)
        case "pattern":
            return _raw_literal(expr.text)
        case "var":
            return expr.text
        case "field":
            return _fill("{0}[{1}]", args[0], literal(expr.text))
        case "part":
            return _fill("{0}[{1}]", args[0], expr.text.partition("/")[0])
        case "list":
            return f"[{', '.join(args)}]"
        case "record":
            return (
                "{" + ", ".join(f"{literal(k)}: {arg}" for k, arg in zip(json.loads(expr.text), args)) + "}"
            )
    raise ValueError(f"{expr.op} needs a statement")


def loop_header(expr: Expr) -> str:
    """The `for ... in ...` of a comprehension or loop, or a loop's `while ...`."""
    if expr.op == "while":
        return f"while {inline(expr.args[0])}"
    binder = Binder.of(expr)
    used = set().union(*map(free_variables, expr.args[1:]))
    target = ", ".join(name if name in used else "_" for name in binder.items)
    source = _lazy(expr.args[0]) if expr.args[0].op == "unique" else inline(expr.args[0])
    if binder.counter not in used:
        if expr.args[0].op == "entries" and target.endswith(", _"):
            target, source = target.removesuffix(", _"), inline(expr.args[0].args[0])
        return f"for {target} in {_operand(source)}"
    if len(binder.items) > 1:
        target = f"({target})"
    elif target == "_" and expr.args[0].op == "var":
        return f"for {binder.counter} in range(len({source}))"
    return f"for {binder.counter}, {target} in enumerate({source})"


def _template(op: str) -> str:
    return FORM_TEMPLATES.get(op) or PRIMITIVES[op].template


def _idiom(expr: Expr) -> str | None:
    """The way that a person would write `expr`, where that is not its template."""
    first, last = expr.args[0], expr.args[-1]
    if expr.op == "decimal" and first.op == "const":
        return f'Decimal("{first.value}")'
    if expr.op == "pi" and first.text == repr(math.pi):
        return "math.pi"
    if expr.op == "hexadecimal" and first.op == "const" and first.value >= 0:
        return f"0x{first.value:02X}"
    if expr.op in ("larger", "smaller") and first.op == expr.op:
        return f"{inline(first)[:-1]}, {inline(last)})"
    if expr.op == "crc32" and first.op in ("encoded", "hex_bytes"):
        return f"zlib.crc32({inline(first)})"
    if expr.op in CONSUMERS:
        return _template(expr.op).format(_lazy(first), _fill("{0}.a", inline(last))[:-2])
    if expr.op == "first_or" and first.op == "each":
        return f"next(({_lazy(first)}), {inline(last)})"
    if expr.op in ("max_or", "min_or") and first.op == "each":
        return _template(expr.op).format(f"({_lazy(first)})", inline(last))
    if expr.op == "flatten" and first.op == "each":
        return f"[v {_clauses(first)} for v in {_operand(inline(first.args[1]))}]"
    if expr.op == "not" and first.op in NEGATED:
        return _fill(NEGATED[first.op], *map(inline, first.args))
    if expr.op in ("among", "not_among") and last.op == "const" and len(last.value) > 1:
        return _fill(_template(expr.op), inline(first), "a")[:-1] + f"({literal(last.value)[1:-1]})"
    if expr.op == "and" and (chained := _chained(first, last)):
        return chained
    if first.op == "digits" and expr.op == "length":
        return f"len(str(abs({inline(first.args[0])})))"
    if first.op == "each" and expr.op == "length":
        return f"sum(1 {_clauses(first._replace(args=(first.args[0], TRUE, first.args[2])))})"
    if first.op == "each" and expr.op == "dict" and first.args[1].op == "list":
        key, value = map(inline, first.args[1].args)
        return f"{{{_operand(key)}: {value} {_clauses(first)}}}"
    if first.op == "const" and last.op != "const" and expr.op in (*MIRRORED, "equal", "unequal"):
        return inline(Expr(MIRRORED.get(expr.op, expr.op), (last, first)))
    if expr.op in ("and", "or") and last.op == expr.op:
        return inline(Expr(expr.op, (Expr(expr.op, (first, last.args[0])), last.args[1])))
    if expr.op == "recent":
        source, index, width = expr.args
        return _fill("{0}[max(0, {1} - {2}):{1} + 1]", inline(source), inline(index), str(width.value - 1))
    return None


def _lazy(expr: Expr) -> str:
    """`expr` as the only argument of a call, without building a list that is read just once."""
    code = inline(expr)
    shape = (_shape(code) or "").removeprefix("Expression(body=")
    if shape.startswith("ListComp"):
        return code[1:-1]
    return code[5:-1] if shape.startswith("Call(func=Name(id='list'") else code


def _chained(first: Expr, second: Expr) -> str | None:
    """`low <= n < high`."""
    for lower, upper in ((first, second), (second, first)):
        if (
            lower.op in ("greater", "at_least")
            and upper.op in ("less", "at_most")
            and lower.args[0] == upper.args[0]
        ):
            signs = ["<" if test.op in ("greater", "less") else "<=" for test in (lower, upper)]
            parts = (lower.args[1], *upper.args)
            return _fill(f"{{0}} {signs[0]} {{1}} {signs[1]} {{2}}", *map(inline, parts))
    return None


def _clauses(expr: Expr) -> str:
    test = expr.args[2]
    return loop_header(expr) + ("" if test == TRUE else f" if {_operand(inline(test))}")


def _comprehension(expr: Expr) -> str:
    return f"{inline(expr.args[1])} {_clauses(expr)}"


def _keyed(expr: Expr) -> str:
    name = Binder.of(expr).items[0]
    body = inline(expr.args[1])
    key = next((f for f in ("len", "abs", "sum") if body == f"{f}({name})"), f"lambda {name}: {body}")
    return KEYED_TEMPLATES[expr.op].format(source=inline(expr.args[0]), key=key)


def _text(parts: tuple[Expr, ...]) -> str:
    """An f-string where Python 3.11 allows one, else a sum."""
    fields = [_field(part) for part in parts]
    if None not in fields and any(part.op in ("str", "format", "strftime", "const") for part in parts):
        return 'f"' + "".join(filter(None, fields)) + '"'
    terms = [
        _fill(_template("format"), *map(inline, part.args)) if part.op == "format" else inline(part)
        for part in parts
    ]
    return _fill(" + ".join(f"{{{position}}}" for position in range(len(terms))), *terms)


def misfits(text: Expr) -> list[Expr]:
    """The parts that keep `text` from being an f-string, until they have names."""
    parts = [part for part in text.args if part.op != "const" and _field(part) is None]
    return [part.args[0] if part.op in ("str", "format") else part for part in parts]


def _field(part: Expr) -> str | None:
    if part.op == "const":
        text = "".join('\\"' if char == '"' else repr(char)[1:-1] for char in part.value)
        return text.replace("{", "{{").replace("}", "}}")
    if part.op == "strftime" and part.args[0].op == "var" and _SPEC.fullmatch(part.args[1].text):
        return f"{{{part.args[0].text}:{part.args[1].text}}}"
    code = inline(part.args[0] if part.op in ("str", "format") else part)
    if any(mark in code for mark in ("'", "\\", "#", "{", "lambda")):
        return None
    spec = f":{part.args[1].value}" if part.op == "format" else ""
    return "{" + code.replace('"', "'") + spec + "}"


def _operand(code: str) -> str:
    return _fill("{0} or a", code).removesuffix(" or a")


def _fill(template: str, *args: str) -> str:
    """Puts `args` into `template`, bracketing those that would otherwise be read differently."""
    chosen = [arg if arg.isidentifier() else f"({arg})" for arg in args]
    meaning = _shape(template.format(*chosen))
    for position, arg in enumerate(args):
        trial = [*chosen[:position], arg, *chosen[position + 1 :]]
        if trial != chosen and _shape(template.format(*trial)) == meaning:
            chosen = trial
    return template.format(*chosen)


class _FlattenChains(ast.NodeTransformer):
    """Makes `(a and b) and c` the same tree as `a and b and c`."""

    def visit_BoolOp(self, node: ast.BoolOp) -> ast.BoolOp:
        self.generic_visit(node)
        first = node.values[0]
        if isinstance(first, ast.BoolOp) and type(first.op) is type(node.op):
            node.values[:1] = first.values
        return node


@lru_cache(maxsize=4096)
def _shape(code: str) -> str | None:
    try:
        return ast.dump(_FlattenChains().visit(ast.parse(code, mode="eval")))
    except SyntaxError:
        return None
