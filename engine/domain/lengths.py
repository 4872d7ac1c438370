"""How long a list, a string or a map may be."""

from dataclasses import dataclass
from random import Random

USUAL_EXTRA = 10  # most draws are at most this much longer than the shortest
LONGEST_DRAWN = 100
WEIGHT_DRAWN = 2000  # keeps nested lists from multiplying out


@dataclass(frozen=True)
class Lengths:
    least: int = 0
    most: int | None = None

    def __contains__(self, length: int) -> bool:
        return self.least <= length and (self.most is None or length <= self.most)

    def longest_drawn(self, item_weight: int = 1) -> int:
        most = self.least + USUAL_EXTRA if self.most is None else self.most
        return min(most, max(self.least, 1, min(self.least + LONGEST_DRAWN, WEIGHT_DRAWN // item_weight)))

    def draw(self, rng: Random, item_weight: int = 1) -> int:
        longest = self.longest_drawn(item_weight)
        if rng.random() < 0.85:
            longest = min(longest, self.least + USUAL_EXTRA + 2)
        return rng.randint(self.least, longest)

    def boundaries(self, item_weight: int = 1) -> list[int]:
        longest = self.longest_drawn(item_weight)
        return list(dict.fromkeys(n for n in (self.least, self.least + 1, longest, 2) if n in self))

    def countable(self) -> range | None:
        """Every length, unless there are too many to be worth counting."""
        return None if self.most is None or self.most > 1000 else range(self.least, self.most + 1)

    def describe(self, ranges: bool) -> str:
        """Words that go before a plural, with a trailing space."""
        if self.least == self.most:
            return f"{self.least} "
        if not ranges or self == Lengths():
            return ""
        return f"at least {self.least} " if self.most is None else f"{self.least} to {self.most} "
