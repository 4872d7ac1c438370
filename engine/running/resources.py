"""What all jobs of a run share: the sandbox, the search workers and the models' endpoints."""

import asyncio
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import AsyncExitStack, asynccontextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from engine.errors import RunHalted, UserError
from engine.events.lifecycle import SandboxOpened
from engine.journal import Journal
from engine.running.programs import sandbox_for
from engine.running.reuse import EarlierRuns
from engine.running.shared_helpers import SharedHelpers
from engine.search.workers import SearchWorkers, open_workers
from engine.settings import Settings
from engine.settings.variants import all_settings
from engine.state import JobState, RunState, is_makeshift, job_settings
from engine.store.store import Store
from engine.store.writing import Entry
from sandbox.pool import Pool
from sandbox.results import SandboxError

if TYPE_CHECKING:
    from engine.model.endpoint import Endpoints
    from engine.model.proposer import ModelProposer


class Resources:
    sandbox: Pool
    workers: SearchWorkers

    def __init__(self, store: Store, run: RunState, jobs: Sequence[JobState], stack: AsyncExitStack) -> None:
        self._store, self._run, self._jobs, self._stack = store, run.id, jobs, stack
        self._settings = run.settings
        self._endpoints: Endpoints | None = None
        self._opening = asyncio.Lock()
        self._earlier = EarlierRuns(store)
        # What a method's file is relative to. If the folder has moved, the user has likely moved with it.
        self.folder = Path(run.directory) if Path(run.directory).is_dir() else Path()
        self.helpers = SharedHelpers(store, run.id)

    def configure(self, settings: Settings) -> None:
        self._settings = settings
        if self._endpoints:
            self._endpoints.configure(settings)

    async def model_for(self, job: JobState, journal: Journal) -> "ModelProposer | None":
        """The job's model, if it has one. From then on, `sandbox` is fit for a model's programs."""
        settings = job_settings(self._settings, job)
        if not settings.uses_model:
            return None
        try:
            earlier = await self._earlier.effects_for(job, settings.reuse) if settings.reuse else []
            async with self._opening:
                self._endpoints = self._endpoints or await self._open_endpoints()
            return self._endpoints.proposer(journal, job, earlier)
        except (SandboxError, UserError) as error:
            raise RunHalted(str(error)) from None

    async def open_sandbox(self, *, trusted: bool) -> None:
        self.sandbox = await self._stack.enter_async_context(sandbox_for(self._settings, trusted=trusted))
        await self._store.append(self._run, Entry(None, [SandboxOpened(info=self.sandbox.info)]))

    async def _open_endpoints(self) -> "Endpoints":
        from engine.model.endpoint import open_endpoints  # slow to import

        if is_makeshift(self.sandbox.info, self._settings):
            await self.open_sandbox(trusted=False)
        # Prompts name the modules, so naming others after a resume would void every recorded call.
        modules = (await self._store.run(self._run)).modules or ()
        return await self._stack.enter_async_context(open_endpoints(self._settings, self._jobs, modules))


@asynccontextmanager
async def open_resources(store: Store, run: RunState, jobs: Sequence[JobState]) -> AsyncIterator[Resources]:
    async with AsyncExitStack() as stack:
        resources = Resources(store, run, jobs, stack)
        resources.workers = await stack.enter_async_context(open_workers(run.settings.scheduler))
        if not run.settings.uses_model:
            resources.workers.warm_up()
        await resources.open_sandbox(trusted=not run.settings.uses_model)
        yield resources


async def check_resources(settings: Settings, progress: Callable[[str], None] | None = None) -> None:
    """Refuse a run that could not start, before it is stored."""
    if settings.docker and settings.sandbox not in ("auto", "docker"):
        raise UserError(f"--docker cannot go with --sandbox {settings.sandbox}")
    if settings.uses_model:
        from engine.model.endpoint import check_endpoint

        for each in all_settings(settings):
            if each.uses_model:
                check_endpoint(each)
    if settings.scheduler:
        async with open_workers(settings.scheduler):
            pass
    if settings.uses_model or settings.docker or settings.sandbox in ("docker", "bubblewrap"):
        try:
            async with sandbox_for(settings, trusted=not settings.uses_model, progress=progress):
                pass
        except SandboxError as error:
            raise UserError(str(error)) from None
