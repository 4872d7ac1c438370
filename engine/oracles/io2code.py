"""A task of an IO2Code checkout, which brings its own generator of inputs."""

from random import Random
from typing import ClassVar, Literal

from engine import domain
from engine.oracles.box import Box
from engine.oracles.process import RunnerProcess
from engine.values import Json

FEWEST_DRAWN = 4  # many tasks' lists open with the same few inputs


class Io2CodeBox(Box):
    from_user: ClassVar[bool] = False

    kind: Literal["io2code"] = "io2code"
    path: str  # the checkout
    function: str  # the task's name

    def connect(self) -> RunnerProcess:
        return _Generating(self, "io2code.Benchmark", [self.path, self.function])


class _Generating(RunnerProcess):
    async def draw(self, schema: domain.Schema, count: int, rng: Random) -> list[Json]:
        drawn = await self.result_of("draw", [max(count, FEWEST_DRAWN), rng.getrandbits(32)])
        # A spent generator leaves its range.
        return [value for value in drawn if domain.contains(schema, value)]
