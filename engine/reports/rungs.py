"""What each rung of --escalate solved and cost."""

from collections.abc import Sequence
from dataclasses import dataclass

from engine.settings import Settings
from engine.settings.variants import rungs
from engine.state import JobState, Spent


@dataclass(frozen=True)
class Rung:
    model: str
    tried: int  # jobs that reached it
    answered: int  # jobs that were judged on its answer
    solved: int
    model_calls: int
    tokens: int
    cost: float | None


def by_rung(settings: Settings, jobs: Sequence[JobState]) -> list[Rung]:
    """Of one method and variant. Nothing without --escalate."""
    ladder = rungs(settings, jobs[0].variant) if settings.escalate else []
    return [_rung(each.model, place, jobs) for place, each in enumerate(ladder)]


def _rung(model: str, place: int, jobs: Sequence[JobState]) -> Rung:
    tried = [job for job in jobs if job.rung >= place and job.last_event_at]
    answered = [job for job in tried if job.verdict and place == _answering(job)]
    spans = [(Spent(), *job.left_rungs, job.spent)[place : place + 2] for job in tried]
    priced = all(after.unpriced_calls == before.unpriced_calls for before, after in spans)
    return Rung(
        model=model,
        tried=len(tried),
        answered=len(answered),
        solved=sum(job.solved is True for job in answered),
        model_calls=sum(after.model_calls - before.model_calls for before, after in spans),
        tokens=sum(after.tokens - before.tokens for before, after in spans),
        cost=sum((after.priced_cost - before.priced_cost for before, after in spans), 0.0)
        if priced
        else None,
    )


def _answering(job: JobState) -> int:
    return job.rung if job.earlier_rung is None else job.earlier_rung
