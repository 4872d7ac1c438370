"""`rulehunt.Hunt` over a job. It names each step by what it asks, so a method needs no journal paths."""

import asyncio
import copy
import inspect
import json
from collections import Counter
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import asynccontextmanager, suppress
from typing import Any

import rulehunt
from engine.candidates import Candidate, Proposal
from engine.errors import InfrastructureError, JobBudgetSpent, JobSkipped, RunHalted
from engine.job import Job, Submission
from engine.journal import RecordMismatch
from engine.methods.shared.evidence import Evidence
from engine.methods.shared.stage_score import penalty
from engine.proposers.requests import ProposalRequest
from engine.values import Json, canonical, digest, storable

PROPOSALS = 100  # for a user's method, unless --iterations says otherwise
QUERIES = 1000

PublicMethod = Callable[[rulehunt.Hunt], Awaitable[object]]


async def run_public(method: PublicMethod, proposals: int, job: Job) -> Submission:
    hunt = JobHunt(job, job.settings.iterations or proposals)
    try:
        chosen = await method(hunt)
    except Exception:
        if hunt.trouble is None:
            raise
        chosen = None
    finally:
        hunt.drop_steps()
    return await hunt.submit(chosen)


class JobHunt:
    def __init__(self, job: Job, proposals: int) -> None:
        self._job = job
        self.has_oracle = job.puzzle.has_oracle
        self.random = job.random("method")
        self.proposals_left = proposals
        self.trouble: Exception | None = None  # ours, kept because the method may catch or wrap it
        queries = (job.settings.max_queries or QUERIES) if self.has_oracle else 0
        self._evidence = Evidence(job, job.puzzle.examples, queries)
        self._examples: list[rulehunt.Example] = []
        self._candidates: dict[str, Candidate] = {}
        self._asked_for: Counter[str] = Counter()
        self._rounds = 0
        self._budget_spent = False
        self._steps: set[asyncio.Task[Any] | None] = set()
        self._in_turn = asyncio.Lock()  # the evidence numbers its own steps, so it takes one at a time

    @property
    def examples(self) -> Sequence[rulehunt.Example]:
        # Copies, or a method that edits a grid in place would change what programs are scored on.
        new = copy.deepcopy(
            [(each.input, each.output) for each in self._evidence.examples[len(self._examples) :]]
        )
        self._examples += [rulehunt.Example(*pair) for pair in new]
        return tuple(self._examples)

    async def propose(
        self,
        count: int = 1,
        *,
        parents: Sequence[rulehunt.Program] = (),
        examples: Sequence[rulehunt.Example] | None = None,
        advice: str = "",
    ) -> list[rulehunt.Program]:
        if count < 1:
            raise ValueError("propose takes a count of at least 1")
        shown, elders = self._places(examples), [*map(self._candidate, parents)]
        count = min(count, self.proposals_left)
        self.proposals_left -= count
        self._rounds += 1
        number = self._rounds
        async with self._step():
            if not count:
                raise JobBudgetSpent
            generation = 1 + max((each.generation for each in elders), default=0)
            asks_once = self._job.proposer.traits.repeats_itself
            if asks_once:
                elders, advice, generation = [], "", 1
            path, is_new = self._path(generation, [shown, [each.id for each in elders], advice])
            if asks_once and not is_new:
                return []
            proposals = await self._proposals(path, count, shown, elders, advice)
            born = await self._job.score_all(path, proposals, generation, self._evidence.score)
            if born:
                await self._job.close_generation(path, number, born)
            return [self._program(each) for each in born if each.source is not None]

    async def score(self, source: str) -> rulehunt.Program:
        if not isinstance(source, str):
            raise TypeError(f"score takes a program's source, not a {type(source).__name__}")
        path, _ = self._path(0, source)
        async with self._step():
            return self._program(await self._evidence.score(path, Proposal(source=storable(source)), 0))

    async def ask(self, input: Any) -> rulehunt.Example | None:
        self._need_oracle()
        value = json.loads(json.dumps(input, allow_nan=False))
        async with self._step(), self._in_turn:
            if self._evidence.is_fresh(value) and self._evidence.queries_left <= 0:
                raise JobBudgetSpent
            await self._evidence.learn([value], "method")
        key = canonical(value)
        return next((each for each in reversed(self.examples) if canonical(each.input) == key), None)

    async def draw(self, count: int) -> list[Any]:
        self._need_oracle()
        path, _ = self._path(0, count)
        async with self._step(), self._in_turn:
            return await self._job.draw(f"{path}/draw", count, self._evidence.used)

    def drop_steps(self) -> None:
        """Those that the method left running beside itself."""
        for task in self._steps:
            if task is not None:
                task.cancel()

    async def submit(self, chosen: object) -> Submission:
        if isinstance(self.trouble, JobBudgetSpent):
            return await self._evidence.submit("budget_exhausted")
        if self.trouble:
            raise self.trouble
        programs = chosen if isinstance(chosen, list | tuple) else [] if chosen is None else [chosen]
        ranked = [await self._evidence.recheck(self._candidate(program)) for program in programs]
        reason = (
            "fitted" if ranked and ranked[0].fits else "budget_exhausted" if self._budget_spent else "gave_up"
        )
        return self._evidence.commit(ranked, reason)

    @asynccontextmanager
    async def _step(self) -> AsyncIterator[None]:
        self._steps.add(task := asyncio.current_task())
        try:
            await asyncio.sleep(0)  # so that a loop of steps which cost nothing can still be paused
            if self.trouble:
                raise self.trouble
            yield
        except (JobBudgetSpent, JobSkipped, InfrastructureError, RunHalted, RecordMismatch) as error:
            self.trouble = self.trouble or error
            raise
        finally:
            self._steps.discard(task)

    async def _proposals(
        self, path: str, count: int, shown: Sequence[int], elders: Sequence[Candidate], advice: str
    ) -> list[Proposal]:
        async with self._in_turn:
            checked = [await self._evidence.recheck(each) for each in elders]
        known = self._evidence.examples
        request = ProposalRequest(
            puzzle=self._job.puzzle.model_copy(update={"examples": tuple(known[place] for place in shown)}),
            count=count,
            parents=tuple(_as_shown(each, shown) for each in checked),
            advice=(storable(advice),) if advice else (),
            seed=self._job.seed_for(path),
        )
        with suppress(JobBudgetSpent):
            return [
                each.model_copy(
                    update={
                        "parents": tuple(elder.id for elder in elders),
                        "exceptions": tuple(shown[place] for place in each.exceptions),
                    }
                )
                for each in await self._job.proposer.propose(path, request)
            ]
        # Not raised, so that steps beside this one can use what they have paid for.
        self.proposals_left, self._budget_spent = 0, True
        return []

    def _path(self, generation: int, request: Json) -> tuple[str, bool]:
        """The same in whatever order the steps come, and whether this is the first such request."""
        stem = f"gen{generation}/{digest(canonical(request))[:6]}"
        self._asked_for[stem] += 1
        return f"{stem}-{self._asked_for[stem]}", self._asked_for[stem] == 1

    def _places(self, examples: Sequence[rulehunt.Example] | None) -> list[int]:
        known = self._evidence.examples
        if examples is None:
            return list(range(len(known)))
        places = {canonical([each.input, each.output]): place for place, each in enumerate(known)}
        try:
            return [places[canonical([each.input, each.output])] for each in examples]
        except KeyError:
            raise ValueError("propose can show only examples that are in hunt.examples, unchanged") from None

    def _program(self, candidate: Candidate) -> rulehunt.Program:
        self._candidates[candidate.id] = candidate
        source, tried = candidate.source or "", self._evidence.examples[: len(candidate.trials)]
        failures = tuple(each for each, trial in zip(self.examples, candidate.trials) if not trial.passed)
        return rulehunt.Program(source, failures, candidate.fitness, penalty(source, tried), candidate.id)

    def _candidate(self, program: object) -> Candidate:
        if inspect.iscoroutine(program):
            program.close()
            raise TypeError(f"hunt.{program.__name__} was called without `await`")
        if not isinstance(program, rulehunt.Program):
            raise TypeError(
                f"expected a Program from hunt.propose or hunt.score, not a {type(program).__name__}"
            )
        candidate = self._candidates.get(program.id)
        if candidate is None or candidate.source != program.source:
            raise ValueError("this Program is not from this hunt; pass its source to hunt.score first")
        return candidate

    def _need_oracle(self) -> None:
        if not self.has_oracle:
            raise ValueError("this task has no oracle; see hunt.has_oracle")


def _as_shown(parent: Candidate, shown: Sequence[int]) -> Candidate:
    return parent.model_copy(update={"trials": tuple(parent.trials[place] for place in shown)})
