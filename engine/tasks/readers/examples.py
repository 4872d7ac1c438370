"""From cases to a task without an oracle."""

from engine.errors import UserError
from engine.puzzle import Example, Puzzle
from engine.settings.tasks import TaskOptions
from engine.tasks.held_out import lopsided_tests
from engine.tasks.readers import SUITE, task_id
from engine.tasks.readers.bad_rows import order, without_bad_rows
from engine.tasks.readers.cases import Case, Cases, sides
from engine.tasks.readers.grids import are_grids, check_grid_limits
from engine.tasks.readers.json_text import check_count
from engine.tasks.reading import Reading, RowReading
from engine.tasks.task import Task
from engine.values import canonical, digest

MOST_VISIBLE = 200  # of a split that we make; each candidate is run on all of them
HELD_OUT_SHARE = 0.3
_SAMPLES_SHOWN = 3


def examples_task(name: str, cases: Cases, options: TaskOptions) -> Task:
    comparison = options.comparison
    check_count(len(cases.train) + len(cases.test))
    grids = cases.may_be_grids and are_grids(cases)
    if grids:
        check_grid_limits(cases)
    cases = without_bad_rows(cases, comparison)
    if not cases.train:
        raise UserError("has no examples to learn from")
    train, test = (cases.train, cases.test) if cases.test else _split(cases.train, options.seed)
    inputs = tuple(case.input for case in test)
    outputs = tuple(case.output for case in test) if test[0].answered else None
    warnings = list(cases.warnings)
    shown = {case.key for case in train}
    if repeats := sum(case.key in shown for case in test):
        warnings.append(f"{repeats} of the {len(test)} held-out inputs are also among the examples")
    examples = tuple(Example(input=case.input, output=case.output) for case in train)
    if grids:
        puzzle = Puzzle(kind="grid", examples=examples, test_inputs=inputs)
    else:
        puzzle = Puzzle(
            kind="value",
            examples=examples,
            comparison=comparison,
            input_name=cases.input_name,
            output_name=cases.output_name,
        )
    reading = _reading(cases, train, test)
    plain_arc = grids and not (reading.set_aside or reading.repeats or cases.source)
    return Task(
        id=task_id(name),
        suite=SUITE,
        data_version=digest(canonical([value for _, value in sides(train + test)]))[:7],
        puzzle=puzzle,
        held_out_inputs=inputs,
        held_out_outputs=outputs,
        example_lines=tuple(case.line for case in train if case.line),
        held_out_lines=tuple(case.line for case in test if case.line),
        reading=None if plain_arc else reading,
        warnings=(*warnings, *lopsided_tests(outputs or ())),
    )


def _split(cases: list[Case], seed: int) -> tuple[list[Case], list[Case]]:
    """By a hash of each input, so the order of the rows does not matter and no input lands on both sides."""
    by_hash = {digest(f"{seed} {case.key}"): case for case in reversed(cases)}
    if len(by_hash) < 2:
        raise UserError("needs at least two different examples, so that one can be held out")
    shuffled = [by_hash[key] for key in sorted(by_hash)]
    visible = min(MOST_VISIBLE, len(shuffled) - max(1, round(HELD_OUT_SHARE * len(shuffled))))
    return shuffled[:visible], shuffled[visible:]


def _reading(cases: Cases, train: list[Case], test: list[Case]) -> Reading:
    samples = sorted(train, key=lambda case: case.line)[:_SAMPLES_SHOWN]
    return Reading(
        source=cases.source,
        columns=tuple(cases.columns),
        examples=len(train),
        tests=len(test),
        repeats=len(cases.train) + len(cases.test) - len(train) - len(test),
        samples=tuple(RowReading(place=case.place, input=case.input, output=case.output) for case in samples),
        set_aside=tuple(sorted(cases.skipped + cases.faults, key=order)),
        notes=tuple(cases.notes),
    )
