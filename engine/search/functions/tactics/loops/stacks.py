"""Loops over a sequence with a stack: items that cancel the one on top, and operators that combine two."""

from collections.abc import Iterator
from itertools import product

from engine.search.functions.attempt import Attempt
from engine.search.functions.bank import Entry
from engine.search.functions.language.expressions import Binder, Expr, call, const, negation, var
from engine.search.functions.language.primitives import ERRORS, PRIMITIVES
from engine.search.functions.tactics.loops.shapes import (
    NO_ITEMS,
    ZERO,
    arguments,
    is_due,
    loop,
    promising,
)
from engine.values import Json

STACK, ITEM = var("stack"), var("item")
TOP, BELOW = call("last", STACK), call("at", STACK, const(-2))
FILLED = negation(call("empty", STACK))
BRACKETS = ("()", "[]", "{}", "<>")
MAX_SYMBOLS = 4  # in an alphabet so small, any two may be a pair
MAX_OPERATORS = 4
OPERATIONS = ("add", "subtract", "multiply", "floor_divide", "divide", "larger", "smaller")
USUAL = {"+": ("add",), "-": ("subtract",), "*": ("multiply",), "/": ("floor_divide", "divide")}
TRIAL_ROWS = 12


def _run(op: str, source: Expr, result: Expr, update: Expr) -> Expr:
    return loop(op, source, Binder((ITEM.text,)), result, {STACK: (NO_ITEMS, update)})


def nesting(attempt: Attempt) -> Iterator[Expr]:
    """Whether the brackets in a text match, which do not, or how deep they go."""
    texts = arguments(attempt, "str")[:2] if attempt.depth <= 1 or attempt.space.nesting == 1 else []
    for leaf in texts:
        symbols = set("".join(attempt.goal.pick(leaf.values)))
        present = [pair for pair in BRACKETS if set(pair) <= symbols]
        usual = dict.fromkeys(("".join(present[:1]), "".join(present[:3]), "".join(present)))
        for pairs in (
            (*map(const, usual), *(other.expr for other in texts if other != leaf)) if present else ()
        ):
            left, depths = call("unmatched", leaf.expr, pairs), call("depths", leaf.expr, pairs)
            is_matched = call("empty", left)
            readings = {
                "bool": [is_matched, call("and", call("is_subset", leaf.expr, pairs), is_matched)],
                "int": [call("length", left), call("max_or", depths, ZERO)],
                "str": [left],
                "[int]": [depths],
            }
            yield from promising(attempt, readings.get(attempt.goal.kind, ()))


def cancelling(attempt: Attempt) -> Iterator[Expr]:
    """Neighbours that undo each other, or a symbol that rubs out the last."""
    for leaf in arguments(attempt, "str", "[int]", "[str]")[:1] if is_due(attempt) else ():
        programs = (
            program
            for source, update in _cancellations(leaf, attempt.goal.pick(leaf.values))
            for program in _readings(attempt.goal.kind, source, update)
        )
        yield from promising(attempt, programs)


def _cancellations(leaf: Entry, sequences: list[Json]) -> Iterator[tuple[Expr, Expr]]:
    def popping(test: Expr) -> Expr:
        return call("if", call("and", FILLED, test), call("pop", STACK), call("push", STACK, ITEM))

    symbols = sorted({item for items in sequences for item in items})
    opposite = call("negate" if leaf.kind == "[int]" else "swapcase", ITEM)
    yield from ((leaf.expr, popping(call("equal", TOP, other))) for other in (ITEM, opposite))
    if len(symbols) <= MAX_SYMBOLS:
        for first, second in product(map(const, symbols), repeat=2):
            yield leaf.expr, popping(call("and", call("equal", TOP, first), call("equal", ITEM, second)))
    marks = [each for each in symbols if each == 0 or (isinstance(each, str) and not each.isalnum())]
    for mark in marks if len(marks) <= MAX_SYMBOLS else ():
        rubbing = call("if", FILLED, call("pop", STACK), STACK)
        yield leaf.expr, call("if", call("equal", ITEM, const(mark)), rubbing, call("push", STACK, ITEM))


