"""The counts that the run screen shows. A job can be taken out again, so news costs the same in any run."""

from dataclasses import dataclass

from engine.reports.figures import is_scored, is_well_tested
from engine.state import FAILED, OPEN, JobState


@dataclass
class Tally:
    """As `Figures` counts: a steered job by the verdict that it reached alone, and its help apart."""

    jobs: int = 0
    open: int = 0
    failed: int = 0
    scored: int = 0  # jobs whose answers are known
    judged: int = 0
    fitted: int = 0
    solved: int = 0
    well_tested: int = 0
    overfitted: int = 0
    assisted: int = 0  # judged or not
    assisted_solved: int = 0

    def count(self, job: JobState, times: int = 1) -> None:
        alone = job.unaided
        self.jobs += times
        self.open += times * (job.status in OPEN)
        self.failed += times * (job.status in FAILED)
        self.scored += times * is_scored(alone)
        if job.assisted:
            self.assisted += times
            self.assisted_solved += times * bool(job.solved)
        if verdict := alone.verdict:
            self.judged += times
            self.fitted += times * verdict.fitted
            self.solved += times * bool(verdict.solved)
            self.well_tested += times * is_well_tested(alone)
            self.overfitted += times * (verdict.outcome == "overfitted")

    def __add__(self, other: "Tally") -> "Tally":
        return Tally(*(ours + theirs for ours, theirs in zip(vars(self).values(), vars(other).values())))
