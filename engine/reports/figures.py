"""What a set of jobs achieved and spent. Pure, so a replay gets its figures in the same way."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import TypeVar

from engine.reports.significance import Rate
from engine.state import FAILED, OPEN, JobState, Reused

WELL_TESTED = 10  # unseen held-out tests
# Cached tokens are a part of the input, and reasoning is a part of the output.
TOKEN_KINDS = ("input_tokens", "cached_tokens", "output_tokens", "reasoning_tokens")

Key = TypeVar("Key")


@dataclass(frozen=True)
class Spend:
    tokens: float
    cost: float | None  # None if any call has no known price
    seconds: float
    cpu_seconds: float


@dataclass(frozen=True)
class ArcScores:
    """ARC's three scoring rules. They part where a task has several test inputs."""

    whole_tasks: Rate
    partial_credit: float  # the official figure: the mean over tasks of the share of outputs that are right
    test_outputs: Rate


@dataclass(frozen=True)
class Figures:
    jobs: int
    tasks: int
    solved: Rate  # of all jobs whose answers are known, judged or not
    well_tested: int | None  # solves on enough unseen tests; None for grids, and if peeked
    fitted: int  # judged jobs that fitted their examples
    convincing: int | None  # judged jobs whose fit is unlikely to be an accident; None if that is not known
    overfitted: int  # those that fitted and failed a test
    inconclusive: int
    assisted: int  # verdicts reached with a person's help, which no other figure counts
    assisted_solved: int
    unscored: int
    open: int
    unjudged: dict[str, int]  # jobs that ended without a verdict, by status
    peeked: bool
    arc: ArcScores | None
    queries: int
    test_queries: int
    model_calls: int
    spend: Spend
    token_kinds: dict[str, int]  # by the names in TOKEN_KINDS
    incomplete_replies: int
    failed_tokens: int  # estimated for tries that broke off, and no part of `spend`
    failed_cost: float | None
    reused: Reused  # no part of `spend` either

    @property
    def failed(self) -> int:
        return sum(count for status, count in self.unjudged.items() if status in FAILED)

    @property
    def per_solve(self) -> Spend | None:
        """All that was spent, on failures too, divided by the solves. Reused calls helped, so they count."""
        solves, spend, reused = self.solved.hits, self.spend, self.reused
        if not solves:
            return None
        cost = None if spend.cost is None or reused.cost is None else (spend.cost + reused.cost) / solves
        return Spend(
            (spend.tokens + reused.tokens) / solves, cost, spend.seconds / solves, spend.cpu_seconds / solves
        )


def figures(jobs: Sequence[JobState]) -> Figures:
    """The jobs must be all sealed or all peeked, as those of one run are."""
    helped = [job for job in jobs if job.assisted and job.verdict]
    jobs = [job.unaided for job in jobs]
    peeked = {job.verdict.peeked for job in jobs if job.verdict}
    if len(peeked) > 1:
        raise ValueError("peeked results are never added to sealed ones")
    scored = [job for job in jobs if is_scored(job)]
    countable = True not in peeked and any(job.kind == "value" for job in scored)
    verdicts = [job.verdict for job in jobs if job.verdict]
    convinced = [each.convincing for each in verdicts]
    failed_costs = map(failed_cost, jobs)
    reused_costs = [job.reused.cost for job in jobs]
    priced = all(job.cost is not None for job in jobs)
    return Figures(
        jobs=len(jobs),
        tasks=len({job.task for job in jobs}),
        solved=_solved(scored),
        well_tested=sum(map(is_well_tested, scored)) if countable else None,
        fitted=sum(each.fitted for each in verdicts),
        convincing=None if None in convinced else convinced.count(True),
        overfitted=sum(each.outcome == "overfitted" for each in verdicts),
        inconclusive=sum(bool(each.inconclusive) for each in verdicts),
        assisted=len(helped),
        assisted_solved=sum(job.solved is True for job in helped),
        unscored=len(jobs) - len(scored),
        open=sum(job.status in OPEN for job in jobs),
        unjudged=dict(Counter(job.status for job in jobs if job.status in FAILED | {"cancelled"})),
        peeked=True in peeked,
        arc=_arc_scores([job for job in scored if job.kind == "grid"]),
        queries=sum(job.queries for job in jobs),
        test_queries=sum(job.test_queries for job in jobs),
        model_calls=sum(job.model_calls for job in jobs),
        spend=Spend(
            tokens=sum(job.tokens for job in jobs),
            cost=sum(job.priced_cost for job in jobs) if priced else None,
            seconds=sum(job.seconds for job in jobs),
            cpu_seconds=sum(job.cpu_seconds for job in jobs),
        ),
        token_kinds={kind: sum(getattr(job, kind) for job in jobs) for kind in TOKEN_KINDS},
        incomplete_replies=sum(job.incomplete_replies for job in jobs),
        failed_tokens=sum(job.failed_tokens for job in jobs),
        failed_cost=None if None in failed_costs else sum(job.failed_cost for job in jobs),
        reused=Reused(
            calls=sum(job.reused.calls for job in jobs),
            tokens=sum(job.reused.tokens for job in jobs),
            cost=None if None in reused_costs else sum(filter(None, reused_costs), 0.0),
        ),
    )


def by_method(jobs: Iterable[JobState]) -> dict[str, Figures]:
    """Each variant of a method stands apart."""
    return {arm: figures(part) for arm, part in split(jobs, lambda job: job.arm).items()}


def by_group(jobs: Iterable[JobState]) -> dict[str, Figures]:
    return {group: figures(part) for group, part in sorted(split(jobs, group_name).items())}


def split(jobs: Iterable[JobState], key: Callable[[JobState], Key]) -> dict[Key, list[JobState]]:
    parts: dict[Key, list[JobState]] = {}
    for job in jobs:
        parts.setdefault(key(job), []).append(job)
    return parts


def group_name(job: JobState) -> str:
    return f"{job.suite}/{job.group}" if job.group else job.suite


def is_scored(job: JobState) -> bool:
    """Whether the job's task has answers to be scored against."""
    return job.solved is not None if job.verdict else job.has_answers


def is_well_tested(job: JobState) -> bool:
    verdict = job.verdict
    if verdict is None or not verdict.solved or verdict.peeked:
        return False
    unseen = verdict.tests[1] if verdict.tests else verdict.held_out_total - verdict.held_out_seen
    return unseen >= WELL_TESTED


def failed_cost(job: JobState) -> float | None:
    """Tokens that were given no cost may just have had no price."""
    return None if job.failed_tokens and not job.failed_cost else job.failed_cost


def held_out_passed(job: JobState) -> int:
    return job.verdict.held_out_passed if job.verdict else 0


def _solved(jobs: Sequence[JobState]) -> Rate:
    return Rate(sum(job.solved is True for job in jobs), len(jobs), _tasks_if_repeated(jobs))


def _tasks_if_repeated(jobs: Sequence[JobState]) -> int | None:
    return len({(job.suite, job.task) for job in jobs}) if any(job.repeat > 1 for job in jobs) else None


def _arc_scores(jobs: Sequence[JobState]) -> ArcScores | None:
    if not jobs:
        return None
    return ArcScores(
        whole_tasks=_solved(jobs),
        partial_credit=fmean(held_out_passed(job) / max(job.held_out_total, 1) for job in jobs),
        test_outputs=Rate(sum(map(held_out_passed, jobs)), sum(job.held_out_total for job in jobs)),
    )