def _readings(kind: str, source: Expr, update: Expr) -> Iterator[Expr]:
    depth, is_empty = call("length", STACK), call("empty", STACK)
    finals = {"str": [call("join", STACK, const(""))], "bool": [is_empty], "[str]": [STACK]}
    finals |= {"int": [depth, call("sum", STACK)], "[int]": [STACK]}
    yield from (_run("fold", source, result, update) for result in finals.get(kind, ()))
    steps = {"[int]": [depth, call("int", is_empty)], "[bool]": [is_empty]}
    yield from (_run("scan", source, result, update) for result in steps.get(kind, ()))
    if kind == "int":
        yield call("max_or", _run("scan", source, depth, update), ZERO)


def postfix(attempt: Attempt) -> Iterator[Expr]:
    """Operands are pushed, and each operator replaces the top two. What each one does is worked out."""
    goal = attempt.goal
    for leaf in arguments(attempt, "str", "[int]", "[str]", "[mixed]")[:1] if is_due(attempt) else ():
        source = call("words", leaf.expr) if leaf.kind == "str" else leaf.expr
        sequences = attempt.space.evaluate(source, goal.rows)
        cases = sorted(zip(sequences, goal.values), key=lambda case: -len(case[0]))[:TRIAL_ROWS]
        for operators in _operator_sets([item for items in sequences for item in items]):
            for meanings in _meanings(attempt, operators, cases):
                yield from _evaluators(source, meanings, leaf.kind in ("str", "[str]"), goal.kind)


def _operator_sets(tokens: list[Json]) -> list[list[Json]]:
    """What is not a number; among numbers, those at either end of the range."""
    if words := sorted({t for t in tokens if isinstance(t, str) and not t.lstrip("-").isdigit()}):
        return [words] if len(words) <= MAX_OPERATORS else []
    codes = sorted({token for token in tokens if type(token) is int})
    return [
        end for count in range(1, min(MAX_OPERATORS, len(codes))) for end in (codes[-count:], codes[:count])
    ]


def _meanings(
    attempt: Attempt, operators: list[Json], cases: list[tuple[Json, Json]]
) -> Iterator[dict[Json, str]]:
    for ops in product(*(USUAL.get(operator, OPERATIONS) for operator in operators)):
        meanings = dict(zip(operators, ops))
        attempt.space.meter.spend(20)
        if all(_gives(tokens, meanings, wanted) for tokens, wanted in cases):
            yield meanings
            return


def _gives(tokens: list[Json], meanings: dict[Json, str], wanted: Json) -> bool:
    """`wanted` is the top at the end, or after each token."""
    stack: list[Json] = []
    try:
        for position, token in enumerate(tokens):
            if token not in meanings:
                stack.append(int(token))
            elif len(stack) > 1:
                stack[-2:] = [PRIMITIVES[meanings[token]].apply(*stack[-2:])]
            if isinstance(wanted, list) and stack and stack[-1] != wanted[position]:
                return False
    except ERRORS:
        return False
    return isinstance(wanted, list) or stack[-1:] in ([wanted], [])


def _evaluators(source: Expr, meanings: dict[Json, str], is_text: bool, kind: str) -> Iterator[Expr]:
    """One that trusts its input, and one that skips an operator with too few operands."""
    *others, (_, last) = meanings.items()
    value = call(last, BELOW, TOP)
    for operator, op in reversed(others):
        value = call("if", call("equal", ITEM, const(operator)), call(op, BELOW, TOP), value)
    combining = call("push", call("take", STACK, const(-2)), value)
    guarded = call("if", call("greater", call("length", STACK), const(1)), combining, STACK)
    is_operand = call("lacks", const(list(meanings)), ITEM)
    pushing = call("push", STACK, call("parse", ITEM) if is_text else ITEM)
    for action, top in product((combining, guarded), (TOP, call("if", call("empty", STACK), ZERO, TOP))):
        yield _run(
            "scan" if kind.startswith("[") else "fold", source, top, call("if", is_operand, pushing, action)
        )
