"""What repeats show: how far a solve rate moves by luck alone, and what more tries would solve."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import comb
from statistics import fmean, stdev

from engine.reports.figures import split
from engine.state import OPEN, JobState


@dataclass(frozen=True)
class Repeats:
    """Only verdicts count here, so a job that failed or has not run is no wrong answer."""

    rates: tuple[float, ...]  # of each repeat that has ended
    tries: tuple[tuple[int, int], ...]  # for each task: its verdicts, and how many of them are solves

    @property
    def mean(self) -> float | None:
        return fmean(self.rates) if self.rates else None

    @property
    def deviation(self) -> float | None:
        return stdev(self.rates) if len(self.rates) > 1 else None

    def pass_at(self, k: int) -> float | None:
        """The chance that at least one of k tries solves a task, over the tasks that have had as many.

        For one task it is the share of all choices of k of its tries that hold a solve, which is unbiased.
        """
        chances = [1 - comb(tries - solves, k) / comb(tries, k) for tries, solves in self.tries if tries >= k]
        return fmean(chances) if chances else None


def repeats(jobs: Sequence[JobState]) -> Repeats:
    """Of one method and variant."""
    judged = [job for job in jobs if job.solved is not None]
    unfinished = {job.repeat for job in jobs if job.status in OPEN or job.status == "cancelled"}
    ended = split((job for job in judged if job.repeat not in unfinished), lambda job: job.repeat)
    by_task = split(judged, lambda job: (job.suite, job.task))
    return Repeats(
        rates=tuple(_solves(part) / len(part) for _, part in sorted(ended.items())),
        tries=tuple((len(part), _solves(part)) for part in by_task.values()),
    )


def _solves(jobs: Sequence[JobState]) -> int:
    return sum(job.solved is True for job in jobs)
