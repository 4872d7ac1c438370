"""All that a steered job knows, read from the events of its earlier attempts."""

from collections.abc import Sequence
from dataclasses import dataclass

from engine.candidates import Candidate, Proposal, fittest
from engine.events import Record
from engine.events.calls import ModelCalled
from engine.events.lifecycle import JobJudged, Steered
from engine.events.progress import COUNTEREXAMPLE, CandidateScored, OracleQueried
from engine.job import COUNTEREXAMPLES, Knowledge
from engine.methods.shared.help import Help
from engine.model.reading.code import find_program
from engine.puzzle import Example
from engine.state import JobState
from engine.store.reading import Reader
from engine.tasks.task import Task

EARLIER_PROGRAMS = 2


@dataclass(frozen=True)
class Recalled:
    examples: tuple[Example, ...]  # for the method
    knowledge: Knowledge  # those, and whatever else a person has been shown
    help: Help


async def recall(store: Reader, run: int, job: JobState, task: Task, before: int | None = None) -> Recalled:
    """From the attempts `before` one; by default, from all."""
    records = await store.events(
        run, job=job.index, types=[Steered, OracleQueried, CandidateScored, ModelCalled, JobJudged]
    )
    earlier = [record for record in records if before is None or record.attempt < before]
    verdicts = [record.event for record in earlier if isinstance(record.event, JobJudged)]
    knowledge = Knowledge(list(task.puzzle.examples))
    for record in earlier:
        if isinstance(record.event, OracleQueried):
            knowledge.add(record.event)
    # Without an oracle no other tests can be had, so the held-out ones stay tests, and stay from the method.
    shown = [miss for judged in verdicts[::-1] for miss in judged.failures] if task.oracle else []
    pairs = [(miss.input, miss.expected) for miss in shown]
    _add(knowledge, pairs[:COUNTEREXAMPLES])
    examples = tuple(knowledge.examples)
    if task.oracle and verdicts:
        _add(knowledge, [*pairs, *zip(task.held_out_inputs, task.held_out_outputs or ())])
    return Recalled(examples, knowledge, _help(records, earlier, task.puzzle.entry))


def _add(knowledge: Knowledge, pairs: Sequence[tuple[object, object]]) -> None:
    for value, output in pairs:
        knowledge.add(OracleQueried(input=value, output=output, source=COUNTEREXAMPLE))


def _help(records: Sequence[Record], earlier: Sequence[Record], entry: str) -> Help:
    steers = [record for record in records if isinstance(record.event, Steered)]
    given = [record.event for record in steers if isinstance(record.event, Steered)]
    last_verdict = max((record.seq for record in earlier if isinstance(record.event, JobJudged)), default=0)
    untried = [
        event.program for record, event in zip(steers, given) if record.seq > last_verdict and event.program
    ]
    own = Proposal(source=untried[-1], reasoning="Written by a person.") if untried else None
    starts = [*map(_as_start, _best(earlier)), *_unscored(earlier, last_verdict, entry)]
    return Help(
        hints=tuple(dict.fromkeys(event.hint for event in given if event.hint)),
        program=own,
        earlier=tuple(each for each in starts if not own or each.source != own.source),
        ask=tuple(value for event in given for value in event.ask),
    )


def _best(earlier: Sequence[Record]) -> list[Candidate]:
    """Of the latest attempt that has programs: what it submitted, then its fittest."""
    scored = [(r.attempt, r.event.candidate) for r in earlier if isinstance(r.event, CandidateScored)]
    latest = max((attempt for attempt, candidate in scored if candidate.source), default=0)
    programs = [candidate for attempt, candidate in scored if attempt == latest and candidate.source]
    submitted = [
        r.event.programs[:1] for r in earlier if isinstance(r.event, JobJudged) and r.attempt == latest
    ]
    ranked = sorted(fittest(programs), key=lambda each: (each.source,) not in submitted)
    return list({each.source: each for each in ranked}.values())[:EARLIER_PROGRAMS]


def _unscored(earlier: Sequence[Record], after: int, entry: str) -> list[Proposal]:
    """Replies that were in flight when a job was steered have been paid for."""
    scored = {(r.attempt, r.event.candidate.call) for r in earlier if isinstance(r.event, CandidateScored)}
    calls = [(r.attempt, r.event) for r in earlier if isinstance(r.event, ModelCalled) and r.seq > after]
    sources = [
        find_program(call.reply, entry) for attempt, call in calls if (attempt, call.path) not in scored
    ]
    return [Proposal(source=source) for source in dict.fromkeys(sources) if source]


def _as_start(candidate: Candidate) -> Proposal:
    """It is scored anew, and has yet to convince on what is known now."""
    kept = {"source", "reasoning", "recipe", "explanation"}
    return Proposal(**candidate.model_dump(include=kept))
