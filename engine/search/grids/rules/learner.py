"""Learns a list of rules greedily: each is right wherever it applies, and mends as much as it can."""

import math
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from engine.search.grids.rules.pool import Array, Pool
from engine.search.grids.rules.strokes import Rule, Stroke, make_stroke, symmetric_rules
from engine.search.grids.terms import Term
from engine.search.grids.vocabulary import painting

RULE_COST = 0.7
CONSTANT_COST = 0.4
REUSE = 0.6  # the share of a map's cost that is waived once an earlier rule has paid it
SPREAD = 1.0
BAN = 1000.0


@dataclass(frozen=True)
class Style:
    cost_weight: float = 0.2  # how much a rule's cost counts against the logarithm of the cells that it mends
    starts: int = 8  # the paints that are refined by tests
    branches: tuple[int, ...] = (3, 1)  # the tests tried as a rule's first and second; one more may follow
    budget: float = 24.0  # the most that a list may cost


class Learner:
    def __init__(
        self, pool: Pool, base: Term, style: Style, known: int, banned: Collection[Term | int] = ()
    ) -> None:
        """Learns to turn `base` into the outputs, looking only at the `known` cells and at no banned map."""
        self.pool = pool
        self.style = style
        self.known = known
        self.wrong = pool.known & ~pool.right(base)
        self.open = known
        self.todo = known & self.wrong
        self.scope = self._scope(base)
        bans = np.array([BAN * (entry.term in banned) for entry in pool.maps], np.float32)
        self.paint_costs = pool.paint_costs + bans[pool.paints * 2]
        self.test_costs = self.full_test_costs = pool.test_costs + bans[pool.test_maps]
        self.paid: set[Term] = set()

    def learn(self, given: Sequence[Rule] = ()) -> list[Rule]:
        """The given rules, followed by new ones."""
        rules, spent = list(given), sum(rule.cost for rule in given)
        for earlier in given:
            self._adopt(earlier)
        while self.todo and (rule := self._best_rule()):
            mended = (rule.covers & self.todo).bit_count()
            spent += rule.cost
            rules.append(rule)
            self._adopt(rule)
            # Later rules mend less than this one, and none is free.
            if spent + 2 * self.todo.bit_count() / mended > self.style.budget:
                break
        return rules if self.todo else self._pruned(rules)

    def mistakes(self, rules: list[Rule]) -> int:
        """The example cells, known or not, that these rules leave wrong."""
        wrong = self.wrong
        for stroke in reversed([stroke for rule in rules for stroke in rule.strokes]):
            wrong = wrong & ~stroke.covers | stroke.spoils
        return wrong

    def _pruned(self, rules: list[Rule]) -> list[Rule]:
        for rule in list(rules):
            rest = [other for other in rules if other is not rule]
            if not self.mistakes(rest) & self.known:
                rules = rest
        return rules

    def _scope(self, base: Term) -> tuple[Term, ...]:
        """A test that holds wherever something changes. It costs nothing."""
        tests = [Term(painting.equals, base, v) for v in range(10)] + [Term(painting.differs, base, 0)]
        for test in tests:
            mask = self.pool.mask(test) or 0
            if not self.todo & ~mask:
                return (test,) if self.known & ~mask else ()
        return ()

    def _adopt(self, rule: Rule) -> None:
        self.open &= ~rule.covers
        self.todo &= ~rule.covers
        self.paid |= {test.args[0] for stroke in rule.strokes for test in stroke.tests}
        waived = np.array(
            [REUSE * entry.cost * (entry.term in self.paid) for entry in self.pool.maps], np.float32
        )
        self.test_costs = self.full_test_costs - waived[self.pool.test_maps]

    def _best_rule(self) -> Rule | None:
        found = [
            rule for start, cost in self._starts() for rule in self._refine(start, cost, self.style.branches)
        ]
        found.sort(key=self._merit, reverse=True)
        distinct = list({rule.covers: rule for rule in reversed(found)}.values())
        distinct.sort(key=self._merit, reverse=True)
        wider = [other for rule in distinct[:10] for other in symmetric_rules(self.pool, rule, self.open)]
        return max(distinct[:1] + wider, key=self._merit, default=None)

    def _merit(self, rule: Rule) -> float:
        covers = rule.covers
        mended = covers & self.todo
        inputs = sum(bool(grid & (mended | covers & ~self.pool.known)) for grid in self.pool.grids)
        finish = 0.3 * (mended == self.todo)
        return (
            math.log(mended.bit_count())
            + SPREAD * math.log(inputs)
            + finish
            - self.style.cost_weight * rule.cost
        )

    def _starts(self) -> Iterator[tuple[Stroke, float]]:
        """Plain colours, and the maps that are most often right where something is left to do."""
        pool = self.pool
        needs = [((pool.right(v) & self.todo).bit_count(), v) for v in range(10)]
        plain: list[tuple[Term | int, tuple[Term, ...], float]]
        plain = [(v, (), CONSTANT_COST) for count, v in sorted(needs, reverse=True)[:4] if count]
        within = self.open & (pool.mask(self.scope[0]) or 0 if self.scope else -1)
        hits = pool.counts(pool.paint_hits, self.todo).astype(np.float32)
        misses = pool.counts(pool.paint_misses, within).astype(np.float32)
        worth = np.log(hits + 1e-9) - self.style.cost_weight * self.paint_costs
        precision = np.log((hits + 1e-9) / (hits + misses + 1))
        picks = _top(np.where(misses == 0, worth, -99), 3)
        picks += _top(worth + 0.7 * precision, self.style.starts // 2)
        picks += _top(worth + 0.1 * precision, self.style.starts // 2)
        for index in dict.fromkeys(picks):
            paint = pool.maps[pool.paints[index % len(pool.paints)]].term
            inked = (Term(painting.differs, paint, 0),) if index >= len(pool.paints) else ()
            plain.append((paint, inked, float(self.paint_costs[index])))
        tried = set()
        for colours, tests, cost in plain:
            stroke = make_stroke(pool, colours, tuple(dict.fromkeys(self.scope + tests)))
            if stroke and (key := (stroke.covers & self.open, stroke.spoils & self.open)) not in tried:
                tried.add(key)
                if stroke.covers & ~stroke.spoils & self.todo:
                    yield stroke, RULE_COST + cost

    def _refine(self, stroke: Stroke, cost: float, branches: tuple[int, ...]) -> Iterator[Rule]:
        """Rules made of this stroke and further tests that keep it off the cells it would spoil."""
        good, bad = stroke.covers & ~stroke.spoils & self.todo, stroke.spoils & self.open
        if not bad:
            yield Rule((stroke,), cost)
            return
        hits, misses = self._split(good), self._split(bad)
        costs = np.concatenate([self.test_costs, self.test_costs + 0.1])
        useful = ((hits > 0) & (misses < bad.bit_count())).nonzero()[0]
        hits, misses, costs = (
            hits[useful].astype(np.float32),
            misses[useful].astype(np.float32),
            costs[useful],
        )
        worth = np.log(hits) - self.style.cost_weight * costs
        exact = misses == 0
        for index in _top(np.where(exact, worth, -99), 2):
            yield Rule((self._narrowed(stroke, useful[index]),), cost + float(costs[index]))
        if branches:
            # The share of the way to purity that a test goes, weighed against the good cells that it loses.
            progress = np.log(hits / (hits + misses)) / math.log(good.bit_count() / (good | bad).bit_count())
            promise = np.where(
                exact | (progress >= 1), -99, worth + 0.7 * np.log(np.maximum(1 - progress, 1e-6))
            )
            floor = worth[exact].max(initial=-98) + self.style.cost_weight
            for index in _top(np.where(worth > floor, promise, -99), branches[0]):
                yield from self._refine(
                    self._narrowed(stroke, useful[index]), cost + float(costs[index]), branches[1:]
                )

    def _split(self, cells: int) -> Array:
        """How many of these cells each test keeps, and then each negated test."""
        kept = self.pool.counts(self.pool.tests, cells)
        return np.concatenate([kept, cells.bit_count() - kept])

    def _narrowed(self, stroke: Stroke, index: int) -> Stroke:
        negated, position = divmod(int(index), len(self.test_costs))
        test = self.pool.test(position, bool(negated))
        mask = self.pool.mask(test) or 0
        return Stroke(stroke.paint, (*stroke.tests, test), stroke.covers & mask, stroke.spoils & mask)


def _top(scores: Array, count: int) -> list[int]:
    """The places of the best real scores. They are rounded, so that ties fall alike on every machine."""
    scores = np.round(scores, 3)
    places: list[int] = []
    while len(places) < min(count, len(scores)) and scores[best := int(scores.argmax())] > -15:
        places.append(best)
        scores[best] = -99
    return places
