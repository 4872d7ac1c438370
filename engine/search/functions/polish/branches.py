"""Rewrites chains of `if` tests."""

import math
from collections.abc import Callable

from engine.search.functions.goal import matches
from engine.search.functions.language.evaluate import evaluate
from engine.search.functions.language.expressions import (
    MIRRORED,
    Expr,
    call,
    const,
    cost,
    negation,
    substitute,
    terms_of,
    walk,
)
from engine.search.functions.language.primitives import FAILED
from engine.search.functions.spellings import shifted_lines
from engine.search.functions.tactics.cases import branch

NEGATIVE = ("not", "unequal", "not_multiple", "lacks", "present", "not_among")
BELOW = ("less", "at_most")


def from_threshold(expr: Expr) -> Expr:
    """Above a threshold, `7600 + (x - 50000) * 0.4` says more than `x * 0.4 - 12400`."""
    if expr.op == "larger" and expr.args[1].op == "const" and not expr.args[1].value:
        lines = [line for line in shifted_lines(expr.args[0], ()) if cost(line) <= cost(expr.args[0])]
        return call("larger", lines[0], expr.args[1]) if lines else expr
    if expr.op != "if" or expr.args[0].op not in MIRRORED or expr.args[0].args[1].op != "const":
        return expr
    test, then, otherwise = expr.args
    amount, threshold = test.args
    above = then if test.op in ("greater", "at_least") else otherwise
    below = otherwise if above is then else then
    for line in _cases(above):
        for shifted in shifted_lines(line, [threshold.value]):
            starts_here = call("subtract", amount, threshold) in walk(shifted)
            if starts_here and _meets(shifted, below, amount, threshold):
                return substitute(expr, line, shifted)
    return expr


def _cases(expr: Expr) -> list[Expr]:
    return _cases(expr.args[1]) + _cases(expr.args[2]) if expr.op == "if" else [expr]


def _meets(first: Expr, second: Expr, amount: Expr, threshold: Expr) -> bool:
    """Whether both have the same value at the threshold."""
    values = [evaluate(substitute(expr, amount, threshold), [{}])[0] for expr in (first, second)]
    return FAILED not in values and matches(values[0], values[1], 1e-6)


def by_value(expr: Expr) -> Expr:
    """Branches that only ever compare one thing with constants: one positive test for each, or a mapping."""
    tests = _comparisons(expr)
    subjects = {test.args[0] if test.op in ("equal", "unequal") else None for test in tests}
    if len(tests) < 2 or len(subjects) > 1 or None in subjects or any(t.args[1].op != "const" for t in tests):
        return expr
    subject, usual = tests[0].args[0], _branch_for(expr, None)
    special = {test.args[1]: _branch_for(expr, test.args[1]) for test in tests}
    special = {value: result for value, result in special.items() if result != usual}
    is_table = all(isinstance(value.value, str) and result.op == "const" for value, result in special.items())
    if is_table and len(special) > 2 and usual.op != "raise":
        return call("get_or", const({k.value: v.value for k, v in special.items()}), subject, usual)
    for value, result in reversed(special.items()):
        usual = branch(call("equal", subject, value), result, usual)
    return usual


def _comparisons(expr: Expr) -> list[Expr]:
    if expr.op != "if":
        return []
    return [*terms_of(expr.args[0]), *_comparisons(expr.args[1]), *_comparisons(expr.args[2])]


def _branch_for(expr: Expr, value: Expr | None) -> Expr:
    """The result for `value`; for None, for any value that no test names."""
    return _branch_where(expr, lambda test: (test.args[1] == value) == (test.op == "equal"))


def _branch_where(expr: Expr, term_holds: Callable[[Expr], bool]) -> Expr:
    def holds(test: Expr) -> bool:
        if test.op in ("and", "or"):
            return (all if test.op == "and" else any)(map(holds, test.args))
        return term_holds(test)

    while expr.op == "if":
        expr = expr.args[1 if holds(expr.args[0]) else 2]
    return expr


def in_bands(expr: Expr) -> Expr:
    """Branches that only ever compare one number with thresholds: from the lowest band to the highest."""
    tests = _comparisons(expr)
    if not tests or any(t.op not in MIRRORED or t.args[1].op != "const" for t in tests):
        return expr
    edges = sorted(set(map(_edge, tests)))
    is_in_order = list(map(_edge, tests)) == edges[::-1] and all(test.op not in BELOW for test in tests)
    if len(edges) < 2 or len({test.args[0] for test in tests}) > 1 or is_in_order:
        return expr

    def band(edge: tuple[float, bool]) -> Expr:
        return _branch_where(expr, lambda test: (edge <= _edge(test)) == (test.op in BELOW))

    result = band((math.inf, True))
    if len({result, *map(band, edges)}) <= len(edges):
        return expr  # `low <= n < high` names a result once, where bands would repeat it
    for edge in reversed(edges):
        result = call("if", call(BELOW[edge[1]], tests[0].args[0], const(edge[0])), band(edge), result)
    return result


def _edge(test: Expr) -> tuple[float, bool]:
    """A threshold, and whether it belongs to the band below it."""
    return test.args[1].value, test.op in ("at_most", "greater")


def plain_branches(expr: Expr) -> Expr:
    """Errors first, positive tests, and chains that go on in the `else`."""
    if expr.op != "if":
        return expr
    test, then, otherwise = expr.args
    is_nested = then.op == "if" or (otherwise.op == "const" and any(node.op == "if" for node in walk(then)))
    is_backwards = is_nested or test.op in NEGATIVE or otherwise.op == "raise"
    if otherwise.op != "if" and then.op != "raise" and is_backwards:
        test, then, otherwise = negation(test), otherwise, then
    if test.op == "equal" and then == test.args[0] and test.args[1].op == "const":
        then = test.args[1]
    return call("if", test, then, otherwise)
