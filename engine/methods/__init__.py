"""The search strategies. To add one, write an async function in a file and list it in METHODS."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass

from engine.candidates import fittest
from engine.errors import JobBudgetSpent
from engine.job import Job, Submission
from engine.methods.evolve import evolve
from engine.methods.sample import sample
from engine.puzzle import Puzzle
from engine.settings import Settings


@dataclass(frozen=True)
class Method:
    run: Callable[[Job], Awaitable[Submission]]
    summary: str
    options: tuple[str, ...]  # the settings that steer it
    most_calls: Callable[[Settings], int]  # an upper bound on one job's model calls
    grids_only: bool = False
    needs_oracle: bool = False
    wave_size: Callable[[Settings], int] | None = (
        None  # for a method whose later tasks learn from earlier ones
    )

    def suits(self, puzzle: Puzzle) -> bool:
        return (puzzle.kind == "grid" or not self.grids_only) and (puzzle.has_oracle or not self.needs_oracle)


METHODS: dict[str, Method] = {
    "evolve": Method(
        evolve,
        "Generations of programs, each written from the best of the last",
        ("generations", "population", "parents"),
        lambda settings: settings.generations * settings.population,
    ),
    "sample": Method(
        sample,
        "Independent programs at the same budget: the baseline",
        ("generations", "population"),
        lambda settings: settings.generations * settings.population,
    ),
}


async def run_method(name: str, job: Job) -> Submission:
    try:
        return await METHODS[name].run(job)
    except JobBudgetSpent:
        return Submission(fittest(job.candidates), "budget_exhausted")
