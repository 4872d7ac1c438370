"""The search for one goal: it runs the tactics at ever higher levels, and keeps what they find."""

import logging
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial

from engine.search.functions.goal import Goal
from engine.search.functions.language.evaluate import with_errors
from engine.search.functions.language.expressions import Expr, cost, free_variables
from engine.search.functions.language.primitives import ERRORS
from engine.search.functions.measure import MARGIN, PATCHWORK, Description, Measure
from engine.search.functions.pruning import has_cases
from engine.search.functions.regions import region_of
from engine.search.functions.space import Space
from engine.values import Json

# By level: an exact fit that costs no more ends the search, if it pays and if it does not.
SHORT_ENOUGH = {True: (8, 18), False: (4, 8)}
SHORT_ENOUGH_FOR_TEXT = {True: (16, 40), False: (8, 18)}  # which is deduced at once, in many small parts
PATIENT_LEVEL = 2  # after this level any fit will do
DECISIVE = 8  # an exact fit this many times shorter than a list of the values needs no second opinion
MANY_ROWS = 30  # among so many, a few that no test picks out are mistakes and not a rare case
HEADROOM = 12  # while there is no fit, the tactics aim at most this far above the cost of listing the values
MAX_DEPTH = 4
SHARES = (0.1, 0.2, 0.6, 0.6, 0.6)  # by level: of the steps that are left, the most that one inner goal gets
LEAST_SHARE = 2_000_000
TACTIC_SHARE = 1.5  # all the inner goals of one tactic get this many times the share of one
LEAST_KEPT = 0.3  # and always leave this much of the steps


@dataclass(frozen=True)
class Tactic:
    """A way to come up with expressions. They need not be right: the attempt checks each one."""

    run: Callable[["Attempt"], Iterable[Expr]]
    applies: Callable[[Goal], bool]
    least_cost: int = 0  # it is skipped once a fit costs no more than this
    once: bool = False  # it would find nothing new at a higher level, so it runs only at the first
    is_robust: bool = False  # wrong rows do not mislead it, so it is not run again on parts of the rows
    deepens: bool = False  # it gets further on fewer rows; the others need many, or try the same forms anyway


def _results(space: Space, goal: Goal, expr: Expr) -> list[Json]:
    raising = {n: space.rows[goal.rows[n]] for n in goal.raising}
    return with_errors(expr, space.evaluate(expr, goal.rows), raising)


