"""The held-out panel: how each method fares on tests that it never saw, and the latest verdicts."""

import heapq
from collections.abc import Mapping, Sequence

from app.view.charts import meter
from app.view.columns import Column, aligned, titles
from app.view.lines import Line, join, one_line
from app.view.run import TAIL, RunView
from app.view.states import badge, verdict_badge, verdict_sign
from engine.reports.figures import WELL_TESTED, Figures
from engine.state import JobState

ROOM_FOR_BARS, ROOM_FOR_UNSEEN = 50, 70  # columns
FEWEST_VERDICTS = 3  # rows that the table of methods must leave


def latest_verdicts(view: RunView) -> list[JobState]:
    return heapq.nlargest(TAIL, (job for job in view.jobs if job.verdict), lambda job: job.last_event_at)


def verdict_columns(jobs: Sequence[JobState], width: int) -> list[Column[JobState]]:
    def longest(texts: list[str]) -> int:
        return min(32, max(map(len, texts), default=0))

    task, label = longest([job.task for job in jobs]), longest([job.label for job in jobs])
    columns: list[Column[JobState]] = [
        Column("", min(task, 9), lambda job, _: [(one_line(job.task), "")], max(0, task - 9)),
        Column("", min(label, 6), lambda job, _: [(one_line(job.label), "muted")], max(0, label - 6)),
    ]
    if width < ROOM_FOR_BARS:
        return [Column("", 2, lambda job, _: verdict_sign(job)), *columns]
    return [*columns, Column("", 18, lambda job, _: verdict_badge(job), grow=24)]


def tallies(view: RunView, width: int, height: int) -> list[Line]:
    """Of the judged jobs, how many fitted their examples and how many passed: by method, if there is room."""
    methods = view.outcomes
    if height >= len(methods) + FEWEST_VERDICTS + 3:
        return [*_table(methods, width - 1), [], [("latest", "muted")]]
    fitted = sum(figures.fitted for figures in methods.values())
    passed = sum(figures.solved.hits for figures in methods.values())
    scored = any(figures.solved.total for figures in methods.values())
    outcome: Line = [(f"{passed:,} passed", "good" if passed else "")] if scored else badge("unscored")
    return [join([[(f"{fitted:,} fitted", "")], outcome], ", ")]


def _judged(figures: Figures) -> int:
    return figures.jobs - figures.open - sum(figures.unjudged.values())


def _table(methods: Mapping[str, Figures], width: int) -> list[Line]:
    digits = len(str(max((figures.jobs for figures in methods.values()), default=0)))
    tested = width >= ROOM_FOR_UNSEEN and any(each.well_tested is not None for each in methods.values())
    bars = width >= ROOM_FOR_BARS
    size = max(3, min(20, (width - 42 - 4 * digits - 12 * tested) // 2))

    def share(part: int, figures: Figures, tone: str) -> Line:
        whole = _judged(figures)
        bar = [*meter(part, whole, size, tone), (" ", "")] if bars else []
        return [*bar, (f"{part:>{digits}}", ""), (f"/{whole}", "muted")]

    heads = ("fitted examples", "passed held-out") if bars else ("fitted", "passed")
    rows = [titles("method", *heads, "overfit", f"≥{WELL_TESTED} unseen")]
    for method, figures in methods.items():
        rows.append(
            [
                [(one_line(method), "")],
                share(figures.fitted, figures, "primary"),
                share(figures.solved.hits, figures, "good") if figures.solved.total else badge("unscored"),
                badge("overfitted", str(figures.overfitted)) if figures.overfitted else [],
                [] if figures.well_tested is None else [(str(figures.well_tested), "")],
            ]
        )
    return aligned([row[: 3 + bars + tested] for row in rows], width, right=(3, 4))
