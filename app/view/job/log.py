"""A job's history, over all its attempts."""

from collections.abc import Iterator

from app.view.drawing.charts import score
from app.view.drawing.lines import Line, join, one_line, paragraph, wrap
from app.view.drawing.values import input_text
from app.view.job.ledger import ruling
from app.view.job.state import JobView
from app.view.names import candidate_name
from app.view.states import ASSISTED, past_verdict
from engine.events import Event
from engine.events.calls import CallFailed, ModelCalled
from engine.events.lifecycle import (
    AttemptStarted,
    Commanded,
    Escalated,
    JobFailed,
    JobJudged,
    JobStarted,
    JobSuspended,
    Steered,
)
from engine.events.progress import Decided, GenerationScored
from engine.reports import wording as words
from engine.settings import flag
from engine.state import JobState


def log(job: JobState, view: JobView, width: int) -> list[Line]:
    lines: list[Line] = []
    for before, record in zip([None, *view.records], view.records):
        if record.event == Commanded(action="resume") and (not before or isinstance(before.event, Steered)):
            continue  # it goes without saying, for a job that has just been added or helped
        stamp = f"{words.duration(max(0.0, record.at - view.records[0].at)):>7}  "
        for entry in _entries(job, record.event):
            lines += wrap([(stamp, "muted"), *entry], width, len(stamp))
            stamp = " " * len(stamp)
    return lines or [[("Nothing has happened yet.", "muted")]]


def call_summary(call: ModelCalled) -> Line:
    read, written = words.tokens(call.input_tokens), words.tokens(call.output_tokens)
    tokens = f"{'about ' * call.estimated}{read} tokens in, {written} out"
    cost = "cost unknown" if call.cost is None else words.cost(call.cost)
    outcome: Line = [] if call.outcome == "complete" else [(f"! {words.status(call.outcome)}", "bad")]
    facts = f"{one_line(call.model)}, {tokens}, {cost}, {words.duration(call.seconds)}"
    reused: Line = [("reused: an earlier run paid", "accent")] if call.reused else []
    return join([[(candidate_name(call.path), "key")], outcome, reused, [(facts, "muted")]])


def _entries(job: JobState, event: Event) -> Iterator[Line]:
    match event:
        case JobStarted():
            yield [
                ("started", ""),
                (f"; just returning the input would score {score(event.baseline)}", "muted"),
            ]
        case GenerationScored():
            which = f"round {event.generation}" if event.generation else "starting programs"
            text = f"{which}: best {score(event.best)}, mean {score(event.mean)}"
            yield [(text, ""), (" ✓ fits" * event.fitted, "good")]
        case ModelCalled():
            yield call_summary(event)
        case CallFailed(retry_in=wait):
            then = "no further try" if wait is None else f"retry in {words.duration(wait)}"
            yield [(f"↻ {candidate_name(event.path)}: {one_line(event.reason)}; {then}", "warn")]
        case Decided():
            yield ruling(event)
        case Commanded():
            yield [(f"told to {event.action}", "warn")]
        case JobSuspended():
            yield [("‖ stopped, with nothing in flight", "warn")]
        case Steered():
            yield from _help(event)
        case Escalated():
            yield [(f"↑ {one_line(event.reason)}", "primary")]
        case AttemptStarted(recalls=True):
            yield [(f"a new attempt, from all that the job knows: {one_line(event.reason)}", "")]
        case AttemptStarted():
            yield [(f"↻ started over: {one_line(event.reason)}", "warn")]
        case JobFailed():
            yield from paragraph(f"! {words.status(event.status)}: {event.reason}", "bad")
            yield from paragraph(event.details, "muted") if event.details else ()
        case JobJudged():
            yield [(f"judged: {past_verdict(job, event.verdict)}", "title")]


def _help(event: Steered) -> Iterator[Line]:
    given = [
        f"a hint: {one_line(event.hint, len(event.hint))}" * bool(event.hint),
        "a program" * bool(event.program),
        *(f"an input: {input_text(value)}" for value in event.ask),
        *(one_line(f"{flag(name)} {value}") for name, value in event.changes.items() if value is not None),
    ]
    yield from ([*ASSISTED, (f" a person gave {text}", "keyword")] for text in given if text)
