"""Grows a model one move at a time, keeping the few whose description is shortest.

Fitting every possible move would be slow. But a small change at a node moves the outputs by that change
times the node's influence, so one matrix product tells how much of the remaining error each of a thousand
changes could explain. Only the most promising are fitted.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple, Protocol

import numpy as np

from engine.search.functions.curves.algebra import simplified
from engine.search.functions.curves.fitting import (
    NODE_LENGTH,
    RANK_LIMIT,
    Fit,
    decomposed,
    fitted,
    with_best_edges,
)
from engine.search.functions.curves.model import Node, Path, replaced
from engine.search.functions.curves.pruning import pruned
from engine.search.functions.curves.table import Table
from engine.search.functions.curves.tape import Tape
from engine.search.functions.features import Array

MAX_SIZE = 40
CLOSE = 20  # in nats
TRIED_MOVES = 7
TRIAL_ROUNDS = 7
FULL_ROUNDS = 30
WIDE_SHARE = 0.9
EXACT_ROWS_RATIO = 20  # the wide scale is this much above the narrow one when many rows fit exactly
WEIGHT_RANGE = 300  # beyond this, projections lose their precision
STEPS_PER_FAMILY = 450


class Site(NamedTuple):
    """A node, as a place where a model might change."""

    node: Node
    values: Array
    above: tuple[Node, ...]  # from the root down
    path: Path

    @property
    def parent(self) -> str:
        return self.above[-1].op if self.above else ""


@dataclass(frozen=True, eq=False)
class Family:
    """Changes of one kind: a line of values for each, to be added in some amount."""

    lines: Array
    sizes: Array | float  # in nodes
    is_one_move: bool = False  # the lines are the groups of a key, and are taken together

    @cached_property
    def squares(self) -> Array:
        return self.lines**2


class Moves(NamedTuple):
    family: Family
    build: Callable[[int], Iterable[Node]]  # what may take the site's place, for one line of the family
    scales: bool = False  # the change is in proportion to the site's value
    barred: Array | None = None  # the lines that make no sense at this site


class Grammar(Protocol):
    table: Table
    most_moves: int

    def seeds(self) -> Iterable[Node]: ...

    def guesses(self, best: Fit) -> Iterable[Node]: ...

    def loosened(self, model: Node) -> Node: ...

    def moves(self, fit: Fit, site: Site) -> Iterable[Moves]: ...


class Growth:
    """A beam search. A wider one reuses the fits of those before it."""

    def __init__(self, grammar: Grammar) -> None:
        self.grammar, self.table = grammar, grammar.table
        self._children: dict[Fit, list[Fit]] = {}
        self._refined: dict[Fit, Fit] = {}
        start = 1 / self.table.shape
        self._seeds = [fitted(simplified(seed), self.table, TRIAL_ROUNDS, start) for seed in grammar.seeds()]
        self.best = min(self._seeds, key=_length)
        self._guessed_from: Fit | None = None

    @property
    def first(self) -> Fit:
        return self._refine(min(self._seeds, key=_length))

    def _guesses(self) -> Iterator[Fit]:
        """Models that are right at once or not at all, so nothing is grown from them."""
        self._guessed_from, weights = self.best, self.best.weights(WIDE_SHARE)
        for model in self.grammar.guesses(self.best):
            fit = fitted(simplified(model), self.table, TRIAL_ROUNDS, weights)
            if fit.length < self.best.length:
                self.best = self._refine(fit)
                yield self.best
            elif fit.length < self.best.length + CLOSE:  # a series can imitate a curve, in fewer nodes
                yield self._refine(fit)

    def improvements(self, width: int, least_precision: float, steps: int) -> Iterator[Fit]:
        """Ever better fits. It gives up after `steps`, or if two moves do not reach `least_precision`."""
        following, seen, reserve = self._seeds, set[str](), self.table.meter.left - steps
        for depth in range(self.grammar.most_moves + 1):
            beam: list[Fit] = []
            for fit in sorted(following, key=_length):
                if len(beam) < width and np.isfinite(fit.length) and fit.model.form not in seen:
                    refined = self._refine(fit)
                    if refined.model.form not in seen:
                        beam.append(refined)
                    seen |= {fit.model.form, refined.model.form}
            beam.sort(key=_length)
            if beam and beam[0].length <= self.best.length:
                self.best = beam[0]
                yield self.best
            if not depth and self.best is not self._guessed_from:
                yield from self._guesses()
                if width > 1:  # a wide beam needs all its steps for moves
                    reserve = self.table.meter.left - steps
            is_hopeless = depth >= 2 and self.best.precision < least_precision
            if not beam or is_hopeless or depth == self.grammar.most_moves or self.table.meter.left < reserve:
                return
            following = [child for fit in beam for child in self._grown(fit)]

    def _refine(self, fit: Fit) -> Fit:
        if fit not in self._refined:
            longer = fitted(fit.model, self.table, FULL_ROUNDS, fit.weights(self.table.focus))
            self._refined[fit] = pruned(with_best_edges(min(fit, longer, key=_length), TRIAL_ROUNDS))
        return self._refined[fit]

    def _grown(self, fit: Fit) -> list[Fit]:
        if fit not in self._children:
            trials: dict[str, Fit] = {}
            loose = replace(fit, model=self.grammar.loosened(fit.model))
            for weights in _weightings(fit) if fit.model.size < MAX_SIZE else ():
                for model in map(simplified, _promising(loose, self.grammar, weights)):
                    if model.form not in trials:
                        trial = fitted(model, self.table, TRIAL_ROUNDS, weights)
                        trials[model.form] = with_best_edges(trial, TRIAL_ROUNDS)
            self._children[fit] = [trial for trial in trials.values() if trial.length < fit.length]
        return self._children[fit]


def _length(fit: Fit) -> float:
    return fit.length


def _weightings(fit: Fit) -> Iterator[Array]:
    """All rows alike but the worst; then, if many rows fit already, each of the others by its own error."""
    least = fit.scale(0.98) / WEIGHT_RANGE
    wide, narrow = (np.maximum(fit.scale(share), least) for share in (WIDE_SHARE, 0.4))
    yield 1 / np.hypot(wide, fit.errors)
    if wide.sum() > EXACT_ROWS_RATIO * narrow.sum():
        yield 1 / np.hypot(narrow, fit.errors)


def _promising(fit: Fit, grammar: Grammar, weights: Array) -> Iterator[Node]:
    """The models made by the moves that could explain most of what refitting alone could not."""
    tape = Tape(fit.model, len(weights))
    values = tape.run(tape.numbers)
    influences = tape.influences(values)
    _, sizes, basis = decomposed(tape.jacobian(influences) * weights)
    basis = basis[sizes > RANK_LIMIT]
    rest = fit.errors * weights
    rest -= basis.T @ (basis @ rest)
    probes = np.vstack([rest / (np.linalg.norm(rest) or 1), basis])
    nodes = dict(zip(tape.paths, tape.nodes))
    ranked: dict[float, tuple[Path, Moves, int]] = {}
    for path, node, value, influence in zip(tape.paths, tape.nodes, values, influences):
        site = Site(node, value, tuple(nodes[path[:n]] for n in range(len(path))), path)
        for moves in grammar.moves(fit, site):
            if family_size := moves.family.lines.size:
                fit.table.meter.spend(STEPS_PER_FAMILY + family_size * (4 + len(probes)) // 600)
                effect = influence * weights * (value if moves.scales else 1)
                gains = _gains(moves.family, effect, probes)
                if moves.barred is not None:
                    gains[moves.barred] = -np.inf
                line = int(np.argmax(gains))
                # The same change can often be made at several sites. The one nearest the root is kept.
                ranked.setdefault(round(float(gains[line]), 5), (path, moves, line))
    for gain in sorted(ranked, reverse=True)[:TRIED_MOVES]:
        path, moves, line = ranked[gain]
        yield from (replaced(fit.model, path, new) for new in (moves.build(line) if gain > 0 else ()))


def _gains(family: Family, effect: Array, probes: Array) -> Array:
    """By how many nats each change would shorten the description, if the model were linear."""
    overlaps = (family.lines @ (probes * effect).T) ** 2
    whole = family.squares @ effect**2
    new = whole - overlaps[:, 1:].sum(axis=1)
    shares = np.where(new > 1e-12 * whole, overlaps[:, 0] / new, 0)
    if family.is_one_move:
        shares = shares.sum(keepdims=True) * (1 - 1 / len(shares))
    spare = len(effect) - len(probes)
    gains = (
        -spare / 2 * np.log1p(-np.minimum(shares, 1) * 0.99999) - NODE_LENGTH * np.asarray(family.sizes) / 2
    )
    return np.where(np.isfinite(gains), gains, -np.inf)
