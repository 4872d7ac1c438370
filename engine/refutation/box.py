"""Putting tests to the live box, within an allowance, and keeping the answers that were paid for."""

from collections.abc import Sequence

from engine.events.progress import BoxTested
from engine.journal import Journal
from engine.oracles.oracle import Oracle, OracleReply
from engine.refutation.allowance import most_asks
from engine.tasks.task import Task
from engine.values import Json, canonical

BATCHES = 20  # in one round of tests; a kill loses at most one, and a pause waits for one
LEAST_BATCH = 10
MOST_HANGS = 3  # in one round; each costs a whole timeout


class LiveBox:
    def __init__(self, task: Task, oracle: Oracle, journal: Journal, tests: int) -> None:
        assert task.oracle is not None
        self.left = most_asks(tests, task.oracle.metered)
        self.hangs = 0
        self._box, self._oracle, self._journal = task.oracle, oracle, journal
        self._batch = max(LEAST_BATCH, tests // BATCHES)
        self._literals: list[Json] | None = None
        sealed = zip(task.held_out_inputs, task.held_out_outputs or ())
        self._replies = {canonical(value): OracleReply(output=output) for value, output in sealed}

    @property
    def is_spent(self) -> bool:
        return self.left < 2 or self.hangs >= MOST_HANGS

    async def literals(self) -> list[Json]:
        if self._literals is None:
            self._literals = await self._box.literals()
        return self._literals

    async def replies(self, path: str, inputs: Sequence[Json]) -> list[tuple[Json, OracleReply]]:
        """For as many of `inputs` as the allowance covers. None is paid for twice."""
        keys = list(map(canonical, inputs))
        waiting = [
            (key, value)
            for key, value in zip(keys, inputs)
            if key not in self._replies and self._box.is_fair_test(value)
        ]
        while waiting and not self.is_spent:
            size = min(self._batch, self.left - 1)
            batch, waiting = waiting[:size], waiting[size:]
            replies = await self.ask(f"{path}/from{len(self._replies)}", [value for _, value in batch])
            self._replies.update((key, reply) for (key, _), reply in zip(batch, replies) if reply.asked)
        return [(value, self._replies[key]) for key, value in zip(keys, inputs) if key in self._replies]

    async def ask(self, path: str, inputs: Sequence[Json]) -> list[OracleReply]:
        """Even if they were asked before. The oracle adds one query, to see that the box still works."""
        replies = await self._journal.effect(
            path,
            canonical(inputs),
            list[OracleReply],
            lambda: self._oracle.ask_all(inputs),
            doing="testing",
            facts=lambda replies: [BoxTested(queries=sum(reply.asked for reply in replies) + 1)],
        )
        self.left -= len(inputs) + 1
        self.hangs += sum(reply.timed_out or not reply.asked for reply in replies)
        return replies
