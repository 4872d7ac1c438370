"""What a method of your own works with: `async def method(hunt: Hunt) -> Program | Sequence[Program]`."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from random import Random
from typing import Any, Protocol


@dataclass(frozen=True)
class Example:
    """An input and its output, as JSON values."""

    input: Any
    output: Any


@dataclass(frozen=True)
class Program:
    """A program, and how it did on every example that was known when it was scored."""

    source: str
    failures: tuple[Example, ...]  # the examples that it gets wrong
    fitness: float  # 0 to 2, with credit for near misses
    penalty: float  # 0 to 0.2, for length, branches, and constants that are copied from the examples
    id: str = field(compare=False)  # as the dashboard shows it

    @property
    def fits(self) -> bool:
        return not self.failures


class Hunt(Protocol):
    """One method's work on one task.

    A resume calls the method again, and each step that is on record returns at once and costs nothing. So a
    method must take its luck from `random`, and decide nothing by the clock or by state that outlives it.
    """

    @property
    def examples(self) -> Sequence[Example]:
        """The task's examples, and then the answers to `ask`. Never a held-out test."""

    @property
    def proposals_left(self) -> int:
        """Of --iterations. It drops to 0 when the job's budget is spent."""

    @property
    def has_oracle(self) -> bool:
        """Whether `ask` and `draw` can be used."""

    @property
    def random(self) -> Random:
        """Seeded by the run, the task and the repeat."""

    async def propose(
        self,
        count: int = 1,
        *,
        parents: Sequence[Program] = (),
        examples: Sequence[Example] | None = None,
        advice: str = "",
    ) -> list[Program]:
        """Up to `count` new programs from the run's model or search; perhaps none.

        It is shown `examples` (by default all), the `parents` with their mistakes on those, and the `advice`.
        """

    async def score(self, source: str) -> Program:
        """Run a program in the sandbox. It defines `solve(x)`, or for grids `transform(grid)`."""

    async def ask(self, input: Any) -> Example | None:
        """Put an input to the oracle, and add the answer to `examples`. None if it gives none."""

    async def draw(self, count: int) -> list[Any]:
        """Up to `count` random inputs that the oracle has not been asked."""
