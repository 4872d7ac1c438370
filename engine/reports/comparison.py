"""Methods and variants side by side, within one run or across several."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import combinations
from typing import Literal

from engine.errors import UserError
from engine.reports.figures import Figures, figures, is_scored, is_well_tested, split
from engine.reports.repeats import Repeats, repeats
from engine.reports.significance import SIGNIFICANCE, Rate, holm, sign_flip, tasks_to_tell
from engine.state import JobState, RunState
from engine.store.reading import Reader
from engine.values import Json

Measure = Literal["cost", "tokens", "cpu_seconds"]
JobKey = tuple[str, str, int]  # suite, task and repeat


@dataclass(frozen=True)
class Arm:
    """One method under one variant in one run, with all its repeats."""

    label: str  # says "peeked" if it did
    run: RunState
    method: str
    variant: dict[str, Json]
    jobs: dict[JobKey, JobState]
    figures: Figures

    @property
    def peeked(self) -> bool:
        return self.run.settings.peek

    @property
    def tasks(self) -> frozenset[tuple[str, str]]:
        return frozenset(key[:2] for key in self.jobs)

    @property
    def repeats(self) -> Repeats:
        return repeats(list(self.jobs.values()))

    def solved_against(self, measure: Measure) -> list[tuple[float, float]]:
        """Steps of (spend on one task, tasks that were solved for at most that much in a mean repeat)."""
        spends = [_took(job, measure) for job in self.jobs.values() if job.solved]
        known = sorted(spend for spend in spends if spend is not None)
        steps = {spend: count for count, spend in enumerate(known, 1)}
        times = self.run.settings.repeats
        return [(spend, count / times if times > 1 else count) for spend, count in steps.items()]


@dataclass(frozen=True)
class Lead:
    """How two arms did on one task, in the repeats that both have a verdict for."""

    task: str
    tries: int
    first: int  # solves
    second: int


@dataclass(frozen=True)
class Pair:
    """Two arms on the tasks for which both have a verdict. A failure of the machinery is no wrong answer."""

    first: Arm
    second: Arm
    leads: tuple[Lead, ...]
    left_out: int  # tasks that both have, but one has not been judged on
    p_value: float
    adjusted_p_value: float  # for the number of pairs in the comparison
    more_tasks: int | None = None  # that it would take to name a winner

    @property
    def shared(self) -> int:
        return len(self.leads)

    @property
    def repeated(self) -> bool:
        return any(lead.tries > 1 for lead in self.leads)

    @property
    def both(self) -> int:
        """Tasks that both solved, and as often."""
        return sum(lead.first == lead.second > 0 for lead in self.leads)

    @property
    def only_first(self) -> tuple[str, ...]:
        """Tasks that the first solved more often."""
        return tuple(lead.task for lead in self.leads if lead.first > lead.second)

    @property
    def only_second(self) -> tuple[str, ...]:
        return tuple(lead.task for lead in self.leads if lead.second > lead.first)

    @property
    def ahead(self) -> Arm | None:
        margin = sum(lead.first - lead.second for lead in self.leads)
        return None if not margin else self.first if margin > 0 else self.second

    @property
    def winner(self) -> Arm | None:
        return self.ahead if self.adjusted_p_value < SIGNIFICANCE else None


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
    changed: tuple[str, ...] = ()  # tasks that several runs have under one name, with other data

    @property
    def measure(self) -> Measure:
        """The most telling kind of spend on solves that is known for every arm."""
        solves = [job for arm in self.arms for job in arm.jobs.values() if job.solved]
        costs = [cost for arm in self.arms for cost in (arm.figures.spend.cost, arm.figures.reused.cost)]
        if None not in costs and any(_took(job, "cost") for job in solves):
            return "cost"
        return "tokens" if any(_took(job, "tokens") for job in solves) else "cpu_seconds"


async def load_comparison(store: Reader, names: Sequence[str]) -> Comparison:
    for name in names:
        if names.count(name) > 1:
            raise UserError(f"the run {name!r} is named twice")
    runs = [await store.run_named(name) for name in names]
    versions: dict[tuple[str, str], set[str]] = {}
    for run in runs if len(runs) > 1 else ():
        for suite, task, version in await store.data_versions(run.id):
            versions.setdefault((suite, task), set()).add(version)
    changed = tuple(task for (_, task), found in versions.items() if len(found) > 1)
    return replace(compare([(run, await store.jobs(run)) for run in runs]), changed=changed)


def compare(runs: Sequence[tuple[RunState, Sequence[JobState]]]) -> Comparison:
    arms = [
        _arm(run, part, name_the_run=len(runs) > 1)
        for run, jobs in runs
        for part in split(jobs, lambda job: job.arm).values()
    ]
    unions = [_union([arm for arm in arms if arm.peeked == peeked], peeked) for peeked in (False, True)]
    return Comparison(tuple(run for run, _ in runs), tuple(arms), _pairs(arms), tuple(filter(None, unions)))


def _arm(run: RunState, jobs: Sequence[JobState], name_the_run: bool) -> Arm:
    first = jobs[0]
    label = (f"{run.name}: " if name_the_run else "") + first.arm + (" (peeked)" if run.settings.peek else "")
    keyed = {(job.suite, job.task, job.repeat): job.unaided for job in jobs}
    return Arm(label, run, first.method, first.variant, keyed, figures(jobs))


def _took(job: JobState, measure: Measure) -> float | None:
    """Reused calls count, or a variant would look cheap for having run before."""
    if measure == "cost":
        return None if job.cost is None or job.reused.cost is None else job.cost + job.reused.cost
    return job.tokens + job.reused.tokens if measure == "tokens" else job.cpu_seconds


def _pairs(arms: Sequence[Arm]) -> tuple[Pair, ...]:
    pairs = [pair for first, second in combinations(arms, 2) if (pair := _pair(first, second))]
    tested = [pair for pair in pairs if pair.shared]
    adjusted = holm([pair.p_value for pair in tested])
    return (
        *(_among(pair, p_value, len(tested)) for pair, p_value in zip(tested, adjusted)),
        *(pair for pair in pairs if not pair.shared),
    )


def _among(pair: Pair, adjusted_p_value: float, pairs: int) -> Pair:
    needed = tasks_to_tell([(lead.first - lead.second) / lead.tries for lead in pair.leads], pairs)
    roughly = int(float(f"{max(0, needed - pair.shared):.2g}"))  # more digits would feign precision
    more = None if adjusted_p_value < SIGNIFICANCE else roughly
    return replace(pair, adjusted_p_value=adjusted_p_value, more_tasks=more)


def _pair(first: Arm, second: Arm) -> Pair | None:
    """Repeats are matched by number, since the test is exact only if both sides had as many tries."""
    common = [
        key
        for key, job in first.jobs.items()
        if key in second.jobs and is_scored(job) and is_scored(second.jobs[key])
    ]
    if not common:
        return None
    judged: dict[tuple[str, str], list[JobKey]] = {}
    for key in common:
        if first.jobs[key].verdict and second.jobs[key].verdict:
            judged.setdefault(key[:2], []).append(key)
    leads = tuple(
        Lead(task, len(keys), _solves(first, keys), _solves(second, keys))
        for (_, task), keys in judged.items()
    )
    p_value = sign_flip([lead.first - lead.second for lead in leads])
    return Pair(first, second, leads, len({key[:2] for key in common}) - len(leads), p_value, p_value)


def _solves(arm: Arm, keys: Sequence[JobKey]) -> int:
    return sum(arm.jobs[key].solved is True for key in keys)


def _union(arms: Sequence[Arm], peeked: bool) -> Union | None:
    scored = (job for arm in arms for job in arm.jobs.values() if is_scored(job))
    tasks = split(scored, lambda job: (job.suite, job.task)).values()
    if len(tasks) == sum(len({key[:2] for key, job in arm.jobs.items() if is_scored(job)}) for arm in arms):
        return None
    solved = Rate(sum(any(job.solved for job in jobs) for jobs in tasks), len(tasks))
    countable = any(arm.figures.well_tested is not None for arm in arms)
    return Union(peeked, solved, sum(any(map(is_well_tested, jobs)) for jobs in tasks) if countable else None)
