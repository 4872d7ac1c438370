"""What a method finds out as it goes."""

from typing import Literal

from engine.candidates import Candidate, Helper
from engine.events.base import Event
from engine.values import Json

PERSON = "person"  # the source of an input that a person chose
COUNTEREXAMPLE = "counterexample"  # the source of an answer that a test found and a method was shown


class Computed(Event):
    what: Literal["search", "sandbox"]
    cpu_seconds: float


class CandidateScored(Event):
    candidate: Candidate
    examples: tuple[Json, ...] | None = (
        None  # the inputs of its trials, unless they are the puzzle's examples
    )


class GenerationScored(Event):
    generation: int
    best: float
    mean: float
    fitted: bool  # some candidate fits every example known so far


class OracleQueried(Event):
    input: Json
    output: Json = None
    failure: str = ""  # why there is no output
    source: str  # who chose the input: agent, random, disagreement, ...


class BoxTested(Event):
    """Queries spent on testing a program, which are not the method's."""

    queries: int


class ProgramRefuted(Event):
    candidate: str
    input: Json
    predicted: Json
    expected: Json


class Decided(Event):
    """A promotion, a rejection or a gate's ruling."""

    subject: str  # promotion, proposal, memorisation, complexity, coverage, stop, ...
    accepted: bool
    reason: str
    candidate: str | None = None
    streak: int | None = None
    missing: tuple[str, ...] = ()  # kinds of input that the evidence lacks


class LibraryInherited(Event):
    helpers: tuple[Helper, ...]


class LibraryExtended(Event):
    helpers: tuple[Helper, ...]
