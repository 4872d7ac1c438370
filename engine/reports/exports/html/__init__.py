"""One page that needs no network and no other file."""

from engine.reports import findings, wording
from engine.reports.comparison import compare
from engine.reports.exports.html import charts
from engine.reports.exports.html.tasks import task_view
from engine.reports.exports.source import Source, Write
from engine.reports.exports.templating import template
from engine.reports.figures import figures, group_name, split
from engine.reports.record import run_record
from engine.reports.tables import tables


async def write_html(source: Source, write: Write) -> None:
    comparison = compare([(source.run, source.jobs)])
    by_task = split(source.jobs, lambda job: job.task)
    shared = {"words": wording, "charts": charts, "group_name": group_name, "run": source.run}
    write(
        template("report.html").render(
            shared,
            comparison=comparison,
            total=figures(source.jobs),
            task_count=len(by_task),
            outcomes=sorted({wording.outcome(job) for job in source.jobs}),
            findings=findings,
            tables=tables(comparison),
            record=await run_record(source.store, source.run),
        )
    )
    # Task by task, so that memory does not grow with the run.
    for jobs in by_task.values():
        write(template("task.html").render(shared, task=await task_view(source, jobs)))
    write(template("end.html").render())
