"""One search, from examples to the simplest expressions that fit them."""

import gc
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace

import numpy as np

from engine.puzzle import Comparison, Example, Puzzle
from engine.search.functions.attempt import Attempt
from engine.search.functions.constants import Literals
from engine.search.functions.goal import Goal
from engine.search.functions.language.evaluate import outputs
from engine.search.functions.language.expressions import INPUT, LOOPS, Expr, walk
from engine.search.functions.language.primitives import FAILED
from engine.search.functions.lifting import lift_comprehensions
from engine.search.functions.meter import Meter, OutOfSteps
from engine.search.functions.polish import polished
from engine.search.functions.sampling import first_sample
from engine.search.functions.space import Space
from engine.search.functions.tactics import TACTICS
from engine.search.functions.tactics.lookup import matching
from engine.search.functions.variables import input_variables
from engine.values import Json

MAX_RESAMPLES = 4
ROWS_PER_MISTAKE = 5
MAX_HELPERS = 30
LOOK_ALIKES = 16
LOOK_ALIKE_STEPS = 1_000_000


@dataclass(frozen=True)
class Finding:
    expr: Expr
    passed: int  # of the puzzle's examples
    convincing: bool = False


@dataclass(frozen=True)
class Hints:
    programs: tuple[Expr, ...] = ()  # earlier guesses, whose cases may still be right
    helpers: tuple[Expr, ...] = ()  # expressions that count as simple


@contextmanager
def _workspace() -> Iterator[None]:
    """A search keeps nearly all that it makes, so the collector runs only once, at its end.

    NaN is how failures are marked, so numpy need not warn of it.
    """
    was_collecting = gc.isenabled()
    gc.disable()
    try:
        with np.errstate(all="ignore"):
            yield
    finally:
        gc.collect(0)
        if was_collecting:
            gc.enable()


@_workspace()
def search(puzzle: Puzzle, steps: int, level: int, hints: Hints) -> list[Finding]:
    """The fits, simplest first, then the nearest misses. There is always at least one finding."""
    meter = Meter(steps)
    sample = first_sample(puzzle.examples, [e for p in hints.programs[:1] for e in failures(p, puzzle)])
    offered: list[Expr] = []
    for _ in range(MAX_RESAMPLES):
        attempt = _attempt(puzzle, sample, meter)
        with suppress(OutOfSteps):
            _use(hints, attempt)
            attempt.advance(level)
        offered = [*attempt.fits[:12], *attempt.near_misses[:6], *offered]
        wrong = failures(attempt.fits[0], puzzle) if attempt.fits else []
        unseen = [example for example in wrong if example not in sample]
        if not unseen or meter.left <= 0:
            break
        sample += unseen[:: 1 + len(unseen) // 12]
        hints = Hints(tuple(attempt.fits[:1]), hints.helpers)
    findings = []
    for expr in dict.fromkeys(offered or [INPUT]):
        passed = len(puzzle.examples) - len(failures(expr, puzzle))
        findings.append(Finding(expr, passed, passed == len(puzzle.examples) and attempt.is_convincing(expr)))
    best, *others = sorted(findings, key=lambda finding: -finding.passed)
    allowed = len(puzzle.examples) - best.passed
    neat = polished(best.expr, lambda expr: len(failures(expr, puzzle)) <= allowed)
    return [replace(best, expr=neat), *(finding for finding in others if finding.expr != neat)]


@_workspace()
def look_alikes(puzzle: Puzzle, probes: list[Json]) -> list[Expr]:
    """Simple fits that a search would merge. Rows for the probes, with no outputs, keep them apart."""
    attempt = _attempt(puzzle, first_sample(puzzle.examples), Meter(LOOK_ALIKE_STEPS), probes)
    found: list[Expr] = []
    with suppress(OutOfSteps):
        for attempt.level in (0, 1):
            found += matching(attempt, LOOK_ALIKES)
    return [expr for expr in dict.fromkeys(found) if fits(expr, puzzle)]


def fits(expr: Expr, puzzle: Puzzle) -> bool:
    # Most programs that are asked about fail at once, so a few examples go first.
    return not _wrong(expr, puzzle.examples[-6:], puzzle) and not _wrong(expr, puzzle.examples[:-6], puzzle)


def failures(expr: Expr, puzzle: Puzzle) -> list[Example]:
    return _wrong(expr, puzzle.examples, puzzle)


def _wrong(expr: Expr, examples: Sequence[Example], puzzle: Puzzle) -> list[Example]:
    results = outputs(expr, [example.input for example in examples])
    return [
        example
        for example, result in zip(examples, results)
        if result is FAILED or not puzzle.comparison.matches(example.output, result)
    ]


def _attempt(puzzle: Puzzle, sample: list[Example], meter: Meter, probes: Sequence[Json] = ()) -> Attempt:
    inputs, wanted = [*(example.input for example in sample), *probes], [example.output for example in sample]
    leaves = input_variables(puzzle, inputs)
    space = Space([{"x": value} for value in inputs], leaves, Literals.of(inputs, wanted), meter)
    is_loose = puzzle.comparison.tolerance > Comparison().tolerance and "float" in space.literals.types
    goal = Goal(tuple(range(len(sample))), wanted).within(puzzle.comparison.tolerance if is_loose else 0.0)
    if not puzzle.has_oracle:
        goal = replace(goal, spare=len(sample) // ROWS_PER_MISTAKE, is_noisy=goal.kind == "float")
    return Attempt(space, goal, TACTICS)


def _use(hints: Hints, attempt: Attempt) -> None:
    space = attempt.space
    for helper in hints.helpers[-MAX_HELPERS:]:
        if not any(node.op in LOOPS for node in walk(helper)):
            space.bank.include(helper, space.evaluate(helper), 2, is_leaf=False)
        attempt.offer(helper)
    for program in hints.programs:
        attempt.offer(program)
    space.hints = [case for program in hints.programs[:1] for case in _cases(program)]
    lift_comprehensions(space)


def _cases(program: Expr) -> list[Expr]:
    if program.op == "if":
        return _cases(program.args[1]) + _cases(program.args[2])
    if program.op in ("round_to", "larger", "smaller"):
        return [program, *(case for arg in program.args for case in _cases(arg))]
    return [program]
