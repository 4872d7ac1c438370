"""Asking a black box of any kind, and noticing when its answers can no longer be trusted."""

import asyncio
from collections import deque
from collections.abc import Callable, Sequence
from contextlib import aclosing
from random import Random
from typing import Self

from engine import domain
from engine.errors import InfrastructureError
from engine.oracles.box import Box, Connection, OracleReply
from engine.puzzle import Comparison, Example
from engine.quoting import brief
from engine.values import Json, canonical, raised_type

__all__ = ["Oracle", "OracleReply", "Unrepeatable"]

MOST_HANGS = 8  # each costs a whole timeout
MOST_HANGS_IN_A_ROW = 4
MOST_CRASHES = 100  # each costs the start of a process
WITNESS_TRIES = 3  # so that a box that fails now and then does not pass for one that is down
LARGEST_BATCH = 500
INCONSISTENT = "the oracle answered the same input differently"
NOT_ASKED = OracleReply(
    failure="not asked, after too many inputs on which the oracle hung or crashed", asked=False
)

OnReply = Callable[[Json, OracleReply], None]


class Unrepeatable(InfrastructureError):
    """The box gives another answer than it gave before."""

    @classmethod
    def over(cls, value: Json, reply: OracleReply) -> Self:
        causes = "it has a quota, or depends on state, the clock or chance"
        return cls(f"{reply.failure}, for {brief(value)}; {causes}, and no program can match that")


class Oracle:
    def __init__(self, box: Box, known: Sequence[Example] = ()) -> None:
        """The user's own box must still give the `known` answers before it is asked anything new."""
        self._box = box
        self._unconfirmed = list(known) if box.from_user else []
        self._comparison = Comparison(tolerance=box.tolerance)
        self._connections: list[Connection] = []
        self._turn = asyncio.Lock()
        self._answers: dict[str, Json] = {}
        self._witness: Example | None = None  # the first answer that was no error

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    async def ask(self, value: Json) -> OracleReply:
        [reply] = await self.ask_all([value])
        return reply

    async def ask_all(self, values: Sequence[Json], on_reply: OnReply | None = None) -> list[OracleReply]:
        """A reply for each value, as quickly as the box allows. `on_reply` hears of each as it comes.

        A hang or a crash costs only its own input, but after a few the rest are not asked. Raises
        InfrastructureError if the box has begun to fail whatever the input: such errors are no answers.
        """
        async with self._turn:
            await self._check_unchanged()
            replies = await self._ask_each(values, on_reply)
            # A lone failure is no answer in any case, and a job notices when they come in a row.
            if len(replies) > 1 or any(_is_error(reply) and not reply.failure for reply in replies):
                await self._check_still_answering()
            return replies

    def remember(self, value: Json, output: Json) -> OracleReply:
        """Takes an answer that the box gave at another time, and holds it to that."""
        return self._compared(value, OracleReply(output))

    async def draw(self, schema: domain.Schema, count: int, rng: Random) -> list[Json]:
        """About `count` ordinary inputs, from the box's own generator if it has one."""
        async with self._turn:
            return await self._lines(1)[0].draw(schema, count, rng)

    async def close(self) -> None:
        """Ends the box's processes or connections. A later query starts new ones."""
        await asyncio.gather(*(connection.close() for connection in self._connections))

    def _lines(self, count: int) -> list[Connection]:
        self._connections += [self._box.connect() for _ in range(count - len(self._connections))]
        return self._connections[:count]

    async def _ask_each(self, values: Sequence[Json], on_reply: OnReply | None = None) -> list[OracleReply]:
        replies = [NOT_ASKED] * len(values)
        waiting = deque(range(len(values)))
        patience = _Patience()
        lines = self._lines(min(self._box.parallel, len(values)))

        async def work(connection: Connection) -> None:
            while waiting and not patience.spent:
                # Several lines take ever smaller shares, so that they finish together.
                share = len(waiting) if len(lines) == 1 else 1 + len(waiting) // (4 * len(lines))
                places = [waiting.popleft() for _ in range(min(share, LARGEST_BATCH))]
                async with aclosing(connection.ask_each([values[place] for place in places])) as answers:
                    for place in places:
                        reply = replies[place] = self._compared(values[place], await anext(answers))
                        if on_reply:
                            on_reply(values[place], reply)
                        patience.count(reply)
                        if patience.spent:
                            return

        try:
            async with asyncio.TaskGroup() as group:
                for connection in lines:
                    group.create_task(work(connection))
        except ExceptionGroup as errors:
            raise errors.exceptions[0] from None
        return replies

    def _compared(self, value: Json, reply: OracleReply) -> OracleReply:
        if reply.failure:
            return reply
        earlier = self._answers.setdefault(canonical(value), reply.output)
        if earlier is not reply.output and not self._comparison.matches(earlier, reply.output):
            both = f"{brief(earlier)}, then {brief(reply.output)}"
            return OracleReply(reply.output, f"{INCONSISTENT}: {both}", inconsistent=True)
        if self._witness is None and not _is_error(reply):
            self._witness = Example(input=value, output=reply.output)
        return reply

    async def _check_unchanged(self) -> None:
        """Answers from an edited box would be mixed with the old one's, and judged by its tests."""
        if not self._unconfirmed:
            return
        replies = await self._ask_each([example.input for example in self._unconfirmed])
        for example, reply in zip(self._unconfirmed, replies):
            if not reply.failure and not self._comparison.matches(example.output, reply.output):
                raise Unrepeatable(
                    f"the oracle has changed since the run was made: for {brief(example.input)} it gave "
                    f"{brief(example.output)} and now gives {brief(reply.output)}; "
                    "undo the change and resume, or start a new run"
                )
        self._unconfirmed = []

    async def _check_still_answering(self) -> None:
        """An error is the box's behaviour only if the box then still gives an earlier answer."""
        if self._witness is None or not self._box.from_user:
            return
        for _ in range(WITNESS_TRIES):
            [reply] = await self._ask_each([self._witness.input])
            if not reply.failure:
                return
            if reply.inconsistent and not raised_type(reply.output):
                raise Unrepeatable.over(self._witness.input, reply)
            if reply.inconsistent:
                break
        now = brief(reply.output) if reply.inconsistent else reply.failure
        raise InfrastructureError(
            f"the oracle has begun to fail, as under a quota or in an outage: "
            f"for {brief(self._witness.input)} it gave {brief(self._witness.output)}, and now: {now}"
        )


class _Patience:
    def __init__(self) -> None:
        self.spent = False
        self._hangs = self._in_a_row = self._crashes = 0

    def count(self, reply: OracleReply) -> None:
        self._hangs += reply.timed_out
        self._in_a_row = self._in_a_row + 1 if reply.timed_out else 0
        self._crashes += reply.crashed
        self.spent |= (
            self._hangs >= MOST_HANGS
            or self._in_a_row >= MOST_HANGS_IN_A_ROW
            or self._crashes >= MOST_CRASHES
        )


def _is_error(reply: OracleReply) -> bool:
    return bool(reply.failure) or raised_type(reply.output) is not None
