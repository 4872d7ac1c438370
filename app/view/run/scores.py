"""Whether a search is getting anywhere: one task's scores by round, and the run's solves against spend."""

from bisect import bisect_right
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from app.view.drawing.charts import AXIS, area_chart, is_number, round_chart, score, sparkline
from app.view.drawing.lines import Line, first_that_fits, fit, join, side_by_side, spread, width_of, wrap
from app.view.names import arm_line, short_names
from engine.reports import wording as words
from engine.state import OPEN, JobState

CHART_WIDTH, CHART_HEIGHT = 21, 5  # the least that reads well, with its title and axis
TALLEST = 14
SOLVES_HEIGHT = 6
NO_GAIN = 1e-4  # curves are stored to four places
_LEGEND: Line = [("██", "primary"), (" best  ", "muted"), ("█", "dim"), (" mean", "muted")]
_TO_COME: Line = [("Each method's best program is scored here. At 100% it fits every example.", "muted")]
_BASELINE: Line = [("  ╌ returning the input", "muted")]


@dataclass(frozen=True)
class Solves:
    """What the run had spent on ended jobs when each task was first solved without help."""

    spent: list[float]
    total: float  # running jobs too, so that a search that finds nothing more ends in a plateau
    tasks: int
    say: Callable[[float], str]

    def counts(self, steps: int) -> list[int]:
        caps = [self.total * (step + 1) / steps for step in range(steps - 1)]
        return [*(bisect_right(self.spent, cap) for cap in caps), len(self.spent)]


def solves(jobs: Sequence[JobState]) -> Solves:
    """Against cost, tokens or CPU time: the first that is known. None of them grows during a pause."""
    measure, say = _measure(jobs)
    spent, first = 0.0, dict[str, float]()
    ended = (job for job in jobs if job.status not in OPEN or job.unassisted)  # help opens a job again
    for job in sorted(ended, key=lambda job: job.last_event_at):
        spent += getattr(job, measure)
        if job.unaided.solved:
            first.setdefault(job.task, spent)
    total = sum(getattr(job, measure) for job in jobs)
    return Solves(list(first.values()), total, len({job.task for job in jobs}), say)


def _measure(jobs: Sequence[JobState]) -> tuple[str, Callable[[float], str]]:
    if not any(job.model_calls for job in jobs):
        return "cpu_seconds", lambda seconds: f"{words.duration(seconds)} CPU"
    if any(job.unpriced_calls for job in jobs) or not any(job.priced_cost for job in jobs):
        return "tokens", lambda tokens: f"{words.tokens(tokens)} tokens"
    return "priced_cost", words.cost


def best_score(job: JobState) -> float | None:
    """A query adds an example, so that earlier scores no longer count, unless the job ended on a fit."""
    curve = job.curve[-1:] if job.queries and not job.fitted else job.curve
    return max((best for best, _ in curve if is_number(best)), default=None)


def trend(job: JobState, width: int) -> Line:
    """The best score, and its course. It is dim while no better than returning the input."""
    if not job.curve:
        return []
    best = best_score(job)
    tone = (
        "good" if job.fitted else "primary" if best is not None and best > job.baseline + NO_GAIN else "dim"
    )
    return [(f"{score(best):>4} ", ""), (sparkline([best for best, _ in job.curve], width - 5), tone)]


def scores(jobs: Sequence[JobState], progress: Solves, rounds: int, width: int, height: int) -> list[Line]:
    """A chart for each of one task's `jobs` where they all fit, and otherwise a row."""
    across = max(1, min(len(jobs), (width + 2) // (CHART_WIDTH + 2)))
    down = max(1, -(-len(jobs) // across))
    across = max(1, -(-len(jobs) // down))
    roomy = height >= down * (CHART_HEIGHT + 1) + SOLVES_HEIGHT + 1
    below = (
        _solves(progress, width, SOLVES_HEIGHT if roomy else 1)
        if progress.tasks > 1 and progress.total
        else []
    )
    each = min(TALLEST, (height - len(below)) // down - 1)
    names = short_names(job.arm for job in jobs)
    if width < CHART_WIDTH or each < CHART_HEIGHT or not any(job.curve for job in jobs):
        rows = _rows(jobs, names, width)
        spare = min(height - len(rows) - 1, TALLEST)
        if not below and not any(job.curve for job in jobs) and len(note := wrap(_TO_COME, width)) <= spare:
            return [*rows, [], *note]
        if below and spare >= CHART_HEIGHT - 1:
            return [*rows, [], *_solves(progress, width, spare)]
        return rows + below
    size = min(80, (width + 2) // across - 2)
    charts = side_by_side([_chart(job, names[job.arm], rounds, size, each) for job in jobs], width)
    return [*charts, first_that_fits([_LEGEND + _BASELINE, _LEGEND], width), *below]


def _chart(job: JobState, name: str, rounds: int, width: int, height: int) -> list[Line]:
    title = spread(arm_line(name, width - 6, "title"), [(score(best_score(job)), "primary")], width)
    return [title, *round_chart(job.curve, job.baseline, rounds, width, height - 1)]


def _rows(jobs: Sequence[JobState], names: Mapping[str, str], width: int) -> list[Line]:
    size = max(1, min(max(map(len, names.values()), default=0), width - 11))
    return [
        join(
            [fit(arm_line(names[job.arm], size), size), trend(job, width - size - 1) or [("   –", "muted")]],
            " ",
        )
        for job in jobs
    ]


def _solves(progress: Solves, width: int, height: int) -> list[Line]:
    solved, end = len(progress.spent), progress.say(progress.total)
    if height == 1:
        left: Line = [(f"✓ {words.count(solved, 'task')} ", "good" if solved else "muted")]
        right: Line = [(f" {end}", "muted")]
        counts = progress.counts(max(1, width - width_of(left) - width_of(right)))
        return [[*left, (sparkline(counts, len(counts), max(solved, 1)), "good"), *right]]
    title: Line = [("Tasks solved ", "title"), (f"{solved:,} of {progress.tasks:,}", "muted")]
    return [title, *area_chart(progress.counts(max(1, width - AXIS)), max(solved, 1), end, height - 1)]
