"""Learns a list of rules greedily: each is right wherever it applies, and mends as much as it can."""

import math
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from engine.search.grids.measure import LONGEST, listing_cost
from engine.search.grids.rules.pool import Array, Pool
from engine.search.grids.rules.strokes import RULE_COST, Rule, Stroke, make_stroke, symmetric_rules
from engine.search.grids.terms import Term
from engine.search.grids.vocabulary import painting

CONSTANT_COST = 0.4
REUSE = 0.6  # the share of a map's cost that is waived once an earlier rule has paid it
NEGATION_COST = 0.1
LEAST_RULE_COST = 2.0
USUAL_TEST_COST = 1.0  # few are cheaper
FINISH = 0.3  # the merit of leaving nothing to do
SYMMETRY_GAIN = 1.1  # about the most that its turned forms add to a rule's merit
PURITY = 0.7  # how much a rule's share of right cells counts, before it is exact
PAINT_PURITIES = PURITY, 0.1
PLAIN_COLOURS, EXACT_PAINTS, EXACT_TESTS, TURNED_RULES = 4, 3, 2, 10  # how many of each are tried
BAN = 1000.0
NEVER = -99.0
TINY = np.float32(1e-9)
WORTHLESS = -15.0  # the score of what is banned or mends nothing is lower


