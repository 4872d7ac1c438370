"""Reasons to doubt a rule that pays for itself: the examples may still leave a choice open."""

import math
import re
from collections.abc import Sequence
from random import Random
from typing import NamedTuple

import numpy as np

from engine.puzzle import Puzzle
from engine.search.functions.constants import tidy
from engine.search.functions.features import as_floats
from engine.search.functions.language.evaluate import outputs
from engine.search.functions.language.expressions import (
    MIRRORED,
    Expr,
    free_variables,
    significant_digits,
    walk,
)
from engine.search.functions.language.primitives import FAILED
from engine.search.functions.measure import Measure
from engine.values import Json

BLENDS = 40
LEAST_DISPUTED = 2  # of the blends
TOKEN = re.compile(r"(\w+)")
JOINED_WORD = re.compile(r"[A-Z][a-z]+(?=[A-Z])")


class OpenThreshold(NamedTuple):
    """No example lies between `low` and `high`, where another number is as round as the one chosen."""

    chosen: float
    low: float
    high: float


def open_threshold(expr: Expr, measure: Measure) -> OpenThreshold | None:
    for node in dict.fromkeys(walk(expr)):
        is_threshold = node.op in MIRRORED and node.args[1].op == "const"
        if not is_threshold or not free_variables(node) <= free_variables(expr):
            continue
        chosen, values = node.args[1].value, as_floats(measure.run(node.args[0]))
        if type(chosen) not in (int, float) or not 0 < abs(chosen) < 1e15:
            continue
        is_below = values <= chosen if node.op in ("at_most", "greater") else values < chosen
        below, above = values[is_below], values[~is_below & np.isfinite(values)]
        unit = 10.0 ** (math.floor(math.log10(abs(chosen))) + 1 - significant_digits(chosen))
        if len(below) and len(above) and (below.max() < chosen - unit or chosen + unit < above.min()):
            return OpenThreshold(chosen, tidy(below.max()), tidy(above.min()))
    return None


def disputing(expr: Expr, rivals: Sequence[Expr], puzzle: Puzzle) -> Expr | None:
    """The first of `rivals` that gives other answers for inputs like the examples' own."""
    rng, known = Random(0), [example.input for example in puzzle.examples]
    blends = [_blend(rng.choice(known), rng.choice(known), rng) for _ in range(BLENDS if rivals else 0)]
    ours = outputs(expr, blends)
    for rival in rivals:
        pairs = [pair for pair in zip(ours, outputs(rival, blends)) if FAILED not in pair]
        if sum(not puzzle.comparison.matches(*pair) for pair in pairs) >= LEAST_DISPUTED:
            return rival
    return None


def _blend(first: Json, second: Json, rng: Random) -> Json:
    """An input made of parts of two others, so that it is as well formed as they are."""
    if type(first) is not type(second):
        return first
    if isinstance(first, dict):
        return {key: rng.choice((value, second.get(key, value))) for key, value in first.items()}
    if isinstance(first, list):
        return [rng.choice(pair) for pair in zip(first, second)] + rng.choice((first, second))[
            min(len(first), len(second)) :
        ]
    if isinstance(first, str):
        parts, others = TOKEN.split(first), TOKEN.split(second)
        for place in range(1, min(len(parts), len(others)), 2):
            parts[place] = rng.choice((parts[place], others[place]))
        # Words that are run together, as in "AdaKing", may be more or fewer in the next input.
        return JOINED_WORD.sub(lambda word: word[0] + rng.choice(("", word[0][::-1].title())), "".join(parts))
    if isinstance(first, float):
        return rng.uniform(first, second)
    return rng.randint(*sorted((first, second))) if type(first) is int else first
