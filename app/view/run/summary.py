"""A run or a comparison in a sentence, and the job that is most worth opening."""

from collections.abc import Sequence

from engine.reports import wording as words
from engine.reports.comparison import Comparison
from engine.reports.figures import is_scored, split
from engine.state import FAILED, JobState

_NEEDS_A_LOOK = ("overfitted", "inconclusive", "unsolved")  # the nearest to solved first


def purpose(tasks: int, methods: Sequence[str]) -> str:
    """What a run is doing, for someone who has not seen one before."""
    hunters = f"{len(methods)} methods seek" if len(methods) > 1 else f"{methods[0]} seeks"
    goal = "each task's inputs into its outputs" if tasks > 1 else "each input into its output"
    return f"{hunters} the program that turns {goal}."


def closing(jobs: Sequence[JobState]) -> str:
    """What a run achieved, by task."""
    tasks = split(filter(is_scored, jobs), lambda job: job.task).values()
    if not tasks:
        return "No answers are known for these tasks, so nothing is scored."
    alone = sum(any(job.unaided.solved for job in each) for each in tasks)
    helped = sum(any(job.solved or job.unaided.solved for job in each) for each in tasks) - alone
    rivalry = any(len({job.arm for job in each}) > 1 for each in tasks if len(each) > 1)
    by = " by at least one method" if rivalry else ""
    more = f", and {helped:,} more with help" if helped else ""
    peeked = ", after peeking" if any(job.verdict and job.verdict.peeked for job in jobs) else ""
    return f"{alone:,} of {words.count(len(tasks), 'task')} solved{by}{more}{peeked}."


def worth_opening(jobs: Sequence[JobState]) -> list[JobState]:
    """Jobs that a person could help. Among equals, those with most tests right come first."""

    def urgency(job: JobState) -> tuple[int, bool, float]:
        if job.verdict is None:
            return -1, False, 0.0
        passed, total = job.verdict.tests or (job.verdict.held_out_passed, job.verdict.held_out_total)
        return _NEEDS_A_LOOK.index(words.outcome(job)), job.kind == "grid", -passed / max(total, 1)

    return sorted(
        (job for job in jobs if job.status in FAILED or words.outcome(job) in _NEEDS_A_LOOK), key=urgency
    )


def gist(comparison: Comparison) -> str:
    """Only what a paired test bears out is called a difference."""
    scored = [arm for arm in comparison.arms if arm.figures.solved.total]
    if not scored:
        return "Nothing here is scored."
    top = max(scored, key=lambda arm: arm.figures.solved.hits)
    tally = f"{top.figures.solved.hits:,} of {top.figures.solved.total:,}"
    if len(scored) == 1:
        return f"{top.label} solved {tally}."
    if not any(pair.shared for pair in comparison.pairs):
        return "These cannot be compared: no task has a verdict on both sides."
    proved = [pair for pair in comparison.pairs if pair.winner]
    if not top.figures.solved.hits:
        return "None of them solved a task."
    if not proved:
        level = sum(arm.figures.solved.hits == top.figures.solved.hits for arm in scored) - 1
        leaders = top.label + (f" and {words.count(level, 'other')}" if level else "")
        return f"No difference is proved: {leaders} solved most ({tally}), but chance could explain any gap."
    pair = min(proved, key=lambda pair: pair.adjusted_p_value)
    winner, loser = (pair.first, pair.second) if pair.winner is pair.first else (pair.second, pair.first)
    others = f"; so do the winners of {words.count(len(proved) - 1, 'other pair')}" if len(proved) > 1 else ""
    return f"{winner.label} solves more than {loser.label}, by more than chance explains{others}."
