"""How much a value looks like a step on the way to the outputs: from 0 to 1, or 2 if it gives them."""

from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import pairwise
from operator import contains, eq

import numpy as np

from engine.search.functions.bank import Entry
from engine.search.functions.features import as_floats
from engine.search.functions.kinds import NUMBERS, is_list, is_sequence, item_kind
from engine.search.functions.language.primitives import ERRORS, FAILED, PRIMITIVES
from engine.values import Json

SUMMARIES = ("length", "sum", "max", "min")
FEW_OUTPUTS = 3


def likeness(made: Entry, wanted: Entry) -> float:
    pairs = [pair for pair in zip(made.values, wanted.values) if FAILED not in pair]
    if len({repr(output) for _, output in pairs}) < 2:
        return 0
    with suppress(*ERRORS):
        return max(_clues(made.kind, wanted.kind, pairs), default=0)
    return 0


def _clues(kind: str, wanted: str, pairs: list[tuple[Json, Json]]) -> Iterator[float]:
    def share(holds: Callable[[Json, Json], bool]) -> float:
        return float((sum(holds(*pair) for pair in pairs) / len(pairs)) ** 2)

    values, outputs = map(list, zip(*pairs))
    if is_list(kind) and item_kind(kind) == wanted:
        by_chance = sum(map(contains, values, outputs[len(pairs) // 2 :] + outputs)) / len(pairs)
        yield 0.9 * (share(contains) - by_chance)
    if is_sequence(kind) and is_sequence(wanted):
        if len(set(map(len, outputs))) > 2:
            yield 0.8 * share(lambda items, output: len(items) == len(output))
        if item_kind(kind) == item_kind(wanted) and (kind == "str") == (wanted == "str"):
            yield sum(_overlap(*pair) for pair in pairs) / len(pairs)
    if wanted in (*NUMBERS, "bool") or len(set(map(repr, outputs))) <= len(outputs) // 4:
        ops = SUMMARIES if is_list(kind) and item_kind(kind) in NUMBERS else SUMMARIES[: is_sequence(kind)]
        for numbers in [values] if kind in NUMBERS else [PRIMITIVES[op].over(values) for op in ops]:
            yield _orderliness(numbers, outputs if wanted in NUMBERS else list(map(repr, outputs)))
            if len(set(map(repr, outputs))) > FEW_OUTPUTS:
                yield 2 * (sum(map(eq, numbers, outputs)) / len(outputs)) ** 2


def _overlap(first: Json, second: Json) -> float:
    """The share of items, and of pairs of neighbours, that two sequences have in common."""
    ours, theirs = (Counter(map(repr, (*items, *pairwise(items)))) for items in (first, second))
    return (ours & theirs).total() / max(1, (ours | theirs).total())


def _orderliness(numbers: list[Json], outputs: list[Json]) -> float:
    """1 if the outputs rise or fall with the numbers, and about 0 if they ignore them."""
    ranks = np.unique(outputs, return_inverse=True)[1]
    # Among equal numbers the outputs stay in the order of the rows, so a constant explains nothing.
    ordered = ranks[np.argsort(as_floats(numbers), kind="stable")]
    return max(0.0, float(1 - (np.diff(ordered) ** 2).mean() / (2 * ranks.var()))) ** 3
