"""Inputs of a function or rows of a table, each with the right output and a program's."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import compress, zip_longest

from app.view.drawing.columns import aligned, titles
from app.view.drawing.lines import Line, one_line
from app.view.drawing.values import input_text, value_text
from app.view.job.state import JobView
from engine.candidates import Candidate, Trial
from engine.events.lifecycle import Miss
from engine.puzzle import Example, Puzzle
from engine.values import Json

MOST_ROWS = 500
_SIGNS = {True: ("✓", "good"), False: ("✗", "bad"), None: (" ", "")}


@dataclass(frozen=True)
class Case:
    passed: bool | None  # None if nothing was run on it, or its answer is unknown
    input: Json
    expected: str
    got: str
    line: int | None = None  # in a table


def case_of(example: Example, trial: Trial | None) -> Case:
    expected = value_text(example.output)
    if trial is None:
        return Case(None, example.input, expected, "")
    error = last_line(trial.error)
    return Case(
        trial.passed,
        example.input,
        expected,
        error or (expected if trial.passed else value_text(trial.output)),
    )


def on_examples(view: JobView, candidate: Candidate | None) -> list[Case]:
    return [case_of(*pair) for pair in view.paired(candidate)]


def on_tests(view: JobView) -> list[Case]:
    """The submission on the task's held-out tests. They stay out of sight until the judge has seen it."""
    if (judged := view.judged) is None:
        return []
    task = view.task
    answers = [value_text(tries[0]) if tries else "no answer" for tries in judged.attempts]
    expected = map(value_text, task.held_out_outputs or ())
    rows = zip_longest(judged.passed, task.held_out_inputs, expected, answers)
    return [Case(passed, value, wanted or "unknown", got or "") for passed, value, wanted, got in rows]


def of_misses(misses: Iterable[Miss]) -> list[Case]:
    return [Case(False, miss.input, value_text(miss.expected), _got(miss), miss.line) for miss in misses]


def _got(miss: Miss) -> str:
    return last_line(miss.error) if miss.error and miss.got is None else value_text(miss.got)


def last_line(error: str) -> str:
    return one_line(error.strip().rpartition("\n")[2])


def misses(view: JobView) -> list[Case]:
    """Of the best candidate. A job that is still open, or from the first release, has no list of them."""
    if view.judged and view.judged.failures:
        return of_misses(view.judged.failures)
    return [case for case in (*on_examples(view, view.best), *on_tests(view)) if case.passed is False]


def table(rows: Sequence[Case], puzzle: Puzzle, width: int) -> list[Line]:
    """Wrong answers come first."""
    if not rows:
        return [[("None yet.", "muted")]]
    shown = sorted(rows, key=lambda case: case.passed is not False)[:MOST_ROWS]
    names = one_line(puzzle.input_name) or "input", one_line(puzzle.output_name) or "expected"
    cells = [titles("", "line", *names, "got"), *map(_row, shown)]
    kept = True, any(case.line for case in shown), True, True, any(case.got for case in shown)
    more: list[Line] = [[(f"… {len(rows) - MOST_ROWS:,} more", "muted")]] if len(rows) > MOST_ROWS else []
    return aligned([list(compress(row, kept)) for row in cells], width) + more


def _row(case: Case) -> list[Line]:
    sign, tone = _SIGNS[case.passed]
    spans = [
        (str(case.line or ""), "muted"),
        (input_text(case.input), ""),
        (case.expected, ""),
        (case.got, tone),
    ]
    return [[span] for span in ((sign, tone), *spans)]
