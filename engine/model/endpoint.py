"""A run's endpoints, each opened when a job first needs it, and the one ledger that they all charge."""

import gc
import resource
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, field
from functools import partial

from engine.errors import UserError
from engine.journal import Effect, Journal
from engine.model.access import Access, base_url, find_access
from engine.model.budget import Ledger
from engine.model.calls import Call, Line, Shared, voice
from engine.model.connection import Connection
from engine.model.prices import Price, find_price
from engine.model.prompts import Prompts
from engine.model.proposer import ModelProposer
from engine.model.throttle import Throttle
from engine.settings import Settings
from engine.state import JobState, job_settings
from engine.values import canonical

_OPEN_FILES = 10_240  # each call in flight holds one, and the usual soft limit is 256 or 1,024


@dataclass
class _Route:
    """How the jobs that have the same settings reach their model."""

    job: JobState  # any of them
    throttle: Throttle
    indexes: set[int] = field(default_factory=set)
    lines: dict[str, Line] = field(default_factory=dict)  # by voice
    voice: str = ""  # the latest


class Endpoints:
    def __init__(self, settings: Settings, jobs: Sequence[JobState], modules: tuple[str, ...]) -> None:
        self._settings, self._modules = settings, modules
        self._ledger = Ledger(settings, jobs)
        self._connections: dict[Access, Connection] = {}
        self._throttles: dict[str, Throttle] = {}  # by address: one server's trouble must not slow another
        self._routes: dict[str, _Route] = {}

    def configure(self, settings: Settings) -> None:
        """Take up new settings, and a new key in .env. If they cannot work, the next call halts the run."""
        self._settings = settings
        for route in self._routes.values():
            own = job_settings(settings, route.job)
            route.throttle.configure(own.calls_at_once)
            for index in route.indexes:
                self._ledger.configure_job(index, own)
        self._ledger.configure(settings)
        for route in self._routes.values():
            try:
                self._open_line(route)
            except UserError as error:
                route.throttle.refuse(str(error))

    def proposer(self, journal: Journal, job: JobState, earlier: Sequence[Effect] = ()) -> ModelProposer:
        """It keeps the model that it starts with, so that no attempt's result mixes two."""
        route = self._route(job)
        line = partial(route.lines.__getitem__, route.voice)
        settings = line().settings
        route.indexes.add(job.index)
        self._ledger.configure_job(job.index, settings)
        call = partial(Call, Shared(line, self._ledger, route.throttle, earlier), journal, job.index)
        return ModelProposer(
            lambda path, conversation: call(path, conversation).make(),
            journal,
            Prompts(settings, self._modules),
            settings.max_steps,
        )

    async def close(self) -> None:
        for connection in self._connections.values():
            await connection.close()

    def _route(self, job: JobState) -> _Route:
        key = canonical([job.variant, job.rung, job.changes])
        if key not in self._routes:
            settings = job_settings(self._settings, job)
            route = _Route(
                job, self._throttles.setdefault(base_url(settings), Throttle(settings.calls_at_once))
            )
            self._open_line(route)
            self._routes[key] = route
        return self._routes[key]

    def _open_line(self, route: _Route) -> None:
        settings = job_settings(self._settings, route.job)
        access, price = _access_and_price(settings)
        if access not in self._connections:
            self._connections[access] = Connection(access)
        route.voice = voice(settings)
        route.lines[route.voice] = Line(settings, self._connections[access], price)


def check_endpoint(settings: Settings) -> None:
    """Raise UserError if a run could not call its model, as far as that is known without a call."""
    _access_and_price(settings)


@asynccontextmanager
async def open_endpoints(
    settings: Settings, jobs: Sequence[JobState], modules: tuple[str, ...]
) -> AsyncIterator[Endpoints]:
    _allow_open_files()
    gc.freeze()  # else each full collection walks the SDK's many classes, and every call in flight waits
    endpoints = Endpoints(settings, jobs, modules)
    try:
        yield endpoints
    finally:
        await endpoints.close()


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
