"""Learned rule lists as guesses: how far each can be trusted, and its rivals."""

from collections.abc import Iterator
from functools import reduce
from operator import or_

from engine.search.grids.problem import Guess
from engine.search.grids.rules.learner import Learner, Style
from engine.search.grids.rules.pool import Pool
from engine.search.grids.rules.strokes import Rule, as_term
from engine.search.grids.terms import Term
from engine.search.grids.vocabulary import resizing

HOPELESS = 15.0  # a fit that costs more is not worth cross-validating
MOST_FOLDS = 4


def rule_lists(pool: Pool, style: Style) -> Iterator[Guess]:
    for base in _bases(pool):
        for rules, doubt in _lists(pool, base, style):
            reasoning = f"Paint cells by {len(rules)} learned rule{'s' * (len(rules) != 1)}."
            yield Guess(as_term(base, rules), doubt, reasoning)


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
        yield sound, _doubt(pool, learner, sound)
    if learner.mistakes(rules):
        return
    if _doubt(pool, learner, rules) > HOPELESS:
        yield rules, _doubt(pool, learner, rules)
        return
    count = min(MOST_FOLDS, len(pool.examples))
    left_out = [sum(pool.examples[fold::count]) for fold in range(count)] if count > 1 else []
    folds = [Learner(pool, base, style, pool.known & ~cells).learn() for cells in left_out]
    passed = [fold for fold in folds if not learner.mistakes(fold)]
    factor = 1.3 - 0.6 * len(passed) / count
    rivals = [Learner(pool, base, style, pool.known, banned).learn() for banned in _bans(pool, rules)]
    for place, other in enumerate([rules, *passed, *rivals]):
        if not learner.mistakes(other):
            yield other, _doubt(pool, learner, other) * factor + 0.01 * place


def _polished(pool: Pool, base: Term, style: Style, learner: Learner, rules: list[Rule]) -> list[Rule]:
    """Learn again from some of the rules: beneath the others, a rule need not keep clear of them."""
    if not 1 < len(rules) <= 6:
        return rules
    starts = [[other for other in rules if other is not rule] for rule in rules[:-1][:3]]
    starts += [[rules[1]]] if len(rules) > 2 else []
    fits = [] if learner.mistakes(rules) else [rules]
    for start in starts:
        if not learner.mistakes(start) & reduce(or_, (rule.covers for rule in start)):
            again = Learner(pool, base, style, pool.known).learn(start)
            fits += [] if learner.mistakes(again) else [again]
    return min(fits, key=lambda found: _doubt(pool, learner, found), default=rules)


def _bans(pool: Pool, rules: list[Rule]) -> list[set[Term]]:
    """Sets of maps to do without, so that a different explanation is found."""
    strokes = [stroke for rule in rules for stroke in rule.strokes]
    paints = {stroke.paint for stroke in strokes if isinstance(stroke.paint, Term)}
    tested = {test.args[0] for stroke in strokes for test in stroke.tests} - paints
    return [banned - {pool.canvas} for banned in (tested, paints) if banned - {pool.canvas}]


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
        if support < min(2, len(pool.examples)) or share < 0.015 * rule.cost**1.5:
            return rules[:place]
    return rules


def _doubt(pool: Pool, learner: Learner, rules: list[Rule]) -> float:
    """The rules' cost, and more for each that only one example calls for."""
    lonely = sum(support == 1 for support, _ in _supports(pool, learner, rules))
    return sum(rule.cost for rule in rules) + 2 * lonely
