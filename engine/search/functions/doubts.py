"""Reasons to doubt a rule that pays for itself: the examples may still leave a choice open."""

import math
import re
from collections.abc import Callable, Iterator, Sequence
from random import Random

import numpy as np

from engine.puzzle import Puzzle
from engine.search.functions.constants import tidy
from engine.search.functions.features import Array, as_floats
from engine.search.functions.kinds import NUMBERS
from engine.search.functions.language.evaluate import outputs
from engine.search.functions.language.expressions import (
    INPUT,
    MIRRORED,
    VARIABLES,
    Expr,
    const,
    free_variables,
    significant_digits,
    substitute,
    walk,
)
from engine.search.functions.language.primitives import FAILED
from engine.search.functions.measure import Measure
from engine.search.functions.pruning import has_cases, prunings
from engine.values import Json

BLENDS = 120
LEAST_DISPUTED = 2  # of the blends
TOKEN = re.compile(r"(\w+)")
JOINED_WORD = re.compile(r"[A-Z][a-z]+(?=[A-Z])")
OPEN_GAP = 0.5  # of a threshold's last digit; a wider gap would often hold so round a number by chance
FEW_IN_GAP = 10  # values; among so few, a new input is likely to fall on the threshold itself
TIE_DENOMINATORS = np.arange(2, 101, 2)
LIKELY_TIES = 0.01  # of the inputs
ROUNDING_TO_NEAREST = ("round", "round_to", "quantize_half_up", "quantize_half_even")
ROUNDING_TO_WHOLE = ("round", "floor", "ceil", "as_int")
LEAST_MEASURED_DIGITS = 3  # a constant with fewer is taken to have been chosen, and not to be an estimate
NUDGE = 0.3  # of a constant's last digit
THIN_CASE = 2  # rows
THIN_SHARES = (0.03, 0.25)  # of the examples: below this a case is rare, and above it there are few examples


def doubt_about(expr: Expr, measure: Measure, words: Callable[[Expr], str]) -> str:
    """A sentence on the first reason to doubt `expr`, or nothing."""
    if expr == INPUT:
        return "No example shows a change."
    doubts = (
        *_open_thresholds(expr, measure),
        *_neighbouring_misses(expr, measure, words),
        *_misses_by_one(expr, measure),
        *_loose_constants(expr, measure),
        *_unseen_ties(expr, measure),
        *_thin_cases(expr, measure),
    )
    return next(iter(doubts), "")


def _last_place(number: float) -> float:
    return 10.0 ** (math.floor(math.log10(abs(number))) + 1 - significant_digits(number))


def _is_number(node: Expr) -> bool:
    return node.op == "const" and type(node.value) in (int, float) and 0 < abs(node.value) < 1e15


def _open_thresholds(expr: Expr, measure: Measure) -> Iterator[str]:
    for node in dict.fromkeys(walk(expr)):
        if node.op in MIRRORED and _is_number(node.args[1]) and free_variables(node) <= free_variables(expr):
            chosen, values = node.args[1].value, as_floats(measure.run(node.args[0]))
            is_below = values <= chosen if node.op in ("at_most", "greater") else values < chosen
            below, above = values[is_below], values[~is_below & np.isfinite(values)]
            if len(below) and len(above):
                low, high = tidy(below.max()), tidy(above.min())
                step = np.diff(np.unique(np.concatenate([below, above]))).min()
                if high - low - step > OPEN_GAP * _last_place(chosen):
                    yield f"The threshold {chosen} could be anywhere between {low} and {high}."
                elif _may_occur(chosen, low, high, step) and _jumps_at(node, expr, measure):
                    yield f"No example is at the threshold {chosen}, which could belong to either side."


def _may_occur(value: float, low: float, high: float, step: float) -> bool:
    """Whether it is one of a few values that lie, a whole number of steps apart, in a gap between rows."""
    return low < value < high <= low + FEW_IN_GAP * step and round((value - low) / step, 6) % 1 == 0


def _jumps_at(test: Expr, expr: Expr, measure: Measure) -> bool:
    """Whether the two sides of a threshold give different outputs at the threshold itself."""
    sides = (substitute(substitute(expr, test, const(side)), *test.args) for side in (True, False))
    pairs = (pair for pair in zip(*map(measure.run, sides)) if FAILED not in pair)
    return any(
        one != other
        and not (isinstance(one, float) and isinstance(other, float) and math.isclose(one, other))
        for one, other in pairs
    )


def _misses_by_one(expr: Expr, measure: Measure) -> Iterator[str]:
    """A slip can be of any size. Misses that are all by one are more likely the rule's own."""
    is_missed = ~np.array(measure.hits(expr))
    may_misround = is_missed.any() and _rounds_to_whole(expr, measure)
    if may_misround and (np.abs(measure.errors(expr)[is_missed]) == 1).all():
        yield "It never misses by more than one, so its rounding or a constant may be slightly off."


