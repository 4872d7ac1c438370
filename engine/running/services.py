"""The side of a job that holds the task. A method reaches it only through `Job`."""

import random
from collections.abc import Sequence

from engine import domain
from engine.candidates import Helper
from engine.errors import InfrastructureError
from engine.events.progress import LibraryExtended, OracleQueried
from engine.settings import Settings
from engine.state import JobState
from engine.store.store import Store
from engine.tasks.oracle import Oracle
from engine.tasks.task import Task
from engine.values import Json, canonical
from sandbox.pool import Pool
from sandbox.results import Execution, SandboxError

DRAW_ROUNDS = 6


class JobServices:
    def __init__(
        self,
        store: Store,
        run: int,
        job: JobState,
        task: Task,
        settings: Settings,
        sandbox: Pool,
        oracle: Oracle | None,
    ) -> None:
        self._store, self._run, self._job = store, run, job
        self._task = task
        self._settings = settings
        self._sandbox = sandbox
        self._oracle = oracle

    async def execute(self, source: str, entry: str, inputs: Sequence[Json]) -> Execution:
        try:
            return await self._sandbox.run(source, entry, list(inputs), self._settings.timeout)
        except SandboxError as error:
            raise InfrastructureError(str(error)) from error

    async def ask(self, value: Json, source: str) -> OracleQueried:
        assert self._oracle is not None, "only methods that need an oracle ask, and they get tasks with one"
        reply = await self._oracle.ask(value)
        return OracleQueried(input=value, output=reply.output, failure=reply.failure, source=source)

    async def draw(self, count: int, seed: int, avoid: Sequence[Json]) -> list[Json]:
        sealed = () if self._settings.peek else self._task.held_out_inputs
        barred = {canonical(value) for value in (*avoid, *sealed)}
        rng = random.Random(seed)
        drawn: dict[str, Json] = {}
        for _ in range(DRAW_ROUNDS):
            if len(drawn) >= count:
                break
            # A generator may begin with the inputs that are barred, so ask for enough to get past them.
            for value in await self._generate(2 * count + (len(sealed) and 16), rng):
                if (key := canonical(value)) not in barred:
                    drawn.setdefault(key, value)
        return list(drawn.values())[:count]

    async def _generate(self, count: int, rng: random.Random) -> list[Json]:
        schema = self._task.puzzle.domain
        assert schema is not None and self._oracle is not None and self._task.oracle is not None
        if self._task.oracle.kind != "io2code":
            return [domain.random_input(schema, rng) for _ in range(count)]
        drawn = await self._oracle.draw(max(count, 4), rng.getrandbits(32))
        return [
            value for value in drawn if domain.contains(schema, value)
        ]  # a spent generator leaves its range

    async def earlier_helpers(self) -> list[Helper]:
        """What finished jobs of earlier waves added, in task order. Their verdicts play no part."""
        added: dict[tuple[int, int], list[Helper]] = {}
        for record in await self._store.events(self._run, types=[LibraryExtended]):
            assert record.job is not None and isinstance(record.event, LibraryExtended)
            added.setdefault((record.job, record.attempt), []).extend(record.event.helpers)
        donors = []
        for (index, attempt), helpers in added.items():
            donor = await self._store.job(self._run, index)
            earlier = (donor.wave or 0) < (self._job.wave or 0) and donor.kind == self._job.kind
            if earlier and donor.status == "finished" and donor.attempt == attempt:
                donors.append((donor.wave, index, helpers))
        return [helper for *_, helpers in sorted(donors, key=lambda donor: donor[:2]) for helper in helpers]
