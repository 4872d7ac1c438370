"""How a black box is reached. A run stores this with its task."""

from typing import Literal

from engine.values import Frozen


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
    def from_user(self) -> bool:
        """Whether it is the user's, and not a suite's."""
        return self.kind in ("python", "command")
