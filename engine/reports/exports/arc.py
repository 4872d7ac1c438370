"""ARC answers, for Kaggle and for the scorer of arcprize/arc-agi-benchmarking."""

import json

from engine.events.calls import ModelCalled
from engine.reports.exports.names import distinct, file_name
from engine.reports.exports.source import AddFile, Source, Write
from engine.reports.record import timestamp
from engine.reports.wording import count
from engine.scoring import ATTEMPTS
from engine.state import JobState, job_settings
from engine.values import Grid, Json

FILLER = [[0, 0], [0, 0]]  # Kaggle demands both attempts for every test input
# The scorer demands a number. It reads this as one, and then reports the total as nan and not as too low.
UNKNOWN_COST = "NaN"


async def write_kaggle(source: Source, write: Write) -> None:
    # The first method and not the best, since choosing by the verdicts would be a peek.
    first, *others = dict.fromkeys(job.label for job in source.jobs)
    if others:
        source.notes.append(
            f"A submission holds one method's answers, and these are those of {first}. "
            f"For others, give --method: {', '.join(others)}."
        )
    submission = {}
    unanswered = 0
    for job in (job for job in source.jobs if job.label == first):
        attempts = await _attempts(source, job)
        unanswered += sum(not grids for grids in attempts)
        submission[job.task] = [_numbered(grids, grids[0] if grids else FILLER) for grids in attempts]
    write(json.dumps(submission) + "\n")
    if any(job.suite == "arc2/eval" for job in source.jobs):
        source.notes.append(
            "Kaggle's 2025 files give five tasks of arc2/eval one test input more than the suite has. "
            "To answer those too, run Kaggle's own arc-agi_evaluation_challenges.json."
        )
    if unanswered:
        source.notes.append(f"A filler grid stands in for {count(unanswered, 'test input')} with no answer.")


async def write_benchmarking(source: Source, add: AddFile) -> None:
    """Every task gets a file, answered or not, because the scorer divides by the number of files."""
    names = distinct((job.task for job in source.jobs), file_name, reserved=["results"])
    for folder, jobs in source.folders().items():
        for job in jobs:
            add(f"{folder}{names[job.task]}.json", json.dumps(await _pairs(source, job)) + "\n")
    if renamed := [f"{task!r} is {name}.json" for task, name in names.items() if task != name]:
        source.notes.append(
            f"The scorer matches files by name, and these had to change: {', '.join(renamed)}."
        )


async def _attempts(source: Source, job: JobState) -> list[list[Grid]]:
    judged = await source.judgement(job)
    return [list(grids) for grids in judged.attempts] if judged else [[] for _ in range(job.held_out_total)]


def _numbered(attempts: list[Json], missing: Json) -> dict[str, Json]:
    return {f"attempt_{n + 1}": attempts[n] if n < len(attempts) else missing for n in range(ATTEMPTS)}


async def _pairs(source: Source, job: JobState) -> list[Json]:
    """The scorer adds up all attempts, so the job's spend is put on the first and on no other."""
    calls = await source.events(job, ModelCalled) if job.model_calls else []
    calls = [call for call in calls if not call.reused]
    end = job.last_event_at or source.run.created_at
    spend = _spend(end, job.seconds, calls, job.cost)
    pairs = []
    for index, grids in enumerate(await _attempts(source, job)):
        attempts = []
        for grid in grids or [[]]:  # an empty answer is the format's way to say that there is none
            attempts.append({"answer": grid, "metadata": _metadata(source, job, index, grid) | spend})
            spend = _spend(end, 0.0, [], 0.0)
        pairs.append(_numbered(attempts, None))
    return pairs


def _metadata(source: Source, job: JobState, index: int, grid: Grid) -> dict[str, Json]:
    run = source.run
    content = json.dumps(grid) if grid else f"no answer ({job.status})"
    return {
        "model": job_settings(run.settings, job).model,
        "provider": "rulehunt",
        "task_id": job.task,
        "pair_index": index,
        "test_id": run.name + (" (peeked)" if run.settings.peek else ""),
        "choices": [{"index": 0, "message": {"role": "assistant", "content": content}}],
        "kwargs": {
            "method": job.method,
            "variant": job.variant,
            "repeat": job.repeat,
            "status": job.status,
            "peeked": run.settings.peek,
            "seed": run.settings.seed,
        },
    }


def _spend(end: float, seconds: float, calls: list[ModelCalled], cost: float | None) -> dict[str, Json]:
    prompt = sum(call.input_tokens for call in calls)
    completion = sum(call.output_tokens for call in calls)
    share = 0.0 if cost == 0 else UNKNOWN_COST  # only a call's whole cost is recorded
    return {
        "start_timestamp": timestamp(end - seconds, "milliseconds"),
        "end_timestamp": timestamp(end, "milliseconds"),
        "usage": {
            "prompt_tokens": prompt,
            "completion_tokens": completion,
            "total_tokens": prompt + completion,
            "completion_tokens_details": {
                "reasoning_tokens": sum(call.reasoning_tokens for call in calls),
                "accepted_prediction_tokens": 0,
                "rejected_prediction_tokens": 0,
            },
        },
        "cost": {
            "prompt_cost": share,
            "completion_cost": share,
            "total_cost": UNKNOWN_COST if cost is None else cost,
        },
    }
