"""Finds the few lines, among thousands, whose weighted sum is nearest a target.

This is orthogonal matching pursuit with a beam, as the best single term is often none of the true ones.
"""

import numpy as np

from engine.search.functions.features import Array, signatures
from engine.search.functions.meter import Meter

Choice = tuple[float, list[int]]  # a description length, and the lines

PAIRS = 500_000  # that are tried exhaustively
WIDTH = 12
BRANCHES = 3
MAX_TERMS = 5
ROWS_PER_TERM = 4
TERM_LENGTH = 8  # in nats
NEW_SHARE = 1e-9  # of a line's squared length must lie outside those already chosen
EXACT = 1e-24  # the squared error of a fit that only floating point keeps from the target


def sparse_sum(
    lines: Array, sizes: Array, target: Array, meter: Meter, most: int = MAX_TERMS
) -> list[tuple[int, float]]:
    """The lines with the shortest description, and their weights. Line 0, the constant, is always first."""
    norms = np.maximum(np.linalg.norm(lines, axis=1), 1e-300)
    pursuit = _Pursuit(lines / norms[:, None], sizes + TERM_LENGTH, target, meter)
    best, beam = pursuit.grown([[0]], 1)[0], list[Choice]()
    for terms in range(2, min(most, len(target) // ROWS_PER_TERM - 1) + 1):
        if pursuit.is_exact(best[1]):
            break
        beam = pursuit.grown([chosen for _, chosen in beam], BRANCHES) if beam else pursuit.pairs()
        # The leaders may trade one line for another.
        shorter = [[n for n in chosen if n != gone] for _, chosen in beam[:BRANCHES] for gone in chosen[1:]]
        beam = _best(beam + pursuit.grown(shorter, 1))
        if terms > 3 and beam[0][0] >= best[0]:
            break
        best = min(best, beam[0])
    chosen = best[1]
    return list(zip(chosen, (np.linalg.lstsq(pursuit.lines[chosen].T, target)[0] / norms[chosen]).tolist()))


def _best(choices: list[Choice]) -> list[Choice]:
    return sorted({frozenset(choice[1]): choice for choice in choices}.values())[:WIDTH]


class _Pursuit:
    def __init__(self, lines: Array, prices: Array, target: Array, meter: Meter) -> None:
        self.lines, self._prices, self._target, self._meter = lines, prices, target, meter

    def grown(self, choices: list[list[int]], each: int) -> list[Choice]:
        """The best choices with one more line, and at most `each` from any one of `choices`."""
        found = []
        for chosen in choices:
            lengths = self._lengths(chosen)
            best = np.argpartition(lengths, each)[:each].tolist()
            found += [(float(lengths[line]), [*chosen, line]) for line in best]
        return _best(found)

    def is_exact(self, chosen: list[int]) -> bool:
        basis = np.linalg.qr(self.lines[chosen].T)[0]
        rest = self._target - basis @ (basis.T @ self._target)
        return bool(rest @ rest <= EXACT * (self._target @ self._target))

    def pairs(self) -> list[Choice]:
        """The best choices of two. The first is among the simplest lines, or the best alone."""
        constant = self.lines[0]
        lines = self.lines - np.outer(self.lines @ constant, constant)
        lines /= np.maximum(np.linalg.norm(lines, axis=1, keepdims=True), NEW_SHARE**0.5)
        overlaps, count = lines @ self._target, PAIRS // len(lines) // 2
        orders = (np.argsort(self._prices, kind="stable"), np.argsort(-np.abs(overlaps), kind="stable"))
        firsts = np.setdiff1d([order[:count] for order in orders], [0])
        self._meter.spend_on_array(2 * len(firsts) * len(lines))
        cosines = lines[firsts] @ lines.T
        gains = (overlaps - overlaps[firsts, None] * cosines) ** 2 / np.maximum(1 - cosines**2, NEW_SHARE)
        order = np.argsort(-gains.max(axis=1) - overlaps[firsts] ** 2, kind="stable")
        likely = dict.fromkeys([*firsts[order[: 2 * WIDTH]].tolist(), *self._halves_of_exact_pairs(lines)])
        return self.grown([[0, first] for first in likely if first], 1)

    def _halves_of_exact_pairs(self, lines: Array) -> list[int]:
        """Two lines that make up the target are parallel apart from it, so a sort brings them together."""
        self._meter.spend_on_array(3 * lines.size)
        aim = self._target - (self._target @ self.lines[0]) * self.lines[0]
        overlaps = lines @ (aim := aim / np.linalg.norm(aim))
        marks = np.abs(signatures(lines) - overlaps * signatures(aim)) / np.sqrt(1 - overlaps**2)
        order = np.argsort(marks, kind="stable")
        firsts, seconds = order[:-1], order[1:]
        cosines = np.einsum("ij,ij->i", lines[firsts], lines[seconds])
        gains = (overlaps[seconds] - overlaps[firsts] * cosines) ** 2 / np.maximum(1 - cosines**2, NEW_SHARE)
        best: list[int] = firsts[
            np.argsort(-gains - overlaps[firsts] ** 2, kind="stable")[:BRANCHES]
        ].tolist()
        return best

    def _lengths(self, chosen: list[int]) -> Array:
        """The description length with each line added."""
        lines, target = self.lines, self._target
        self._meter.spend(500 + lines.size * (3 + len(chosen)) // 1000 + len(lines) // 4)
        basis = np.linalg.qr(lines[chosen].T)[0]
        rest = target - basis @ (basis.T @ target)
        overlaps = (lines @ np.column_stack([rest, basis])) ** 2
        new = 1 - overlaps[:, 1:].sum(axis=1)
        left = rest @ rest - overlaps[:, 0] / new
        left = np.where(left > 1e-10 * (rest @ rest), left, 0) + EXACT * (target @ target)
        lengths = (len(target) - len(chosen)) / 2 * np.log(left / (target @ target))
        return np.where(new > NEW_SHARE, lengths + self._prices + self._prices[chosen].sum(), np.inf)
