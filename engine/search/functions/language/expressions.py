"""Expression trees, and the cost that says which of two is simpler.

An expression's `op` is the name of a primitive, or one of these forms:

    const, var           `text` is the JSON of the value, or the name
    pattern              a regular expression or a date format, in `text`
    field, part          a key of a record, or "position/width" in a tuple
    if, and, or, raise   as in Python; `text` names the error
    list, record, text   built from their arguments; a record's `text` is the JSON of its keys
    each                 (source, body, test): a comprehension
    sort_by, sort_down_by, max_by, min_by, take_while    (source, body)
    fold, scan           (source, result, *starts, *updates): a loop; scan collects `result` at each step
    while                (test, result, *starts, *updates): a loop that runs as long as its test holds

The last four rows bind variables, which `text` lists (see Binder).
"""

import json
import math
from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import NamedTuple

from engine.search.functions.language.patterns import pattern_cost
from engine.search.functions.language.primitives import PRIMITIVES
from engine.values import Json

KEYED = ("sort_by", "sort_down_by", "max_by", "min_by", "take_while")
VARIABLES = ("var", "field", "part")
LOOPS = ("fold", "scan", "while")
BINDING = ("each", *KEYED, *LOOPS)
FORM_COSTS = {
    "var": 1,
    "field": 0,
    "part": 0,
    "if": 1,
    "and": 1,
    "or": 1,
    "raise": 2,
    "list": 1,
    "record": 1,
    "text": 1,
    "each": 0,
    "fold": 2,
    "scan": 2,
    "while": 2,
    "pattern": 0,
    **dict.fromkeys(KEYED, 2),
}
BITS_PER_COST = 2.3  # the number of distinct programs grows about fivefold with each unit of cost
FAMILIAR = (365, 1024, 3600, 86400, 1024**2)  # units, which are as likely as a round number
MIRRORED = {"less": "greater", "greater": "less", "at_most": "at_least", "at_least": "at_most"}
# A further threshold on the same number, or labelled number in the same text, costs only its constant.
PARALLEL = {**dict.fromkeys(MIRRORED, "threshold"), "matched_number": "label"}
OPPOSITES = {
    "equal": "unequal",
    "less": "at_least",
    "greater": "at_most",
    "multiple": "not_multiple",
    "contains": "lacks",
    "missing": "present",
    "among": "not_among",
}
OPPOSITES |= {second: first for first, second in OPPOSITES.items()}


_parsed = lru_cache(maxsize=4096)(json.loads)
_scalar_text = lru_cache(maxsize=4096, typed=True)(json.dumps)


class Expr(NamedTuple):
    op: str
    args: tuple["Expr", ...] = ()
    text: str = ""

    @property
    def value(self) -> Json:
        """A constant's value."""
        return _parsed(self.text)


class Binder(NamedTuple):
    """The variables of a comprehension or loop."""

    items: tuple[str, ...]  # several if each item is unpacked
    counter: str = ""  # holds the position
    state: tuple[str, ...] = ()

    @property
    def text(self) -> str:
        return "|".join((",".join(self.items), self.counter, ",".join(self.state)))

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(filter(None, (*self.items, self.counter, *self.state)))

    @staticmethod
    def of(expr: Expr) -> "Binder":
        items, index, state = expr.text.split("|")
        return Binder(tuple(items.split(",")), index, tuple(filter(None, state.split(","))))


def const(value: Json) -> Expr:
    return Expr("const", (), json.dumps(value) if isinstance(value, list | dict) else _scalar_text(value))


def pattern(text: str) -> Expr:
    return Expr("pattern", text=text)


def var(name: str) -> Expr:
    return Expr("var", text=name)


def call(op: str, *args: Expr) -> Expr:
    return Expr(op, args)


INPUT = var("x")
TRUE = const(True)


def negation(test: Expr) -> Expr:
    if test.op in OPPOSITES:
        return test._replace(op=OPPOSITES[test.op])
    if test.op in ("and", "or"):
        return call("or" if test.op == "and" else "and", *map(negation, test.args))
    if test.op in ("any", "all") and (each := test.args[0]).op == "each":
        source, body, keep = each.args
        return call("any" if test.op == "all" else "all", each._replace(args=(source, negation(body), keep)))
    return test.args[0] if test.op == "not" else call("not", test)


