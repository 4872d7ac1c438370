"""Running programs in a sandbox, for the engine and for those who have none."""

from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import AbstractAsyncContextManager, asynccontextmanager
from functools import partial

from engine.errors import InfrastructureError, UserError
from engine.refutation.cases import Execute
from engine.settings import Settings
from engine.values import Json
from sandbox.choose import open_sandbox
from sandbox.pool import Pool
from sandbox.results import Execution, SandboxError

_KILLED = ("memory", "crash")  # which is how a signal from outside looks


def sandbox_for(
    settings: Settings, *, trusted: bool, progress: Callable[[str], None] | None = None
) -> AbstractAsyncContextManager[Pool]:
    kind = "docker" if settings.docker else settings.sandbox
    return open_sandbox(kind, trusted=trusted, image=settings.docker, progress=progress)


@asynccontextmanager
async def open_runner(
    settings: Settings, *, trusted: bool, progress: Callable[[str], None] | None = None
) -> AsyncIterator[Execute]:
    try:
        async with sandbox_for(settings, trusted=trusted, progress=progress) as pool:
            yield partial(execute, pool, settings.timeout)
    except SandboxError as error:
        raise UserError(str(error)) from None


async def execute(pool: Pool, timeout: float, source: str, entry: str, inputs: Sequence[Json]) -> Execution:
    """A program that was killed may not be at fault, so it fails an input only by dying there twice."""
    try:
        first = await pool.run(source, entry, list(inputs), timeout)
        if not (killed := [at for at, outcome in enumerate(first.outcomes) if outcome.status in _KILLED]):
            return first
        second = await pool.run(source, entry, [inputs[at] for at in killed], timeout)
    except SandboxError as error:
        raise InfrastructureError(str(error)) from error
    retried = dict(zip(killed, second.outcomes))
    outcomes = tuple(retried.get(at, outcome) for at, outcome in enumerate(first.outcomes))
    return Execution(outcomes, first.cpu_seconds + second.cpu_seconds, first.printed)
