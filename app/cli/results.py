"""The commands that read results: list, show, compare and export. Each returns its exit code."""

import json
import sys
from collections.abc import Sequence
from difflib import get_close_matches
from pathlib import Path

from app.cli import sections
from app.cli.layout import aligned, print_sections, table_lines
from app.database import command_for
from app.view.run.summary import closing, worth_opening
from engine.errors import UserError
from engine.reports import tables
from engine.reports import wording as words
from engine.reports.comparison import compare as compare_runs
from engine.reports.comparison import load_comparison
from engine.reports.document import comparison_document, judgements, listing_document, run_document
from engine.reports.exports import export_run
from engine.reports.figures import Figures, figures
from engine.reports.record import run_record
from engine.state import JobState, RunState
from engine.store.store import Store
from engine.values import Json

FEW_JOBS = 4  # up to here, a run is told job by job, with its programs
MOST_JOBS_LISTED = 60


async def list_runs(store: Store, as_json: bool) -> int:
    runs = [(each.run, figures(await store.jobs(each.run))) for each in await store.listings()]
    if as_json:
        return _print_json([listing_document(run, total) for run, total in runs])
    if not runs:
        print_sections([[f"There are no runs in {store.path}. For a free one: rulehunt demo"]])
        return 0
    columns = ("run", "status", "created", "model", "jobs solved", "on ≥10 unseen", "cost", "no score")
    listed = tables.table("", columns, [_listing_row(run, total) for run, total in runs])
    print_sections([aligned([listed.columns, *listed.rows], indent="")])
    return 0


async def show(store: Store, name: str, task: str | None, as_json: bool) -> int:
    run = await store.run_named(name)
    jobs = await store.jobs(run)
    if task is not None:
        jobs = _jobs_of_task(run, jobs, task)
    if as_json:
        return _print_json(await run_document(store, run, task))
    if task is not None:
        print_sections(await _details(store, run, jobs))
        return 0
    comparison = compare_runs([(run, jobs)])
    print_sections(
        [
            sections.heading(run, jobs) + sections.caveats(comparison),
            *map(table_lines, tables.tables(comparison)),
            *sections.paired_tests(comparison, most_in_full=3),
            *(
                await _details(store, run, jobs, 1)
                if len(jobs) <= FEW_JOBS
                else [_job_list(store, run, jobs)]
            ),
            sections.failures(jobs, command_for(store.path, "resume", run.name)),
            sections.record(await run_record(store, run)),
        ]
    )
    return 0


async def compare(store: Store, names: list[str], as_json: bool) -> int:
    comparison = await load_comparison(store, names)
    if as_json:
        return _print_json(await comparison_document(store, comparison))
    print_sections(
        [
            sections.runs_table(comparison),
            sections.caveats(comparison),
            *map(table_lines, [*tables.tables(comparison), tables.solved_against_spend(comparison)]),
            *sections.paired_tests(comparison, most_in_full=10),
        ]
    )
    return 0


async def export(store: Store, name: str, format: str, out: Path | str | None, method: str | None) -> int:
    exported = await export_run(store, await store.run_named(name), format, out, method)
    for note in exported.notes:
        print(f"! {words.one_line(note, 2000)}", file=sys.stderr)
    if exported.summary:
        print_sections([[exported.summary]])
    return 0


async def print_summary(store: Store, run: RunState) -> int:
    """The last words of a headless run."""
    jobs = await store.jobs(run)
    comparison = compare_runs([(run, jobs)])
    if len(jobs) <= FEW_JOBS:
        # Programs can be long, so the verdicts of several are told again where the eye lands.
        recap = sections.job_table(jobs) if len(jobs) > 1 else []
        body = [*await _details(store, run, jobs, 1), recap]
        body += [
            table_lines(build(comparison)) for build in (tables.over_repeats, tables.rungs, tables.spending)
        ]
        body += sections.paired_tests(comparison, most_in_full=1) if run.settings.vary else []
    else:
        body = [
            *map(table_lines, tables.tables(comparison)),
            *sections.paired_tests(comparison, most_in_full=1),
        ]
    print_sections(
        [
            sections.heading(run, jobs) + sections.caveats(comparison),
            *body,
            sections.failures(jobs, command_for(store.path, "resume", run.name)),
            [f"More: {command_for(store.path, 'show', run.name)} [TASK]"],
        ]
    )
    return 0


async def print_tour(store: Store, run: RunState) -> None:
    """The last words of the demo: what came of it, and what to open next."""
    jobs = await store.jobs(run)
    show = command_for(store.path, "show", run.name)
    solved = [job for job in jobs if job.solved]
    offers = [(f"{show} {job.task}", "a rule that it found") for job in solved[:1]]
    offers += [
        (f"{show} {job.task}", f"what stopped {job.method}: {words.outcome(job)}")
        for job in worth_opening(jobs)[:1]
    ]
    offers += [
        (command_for(store.path), "the dashboard, to mend a program"),
        ("rulehunt run FILE.csv", "a hunt of your own"),
    ]
    print_sections([["", f"In short: {closing(jobs)} Next:", *aligned(offers)]])


async def _details(
    store: Store, run: RunState, jobs: Sequence[JobState], most_programs: int | None = None
) -> list[list[str]]:
    judged = await judgements(store, run)
    return [
        sections.job_details(job, judged.get(job.index) if job.verdict else None, most_programs)
        for job in jobs
    ]


def _job_list(store: Store, run: RunState, jobs: Sequence[JobState]) -> list[str]:
    show_task = f"{command_for(store.path, 'show', run.name)} TASK"
    if len(jobs) <= MOST_JOBS_LISTED:
        return [*sections.job_table(jobs), f"  For a task's programs: {show_task}"]
    return [
        "Jobs",
        f"  One task: {show_task}",
        f"  All {len(jobs):,}: {command_for(store.path, 'export', run.name)} --format csv --out -",
    ]


def _jobs_of_task(run: RunState, jobs: Sequence[JobState], task: str) -> list[JobState]:
    if chosen := [job for job in jobs if job.task == task]:
        return chosen
    near = get_close_matches(task, {job.task for job in jobs}, 1)
    raise UserError(
        f"the run {run.name!r} has no task {task!r}" + (f"; did you mean {near[0]!r}?" if near else "")
    )


def _listing_row(run: RunState, total: Figures) -> tuple[str, ...]:
    return (
        run.name,
        run.status,
        words.moment(run.created_at),
        run.settings.models,
        words.rate(total.solved) + (" peeked" if run.settings.peek else ""),
        "" if total.well_tested is None else str(total.well_tested),
        words.cost(total.spend.cost),
        tables.exceptions(total),
    )


def _print_json(document: Json) -> int:
    print(json.dumps(document, allow_nan=False))
    return 0
