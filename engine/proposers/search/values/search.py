"""One search, from examples to the simplest expressions that fit them."""

import gc
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass

import numpy as np

from engine.proposers.search.values.attempt import Attempt
from engine.proposers.search.values.constants import Literals, scalars
from engine.proposers.search.values.goal import Goal
from engine.proposers.search.values.language.evaluate import outputs
from engine.proposers.search.values.language.expressions import INPUT, Expr, cost
from engine.proposers.search.values.language.primitives import FAILED
from engine.proposers.search.values.lifting import lift_comprehensions
from engine.proposers.search.values.meter import Meter, OutOfSteps
from engine.proposers.search.values.space import Space, unpack
from engine.proposers.search.values.tactics import TACTICS
from engine.puzzle import Comparison, Example, Puzzle
from engine.values import canonical

MAX_EXAMPLES = 120  # the search starts from a sample, and adds examples that its fits get wrong
MAX_SIZE = 900  # in scalars and characters, over the sample's inputs
MAX_RESAMPLES = 4


@dataclass(frozen=True)
class Finding:
    expr: Expr
    passed: int  # of the puzzle's examples
    convincing: bool = False


def search(puzzle: Puzzle, steps: int, level: int, known: Sequence[Expr] = ()) -> list[Finding]:
    """The fits, simplest first, then the nearest misses. `known` are whole programs to try and build on."""
    meter = Meter(steps)
    sample = _first_sample(puzzle.examples)
    for _ in range(MAX_RESAMPLES):
        attempt = _run(puzzle, sample, meter, level, known)
        wrong = failures(attempt.fits[0], puzzle) if attempt.fits else []
        unseen = [example for example in wrong if example not in sample]
        if not unseen or meter.left <= 0:
            break
        sample += unseen[:: 1 + len(unseen) // 12]
    misses = [expr for expr, hits in attempt.hits.items() if not all(hits) and not attempt.memorises(expr)]
    misses.sort(key=lambda expr: (-sum(attempt.hits[expr]), cost(expr)))
    findings = []
    for expr in (*attempt.fits[:12], *misses[:6]):
        wrong = failures(expr, puzzle)
        findings.append(
            Finding(expr, len(puzzle.examples) - len(wrong), not wrong and attempt.is_convincing(expr))
        )
    return sorted(findings, key=lambda finding: -finding.passed)


def failures(expr: Expr, puzzle: Puzzle) -> list[Example]:
    results = outputs(expr, [example.input for example in puzzle.examples])
    return [
        example
        for example, result in zip(puzzle.examples, results)
        if result is FAILED or not puzzle.comparison.matches(example.output, result)
    ]


def _run(puzzle: Puzzle, sample: list[Example], meter: Meter, level: int, known: Sequence[Expr]) -> Attempt:
    inputs, wanted = [example.input for example in sample], [example.output for example in sample]
    leaves = list(unpack(INPUT, inputs, is_tuple=_is_tuple(puzzle)))
    space = Space([{"x": value} for value in inputs], leaves, Literals.of(inputs, wanted), meter)
    is_loose = puzzle.comparison.tolerance > Comparison().tolerance and "float" in space.literals.types
    goal = Goal(tuple(range(len(sample))), wanted, puzzle.comparison.tolerance if is_loose else 0.0)
    attempt = Attempt(space, goal, TACTICS)
    with _quietly(), suppress(OutOfSteps):
        for expr in known:
            attempt.offer(expr)
        lift_comprehensions(space)
        attempt.advance(level)
    return attempt


@contextmanager
def _quietly() -> Iterator[None]:
    """NaN is how failures are marked, so numpy need not warn; and the banks hold no cycles to collect."""
    was_collecting = gc.isenabled()
    gc.disable()
    try:
        with np.errstate(all="ignore"):
            yield
    finally:
        if was_collecting:
            gc.enable()


def _is_tuple(puzzle: Puzzle) -> bool:
    """Whether the input is a fixed number of arguments, and not a list that happened to keep its length."""
    if domain := puzzle.domain:
        return "prefixItems" in domain or (
            "maxItems" in domain and domain.get("minItems") == domain["maxItems"]
        )
    first = puzzle.examples[0].input
    return len(puzzle.examples) >= 4 or (isinstance(first, list) and len(set(map(type, first))) > 1)


def _first_sample(examples: Sequence[Example]) -> list[Example]:
    distinct = list({canonical(example.input): example for example in examples}.values())
    spread = distinct[:: 1 + (len(distinct) - 1) // MAX_EXAMPLES]
    sample: list[Example] = []
    room = MAX_SIZE
    for example in sorted(spread, key=_size):
        room -= _size(example)
        if room < 0 and len(sample) >= 3:
            break
        sample.append(example)
    return [example for example in spread if example in sample]


def _size(example: Example) -> int:
    """Only sequences are costly: a record's fields do not multiply the rows."""
    fields = example.input.values() if isinstance(example.input, dict) else [example.input]
    sequences = [field for field in fields if isinstance(field, list | str)]
    return sum(len(s) if isinstance(s, str) else len(s) + sum(1 for _ in scalars(s)) // 4 for s in sequences)
