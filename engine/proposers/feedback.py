"""Where a program goes wrong, in as few words as will locate the fault."""

from collections import defaultdict
from itertools import groupby, takewhile

from engine.candidates import Trial
from engine.proposers.showing import LONGEST_QUOTE, as_python, quoted, shortened, size
from engine.puzzle import Example
from engine.scoring import as_grid
from engine.values import Grid

MISTAKES_SHOWN = 4  # pairs of a wrong colour and the right one
BLOCKS_SHOWN = 5  # of each mistake
LARGEST_GRID_SHOWN = 120  # cells of a grid of the wrong size
COORDINATES = "Rows (r) and columns (c) count from 0."

Cell = tuple[int, int]


def value_failure(example: Example, trial: Trial) -> str:
    expected, got = as_python(example.output), trial.error or as_python(trial.output)
    alike = takewhile(lambda letters: letters[0] == letters[1], zip(expected, got))
    parting = 0 if trial.error else sum(1 for _ in alike)
    expected, got = (shortened(text, LONGEST_QUOTE, around=parting) for text in (expected, got))
    return f"input {quoted(example.input)}: expected {expected}, got {got}"


def grid_failure(number: int, example: Example, trial: Trial, *, places: bool = True) -> str:
    got = as_grid(trial.output)
    if trial.error:
        fault = f"it fails: {shortened(trial.error, LONGEST_QUOTE)}"
    elif got is None:
        fault = f"it returns no grid of colours 0 to 9, but {quoted(trial.output)}"
    elif got == example.input:
        fault = "it returns the input unchanged"
    elif size(got) != size(example.output):
        fault = f"it returns {size(got)}, not {size(example.output)}{_in_digits(got) if places else ''}"
    else:
        fault = wrong_cells(got, example.output, places=places)
    return f"Example {number}: {fault}"


def wrong_cells(got: Grid, expected: Grid, *, places: bool = True) -> str:
    """Such as "5 of 36 cells are wrong: 0 should be 8 at r1-2 c3-4; 8 should be 0 at r5 c0"."""
    mistakes: dict[tuple[int, int], list[Cell]] = defaultdict(list)
    for r, rows in enumerate(zip(got, expected)):
        for c, colours in enumerate(zip(*rows)):
            if colours[0] != colours[1]:
                mistakes[colours].append((r, c))
    wrong = sum(map(len, mistakes.values()))
    count = f"{wrong} of {len(got) * len(got[0])} cells {'is' if wrong == 1 else 'are'} wrong"
    if not places:
        return count
    commonest = sorted(mistakes.items(), key=lambda mistake: -len(mistake[1]))
    parts = [
        f"{was} should be {right} at {_places(cells)}" for (was, right), cells in commonest[:MISTAKES_SHOWN]
    ]
    if others := [cell for _, cells in commonest[MISTAKES_SHOWN:] for cell in cells]:
        parts.append(f"{len(others)} other mistakes within {_box(others)}")
    # A small grid with scattered mistakes says more, in less room, as it is.
    return count + min(filter(None, [f": {'; '.join(parts)}", _in_digits(got) * (wrong > 1)]), key=len)


def _places(cells: list[Cell]) -> str:
    blocks = _blocks(cells)
    rest = [cell for block in blocks[BLOCKS_SHOWN:] for cell in block]
    shown = ", ".join(map(_box, blocks[:BLOCKS_SHOWN]))
    return f"{shown} and {len(rest)} more within {_box(rest)}" if rest else shown


def _blocks(cells: list[Cell]) -> list[list[Cell]]:
    """Cells in reading order as rectangles: runs along a row, each joined to a like run just above it."""
    blocks: list[list[Cell]] = []
    open_below: dict[tuple[int, int, int], list[Cell]] = {}  # by the next row, and the first and last column
    for _, numbered in groupby(enumerate(cells), lambda each: (each[1][0], each[1][1] - each[0])):
        run = [cell for _, cell in numbered]
        (row, first), last = run[0], run[-1][1]
        block = open_below.pop((row, first, last), [])
        if not block:
            blocks.append(block)
        block += run
        open_below[row + 1, first, last] = block
    return blocks


def _box(cells: list[Cell]) -> str:
    rows, columns = zip(*cells)
    return f"r{_span(rows)} c{_span(columns)}"


def _span(places: tuple[int, ...]) -> str:
    return str(min(places)) if min(places) == max(places) else f"{min(places)}-{max(places)}"


def _in_digits(grid: Grid) -> str:
    if len(grid) * len(grid[0]) > LARGEST_GRID_SHOWN:
        return ""
    return "; its rows are " + " / ".join("".join(map(str, row)) for row in grid)
