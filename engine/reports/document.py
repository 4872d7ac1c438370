"""The JSON document of `run --json`, `resume --json` and `show --json`."""

from engine.events.lifecycle import JobJudged
from engine.state import JobState, RunState
from engine.store.reading import Reader
from engine.values import Json


async def judgements(store: Reader, run: RunState) -> dict[int, JobJudged]:
    records = await store.events(run.id, types=[JobJudged])
    return {r.job: r.event for r in records if r.job is not None and isinstance(r.event, JobJudged)}


async def run_document(store: Reader, run: RunState) -> dict[str, Json]:
    jobs = await store.jobs(run)
    judged = await judgements(store, run)
    return {
        "run": run.name,
        "status": run.status,
        "reason": run.reason,
        "jobs": [_job_document(run, job, judged.get(job.index) if job.verdict else None) for job in jobs],
    }


def _job_document(run: RunState, job: JobState, judged: JobJudged | None) -> dict[str, Json]:
    verdict = job.verdict
    return {
        "task": job.task,
        "method": job.method,
        "group": job.group,
        "status": job.status,
        "reason": verdict.stop_reason if verdict else job.reason,
        "solved": job.solved,
        "fitted": job.fitted,
        "peeked": run.settings.peek,
        "held_out_passed": verdict.held_out_passed if verdict else 0,
        "held_out_total": job.held_out_total,
        "held_out_seen": verdict.held_out_seen if verdict else 0,
        "queries": job.queries,
        "model_calls": job.model_calls,
        "tokens": job.tokens,
        "cost": job.cost,
        "cpu_seconds": round(job.cpu_seconds, 3),
        "programs": judged.programs if judged else [],
        "attempts": judged.attempts if judged else [],
    }
