"""Proposed programs and answers, before and after they are scored."""

import re
from collections.abc import Iterable

from engine.values import Frozen, Json


class Proposal(Frozen):
    """A program, direct answers, or (when a reply held neither) nothing but the reason."""

    source: str | None = None
    answers: tuple[Json, ...] | None = (
        None  # one for each of the request's test inputs; None for a missing one
    )
    reasoning: str = ""
    parents: tuple[str, ...] = ()  # ids of the candidates that it builds on
    problem: str = ""  # why there is no program and no answer
    call: str | None = None  # path of the model call that it came from
    recipe: Json = None  # the search's own form of the program, handed back when it is a parent
    convincing: bool = False  # the search believes that the fit is no accident
    explanation: str = ""  # the rule in a sentence or two
    doubt: str = ""  # why its author suspects that it is not the real rule
    exceptions: tuple[int, ...] = ()  # the request's examples, by index, that the rule takes to be wrong


class Trial(Frozen):
    """How a candidate did on one example."""

    passed: bool
    closeness: float  # 0 to 1; for grids, the share of cells that are right
    output: Json = None  # left out when it passed
    error: str = ""


class Candidate(Proposal):
    id: str  # its path in the job, such as gen2/slot3
    generation: int = 0
    trials: tuple[Trial, ...] = ()  # a program: one for each example; direct answers: the withheld example
    predictions: tuple[Json, ...] = ()  # a grid, or None, for each test input
    fitness: float = 0.0  # 0 to 2
    test_error: str = ""  # why a grid program has no answer for some test input

    @property
    def fits(self) -> bool:
        return bool(self.trials) and all(trial.passed for trial in self.trials)

    @property
    def holds(self) -> bool:
        """Whether it fits, or is a convincing rule that fails only the examples it takes to be wrong."""
        failed = sum(not trial.passed for trial in self.trials)
        return self.fits or (self.convincing and 0 < failed <= len(self.exceptions))

    @property
    def test_advice(self) -> tuple[str, ...]:
        """For the author of a program that fits, and yet gives no answer."""
        if not (self.fits and self.test_error):
            return ()
        return (f"A program above passes the examples, but gives no answer for a test. {self.test_error}",)


class Helper(Frozen):
    """A function in a run's shared library."""

    name: str
    source: str
    recipe: Json = None


def birth_order(candidate: Candidate) -> tuple[int, str]:
    """Candidates are scored concurrently, so ties are broken by their ids and never by timing."""
    return candidate.generation, re.sub(r"\d+", lambda digits: digits[0].zfill(6), candidate.id)


def fittest(candidates: Iterable[Candidate]) -> list[Candidate]:
    """Those that hold a program or an answer, best first."""
    usable = [each for each in candidates if each.source is not None or each.answers is not None]
    return sorted(usable, key=lambda each: (-each.fitness, birth_order(each)))


def merged_helpers(helpers: Iterable[Helper], most: int = 0) -> tuple[Helper, ...]:
    """The first to take a name keeps it. Beyond `most` helpers, the oldest give way."""
    by_name: dict[str, Helper] = {}
    for helper in helpers:
        by_name.setdefault(helper.name, helper)
    return tuple(by_name.values())[-most:]
