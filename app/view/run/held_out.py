"""The held-out panel: how each method fares on tests that it never saw, and the latest verdicts."""

import heapq
from collections.abc import Sequence

from app.view.drawing.charts import meter
from app.view.drawing.columns import Column, aligned, titles
from app.view.drawing.lines import Line, first_that_fits, join, one_line
from app.view.names import arm_line, name_widths, short_names
from app.view.run.state import RunView
from app.view.run.tally import Tally
from app.view.states import badge, verdict_badge, verdict_sign
from engine.reports.figures import WELL_TESTED
from engine.state import JobState

LATEST = 50
ROOM_FOR_BARS, ROOM_FOR_UNSEEN = 50, 70  # columns
FEWEST_VERDICTS = 3  # rows that the table of methods must leave


def latest_verdicts(view: RunView) -> list[JobState]:
    return heapq.nlargest(LATEST, (job for job in view.jobs if job.verdict), lambda job: job.last_event_at)


def verdict_columns(view: RunView, jobs: Sequence[JobState], width: int) -> list[Column[JobState]]:
    names = short_names(view.tallies)

    def name(job: JobState) -> str:
        return names[view.arm_of[job.index]] + f" #{job.repeat}" * (job.repeats > 1)

    task, more_task = name_widths(job.task for job in jobs)
    label, more_label = name_widths(map(name, jobs))
    columns: list[Column[JobState]] = [
        Column("", task, lambda job, _: [(one_line(job.task), "")], more_task),
        Column("", label, lambda job, size: arm_line(name(job), size, "muted"), more_label),
    ]
    if width < ROOM_FOR_BARS:
        return [Column("", 2, lambda job, _: verdict_sign(job)), *columns]
    return [*columns, Column("", 18, lambda job, size: verdict_badge(job, width=size), grow=24)]


def tallies(view: RunView, width: int, height: int) -> list[Line]:
    """Of the judged jobs, how many fitted their examples and how many passed: by method, if there is room."""
    if height >= len(view.tallies) + FEWEST_VERDICTS + 3:
        return [*_table(view, width - 1), [], [("latest", "muted")]]
    total = view.total
    if not total.judged:  # every verdict so far was reached with help, which no figure counts
        return []
    passed: Line = [(f"{total.solved:,} passed", "good" if total.solved else "")]
    alone: Line = [(" alone", "muted")] if total.assisted else []
    counts = [[(f"{total.fitted:,} fitted", "")], [*passed, *alone] if total.scored else badge("unscored")]
    return [first_that_fits([join(counts, ", "), counts[1]], width)]


def _table(view: RunView, width: int) -> list[Line]:
    digits = len(str(max((tally.jobs for tally in view.tallies.values()), default=0)))
    tested = width >= ROOM_FOR_UNSEEN and view.has_functions and not view.run.settings.peek
    bars = width >= ROOM_FOR_BARS
    size = max(3, min(20, (width - 42 - 4 * digits - 12 * tested) // 2))

    def share(part: int, tally: Tally, tone: str) -> Line:
        bar = [*meter(part, tally.judged, size, tone), (" ", "")] if bars else []
        return [*bar, (f"{part:>{digits}}", ""), (f"/{tally.judged}", "muted")]

    heads = ("fitted examples", "passed held-out") if bars else ("fitted", "passed")
    rows = [titles("alone" if view.total.assisted else "method", *heads, "overfit", f"≥{WELL_TESTED} unseen")]
    names, room = short_names(view.tallies), max(6, width - 17 - 2 * size * bars - 9 * bars - 12 * tested)
    for method, tally in view.tallies.items():
        rows.append(
            [
                arm_line(names[method], room),
                share(tally.fitted, tally, "primary"),
                share(tally.solved, tally, "good") if tally.scored else badge("unscored"),
                badge("overfitted", str(tally.overfitted)) if tally.overfitted else [],
                [(str(tally.well_tested), "")] if tally.well_tested else [],
            ]
        )
    return aligned([row[: 3 + bars + tested] for row in rows], width, right=(3, 4))
