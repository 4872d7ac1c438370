"""A whole task. A run stores it as it was, so only an oracle is needed again to resume."""

from engine.oracles.spec import OracleSpec
from engine.puzzle import Puzzle
from engine.tasks.reading import Reading
from engine.values import Frozen, Json


class Signature(Frozen):
    """How the original function is called, so that an export can stand in for it."""

    name: str
    parameters: tuple[str, ...]  # as in a `def`, with plain defaults and any "*" or "/", without hints


class Draft(Frozen):
    """What a user's box has yet to be asked, beside the held-out inputs."""

    source: str  # as the user named it
    shown: tuple[Json, ...]  # inputs that all become examples
    spare: tuple[Json, ...]  # inputs from which more examples are picked


class Task(Frozen):
    id: str
    suite: str
    group: str = ""
    data_version: str = ""
    puzzle: Puzzle
    held_out_inputs: tuple[Json, ...]
    held_out_outputs: tuple[Json, ...] | None  # None where the answers are unknown
    oracle: OracleSpec | None = None
    fresh_tests: int = 0  # put to the box in one attempt to refute a program
    draft: Draft | None = None  # until its box has been asked; a run stores no such task
    samples: tuple[Json, ...] = ()  # real inputs from --inputs, other than those held out
    drawn: int = 0  # inputs put to the box for its examples and held-out tests
    unanswered: int = 0  # those of them on which it failed
    signature: Signature | None = None
    ranges: dict[str, str] = {}  # by input, the bounds that were assumed or that --range gave, in words
    example_lines: tuple[int, ...] = ()  # in a table, the line of each example; the header is line 1
    held_out_lines: tuple[int, ...] = ()
    reading: Reading | None = None  # of a file of examples
    warnings: tuple[str, ...] = ()  # reasons to trust a verdict less
