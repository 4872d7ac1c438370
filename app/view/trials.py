"""How a candidate did on each example, and how the job did on the held-out tests."""

from collections.abc import Iterator, Sequence
from itertools import zip_longest

from app.view.code import listing
from app.view.columns import aligned, titles
from app.view.grids import Picture, picture_row, wrong_cells
from app.view.job import JobView
from app.view.lines import Line, heading, join, one_line, paragraph, side_by_side, wrap_all
from app.view.states import PEEKED
from app.view.values import grid_size, value_text
from engine.candidates import Candidate, Trial
from engine.puzzle import Example
from engine.reports import wording as words
from engine.scoring import as_grid
from engine.values import Json

MOST_ROWS = 500
WIDTH_FOR_VALUES = 90
_RIGHT: Line = [("✓ right", "good")]


def trials(view: JobView, candidate: Candidate | None, width: int, height: int, digits: bool) -> list[Line]:
    lines = (
        wrap_all(paragraph(f"! {candidate.problem}", "bad"), width) if candidate and candidate.problem else []
    )
    if view.task.puzzle.kind == "value":
        return lines + _value_examples(view, candidate, width) + _value_tests(view, width)
    for title, note, pictures, error in _grid_cases(view, candidate):
        lines += [heading(title, width, note), *picture_row(pictures, width, height - 1, digits)]
        lines += [*wrap_all(paragraph(error, "bad") if error else [], width), []]
    return lines


def width_wanted(view: JobView) -> int:
    """For input, expected and predicted to stand side by side at the largest scale."""
    puzzle = view.task.puzzle
    if puzzle.kind == "value":
        return WIDTH_FOR_VALUES
    grids = [*puzzle.test_inputs, *(grid for each in puzzle.examples for grid in (each.input, each.output))]
    return 3 * max(14, *(2 * len(grid[0]) for grid in grids)) + 4


def glimpse(view: JobView, width: int, height: int, digits: bool) -> list[Line]:
    """The best candidate on as many examples as fit, those that it got wrong first."""
    if view.task.puzzle.kind == "value":
        source = view.best.source if view.best and view.best.fits else None  # with no miss to show, it leads
        program = [*listing(source, width), []] if source else []
        return program + _value_examples(view, view.best, width) + _value_tests(view, width)
    cases = sorted(_grid_cases(view, view.best), key=lambda case: _urgency(case[0], case[1]))
    blocks = [
        [join([[(title, "title")], note]), *picture_row(pictures, width, height - 1, digits)]
        for title, note, pictures, _ in cases[:6]
    ]
    return side_by_side(blocks, width, gap=5)


def _urgency(title: str, note: Line) -> int:
    """Misses that no other attempt made up for, then held-out tests that were passed, then the rest."""
    tones = {tone for _, tone in note}
    if "bad" in tones:
        return 3 if "good" in tones else 0
    return 1 if "good" in tones and title.startswith("Held-out") else 2


def _paired(view: JobView, candidate: Candidate | None) -> list[tuple[Example, Trial | None]]:
    examples = view.examples_of(candidate)
    done: Sequence[Trial] = candidate.trials if candidate and not candidate.problem else ()
    return list(zip_longest(examples, done if len(done) == len(examples) else ()))


def _grid_cases(view: JobView, candidate: Candidate | None) -> Iterator[tuple[str, Line, list[Picture], str]]:
    given = [example.input for example in view.task.puzzle.examples]
    withheld = ", withheld" if candidate and candidate.answers is not None else ""
    for example, trial in _paired(view, candidate)[:MOST_ROWS]:
        known = example.input in given
        title = f"Example {given.index(example.input) + 1}{withheld}" if known else "Peeked test"
        pictures = [Picture("input", example.input), Picture("expected", example.output)]
        note: Line = []
        if trial:
            output = example.output if trial.passed else trial.output
            pictures += [] if trial.error else [Picture("predicted", output, example.output)]
            note = _RIGHT if trial.passed else _miss(example.output, output, trial.error)
        yield title, note, pictures, trial.error if trial else ""
    for test, grid in enumerate(view.task.held_out_inputs[:MOST_ROWS]):
        yield f"Held-out {test + 1}", *_grid_test(view, candidate, test, grid), ""


