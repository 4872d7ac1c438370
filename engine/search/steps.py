"""What a search worker runs: pure functions of a request, which can go to any process or machine."""

import time
from collections.abc import Callable
from importlib import import_module
from typing import Any, Generic, Protocol, TypeVar, cast

from engine.candidates import Proposal
from engine.proposers.requests import Abstraction, AbstractionRequest, Effort, InputRequest, ProposalRequest
from engine.puzzle import Puzzle
from engine.search.strands import Yield
from engine.values import Frozen, Json

T = TypeVar("T")


class Synthesiser(Protocol):
    def propose(self, request: ProposalRequest, effort: Effort) -> list[Proposal]: ...

    def abstract(self, request: AbstractionRequest) -> Abstraction: ...


class Step(Frozen, Generic[T]):
    result: T
    cpu_seconds: float


def timed(function: Callable[[Any, Effort], Any], request: Any, effort: Effort) -> tuple[Any, float]:
    started = time.thread_time()
    return function(request, effort), time.thread_time() - started


def propose(request: ProposalRequest, effort: Effort) -> list[Proposal]:
    return _synthesiser(request.puzzle).propose(request, effort)[: request.count]


def follow_strand(request: ProposalRequest, effort: Effort, number: int) -> Yield:
    from engine.search import functions

    return functions.follow_strand(request, effort, number)


def choose_inputs(request: InputRequest, effort: Effort) -> list[Json]:
    from engine.search import functions

    return functions.choose_inputs(request, effort)


def abstract(request: AbstractionRequest, _: Effort) -> Abstraction:
    return _synthesiser(request.puzzle).abstract(request)


def _synthesiser(puzzle: Puzzle) -> Synthesiser:
    # Imported late: only workers need them, and they load numpy.
    package = "grids" if puzzle.kind == "grid" else "functions"
    return cast(Synthesiser, import_module(f"engine.search.{package}"))
