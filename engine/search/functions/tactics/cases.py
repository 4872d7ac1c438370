"""Splits the rows into cases: a beam search for the cheapest chain of `if` tests over partial answers."""

from collections.abc import Iterator
from itertools import combinations
from typing import NamedTuple

import numpy as np

from engine.search.functions.aggregates import conditions
from engine.search.functions.attempt import Attempt
from engine.search.functions.features import Array, merge
from engine.search.functions.kinds import NUMBERS
from engine.search.functions.language.expressions import (
    LOOPS,
    TRUE,
    Expr,
    call,
    const,
    cost,
    negation,
    walk,
)
from engine.search.functions.tactics.partial_fits import partial_fits
from engine.search.functions.tactics.thresholds import crossings, separating

TESTS = (500, 1500, 3000, 6000, 12000)  # by level
BEAM = (3, 5, 8, 12, 20)
MAX_BRANCHES = 40
MAX_RULES = (10, 5)  # for values, and for truth values, which chance fits far more easily
FALSE = const(False)


class Chain(NamedTuple):
    rules: tuple[tuple[tuple[int, ...], int], ...]  # the tests that must all hold, and the branch
    cost: int
    left: Array  # the rows that no rule has caught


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
    exprs, covers = _distinct_branches(attempt)
    if attempt.goal.kind in NUMBERS:
        yield from _clamps(exprs, covers)
    if len(exprs) > 1 and covers.any(axis=0).all():
        yield from _ChainSearch(attempt, exprs, covers).programs()


def _distinct_branches(attempt: Attempt) -> tuple[list[Expr], Array]:
    """The best partial answers, less those that a cheaper one covers."""
    partial = [
        (cost(expr), expr, np.array(hits))
        for expr, hits in attempt.hits.items()
        if any(hits) and not all(hits) and (attempt.goal.kind != "bool" or expr.op == "const")
    ]
    kept: list[tuple[int, Expr, Array]] = []
    for price, expr, hits in sorted(partial, key=lambda branch: branch[0]):
        if not any((other >= hits).all() for _, _, other in kept):
            kept.append((price, expr, hits))
    per_row = attempt.goal.worth / len(attempt.goal.rows)
    kept = sorted(kept, key=lambda branch: branch[0] - per_row * branch[2].sum())[:MAX_BRANCHES]
    covers = np.array([hits for _, _, hits in kept], bool).reshape(len(kept), len(attempt.goal.rows))
    return [expr for _, expr, _ in kept], covers


def _clamps(exprs: list[Expr], covers: Array) -> Iterator[Expr]:
    """Where the cases meet without a jump, `min` and `max` say it with no thresholds at all."""
    simple = [n for n, expr in enumerate(exprs[:10]) if not any(e.op in ("if", *LOOPS) for e in walk(expr))]
    pairs = [pair for pair in combinations(simple, 2) if covers[list(pair)].any(axis=0).all()]
    for first, second in [pair for pair in pairs if any(exprs[n].op != "const" for n in pair)][:3]:
        ordered = sorted((exprs[first], exprs[second]), key=lambda expr: expr.op == "const")
        yield from (call(op, *ordered) for op in ("larger", "smaller"))
    triples = [triple for triple in combinations(simple, 3) if covers[list(triple)].any(axis=0).all()]
    for triple in triples[: 0 if pairs else 2]:
        middle, *ends = sorted((exprs[n] for n in triple), key=lambda expr: expr.op == "const")
        for low, high in (ends, ends[::-1]):
            yield call("larger", low, call("smaller", middle, high))


def _is_supported(costs: Array, caught: Array) -> Array:
    """Some contrived test singles out any row or two, so a rule for so few needs a simple one."""
    result: Array = (caught > 0) & (costs <= 3 + 2 * caught)
    return result


