"""Answers about all the stretches of a sequence, or all its subsets: the best one, or how many qualify."""

from collections.abc import Iterator
from itertools import permutations, product

import numpy as np

from engine.search.functions.attempt import Attempt
from engine.search.functions.bank import Entry
from engine.search.functions.features import as_floats
from engine.search.functions.language.columns import Columns
from engine.search.functions.language.evaluate import evaluate
from engine.search.functions.language.expressions import TRUE, Binder, Expr, call, const, var
from engine.search.functions.language.primitives import FAILED
from engine.search.functions.tactics.loops.shapes import ZERO, arguments, each, is_due, promising

CONTAINMENTS = ("is_subset", "is_drawn_from", "is_subsequence", "same_pattern")
PART = var("part")
SIZE, TOTAL = call("length", PART), call("sum", PART)
SUMMARIES = ("sum", "length", "min", "max", "product")
BOUNDS = ("equal", "at_most", "at_least")
REDUCTIONS: dict[str, np.ufunc] = {"max": np.maximum, "min": np.minimum, "sum": np.add}
TRIAL_ROWS, TRIAL_SIZE = 4, 6  # lists of this length have enough parts to tell the measures apart
KEPT = 4


def over_parts(attempt: Attempt) -> Iterator[Expr]:
    for leaf in arguments(attempt, "[int]", "str")[:1] if is_due(attempt) else ():
        others = [other for other in arguments(attempt, "int", leaf.kind) if other.expr != leaf.expr][:2]
        yield from promising(attempt, _programs(leaf, others, attempt.goal.kind))
        if attempt.goal.kind == "int" and leaf.kind == "[int]" and not attempt.has_paid:
            yield from _reduced(attempt, leaf, [other for other in others if other.kind == "int"])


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


def _reduced(attempt: Attempt, leaf: Entry, others: list[Entry]) -> Iterator[Expr]:
    """The greatest, least or total of some measure of the parts, or of those that pass a test."""
    goal, space = attempt.goal, attempt.space
    sizes = {goal.values[n]: len(items) for n, items in enumerate(goal.pick(leaf.values))}
    places = {value: row for row, value in zip(goal.rows, goal.values)}
    trial = sorted(places, key=lambda value: (abs(sizes[value] - TRIAL_SIZE), value))[:TRIAL_ROWS]
    measures = [call(op, PART) for op in SUMMARIES]
    measures += [call(op, *pair) for op in ("multiply", "subtract") for pair in permutations(measures[:4], 2)]
    tests = [TRUE, call("multiple", SIZE, const(2)), call("not_multiple", SIZE, const(2))]
    tests += [call(op, each, other.expr) for op in BOUNDS for each in (SIZE, TOTAL) for other in others]
    sources = [call("stretches", leaf.expr), *(call("combinations_of", leaf.expr, k.expr) for k in others)]
    for source in sources if len(trial) == TRIAL_ROWS else ():
        left = list(product(range(len(measures)), range(len(tests)), REDUCTIONS))
        for wanted in trial:
            variables = space.rows[places[wanted]]
            parts = evaluate(source, [variables])[0]
            inside = Columns([variables | {PART.text: part} for part in (() if parts is FAILED else parts)])
            space.meter.spend(40 * len(left) + (len(measures) + len(tests)) * 3 * len(inside.of(PART)))
            values = [as_floats(inside.of(each)) for each in measures]
            passes = [as_floats(inside.of(test)) == 1 for test in tests]
            left = [
                (m, t, op)
                for m, t, op in left
                if passes[t].any() and REDUCTIONS[op].reduce(values[m][passes[t]]) == wanted
            ]
        yield from (call(op, each(source, (PART,), measures[m], tests[t])) for m, t, op in left[:KEPT])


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
