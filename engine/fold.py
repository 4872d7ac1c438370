"""How each event changes the state of its job or run. The functions are pure."""

from typing import Any

from engine.events import Event, Record
from engine.events.calls import CallFailed, ModelCalled
from engine.events.lifecycle import (
    AttemptStarted,
    Commanded,
    EngineStarted,
    Escalated,
    JobFailed,
    JobJudged,
    JobStarted,
    JobSuspended,
    RunCreated,
    RunStopped,
    SandboxOpened,
    SettingsChanged,
    Steered,
)
from engine.events.progress import (
    COUNTEREXAMPLE,
    BoxTested,
    CandidateScored,
    Computed,
    Decided,
    GenerationScored,
    OracleQueried,
)
from engine.settings import Settings
from engine.state import FAILED, OPEN, JobState, Reused, RunState, is_makeshift


def fold_job(job: JobState, record: Record) -> JobState:
    changes = _job_changes(job, record.event)
    # Orders come from outside, perhaps long after the engine died, so they do not count as time worked.
    if not isinstance(record.event, Commanded | Steered | JobSuspended):
        if job.status == "running":
            changes["seconds"] = job.seconds + max(0.0, record.at - job.last_event_at)
        changes["last_event_at"] = record.at
    return job.model_copy(update=changes)


def _job_changes(job: JobState, event: Event) -> dict[str, Any]:
    match event:
        case Computed():
            return {"cpu_seconds": job.cpu_seconds + event.cpu_seconds}
        case CandidateScored():
            return {"candidates": job.candidates + 1}
        case GenerationScored():
            return {
                "curve": (*job.curve, (round(event.best, 4), round(event.mean, 4))),
                "fitted": event.fitted,
            }
        case OracleQueried() if event.source != COUNTEREXAMPLE:
            return {"queries": job.queries + 1}
        case BoxTested():
            return {"test_queries": job.test_queries + event.queries}
        case Decided(streak=int()):
            return {"streak": event.streak}
        case ModelCalled(reused=True):
            return {"reused": _with_reused(job.reused, event)}
        case ModelCalled():
            return _charge(job, event)
        case CallFailed():
            return {
                "retries": job.retries + 1,
                "reason": event.reason,
                "failed_tokens": job.failed_tokens + event.tokens,
                "failed_cost": job.failed_cost + (event.cost or 0.0),
            }
        case Commanded():
            return _obey(job, event)
        case Steered():
            return _take_help(job, event)
        case JobJudged() | JobFailed() if job.help_waits and job.status in OPEN:
            return {"status": "queued"}  # the help came in as the job ended
        case JobStarted() if job.status in OPEN:
            return {"status": "running", "baseline": event.baseline, "reason": ""}
        case JobSuspended() if job.status in OPEN:
            return {"status": "paused"}
        case Escalated():
            return {**_start_over(job, event), "left_rungs": (*job.left_rungs, job.spent)}
        case AttemptStarted():
            return _start_over(job, event)
        case JobFailed() if job.status in OPEN:
            return {
                "status": event.status,
                "reason": event.reason,
                "held": False,
                "start_afresh": event.start_afresh,
            }
        case JobJudged(verdict=verdict):
            return {
                "status": "finished",
                "verdict": verdict,
                "earlier_rung": event.earlier_rung,
                "fitted": verdict.fitted,
                "held": False,
                "reason": "",
            }
    return {}


def _charge(job: JobState, call: ModelCalled) -> dict[str, Any]:
    return {
        "model_calls": job.model_calls + 1,
        "incomplete_replies": job.incomplete_replies + (call.outcome != "complete"),
        "input_tokens": job.input_tokens + call.input_tokens,
        "output_tokens": job.output_tokens + call.output_tokens,
        "cached_tokens": job.cached_tokens + call.cached_tokens,
        "reasoning_tokens": job.reasoning_tokens + call.reasoning_tokens,
        "priced_cost": job.priced_cost + (call.cost or 0.0),
        "unpriced_calls": job.unpriced_calls + (call.cost is None),
    }


def _with_reused(reused: Reused, call: ModelCalled) -> Reused:
    return Reused(
        calls=reused.calls + 1,
        tokens=reused.tokens + call.input_tokens + call.output_tokens,
        cost=None if reused.cost is None or call.cost is None else reused.cost + call.cost,
    )


def _obey(job: JobState, order: Commanded) -> dict[str, Any]:
    if order.action == "resume" and job.status in OPEN | FAILED:
        return {"held": False, "status": "running" if job.status == "running" else "queued"}
    if order.action == "pause" and job.status in OPEN:
        return {"held": True, "status": "running" if job.status == "running" else "paused"}
    if order.action == "cancel" and job.status in OPEN:
        return {"held": False, "status": "cancelled"}
    return {}


def _take_help(job: JobState, event: Steered) -> dict[str, Any]:
    return {
        "status": "running" if job.status == "running" else "queued",
        "held": False,
        "verdict": None,
        "assisted": True,
        "unassisted": job.unassisted if job.assisted else job.verdict,
        "help_waits": job.last_event_at > 0,  # a job that has not begun has no attempt to leave
        "changes": job.changes | event.changes,
    }


def _start_over(job: JobState, event: AttemptStarted) -> dict[str, Any]:
    attempt = job.attempt + 1
    return {
        "attempt": attempt,
        "continues": job.continues + 1 if event.continues else 0,
        "replays_from": job.replays_from if event.replays else attempt,
        "start_afresh": False,
        "recalls_before": attempt if event.recalls else job.recalls_before,
        "help_waits": job.help_waits and not event.recalls,
        "reason": event.reason,
        "curve": (),
        "fitted": False,
        "streak": None,
        "candidates": 0,
    }


def fold_run(run: RunState, record: Record) -> RunState:
    """Apply an event that belongs to no job."""
    changes: dict[str, Any] = {}
    match record.event:
        case RunCreated() as event:
            changes = {**dict(event), "created_at": record.at}
        case SettingsChanged(changes=changed, model_was_used=used):
            changes = {"settings": Settings.model_validate({**run.settings.model_dump(), **changed})}
            if used and "model" in changed:
                changes["earlier_models"] = (*run.earlier_models, run.settings.model)
        case EngineStarted():
            changes = {"status": "running", "reason": "", "order": None}
        case SandboxOpened(info=info):
            changes = {
                "sandbox": info,
                "sandbox_kinds": tuple(dict.fromkeys((*run.sandbox_kinds, info.kind))),
            }
            if run.modules is None and not is_makeshift(info, run.settings):
                changes["modules"] = info.modules
        case Commanded(action="pause", reason=reason) if run.status == "running" and run.order is None:
            changes = {"status": "pausing", "order": "pause", "reason": reason}
        case Commanded(action="resume") if run.order == "pause" and run.status == "pausing":
            changes = {"status": "running", "order": None, "reason": ""}
        case Commanded(action="cancel"):
            changes = {"order": "cancel"}
        case RunStopped(status=status, reason=reason):
            changes = {"status": status, "reason": reason}
    return run.model_copy(update=changes)
