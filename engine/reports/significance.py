"""How much of a figure could be chance."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from statistics import NormalDist, fmean

SIGNIFICANCE = 0.05
POWER = 0.8
LEVEL_GAP = 0.1  # the gap in solve rate to look for, between two sides that are level so far
_Z = NormalDist().inv_cdf(1 - SIGNIFICANCE / 2)
# With fewer disagreements than this, even a clean sweep is not significant.
FEWEST_DISAGREEMENTS = math.ceil(math.log2(2 / SIGNIFICANCE))


@dataclass(frozen=True)
class Rate:
    hits: int
    total: int
    tasks: int | None = field(default=None, compare=False)  # if some were tried more than once

    @property
    def share(self) -> float | None:
        return self.hits / self.total if self.total else None

    @property
    def interval(self) -> tuple[float, float] | None:
        """Wilson's 95% score interval, which stays honest for few tasks and near 0% or 100%.

        Tries of one task tend to end alike, so the size of the sample is the number of tasks.
        """
        if (share := self.share) is None:
            return None
        size = self.tasks or self.total
        weight = size + _Z**2
        centre = (share * size + _Z**2 / 2) / weight
        reach = _Z * math.sqrt(size * share * (1 - share) + _Z**2 / 4) / weight
        return (centre - reach if share else 0.0), (centre + reach if share < 1 else 1.0)


def sign_flip(leads: Sequence[int]) -> float:
    """The exact two-sided p-value, from how many more solves one side has on each task.

    If the sides are equal, each lead could as well have been the other side's. This is how often a fair coin
    for each task gives a total at least as uneven. With one try of each task, it is McNemar's test.
    """
    import numpy as np  # slow to import, and most commands compare nothing

    behind = min(sum(lead for lead in leads if lead > 0), -sum(lead for lead in leads if lead < 0))
    chances = np.zeros(behind + 1)  # that the leads which fall to one side add up to 0, 1, 2...
    chances[0] = 1.0
    for size in map(abs, filter(None, leads)):
        chances[size:] = chances[size:] + chances[:-size]
        chances /= 2
    return min(1.0, 2 * float(chances.sum()))


def tasks_to_tell(gaps: Sequence[float], pairs: int) -> int:
    """How many tasks like these would show a gap, 4 times in 5, if it is as large as their mean.

    `gaps` are each task's difference in solve rate. Where they cancel out, the gap is LEVEL_GAP.
    """
    level = SIGNIFICANCE / pairs
    gap = abs(fmean(gaps))
    variance = fmean(each**2 for each in gaps)
    differing = sum(map(bool, gaps)) / len(gaps)
    if math.isclose(gap, 0, abs_tol=1e-9):
        gap, variance, differing = LEVEL_GAP, max(variance, LEVEL_GAP), max(differing, LEVEL_GAP)
    reach = NormalDist().inv_cdf(1 - level / 2) + NormalDist().inv_cdf(POWER)
    return math.ceil(max(reach**2 * variance / gap**2, math.log2(2 / level) / differing))


def holm(p_values: Sequence[float]) -> list[float]:
    """Each p-value raised to allow for the others: among many pairs, one differs by luck."""
    adjusted = [1.0] * len(p_values)
    floor = 0.0
    for rank, index in enumerate(sorted(range(len(p_values)), key=p_values.__getitem__)):
        adjusted[index] = floor = max(floor, min(1.0, (len(p_values) - rank) * p_values[index]))
    return adjusted
