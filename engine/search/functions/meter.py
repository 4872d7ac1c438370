"""Counts the search's work in steps, so that its results do not depend on the clock."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager


class OutOfSteps(Exception):
    """The search has used its allowance."""


class Meter:
    """One step is about the work of one primitive on one small value."""

    def __init__(self, steps: int) -> None:
        self.left = steps

    def spend(self, steps: int) -> None:
        self.left -= steps
        if self.left < 0:
            raise OutOfSteps

    @contextmanager
    def limited_to(self, steps: int) -> Iterator[None]:
        """Abandons the work inside once it has taken `steps`, and leaves the rest for what follows."""
        kept = max(0, self.left - steps)
        self.left -= kept
        try:
            yield
        except OutOfSteps:
            if self.left + kept < 0:
                raise
        finally:
            self.left += kept

    def close(self) -> int:
        """Ends the search, and gives the steps that were left. Summing up what it found is then free."""
        left, self.left = self.left, sys.maxsize
        return left

    def spend_on_array(self, cells: int) -> None:
        self.spend(100 + cells // 16)
