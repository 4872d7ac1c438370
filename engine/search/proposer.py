"""The built-in search as a proposer: each request is one journalled step on a worker."""

from collections.abc import Awaitable, Callable, Sequence
from typing import Any, TypeVar

from engine.candidates import Proposal
from engine.events.progress import Computed
from engine.journal import Journal
from engine.proposers.requests import (
    SEARCH_TRAITS,
    Abstraction,
    AbstractionRequest,
    Effort,
    InputRequest,
    ProposalRequest,
    Tool,
)
from engine.scoring import as_grid
from engine.search import steps
from engine.search.side_by_side import follow_strands
from engine.search.steps import Step
from engine.search.workers import SearchWorkers
from engine.values import Frozen, Json
from sandbox.results import Execution

T = TypeVar("T")

Execute = Callable[[str, str, Sequence[Json]], Awaitable[Execution]]


class SearchProposer:
    traits = SEARCH_TRAITS

    def __init__(self, journal: Journal, workers: SearchWorkers, effort: Effort, execute: Execute) -> None:
        self._journal = journal
        self._workers = workers
        self._effort: Effort = effort
        self._execute = execute

    async def propose(
        self, path: str, request: ProposalRequest, tools: Sequence[Tool] = ()
    ) -> list[Proposal]:
        programs = await self._step(f"{path}/search", steps.propose, request, Step[list[Proposal]])
        if request.want != "answer":
            return programs
        return [
            await self._as_answer(f"{path}/apply{n}", each, request) for n, each in enumerate(programs, 1)
        ]

    async def choose_inputs(self, path: str, request: InputRequest) -> list[Json]:
        return await self._step(f"{path}/choose", steps.choose_inputs, request, Step[list[Json]])

    async def abstract(self, path: str, request: AbstractionRequest) -> Abstraction:
        return await self._step(f"{path}/abstract", steps.abstract, request, Step[Abstraction])

    async def _as_answer(self, path: str, program: Proposal, request: ProposalRequest) -> Proposal:
        """The search answers with a grid by applying a program that it found."""
        source, puzzle = program.source or "", request.puzzle
        execution = await self._journal.effect(
            path,
            source,
            Execution,
            lambda: self._execute(source, puzzle.entry, puzzle.test_inputs),
            doing="sandbox",
            facts=lambda done: [Computed(what="sandbox", cpu_seconds=done.cpu_seconds)],
        )
        answers = tuple(as_grid(outcome.value) for outcome in execution.outcomes)
        return program.model_copy(update={"source": None, "answers": answers})

    async def _step(
        self, path: str, function: Callable[[Any, Effort], T], request: Frozen, step_type: type[Step[T]]
    ) -> T:
        async def work() -> Step[T]:
            result: Any
            if isinstance(request, ProposalRequest) and request.puzzle.kind == "value":
                result, cpu_seconds = await follow_strands(self._workers, request, self._effort)
            else:
                result, cpu_seconds = await self._workers.run(steps.timed, function, request, self._effort)
            return step_type(result=result, cpu_seconds=cpu_seconds)

        step = await self._journal.effect(
            path,
            self._effort + request.model_dump_json(),
            step_type,
            work,
            doing="search",
            facts=lambda done: [Computed(what="search", cpu_seconds=done.cpu_seconds)],
            admission=lambda: self._workers.slots,
            repeatable=True,
        )
        return step.result
