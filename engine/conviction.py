"""Whether a fit is unlikely to be an accident, judged from the examples alone."""

import ast
import math
import re
from collections import Counter
from collections.abc import Sequence

from engine.candidates import Candidate
from engine.puzzle import Example
from engine.syntax import constants, parse
from engine.values import Json, canonical, is_grid

BITS_PER_CHARACTER = 5
BITS_PER_BRANCH = 2
MARGIN_BITS = 12  # a wrong guess matches so much once in 4,000 times
PREDICTED_BITS = 30  # as much as 30 even tosses of a coin, or 10 different outputs
_BRANCHES = (ast.If, ast.IfExp, ast.match_case)


def is_convincing(candidate: Candidate, examples: Sequence[Example]) -> bool:
    """The search has measured its own programs. Anyone else's must state much less than it gets right."""
    if candidate.test_error or not (candidate.fits or candidate.exceptions):
        return False
    if candidate.recipe is not None or candidate.convincing:
        return candidate.convincing
    if candidate.source is None:  # a direct answer is right on an example whose output it never saw
        return _output_bits([example.output for example in examples[:1]]) >= MARGIN_BITS
    tree = parse(candidate.source)
    if tree is None:
        return False
    branches = sum(isinstance(node, _BRANCHES) for node in ast.walk(tree))
    literals = constants(tree)
    if all(is_grid(example.output) for example in examples):  # words, such as keys, can hold no grid
        literals = [re.sub(r"\D", "", each) if isinstance(each, str) else each for each in literals]
    stated = sum(map(_bits, literals)) + BITS_PER_BRANCH * branches
    explained = _output_bits([example.output for example in examples])
    return explained - stated >= max(MARGIN_BITS, explained / 3)


def is_no_luck(predicted: Sequence[Example]) -> bool:
    """Whether the answers that a program foretold are too many, and too varied, to have been guessed."""
    counts = Counter(canonical(example.output) for example in predicted).values()
    return sum(count * math.log2(len(predicted) / count) for count in counts) >= PREDICTED_BITS


def _output_bits(outputs: Sequence[Json]) -> float:
    """To list the different outputs, and to say which example has which."""
    keys = list(map(canonical, outputs))
    choosing = sum(count * math.log2(len(keys) / count) for count in Counter(keys).values())
    listing = sum(map(_bits, dict(zip(keys, outputs)).values()))
    return listing if len(set(keys)) == len(keys) else listing + choosing


def _bits(value: Json) -> float:
    match value:
        case bool() | None:
            return 0
        case int():
            return value.bit_length() + 1
        case float():
            return math.log2(10) * len(f"{abs(value):.12g}".replace(".", "").strip("0")) + 2
        case str():
            return BITS_PER_CHARACTER * len(value)
    return sum(map(_bits, value.values() if isinstance(value, dict) else value))
