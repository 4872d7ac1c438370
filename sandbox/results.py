"""What the sandbox hands back."""

from dataclasses import dataclass
from typing import Any, Literal

Status = Literal["value", "exception", "timeout", "memory", "crash", "bad_value"]


@dataclass(frozen=True)
class Outcome:
    """What one program did on one input."""

    status: Status
    value: Any = None  # strict JSON, as `sandbox.plain` makes it
    error_type: str = ""  # the exception's class name; empty if the program never loaded
    message: str = ""  # a short traceback, or why there is no value
    had_tuple: bool = False  # tuples arrive as lists, but one benchmark tells them apart


@dataclass(frozen=True)
class Execution:
    """One program run on a list of inputs."""

    outcomes: tuple[Outcome, ...]
    cpu_seconds: float = 0.0
    printed: str = ""


@dataclass(frozen=True)
class SandboxInfo:
    kind: Literal["docker", "bubblewrap", "process"]
    modules: tuple[str, ...] = ()  # importable beyond the standard library
    detail: str = ""


class SandboxError(Exception):
    """The sandbox itself failed, which says nothing about the program."""


class SandboxUnavailable(SandboxError):
    """The sandbox cannot start on this machine. The message says how to mend that."""

    def __init__(self, problem: str, remedy: str = "") -> None:
        super().__init__(f"{problem} {remedy}".strip())
        self.problem = problem
        self.remedy = remedy


class ImageMissing(SandboxError):
    """Docker works, but the image would have to be pulled or built first."""
