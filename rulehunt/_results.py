"""The command's JSON document as plain objects."""

from dataclasses import dataclass, field, fields
from typing import Any


class Error(Exception):
    """Bad usage or input, or an engine that could not run. The message names the cause."""


@dataclass(frozen=True)
class Job:
    """One method on one task. But for `run`, the fields are keys of a job in the JSON document."""

    run: str
    task: str
    method: str
    variant: dict[str, Any]
    repeat: int
    model: str
    status: str
    reason: str
    verdict: str | None
    solved: bool | None
    fitted: bool
    convincing: bool | None
    assisted: bool
    held_out_passed: int
    held_out_total: int
    queries: int
    model_calls: int
    tokens: int
    cost: float | None
    seconds: float
    explanation: str
    warnings: list[str]
    programs: list[str]
    failures: list[dict[str, Any]] = field(repr=False)
    attempts: list[list[Any]] = field(repr=False)


@dataclass(frozen=True)
class Result:
    """A run as it stood when it was read."""

    document: dict[str, Any]  # all that `rulehunt show --json` prints

    @property
    def name(self) -> str:
        return str(self.document["run"])

    @property
    def status(self) -> str:
        return str(self.document["status"])

    @property
    def jobs(self) -> list[Job]:
        keys = [each.name for each in fields(Job) if each.name != "run"]
        return [Job(self.name, **{key: job[key] for key in keys}) for job in self.document["jobs"]]

    @property
    def rows(self) -> list[dict[str, Any]]:
        """A flat row for each job, for a data frame, with a column for each varied setting."""
        return [
            {
                "run": self.name,
                **{key: value for key, value in job.items() if not isinstance(value, list | dict)},
                **job["variant"],
                "program": next(iter(job["programs"]), None),
            }
            for job in self.document["jobs"]
        ]

    def __repr__(self) -> str:
        totals = self.document["totals"]
        return f"<Result {self.name!r}: {self.status}, {totals['solved']} of {totals['scored']} jobs solved>"
