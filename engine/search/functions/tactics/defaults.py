"""A rule that is right except where the output is one fixed value, such as None, -1 or an error."""

from collections.abc import Iterator
from itertools import product

from engine.search.functions.attempt import Attempt
from engine.search.functions.goal import Goal
from engine.search.functions.kinds import NUMBERS, is_sequence, kind_of
from engine.search.functions.language.expressions import VARIABLES, Expr, call, const, free_variables, walk
from engine.search.functions.tactics.lookup import constant_for

MISSES = 4
MAX_PARTS = 6
LEAST_OUTPUTS = 3  # that the rule explains
BEYOND_THE_END = {"at": "at_least", "nth": "greater", "nth_last": "greater"}  # an index against a length


def defaulted(attempt: Attempt) -> Iterator[Expr]:
    goal = attempt.goal
    for miss in attempt.near_misses[:MISSES] if attempt.depth <= 1 + attempt.space.nesting else ():
        hits = attempt.hits[miss]
        default, *others = (value for value, hit in zip(goal.values, hits) if not hit)
        explained = {repr(value) for value, hit in zip(goal.values, hits) if hit}
        if others.count(default) < len(others) or len(explained) < LEAST_OUTPUTS:
            continue
        fixed = constant_for(default)
        if miss.op in ("first", "max", "min") and fixed.op == "const":
            yield call(f"{miss.op}_or", *miss.args, fixed)
        yield from (call("if", test, fixed, miss) for test in _usual_tests(attempt, miss))
        if not attempt.has_paid and len(others) > goal.spare:
            # Where the rule gives the default by itself, the test may go either way.
            sides = {
                row: not hit for row, hit, v in zip(goal.rows, hits, goal.values) if not hit or v != default
            }
            for test in attempt.solve(Goal(tuple(sides), list(sides.values()))):
                yield call("if", test, fixed, miss)
        return


def _usual_tests(attempt: Attempt, rule: Expr) -> Iterator[Expr]:
    """A step of the rule comes to nothing, or cannot be taken, as when a sequence is too short."""
    names = free_variables(rule)
    given = [leaf for leaf in attempt.space.leaves if leaf.cost == 1 and leaf.expr.op in VARIABLES][
        :MAX_PARTS
    ]
    lengths = [call("length", leaf.expr) for leaf in given if is_sequence(leaf.kind)]
    for length, need in product(lengths, (*lengths, *(leaf.expr for leaf in given if leaf.kind == "int"))):
        yield from (call(op, length, need) for op in ("less", "at_most") if length != need)
    parts = [part for part in dict.fromkeys(walk(rule)) if set() < free_variables(part) <= names]
    for part in parts[:MAX_PARTS]:
        kind = kind_of(attempt.space.evaluate(part), at_a_glance=True)
        if kind in NUMBERS:
            yield from (call(op, part, const(0)) for op in ("equal", "less"))
        elif is_sequence(kind):
            yield call("empty", part)
        if part.op in BEYOND_THE_END:
            yield call(BEYOND_THE_END[part.op], part.args[1], call("length", part.args[0]))
