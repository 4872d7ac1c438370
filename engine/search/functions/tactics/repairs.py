"""Mends a program that is nearly right: refits its constants, builds on its result, or adds a case to it."""

from collections.abc import Iterator
from functools import partial
from itertools import pairwise

import numpy as np

from engine.search.functions.attempt import Attempt
from engine.search.functions.conditions import cut
from engine.search.functions.constants import tidy
from engine.search.functions.features import Array, as_floats
from engine.search.functions.kinds import NUMBERS
from engine.search.functions.language.expressions import (
    MIRRORED,
    Expr,
    call,
    const,
    cost,
    free_variables,
    negation,
    walk,
)
from engine.search.functions.space import column
from engine.search.functions.tactics.intermediates import with_intermediate

Path = tuple[int, ...]  # from the top of an expression down to one of its parts

MAX_CONSTANTS = 16
MAX_ROUNDS = 6
MAX_CUTS = 12
NEARBY = (1, -1, 2, -2)
NEWTON_STEPS = 6
NUDGE = 0.01  # relative; large enough to show through a rounding to cents
MAX_DIGITS = 6
LEAST_CASE = 3  # rows; a case with fewer is left to the constants


def refitted(attempt: Attempt) -> Iterator[Expr]:
    """Changes the constants of an earlier program, for as long as that shortens its description."""
    for program in attempt.space.programs[: 0 if attempt.depth else 2]:
        for _ in range(MAX_ROUNDS):
            if all(attempt.measure.hits(program)):
                break
            best = min((program, *_changes(attempt, program)), key=partial(_length, attempt))
            if best == program:
                break
            yield (program := best)


def _length(attempt: Attempt, expr: Expr) -> float:
    return attempt.measure.describe(expr).length


def _changes(attempt: Attempt, program: Expr) -> Iterator[Expr]:
    paths = list(_numbers(program))[:MAX_CONSTANTS]
    thresholds = [path for path in paths if path and _at(program, path[:-1]).op in MIRRORED]
    for path in thresholds:
        yield from _moved_threshold(attempt, program, path)
    for path in paths:
        if isinstance(value := _at(program, path).value, int):
            yield from (_replaced(program, path, const(value + step)) for step in NEARBY)
    amounts = [path for path in paths if path not in thresholds and not _is_structural(program, path)]
    if attempt.goal.kind in NUMBERS:
        for chosen in dict.fromkeys((*((path,) for path in amounts), tuple(amounts))):
            yield from _solved_for(attempt, program, chosen)


def _numbers(expr: Expr, path: Path = ()) -> Iterator[Path]:
    if expr.op == "const" and type(expr.value) in (int, float) and abs(expr.value) < 1e15:
        yield path
    for position, arg in enumerate(expr.args):
        yield from _numbers(arg, (*path, position))


def _is_structural(program: Expr, path: Path) -> bool:
    """Whether the constant is a count or a modulus, which cannot be changed by a little."""
    ops = {_at(program, path[:depth]).op for depth in range(len(path))[-1:]}
    return not ops <= {"add", "subtract", "multiply", "divide", "larger", "smaller", "if", "negate"}


def _at(expr: Expr, path: Path) -> Expr:
    return _at(expr.args[path[0]], path[1:]) if path else expr


def _replaced(expr: Expr, path: Path, part: Expr) -> Expr:
    if not path:
        return part
    args = list(expr.args)
    args[path[0]] = _replaced(args[path[0]], path[1:], part)
    return expr._replace(args=tuple(args))


def _moved_threshold(attempt: Attempt, program: Expr, path: Path) -> Iterator[Expr]:
    """The comparison, cut just below or above the values at which the program goes wrong."""
    test = _at(program, path[:-1])
    subject, op = test.args[1 - path[-1]], test.op if path[-1] else MIRRORED[test.op]
    if not free_variables(subject) <= free_variables(program):
        return
    values = as_floats(attempt.measure.run(subject))
    missed = set(values[~np.array(attempt.measure.hits(program))].tolist())
    known = np.unique(values[np.isfinite(values)]).tolist()
    gaps = [(low, high) for low, high in pairwise(known) if (low in missed) != (high in missed)]
    gaps.sort(key=lambda gap: abs(gap[0] - test.args[path[-1]].value))
    for low, high in gaps[:MAX_CUTS]:
        comparison, threshold = cut(low, high)
        below = call(comparison, subject, const(threshold))
        yield _replaced(program, path[:-1], below if op in ("less", "at_most") else negation(below))


def _solved_for(attempt: Attempt, program: Expr, paths: tuple[Path, ...]) -> Iterator[Expr]:
    """Gauss-Newton on the constants at `paths`, and then the result rounded to each number of digits."""

    def having(numbers: Array, digits: int = 12) -> Expr:
        changed = program
        for path, number in zip(paths, numbers.tolist()):
            changed = _replaced(changed, path, const(tidy(round(float(f"{number:.{digits}g}"), 9))))
        return changed

    numbers = np.array([_at(program, path).value for path in paths], float)
    for _ in range(NEWTON_STEPS if paths else 0):
        errors = attempt.measure.errors(having(numbers))
        nudges = np.diag(NUDGE * np.maximum(np.abs(numbers), NUDGE))
        slopes = np.array(
            [(attempt.measure.errors(having(numbers + n)) - errors) / n.sum() for n in nudges]
        ).T
        usable = np.isfinite(slopes).all(axis=1)
        # Rows that are far off belong to another case, or are mistakes, so they count for less.
        weights = 1 / np.sqrt(np.abs(errors[usable]) + np.median(np.abs(errors[usable])) + 1e-9)
        if not usable.any():
            return
        step = np.linalg.lstsq(slopes[usable] * weights[:, None], -errors[usable] * weights, rcond=1e-9)[0]
        numbers = numbers + step
        if not np.isfinite(numbers).all():
            return
        if (np.abs(step) <= 1e-7 * np.abs(numbers)).all():
            break
    yield from (having(numbers, digits) for digits in range(1, MAX_DIGITS + 1 if paths else 0))


def built_on(attempt: Attempt) -> Iterator[Expr]:
    """The result of an earlier program as a variable of a new search."""
    space = attempt.space
    for program in space.programs[:1] if attempt.level and not attempt.depth and not attempt.has_paid else ():
        if program.args and cost(program) > 2 and all(node.op != "raise" for node in walk(program)):
            result = column(program, space.evaluate(program))
            further = space.once(("intermediate", program), partial(with_intermediate, space, result))
            yield from attempt.solve(attempt.goal, further, attempt.level - 1)


def missing_case(attempt: Attempt) -> Iterator[Expr]:
    """A rule for the rows that the nearest miss gets wrong. `cases` then finds the test between the two."""
    if attempt.depth or not attempt.level or attempt.has_paid or not attempt.near_misses:
        return
    hits = attempt.hits[attempt.near_misses[0]]
    missed = attempt.goal.only(row for row, hit in enumerate(hits) if not hit)
    if LEAST_CASE <= len(missed.rows) <= len(hits) - LEAST_CASE and len(set(map(repr, missed.values))) > 2:
        yield from attempt.solve(missed, level=attempt.level - 1)
