"""Forward selection among many columns.

Each pick is the line that, alone or times one already picked, explains most of what the picks so far leave
unexplained. So a column with a small effect shows once the large ones are known.
"""

import numpy as np

from engine.search.functions.features import Array

MAX_PARTNERS = 4
MAX_BASIS_SHARE = 0.6  # of the rows
CLIPPED_SHARE = 0.03  # of the errors; wrong rows are among them
CHANCE_MARGIN = 3.0  # in nats, beyond what the best of so many unrelated lines would explain


def selected(lines: Array, owners: Array, target: Array) -> tuple[list[int], Array]:
    """The owners of the lines that are picked, and what each line explained at best."""
    rows = len(target)
    lines = lines / np.maximum(np.abs(lines).max(axis=1, keepdims=True), 1e-300)
    low, high = np.quantile(target, (CLIPPED_SHARE, 1 - CLIPPED_SHARE))
    weights = 1.0 * ((low - (high - low) <= target) & (target <= high + (high - low)))
    terms, partners = [np.ones(rows)], [np.ones(rows)]
    picked, best = list[int](), np.zeros(len(lines))
    while len(terms) < MAX_BASIS_SHARE * rows:
        design = np.array(terms).T
        errors = target - design @ np.linalg.lstsq(design * weights[:, None], target * weights)[0]
        weights = 1.0 * (np.abs(errors) <= 2 * np.quantile(np.abs(errors), 1 - CLIPPED_SHARE))
        basis = np.linalg.qr(design * weights[:, None])[0]
        rest = target * weights - basis @ (basis.T @ (target * weights))
        if rest @ rest <= 1e-22 * ((target * weights) ** 2).sum():
            break
        gains = np.array([_gains(lines * (partner * weights), basis, rest) for partner in partners])
        best = np.maximum(best, gains[0])
        gains[1:] -= np.log(len(partners))
        partner, line = np.unravel_index(np.argmax(gains), gains.shape)
        if gains[partner, line] < np.log(len(lines)) + CHANCE_MARGIN:
            if picked or not (pair := _best_pair(lines, rest)):
                break
            picked += owners[pair].tolist()
            terms += [*lines[pair], lines[pair].prod(axis=0)]
            continue
        terms += [lines[line] * partners[partner], *([lines[line]] if partner else [])]
        if owners[line] not in picked or partner:
            partners += [terms[-1 - bool(partner)]][: 1 + MAX_PARTNERS - len(partners)]
        picked.append(int(owners[line]))
    return picked, best


def _gains(lines: Array, basis: Array, rest: Array) -> Array:
    """By how many nats each line would shorten the errors."""
    whole = (lines * lines).sum(axis=1)
    new = whole - ((lines @ basis) ** 2).sum(axis=1)
    shares = np.where(new > 1e-9 * whole, (lines @ rest) ** 2 / np.maximum(new * (rest @ rest), 1e-300), 0)
    result: Array = (basis.shape[1] - len(rest)) / 2 * np.log1p(-np.minimum(shares, 1) * (1 - 1e-12))
    return result


def _best_pair(lines: Array, rest: Array) -> list[int]:
    """Two columns about zero say nothing alone, though their product may be the output."""
    centred = lines - lines.mean(axis=1, keepdims=True)
    shares = ((centred * rest) @ centred.T) ** 2 / np.maximum(
        (centred**2 @ centred.T**2) * (rest @ rest), 1e-300
    )
    is_evident = (
        -len(rest) / 2 * np.log1p(-min(shares.max(), 0.999)) > 2 * np.log(len(lines)) + 2 * CHANCE_MARGIN
    )
    return [int(n) for n in np.unravel_index(np.argmax(shares), shares.shape)] if is_evident else []
