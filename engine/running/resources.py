"""What all jobs of a run share: the sandbox, the search workers and the model's endpoint."""

from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import AbstractAsyncContextManager, AsyncExitStack, asynccontextmanager
from dataclasses import dataclass
from typing import TYPE_CHECKING

from engine.errors import UserError
from engine.running.shared_helpers import SharedHelpers
from engine.search.workers import SearchWorkers, open_workers
from engine.settings import Settings
from engine.state import JobState, RunState
from engine.store.reading import Reader
from sandbox.choose import open_sandbox
from sandbox.pool import Pool
from sandbox.results import SandboxError

if TYPE_CHECKING:
    from engine.model.endpoint import Endpoint


@dataclass
class Resources:
    sandbox: Pool
    workers: SearchWorkers
    endpoint: "Endpoint | None"
    helpers: SharedHelpers


@asynccontextmanager
async def open_resources(store: Reader, run: RunState, jobs: Sequence[JobState]) -> AsyncIterator[Resources]:
    settings = run.settings
    async with AsyncExitStack() as stack:
        sandbox = await stack.enter_async_context(_sandbox(settings))
        workers = await stack.enter_async_context(open_workers(settings.scheduler))
        endpoint = None
        if settings.uses_model:
            from engine.model.endpoint import open_endpoint  # slow to import

            # Prompts name the modules, so naming others after a resume would void every recorded call.
            modules = sandbox.info.modules if run.modules is None else run.modules
            endpoint = await stack.enter_async_context(open_endpoint(settings, jobs, modules))
        yield Resources(sandbox, workers, endpoint, SharedHelpers(store, run.id))


async def check_resources(settings: Settings, progress: Callable[[str], None] | None = None) -> None:
    """Refuse a run that could not start, before it is stored."""
    if settings.docker and settings.sandbox not in ("auto", "docker"):
        raise UserError(f"--docker cannot go with --sandbox {settings.sandbox}")
    if settings.uses_model:
        from engine.model.endpoint import check_endpoint

        check_endpoint(settings)
    if settings.scheduler:
        async with open_workers(settings.scheduler):
            pass
    if settings.uses_model or settings.docker or settings.sandbox in ("docker", "bubblewrap"):
        try:
            async with _sandbox(settings, progress):
                pass
        except SandboxError as error:
            raise UserError(str(error)) from None


def _sandbox(
    settings: Settings, progress: Callable[[str], None] | None = None
) -> AbstractAsyncContextManager[Pool]:
    kind = "docker" if settings.docker else settings.sandbox
    return open_sandbox(kind, trusted=not settings.uses_model, image=settings.docker, progress=progress)
