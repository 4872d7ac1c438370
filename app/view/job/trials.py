"""How a candidate did on each example, and how the job did on the held-out tests."""

from collections.abc import Iterator

from app.view.drawing.grids import Picture, picture_row, wrong_cells
from app.view.drawing.lines import Line, heading, join, paragraph, wrap, wrap_all
from app.view.drawing.values import grid_size, value_text
from app.view.job import cases
from app.view.job.state import JobView
from app.view.states import PEEKED
from engine.candidates import Candidate
from engine.reports import wording as words
from engine.scoring import as_grid
from engine.values import Json

MOST_GRIDS = 12  # drawn for an answer; the Examples tab has them all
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


def grid_blocks(view: JobView, width: int, height: int, digits: bool) -> list[list[Line]]:
    """The best candidate on each example and test, those that it got wrong first."""
    ranked = sorted(_grid_cases(view, view.best), key=lambda case: _urgency(case[0], case[1]))
    return [
        [*wrap(join([[(title, "title")], note]), width), *picture_row(pictures, width, height - 1, digits)]
        for title, note, pictures, _ in ranked[:MOST_GRIDS]
    ]


def _urgency(title: str, note: Line) -> int:
    """Misses that no other attempt made up for, then held-out tests that were passed, then the rest."""
    tones = {tone for _, tone in note}
    if "bad" in tones:
        return 3 if "good" in tones else 0
    return 1 if "good" in tones and title.startswith("Held-out") else 2


def _grid_cases(view: JobView, candidate: Candidate | None) -> Iterator[tuple[str, Line, list[Picture], str]]:
    given = [example.input for example in view.task.puzzle.examples]
    withheld = ", withheld" if candidate and candidate.answers is not None else ""
    for example, trial in view.paired(candidate)[: cases.MOST_ROWS]:
        known = example.input in given
        title = f"Example {given.index(example.input) + 1}{withheld}" if known else "Peeked test"
        pictures = [Picture("input", example.input), Picture("expected", example.output)]
        note: Line = []
        if trial:
            output = example.output if trial.passed else trial.output
            pictures += [] if trial.error else [Picture("predicted", output, example.output)]
            note = _RIGHT if trial.passed else _miss(example.output, output, trial.error)
        yield title, note, pictures, trial.error if trial else ""
    for test, grid in enumerate(view.task.held_out_inputs[: cases.MOST_ROWS]):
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
    puzzle, lines = view.task.puzzle, []
    if candidate and (refuted := view.refutations.get(candidate.id)):
        case = cases.Case(False, refuted.input, value_text(refuted.expected), value_text(refuted.predicted))
        lines = [heading("Refuted by", width), *cases.table([case], puzzle, width), []]
    rows = cases.on_examples(view, candidate)
    tally: Line = [(f"{sum(bool(row.passed) for row in rows)} of {len(rows)} right", "muted")]
    return [
        *lines,
        heading("Examples", width, tally if candidate else []),
        *cases.table(rows, puzzle, width),
        [],
    ]


def _value_tests(view: JobView, width: int) -> list[Line]:
    if (judged := view.judged) is None:
        return [heading("Held-out", width, [("sealed until the job is judged", "muted")])]
    verdict = judged.verdict
    right = f"the submitted program: {verdict.held_out_passed:,} of {verdict.held_out_total:,} right"
    note = join(
        [PEEKED if verdict.peeked else [], [("? unscored" if verdict.solved is None else right, "muted")]]
    )
    return [heading("Held-out", width, note), *cases.table(cases.on_tests(view), view.task.puzzle, width)]
