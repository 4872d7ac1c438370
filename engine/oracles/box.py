"""What every kind of black box provides."""

from abc import ABC, abstractmethod
from collections.abc import AsyncGenerator, Sequence
from dataclasses import dataclass
from random import Random
from typing import ClassVar

from pydantic import Field

from engine import domain
from engine.values import Frozen, Json

MOST_PARALLEL = 64
NO_ANSWER = "no answer within"


@dataclass(frozen=True)
class OracleReply:
    output: Json = None  # a raised error is an output too: see engine.values.raises
    failure: str = ""  # why there is no output
    timed_out: bool = False  # it failed only after a long wait
    crashed: bool = False  # it took the box's process down
    inconsistent: bool = False  # the same input had another answer before
    asked: bool = True  # False if too many inputs before it hung or crashed


class Connection(ABC):
    """One line to a box. It opens at the first query, and again after `close`."""

    @abstractmethod
    def ask_each(self, values: Sequence[Json]) -> AsyncGenerator[OracleReply, None]:
        """A reply for each value, in order. The box never works on two of them at once."""

    @abstractmethod
    async def close(self) -> None: ...

    async def draw(self, schema: domain.Schema, count: int, rng: Random) -> list[Json]:
        """About `count` ordinary inputs."""
        return [domain.random_input(schema, rng) for _ in range(count)]


class Box(Frozen):
    """How a black box is reached. A run stores this with its task, so it holds no secret."""

    from_user: ClassVar[bool] = True  # and not from a suite
    metered: ClassVar[bool] = False  # whether someone else may count, limit or charge for each query

    key_variables: tuple[str, ...] = ()  # hold the models' keys, which the box must not get
    timeout: float = 5.0  # seconds for one query
    tolerance: float = 1e-6  # within which two answers to one input are the same
    parallel: int = Field(1, ge=1, le=MOST_PARALLEL)  # how many queries it can safely work on at once

    @abstractmethod
    def connect(self) -> Connection: ...

    def files(self) -> list[str]:
        """Paths that may hold its code. An edit to one of them makes earlier answers stale."""
        return []

    async def literals(self) -> list[Json]:
        """Numbers and short texts that its code names, if that can be seen."""
        return []

    def is_fair_test(self, value: Json) -> bool:
        """False for an input that the domain admits, but that its way of taking input does not."""
        return True

    def remedy(self, reply: OracleReply) -> str:
        """What its user could change, so that this query would not fail."""
        return "see --oracle-timeout" if reply.failure.startswith(NO_ANSWER) else ""

    async def caveats(self, inputs: Sequence[Json]) -> list[str]:
        """Signs that it answers, but not the questions that its user meant."""
        return []
