"""From a program's results to what can be said of it."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from engine import domain
from engine.quoting import brief
from engine.refutation import doubts, patterns
from engine.refutation.cases import Case
from engine.refutation.refuter import Refutation
from engine.tasks.readers import SUITE
from engine.tasks.task import Task

MANY_UNANSWERED = 0.25


@dataclass
class Findings:
    solved: bool | None
    misses: list[Case]  # among tests and evidence alike
    inconclusive: str = ""
    box_at_fault: bool = False  # it is inconclusive for want of answers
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
            findings.inconclusive = _doubt(task, held_out, cases)
            findings.solved = not findings.inconclusive
    return findings


def box_findings(task: Task, known: Sequence[Case], result: Refutation) -> Findings:
    """The box is never wrong, so a miss on the evidence counts against a program as much as a test does."""
    cases = [*known, *result.tests]
    misses = [*result.misses, *(case for case in known if not case.passed)]
    fault = "" if misses else _fault_of_box(task, result)
    is_proof = result.whole and not doubts.largest_error(result.tests)
    inconclusive = fault or ("" if misses or is_proof else _doubt(task, result.tests, cases))
    findings = Findings(
        solved=not (misses or inconclusive),
        misses=misses,
        inconclusive=inconclusive,
        box_at_fault=bool(fault),
        rests_on=_rests_on(task, known, result),
        pattern=patterns.pattern([*misses, *(case for case in cases if case.passed)]),
        tests=(sum(case.passed for case in result.tests), len(result.tests)),
        largest_error=doubts.largest_error(cases),
    )
    if result.unanswered and not fault:
        asked = len(result.tests) + len(result.unanswered)
        value, failure = result.unanswered[0]
        findings.warnings.append(
            f"the box failed on {len(result.unanswered):,} of {asked:,} tests; for {brief(value)}: {failure}"
        )
    return findings


def _doubt(task: Task, tests: Sequence[Case], cases: Sequence[Case]) -> str:
    return doubts.trivial_doubt(task.puzzle, tests) or doubts.cents_doubt(task.puzzle, cases)


def _fault_of_box(task: Task, result: Refutation) -> str:
    failed = task.unanswered + len(result.unanswered)
    asked = task.unanswered + len(result.unanswered) + len(result.tests)
    if result.doubt or (
        failed <= MANY_UNANSWERED * asked and task.unanswered <= MANY_UNANSWERED * task.drawn
    ):
        return result.doubt
    example = "".join(f" (for {brief(value)}: {failure})" for value, failure in result.unanswered[:1])
    remedy = "narrow the domain to what it accepts, or mend the box"
    return f"the box failed on {failed:,} of {asked:,} inputs{example}; {remedy}"


def _rests_on(task: Task, known: Sequence[Case], result: Refutation) -> str:
    tests, over = len(result.tests), domain.describe(task.puzzle.domain or {})
    if wrong := sum(not case.passed for case in result.tests):
        return f"Differed from the box on {wrong:,} of {tests:,} fresh inputs, each {over}."
    if wrong := sum(not case.passed for case in known):
        return f"Differed from the box on {wrong:,} of the {len(known):,} inputs that it knew, each {over}."
    if result.whole and not result.unanswered:
        return f"Agreed with the box on the whole domain, {result.whole:,} inputs ({tests:,} fresh): {over}."
    return f"Agreed with the box on {tests:,} fresh inputs, each {over}."
