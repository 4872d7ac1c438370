"""A beam search for the shortest chain of `if` tests that sends each row to a branch that gets it right."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from engine.search.functions.aggregates import conditions
from engine.search.functions.attempt import Attempt
from engine.search.functions.features import Array, merge
from engine.search.functions.language.expressions import Expr
from engine.search.functions.measure import DOUBT, MARGIN, naming_cost
from engine.search.functions.pruning import FREE_BRANCH
from engine.search.functions.tactics.thresholds import crossings, memberships, particulars, separating

TESTS = (500, 1500, 3000, 6000, 12000)  # by level
BEAM = (3, 5, 8, 12, 20)
MAX_RULES = (10, 5)  # for values, and for truth values, which chance fits far more easily
REUSED_BRANCH = 2  # the cost of a branch that an earlier rule has spelt out
RULE_COST = 6  # what a row that is left over may need, if it takes a rule of its own
FIRST_TESTS = 8  # tried as the first half of an `and`
FINISHED = 3  # chains of each length that are offered

Mask = int  # a set of rows, a byte for each


def mask_of(rows: Sequence[bool] | Array) -> Mask:
    return int.from_bytes(bytes(rows), "little")


class Branch(NamedTuple):
    expr: Expr
    cost: int
    rows: Mask  # those that it gets right


class Chain(NamedTuple):
    rules: tuple[tuple[tuple[int, ...], int], ...]  # the tests that must all hold, and the branch
    length: float  # as the measure would have it
    left: Mask  # the rows that no rule has caught
    spare: int  # how many more rows it may get wrong


class ChainSearch:
    def __init__(self, attempt: Attempt, branches: list[Branch]) -> None:
        goal = attempt.goal
        self.attempt, self.branches, self.size = attempt, branches, len(goal.rows)
        self.covers = np.array([self._flags(branch.rows) for branch in branches])
        self.prices = np.array([branch.cost for branch in branches])
        self.tests = merge(
            [
                crossings(attempt, [branch.expr for branch in branches]),
                conditions(attempt.space, attempt.level).first(TESTS[attempt.level]).on(goal.rows),
                separating(attempt, self.covers),
                memberships(attempt, self.covers),
                particulars(attempt, self.covers),
            ]
        )
        self.passes = self.tests.matrix == 1
        self.holds = self.passes.astype(np.float32)
        self.fails = np.isnan(self.tests.matrix).astype(np.float32)
        self.costs = self.tests.costs.astype(np.float32)
        self.per_row = max(0.5, goal.worth / self.size)
        self.per_mistake = self.per_row + naming_cost(1, self.size)

    def chains(self, spare: int) -> Iterator[list[tuple[list[Expr], Expr]]]:
        """The tests and the result of each rule, for chains that get at most `spare` rows wrong."""
        attempt = self.attempt
        beam = [Chain((), DOUBT * bool(spare), mask_of([True] * self.size), spare)]
        for _ in range(MAX_RULES[attempt.goal.kind == "bool"] if len(self.tests) else 0):
            following: dict[Mask, Chain] = {}
            for chain in sorted((new for old in beam for new in self._extended(old)), key=self._promise):
                following.setdefault(chain.left, chain)
            ends = {chain: self._finished(chain) for chain in following.values()}
            for done in sorted(filter(None, ends.values()), key=lambda done: done.length)[:FINISHED]:
                if done.length <= attempt.cost_to_beat + MARGIN:
                    yield [
                        (list(map(self.tests.expr, tests)), self.branches[n].expr) for tests, n in done.rules
                    ]
            unfinished = (chain for chain, done in ends.items() if not done or done.spare < chain.spare)
            beam = [chain for chain in unfinished if chain.length + 4 < attempt.cost_to_beat]
            beam = beam[: BEAM[attempt.level]]

    def _flags(self, rows: Mask) -> Array:
        return np.frombuffer(rows.to_bytes(self.size, "little"), bool)

    def _promise(self, chain: Chain) -> float:
        return chain.length + self.per_row * chain.left.bit_count()

    def _finished(self, chain: Chain) -> Chain | None:
        """`chain` with the best branch for the rows that are left, if one will do."""
        enough = [
            n for n, each in enumerate(self.branches) if (chain.left & ~each.rows).bit_count() <= chain.spare
        ]
        return min(
            (self._with_rule(chain, (), n) for n in enough), key=lambda done: done.length, default=None
        )

    def _extended(self, chain: Chain) -> Iterator[Chain]:
        """For each branch, the best tests that catch only rows which it gets right."""
        left = self._flags(chain.left)
        reach = (self.covers & left).sum(axis=1)
        useful = np.flatnonzero(reach)
        self.attempt.space.meter.spend_on_array(
            self.holds.size * (4 + len(useful)) // 12 + 1500 * len(useful)
        )
        weights = left.astype(np.float32)
        caught = np.where(self.fails @ weights > 0, 0, self.holds @ weights)
        errors = (~self.covers[useful] & left).astype(np.float32) @ self.holds.T
        penalty = np.where((errors <= chain.spare) & (errors < caught), self.per_mistake * errors, np.inf)
        costs = self.costs + DOUBT * ((caught == 1) & (self.costs > FREE_BRANCH))
        rules: dict[tuple[int, int], None] = {}
        # A row that is left over may need a whole rule of its own, so the widest test is kept as well.
        for extra in (0, RULE_COST):
            scores = (self.per_row + extra) * caught - costs - penalty * (1 + extra / self.per_row)
            tests = scores.argmax(axis=1)
            is_possible = np.isfinite(scores[np.arange(len(useful)), tests])
            rules |= dict.fromkeys(zip(tests[is_possible].tolist(), useful[is_possible].tolist()))
        yield from (self._with_rule(chain, (test,), branch) for test, branch in rules)
        likeliest = np.argsort((self.prices - self.per_row * reach)[useful], kind="stable")
        for n in likeliest[: 2 * self.attempt.level].tolist():
            yield from self._conjunction(chain, int(useful[n]), caught - errors[n], errors[n])

    def _conjunction(self, chain: Chain, branch: int, right: Array, errors: Array) -> Iterator[Chain]:
        merit = self.per_row * right * right / np.maximum(right + errors, 1) - self.costs
        candidates = np.flatnonzero((errors > 0) & (right > 1))
        firsts = candidates[np.argsort(-merit[candidates], kind="stable")[:FIRST_TESTS]]
        if not len(firsts):
            return
        self.attempt.space.meter.spend_on_array(2 * self.holds.size)
        inside = self.holds[firsts] * self._flags(chain.left)
        caught, spoilt = inside @ self.holds.T, (inside * ~self.covers[branch]) @ self.holds.T
        is_possible = (spoilt <= chain.spare) & (caught - spoilt > 1) & (inside @ self.fails.T == 0)
        gains = self.per_row * caught - self.per_mistake * spoilt - self.costs - self.costs[firsts, None]
        scores = np.where(is_possible, gains, -np.inf)
        first, second = np.unravel_index(scores.argmax(), scores.shape)
        if np.isfinite(scores[first, second]):
            yield self._with_rule(chain, (int(firsts[first]), int(second)), branch)

    def _with_rule(self, chain: Chain, tests: tuple[int, ...], branch: int) -> Chain:
        caught, price = chain.left, 0.0
        for test in tests:
            caught &= mask_of(self.passes[test])
            price += 1 + float(self.costs[test])
        if caught.bit_count() == 1 and price > 1 + FREE_BRANCH:
            price += DOUBT
        _, cost, covered = self.branches[branch]
        price += min(REUSED_BRANCH, cost) if any(branch == used for _, used in chain.rules) else cost
        mistakes = (caught & ~covered).bit_count()
        length = chain.length + price + self.per_mistake * mistakes
        return Chain((*chain.rules, (tests, branch)), length, chain.left & ~caught, chain.spare - mistakes)
