"""Telling a damaged ARC task from a task that was never about grids."""

from dataclasses import replace
from itertools import islice

from engine.errors import UserError
from engine.quoting import brief
from engine.tasks.readers.cases import Case, Cases, sides
from engine.values import MAX_GRID_SIDE, Json, is_grid

_ADVICE = 'if these are not ARC grids, add "kind": "value" beside "train"'
# The search's memory grows with both.
MOST_GRID_PAIRS = 200
MOST_GRID_CELLS = 40_000
_NEAR_COLOURS = [*range(11), *"0123456789"]


def are_grids(cases: Cases) -> bool:
    values = (value for _, value in sides(cases.train + cases.test))
    return all(is_grid(value) and max(len(value), len(value[0])) <= MAX_GRID_SIDE for value in values)


def check_grid_limits(cases: Cases) -> None:
    pairs = cases.train + cases.test
    cells = sum(len(grid) * len(grid[0]) for _, grid in sides(pairs))
    if len(pairs) > MOST_GRID_PAIRS or cells > MOST_GRID_CELLS:
        raise UserError(
            f"has more than the limit of {MOST_GRID_PAIRS} pairs of grids or {MOST_GRID_CELLS:,} cells; "
            f"keep fewer ({_ADVICE})"
        )


def with_sound_grids(cases: Cases, *, declared: bool) -> Cases:
    """Refuses the first fault, if the values are `declared` to be grids or plainly meant to be."""
    if all(case.output is None for case in cases.test) and all(is_grid(case.output) for case in cases.train):
        cases = replace(cases, test=[replace(case, answered=False) for case in cases.test])
    if are_grids(cases) or not (
        declared or _meant_as_grids([value for _, value in sides(cases.train + cases.test)])
    ):
        return cases
    train, test = ([_with_integers(case) for case in part] for part in (cases.train, cases.test))
    for place, value in sides(train + test):
        if fault := _fault(value):
            raise UserError(f"{place}: {fault}" + ("" if declared else f" ({_ADVICE})"))
    return replace(cases, train=train, test=test)


def grid_doubts(cases: Cases) -> list[str]:
    """For a plain list of examples, which has no place to declare its kind: a warning, and no refusal."""
    values = sides(cases.train + cases.test)
    if not _meant_as_grids([value for _, value in values]):
        return []
    faults = (f"{place}: {fault}" for place, value in values if (fault := _fault(value)))
    return [
        f"{fault}, so the task is read as plain values and not as ARC grids" for fault in islice(faults, 1)
    ]


def _with_integers(case: Case) -> Case:
    """A grid that went through numpy has 1.0 for the colour 1."""

    def whole(value: Json) -> Json:
        if isinstance(value, list):
            return [item if type(item) is int else whole(item) for item in value]
        return int(value) if type(value) is float and value.is_integer() else value

    return replace(case, input=whole(case.input), output=whole(case.output))


def _meant_as_grids(values: list[Json]) -> bool:
    # A task from grids to numbers has grids for at most one half of its values, plus its unanswered tests.
    sound = sum(map(is_grid, values))
    tables = [value for value in values if _is_table(value)]
    if len(tables) < len(values):
        return len(values) - len(tables) == 1 and sound >= 3
    cells = [cell for table in tables for row in table for cell in row]
    return 2 * sound >= len(values) or all(type(c) is not bool and c in _NEAR_COLOURS for c in cells)


def _is_table(value: Json) -> bool:
    return isinstance(value, list) and all(isinstance(row, list) for row in value)


def _fault(value: Json) -> str:
    if not _is_table(value):
        return f"{brief(value, 30)} is not a grid, which is a list of rows"
    if not value or not value[0]:
        return "the grid is empty"
    if max(len(value), len(value[0])) > MAX_GRID_SIDE:
        return f"the grid is {len(value)} by {len(value[0])}, and the limit is {MAX_GRID_SIDE} each way"
    for y, row in enumerate(value, 1):
        if len(row) != len(value[0]):
            return f"the grid is ragged: row {y} has {len(row)} cells and row 1 has {len(value[0])}"
        for x, cell in enumerate(row, 1):
            if type(cell) is not int or not 0 <= cell <= 9:
                return f"row {y}, column {x} is {brief(cell, 20)}, but colours are the integers 0 to 9"
    return ""
