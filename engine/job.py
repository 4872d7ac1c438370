"""What a method works with: a puzzle, a proposer, a sandbox and an oracle, all behind the journal."""

import random
from collections.abc import Awaitable, Callable, Coroutine, Iterable, Sequence
from dataclasses import dataclass, field
from itertools import cycle, islice
from statistics import fmean
from typing import Protocol, TypeVar

from engine import scoring
from engine.candidates import Candidate, Helper, Proposal, Trial
from engine.conviction import is_convincing, is_no_luck
from engine.errors import InfrastructureError, JobBudgetSpent
from engine.events.lifecycle import Miss
from engine.events.progress import (
    COUNTEREXAMPLE,
    CandidateScored,
    Computed,
    Decided,
    GenerationScored,
    LibraryInherited,
    OracleQueried,
)
from engine.journal import Journal, together
from engine.proposers.requests import Proposer
from engine.puzzle import Example, Puzzle
from engine.quoting import brief
from engine.settings import Settings
from engine.values import Json, canonical, digest
from engine.voting import vote
from sandbox.results import Execution, Outcome

T = TypeVar("T")

COUNTEREXAMPLES = 12  # the most that a method is shown of one refutation
SUSPICIOUS_FAILURES = 3  # queries in a row without an answer; as many answered inputs are then tried again

Scorer = Callable[[str, Proposal, int], Coroutine[None, None, Candidate]]


@dataclass(frozen=True)
class Submission:
    """What a method commits to. Grids are voted on; for a function, the first candidate is the answer."""

    candidates: Sequence[Candidate]
    stop_reason: str
    evidence: int | None = None  # fresh inputs that the first candidate predicted
    fitted: bool | None = None  # for evidence that grew after the candidate was scored

    def is_convincing(self, examples: Sequence[Example]) -> bool:
        """Whether its first attempt fits, and not by accident. No held-out output has a say."""
        first = vote(self.candidates, 0) or self.candidates
        predicted = examples[len(examples) - (self.evidence or 0) :]
        return bool(first) and (is_convincing(first[0], examples) or is_no_luck(predicted))


@dataclass
class Knowledge:
    """All that a job has been shown. None of it counts as a test."""

    examples: list[Example]
    asked: set[str] = field(default_factory=set)  # the keys of inputs beyond the task's own examples

    def __post_init__(self) -> None:
        self._answered = {canonical(example.input) for example in self.examples}

    @property
    def keys(self) -> set[str]:
        return self.asked | self._answered

    def add(self, query: OracleQueried) -> None:
        key = canonical(query.input)
        if not query.failure and key not in self._answered:
            self.examples.append(Example(input=query.input, output=query.output))
            self._answered.add(key)
        self.asked.add(key)


# Tests a program against the live box: (path, source, knowledge) -> how many tests, and the counterexamples.
Challenge = Callable[[str, str, Knowledge], Awaitable[tuple[int, list[Miss]] | None]]


class Services(Protocol):
    """What only the runner can do for a job, because it takes the task or the store."""

    async def execute(
        self, source: str, entry: str, inputs: Sequence[Json], seconds: float | None = None
    ) -> Execution: ...

    async def ask(self, value: Json, source: str) -> OracleQueried: ...

    async def draw(self, count: int, seed: int, avoid: Sequence[Json]) -> list[Json]: ...

    def is_sealed(self, value: Json) -> bool: ...

    async def earlier_helpers(self) -> list[Helper]: ...

    async def has_later_wave(self) -> bool: ...


