"""A run as the dashboard knows it. Its size depends on the number of jobs, not of events."""

from collections import deque
from collections.abc import Iterable, Mapping
from copy import copy
from dataclasses import dataclass, replace

from app.view.drawing.lines import one_line
from app.view.names import uses_model
from app.view.run.scores import Solves, solves
from app.view.run.tally import Tally
from engine.events import Record
from engine.events.calls import CallFailed
from engine.events.lifecycle import AttemptStarted, Escalated, JobFailed
from engine.events.progress import OracleQueried, ProgramRefuted
from engine.fold import fold_job, fold_run
from engine.methods import METHODS
from engine.state import LIVE, OPEN, JobState, RunState
from engine.store.reading import Waiting
from engine.values import canonical

TAIL = 200  # of queries, and of problems
PROBLEM_TYPES = (CallFailed, JobFailed, AttemptStarted)
JOBS_TO_ESTIMATE = 3


@dataclass(frozen=True)
class Query:
    seq: int
    job: int
    asked: OracleQueried
    refuted: int = 0  # programs


@dataclass(frozen=True)
class Problem:
    seq: int
    at: float
    job: int
    what: str
    reason: str
    final: bool  # the job has ended
    of_a_call: bool


class RunView:
    def __init__(self, run: RunState, jobs: Iterable[JobState] = ()) -> None:
        self.run = run
        self.jobs = list(jobs)
        self.arm_of = [job.arm for job in self.jobs]  # by index; a variant's is slow to make
        self.tallies = {arm: Tally() for arm in dict.fromkeys(self.arm_of)}
        for arm, job in zip(self.arm_of, self.jobs):
            self.tallies[arm].count(job)
        self.tasks = len({job.task for job in self.jobs})
        self.rows = len({(job.task, job.repeat) for job in self.jobs})  # of the grid
        self.has_functions = any(job.kind == "value" for job in self.jobs)
        methods = filter(None, map(METHODS.get, {job.method for job in self.jobs}))
        self.asks_oracles = any(method.needs_oracle for method in methods)
        self.waiting: Mapping[int, Waiting] = {}
        self.queries: deque[Query] = deque(maxlen=TAIL)
        self.problems: deque[Problem] = deque(maxlen=TAIL)
        self.seq = 0  # the latest event that it reflects
        self.now = 0.0  # the time that it shows
        self.last_words = ""  # of an engine that died
        self._solves: Solves | None = None

    @property
    def live(self) -> bool:
        return self.run.status in LIVE

    @property
    def uses_model(self) -> bool:
        return uses_model(self.run, self.jobs)

    @property
    def one_job_each(self) -> bool:
        return self.rows == len(self.jobs)

    @property
    def total(self) -> Tally:
        return sum(self.tallies.values(), Tally())

    @property
    def solves(self) -> Solves:
        """As of the last job to end."""
        if self._solves is None:
            self._solves = solves(self.jobs)
        return self._solves

    def put(self, jobs: Iterable[JobState]) -> None:
        """Take in jobs that changed."""
        for job in jobs:
            old, self.jobs[job.index] = self.jobs[job.index], job
            tally = self.tallies[self.arm_of[job.index]]
            tally.count(old, -1)
            tally.count(job)
            if old.status not in OPEN or job.status not in OPEN:
                self._solves = None

    def apply(self, record: Record) -> None:
        """Move on by one event."""
        if record.job is None:
            self.run = fold_run(self.run, record)
        elif record.job < len(self.jobs):  # one that was added just now comes with the next reading
            self.put([fold_job(self.jobs[record.job], record)])
        self.note(record)
        self.seq, self.now = record.seq, record.at

    def jump(self, run: RunState, changed: Iterable[JobState]) -> "RunView":
        """The view of a moment at which these jobs differ, as yet without queries or problems."""
        other = copy(self)
        other.run, other.jobs, other.seq = run, list(self.jobs), 0
        other.tallies = {arm: copy(tally) for arm, tally in self.tallies.items()}
        other.queries, other.problems = deque(maxlen=TAIL), deque(maxlen=TAIL)
        other.put(changed)
        return other

    def note(self, record: Record) -> None:
        """Add an event to the latest queries or problems, if it is one."""
        if (job := record.job) is None or job >= len(self.jobs):
            return

        def problem(what: str, reason: str, final: bool = False) -> None:
            of_a_call = isinstance(record.event, CallFailed)
            self.problems.append(
                Problem(record.seq, record.at, job, what, one_line(reason), final, of_a_call)
            )

        match record.event:
            case OracleQueried() as query:
                self.queries.append(Query(record.seq, job, query))
            case ProgramRefuted() as refutation:
                self._mark_refuting(job, canonical(refutation.input), record.seq)
            case CallFailed(reason=reason, retry_in=wait):
                problem("call failed" if wait is None else f"retry in {wait:.0f}s", reason)
            case JobFailed(status=status, reason=reason):
                problem("infra error" if status == "infrastructure_error" else status, reason, final=True)
            case AttemptStarted(reason=reason, recalls=False) if not isinstance(record.event, Escalated):
                problem("started over", reason)

    def _mark_refuting(self, job: int, refuting: str, seq: int) -> None:
        for back, query in enumerate(reversed(self.queries), 1):
            if query.job == job and query.seq < seq and canonical(query.asked.input) == refuting:
                self.queries[-back] = replace(query, refuted=query.refuted + 1)
                return

    def seconds_left(self) -> float | None:
        """From the time worked for each job that has finished, or None while too few have."""
        finished = sum(job.status == "finished" for job in self.jobs)
        remaining = sum(job.runnable for job in self.jobs)
        if self.run.status != "running" or finished < JOBS_TO_ESTIMATE or not remaining:
            return None
        # Time in unfinished jobs counts too, because the quick ones finish first.
        each = sum(job.seconds for job in self.jobs) / finished
        return each * remaining / min(remaining, self.run.settings.concurrency)

    def jobs_of(self, task: str) -> list[JobState]:
        return [job for job in self.jobs if job.task == task]
