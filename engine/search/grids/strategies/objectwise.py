"""Rules for each object: finds an action that some objects undergo, and a test that tells which.

Suppose that squares fall and other shapes stay. "Slide down" puts the squares on cells that the output has
filled, and the rest on cells that it leaves empty. So each object gets a score, and the cheapest test that
keeps those that score is "its format is square". The result is a layer for the cell rules to paint with.
"""

import math
from collections.abc import Iterable, Iterator
from operator import eq
from typing import NamedTuple

import numpy as np

from engine.search.grids.declarations import Kind
from engine.search.grids.groupings import usable
from engine.search.grids.problem import Problem
from engine.search.grids.rules.enumeration import Map
from engine.search.grids.rules.pool import Array, Pool
from engine.search.grids.terms import Term
from engine.search.grids.vocabulary import actions, objects
from engine.search.grids.vocabulary.basics import AROUND, Grid, placed
from engine.search.grids.vocabulary.objects import Object

MISS = 3  # how many new cells it takes to make up for one that the output leaves empty
OTHER_COLOUR = 0.7  # the worth of a new cell that is in the right place, but must be painted otherwise
LEAST_SHARE = 0.1  # of an example's new cells, which an action must account for
COST_WEIGHT = 0.35  # how much a unit of cost counts against the logarithm of the score
MOST_TESTS = 800
TESTS_EACH = 3
MOST_TRIED, MOST_KEPT = 40, 14
CHOICE_COST = 0.1
LAYER_COST = 0.8  # a few objects are easily told apart by chance, most of all by a layer


class Target:
    """The cells that one example's output fills, and those that it leaves empty."""

    def __init__(self, before: Grid, after: Grid) -> None:
        self.news = {(r, c): v for r, c, v in placed(after, 0, 0) if not v or v != before[r][c]}
        self.count = sum(map(bool, self.news.values()))

    def score(self, image: Object) -> float:
        news = self.news
        found = [news.get((r, c)) for r, c, v in image if v]
        misses = found.count(0)
        hits = len(found) - misses - found.count(None)
        if hits <= MISS * misses:
            return -MISS * misses
        own = sum(map(eq, found, [v for _, _, v in image if v]))
        alike = own if own == hits else max(map(found.count, {*found} - {0, None}))
        return max(own, OTHER_COLOUR * alike) - MISS * misses


class Candidate(NamedTuple):
    action: Map
    scores: Array  # of each object of each example


def candidates(problem: Problem, canvas: Term, found: Iterable[Map]) -> list[Candidate]:
    """The actions that explain most of the new cells, if applied to the right objects only."""
    targets = list(map(Target, problem[canvas], problem.outputs))
    probe = max(range(len(targets)), key=lambda n: math.sqrt(targets[n].count) / problem.areas[n])
    kept: dict[object, Candidate] = {}
    for entry in found if targets[probe].count else ():
        scores = [targets[probe].score(image) for _, image in problem.run_on(entry.term, probe) or ()]
        if sum([score for score in scores if score > 0]) < LEAST_SHARE * targets[probe].count:
            problem.forget(entry.term)
        elif (values := problem.run(entry.term)) and values not in kept:
            scores = [target.score(image) for target, pairs in zip(targets, values) for _, image in pairs]
            kept[values] = Candidate(entry, np.array(scores))
    return sorted(kept.values(), key=lambda each: -_merit(each.scores.clip(0).sum(), each.action.cost))[
        :MOST_TRIED
    ]


def _merit(score: float, cost: float) -> float:
    return round(math.log(score) - COST_WEIGHT * cost, 3)


def action_layers(pool: Pool, found: list[Candidate]) -> Iterator[Map]:
    """The best actions, each on the objects that it suits, both as a move and as a copy."""
    chooser = _Chooser(pool)
    options = [option for candidate in found for option in chooser.options(candidate)]
    for _, action, cost in sorted(options, key=lambda option: -_merit(option[0], option[2]))[:MOST_KEPT]:
        for layer in (actions.after, actions.outcome):
            yield Map(Term(layer, pool.canvas, action), cost, Kind.LAYER)


def active_objects(pool: Pool) -> Iterator[Map]:
    """The objects by which something changes, if a test tells them from the rest."""
    problem, chooser, canvas = pool.problem, None, pool.canvas
    changes = [
        {(r + dr, c + dc) for r, c, v in placed(after, 0, 0) if v != before[r][c] for dr, dc in AROUND}
        for before, after in zip(problem[canvas], problem.outputs)
    ]
    for group in usable(problem, [Term(cut, canvas) for cut in (objects.loose_pieces, objects.loose_clumps)]):
        near = [
            any(cell[:2] in places for cell in item)
            for places, items in zip(changes, problem[group])
            for item in items
        ]
        if any(near) and not all(near):
            chooser = chooser or _Chooser(pool)
            candidate = Candidate(Map(Term(actions.picked, group), 0, Kind.LAYER), np.where(near, 1, -1))
            for score, action, cost in chooser.options(candidate):
                if score == sum(near):
                    yield Map(Term(actions.outcome, canvas, action), cost, Kind.LAYER)


class _Chooser:
    """Puts the pool's cheapest tests to whole objects."""

    def __init__(self, pool: Pool) -> None:
        self._pool = pool
        layers = np.array([entry.kind is Kind.LAYER for entry in pool.maps])[pool.test_maps]
        costs = pool.test_costs + CHOICE_COST + LAYER_COST * layers
        self._tests = np.argsort(costs, kind="stable")[:MOST_TESTS]
        self._costs = np.tile(costs[self._tests], 4)
        self._answers: dict[tuple[int, Object], Array] = {}

    def options(self, candidate: Candidate) -> Iterator[tuple[float, Term, float]]:
        """The score, term and cost of the action on all objects, and on those that the best tests keep."""
        (term, cost, _), scores = candidate
        if scores.sum() > 0:
            yield scores.sum(), term, cost
        if scores.min() < 0:
            examples = enumerate(self._pool.problem[term][: len(self._pool.examples)])
            gains = scores @ np.array([self._passed(n, item) for n, pairs in examples for item, _ in pairs])
            merits = np.log(gains.clip(1e-9)) - COST_WEIGHT * self._costs
            # The better of a test's forms on all and on any of the cells, so that the rivals are real ones.
            merits = merits.round(3).reshape(2, -1)
            forms = merits.argmax(axis=0)
            for column in np.argsort(-merits.max(axis=0), kind="stable")[:TESTS_EACH].tolist():
                place = int(forms[column]) * len(forms) + column
                form, index = divmod(place, len(self._tests))
                if gains[place] > max(0, scores.sum()):
                    test = self._pool.test(self._tests[index], negated=form % 2 == 1)
                    chosen = Term(actions.only_where, term, test, int(form < 2))
                    yield gains[place], chosen, cost + float(self._costs[place])

    def _passed(self, number: int, item: Object) -> Array:
        """Whether each test, and then each negated one, holds on all of the object; then on any of it."""
        if (number, item) not in self._answers:
            pool, (rows, columns) = self._pool, self._pool.sizes[number]
            # A turned copy may reach over the edge.
            places = {r * columns + c for r, c, _ in item if 0 <= r < rows and 0 <= c < columns}
            cells = sum(1 << place for place in places) << pool.starts[number]
            kept = pool.counts(pool.tests, cells)[self._tests]
            self._answers[number, item] = np.concatenate(
                [kept == len(item), kept == 0, kept > 0, kept < len(item)]
            )
        return self._answers[number, item]
