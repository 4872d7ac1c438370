"""The list of a run's jobs: its columns, their orders, and the filter."""

import re
from collections.abc import Sequence
from functools import partial

from app.view.drawing.columns import Column
from app.view.drawing.lines import Line, join, one_line
from app.view.filtering import filtered
from app.view.names import name_widths
from app.view.run.scores import best_score, trend
from app.view.run.state import RunView
from app.view.states import ASSISTED, badge, job_state, outcome_rank, verdict_badge
from engine.reports import wording as words
from engine.state import FAILED, JobState


def state_of(view: RunView, job: JobState) -> str:
    waiting = view.waiting.get(job.index)
    return job_state(job, view.run, waiting.doing if waiting else "")


def matching(view: RunView, query: str) -> Sequence[JobState]:
    """A word matches the start of a state or method, or any part of a name."""

    def has(job: JobState, term: str) -> bool:
        flags = {
            "failed": job.status in FAILED,
            "fitted": job.fitted,
            "retried": job.retries > 0,
            "assisted": job.assisted,
        }
        labels = [*job.label.lower().split(), state_of(view, job), words.outcome(job)]
        labels += [flag for flag, holds in flags.items() if holds]
        name = f"{job.task} {job.suite} {job.group}".lower()
        return term in name or any(label.startswith(term) for label in labels)

    return filtered(view.jobs, query, has)


def job_columns(view: RunView) -> list[Column[JobState]]:
    jobs = view.jobs
    task, more_task = name_widths((job.task for job in jobs), len("▴task"))
    repeat = " #10" if any(job.repeats > 1 for job in jobs) else ""
    label, more_label = name_widths((arm + repeat for arm in view.tallies), len("▴method"))
    rounds = max((len(job.curve) for job in jobs), default=0)
    tests = len(str(max(map(_tests, jobs), default=1)))
    ended = all(job.verdict for job in jobs)
    return [
        Column(
            "task", task, lambda job, _: [(one_line(job.task), "")], more_task, order=lambda job: job.task
        ),
        Column(
            "method",
            label,
            lambda job, _: [(one_line(job.label), "")],
            more_label,
            spare=int(view.one_job_each) * 2,
            order=lambda job: job.label,
        ),
        Column(
            "state",
            max(20, 14 + 2 * tests + 9 * view.run.settings.peek),
            partial(_standing, view),
            grow=16 if ended else 60,
            order=outcome_rank,
        ),
        Column("score", 10, trend, max(0, min(rounds, 16) - 5), spare=1, order=_best, descending=True),
        *_spend_columns(view),
    ]


def _standing(view: RunView, job: JobState, width: int) -> Line:
    """A job has a verdict or is waiting for something, never both, so one column does for the two."""
    if job.verdict:
        return verdict_badge(job, width=width)
    state, doing = state_of(view, job), activity(view, job)
    return join([ASSISTED if job.assisted else [], join([badge(state), doing], ": ")], " ")


def activity(view: RunView, job: JobState) -> Line:
    """What it is waiting for, or why it failed."""
    if job.status in FAILED:
        return [(one_line(job.reason), "bad")]
    if job.status == "queued" and (wave := job.wave) and view.live:
        behind = any(each.wave is not None and each.wave < wave and each.runnable for each in view.jobs)
        return [("an earlier wave", "muted")] if behind else []
    if job.status != "running" or not (waiting := view.waiting.get(job.index)):
        return []
    line: Line = [
        (one_line(re.sub(r" x(\d)", r" ×\1", waiting.doing).replace("retry", "next try")), ""),
        (f" {words.duration(max(0, view.now - waiting.since))}", "muted"),
    ]
    return [*line, (f", {words.count(job.retries, 'retry', 'retries')}", "warn")] if job.retries else line


def _spend_columns(view: RunView) -> list[Column[JobState]]:
    def column(title: str, width: int, spare: int, figure: str) -> Column[JobState]:
        say = {"cost": words.cost, "seconds": words.duration}.get(figure, words.tokens)

        def cell(job: JobState, _: int) -> Line:
            return [] if (value := getattr(job, figure)) == 0 else [(say(value), "muted")]

        return Column(title, width, cell, 0, spare, "right", lambda job: getattr(job, figure) or 0, True)

    columns = [column("queries", 8, 6, "queries")] if view.queries else []
    if view.uses_model:
        columns += [column("tokens", 7, 5, "tokens"), column("cost", 8, 4, "cost")]
    return [*columns, column("time", 7, 7, "seconds")]


def _tests(job: JobState) -> int:
    return job.verdict.tests[1] if job.verdict and job.verdict.tests else job.held_out_total


def _best(job: JobState) -> float:
    best = best_score(job)
    return -1.0 if best is None else best
