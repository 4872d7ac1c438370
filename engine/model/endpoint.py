"""A run's endpoint: its connection, budgets and limit on calls, shared by all jobs."""

import resource
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager, suppress
from functools import partial

from engine.errors import UserError
from engine.journal import Journal
from engine.model.access import Access, find_access
from engine.model.budget import Ledger
from engine.model.calls import Call, Line, Shared, voice
from engine.model.connection import Connection
from engine.model.prices import Price, find_price
from engine.model.prompts import Prompts
from engine.model.proposer import ModelProposer
from engine.model.throttle import Throttle
from engine.settings import Settings
from engine.state import JobState

_OPEN_FILES = 10_240  # each call in flight holds one, and the usual soft limit is 256 or 1,024


class Endpoint:
    def __init__(self, settings: Settings, jobs: Sequence[JobState], modules: tuple[str, ...]) -> None:
        self._connections: dict[Access, Connection] = {}
        self._prompts = Prompts(settings, modules)
        self._lines: dict[str, Line] = {}  # by voice
        self._voice = self._open_line(settings)
        self._ledger = Ledger(settings, jobs)
        self._throttle = Throttle(settings.calls_at_once)

    def configure(self, settings: Settings) -> None:
        """Take up new settings, and a new key in .env. If they cannot work, the next call halts the run."""
        self._throttle.configure(settings.calls_at_once)
        self._ledger.configure(settings)
        try:
            self._voice = self._open_line(settings)
        except UserError as error:
            self._throttle.refuse(str(error))

    def proposer(self, journal: Journal, job: JobState) -> ModelProposer:
        """It keeps the model that it starts with, so that no job's result mixes two."""
        line = partial(self._lines.__getitem__, self._voice)
        call = partial(Call, Shared(line, self._ledger, self._throttle), journal, job.index)
        return ModelProposer(
            lambda path, conversation: call(path, conversation).make(),
            journal,
            self._prompts,
            line().settings.max_steps,
        )

    async def close(self) -> None:
        for connection in self._connections.values():
            await connection.close()

    def _open_line(self, settings: Settings) -> str:
        access, price = _access_and_price(settings)
        if access not in self._connections:
            self._connections[access] = Connection(access)
        self._lines[voice(settings)] = Line(settings, self._connections[access], price)
        return voice(settings)


def check_endpoint(settings: Settings) -> None:
    """Raise UserError if a run could not call its model, as far as that is known without a call."""
    _access_and_price(settings)


@asynccontextmanager
async def open_endpoint(
    settings: Settings, jobs: Sequence[JobState], modules: tuple[str, ...]
) -> AsyncIterator[Endpoint]:
    _allow_open_files()
    endpoint = Endpoint(settings, jobs, modules)
    try:
        yield endpoint
    finally:
        await endpoint.close()


def _access_and_price(settings: Settings) -> tuple[Access, Price | None]:
    access = find_access(settings)
    price = find_price(settings, access.url)
    if price is None and (settings.budget_cost or settings.job_budget_cost):
        raise UserError(
            f"a cost budget needs a price, and none is known for {settings.model!r} at {access.host}; "
            "give --input-price and --output-price, or set a budget in tokens"
        )
    return access, price


def _allow_open_files() -> None:
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    wanted = _OPEN_FILES if hard == resource.RLIM_INFINITY else min(hard, _OPEN_FILES)
    if 0 <= soft < wanted:
        with suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))
