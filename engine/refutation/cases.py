"""Running a program on inputs whose right answers are known."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass

from engine import scoring
from engine.candidates import Trial
from engine.events.lifecycle import Miss
from engine.puzzle import Example, Puzzle
from engine.values import Json
from sandbox.results import Execution, Outcome

Execute = Callable[[str, str, Sequence[Json]], Awaitable[Execution]]

TESTS_PER_TIME_LIMIT = 15  # so that more tests never mean less time for each
TESTS_AT_ONCE = 1000  # most programs get through this many within one time limit
_SHARED = ("timeout", "bad_value")  # limits that the other inputs of a run count towards


@dataclass(frozen=True, slots=True)
class Case:
    input: Json
    expected: Json
    outcome: Outcome
    passed: bool
    line: int | None = None

    @classmethod
    def of_trial(cls, example: Example, trial: Trial) -> "Case":
        output = example.output if trial.passed else trial.output
        outcome = Outcome("crash", message=trial.error) if trial.error else Outcome("value", output)
        return cls(example.input, example.output, outcome, trial.passed)

    @property
    def miss(self) -> Miss:
        answered = scoring.behaviour(self.outcome)
        error = "" if self.outcome.status == "value" else self.outcome.message or self.outcome.status
        got = answered[0] if answered else None
        return Miss(input=self.input, expected=self.expected, got=got, line=self.line, error=error)


class Runner:
    """Runs one program for the judge."""

    def __init__(self, source: str, puzzle: Puzzle, execute: Execute) -> None:
        self.source = source
        self.cpu_seconds = 0.0
        self._puzzle, self._execute = puzzle, execute
        self._at_once = TESTS_AT_ONCE

    async def cases(self, pairs: Sequence[tuple[Json, Json]], *, until_stuck: bool = False) -> list[Case]:
        outcomes = await self.outcomes([value for value, _ in pairs], until_stuck=until_stuck)
        return [
            Case(value, expected, outcome, scoring.passes(self._puzzle, expected, outcome))
            for (value, expected), outcome in zip(pairs, outcomes)
        ]

    async def outcomes(self, inputs: Sequence[Json], *, until_stuck: bool = False) -> list[Outcome]:
        """With `until_stuck`, they end at the first input on which the program runs out of time."""
        done: list[Outcome] = []
        while len(done) < len(inputs):
            batch = inputs[len(done) : len(done) + self._at_once]
            outcomes = await self._run(batch)
            if len(batch) > TESTS_PER_TIME_LIMIT and any(each.status in _SHARED for each in outcomes):
                self._at_once = TESTS_PER_TIME_LIMIT
                continue
            statuses = [each.status for each in outcomes]
            if until_stuck and "timeout" in statuses:
                return done + outcomes[: statuses.index("timeout") + 1]
            done += outcomes
        return done

    async def _run(self, inputs: Sequence[Json]) -> list[Outcome]:
        execution = await self._execute(self.source, self._puzzle.entry, inputs)
        self.cpu_seconds += execution.cpu_seconds
        return list(execution.outcomes)
