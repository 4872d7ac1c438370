"""The model proposer by itself: a real endpoint and journal, with the record kept in lists."""

import asyncio
from contextlib import asynccontextmanager

from engine.journal import Journal
from engine.model.endpoint import open_endpoints
from engine.proposers.requests import ProposalRequest
from engine.puzzle import Example, Puzzle
from engine.settings import make_settings
from engine.state import JobState
from tests.support.model_server import ModelServer, program

PUZZLE = Puzzle(
    kind="grid",
    examples=[Example(input=[[1, 2]], output=[[2, 1]]), Example(input=[[3, 0, 0]], output=[[0, 0, 3]])],
    test_inputs=[[[4, 5]]],
)
MIRROR = "def transform(grid):\n    return [row[::-1] for row in grid]\n"
GOOD = program(MIRROR)


def job_state(index=0, **fields):
    return JobState(index=index, task="t", method="evolve", suite="own", kind="grid", **fields)


class Bench:
    def __init__(self, server, endpoint, settings, effects):
        self.server, self.endpoint, self.settings = server, endpoint, settings
        self.events, self.effects = [], list(effects)
        self.journal = Journal(self.record, effects=effects)
        self.proposer = endpoint.proposer(self.journal, job_state())

    async def record(self, events, *, effect=None, key=None):
        self.events += events
        self.effects += [effect] if effect else []

    async def propose(self, path="gen1", tools=(), **fields):
        return await self.proposer.propose(path, ProposalRequest(**{"puzzle": PUZZLE, **fields}), tools)

    def of(self, kind):
        return [event for event in self.events if isinstance(event, kind)]

    def restart_job(self):
        self.proposer = self.endpoint.proposer(self.journal, job_state())

    def configure(self, **changes):
        self.endpoint.configure(make_settings({**self.settings.model_dump(), **changes}))


@asynccontextmanager
async def bench_for(script, jobs=(), effects=(), modules=("numpy",), **settings):
    with ModelServer(script) as server:
        chosen = make_settings({**server.settings, "retry_wait": 0, **settings})
        async with open_endpoints(chosen, jobs, modules) as endpoint:
            bench = Bench(server, endpoint, chosen, effects)
            yield bench
            await bench.journal.drain()


async def until(condition):
    async with asyncio.timeout(60):
        while not condition():
            await asyncio.sleep(0.005)
