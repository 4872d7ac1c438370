"""How much of a figure could be chance."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import NormalDist

SIGNIFICANCE = 0.05
_Z = NormalDist().inv_cdf(1 - SIGNIFICANCE / 2)
# With fewer disagreements than this, even a clean sweep is not significant.
FEWEST_DISAGREEMENTS = math.ceil(math.log2(2 / SIGNIFICANCE))


@dataclass(frozen=True)
class Rate:
    hits: int
    total: int

    @property
    def share(self) -> float | None:
        return self.hits / self.total if self.total else None

    @property
    def interval(self) -> tuple[float, float] | None:
        """Wilson's 95% score interval, which stays honest for few tasks and near 0% or 100%."""
        if not self.total:
            return None
        weight = self.total + _Z**2
        centre = (self.hits + _Z**2 / 2) / weight
        reach = _Z * math.sqrt(self.hits * (self.total - self.hits) / self.total + _Z**2 / 4) / weight
        return (centre - reach if self.hits else 0.0), (centre + reach if self.hits < self.total else 1.0)


def mcnemar(only_first: int, only_second: int) -> float:
    """The exact two-sided p-value: how often a fair coin splits the disagreements at least this unevenly."""
    tosses = only_first + only_second
    tail, ways = 0, 1
    for heads in range(min(only_first, only_second) + 1):
        tail += ways
        ways = ways * (tosses - heads) // (heads + 1)
    return min(1.0, 2 * tail / (1 << tosses))


def holm(p_values: Sequence[float]) -> list[float]:
    """Each p-value raised to allow for the others: among many pairs, one differs by luck."""
    adjusted = [1.0] * len(p_values)
    floor = 0.0
    for rank, index in enumerate(sorted(range(len(p_values)), key=p_values.__getitem__)):
        adjusted[index] = floor = max(floor, min(1.0, (len(p_values) - rank) * p_values[index]))
    return adjusted