@dataclass
class Job:
    puzzle: Puzzle
    settings: Settings
    journal: Journal
    proposer: Proposer
    search: Proposer  # the free one, whatever `proposer` is
    services: Services
    seed: str  # from the run's seed and the job, and no clue to the task's name
    peek: Callable[[Candidate], Awaitable[list[Trial]]] | None = None  # held-out trials; only under --peek
    challenge: Challenge | None = None  # only for a user's own box
    candidates: list[Candidate] = field(default_factory=list)
    starts: list[Candidate] = field(default_factory=list)  # from a person, or from earlier attempts
    asked: list[Json] = field(default_factory=list)
    knowledge: Knowledge = field(init=False)
    _failures_in_a_row: int = 0

    def __post_init__(self) -> None:
        self.knowledge = Knowledge(list(self.puzzle.examples))

    @property
    def searches_first(self) -> bool:
        return self.settings.search_first and not self.proposer.traits.free

    def seed_for(self, path: str) -> int:
        return int(digest(f"{self.seed}/{path}")[:12], 16)

    def random(self, path: str) -> random.Random:
        return random.Random(self.seed_for(path))

    async def execute(
        self,
        path: str,
        source: str,
        inputs: Sequence[Json],
        entry: str | None = None,
        seconds: float | None = None,
    ) -> Execution:
        """Run a program in the sandbox, for `seconds` or else for the time that a candidate has."""
        name = entry or self.puzzle.entry
        return await self.journal.effect(
            path,
            canonical([source, name, inputs]),
            Execution,
            lambda: self.services.execute(source, name, inputs, seconds),
            doing="sandbox",
            facts=lambda done: [Computed(what="sandbox", cpu_seconds=done.cpu_seconds)],
        )

    async def score(
        self, path: str, proposal: Proposal, generation: int, examples: Sequence[Example] | None = None
    ) -> Candidate:
        """Run a proposed program on `examples` (by default the puzzle's) and on the test inputs."""
        known = self.puzzle.examples if examples is None else examples
        inputs = [*(example.input for example in known), *self.puzzle.test_inputs]
        outcomes: Sequence[Outcome]
        if proposal.source is None:
            outcomes = [Outcome("crash", message=proposal.problem or "no program")] * len(inputs)
        else:
            outcomes = (await self.execute(f"{path}/run", proposal.source, inputs)).outcomes
        trials = [scoring.trial(self.puzzle, example.output, got) for example, got in zip(known, outcomes)]
        candidate = Candidate(
            **dict(proposal),
            id=path,
            generation=generation,
            trials=tuple(trials),
            predictions=tuple(scoring.as_grid(outcome.value) for outcome in outcomes[len(known) :]),
            fitness=self.fitness(trials, known),
            test_error=_test_error(outcomes[len(known) :]),
        )
        as_given = examples is None and not self.knowledge.asked
        return await self.keep(candidate, None if as_given else [each.input for each in known])

    def fitness(self, trials: Sequence[Trial], examples: Sequence[Example]) -> float:
        if self.settings.gain_fitness:
            return scoring.gain(trials, scoring.echo_trials(self.puzzle, examples))
        return scoring.fitness(trials)

    async def score_all(
        self, path: str, proposals: Sequence[Proposal], generation: int, score: Scorer | None = None
    ) -> list[Candidate]:
        return await together(
            (score or self.score)(f"{path}/slot{slot}", proposal, generation)
            for slot, proposal in enumerate(proposals, 1)
        )

    async def keep(self, candidate: Candidate, tried_on: Sequence[Json] | None = None) -> Candidate:
        """Record a scored candidate. If the job's budget runs out, it is judged on those that it kept."""
        self.candidates.append(candidate)
        inputs = None if tried_on is None else tuple(tried_on)
        await self.journal.note(candidate.id, CandidateScored(candidate=candidate, examples=inputs))
        return candidate

    async def close_generation(self, path: str, number: int, candidates: Sequence[Candidate]) -> None:
        scores = [candidate.fitness for candidate in candidates] or [0.0]
        fitted = any(candidate.fits for candidate in candidates)
        await self.journal.note(
            path, GenerationScored(generation=number, best=max(scores), mean=fmean(scores), fitted=fitted)
        )

    async def decide(self, path: str, decision: Decided) -> None:
        await self.journal.note(f"{path}/{decision.subject}", decision)

    async def held_out_trials(self, path: str, candidate: Candidate) -> list[Trial]:
        """How a candidate does on the held-out tests: nothing, unless peeking at answers that are known."""
        peek = self.peek
        if peek is None:
            return []
        request = canonical([candidate.source, candidate.predictions])
        return await self.journal.effect(path, request, list[Trial], lambda: peek(candidate), doing="sandbox")

    async def ask(self, path: str, value: Json, source: str) -> OracleQueried:
        """Put one input to the oracle."""
        self.asked.append(value)
        query = await self.journal.effect(
            path,
            canonical(value),
            OracleQueried,
            lambda: self._ask_unless_down(value, source),
            doing="oracle",
            facts=lambda query: [query],
        )
        self._failures_in_a_row = self._failures_in_a_row + 1 if query.failure else 0
        self.knowledge.add(query)
        return query

    async def _ask_unless_down(self, value: Json, source: str) -> OracleQueried:
        """An oracle that now fails even where it once answered is down, which is no fault of the method."""
        query = await self.services.ask(value, source)
        answered = [example.input for example in self.knowledge.examples]
        suspicious = query.failure and (self._failures_in_a_row + 1) % SUSPICIOUS_FAILURES == 0
        if not (suspicious and answered):
            return query
        for known in islice(cycle(answered), SUSPICIOUS_FAILURES):
            if not (await self.services.ask(known, source)).failure:
                return query
        raise InfrastructureError(f"the oracle has stopped answering ({query.failure}); mend it and resume")

    async def counterexamples(self, path: str, program: Candidate) -> list[OracleQueried]:
        """Have the judge try hard to refute a program. What it shows is evidence from then on."""
        result = self.challenge and await self.challenge(path, program.source or "", self.knowledge)
        if not result:
            return []
        tests, misses = result
        reason = f"it was wrong on {brief(misses[0].input)}" if misses else f"it passed {tests:,} fresh tests"
        await self.decide(
            path, Decided(subject="tests", accepted=not misses, reason=reason, candidate=program.id)
        )
        # The smallest show the fault best, and the rest show how far it reaches.
        few, rest = misses[: COUNTEREXAMPLES // 2], misses[COUNTEREXAMPLES // 2 :]
        chosen = [*few, *rest[:: 2 * len(rest) // COUNTEREXAMPLES + 1]]
        shown = [
            OracleQueried(input=each.input, output=each.expected, source=COUNTEREXAMPLE) for each in chosen
        ]
        for number, query in enumerate(shown, 1):
            self.knowledge.add(query)
            await self.journal.note(f"{path}/{number}", query)
        return shown

    async def draw(self, path: str, count: int, avoid: Sequence[Json] = ()) -> list[Json]:
        """Up to `count` random inputs: none asked before, in `avoid` or, unless peeking, held out."""
        seed, known = self.seed_for(path), [*self.asked, *avoid]
        return await self.journal.effect(
            path,
            canonical([count, seed, known]),
            list[Json],
            lambda: self.services.draw(count, seed, known),
            doing="oracle",
        )

    def unsealed(self, values: Iterable[Json]) -> list[Json]:
        """Inputs that a method made by chance, without those that `draw` would not hand out."""
        return [value for value in values if not self.services.is_sealed(value)]

    async def inherit_library(self) -> list[Helper]:
        """The helpers that earlier waves had added when this job first started, in task order."""
        helpers = await self.journal.effect(
            "library", "", list[Helper], self.services.earlier_helpers, doing="library"
        )
        await self.journal.note("library", LibraryInherited(helpers=tuple(helpers)))
        return helpers


def _test_error(outcomes: Sequence[Outcome]) -> str:
    for number, outcome in enumerate(outcomes, 1):
        if scoring.as_grid(outcome.value) is None:
            cause = (
                "its result is no grid" if outcome.status == "value" else outcome.message or outcome.status
            )
            return f"On test input {number}: {cause}"
    return ""


async def within_budget(step: Awaitable[T]) -> T | None:
    """None if the job's budget is spent, so that steps beside this one can use what they have paid for."""
    try:
        return await step
    except JobBudgetSpent:
        return None