class _ChainSearch:
    def __init__(self, attempt: Attempt, exprs: list[Expr], covers: Array) -> None:
        self.attempt, self.exprs, self.covers = attempt, exprs, covers
        self.prices = np.array([0 if expr in (TRUE, FALSE) else cost(expr) for expr in exprs])
        tests = conditions(attempt.space, attempt.level).first(TESTS[attempt.level]).on(attempt.goal.rows)
        self.tests = merge([crossings(attempt, exprs), tests, separating(attempt, covers)])
        self.holds = (self.tests.matrix == 1).astype(np.float32)
        self.fails = np.isnan(self.tests.matrix).astype(np.float32)
        self.per_row = max(0.5, attempt.goal.worth / len(attempt.goal.rows))

    def programs(self) -> Iterator[Expr]:
        beam = [Chain((), 0, np.ones(self.covers.shape[1], bool))]
        for _ in range(MAX_RULES[self.attempt.goal.kind == "bool"] if len(self.tests) else 0):
            following: dict[bytes, Chain] = {}
            for chain in sorted((c for old in beam for c in self._extended(old)), key=self._promise):
                following.setdefault(chain.left.tobytes(), chain)
            ends = [(chain, self._last_branch(chain)) for chain in following.values()]
            done = [(c.cost + self.prices[last], c, last) for c, last in ends if last is not None]
            for price, chain, last in sorted(done, key=lambda end: end[0])[:3]:
                if price <= self.attempt.cost_to_beat + 3:
                    yield self._program(chain, last)
            beam = [
                chain for chain, last in ends if last is None and chain.cost + 4 < self.attempt.cost_to_beat
            ]
            beam = beam[: BEAM[self.attempt.level]]

    def _promise(self, chain: Chain) -> float:
        return chain.cost + self.per_row * int(chain.left.sum())

    def _last_branch(self, chain: Chain) -> int | None:
        enough = np.flatnonzero(self.covers[:, chain.left].all(axis=1))
        return int(enough[np.argmin(self.prices[enough])]) if len(enough) else None

    def _extended(self, chain: Chain) -> Iterator[Chain]:
        """For each branch, the best tests that catch only rows which it gets right."""
        left = chain.left.astype(np.float32)
        wrong = (~self.covers & chain.left).astype(np.float32)
        self.attempt.space.meter.spend_on_array(self.holds.size * (4 + len(wrong)) // 12 + 3000 * len(wrong))
        caught = np.where(self.fails @ left > 0, 0, self.holds @ left)
        errors = self.holds @ wrong.T
        barred = np.where((errors == 0) & _is_supported(self.tests.costs, caught)[:, None], 0, -np.inf)
        # A row that is left over may need a whole rule of its own, so the widest test is kept as well.
        for per_row in (self.per_row, 6 + self.per_row):
            scores = barred + (per_row * caught - self.tests.costs)[:, None]
            for branch, test in enumerate(scores.argmax(axis=0).tolist()):
                if np.isfinite(scores[test, branch]):
                    yield self._with_rule(chain, (test,), branch)
        reach = (self.covers & chain.left).sum(axis=1)
        for branch in np.argsort(self.prices - self.per_row * reach, kind="stable")[
            : 2 * self.attempt.level
        ].tolist():
            yield from self._conjunction(chain, branch, caught - errors[:, branch], errors[:, branch])

    def _conjunction(self, chain: Chain, branch: int, right: Array, errors: Array) -> Iterator[Chain]:
        merit = self.per_row * right * right / np.maximum(right + errors, 1) - self.tests.costs
        firsts = np.argsort(-np.where((errors > 0) & (right > 1), merit, -np.inf), kind="stable")[:8]
        inside = self.holds[firsts] * chain.left
        self.attempt.space.meter.spend_on_array(2 * self.holds.size)
        caught = self.holds @ inside.T
        spoilt = self.holds @ (inside * ~self.covers[branch]).T + self.fails @ inside.T
        spoilt += (self.fails[firsts] @ chain.left.astype(np.float32))[None, :]
        prices = self.tests.costs[:, None] + self.tests.costs[firsts]
        scores = np.where(
            (spoilt == 0) & (caught > 1) & _is_supported(prices, caught),
            self.per_row * caught - prices,
            -np.inf,
        )
        second, first = np.unravel_index(scores.argmax(), scores.shape)
        if np.isfinite(scores[second, first]):
            yield self._with_rule(chain, (int(firsts[first]), int(second)), branch)

    def _with_rule(self, chain: Chain, tests: tuple[int, ...], branch: int) -> Chain:
        is_new = all(branch != used for _, used in chain.rules)
        price = len(tests) + sum(self.tests.costs[test] for test in tests)
        price += self.prices[branch] if is_new else min(2, self.prices[branch])
        left = chain.left & ~self.holds[list(tests)].all(axis=0)
        return Chain((*chain.rules, (tests, branch)), chain.cost + int(price), left)

    def _program(self, chain: Chain, last: int) -> Expr:
        program = self.exprs[last]
        for lines, index in reversed(chain.rules):
            tests = [self.tests.expr(line) for line in lines]
            test, then = tests[0] if len(tests) == 1 else call("and", *tests), self.exprs[index]
            if self.attempt.goal.kind == "bool" and program not in (TRUE, FALSE):
                program = call("or", test, program) if then == TRUE else call("and", negation(test), program)
            else:
                program = branch(test, then, program)
        return program