def _grid_test(
    view: JobView, candidate: Candidate | None, test: int, grid: Json
) -> tuple[Line, list[Picture]]:
    """The answer stays out of sight until the judge has seen it."""
    outputs, judged = view.task.held_out_outputs, view.judged
    expected = outputs[test] if judged and outputs else None
    pictures = [Picture("input", grid), *([Picture("expected", expected)] if expected else [])]
    predicted = candidate.predictions[test] if candidate and test < len(candidate.predictions) else None
    if candidate:
        pictures.append(Picture("predicted", predicted, expected))
    if judged is None:
        return [("sealed until the job is judged", "muted")], pictures
    peeked = PEEKED if judged.verdict.peeked else []
    if expected is None:
        return join([[("? unscored", "muted")], peeked]), pictures
    note = _RIGHT if predicted == expected else _miss(expected, predicted, "")
    elsewhere: Line = [("another attempt was right", "good")] * (
        judged.passed[test] and predicted != expected
    )
    second: Line = [("the second attempt", "muted")] * (predicted in judged.attempts[test][1:])
    return join([note, second, elsewhere, peeked]), pictures


def _miss(expected: Json, output: Json, error: str) -> Line:
    grid = as_grid(output)
    if error or grid is None:
        return [("✗ error" if error else "✗ no grid", "bad")]
    if (wrong := wrong_cells(expected, grid)) is None:
        return [(f"✗ {grid_size(grid)} instead of {grid_size(expected)}", "bad")]
    return [(f"✗ {words.count(len(wrong), 'cell')} wrong", "bad")]


def _value_examples(view: JobView, candidate: Candidate | None, width: int) -> list[Line]:
    rows: list[tuple[bool | None, Json, Json, str]] = []
    if candidate and (refuted := view.refutations.get(candidate.id)):
        rows.append((False, refuted.input, refuted.expected, value_text(refuted.predicted)))
    lines = [heading("Refuted by", width), *_value_table(rows, width), []] if rows else []
    rows = []
    for example, trial in _paired(view, candidate):
        if trial is None:
            rows.append((None, example.input, example.output, ""))
        else:
            error = trial.error.strip().rpartition("\n")[2]
            got = one_line(error) or value_text(example.output if trial.passed else trial.output)
            rows.append((trial.passed, example.input, example.output, got))
    tally = f"{sum(bool(row[0]) for row in rows)} of {len(rows)} right" if candidate else ""
    return [
        *lines,
        heading("Examples", width, [(tally, "muted")] if tally else []),
        *_value_table(rows, width),
        [],
    ]


def _value_tests(view: JobView, width: int) -> list[Line]:
    task, judged = view.task, view.judged
    if judged is None:
        sealed = f"{words.count(len(task.held_out_inputs), 'test')}, sealed until the job is judged"
        return [heading("Held-out", width, [(sealed, "muted")])]
    answers = [value_text(tries[0]) if tries else "no answer" for tries in judged.attempts]
    rows = list(zip_longest(judged.passed, task.held_out_inputs, task.held_out_outputs or (), answers))
    tally = (
        f"the submitted program: {sum(judged.passed)} of {len(rows)} right" if judged.passed else "? unscored"
    )
    note = join([PEEKED if judged.verdict.peeked else [], [(tally, "muted")]])
    return [heading("Held-out", width, note), *_value_table(rows, width, known=bool(judged.passed))]


def _value_table(
    rows: Sequence[tuple[bool | None, Json, Json, str]], width: int, known: bool = True
) -> list[Line]:
    """Wrong answers come first."""
    signs = {True: ("✓", "good"), False: ("✗", "bad"), None: (" ", "")}
    table = [titles("", "input", "expected", "predicted")]
    for passed, value, expected, got in sorted(rows, key=lambda row: row[0] is not False)[:MOST_ROWS]:
        wanted = value_text(expected) if known else "unknown"
        table.append([[signs[passed]], [(value_text(value), "")], [(wanted, "")], [(got, signs[passed][1])]])
    more: list[Line] = [[(f"… {len(rows) - MOST_ROWS:,} more", "muted")]] if len(rows) > MOST_ROWS else []
    return aligned(table, width) + more if rows else [[("None yet.", "muted")]]
