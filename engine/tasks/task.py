"""A whole task. A run stores it as it was, so only an oracle is needed again to resume."""

from typing import Literal

from engine.puzzle import Puzzle
from engine.values import Frozen, Json


class OracleSpec(Frozen):
    """How to start the hidden function."""

    kind: Literal["python", "command", "io2code", "builtin"]
    path: str = ""  # python: the file; io2code: the checkout; command: the folder that it runs in
    function: str = ""  # python, builtin: the function's name; io2code: the task's
    command: tuple[str, ...] = ()
    python: str | None = None  # the interpreter, if not ours
    folder: str = ""  # the working directory, so that a resume from elsewhere finds the same modules
    key_variable: str = "OPENAI_API_KEY"  # holds the model's key, which the oracle must not inherit
    timeout: float = 5.0  # seconds for one query
    tolerance: float = 1e-6  # within which two answers to one input are the same

    @property
    def is_own(self) -> bool:
        """Whether it is the user's, and not a suite's."""
        return self.kind in ("python", "command")


class Signature(Frozen):
    """How the original function is called, so that an export can stand in for it."""

    name: str
    parameters: tuple[str, ...]  # as in a `def`, with plain defaults and any "*" or "/", without hints


class Task(Frozen):
    id: str
    suite: str
    group: str = ""
    data_version: str = ""
    puzzle: Puzzle
    held_out_inputs: tuple[Json, ...]
    held_out_outputs: tuple[Json, ...] | None  # None where the answers are unknown
    oracle: OracleSpec | None = None
    signature: Signature | None = None
    warnings: tuple[str, ...] = ()  # reasons to trust a verdict less
