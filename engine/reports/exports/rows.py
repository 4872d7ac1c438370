"""The formats of one line for each thing: a CSV row for each job, a JSON line for each event."""

import csv
import io
import json

from engine.reports.document import job_document
from engine.reports.exports.source import Source, Write
from engine.reports.wording import one_line
from engine.values import Json

# Scripts may read these by position, so later columns go after them.
_FIRST_COLUMNS = (
    *("run", "task", "method", "suite", "group", "status", "reason", "solved", "fitted", "peeked"),
    *("held_out_passed", "held_out_total", "held_out_seen", "evidence", "warnings", "queries"),
    *("model_calls", "tokens", "cost", "incomplete_replies", "failed_tokens", "failed_cost"),
    *("seconds", "cpu_seconds", "model", "seed", "run_status"),
)


async def write_csv(source: Source, write: Write) -> None:
    run = source.run
    whole_run = {"seed": run.settings.seed, "run_status": run.status}
    rows = [
        {"run": run.name, **job_document(run, job), "variant": job.varied, **whole_run} for job in source.jobs
    ]
    text = io.StringIO()
    # All text is quoted, so that a spreadsheet that splits at semicolons cannot make a formula of a part.
    writer = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC)
    columns = list(dict.fromkeys([*_FIRST_COLUMNS, *rows[0]]))
    writer.writerow(columns)
    writer.writerows([_cell(row[column]) for column in columns] for row in rows)
    write(text.getvalue())


async def write_trace(source: Source, write: Write) -> None:
    jobs = {job.index: job for job in source.jobs}
    async for record in source.store.trace(source.run.id):
        job = None if record.job is None else jobs.get(record.job)
        if job is None and record.job is not None:
            continue
        line = {
            "seq": record.seq,
            "at": record.at,
            "run": source.run.name,
            "peeked": source.run.settings.peek,
            "task": job and job.task,
            "method": job and job.method,
            "variant": job and job.variant,
            "repeat": job and job.repeat,
            "attempt": job and record.attempt,
            "type": type(record.event).__name__,
            "event": record.event.model_dump(mode="json"),
        }
        write(json.dumps(line) + "\n")


def _cell(value: Json) -> Json:
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, tuple):
        value = "; ".join(value)
    if not isinstance(value, str):
        return value
    text = one_line(value, 2000)
    return f"'{text}" if text.startswith(tuple("=+-@＝＋－＠")) else text
