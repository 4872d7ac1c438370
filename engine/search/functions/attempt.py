"""The search for one goal: it runs the tactics at ever higher levels, and keeps what they find."""

import logging
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from engine.search.functions.goal import Goal
from engine.search.functions.language.expressions import Expr, cost, is_plain, terms_of, walk
from engine.search.functions.language.primitives import ERRORS
from engine.search.functions.space import Space

MARGIN = 3  # a fit this much cheaper than listing the outputs is unlikely to be an accident
# By level: a fit that costs no more ends the search, if it is convincing and if it is not.
SHORT_ENOUGH = {True: (8, 18, 60, 60, 60), False: (4, 8, 60, 60, 60)}
INEXACT_COST = 5  # for reaching integers through floating point
MAX_DEPTH = 4
MAX_BRANCHES = 12
MAX_ODD_TESTS = 3


@dataclass(frozen=True)
class Tactic:
    """A way to come up with expressions. They need not be right: the attempt checks each one."""

    run: Callable[["Attempt"], Iterable[Expr]]
    applies: Callable[[Goal], bool]
    least_cost: int = 0  # it is skipped once a fit costs no more than this
    once: bool = False  # it would find nothing new at a higher level, so it runs only at the first


def _is_patchwork(expr: Expr) -> bool:
    """Real rules test their arguments, or a few things made from them. Patches test anything that works."""
    tests = [node.args[0] for node in dict.fromkeys(walk(expr)) if node.op == "if"]
    terms = [term for test in tests or [expr] for term in terms_of(test)]
    odd = {term.args[0] if term.args[-1].op == "const" else term for term in terms if not _is_direct(term)}
    return len(tests) > MAX_BRANCHES or len(odd) > MAX_ODD_TESTS


def _is_direct(test: Expr) -> bool:
    return is_plain(test) or all(is_plain(arg) or arg.op == "const" for arg in test.args)


class Attempt:
    def __init__(self, space: Space, goal: Goal, tactics: Sequence[Tactic], depth: int = 0) -> None:
        self.space, self.goal, self.depth = space, goal, depth
        self.level = -1
        self.hits: dict[Expr, list[bool]] = {}  # everything offered, and the rows that it gets right
        self._fits: dict[Expr, int] = {}
        self._misses: dict[Expr, float] = {}
        self._tactics = tactics

    @property
    def fits(self) -> list[Expr]:
        return sorted(self._fits, key=self._fits.__getitem__)

    @property
    def near_misses(self) -> list[Expr]:
        """What was offered and is wrong somewhere, nearest first."""
        return sorted(self._misses, key=self._misses.__getitem__)

    @property
    def cost_to_beat(self) -> float:
        return min(self._fits.values(), default=self.goal.worth + 12)

    def offer(self, expr: Expr) -> None:
        if expr not in self.hits:
            results = self.space.evaluate(expr, self.goal.rows)
            self.hits[expr] = self.goal.hits(results)
            if self._memorises(expr):
                return
            if not all(self.hits[expr]):
                per_row = max(1.0, self.goal.worth / len(self.goal.rows))
                self._misses[expr] = cost(expr) - per_row * sum(self.hits[expr])
            else:
                is_inexact = self.goal.kind == "int" and not self.goal.slack and float in map(type, results)
                self._fits[expr] = cost(expr) + INEXACT_COST * is_inexact

    def _memorises(self, expr: Expr) -> bool:
        """Whether `expr` spells out cases at more cost than listing the outputs, or is a heap of patches."""
        cases = sum(node.op in ("if", "and", "or") for node in walk(expr))
        tabular = any(node.op == "look_up" for node in walk(expr))
        allowance = -1 if tabular else (12, 8, 5)[cases] if cases < 3 else 0
        return cost(expr) > self.goal.worth + allowance or (cases > MAX_ODD_TESTS and _is_patchwork(expr))

    def is_convincing(self, expr: Expr) -> bool:
        return expr in self._fits and self._fits[expr] + MARGIN <= self.goal.worth

    def advance(self, level: int) -> None:
        """Searches up to `level`, unless a good enough fit turns up first."""
        while self.level < level and not self._is_settled():
            self.level += 1
            for tactic in self._tactics:
                is_due = not (tactic.once and self.level) and tactic.least_cost < self.cost_to_beat
                if is_due and tactic.applies(self.goal):
                    self._run(tactic)

    def inner(self, goal: Goal, space: Space | None = None, level: int | None = None) -> "Attempt":
        """The attempt at a goal that this one leads to, searched up to `level` (by default, this one's)."""
        where = space or self.space
        attempt = where.once(goal.key, lambda: Attempt(where, goal, self._tactics, self.depth + 1))
        if goal.rows and attempt.depth <= MAX_DEPTH:
            attempt.advance(self.level if level is None else level)
        return attempt

    def solve(self, goal: Goal, space: Space | None = None, level: int | None = None) -> list[Expr]:
        """The best few fits for a goal that this one leads to."""
        return self.inner(goal, space, level).fits[:3]

    def _run(self, tactic: Tactic) -> None:
        try:
            for expr in tactic.run(self):
                self.offer(expr)
        except ERRORS:
            # Examples may hold anything, such as a null among numbers. The other tactics can still succeed.
            logging.getLogger(__name__).debug("%s gave up", tactic.run.__name__, exc_info=True)

    def _is_settled(self) -> bool:
        if not self._fits or self.level < 0:
            return False
        best = self.fits[0]
        if self._fits[best] <= max(3, self.space.bank.complete_to + 1):
            return True
        return self._fits[best] <= SHORT_ENOUGH[self.is_convincing(best)][self.level]
