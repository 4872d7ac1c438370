"""What every exporter reads from, and what it writes to."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import TypeVar

from engine.events import Event
from engine.events.lifecycle import JobJudged
from engine.reports.exports.names import distinct, file_name
from engine.reports.figures import split
from engine.state import JobState, RunState
from engine.store.reading import Reader
from engine.tasks.task import Task

E = TypeVar("E", bound=Event)

Write = Callable[[str], object]  # appends text to an export's one file
AddFile = Callable[[str, str], object]  # takes a relative path and the file's text


@dataclass(frozen=True)
class Source:
    """The chosen jobs of a run. What is large is read one job at a time."""

    store: Reader
    run: RunState
    jobs: Sequence[JobState]
    notes: list[str] = field(default_factory=list)  # for the user, about what the export holds or lacks

    @property
    def one_job_per_task(self) -> bool:
        return len({job.task for job in self.jobs}) == len(self.jobs)

    def folders(self) -> dict[str, Sequence[JobState]]:
        """The jobs by path prefix: where they share tasks, a folder for each method, variant and repeat."""
        if self.one_job_per_task:
            return {"": self.jobs}
        names = distinct((job.label for job in self.jobs), _folder_name)
        return {**split(self.jobs, lambda job: f"{names[job.label]}/")}

    async def task(self, job: JobState) -> Task:
        return await self.store.task(self.run.id, job.index)

    async def events(self, job: JobState, kind: type[E]) -> list[E]:
        records = await self.store.events(self.run.id, job=job.index, types=[kind])
        return [record.event for record in records if isinstance(record.event, kind)]

    async def judgement(self, job: JobState) -> JobJudged | None:
        return (await self.events(job, JobJudged))[-1] if job.verdict else None


def _folder_name(label: str) -> str:
    return file_name(label.replace(" #", " repeat=").replace(" ", ","))
