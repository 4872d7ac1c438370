"""A run in the layout of the IO2Code reconstruction system."""

import json
from collections.abc import Sequence
from dataclasses import asdict

from engine.events.lifecycle import JobJudged
from engine.events.progress import Decided, OracleQueried
from engine.reports.document import figures_document, job_document
from engine.reports.exports.names import distinct, file_name
from engine.reports.exports.source import AddFile, Source
from engine.reports.figures import by_group, figures, held_out_passed
from engine.reports.findings import run_caveats
from engine.reports.record import run_record
from engine.state import JobState, job_settings
from engine.tasks.task import Task
from engine.values import Json

MOST_FAILURES = 5
SUMMARY = "summary.json"


async def write_io2code(source: Source, add: AddFile) -> None:
    names = distinct((job.task for job in source.jobs), file_name, reserved=[SUMMARY])
    for folder, jobs in source.folders().items():
        for job in jobs:
            queries = [_query(query) for query in await source.events(job, OracleQueried)]
            add(f"{folder}{names[job.task]}/result.json", _text(await _result(source, job)))
            add(f"{folder}{names[job.task]}/oracle_queries.json", _text(queries))
        add(folder + SUMMARY, _text(await _summary(source, jobs, names)))


def _outline(source: Source, job: JobState) -> dict[str, Json]:
    """Our own keys, with the two that the source spells differently in its spelling."""
    return job_document(source.run, job) | {
        "mode": job.method,
        "status": "completed" if job.status == "finished" else job.status,
        "held_out_passed": f"{held_out_passed(job)}/{job.held_out_total}",
    }


async def _result(source: Source, job: JobState) -> dict[str, Json]:
    judged, settings = await source.judgement(job), job_settings(source.run.settings, job)
    return _outline(source, job) | {
        "protocol": settings.disciplines._asdict(),
        "max_steps": settings.max_steps,
        "workflow": await _workflow(source, job, judged) if judged else None,
        "held_out_failures": _failures(await source.task(job), judged) if judged else [],
        "candidate": judged.programs[0] if judged and judged.programs else None,
    }


async def _workflow(source: Source, job: JobState, judged: JobJudged) -> dict[str, Json]:
    records = await source.store.events(source.run.id, job=job.index, types=[Decided])
    decisions = [record.event.model_dump(mode="json") for record in records if record.attempt == job.attempt]
    return {"stop_reason": judged.verdict.stop_reason, "decisions": decisions}


def _failures(task: Task, judged: JobJudged) -> list[Json]:
    tests = zip(task.held_out_inputs, task.held_out_outputs or (), judged.attempts, judged.passed)
    return [
        {"input": given, "expected": expected, **({"actual": tries[0]} if tries else {"error": "no answer"})}
        for given, expected, tries, passed in tests
        if not passed
    ][:MOST_FAILURES]


def _query(query: OracleQueried) -> dict[str, Json]:
    answer = {"error": query.failure} if query.failure else {"output": query.output}
    return {"input": query.input, **answer, "source": query.source}


async def _summary(source: Source, jobs: Sequence[JobState], names: dict[str, str]) -> dict[str, Json]:
    run, total = source.run, figures(jobs)
    return {
        "run": run.name,
        "status": run.status,
        "peeked": run.settings.peek,
        "model": ", ".join(dict.fromkeys(job_settings(run.settings, job).model for job in jobs)),
        "caveats": run_caveats(run, total),
        "total": len(jobs),
        **figures_document(total),
        "groups": {group: figures_document(part) for group, part in by_group(jobs).items()},
        "record": asdict(await run_record(source.store, run)),
        "results": [_outline(source, job) | {"folder": names[job.task]} for job in jobs],
    }


def _text(document: Json) -> str:
    return json.dumps(document, indent=2) + "\n"
