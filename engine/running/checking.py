"""`check`: the judge's tests, on anyone's program. Nothing is stored."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from engine.errors import InfrastructureError, UserError
from engine.events import Event
from engine.journal import Journal
from engine.oracles.oracle import Oracle
from engine.refutation.box import LiveBox
from engine.refutation.cases import Case, Execute, Runner
from engine.refutation.findings import Findings, box_findings, table_findings
from engine.refutation.refuter import Refuter
from engine.running.programs import open_runner
from engine.settings import Settings
from engine.tasks.readers.programs import Program
from engine.tasks.task import Task


@dataclass(frozen=True)
class Checked:
    findings: Findings
    passed: int
    tests: int

    @property
    def agrees(self) -> bool:
        return not self.findings.misses


async def check(
    program: Program, task: Task, settings: Settings, progress: Callable[[str], None] | None = None
) -> Checked:
    source = program.source_for(task)
    try:
        async with open_runner(settings, trusted=False, progress=progress) as execute:
            runner = Runner(source, task.puzzle, execute)
            examples = await runner.cases([(each.input, each.output) for each in task.puzzle.examples])
            _check_it_loads(program, examples)
            if task.oracle and task.fresh_tests:
                return await _against_box(source, task, examples, execute, settings.seed)
            held_out = await runner.cases(list(zip(task.held_out_inputs, task.held_out_outputs or ())))
    except InfrastructureError as error:
        raise UserError(str(error)) from None
    cases, lines = examples + held_out, (*task.example_lines, *task.held_out_lines)
    cases = [replace(case, line=line) for case, line in zip(cases, lines)] or cases
    return Checked(table_findings(task, [], cases), sum(case.passed for case in cases), len(cases))


async def _against_box(source: str, task: Task, examples: list[Case], execute: Execute, seed: int) -> Checked:
    assert task.oracle is not None
    known = task.puzzle.examples
    async with Oracle(task.oracle, known) as oracle:
        box = LiveBox(task, oracle, Journal(_store_nothing), task.fresh_tests)
        result = await Refuter(task, box, execute, task.fresh_tests).refute(
            "check", source, known, (), seed, examples
        )
    findings = box_findings(task, [], result)
    if findings.box_at_fault:
        raise UserError(f"the box cannot be tested: {findings.inconclusive}")
    return Checked(findings, sum(case.passed for case in result.tests), len(result.tests))


def _check_it_loads(program: Program, cases: Sequence[Case]) -> None:
    """An error with no type was raised before the function was called."""
    if cases and all(case.outcome.status == "exception" and not case.outcome.error_type for case in cases):
        cause = " ".join(cases[0].outcome.message.splitlines())
        raise UserError(
            f"{program.origin} does not load in the sandbox, which has none of your files: {cause}"
        )


async def _store_nothing(events: Sequence[Event], **_: object) -> None:
    pass
