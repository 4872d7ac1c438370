"""Splits the rows into cases, each with a partial answer of its own."""

from collections.abc import Iterator
from functools import partial, reduce
from itertools import combinations
from operator import or_

from engine.search.functions.attempt import Attempt
from engine.search.functions.kinds import NUMBERS
from engine.search.functions.language.expressions import LOOPS, TRUE, Expr, call, const, cost, negation, walk
from engine.search.functions.tactics.chains import Branch, ChainSearch, mask_of
from engine.search.functions.tactics.partial_fits import partial_fits

MAX_BRANCHES = 40
CLAMPED = 10  # how many of the branches are tried in `min` and `max`
FALSE = const(False)


def branch(test: Expr, then: Expr, otherwise: Expr) -> Expr:
    """`if`, written with `and` and `or` where a branch is a truth value."""
    if then == otherwise:
        return then
    if otherwise.op == "if" and otherwise.args[1] == then:
        return call("if", call("or", test, otherwise.args[0]), then, otherwise.args[2])
    if then in (TRUE, FALSE) and otherwise in (TRUE, FALSE):
        return test if then == TRUE else negation(test)
    return call("if", test, then, otherwise)


def cases(attempt: Attempt) -> Iterator[Expr]:
    yield from partial_fits(attempt)
    branches = _distinct_branches(attempt)
    everything = mask_of([True] * len(attempt.goal.rows))
    if attempt.goal.kind in NUMBERS:
        yield from _clamps(branches, everything, attempt.goal.spare)
    uncovered = (everything & ~reduce(or_, (each.rows for each in branches), 0)).bit_count()
    if len(branches) < 2 or uncovered > attempt.goal.spare:
        return
    search = ChainSearch(attempt, branches)
    if not uncovered:
        yield from map(partial(_program, attempt), search.chains(spare=0))
    if attempt.goal.spare and not (attempt.has_paid and attempt.best and attempt.best.is_clean):
        yield from map(partial(_program, attempt), search.chains(attempt.goal.spare))


def _distinct_branches(attempt: Attempt) -> list[Branch]:
    """The best partial answers, less those that a cheaper one covers."""
    goal = attempt.goal
    found = [
        Branch(expr, 0 if expr in (TRUE, FALSE) else cost(expr), mask_of(hits))
        for expr, hits in attempt.hits.items()
        if any(hits) and not all(hits) and (goal.kind != "bool" or expr.op == "const")
    ]
    kept: list[Branch] = []
    for candidate in sorted(found, key=lambda each: each.cost):
        if all(candidate.rows & ~other.rows for other in kept):
            kept.append(candidate)
    per_row = goal.worth / len(goal.rows)
    return sorted(kept, key=lambda each: each.cost - per_row * each.rows.bit_count())[:MAX_BRANCHES]


def _clamps(branches: list[Branch], everything: int, spare: int) -> Iterator[Expr]:
    """Where the cases meet without a jump, `min` and `max` say it with no thresholds at all."""
    simple = [each for each in branches[:CLAMPED] if not any(e.op in ("if", *LOOPS) for e in walk(each.expr))]

    def covering(size: int) -> list[list[Expr]]:
        """Groups of branches, those that leave the fewest rows first, each with its constants last."""
        groups = [
            ((everything & ~reduce(or_, (each.rows for each in group))).bit_count(), group)
            for group in combinations(simple, size)
            if any(each.expr.op != "const" for each in group)
        ]
        return [
            sorted((each.expr for each in group), key=lambda expr: expr.op == "const")
            for left, group in sorted(groups, key=lambda pair: pair[0])
            if left <= spare
        ]

    pairs = covering(2)
    for pair in pairs[:3]:
        yield from (call(op, *pair) for op in ("larger", "smaller"))
    for middle, *ends in covering(3)[:2] if spare or not pairs else ():
        for low, high in (ends, ends[::-1]):
            yield call("larger", low, call("smaller", middle, high))


def _program(attempt: Attempt, rules: list[tuple[list[Expr], Expr]]) -> Expr:
    *earlier, (_, program) = rules
    for tests, then in reversed(earlier):
        test = tests[0] if len(tests) == 1 else call("and", *tests)
        if attempt.goal.kind == "bool" and program not in (TRUE, FALSE):
            program = call("or", test, program) if then == TRUE else call("and", negation(test), program)
        else:
            program = branch(test, then, program)
    return program
