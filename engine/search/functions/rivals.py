"""Other programs that fit the same examples: small changes to the best one, and enumerated look-alikes."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache, partial
from random import Random

from engine import domain
from engine.puzzle import Puzzle
from engine.search.functions.conditions import MODULI
from engine.search.functions.constants import tidy
from engine.search.functions.language.evaluate import outputs
from engine.search.functions.language.expressions import Expr, call, const, cost
from engine.search.functions.language.primitives import FAILED
from engine.search.functions.polish import polished
from engine.search.functions.probes import DIVISIBILITY, edge_probes, general_probes
from engine.search.functions.ranking import Finding, Ranking
from engine.search.functions.search import look_alikes
from engine.search.functions.spellings import respellings
from engine.values import Json, canonical

PROBES = 120
FIRST_TRIED = 6
MAX_VARIANTS = 250
MAX_RIVALS = 12  # of the variants
ROUND_MODULI = (20, 25, 50, 200, 500)  # too rare to search with, but easily mistaken for 100
NEAR_OPS = (
    ("less", "at_most"),
    ("greater", "at_least"),
    ("equal", "at_most", "at_least"),
    ("round", "floor", "ceil"),
    ("floor_divide", "round_divide", "ceil_divide"),
)
STRUCTURAL_NUMBERS = ("recent", "lagged", "round_to")  # their last argument has to stay positive


def with_rivals(findings: list[Finding], ranking: Ranking, count: int, rng: Random) -> list[Finding]:
    """The best rule, then rules as right as it that differ from it and from each other on some input."""
    best, puzzle = findings[0], ranking.puzzle
    known: list[Json] = [example.input for example in puzzle.examples]
    schema = puzzle.domain or domain.infer_schema(known)
    draw = cache(partial(general_probes, schema, known, rng, PROBES))  # most rules have no rival
    followed = tuple(example for row, example in enumerate(puzzle.examples) if row not in best.wrong)
    clean = puzzle.model_copy(update={"examples": followed})
    others = [finding.expr for finding in findings[1:] if finding.is_rule]
    if not best.convincing and len({canonical(example.output) for example in followed}) <= 2:
        others += look_alikes(clean, draw()[: PROBES // 3])
    others = [expr for expr in others if fits(expr, clean)] + fitting_variants(best.expr, clean)[:MAX_RIVALS]
    if not others:
        return [best]
    edges = edge_probes(best.expr, schema, known, rng)
    probes = draw() + rng.sample(edges, min(len(edges), PROBES))
    rivals = differing([best.expr, *sorted(others, key=cost)], probes, puzzle)[1:count]
    neat = [polished(rival, partial(fits, puzzle=clean), ranking.measure.run) for rival in rivals]
    return [best, *(replace(ranking.finding(rival), is_rule=True, convincing=False) for rival in neat)]


def variants(expr: Expr) -> list[Expr]:
    """`expr` with one thing changed."""
    return list(dict.fromkeys(_changes(expr)))[:MAX_VARIANTS]


def fits(expr: Expr, puzzle: Puzzle) -> bool:
    # Most programs that are asked about fail at once, so a few examples go first.
    for some in (puzzle.examples[-FIRST_TRIED:], puzzle.examples[:-FIRST_TRIED]):
        results = outputs(expr, [example.input for example in some])
        if any(disagreements([example.output for example in some], results, puzzle)):
            return False
    return True


def fitting_variants(expr: Expr, puzzle: Puzzle) -> list[Expr]:
    return [variant for variant in variants(expr) if fits(variant, puzzle)]


def differing(programs: Sequence[Expr], inputs: list[Json], puzzle: Puzzle) -> list[Expr]:
    """The first of each group of `programs` that agree on `inputs`."""
    kept: list[tuple[Expr, list[Json]]] = []
    for program in programs:
        results = outputs(program, inputs)
        if all(any(disagreements(results, other, puzzle)) for _, other in kept):
            kept.append((program, results))
    return [program for program, _ in kept]


def disagreements(first: list[Json], second: list[Json], puzzle: Puzzle) -> list[bool]:
    return [
        (a is not b) if a is FAILED or b is FAILED else not puzzle.comparison.matches(a, b)
        for a, b in zip(first, second)
    ]


def _changes(expr: Expr) -> Iterator[Expr]:
    if expr.op == "const":
        yield from map(const, _nearby(expr.value))
    for position, arg in enumerate(expr.args):
        for changed in _changes(arg):
            if not (expr.op in STRUCTURAL_NUMBERS and changed.op == "const" and changed.value < 1):
                yield expr._replace(args=(*expr.args[:position], changed, *expr.args[position + 1 :]))
    yield from respellings(expr)
    yield from (expr._replace(op=op) for op in _alternatives().get(expr.op, ()))
    if expr.op in ("and", "or", "larger", "smaller", "abs"):
        yield from expr.args
    if expr.op == "if":
        yield from sorted(expr.args[1:], key=cost)
    if expr.op in DIVISIBILITY and expr.args[1].op == "const":
        moduli = (*MODULI, *ROUND_MODULI)
        yield from (call(expr.op, expr.args[0], const(modulus)) for modulus in moduli)
    if expr.op == "subtract":
        yield call("abs", expr)


def _nearby(value: Json) -> list[Json]:
    if type(value) not in (int, float) or abs(value) > 1e12:
        return []
    steps = (1, 0.01) if isinstance(value, float) else (1,)
    return [tidy(value + sign * step) for step in steps for sign in (1, -1)]


@cache
def _alternatives() -> dict[str, list[str]]:
    found: dict[str, list[str]] = defaultdict(list)
    for group in NEAR_OPS:
        for op in group:
            found[op] += [other for other in group if other != op]
    return found
