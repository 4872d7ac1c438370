"""One job in detail: its candidates, calls, queries and decisions, folded from its events."""

from itertools import zip_longest
from operator import eq
from typing import TypeVar

from app.view.drawing.code import returns_its_argument
from engine.candidates import Candidate, Trial, fittest
from engine.events import Event, Record
from engine.events.lifecycle import AttemptStarted, Escalated, JobJudged, Steered, Verdict
from engine.events.progress import CandidateScored, Computed, OracleQueried, ProgramRefuted
from engine.puzzle import Example
from engine.store.reading import Reader
from engine.tasks.task import Task
from engine.values import Json, canonical

Kind = TypeVar("Kind", bound=Event)
Item = TypeVar("Item")
PAGE = 200  # events read between two chances for the screen to draw


class JobView:
    def __init__(self, index: int, task: Task) -> None:
        self.index = index
        self.task = task
        self.seq = 0  # it holds the job's events up to this one of the run
        self.records: list[Record] = []  # of every attempt
        self.candidates: dict[str, Candidate] = {}  # of the latest
        self.past: dict[str, Candidate] = {}  # of those that it builds on, with their attempt before their id
        self.refutations: dict[str, ProgramRefuted] = {}  # by candidate
        self.judged: JobJudged | None = None
        self.earlier: list[Verdict] = []  # of attempts before this one
        self._tried_on: dict[str, tuple[Json, ...]] = {}
        self._known = {canonical(each.input): each.output for each in task.puzzle.examples}
        # Only a method that peeks has trials on these.
        self._known = (
            dict(zip(map(canonical, task.held_out_inputs), task.held_out_outputs or ())) | self._known
        )
        self._attempt_start = 0
        self._attempts: dict[str, int] = {}  # by candidate
        self._past_best: str | None = None
        self._idle: dict[tuple[int, str], bool] = {}

    def apply(self, record: Record) -> None:
        if not isinstance(record.event, Computed):
            self.records.append(record)
        match record.event:
            case CandidateScored(candidate=candidate, examples=inputs):
                self.candidates[candidate.id] = self._adopted(candidate)
                self._attempts[candidate.id] = record.attempt
                if inputs is not None:
                    self._tried_on[candidate.id] = inputs
            case OracleQueried(failure="") as query:
                self._known[canonical(query.input)] = query.output
            case ProgramRefuted() as refutation:
                self.refutations.setdefault(refutation.candidate, refutation)
            case JobJudged() as judged:
                self.judged = judged
                # A later attempt is scored on these too.
                self._known |= {canonical(miss.input): miss.expected for miss in judged.failures}
            case Steered():
                self._past_best = self.best.id if self.best else self._past_best
                self._set_verdict_aside()
            case AttemptStarted(recalls=True) | Escalated():
                self._set_verdict_aside()
                self._retire_candidates()
            case AttemptStarted():
                self._set_verdict_aside()
                self.candidates, self.past, self.refutations, self._tried_on = {}, {}, {}, {}
                self._attempt_start = len(self.records)

    def _set_verdict_aside(self) -> None:
        self.earlier += [self.judged.verdict] if self.judged else []
        self.judged = None

    def _retire_candidates(self) -> None:
        """The next attempt uses their ids again."""
        renamed = {name: f"attempt{self._attempts[name]}/{name}" for name in self.candidates}
        for name, candidate in self.candidates.items():
            parents = tuple(renamed.get(parent, parent) for parent in candidate.parents)
            self.past[renamed[name]] = candidate.model_copy(update={"id": renamed[name], "parents": parents})
        self.candidates, self._past_best = {}, renamed.get(self._past_best or "", self._past_best)
        self.refutations = _rekeyed(self.refutations, renamed)
        self._tried_on, self._attempts = _rekeyed(self._tried_on, renamed), _rekeyed(self._attempts, renamed)

    def _adopted(self, candidate: Candidate) -> Candidate:
        """What an attempt starts from goes under its earlier self, and a person's program under the best."""
        if candidate.parents or not candidate.id.startswith("start/"):
            return candidate
        twins = (each.id for each in reversed(self.lineage.values()) if each.source == candidate.source)
        parent = next(twins, self._past_best)
        return candidate.model_copy(update={"parents": (parent,)}) if parent in self.lineage else candidate

    @property
    def lineage(self) -> dict[str, Candidate]:
        return self.past | self.candidates

    def attempt_of(self, candidate: Candidate) -> int:
        return self._attempts[candidate.id]

    @property
    def events(self) -> list[Event]:
        """Since the job last started from nothing."""
        return [record.event for record in self.records[self._attempt_start :]]

    def of_kind(self, kind: type[Kind]) -> list[Kind]:
        return [event for event in self.events if isinstance(event, kind)]

    @property
    def submitted(self) -> tuple[str, ...]:
        return self.judged.candidates if self.judged else ()

    @property
    def best(self) -> Candidate | None:
        """The submission that got most right, or else the fittest that has not been refuted."""
        if submitted := [self.candidates[name] for name in self.submitted if name in self.candidates]:
            answers = self.task.held_out_outputs or ()
            return max(submitted, key=lambda each: sum(map(eq, each.predictions, answers)))
        ranked = fittest(self.candidates.values()) or list(self.candidates.values())
        return next(
            (each for each in ranked if each.id not in self.refutations), ranked[0] if ranked else None
        )

    @property
    def rivals(self) -> list[Candidate]:
        """Each program once, the best first. Those that a query has refuted come last."""
        ranked = fittest((self.candidates or self.past).values())
        by_source: dict[str, Candidate] = {}
        for candidate in (self.best, *sorted(ranked, key=lambda each: each.id in self.refutations)):
            if candidate and candidate.source is not None:
                by_source.setdefault(candidate.source, candidate)
        return list(by_source.values())

    def examples_of(self, candidate: Candidate | None) -> list[Example]:
        """The examples that the candidate's trials stand for, in their order."""
        if candidate is None or candidate.id not in self._tried_on:
            return list(self.task.puzzle.examples)
        inputs = self._tried_on[candidate.id]
        return [Example(input=value, output=self._known.get(canonical(value))) for value in inputs]

    def paired(self, candidate: Candidate | None) -> list[tuple[Example, Trial | None]]:
        examples = self.examples_of(candidate)
        done = candidate.trials if candidate and not candidate.problem else ()
        return list(zip_longest(examples, done if len(done) == len(examples) else ()))

    def only_returns_input(self, candidate: Candidate) -> bool:
        key = self._attempts.get(candidate.id, 0), candidate.id
        if key not in self._idle:  # it is asked of every row in sight, and a table may have many examples
            self._idle[key] = self._returns_input(candidate)
        return self._idle[key]

    def _returns_input(self, candidate: Candidate) -> bool:
        """By its code where it fits: on a few examples, a real rule may happen to change nothing."""
        if candidate.fits or not candidate.trials:
            return returns_its_argument(candidate.source or "", self.task.puzzle.entry)
        return all(
            trial and not trial.error and (example.output if trial.passed else trial.output) == example.input
            for example, trial in self.paired(candidate)
        )


def _rekeyed(by_candidate: dict[str, Item], renamed: dict[str, str]) -> dict[str, Item]:
    return {renamed.get(name, name): item for name, item in by_candidate.items()}


async def load_job(store: Reader, run: int, index: int, seq: int, known: JobView | None) -> JobView:
    """The job as it stood after event `seq`. `known` is brought up to date if it can be."""
    if known is None or known.index != index:
        known = JobView(index, await store.task(run, index))
    elif known.seq > seq:
        known = JobView(index, known.task)
    while known.seq < seq:
        page = await store.events(run, job=index, after=known.seq, until=seq, first=PAGE)
        for record in page:
            known.apply(record)
        known.seq = page[-1].seq if len(page) == PAGE else seq
    return known