def terms_of(test: Expr) -> list[Expr]:
    """What the `and` and `or` at the top of `test` join."""
    return [term for arg in test.args for term in terms_of(arg)] if test.op in ("and", "or") else [test]


@lru_cache(maxsize=4096, typed=True)
def significant_digits(number: float) -> int:
    text = f"{number:.12g}" if isinstance(number, float) else str(number)
    return len(text.partition("e")[0].replace(".", "").strip("-0"))


def literal_cost(value: Json) -> int:
    if isinstance(value, dict):
        return 1 + sum(map(literal_cost, value.values()))
    if isinstance(value, list):
        return 1 + sum(map(literal_cost, value))
    if isinstance(value, str):
        return 1 + min(len(value) // 2, 2 + len(value) // 8)
    if value is None or value in (0, 1, 2):
        return 1
    if value in FAMILIAR:
        return 3
    if type(value) is int and value >= 255 and 1 in (value.bit_count(), (value + 1).bit_count()):
        return 4  # a power of two, or a mask
    return 2 if value in (-1, 3, 4, 5, 10, 100, 0.5, math.pi) else 2 + significant_digits(value)


@lru_cache(maxsize=32768)
def cost(expr: Expr) -> int:
    """The description length of `expr`. A repeat of a large part is cheap: it becomes a variable."""
    seen: set[Expr] = set()
    subjects: set[tuple[str, Expr]] = set()

    def measure(node: Expr) -> int:
        if node.op == "const":
            return literal_cost(node.value)
        if node.op == "pattern":
            return pattern_cost(node.text)
        if node.op in VARIABLES:
            return 1 if not node.args else measure(node.args[0])
        if node in seen:
            return 2
        seen.add(node)
        own = FORM_COSTS[node.op] if node.op in FORM_COSTS else PRIMITIVES[node.op].cost
        if node.op == "not" or _is_plain_test(node):
            own = 0
        if node.op in PARALLEL and node.args[1].op in ("const", "pattern"):
            subject = (PARALLEL[node.op], node.args[0])
            if subject in subjects:
                return measure(node.args[1])
            subjects.add(subject)
        if node.op in ("equal", "unequal") and node.args[1].op == "const" and node.args[1].text[0] == '"':
            return own + measure(node.args[0]) + min(2, measure(node.args[1]))  # a text seen in the input
        return own + sum(measure(arg) for arg in node.args if not (node.op == "each" and arg == TRUE))

    return measure(expr)


def is_plain(expr: Expr) -> bool:
    """A variable, or the length of one."""
    return (expr.args[0] if expr.op == "length" else expr).op in VARIABLES


def _is_plain_test(expr: Expr) -> bool:
    """A variable against a constant: by far the commonest test in real code."""
    is_comparison = expr.op in ("equal", "unequal", "less", "at_most", "greater", "at_least")
    return is_comparison and is_plain(expr.args[0]) and expr.args[1].op == "const"


def walk(expr: Expr) -> Iterator[Expr]:
    """Every node, parents first and from left to right."""
    waiting = [expr]
    while waiting:
        yield (node := waiting.pop())
        waiting += node.args[::-1]


def rewrite(expr: Expr, change: Callable[[Expr], Expr]) -> Expr:
    """`expr` with `change` applied to every node, leaves first."""
    return change(expr._replace(args=tuple(rewrite(arg, change) for arg in expr.args)))


def substitute(expr: Expr, old: Expr, new: Expr) -> Expr:
    if expr == old:
        return new
    return expr._replace(args=tuple(substitute(arg, old, new) for arg in expr.args))


def free_variables(expr: Expr) -> set[str]:
    if expr.op == "var":
        return {expr.text}
    inner = [free_variables(arg) for arg in expr.args]
    if expr.op == "while":
        return set().union(*inner) - set(Binder.of(expr).names)
    if expr.op in BINDING:
        return inner[0] | (set().union(*inner[1:]) - set(Binder.of(expr).names))
    return set().union(*inner)


def to_json(expr: Expr) -> Json:
    return [expr.op, expr.text, *map(to_json, expr.args)]


def from_json(data: Json) -> Expr | None:
    """The expression that `to_json` wrote; None for anything else, such as another version's recipe."""
    match data:
        case [str(op), str(text), *rest] if op == "const" or op in FORM_COSTS or op in PRIMITIVES:
            args = tuple(arg for arg in map(from_json, rest) if arg is not None)
            return Expr(op, args, text) if len(args) == len(rest) else None
    return None
