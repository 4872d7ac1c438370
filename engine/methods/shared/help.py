"""What a person has given a job, and how any method comes to use it without knowing of it."""

from collections.abc import Sequence
from dataclasses import dataclass

from engine.candidates import Proposal
from engine.events.progress import PERSON, OracleQueried
from engine.job import Job, Submission
from engine.proposers.requests import (
    Abstraction,
    AbstractionRequest,
    InputRequest,
    ProposalRequest,
    Proposer,
    Tool,
)
from engine.puzzle import Example
from engine.values import Json, canonical


@dataclass(frozen=True)
class Help:
    hints: tuple[str, ...] = ()
    program: Proposal | None = None  # the person's, if it has not been tried yet
    earlier: tuple[Proposal, ...] = ()  # the best of the attempts before
    ask: tuple[Json, ...] = ()


async def take_help(job: Job, help: Help) -> Submission | None:
    """Make it part of the job. If the person's program is all that is needed, that is the submission."""
    for number, value in enumerate(help.ask, 1):
        if canonical(value) not in job.knowledge.keys:
            _learn(job, [await job.ask(f"start/query{number}", value, PERSON)])
    starts = []
    if help.program:
        starts = [own := await job.score("start/yours", help.program, 0)]
        if own.fits and not own.test_error:
            if not (found := await job.counterexamples("start/tests", own)):
                await job.close_generation("start", 0, starts)
                return Submission(starts, "fitted")
            _learn(job, found)
            job.candidates.remove(own)
            starts = [await job.score("start/yours/refuted", help.program, 0)]
    starts += await job.score_all("start", help.earlier, 0)
    if starts:
        await job.close_generation("start", 0, starts)
    job.starts = starts
    advice = tuple(f"A person who knows the task says: {hint}" for hint in help.hints)
    job.proposer, job.search = _Helped(job.proposer, advice, job), _Helped(job.search, (), job)
    return None


def _learn(job: Job, queries: Sequence[OracleQueried]) -> None:
    answered = [Example(input=query.input, output=query.output) for query in queries if not query.failure]
    job.puzzle = job.puzzle.model_copy(update={"examples": (*job.puzzle.examples, *answered)})


class _Helped:
    """A proposer whose requests carry the hints, and build on the starting programs if on nothing else."""

    def __init__(self, inner: Proposer, advice: tuple[str, ...], job: Job) -> None:
        self.traits = inner.traits
        self._inner, self._job = inner, job
        self._advice = advice if inner.traits.converses else ()

    async def propose(
        self, path: str, request: ProposalRequest, tools: Sequence[Tool] = ()
    ) -> list[Proposal]:
        # Their results on an example that this request withholds would give it away.
        starts = self._job.starts if request.puzzle.examples == self._job.puzzle.examples else []
        changes = {"advice": (*self._advice, *request.advice), "parents": request.parents or tuple(starts)}
        return await self._inner.propose(path, request.model_copy(update=changes), tools)

    async def choose_inputs(self, path: str, request: InputRequest) -> list[Json]:
        helped = request.model_copy(update={"advice": (*self._advice, *request.advice)})
        return await self._inner.choose_inputs(path, helped)

    async def abstract(self, path: str, request: AbstractionRequest) -> Abstraction:
        return await self._inner.abstract(path, request)
