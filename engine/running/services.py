"""The side of a job that holds the task. A method reaches it only through `Job`."""

import random
from collections.abc import Sequence

from engine.candidates import Helper
from engine.errors import JobBudgetSpent
from engine.events.progress import OracleQueried
from engine.oracles.oracle import Oracle
from engine.running.box_requests import query_limit
from engine.running.programs import execute
from engine.running.resources import Resources
from engine.settings import Settings
from engine.state import JobState
from engine.tasks.task import Task
from engine.values import Json, canonical
from sandbox.results import Execution

DRAW_ROUNDS = 6


class JobServices:
    def __init__(
        self, job: JobState, task: Task, settings: Settings, resources: Resources, oracle: Oracle | None
    ) -> None:
        self._job = job
        self._task = task
        self._settings = settings
        self._resources = resources
        self._oracle = oracle
        self._queries = 0
        self._sealed = set() if settings.peek else set(map(canonical, task.held_out_inputs))

    async def execute(
        self, source: str, entry: str, inputs: Sequence[Json], seconds: float | None = None
    ) -> Execution:
        return await execute(
            self._resources.sandbox, seconds or self._settings.timeout, source, entry, inputs
        )

    async def ask(self, value: Json, source: str) -> OracleQueried:
        assert self._oracle is not None, "only methods that need an oracle ask, and they get tasks with one"
        self._queries += 1
        if self._task.oracle and self._task.oracle.metered and self._queries > query_limit(self._settings):
            raise JobBudgetSpent("the job has made all its requests of the service")
        reply = await self._oracle.ask(value)
        return OracleQueried(input=value, output=reply.output, failure=reply.failure, source=source)

    async def draw(self, count: int, seed: int, avoid: Sequence[Json]) -> list[Json]:
        barred = self._sealed.union(map(canonical, avoid))
        rng = random.Random(seed)
        drawn: dict[str, Json] = {}
        for _ in range(DRAW_ROUNDS):
            if len(drawn) >= count:
                break
            # A generator may begin with the inputs that are barred, so ask for enough to get past them.
            for value in await self._generate(2 * count + (len(self._sealed) and 16), rng):
                if (key := canonical(value)) not in barred:
                    drawn.setdefault(key, value)
        return list(drawn.values())[:count]

    def is_sealed(self, value: Json) -> bool:
        return canonical(value) in self._sealed

    async def _generate(self, count: int, rng: random.Random) -> list[Json]:
        schema = self._task.puzzle.domain
        assert schema is not None and self._oracle is not None
        return await self._oracle.draw(schema, count, rng)

    async def has_later_wave(self) -> bool:
        return await self._resources.helpers.has_later_wave(self._job)

    async def earlier_helpers(self) -> list[Helper]:
        return await self._resources.helpers.helpers_for(self._job, self._settings.library_size)