def _rounds_to_whole(expr: Expr, measure: Measure) -> bool:
    return measure.goal.kind in NUMBERS and any(node.op in ROUNDING_TO_WHOLE for node in walk(expr))


def share_of_ties(amounts: Array) -> float:
    """How often amounts like these would fall half way between two whole numbers.

    An amount of 3.25 suggests quarters, one in four of which is a half; 7.9 suggests tenths.
    """
    multiples = (amounts % 1)[:, None] * TIE_DENOMINATORS
    is_exact = np.abs(multiples - np.rint(multiples)) < 1e-7
    is_reduced = np.gcd(np.rint(np.nan_to_num(multiples)).astype(int), TIE_DENOMINATORS) == 1
    return float(((is_exact & is_reduced) @ (1 / TIE_DENOMINATORS)).mean())


def _unseen_ties(expr: Expr, measure: Measure) -> Iterator[str]:
    """Cents are taken to round half up, as on paper. Elsewhere half even is as common."""
    for node in dict.fromkeys(walk(expr)):
        if node.op in ROUNDING_TO_NEAREST and free_variables(node) <= free_variables(expr):
            amounts, *rest = (as_floats(measure.run(arg)) for arg in node.args)
            units = amounts / (1 if not rest else 10.0 ** -rest[0] if node.op == "round_to" else rest[0])
            # The two ways agree on 1.5, and differ on 2.5.
            if not (np.abs(np.abs(units) % 2 - 0.5) < 1e-7).any() and share_of_ties(units) >= LIKELY_TIES:
                yield "No example shows which way it rounds a half."


def _neighbouring_misses(expr: Expr, measure: Measure, words: Callable[[Expr], str]) -> Iterator[str]:
    """Mistakes fall anywhere. Misses that are all next to each other are more likely a narrow band."""
    is_missed = ~np.array(measure.hits(expr))
    variables = [node for node in walk(expr) if node.op in VARIABLES and free_variables(node) == {INPUT.text}]
    for variable in dict.fromkeys(variables) if is_missed.sum() > 1 else ():
        values = as_floats(measure.run(variable))
        low, high = values[is_missed].min(), values[is_missed].max()
        if low <= high and ((low <= values) & (values <= high)).sum() == is_missed.sum():
            where = f"{words(variable)} is between {tidy(low)} and {tidy(high)}"
            yield f"It misses just those where {where}, which may be a case of their own."


def _loose_constants(expr: Expr, measure: Measure) -> Iterator[str]:
    """A rounded output hides the further digits of a constant, which a new input may bring out."""
    thresholds = {node.args[1] for node in walk(expr) if node.op in MIRRORED}
    is_rounded = (measure.goal.kind == "float" or _rounds_to_whole(expr, measure)) and not measure.goal.slack
    for node in dict.fromkeys(walk(expr)) if is_rounded else ():
        is_long = _is_number(node) and significant_digits(node.value) >= LEAST_MEASURED_DIGITS
        if is_long and node not in (*thresholds, const(math.pi)) and measure.goal.resolution > 1e-6:
            nudge = NUDGE * _last_place(node.value)
            others = (substitute(expr, node, const(tidy(node.value + way * nudge))) for way in (1, -1))
            if any(measure.hits(other) == measure.hits(expr) for other in others):
                yield f"The constant {node.value} may have more digits than the examples show."


def _thin_cases(expr: Expr, measure: Measure) -> Iterator[str]:
    """Two rows say little about a case of their own, and suggest that there are cases which none shows."""
    hits = measure.hits(expr)
    least, most = (share * len(hits) for share in THIN_SHARES)
    is_piecewise = has_cases(expr) or any(node.op in ("larger", "smaller") for node in walk(expr))
    for pruned, is_guard in prunings(expr) if is_piecewise else ():
        lost = sum(had and not has for had, has in zip(hits, measure.hits(pruned)))
        if not is_guard and least < lost <= min(THIN_CASE, most):
            yield f"One of its cases rests on only {'one example' if lost == 1 else f'{lost} examples'}."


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
        rest = rng.choice((first, second))[min(len(first), len(second)) :]
        return [rng.choice(pair) for pair in zip(first, second)] + rest
    if isinstance(first, str):
        parts, others = TOKEN.split(first), TOKEN.split(second)
        for place in range(1, min(len(parts), len(others)), 2):
            parts[place] = rng.choice((parts[place], others[place]))
        # Words that are run together, as in "AdaKing", may be more or fewer in the next input.
        return JOINED_WORD.sub(lambda word: word[0] + rng.choice(("", word[0][::-1].title())), "".join(parts))
    if isinstance(first, float):
        return rng.uniform(first, second)
    return rng.randint(*sorted((first, second))) if type(first) is int else first