@dataclass(frozen=True)
class Style:
    cost_weight: float = 0.2  # how much a rule's cost counts against the logarithm of the cells that it mends
    starts: int = 8  # the paints that are refined by tests
    branches: tuple[int, ...] = (3, 1)  # the tests tried as a rule's first and second; one more may follow
    budget: float = LONGEST  # the most that a list may cost
    seeks_exceptions: bool = False  # also for a short list that is right on all examples but one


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
        self._discounts = np.zeros(len(pool.maps), np.float32)
        self._discounts[[pool.places[term] for term in banned if term in pool.places]] = -BAN
        self.paint_costs = pool.paint_costs - self._discounts[pool.paints * 2]
        self._price_tests()
        self._best_merit = NEVER

    def learn(self, given: Sequence[Rule] = ()) -> list[Rule]:
        """The given rules, followed by new ones."""
        rules, spent = list(given), sum(rule.cost for rule in given)
        for earlier in given:
            self._adopt(earlier)
        while self.todo and (rule := self._best_rule()) and self._pays(rule):
            mended = (rule.covers & self.todo).bit_count()
            spent += rule.cost
            rules.append(rule)
            self._adopt(rule)
            # Later rules mend less than this one, and none is free.
            if spent + LEAST_RULE_COST * self.todo.bit_count() / mended > self.style.budget:
                break
        return rules if self.todo else self._pruned(rules)

    def mistakes(self, rules: list[Rule]) -> int:
        """The example cells, known or not, that these rules leave wrong."""
        wrong = self.wrong
        for stroke in reversed([stroke for rule in rules for stroke in rule.strokes]):
            wrong = wrong & ~stroke.covers | stroke.spoils
        return wrong

    def _pays(self, rule: Rule) -> bool:
        """Whether every example calls for it, or it costs less than a list of the cells that it mends."""
        counts = [
            (rule.covers & self.todo & cells).bit_count()
            for cells in self.pool.examples
            if cells & self.known
        ]
        return (len(counts) > 1 and all(counts)) or rule.cost <= sum(map(listing_cost, counts))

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
        tested = {test.args[0] for stroke in rule.strokes for test in stroke.tests}
        for place in [self.pool.places[term] for term in tested if term in self.pool.places]:
            self._discounts[place] = REUSE * self.pool.maps[place].cost
        self._price_tests()

    def _price_tests(self) -> None:
        """The cost of each test, and then of each negated test."""
        costs = self.pool.test_costs - self._discounts[self.pool.test_maps]
        self.test_costs = np.concatenate([costs, costs + NEGATION_COST])
        self._test_weights = self.style.cost_weight * self.test_costs

    def _best_rule(self) -> Rule | None:
        self._best_merit = NEVER
        best: dict[int, tuple[float, Rule]] = {}
        for start, cost in self._starts():
            for rule in self._refine(start, cost, self.style.branches):
                merit = self._merit(rule)
                self._best_merit = max(self._best_merit, merit)
                if rule.covers not in best or merit > best[rule.covers][0]:
                    best[rule.covers] = merit, rule
        found = [rule for _, rule in sorted(best.values(), key=lambda pair: -pair[0])[:TURNED_RULES]]
        wider = [other for rule in found for other in symmetric_rules(self.pool, rule, self.open)]
        return max(found[:1] + wider, key=self._merit, default=None)

    def _merit(self, rule: Rule) -> float:
        """High for a cheap rule that mends many cells, and applies to many of the inputs."""
        mended = rule.covers & self.todo
        active = mended | rule.covers & ~self.pool.known
        inputs = sum([bool(grid & active) for grid in self.pool.grids])
        reach = math.log(mended.bit_count() * inputs)
        return reach + FINISH * (mended == self.todo) - self.style.cost_weight * rule.cost

    def _starts(self) -> Iterator[tuple[Stroke, float]]:
        """Plain colours, and the maps that are most often right where something is left to do."""
        pool = self.pool
        needs = [((pool.right(v) & self.todo).bit_count(), v) for v in range(10)]
        plain: list[tuple[Term | int, tuple[Term, ...], float]]
        plain = [(v, (), CONSTANT_COST) for count, v in sorted(needs, reverse=True)[:PLAIN_COLOURS] if count]
        within = self.open & (pool.mask(self.scope[0]) or 0 if self.scope else -1)
        hits = pool.counts(pool.paint_hits, self.todo).astype(np.float32)
        misses = pool.counts(pool.paint_misses, within).astype(np.float32)
        worth = np.log(hits + 1e-9) - self.style.cost_weight * self.paint_costs
        precision = np.log((hits + 1e-9) / (hits + misses + 1))
        picks = _top(np.where(misses == 0, worth, NEVER), EXACT_PAINTS)
        for weight in PAINT_PURITIES:
            picks += _top(worth + weight * precision, self.style.starts // len(PAINT_PURITIES))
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
        weight, goods, bads = self.style.cost_weight, good.bit_count(), bad.bit_count()
        # A test that is worth no more than this could not beat the best rule so far.
        floor = self._best_merit - SYMMETRY_GAIN + weight * cost - math.log(len(self.pool.grids))
        if math.log(goods) - weight * USUAL_TEST_COST <= floor:
            return
        hits, misses = self.pool.split(good), self.pool.split(bad)
        worth = np.log(hits + TINY) - self._test_weights
        useful = ((worth > max(floor, WORTHLESS)) & (misses < bads)).nonzero()[0]
        worth, misses = worth.take(useful), misses.take(useful)
        exact = (misses == 0).nonzero()[0]
        for index in exact[_top(worth[exact], EXACT_TESTS)].tolist():
            floor = max(floor, worth[index])
            yield Rule(*self._narrowed(stroke, cost, useful[index]))
        if branches and len(rest := (worth > floor + weight * USUAL_TEST_COST).nonzero()[0]):
            hits = hits.take(useful[rest]).astype(np.float32)
            # The share of the way to purity that a test goes, weighed against the good cells that it loses.
            gain = 1 - np.log(hits / (hits + misses[rest])) / math.log(goods / (goods + bads))
            rest, gain = rest[gain > 0], gain[gain > 0]
            for index in rest[_top(worth[rest] + PURITY * np.log(gain), branches[0])]:
                (narrower,), dearer = self._narrowed(stroke, cost, useful[index])
                yield from self._refine(narrower, dearer, branches[1:])

    def _narrowed(self, stroke: Stroke, cost: float, index: int) -> tuple[tuple[Stroke], float]:
        negated, position = divmod(int(index), len(self.pool.test_costs))
        test = self.pool.test(position, bool(negated))
        mask = self.pool.mask(test) or 0
        narrower = Stroke(stroke.paint, (*stroke.tests, test), stroke.covers & mask, stroke.spoils & mask)
        return (narrower,), cost + self.test_costs.item(index)


def _top(scores: Array, count: int) -> list[int]:
    """The places of the best real scores. They are rounded, so that ties fall alike on every machine."""
    scores, count = np.rint(scores * 1000), min(count, len(scores))
    places: list[int] = []
    while len(places) < count and scores[best := int(scores.argmax())] > 1000 * WORTHLESS:
        places.append(best)
        scores[best] = -np.inf
    return places
