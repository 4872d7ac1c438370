"""The score that picks paper-active's final program: accuracy, less complexity and hard-coding."""

import ast
from collections.abc import Iterator, Sequence
from statistics import fmean

from engine.candidates import Candidate
from engine.puzzle import Example
from engine.syntax import parse
from engine.values import Json, canonical

LONGEST_LITERAL = 120


def stage_score(program: Candidate, examples: Sequence[Example]) -> float:
    source = program.source or ""
    accuracy = fmean(trial.passed for trial in program.trials) if program.trials else 0.0
    return max(0.0, accuracy - penalty(source, examples))


def penalty(source: str, examples: Sequence[Example]) -> float:
    return 0.1 * complexity(source) + 0.1 * hard_coding(source, examples)


def complexity(source: str) -> float:
    """From 0 to 1, by length, branches, loops and functions."""
    if (tree := parse(source)) is None:
        return 1.0
    nodes = list(ast.walk(tree))
    branches = sum(isinstance(node, ast.If | ast.IfExp | ast.Match) for node in nodes)
    loops = sum(isinstance(node, ast.For | ast.While | ast.AsyncFor) for node in nodes)
    functions = sum(isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef) for node in nodes)
    length = max(0.0, (len(source) - 400) / 1600)
    return min(1.0, length + (3 * branches + 4 * loops + 2 * max(0, functions - 1)) / 100)


def hard_coding(source: str, examples: Sequence[Example]) -> float:
    """From 0 to 1: the share of the program's telling constants that occur in the examples."""
    if (tree := parse(source)) is None:
        return 1.0
    constants = [node.value for node in ast.walk(tree) if isinstance(node, ast.Constant)]
    written = _reprs([value for value in constants if not _is_trivial(value)])
    known = _reprs([part for each in examples for part in parts([each.input, each.output])])
    return len(written & known) / max(4, len(written))


def embedded_inputs(source: str, examples: Sequence[Example]) -> int:
    """How many known inputs stand in the program as literals. Scalars and shorter sequences prove nothing."""
    inputs = [each.input for each in examples]
    telling = {canonical(v) for v in inputs if isinstance(v, list | str | dict) and len(v) >= 2}
    tree = parse(source)
    return len(telling & set(_literals(tree))) if tree else 0


def parts(value: Json) -> Iterator[Json]:
    """`value` and everything inside it."""
    yield value
    if isinstance(value, list | dict):
        for part in [*value, *value.values()] if isinstance(value, dict) else value:
            yield from parts(part)


def _literals(tree: ast.Module) -> Iterator[str]:
    for node in ast.walk(tree):
        if isinstance(node, ast.List | ast.Tuple | ast.Set | ast.Dict | ast.Constant):
            try:
                yield canonical(ast.literal_eval(ast.List(node.elts) if isinstance(node, ast.Set) else node))
            except (ValueError, TypeError, RecursionError):
                continue  # not a literal, or not one that an input could be


def _is_trivial(value: object) -> bool:
    return value is None or (isinstance(value, int | float) and abs(value) <= 2)


def _reprs(values: Sequence[Json]) -> set[str]:
    short = [v for v in values if not isinstance(v, int) or abs(v) < 10**LONGEST_LITERAL]  # repr has a limit
    return {text for text in map(repr, short) if len(text) <= LONGEST_LITERAL}
