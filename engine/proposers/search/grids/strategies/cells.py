"""Rules that turn a canvas of the output's size into the output, cell by cell."""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain

from engine.proposers.search.grids.problem import Guess, Problem
from engine.proposers.search.grids.rules.catalogue import Map, colour_maps, feature_maps
from engine.proposers.search.grids.rules.layers import piece_maps
from engine.proposers.search.grids.rules.learner import Learner, Style
from engine.proposers.search.grids.rules.pool import Pool
from engine.proposers.search.grids.rules.strokes import Rule, as_term
from engine.proposers.search.grids.rules.tables import tables
from engine.proposers.search.grids.terms import Term
from engine.proposers.search.grids.vocabulary import basics, resizing

SURE = 4.0  # a list this cheap needs no cross-validation


def colours_in(problem: Problem, source: Term) -> list[Term | int]:
    """The colours that most inputs have, then the commonest and the rarest of each."""
    grids = problem[source]
    counts = Counter(v for grid in grids for v in basics.palette(grid))
    usual = [v for v, count in counts.most_common(5) if 3 * count > 2 * len(grids)]
    return [*usual, *(Term(basics.ranked_colour, source, rank) for rank in (0, -1))]


def maps_of(problem: Problem, source: Term, features: bool, parts: int) -> Iterator[Map]:
    colours = colours_in(problem, source)
    if features:
        yield from feature_maps(problem, source)
        yield from colour_maps(problem, source, colours)
    if parts:
        yield from piece_maps(problem, source, colours, parts)


def cell_rules(
    problem: Problem, start: Guess, maps: Iterable[Map], styles: Iterable[Style]
) -> Iterator[Guess]:
    """Guesses that build on `start`, whose term gives the canvas."""
    pool = Pool(problem, start.term, maps)
    for guess in tables(pool):
        yield Guess(guess.term, start.doubt + guess.doubt, guess.reasoning)
    for style in styles:
        for base in _bases(pool):
            for rules, doubt in _lists(pool, base, style):
                reasoning = f"Paint cells by {len(rules)} learned rule{'s' * (len(rules) != 1)}."
                yield Guess(as_term(base, rules), start.doubt + doubt, reasoning)


def _bases(pool: Pool) -> list[Term]:
    """The canvas and, if much of it has to go, an empty grid."""
    cells = [
        (old, new) for old, new in zip(chain(*chain(*pool.problem[pool.canvas])), pool.wanted.tolist()) if old
    ]
    erased = sum(not new for _, new in cells)
    return [pool.canvas, Term(resizing.emptied, pool.canvas)][: 1 + (5 * erased > len(cells))]


def _lists(pool: Pool, base: Term, style: Style) -> Iterator[tuple[list[Rule], float]]:
    """The list learned from all examples, and any that fit although one example was left out."""
    learner = Learner(pool, base, style, pool.known)
    rules = learner.learn()
    doubt = _doubt(pool, learner, rules)
    if learner.mistakes(rules) or doubt <= SURE or doubt > 20 or len(pool.examples) < 2:
        yield rules, doubt
        return
    folds = [Learner(pool, base, style, pool.known & ~example).learn() for example in pool.examples[:4]]
    passed = [fold for fold in folds if not learner.mistakes(fold)]
    factor = 1.2 - 0.7 * len(passed) / len(folds)
    yield rules, doubt * factor
    yield from ((fold, _doubt(pool, learner, fold) * factor + 0.01) for fold in passed)


def _doubt(pool: Pool, learner: Learner, rules: list[Rule]) -> float:
    """The rules' cost, and more for each that only one example calls for."""
    doubt, todo = 0.0, learner.wrong
    for rule in rules:
        support = sum(bool(rule.covers & todo & example) for example in pool.examples)
        doubt += rule.cost + 2 * (support == 1)
        todo &= ~rule.covers
    return doubt
