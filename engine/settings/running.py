"""How a run is named, scheduled and sandboxed."""

from typing import Literal

from pydantic import Field

from engine.settings.base import Options

LONGEST_HINT = 4000


class RunOptions(Options):
    """Run"""

    name: str | None = Field(
        None,
        min_length=1,
        max_length=200,
        description="the run's name (default: made from the tasks and the time)",
    )
    methods: tuple[str, ...] = Field((), description="a method to run; repeat it to compare several")
    concurrency: int = Field(8, ge=1, le=10_000, description="jobs that run at once")
    effort: Literal["quick", "normal", "deep"] = Field(
        "normal", description="how hard the built-in search tries"
    )
    start: str | None = Field(None, description="a program of yours to start from: FILE.py[:FUNCTION]")
    hint: str | None = Field(
        None, max_length=LONGEST_HINT, description="words that a model gets in every prompt"
    )
    scheduler: str | None = Field(None, description="the address of a Dask cluster for the built-in search")
    peek: bool = Field(False, description="let methods consult held-out data; results are marked as peeked")


class SandboxOptions(Options):
    """Sandbox"""

    sandbox: Literal["auto", "docker", "bubblewrap", "process"] = Field(
        "auto", description="where programs run"
    )
    docker: str | None = Field(None, description="run programs in this Docker image")
    timeout: float = Field(5.0, gt=0, le=3600, description="seconds for one candidate")
