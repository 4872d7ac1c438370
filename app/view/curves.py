"""The mean score of a method's jobs, generation by generation."""

from collections import Counter
from collections.abc import Sequence
from itertools import accumulate

from app.view.charts import is_number
from engine.state import JobState

_SCALE = 10_000  # sums are whole numbers, so that taking a job out undoes putting it in


class MethodCurve:
    """A job that has stopped keeps its last score. Otherwise each solved job would pull the curve down."""

    def __init__(self, jobs: Sequence[JobState] = ()) -> None:
        """Far quicker than adding the jobs one by one, which matters to each seek in a long run."""
        begun = [job for job in jobs if job.curve]
        self.jobs = len(begun)  # with at least one generation
        self._baseline = sum(_whole(job.baseline) for job in begun)
        self._steps: list[list[int]] = []  # for each generation: change of best, change of mean, jobs
        lengths = Counter(len(job.curve) for job in begun)
        longest, reached, last = max(lengths, default=0), len(begun), (0, 0)
        padded = (job.curve + job.curve[-1:] * (longest - len(job.curve)) for job in begun)
        for number, points in enumerate(zip(*padded), 1):
            best, mean = map(_total, zip(*points))
            self._steps.append([best - last[0], mean - last[1], reached])
            reached, last = reached - lengths[number], (best, mean)

    def replace(self, old: JobState | None, new: JobState) -> None:
        before = old.curve if old else ()
        if old and before == new.curve and old.baseline == new.baseline:
            return
        shared = len(before) if new.curve[: len(before)] == before else 0
        if old:
            self._add(old, shared, -1)
        self._add(new, shared, 1)
        while self._steps and not self._steps[-1][2]:
            self._steps.pop()

    @property
    def baseline(self) -> float:
        return self._baseline / _SCALE / max(self.jobs, 1)

    @property
    def points(self) -> list[tuple[float, float]]:
        """Best and mean for each generation."""
        bests = accumulate(step[0] for step in self._steps)
        means = accumulate(step[1] for step in self._steps)
        return [(best / _SCALE / self.jobs, mean / _SCALE / self.jobs) for best, mean in zip(bests, means)]

    def _add(self, job: JobState, start: int, sign: int) -> None:
        if not job.curve:
            return
        self.jobs += sign
        self._baseline += sign * _whole(job.baseline)
        self._steps += [[0, 0, 0] for _ in range(len(job.curve) - len(self._steps))]
        last_best, last_mean = map(_whole, job.curve[start - 1]) if start else (0, 0)
        for step, (best, mean) in zip(self._steps[start:], job.curve[start:]):
            best, mean = _whole(best), _whole(mean)
            step[0] += sign * (best - last_best)
            step[1] += sign * (mean - last_mean)
            step[2] += sign
            last_best, last_mean = best, mean


def _whole(score: float) -> int:
    return round(score * _SCALE) if is_number(score) else 0


def _total(scores: Sequence[float]) -> int:
    """Curves are stored to four places, so this equals the sum of their whole numbers."""
    return _whole(total) if is_number(total := sum(scores)) else sum(map(_whole, scores))


def best_score(job: JobState) -> float | None:
    """A query adds an example, so that earlier scores no longer count."""
    curve = job.curve[-1:] if job.queries else job.curve
    return max((best for best, _ in curve if is_number(best)), default=None)
