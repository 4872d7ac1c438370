"""The only code that compares answers with held-out outputs. It does so after a method has committed."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import replace
from itertools import accumulate, zip_longest

from engine import scoring
from engine.candidates import Candidate, Trial
from engine.events.lifecycle import JobJudged, Miss, Verdict
from engine.job import Knowledge, Submission
from engine.refutation import patterns
from engine.refutation.ambiguity import ambiguity
from engine.refutation.cases import Case, Execute, Runner
from engine.refutation.findings import Findings, box_findings, table_findings
from engine.refutation.refuter import Refutation, Refuter
from engine.scoring import ATTEMPTS
from engine.tasks.task import Task
from engine.values import canonical, digest
from engine.voting import vote
from sandbox.results import Outcome

Rivals = Callable[[Candidate], Awaitable[list[str]]]

MOST_FAILURES = 100
MOST_FAILURE_CHARACTERS = 1_000_000
MOST_CHALLENGES = 10
_NO_ANSWER = Outcome("crash", message="no answer")


class Judge:
    def __init__(
        self, task: Task, execute: Execute, *, peeked: bool, refuter: Refuter | None = None, seed: str = ""
    ) -> None:
        self._task = task
        self._execute = execute
        self._peeked = peeked
        self._refuter = refuter
        self._seed = seed
        self._challenges = 0
        self._survived: dict[str, Refutation] = {}  # by program

    async def challenge(self, path: str, source: str, knowledge: Knowledge) -> tuple[int, list[Miss]] | None:
        """The number of tests and the counterexamples; None if what is left is kept for the verdict."""
        refuter = self._refuter
        if not refuter or self._challenges == MOST_CHALLENGES or not refuter.has_a_round_to_spare:
            return None
        self._challenges += 1
        if known := [case.miss for case in await self._on_known(source, knowledge) if not case.passed]:
            return 0, known  # a person may have seen more than the method has
        result = await self._refute(refuter, path, source, knowledge)
        if not result.misses:
            self._survived[source] = result
        return len(result.tests), [case.miss for case in result.misses]

    async def judge(
        self, submission: Submission, knowledge: Knowledge | None = None, rivals: Rivals | None = None
    ) -> JobJudged:
        task = self._task
        knowledge = knowledge or Knowledge(list(task.puzzle.examples))
        behind, outcomes = await self._attempts(submission.candidates)
        held_out = self._held_out(outcomes)
        behind.sort(
            key=lambda each: -self._right_answers(each)
        )  # a second attempt may be the one that passed
        best = behind[0] if behind else None
        findings = await self._findings(best, held_out, knowledge, rivals)
        verdict = Verdict(
            solved=findings.solved,
            fitted=any(each.fits for each in behind) if submission.fitted is None else submission.fitted,
            peeked=self._peeked,
            held_out_passed=sum(case.passed for case in held_out),
            held_out_total=len(task.held_out_inputs),
            held_out_seen=sum(canonical(value) in knowledge.asked for value in task.held_out_inputs),
            stop_reason=submission.stop_reason,
            evidence=submission.evidence,
            warnings=(*task.warnings, *findings.warnings),
            convincing=submission.is_convincing(knowledge.examples),
            explanation=best.explanation if best else "",
            inconclusive=findings.inconclusive,
            rests_on=findings.rests_on,
            pattern=findings.pattern,
            tests=findings.tests,
            largest_error=findings.largest_error,
        )
        return JobJudged(
            verdict=verdict,
            passed=tuple(case.passed for case in held_out),
            attempts=tuple(tuple(a for each in tries for a in scoring.behaviour(each)) for tries in outcomes),
            programs=tuple(dict.fromkeys(each.source for each in behind if each.source is not None)),
            candidates=tuple(dict.fromkeys(each.id for each in behind)),
            failures=listed_failures(findings.misses),
        )

    async def peek(self, candidate: Candidate) -> list[Trial]:
        """How one candidate does on the held-out tests. Jobs get this only under --peek."""
        _, outcomes = await self._attempts([candidate])
        return [scoring.trial(self._task.puzzle, c.expected, c.outcome) for c in self._held_out(outcomes)]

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
        outcomes = await Runner(source, self._task.puzzle, self._execute).outcomes(inputs)
        return [candidates[0]], [[outcome] for outcome in outcomes]

    def _held_out(self, outcomes: Sequence[Sequence[Outcome]]) -> list[Case]:
        """Each test with its right attempt, or else its first. None where the answers are unknown."""
        task, cases = self._task, []
        for value, expected, tries in zip(task.held_out_inputs, task.held_out_outputs or (), outcomes):
            right = [each for each in tries if scoring.passes(task.puzzle, expected, each)]
            cases.append(Case(value, expected, next(iter([*right, *tries]), _NO_ANSWER), bool(right)))
        return _with_lines(cases, task.held_out_lines)

    def _right_answers(self, candidate: Candidate) -> int:
        return sum(got == want for got, want in zip(candidate.predictions, self._task.held_out_outputs or ()))

    async def _findings(
        self, best: Candidate | None, held_out: list[Case], knowledge: Knowledge, rivals: Rivals | None
    ) -> Findings:
        task, source = self._task, best and best.source
        if not (best and source):
            return table_findings(task, [], held_out)
        if task.puzzle.kind == "grid":
            known = [Case.of_trial(*pair) for pair in zip(task.puzzle.examples, best.trials)]
        else:  # it may have been written before all the evidence was in
            known = await self._on_known(source, knowledge)
        if self._refuter:
            result, seen = self._survived.get(source), knowledge.keys
            if result is None or any(canonical(case.input) in seen for case in result.tests):
                result = await self._refute(self._refuter, "verdict", source, knowledge)
            return box_findings(task, known, result)
        known = _with_lines(known, task.example_lines)
        findings = table_findings(task, known, held_out)
        if best.convincing and (lines := patterns.odd_lines([*known, *held_out])):
            findings.pattern = f"{lines} {findings.pattern}".strip()
        if rivals and findings.solved is not False and best.fits and (others := await rivals(best)):
            unscored = () if held_out else task.held_out_inputs
            doubt = await ambiguity(task.puzzle, [source, *others], known + held_out, unscored, self._execute)
            findings.warnings += [doubt] if doubt else []
        return findings

    async def _on_known(self, source: str, knowledge: Knowledge) -> list[Case]:
        pairs = [(example.input, example.output) for example in knowledge.examples]
        return await Runner(source, self._task.puzzle, self._execute).cases(pairs, until_stuck=True)

    async def _refute(self, refuter: Refuter, path: str, source: str, knowledge: Knowledge) -> Refutation:
        seed = int(digest(f"{self._seed}/{path}")[:12], 16)
        return await refuter.refute(path, source, knowledge.examples, knowledge.keys, seed)


def listed_failures(misses: Sequence[Case]) -> tuple[Miss, ...]:
    """As many as are fit to store; always the first."""
    listed = [case.miss for case in misses[:MOST_FAILURES]]
    sizes = accumulate((len(canonical([each.input, each.expected, each.got])) for each in listed), initial=0)
    return tuple(miss for miss, before in zip(listed, sizes) if before < MOST_FAILURE_CHARACTERS)


def _with_lines(cases: list[Case], lines: Sequence[int]) -> list[Case]:
    return [replace(case, line=line) for case, line in zip_longest(cases, lines[: len(cases)])]
