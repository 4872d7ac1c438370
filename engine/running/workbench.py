"""Trying programs and inputs by hand, beside a job. Nothing is stored until the person steers."""

from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager

from engine.errors import InfrastructureError, UserError
from engine.oracles.oracle import Oracle, OracleReply
from engine.puzzle import Example
from engine.refutation.cases import Case, Execute, Runner
from engine.running.programs import open_runner
from engine.running.recall import recall
from engine.running.steering import check_input
from engine.state import JobState, RunState, job_settings
from engine.store.reading import Reader
from engine.tasks.readers.programs import Program
from engine.tasks.task import Task
from engine.values import Json
from sandbox.results import Outcome


class Workbench:
    """Its methods raise UserError for what a person can mend."""

    def __init__(
        self, task: Task, known: Sequence[Example], execute: Execute, key_variables: Sequence[str]
    ) -> None:
        self.task = task
        self._known, self._execute = known, execute
        self._box = task.oracle and task.oracle.model_copy(update={"key_variables": key_variables})

    async def score(self, text: str) -> list[Case]:
        """On every case that the job or a person has seen."""
        runner = Runner(Program(text).source_for(self.task), self.task.puzzle, self._execute)
        try:
            return await runner.cases([(each.input, each.output) for each in self._known], until_stuck=True)
        except InfrastructureError as error:
            raise UserError(str(error)) from None

    async def try_input(
        self, value: Json, sources: Sequence[str]
    ) -> tuple[OracleReply | None, list[Outcome]]:
        """The oracle's reply, if there is an oracle, and each program's."""
        try:
            runs = [await self._execute(source, self.task.puzzle.entry, [value]) for source in sources]
            outcomes = [run.outcomes[0] for run in runs]
            if self._box is None:
                return None, outcomes
            check_input(self.task, value)
            async with Oracle(self._box) as oracle:
                return await oracle.ask(value), outcomes
        except InfrastructureError as error:
            raise UserError(str(error)) from None


@asynccontextmanager
async def workbench(store: Reader, run: RunState, job: JobState) -> AsyncIterator[Workbench]:
    task, settings = await store.task(run.id, job.index), job_settings(run.settings, job)
    known = (await recall(store, run.id, job, task)).knowledge.examples
    if job.verdict and not task.oracle and task.puzzle.kind == "value":  # the verdict has shown these rows
        known += [
            Example(input=i, output=o) for i, o in zip(task.held_out_inputs, task.held_out_outputs or ())
        ]
    async with open_runner(settings, trusted=not (settings.uses_model or job.model_calls)) as execute:
        yield Workbench(task, known, execute, run.settings.key_variables)
