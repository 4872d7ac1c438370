"""From a program's results to what can be said of it."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from engine import domain
from engine.refutation import doubts, patterns
from engine.refutation.cases import Case
from engine.refutation.refuter import Refutation
from engine.tasks.readers import SUITE
from engine.tasks.task import Task


@dataclass
class Findings:
    solved: bool | None
    misses: list[Case]  # among tests and evidence alike
    inconclusive: str = ""
    rests_on: str = ""
    pattern: str = ""
    tests: tuple[int, int] | None = None
    largest_error: float = 0.0
    warnings: list[str] = field(default_factory=list)


def table_findings(task: Task, known: Sequence[Case], held_out: Sequence[Case]) -> Findings:
    """For any task whose tests were fixed beforehand. A suite's rule is its own, so it is never doubted."""
    cases = sorted([*known, *held_out], key=lambda case: case.line or 0)
    passed = all(case.passed for case in held_out) if held_out else None
    findings = Findings(passed, [case for case in cases if not case.passed])
    if task.puzzle.kind == "value":
        findings.pattern = patterns.pattern(cases)
        findings.largest_error = doubts.largest_error(cases)
        if passed and task.suite == SUITE:
            findings.inconclusive = doubts.trivial_doubt(task.puzzle, held_out)
            findings.solved = not findings.inconclusive
    return findings


def box_findings(task: Task, known: Sequence[Case], result: Refutation) -> Findings:
    """The box is never wrong, so a miss on the evidence counts against a program as much as a test does."""
    cases = [*known, *result.tests]
    misses = [*result.misses, *(case for case in known if not case.passed)]
    inconclusive = "" if misses else _box_doubt(task, result)
    findings = Findings(
        solved=not (misses or inconclusive),
        misses=misses,
        inconclusive=inconclusive,
        rests_on=_rests_on(task, known, result),
        pattern=patterns.pattern(cases),
        tests=(sum(case.passed for case in result.tests), len(result.tests)),
        largest_error=doubts.largest_error(cases),
    )
    if result.unanswered and not doubts.unanswered_doubt(len(result.tests), result.unanswered):
        findings.warnings.append(doubts.unanswered_words(len(result.tests), result.unanswered))
    return findings


def _box_doubt(task: Task, result: Refutation) -> str:
    if doubt := result.doubt or doubts.unanswered_doubt(len(result.tests), result.unanswered):
        return doubt
    is_proof = result.whole and not doubts.largest_error(result.tests)
    return "" if is_proof else doubts.trivial_doubt(task.puzzle, result.tests)


def _rests_on(task: Task, known: Sequence[Case], result: Refutation) -> str:
    tests, over = len(result.tests), domain.describe(task.puzzle.domain or {})
    if wrong := sum(not case.passed for case in result.tests):
        return f"Differed from the box on {wrong:,} of {tests:,} fresh inputs, each {over}."
    if wrong := sum(not case.passed for case in known):
        return f"Differed from the box on {wrong:,} of the {len(known):,} inputs that it knew, each {over}."
    if result.whole and not result.unanswered:
        return f"Agreed with the box on the whole domain, {result.whole:,} inputs ({tests:,} fresh): {over}."
    return f"Agreed with the box on {tests:,} fresh inputs, each {over}."