class Attempt:
    def __init__(
        self,
        space: Space,
        goal: Goal,
        tactics: Sequence[Tactic],
        depth: int = 0,
        *,
        is_part: bool = False,
        only_deepening: bool = False,
    ) -> None:
        """A part is some of a table's rows, taken in the hope that they hold no mistake.

        `only_deepening` leaves the other tactics to its inner goals.
        """
        self._only_deepening = only_deepening
        self.space, self.goal, self.depth, self._is_part = space, goal, depth, is_part
        self.level = -1
        self.measure = Measure(goal, partial(_results, space, goal))
        self.hits: dict[Expr, list[bool]] = {}  # everything offered, and the rows that it gets right
        self.best: Description | None = None  # of the fits
        self._fits: dict[Expr, float] = {}
        self._misses: dict[Expr, float] = {}
        self._unmeasured: list[Expr] = []  # misses that nobody has asked about yet
        self._tactics = tactics
        self._own = [each for each in tactics if each.deepens or not only_deepening]
        self._kept_for_others = 0  # steps that the running tactic's inner goals must leave

    @property
    def fits(self) -> list[Expr]:
        """What is right on all but the goal's spare rows, and does not memorise them; shortest first."""
        return sorted(self._fits, key=self._fits.__getitem__)

    @property
    def near_misses(self) -> list[Expr]:
        """What was offered and is wrong somewhere, shortest description first."""
        while self._unmeasured:
            expr = self._unmeasured.pop(0)
            # A list of the values names its repeats cheaply, so only the commonest constant is a guess.
            if free_variables(expr) or sum(self.hits[expr]) >= self.goal.commonest:
                self._misses[expr] = self.measure.describe(expr).length
        return sorted(self._misses, key=self._misses.__getitem__)

    @property
    def cost_to_beat(self) -> float:
        limit = self.best.length if self.best else self.goal.worth + HEADROOM
        if self.goal.is_noisy and self.goal.spare and self._misses:
            return min(limit, PATCHWORK * min(self._misses.values()))
        return limit

    @property
    def has_paid(self) -> bool:
        """Whether the best fit is unlikely to be an accident."""
        return self.best is not None and self.measure.pays(self.best)

    def offer(self, expr: Expr) -> None:
        if expr in self.hits:
            return
        self.hits[expr] = self.measure.hits(expr)
        if wrong := self.hits[expr].count(False):
            self._unmeasured.append(expr)
        if wrong <= self.goal.spare:
            self._weigh(expr)

    def _weigh(self, expr: Expr) -> None:
        found, simpler = self.measure.describe(expr), list[Expr]()
        # Examining can only lengthen a description, and the fits of an inner goal are examined at the top.
        if not self.depth and found.length < self.cost_to_beat + MARGIN:
            found, simpler = self.measure.examine(expr)
        if self.measure.is_rule(found):
            self._fits[expr] = found.length
            if self.best is None or found.length < self.best.length:
                self.best = found
        for pruned in sorted(simpler, key=cost)[:2]:
            self.offer(pruned)

    def advance(self, level: int) -> None:
        """Searches up to `level`, unless a good enough fit turns up first."""
        while self.level < level and not self._is_settled(self.level):
            self.level += 1
            for tactic in self._own:
                is_due = not (tactic.once and self.level) and tactic.least_cost < self.cost_to_beat
                if is_due and not (tactic.is_robust and self._is_part) and tactic.applies(self.goal):
                    self._run(tactic)
                    if (
                        self.best
                        and self.best.is_clean
                        and self.has_paid
                        and self._is_settled(self.level - 1)
                    ):
                        return

    def inner(self, goal: Goal, space: Space | None = None, level: int | None = None) -> "Attempt":
        """The attempt at a goal that this one leads to, searched up to `level` (by default, this one's)."""
        space, meter = space or self.space, self.space.meter
        attempt = space.once(goal.key, partial(Attempt, space, goal, self._tactics, self.depth + 1))
        # One hopeless goal must not starve the tactics that come after it.
        share = meter.left if self.depth else min(self._share, meter.left - self._kept_for_others)
        if goal.rows and attempt.depth <= MAX_DEPTH and share > 0:
            with meter.limited_to(share):
                attempt.advance(self.level if level is None else level)
        return attempt

    def beside(self, goal: Goal, level: int, *, is_part: bool = False) -> "Attempt":
        """The attempt at another form of this goal, which counts as no step towards it."""
        make = partial(Attempt, self.space, goal, self._tactics, self.depth, is_part=is_part)
        attempt = self.space.once((goal.key, is_part), make)
        attempt.advance(level)
        return attempt

    def instead(self, goal: Goal, space: Space) -> list[Expr]:
        """The best few fits for the one goal that this one comes down to, which gets most of the steps."""
        make = partial(Attempt, space, goal, self._tactics, self.depth, only_deepening=self._only_deepening)
        attempt = space.once((goal.key, "instead"), make)
        with space.meter.limited_to(int((1 - LEAST_KEPT) * space.meter.left)):
            attempt.advance(self.level)
        return attempt.fits[:3] or attempt.near_misses[:2]

    def glance(self, goal: Goal) -> list[Expr]:
        """The best few fits, or the nearest miss, without the slow tactics that split the rows."""
        make = partial(Attempt, self.space, goal, self._tactics, self.depth + 1, only_deepening=True)
        attempt = self.space.once((goal.key, "glance"), make)
        with self.space.meter.limited_to(self._share):
            attempt.advance(self.level)
        return attempt.fits[:3] or attempt.near_misses[:1]

    def solve(self, goal: Goal, space: Space | None = None, level: int | None = None) -> list[Expr]:
        """The best few fits for a goal that this one leads to."""
        return self.inner(goal, space, level).fits[:3]

    @property
    def _share(self) -> int:
        return max(LEAST_SHARE, int(SHARES[self.level] * self.space.meter.left))

    def _run(self, tactic: Tactic) -> None:
        left = self.space.meter.left
        self._kept_for_others = int(max(LEAST_KEPT * left, left - TACTIC_SHARE * self._share))
        try:
            with self.space.meter.limited_to(left // 3 if tactic.once and self.depth else left):
                for expr in tactic.run(self):
                    self.offer(expr)
        except ERRORS:
            # Examples may hold anything, such as a null among numbers. The other tactics can still succeed.
            logging.getLogger(__name__).debug("%s gave up", tactic.run.__name__, exc_info=True)

    def _is_settled(self, level: int) -> bool:
        """Whether the best fit is good enough, given that all the tactics have run at `level`."""
        best = self.best
        if best is None or not self.space.bank.tried:
            return False
        is_decisive = DECISIVE * cost(best.expr) <= self.measure.saving(best) and not best.lone
        # A few tests can imitate a shorter formula, though not to the last decimal.
        is_decisive &= level >= 1 or self.goal.kind == "float" or not has_cases(best.expr)
        if best.wrong:
            is_short = cost(best.expr) <= SHORT_ENOUGH[True][1]
            patience = 0 if is_decisive else 1 if is_short else PATIENT_LEVEL
            if len(self.goal.rows) < MANY_ROWS:
                patience = 1 if is_short and self.measure.saving(best) >= cost(best.expr) else PATIENT_LEVEL
            if not self.has_paid or level < patience:
                return False
            return region_of(self.hits[best.expr], self.space, min(level, 1), self.goal.rows) is None
        if level >= PATIENT_LEVEL or not best.is_clean:
            return level >= PATIENT_LEVEL
        price = best.length - self.measure.stored_text(best.expr)
        if is_decisive or price <= max(3, self.space.bank.complete_to + 1):
            return True
        is_deduced = self.goal.kind == "str" and not has_cases(best.expr)
        if is_deduced and level >= 0 and self.measure.saving(best) >= price:
            return True
        limits = (SHORT_ENOUGH_FOR_TEXT if is_deduced else SHORT_ENOUGH)[self.has_paid]
        return level >= 0 and price <= limits[level]
