"""How near an output is to the expected one, and what that makes a candidate worth."""

from collections.abc import Sequence
from itertools import chain
from operator import eq
from statistics import fmean

from engine.candidates import Trial
from engine.puzzle import Example, Puzzle
from engine.values import Json, is_grid, raises
from sandbox.results import Outcome

ATTEMPTS = 2  # for each test input of a grid task


def behaviour(outcome: Outcome) -> tuple[Json, ...]:
    """What a program answered, as one value or none. Raising is an answer; running out of time is not."""
    if outcome.status == "value":
        return (outcome.value,)
    return (raises(outcome.error_type),) if outcome.status == "exception" and outcome.error_type else ()


def passes(puzzle: Puzzle, expected: Json, outcome: Outcome) -> bool:
    answered = behaviour(outcome)
    return bool(answered) and not _has_stray_tuple(puzzle, outcome) and _is_right(puzzle, expected, *answered)


def trial(puzzle: Puzzle, expected: Json, outcome: Outcome) -> Trial:
    if passes(puzzle, expected, outcome):
        return Trial(passed=True, closeness=1.0)
    if _has_stray_tuple(puzzle, outcome):
        return Trial(passed=False, closeness=0.0, output=outcome.value, error="returned a tuple, not a list")
    if outcome.status != "value":
        return Trial(passed=False, closeness=0.0, error=outcome.message or outcome.status)
    return Trial(passed=False, closeness=closeness(puzzle, expected, outcome.value), output=outcome.value)


def _has_stray_tuple(puzzle: Puzzle, outcome: Outcome) -> bool:
    return outcome.had_tuple and puzzle.comparison.rule == "io2code"


def _is_right(puzzle: Puzzle, expected: Json, actual: Json) -> bool:
    return bool(expected == actual) if puzzle.kind == "grid" else puzzle.comparison.matches(expected, actual)


def as_grid(value: Json) -> Json:
    """`value` as a grid, or None. numpy arithmetic leaves colours as floats or booleans, which count."""
    if is_grid(value):
        return value
    if not (isinstance(value, list) and all(isinstance(row, list) for row in value)):
        return None
    grid = [[int(c) if isinstance(c, bool | float) and c == int(c) else c for c in row] for row in value]
    return grid if is_grid(grid) else None


def closeness(puzzle: Puzzle, expected: Json, actual: Json) -> float:
    """For grids, the share of right cells, and 0 for a wrong shape. For sequences, of right items."""
    if puzzle.kind == "grid":
        grid = as_grid(actual)
        if grid is None or (len(grid), len(grid[0])) != (len(expected), len(expected[0])):
            return 0.0
        return sum(map(eq, chain(*grid), chain(*expected))) / (len(grid) * len(grid[0]))
    if isinstance(expected, list | str) and type(actual) is type(expected) and (expected or actual):
        return sum(map(puzzle.comparison.matches, expected, actual)) / max(len(expected), len(actual))
    return float(puzzle.comparison.matches(expected, actual))


def fitness(trials: Sequence[Trial]) -> float:
    """The share of exact examples plus the mean closeness: 0 to 2."""
    return fmean(each.passed + each.closeness for each in trials) if trials else 0.0


def echo_trials(puzzle: Puzzle, examples: Sequence[Example]) -> list[Trial]:
    """How a program that returns its input would do."""
    return [trial(puzzle, example.output, Outcome("value", example.input)) for example in examples]


def gain(trials: Sequence[Trial], echoes: Sequence[Trial]) -> float:
    """Like `fitness`, but closeness is the share of what returning the input gets wrong that was mended."""
    return fmean(map(_gain, trials, echoes)) if trials else 0.0


def _gain(ours: Trial, echo: Trial) -> float:
    if ours.passed:
        return 2.0
    ahead = ours.closeness - echo.closeness
    return ahead / (1 - echo.closeness) if ahead > 0 else 0.0


def baseline(puzzle: Puzzle, as_gain: bool) -> float:
    """The fitness of returning the input."""
    echoes = echo_trials(puzzle, puzzle.examples)
    return gain(echoes, echoes) if as_gain else fitness(echoes)
