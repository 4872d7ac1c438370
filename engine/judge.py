"""The only code that compares answers with held-out outputs. It runs once, after a method has committed."""

from collections.abc import Awaitable, Callable, Sequence

from engine import scoring
from engine.candidates import Candidate, Trial, birth_order
from engine.events.lifecycle import JobJudged, Verdict
from engine.job import Submission
from engine.scoring import ATTEMPTS
from engine.tasks.task import Task
from engine.values import Json, canonical
from sandbox.results import Execution, Outcome

Execute = Callable[[str, str, Sequence[Json]], Awaitable[Execution]]

TESTS_PER_TIME_LIMIT = 15  # so that more held-out tests never mean less time for each


def vote(candidates: Sequence[Candidate], test: int) -> list[Candidate]:
    """The candidates whose outputs are the attempts for one test input."""
    groups: dict[str, list[Candidate]] = {}
    for candidate in sorted(candidates, key=birth_order):
        if test < len(candidate.predictions) and candidate.predictions[test] is not None:
            groups.setdefault(canonical(candidate.predictions[test]), []).append(candidate)
    # A misfit that happens to agree helps its group to be chosen, but not to outrank a better fit.
    chosen = [
        [each for each in group if each.fits] or group
        for group in sorted(groups.values(), key=_standing)[:ATTEMPTS]
    ]
    chosen.sort(key=lambda group: (_standing(group), birth_order(min(group, key=_merit))))
    return [min(group, key=_merit) for group in chosen]


def _merit(candidate: Candidate) -> tuple[int, float]:
    """Programs that fit every example, then direct answers that got theirs right, then the rest."""
    tier = 2 if not candidate.fits else 0 if candidate.source is not None else 1
    return tier, -candidate.fitness


def _standing(group: list[Candidate]) -> tuple[float, ...]:
    tier, fitness = min(map(_merit, group))
    return (tier, -len(group)) if tier < 2 else (tier, fitness, -len(group))


class Judge:
    def __init__(self, task: Task, execute: Execute, *, peeked: bool) -> None:
        self._task = task
        self._execute = execute
        self._peeked = peeked

    async def judge(self, submission: Submission, asked: Sequence[Json] = ()) -> JobJudged:
        task = self._task
        behind, outcomes = await self._attempts(submission.candidates)
        passed = [
            any(scoring.trial(task.puzzle, expected, outcome).passed for outcome in tries)
            for expected, tries in zip(task.held_out_outputs or (), outcomes)
        ]
        seen = set(map(canonical, asked))
        fitted = (
            any(candidate.fits for candidate in behind) if submission.fitted is None else submission.fitted
        )
        verdict = Verdict(
            solved=all(passed) if passed else None,
            fitted=fitted,
            peeked=self._peeked,
            held_out_passed=sum(passed),
            held_out_total=len(task.held_out_inputs),
            held_out_seen=sum(canonical(value) in seen for value in task.held_out_inputs),
            stop_reason=submission.stop_reason,
            evidence=submission.evidence,
            warnings=task.warnings,
        )
        return JobJudged(
            verdict=verdict,
            passed=tuple(passed),
            attempts=tuple(
                tuple(a for outcome in tries for a in scoring.behaviour(outcome)) for tries in outcomes
            ),
            programs=tuple(dict.fromkeys(each.source for each in behind if each.source is not None)),
            candidates=tuple(dict.fromkeys(each.id for each in behind)),
        )

    async def peek(self, candidate: Candidate) -> list[Trial]:
        """How one candidate does on the held-out tests. Jobs get this only under --peek."""
        _, outcomes = await self._attempts([candidate])
        return [
            scoring.trial(
                self._task.puzzle, expected, tries[0] if tries else Outcome("crash", message="no answer")
            )
            for expected, tries in zip(self._task.held_out_outputs or (), outcomes)
        ]

    async def _attempts(self, candidates: Sequence[Candidate]) -> tuple[list[Candidate], list[list[Outcome]]]:
        """The candidates behind the attempts, best first, and the attempts for each held-out input."""
        inputs = self._task.held_out_inputs
        if self._task.puzzle.kind == "grid":
            votes = [vote(candidates, test) for test in range(len(inputs))]
            behind = [chosen[rank] for rank in range(ATTEMPTS) for chosen in votes if rank < len(chosen)]
            return behind, [
                [Outcome("value", each.predictions[test]) for each in chosen]
                for test, chosen in enumerate(votes)
            ]
        if not candidates or (source := candidates[0].source) is None:
            return [], [[] for _ in inputs]
        outcomes: list[Outcome] = []
        for start in range(0, len(inputs), TESTS_PER_TIME_LIMIT):
            batch = inputs[start : start + TESTS_PER_TIME_LIMIT]
            outcomes += (await self._execute(source, self._task.puzzle.entry, batch)).outcomes
        return [candidates[0]], [[outcome] for outcome in outcomes]
