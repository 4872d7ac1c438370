"""One job, from its journal being loaded until it is judged, fails or is suspended."""

import asyncio
import traceback
from collections.abc import Sequence
from contextlib import nullcontext
from functools import partial

from engine import scoring
from engine.errors import InfrastructureError, JobSkipped, RunHalted
from engine.events import Event
from engine.events.lifecycle import AttemptStarted, Escalated, JobFailed, JobJudged, JobStarted, JobSuspended
from engine.job import Job
from engine.journal import Effect, Journal, RecordMismatch
from engine.judge import Judge
from engine.methods import run_method
from engine.methods.shared.help import take_help
from engine.methods.shared.rivals import rival_fits
from engine.oracles.oracle import Oracle
from engine.refutation.box import LiveBox
from engine.refutation.refuter import Refuter
from engine.running.escalation import ladder_of
from engine.running.recall import recall
from engine.running.resources import Resources
from engine.running.services import JobServices
from engine.search.proposer import SearchProposer
from engine.settings import Settings
from engine.state import JobState, job_settings
from engine.store.store import Store
from engine.store.writing import Entry
from engine.tasks.readers import SUITE
from engine.tasks.task import Task
from engine.values import storable

TESTS_AFTER_HELP = 1000  # for a task that has no number of its own


class JobRunner:
    def __init__(self, store: Store, run: int, index: int, settings: Settings, resources: Resources) -> None:
        self._store, self._run, self._index = store, run, index
        self._run_settings = settings
        self._resources = resources
        self._stopping = asyncio.Event()
        self.journal = Journal(self._record)
        self.halt_reason: str | None = None  # set when this job found out that the whole run must stop

    def suspend(self) -> None:
        """Start nothing new, keep what is in flight, then return from `run`."""
        self.journal.close_gate()
        self._stopping.set()

    def abandon(self) -> None:
        self.journal.abandon()
        self._stopping.set()

    async def run(self) -> None:
        task = await self._store.task(self._run, self._index)
        settings = job_settings(self._run_settings, await self._store.job(self._run, self._index))
        baseline = scoring.baseline(task.puzzle, settings.gain_fitness)
        await self._record([JobStarted(baseline=baseline)])
        state = await self._store.job(self._run, self._index)
        if state.help_waits:
            await self._record([AttemptStarted(reason="steered by a person", replays=False, recalls=True)])
        elif state.start_afresh:
            await self._record([AttemptStarted(reason="trying again with fresh calls", replays=False)])
        while isinstance(ending := await self._attempt(task), AttemptStarted):
            await self._record([ending])
        await self._record([ending])

    async def _attempt(self, task: Task) -> Event:
        state = await self._store.job(self._run, self._index)
        effects = await self._store.effects(self._run, state)
        self.journal = Journal(
            self._record,
            state.attempt,
            effects,
            await self._store.noted_keys(self._run, state),
            state.continues,
        )
        if self._stopping.is_set() or not state.runnable or state.help_waits:
            return JobSuspended()
        settings = job_settings(self._run_settings, state)
        # A resume may name another variable for the key, which the oracle must not inherit either.
        spec = task.oracle and task.oracle.model_copy(
            update={"key_variables": self._run_settings.key_variables}
        )
        async with Oracle(spec, task.puzzle.examples) if spec else nullcontext() as oracle:
            work = asyncio.create_task(self._solve(task, state, settings, oracle))
            stopping = asyncio.create_task(self._stopping.wait())
            try:
                await asyncio.wait([work, stopping], return_when=asyncio.FIRST_COMPLETED)
                if work.done() and not work.cancelled() and isinstance(halt := work.exception(), RunHalted):
                    self.halt_reason = str(halt)  # the other jobs should not wait for this one to drain
                await self.journal.drain()
            finally:
                self.journal.abandon()
                work.cancel()
                stopping.cancel()
                await asyncio.wait([work])
        return self._ending(work)

    async def _solve(
        self, task: Task, state: JobState, settings: Settings, oracle: Oracle | None
    ) -> JobJudged | Escalated:
        resources = self._resources
        services = JobServices(state, task, settings, resources, oracle)
        seed = state.seed(settings.seed) + (f"/{state.recalls_before}" if state.recalls_before else "")
        refuter = self._refuter(task, state, settings, oracle, services) if oracle else None
        judge = Judge(task, services.execute, peeked=settings.peek, refuter=refuter, seed=seed)
        search = SearchProposer(self.journal, resources.workers, settings.effort, services.execute)
        model = await resources.model_for(state, self.journal)
        job = Job(
            puzzle=task.puzzle,
            settings=settings,
            journal=self.journal,
            proposer=model or search,
            search=search,
            services=services,
            seed=seed,
            challenge=judge.challenge if refuter else None,
            peek=judge.peek if settings.peek else None,
        )
        is_table = task.suite == SUITE and task.puzzle.kind == "value" and not task.oracle
        submission = None
        if state.assisted or state.recalls_before:
            recalled = await recall(self._store, self._run, state, task, state.recalls_before)
            job.puzzle = task.puzzle.model_copy(update={"examples": recalled.examples})
            job.knowledge = recalled.knowledge
            submission = await take_help(job, recalled.help)
        ladder = await ladder_of(self._store, self._run, self._run_settings, state)
        if submission is None:
            submission = await ladder.try_rung(job, partial(run_method, state.method, job, resources.folder))
            if model:
                model.check_productive()
            if escalated := ladder.climb(job, submission):
                return escalated
            submission = await ladder.best_of_all(job, submission)
        rivals = partial(rival_fits, job, submission) if is_table else None
        return ladder.credited(await judge.judge(submission, job.knowledge, rivals))

    def _refuter(
        self, task: Task, state: JobState, settings: Settings, oracle: Oracle, services: JobServices
    ) -> Refuter | None:
        """A suite keeps its published tests, until a person who may have seen them has helped."""
        assert task.oracle is not None
        if not (task.oracle.from_user or state.assisted):
            return None
        needs_tests = state.assisted and not task.fresh_tests and settings.fresh_tests is None
        tests = TESTS_AFTER_HELP if needs_tests else task.fresh_tests or settings.fresh_tests or 0
        draw = services.draw if task.puzzle.comparison.rule == "io2code" else None
        return Refuter(task, LiveBox(task, oracle, self.journal, tests), services.execute, tests, draw)

    def _ending(self, work: asyncio.Task[JobJudged | Escalated]) -> Event:
        if work.cancelled():
            return JobSuspended()
        match work.exception():
            case None:
                return work.result()
            case RunHalted():  # reported when it was raised; if during a drain, a resume meets it again
                return JobSuspended()
            case RecordMismatch() as error:
                return AttemptStarted(
                    reason=f"the request at {error} no longer matches its record",
                    replays=True,
                    continues=True,
                )
            case InfrastructureError() as error:
                reason = storable(str(error))
                return JobFailed(
                    status="infrastructure_error", reason=reason, start_afresh=error.start_afresh
                )
            case JobSkipped() as error:
                return JobFailed(status="skipped", reason=storable(str(error)))
            case error:
                details = storable("".join(traceback.format_exception(error)))
                reason = storable(f"{type(error).__name__}: {error}")[:300]
                return JobFailed(status="crashed", reason=reason, details=details[-8000:])

    async def _record(
        self, events: Sequence[Event], *, effect: Effect | None = None, key: str | None = None
    ) -> None:
        await self._store.append(self._run, Entry(self._index, events, effect, key))
