"""What a method can ask of a proposer."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from typing import Literal, Protocol

from engine.candidates import Candidate, Helper, Proposal
from engine.puzzle import Puzzle
from engine.values import Frozen, Json

Effort = Literal["quick", "normal", "deep"]


class ProposalRequest(Frozen):
    """Asks for up to `count` proposals, best first."""

    puzzle: Puzzle  # its examples are the evidence so far
    want: Literal["program", "answer", "either"] = "program"
    count: int = 1
    generation: int = 1  # of `generations`: the search spreads its effort over them
    generations: int = 1
    parents: tuple[Candidate, ...] = ()
    tried: tuple[Candidate, ...] = ()  # when the search is stuck, all that has failed, oldest first
    library: tuple[Helper, ...] = ()
    session: bool = False  # the tools are those of a Python session that keeps its state
    rivals: bool = False  # the programs should all fit, yet differ on other inputs
    advice: tuple[str, ...] = ()  # remarks from the method, such as why a program was turned down
    seed: int = 0


class InputRequest(Frozen):
    """Asks for `count` new inputs to put to the oracle."""

    puzzle: Puzzle
    count: int
    programs: tuple[Candidate, ...] = ()  # the current guesses
    used: tuple[Json, ...] = ()  # every input asked so far, including those that got no answer
    reveal_range: bool = True  # if False, the proposer may know the shape of the domain but not its bounds
    wanted: tuple[str, ...] = ()  # names of kinds of input that the evidence lacks
    advice: tuple[str, ...] = ()
    seed: int = 0


class AbstractionRequest(Frozen):
    """Asks for shared helpers to be drawn out of good programs."""

    puzzle: Puzzle
    programs: tuple[Candidate, ...]
    library: tuple[Helper, ...] = ()
    seed: int = 0


class Abstraction(Frozen):
    helpers: tuple[Helper, ...] = ()
    rewritten: dict[str, str] = {}  # candidate id -> its source, calling helpers that it does not define


@dataclass(frozen=True)
class Tool:
    """Something a model may call while it writes a program."""

    name: str
    description: str
    parameters: dict[str, Json]  # JSON Schema
    run: Callable[[str, dict[str, Json]], Awaitable[str]]  # (journal path, arguments) -> what the model reads
    ends_conversation: Callable[[], bool] = lambda: False  # asked after each reply's calls have run


@dataclass(frozen=True)
class Traits:
    """What a method may need to know of a proposer. The defaults are a language model's."""

    free: bool = False  # so more rounds cost nothing but time
    repeats_itself: bool = False  # the same request gets the same answer, so asking again is no use
    aims_queries: bool = False  # it can choose the inputs that would settle doubts about its own programs
    converses: bool = True  # it reads advice in words, and can call tools


SEARCH_TRAITS = Traits(free=True, repeats_itself=True, aims_queries=True, converses=False)


class Proposer(Protocol):
    """One job's proposer. Everything it does is journalled under `path`."""

    traits: Traits

    async def propose(
        self, path: str, request: ProposalRequest, tools: Sequence[Tool] = ()
    ) -> list[Proposal]: ...

    async def choose_inputs(self, path: str, request: InputRequest) -> list[Json]: ...

    async def abstract(self, path: str, request: AbstractionRequest) -> Abstraction: ...
