"""Finds the few lines, among thousands, whose weighted sum is nearest a target."""

from collections.abc import Iterator

import numpy as np

from engine.search.functions.features import Array
from engine.search.functions.meter import Meter

WIDTH = 24
BRANCHES = 4
SWAPS = 2  # rounds in which the best choices may trade one line for another
MAX_TERMS = 5
ROWS_PER_TERM = 4
NEW_SHARE = 1e-9  # of a line's squared length, that must lie outside those already chosen


def sparse_sums(lines: Array, sizes: Array, target: Array, given: int, meter: Meter) -> Iterator[list[int]]:
    """The best choice of one line, of two and so on, besides the first `given`.

    This is orthogonal matching pursuit with a beam, as the best single term is often none of the true ones.
    """
    lines = lines / np.maximum(np.linalg.norm(lines, axis=1, keepdims=True), 1e-300)

    def grown(choices: list[list[int]], each: int) -> list[list[int]]:
        """The best choices with one more line, and at most `each` from any one of `choices`."""
        found: dict[frozenset[int], tuple[float, list[int]]] = {}
        for chosen in choices:
            lengths = _lengths(lines, chosen, target, meter) + sizes + sizes[chosen].sum()
            for line in np.argsort(lengths, kind="stable")[:each].tolist():
                found.setdefault(frozenset([*chosen, line]), (lengths[line], [*chosen, line]))
        return [chosen for _, chosen in sorted(found.values())[:WIDTH]]

    beam = grown([list(range(given))], WIDTH)
    yield beam[0]
    # A true term may explain little alone, so the simplest lines start choices of their own.
    beam += [[*range(given), line] for line in np.argsort(sizes[given:], kind="stable")[:WIDTH] + given]
    for _ in range(min(MAX_TERMS, len(target) // ROWS_PER_TERM - given) - 1):
        beam = grown(beam, BRANCHES)
        for _ in range(SWAPS):
            leaders = beam[:BRANCHES]
            shorter = [[line for line in each if line != gone] for each in leaders for gone in each[given:]]
            beam = list({frozenset(each): each for each in grown(shorter, 1)[:BRANCHES] + beam}.values())
        yield beam[0]


def _lengths(lines: Array, chosen: list[int], target: Array, meter: Meter) -> Array:
    """The description length of the errors that would be left with each line added."""
    meter.spend(300 + lines.size * (3 + len(chosen)) // 1000 + len(lines) // 4)
    basis = np.linalg.qr(lines[chosen].T)[0]
    rest = target - basis @ (basis.T @ target)
    overlaps = (lines @ np.column_stack([rest, basis])) ** 2
    new = 1 - overlaps[:, 1:].sum(axis=1)
    left = np.maximum(rest @ rest - overlaps[:, 0] / new, 1e-9 * (rest @ rest) + 1e-28 * (target @ target))
    return np.where(new > NEW_SHARE, len(target) / 2 * np.log(left), np.inf)
