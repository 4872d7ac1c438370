"""The table of a run's jobs: its columns, their orders, and the filter."""

from collections.abc import Sequence

from app.view.charts import fitness, sparkline
from app.view.columns import Column
from app.view.curves import best_score
from app.view.lines import Line, one_line
from app.view.run import RunView
from app.view.states import badge, fitted_badge, job_state, verdict_badge
from engine.reports import wording as words
from engine.state import FAILED, JobState

_STATES = (
    "crashed",
    "infrastructure_error",
    "skipped",
    "running",
    "paused",
    "queued",
    "finished",
    "cancelled",
)
_OUTCOMES = {"solved": 0, "overfitted": 1, "unsolved": 2, "inconclusive": 3, "unscored": 4}


def state_of(view: RunView, job: JobState) -> str:
    waiting = view.waiting.get(job.index)
    return job_state(job, view.run, waiting.doing if waiting else "")


def matching(view: RunView, query: str) -> Sequence[JobState]:
    """Jobs for which each word of the query begins a state or method, or is part of a name. `!` negates."""
    terms = query.lower().split()
    if not terms:
        return list(view.jobs)

    def has(job: JobState, term: str) -> bool:
        labels = [job.method, state_of(view, job), words.outcome(job)]
        labels += (
            ["failed"] * (job.status in FAILED) + ["fitted"] * job.fitted + ["retried"] * (job.retries > 0)
        )
        name = f"{job.task} {job.suite} {job.group}".lower()
        return term in name or any(label.startswith(term) for label in labels)

    return [
        job
        for job in view.jobs
        if all(term == "!" or has(job, term.removeprefix("!")) != term.startswith("!") for term in terms)
    ]


def job_columns(view: RunView, name_width: int = 14) -> list[Column[JobState]]:
    jobs, run = view.jobs, view.run
    longest = max((len(job.task) for job in jobs), default=4)
    task = max(5, min(longest, name_width))
    tests = len(str(max((job.held_out_total for job in jobs), default=1)))
    generations = max((len(job.curve) for job in jobs), default=0)
    statuses = {run.status, *(job.status for job in jobs)}
    verdict = 14 + 2 * tests + (9 if run.settings.peek else 0)
    columns: list[Column[JobState]] = [
        Column("task", task, lambda job, _: [(one_line(job.task), "")], min(longest, 32) - task, order=_task),
        Column(
            "method",
            max(map(len, ["-method", *view.curves])),
            lambda job, _: [(job.method, "")],
            order=lambda job: job.method,
        ),
        Column(
            "state",
            13 if {"interrupted", "infrastructure_error"} & statuses else 10 + ("cancelled" in statuses),
            lambda job, _: badge(state_of(view, job)),
            order=lambda job: _STATES.index(job.status),
        ),
        Column(
            "best", 10, _score, grow=max(0, min(generations, 16) - 5), spare=2, order=_best, descending=True
        ),
        Column("fitted", 6, lambda job, _: fitted_badge(job), spare=1, order=_fitted, descending=True),
        Column("held-out", verdict, lambda job, _: verdict_badge(job), order=_outcome),
    ]
    if any(job.status not in ("finished", "cancelled") for job in jobs):
        columns.append(Column("waiting for", 20, lambda job, _: activity(view, job), grow=60, spare=3))
    return columns + _spend_columns(view)


def narrow_job_columns(view: RunView) -> list[Column[JobState]]:
    """A job has a verdict or is waiting for something, never both, so one column can do for the two."""
    columns = job_columns(view, name_width=8)
    shared: Column[JobState] = Column(
        "held-out / waiting",
        max(19, columns[5].width),
        lambda job, _: verdict_badge(job) if job.verdict else activity(view, job),
        grow=4,
        order=_outcome,
    )
    return [*columns[:5], shared, *_spend_columns(view)]


def activity(view: RunView, job: JobState) -> Line:
    if job.status in FAILED:
        return [(one_line(job.reason), "bad")]
    if job.status == "queued" and (wave := job.wave) and view.live:
        behind = any(each.wave is not None and each.wave < wave and each.runnable for each in view.jobs)
        return [("an earlier wave", "muted")] if behind else []
    if job.status != "running" or not (waiting := view.waiting.get(job.index)):
        return [("a resume", "muted")] if job.held and job.status == "paused" else []
    line: Line = [
        (one_line(waiting.doing), ""),
        (f" {words.duration(max(0, view.now - waiting.since))}", "muted"),
    ]
    return [*line, (f" ↻{job.retries}", "warn")] if job.retries else line


def _spend_columns(view: RunView) -> list[Column[JobState]]:
    def column(title: str, width: int, spare: int, figure: str) -> Column[JobState]:
        say = {"cost": words.cost, "seconds": words.duration}.get(figure, words.tokens)

        def cell(job: JobState, _: int) -> Line:
            return [] if (value := getattr(job, figure)) == 0 else [(say(value), "muted")]

        return Column(title, width, cell, 0, spare, "right", lambda job: getattr(job, figure) or 0, True)

    columns = [column("queries", 8, 6, "queries")] if view.has_functions else []
    if view.run.settings.uses_model:
        columns += [column("tokens", 7, 5, "tokens"), column("cost", 8, 4, "cost")]
    return [*columns, column("time", 7, 7, "seconds")]


def _score(job: JobState, width: int) -> Line:
    if not job.curve:
        return []
    best = best_score(job)
    tone = "good" if job.fitted else "primary" if best is not None and best > job.baseline + 1e-4 else "dim"
    return [(f"{fitness(best)} ", ""), (sparkline([best for best, _ in job.curve], width - 5), tone)]


def _task(job: JobState) -> str:
    return job.task


def _best(job: JobState) -> float:
    best = best_score(job)
    return -1.0 if best is None else best


def _fitted(job: JobState) -> bool:
    return job.fitted


def _outcome(job: JobState) -> int:
    return _OUTCOMES.get(words.outcome(job), len(_OUTCOMES))
