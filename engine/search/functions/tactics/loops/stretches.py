"""Answers about all the stretches of a sequence, or all its subsets: the best one, or how many qualify."""

from collections.abc import Iterator
from itertools import permutations

from engine.search.functions.attempt import Attempt
from engine.search.functions.bank import Entry
from engine.search.functions.language.expressions import Binder, Expr, call, const, var
from engine.search.functions.tactics.loops.shapes import ZERO, arguments, each, is_due, promising

CONTAINMENTS = ("is_subset", "is_drawn_from", "is_subsequence", "same_pattern")
PART = var("part")
SIZE, TOTAL = call("length", PART), call("sum", PART)


def over_parts(attempt: Attempt) -> Iterator[Expr]:
    for leaf in arguments(attempt, "[int]", "str")[:1] if is_due(attempt) else ():
        others = [other for other in arguments(attempt, "int", leaf.kind) if other.expr != leaf.expr][:2]
        yield from promising(attempt, _programs(leaf, others, attempt.goal.kind))


def containment(attempt: Attempt) -> Iterator[Expr]:
    """Whether one sequence is in another, in each sense that the words have."""
    sequences = arguments(attempt, "[int]", "str", "[str]", "[mixed]")[:3] if attempt.depth <= 1 else []
    for part, whole in permutations(sequences, 2):
        pairs = [(part.expr, whole.expr)]
        pairs += [(call("lower", part.expr), call("lower", whole.expr))] * (part.kind == whole.kind == "str")
        yield from promising(attempt, (call(op, *pair) for op in CONTAINMENTS for pair in pairs))


def _programs(leaf: Entry, others: list[Entry], kind: str) -> Iterator[Expr]:
    stretches, subsets = call("stretches", leaf.expr), call("subsets", leaf.expr)
    for test in _tests(leaf, others):
        for parts in (stretches, subsets) if TOTAL in test.args else (stretches,):
            kept = each(parts, (PART,), PART, test)
            if kind == "int":
                yield call("length", kept)
                yield from (call(op, each(parts, (PART,), SIZE, test), ZERO) for op in ("max_or", "min_or"))
            if kind == leaf.kind:
                yield Expr("max_by", (kept, SIZE), Binder((PART.text,)).text)
            if kind == "bool" and others:
                yield call("any", each(parts, (PART,), test))
    if kind == "int" and leaf.kind == "[int]":
        for measure in (TOTAL, call("product", PART), call("min", PART), call("max", PART)):
            yield from (call(op, each(stretches, (PART,), measure)) for op in ("max", "min", "sum"))


def _tests(leaf: Entry, others: list[Entry]) -> Iterator[Expr]:
    yield from (call(op, PART) for op in ("palindrome", "distinct"))
    yield call("equal", call("listed", PART), call("sorted", PART))
    yield call("equal", call("listed", PART), call("sorted_set", PART))
    yield call("equal", call("first", PART), call("last", PART))
    for other in others:
        if other.kind == leaf.kind:
            yield call("equal", PART, other.expr)
            yield call("equal", call("sorted", PART), call("sorted", other.expr))
            yield call("contains", other.expr if leaf.kind == "str" else call("stretches", other.expr), PART)
        else:
            yield call("at_most", call("variety", PART), other.expr)
    for amount in (
        (*(other.expr for other in others if other.kind == "int"), const(0)) if leaf.kind == "[int]" else ()
    ):
        yield from (call(op, TOTAL, amount) for op in ("equal", "at_most", "at_least", "multiple"))
