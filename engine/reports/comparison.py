"""Methods side by side, within one run or across several."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import combinations
from typing import Literal

from engine.errors import UserError
from engine.reports.figures import Figures, figures, is_scored, is_well_tested, split
from engine.reports.significance import SIGNIFICANCE, Rate, holm, mcnemar
from engine.state import JobState, RunState
from engine.store.reading import Reader

Measure = Literal["cost", "tokens", "cpu_seconds"]
TaskKey = tuple[str, str]  # suite and id


@dataclass(frozen=True)
class Arm:
    """One method in one run."""

    label: str  # says "peeked" if it did
    run: RunState
    method: str
    jobs: dict[TaskKey, JobState]
    figures: Figures

    @property
    def peeked(self) -> bool:
        return self.run.settings.peek

    def solved_against(self, measure: Measure) -> list[tuple[float, int]]:
        """Steps of (spend on one task, tasks that were solved for at most that much)."""
        spends = [getattr(job, measure) for job in self.jobs.values() if job.solved]
        known = sorted(spend for spend in spends if spend is not None)
        return list({spend: count for count, spend in enumerate(known, 1)}.items())


@dataclass(frozen=True)
class Pair:
    """Two arms on the tasks for which both have a verdict. A failure of the machinery is no wrong answer."""

    first: Arm
    second: Arm
    shared: int
    left_out: int  # tasks that both have, but one has not been judged on
    both: int
    only_first: tuple[str, ...]
    only_second: tuple[str, ...]
    p_value: float
    adjusted_p_value: float  # for the number of pairs in the comparison

    @property
    def winner(self) -> Arm | None:
        if self.adjusted_p_value >= SIGNIFICANCE:
            return None
        return self.first if len(self.only_first) > len(self.only_second) else self.second


@dataclass(frozen=True)
class Union:
    """Tasks that at least one arm solved. It takes the answers to know which, so no method scores this."""

    peeked: bool
    solved: Rate
    well_tested: int | None


@dataclass(frozen=True)
class Comparison:
    runs: tuple[RunState, ...]
    arms: tuple[Arm, ...]
    pairs: tuple[Pair, ...]
    unions: tuple[Union, ...]  # one of the sealed arms and one of the peeked, where they share tasks

    @property
    def measure(self) -> Measure:
        """The most telling kind of spend on solves that is known for every arm."""
        solves = [job for arm in self.arms for job in arm.jobs.values() if job.solved]
        if all(arm.figures.spend.cost is not None for arm in self.arms) and any(job.cost for job in solves):
            return "cost"
        return "tokens" if any(job.tokens for job in solves) else "cpu_seconds"


async def load_comparison(store: Reader, names: Sequence[str]) -> Comparison:
    for name in names:
        if names.count(name) > 1:
            raise UserError(f"the run {name!r} is named twice")
    runs = [await store.run_named(name) for name in names]
    return compare([(run, await store.jobs(run)) for run in runs])


def compare(runs: Sequence[tuple[RunState, Sequence[JobState]]]) -> Comparison:
    arms = [
        _arm(run, method, part, name_the_run=len(runs) > 1)
        for run, jobs in runs
        for method, part in split(jobs, lambda job: job.method).items()
    ]
    unions = [_union([arm for arm in arms if arm.peeked == peeked], peeked) for peeked in (False, True)]
    return Comparison(tuple(run for run, _ in runs), tuple(arms), _pairs(arms), tuple(filter(None, unions)))


def _arm(run: RunState, method: str, jobs: Sequence[JobState], name_the_run: bool) -> Arm:
    label = (f"{run.name}: " if name_the_run else "") + method + (" (peeked)" if run.settings.peek else "")
    return Arm(label, run, method, {(job.suite, job.task): job for job in jobs}, figures(jobs))


def _pairs(arms: Sequence[Arm]) -> tuple[Pair, ...]:
    pairs = [pair for first, second in combinations(arms, 2) if (pair := _pair(first, second))]
    tested = [pair for pair in pairs if pair.shared]
    adjusted = holm([pair.p_value for pair in tested])
    return (
        *(replace(pair, adjusted_p_value=p_value) for pair, p_value in zip(tested, adjusted)),
        *(pair for pair in pairs if not pair.shared),
    )


def _pair(first: Arm, second: Arm) -> Pair | None:
    common = [(job, second.jobs[key]) for key, job in first.jobs.items() if key in second.jobs]
    common = [(ours, theirs) for ours, theirs in common if is_scored(ours) and is_scored(theirs)]
    if not common:
        return None
    judged = [(ours, theirs) for ours, theirs in common if ours.verdict and theirs.verdict]
    only_first = tuple(ours.task for ours, theirs in judged if ours.solved and not theirs.solved)
    only_second = tuple(ours.task for ours, theirs in judged if theirs.solved and not ours.solved)
    p_value = mcnemar(len(only_first), len(only_second))
    both = sum(bool(ours.solved and theirs.solved) for ours, theirs in judged)
    left_out = len(common) - len(judged)
    return Pair(first, second, len(judged), left_out, both, only_first, only_second, p_value, p_value)


def _union(arms: Sequence[Arm], peeked: bool) -> Union | None:
    scored = (job for arm in arms for job in arm.jobs.values() if is_scored(job))
    tasks = split(scored, lambda job: (job.suite, job.task)).values()
    if all(len(jobs) == 1 for jobs in tasks):
        return None
    solved = Rate(sum(any(job.solved for job in jobs) for jobs in tasks), len(tasks))
    countable = any(arm.figures.well_tested is not None for arm in arms)
    return Union(peeked, solved, sum(any(map(is_well_tested, jobs)) for jobs in tasks) if countable else None)
