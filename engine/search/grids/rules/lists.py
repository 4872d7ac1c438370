"""Learned rule lists as guesses: how far each can be trusted, and its rivals."""

from collections.abc import Iterator
from dataclasses import replace
from functools import reduce
from operator import or_

from engine.search.grids.measure import FEWEST_WITNESSES
from engine.search.grids.problem import Guess
from engine.search.grids.rules.learner import Learner, Style
from engine.search.grids.rules.pool import Pool
from engine.search.grids.rules.strokes import Rule, as_term, make_stroke
from engine.search.grids.terms import Term
from engine.search.grids.vocabulary import resizing

RIVAL_COST = 0.01  # keeps rivals of one cost in the order in which they were found
RIVAL_MARGIN = 4.0  # a rival that costs so much more has next to no chance
MOST_RIVALS = 3  # of each kind
HOPELESS = 12.0  # a fit that costs more is not worth cross-validating
MOST_FOLDS = 4
TRUST = 0.7, 1.3  # what a cost is multiplied by when every example can be predicted from the others, and none
EXCEPTION_BUDGET = 6.0
LONELY_COST = 2.0  # for a rule that only one example calls for
LONELY_TEST_COST = 0.7
MOST_POLISHED = 6
LEAST_SHARE = 0.015  # of all that is wrong, which a rule of cost 1 must mend to be built on


def rule_lists(pool: Pool, style: Style) -> Iterator[Guess]:
    for base in _bases(pool):
        for rules, cost in _lists(pool, base, style):
            reasoning = f"Paint cells by {len(rules)} learned rule{'s' * (len(rules) != 1)}."
            yield Guess(as_term(base, rules), cost, reasoning)


def _bases(pool: Pool) -> list[Term]:
    """The canvas and, if much of it has to go, an empty grid."""
    under = pool.wanted[pool.table[0, : len(pool.wanted)] > 0]
    return [pool.canvas, Term(resizing.emptied, pool.canvas)][
        : 1 + (5 * int((under == 0).sum()) > len(under))
    ]


def _lists(pool: Pool, base: Term, style: Style) -> Iterator[tuple[list[Rule], float]]:
    learner = Learner(pool, base, style, pool.known)
    rules = _polished(pool, base, style, learner, learner.learn())
    sound = _sound_start(pool, learner, rules)
    if sound and learner.mistakes(sound):
        yield sound, _cost(pool, learner, sound)
    if not learner.mistakes(rules) and _cost(pool, learner, rules) <= HOPELESS:
        folds = _folds(pool, base, style)
        passed = [fold for fold in folds if not learner.mistakes(fold)]
        factor = TRUST[1] + (TRUST[0] - TRUST[1]) * len(passed) / max(1, len(folds))
        for place, other in enumerate([rules, *passed, *_rivals(pool, base, style, rules)]):
            yield other, _cost(pool, learner, other) * factor + RIVAL_COST * place
    else:
        if rules != sound:
            yield rules, _cost(pool, learner, rules)
        may_except = style.seeks_exceptions and len(pool.examples) > FEWEST_WITNESSES
        folds = _folds(pool, base, replace(style, budget=EXCEPTION_BUDGET)) if may_except else []
    for fold in folds:
        if sum(bool(learner.mistakes(fold) & cells) for cells in pool.examples) == 1:
            yield fold, _cost(pool, learner, fold)


def _folds(pool: Pool, base: Term, style: Style) -> list[list[Rule]]:
    """The lists that are learned with each example, or each share of many, left out."""
    count = min(MOST_FOLDS, len(pool.examples))
    left_out = [sum(pool.examples[fold::count]) for fold in range(count)] if count > 1 else []
    return [Learner(pool, base, style, pool.known & ~cells).learn() for cells in left_out]


def _polished(pool: Pool, base: Term, style: Style, learner: Learner, rules: list[Rule]) -> list[Rule]:
    """Learn again from some of the rules: beneath the others, a rule need not keep clear of them."""
    if not 1 < len(rules) <= MOST_POLISHED:
        return rules
    starts = [[other for other in rules if other is not rule] for rule in rules[:-1][:3]]
    starts += [[rules[1]]] if len(rules) > 2 else []
    fits = [] if learner.mistakes(rules) else [rules]
    for start in starts:
        if not learner.mistakes(start) & reduce(or_, (rule.covers for rule in start)):
            again = Learner(pool, base, style, pool.known).learn(start)
            fits += [] if learner.mistakes(again) else [again]
    return min(fits, key=lambda found: _cost(pool, learner, found), default=rules)


def _rivals(pool: Pool, base: Term, style: Style, rules: list[Rule]) -> Iterator[list[Rule]]:
    """Other explanations, each without the maps that those before it test, or else paint with."""
    limit = min(style.budget, sum(rule.cost for rule in rules) + RIVAL_MARGIN)
    for kind in (_tested, _painted):
        banned: set[Term | int] = set()
        rival = rules
        for _ in range(MOST_RIVALS if limit < HOPELESS else 1):
            if not (new := kind(rival) - banned - {pool.canvas}):
                break
            banned |= new
            learner = Learner(pool, base, replace(style, budget=limit), pool.known, banned)
            if learner.mistakes(rival := learner.learn()):
                break
            yield rival


def _painted(rules: list[Rule]) -> set[Term]:
    return {each.paint for rule in rules for each in rule.strokes if isinstance(each.paint, Term)}


def _tested(rules: list[Rule]) -> set[Term]:
    return {test.args[0] for rule in rules for each in rule.strokes for test in each.tests} - _painted(rules)


def _supports(pool: Pool, learner: Learner, rules: list[Rule]) -> Iterator[tuple[int, float]]:
    """For each rule, the number of examples that call for it and its share of all that was wrong."""
    todo = learner.wrong
    for rule in rules:
        mended = rule.covers & todo
        yield (
            sum(bool(mended & cells) for cells in pool.examples),
            mended.bit_count() / learner.wrong.bit_count(),
        )
        todo &= ~rule.covers


def _sound_start(pool: Pool, learner: Learner, rules: list[Rule]) -> list[Rule]:
    """The first rules, for as long as each earns its cost: what a later generation can build on."""
    for place, (rule, (support, share)) in enumerate(zip(rules, _supports(pool, learner, rules))):
        if support < min(2, len(pool.examples)) or share < LEAST_SHARE * rule.cost**1.5:
            return rules[:place]
    return rules


def _cost(pool: Pool, learner: Learner, rules: list[Rule]) -> float:
    """The rules' cost, and more for each rule or test that only one example calls for."""
    lonely = sum(support == 1 for support, _ in _supports(pool, learner, rules))
    cost = sum(rule.cost for rule in rules) + LONELY_COST * lonely
    return cost + LONELY_TEST_COST * sum(support == 1 for support in _test_supports(pool, learner, rules))


def _test_supports(pool: Pool, learner: Learner, rules: list[Rule]) -> Iterator[int]:
    """For each chosen test, the number of examples that its rule would spoil without it."""
    undecided = pool.known
    for rule in rules:
        paint, tests, _, _ = rule.strokes[0]
        for test in tests:
            wider = make_stroke(pool, paint, tuple(other for other in tests if other is not test))
            if wider and len(rule.strokes) == 1 and test not in learner.scope and test.args[0] is not paint:
                yield sum(bool(wider.spoils & undecided & cells) for cells in pool.examples)
        undecided &= ~rule.covers
