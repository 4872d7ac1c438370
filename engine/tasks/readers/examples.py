"""From cases, however they were written down, to a task without an oracle."""

from dataclasses import dataclass, field

from engine.errors import UserError
from engine.puzzle import Comparison, Example, Puzzle
from engine.quoting import brief
from engine.settings.tasks import TaskOptions
from engine.tasks.held_out import lopsided_tests
from engine.tasks.readers import SUITE, task_id
from engine.tasks.readers.json_text import check_count
from engine.tasks.task import Task
from engine.values import Json, canonical, digest, is_grid

MOST_TESTS = 10_000
MOST_VISIBLE = 200  # of a split that we make; each candidate is run on all of them
HELD_OUT_SHARE = 0.3
INPUT_NAMES = ("input", "inputs", "in")
OUTPUT_NAMES = ("output", "outputs", "out", "expected", "expected_output", "result", "answer")


@dataclass(frozen=True)
class Case:
    place: str
    input: Json
    output: Json = None
    answered: bool = True
    line: int = 0  # in a table


@dataclass
class Cases:
    train: list[Case] = field(default_factory=list)
    test: list[Case] = field(default_factory=list)  # empty if the file gives no split
    warnings: list[str] = field(default_factory=list)
    may_be_grids: bool = True
    input_name: str = ""
    output_name: str = ""

    def add(self, case: Case, split: Json = "train") -> None:
        word = str(split).strip().lower()
        if word not in ("train", "test"):
            raise UserError(f"{case.place}: the split is {brief(split)}, but must be train or test")
        (self.train if word == "train" else self.test).append(case)


def examples_task(name: str, cases: Cases, options: TaskOptions) -> Task:
    comparison = Comparison(tolerance=options.tolerance)
    _check(cases, comparison)
    train, test, warnings = cases.train, cases.test, list(cases.warnings)
    if not test:
        train, test = _split(train, options.seed)
    if len(test) > MOST_TESTS:
        warnings.append(f"only the first {MOST_TESTS:,} of {len(test):,} held-out tests are used")
        test = test[:MOST_TESTS]
    inputs = tuple(case.input for case in test)
    outputs = tuple(case.output for case in test) if test[0].answered else None
    shown = {canonical(case.input) for case in train}
    if repeats := sum(canonical(value) in shown for value in inputs):
        warnings.append(f"{repeats} of the {len(test)} held-out inputs are also among the examples")
    grids = cases.may_be_grids and all(map(is_grid, (values for _, values in sides(train + test))))
    examples = tuple(Example(input=case.input, output=case.output) for case in train)
    return Task(
        id=task_id(name),
        suite=SUITE,
        data_version=digest(canonical([value for _, value in sides(train + test)]))[:7],
        puzzle=Puzzle(kind="grid", examples=examples, test_inputs=inputs)
        if grids
        else Puzzle(
            kind="value",
            examples=examples,
            comparison=comparison,
            input_name=cases.input_name,
            output_name=cases.output_name,
        ),
        held_out_inputs=inputs,
        held_out_outputs=outputs,
        example_lines=tuple(case.line for case in train if case.line),
        held_out_lines=tuple(case.line for case in test if case.line),
        warnings=(*warnings, *lopsided_tests(outputs or ())),
    )


def sides(cases: list[Case]) -> list[tuple[str, Json]]:
    """Every input and known output, with its place."""
    return [
        (f"{case.place}, {side}", value)
        for case in cases
        for side, value in (("input", case.input), ("output", case.output))[: 1 + case.answered]
    ]


def _check(cases: Cases, comparison: Comparison) -> None:
    if not cases.train:
        raise UserError("has no examples to learn from")
    check_count(len(cases.train) + len(cases.test))
    needing_outputs = cases.train + (cases.test if any(case.answered for case in cases.test) else [])
    first: dict[str, Case] = {}
    for case in needing_outputs:
        if not case.answered:
            raise UserError(f"{case.place}: the output is missing")
        other = first.setdefault(canonical(case.input), case)
        if not comparison.matches(other.output, case.output):
            raise UserError(
                f"{other.place} and {case.place} contradict each other: the input {brief(case.input, 40)} "
                f"has the outputs {brief(other.output, 40)} and {brief(case.output, 40)}"
            )


def _split(cases: list[Case], seed: int) -> tuple[list[Case], list[Case]]:
    """By a hash of each input, so the order of the rows does not matter and no input lands on both sides."""
    by_hash = {digest(f"{seed} {canonical(case.input)}"): case for case in cases}
    if len(by_hash) < 2:
        raise UserError("needs at least two different examples, so that one can be held out")
    shuffled = [by_hash[key] for key in sorted(by_hash)]
    visible = min(MOST_VISIBLE, len(shuffled) - max(1, round(HELD_OUT_SHARE * len(shuffled))))
    return shuffled[:visible], shuffled[visible:]
