"""Which of an input's fields the output depends on, for when no rule says so."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from engine.puzzle import Example
from engine.search.functions.features import Array
from engine.values import Json, canonical

LEAST_ROWS = 20
SIGNIFICANT = 3.5  # standard deviations, which few of even hundreds of idle columns reach


def telling_inputs(examples: Sequence[Example]) -> list[str]:
    """The fields by which neighbouring rows have more similar outputs than chance gives; clearest first."""
    records = [example.input for example in examples]
    if len(records) < LEAST_ROWS or not all(isinstance(record, dict) for record in records):
        return []
    # A table is often sorted, and equal values of an idle field would keep that order.
    shuffled = np.random.default_rng(0).permutation(len(records))
    outputs = _ranks([example.output for example in examples])[shuffled]
    scores = {}
    for name in records[0]:
        order = np.argsort(_ranks([record.get(name) for record in records])[shuffled], kind="stable")
        before, after = np.array(list(pairwise(outputs[order] - outputs.mean()))).T
        scores[name] = float(before @ after) / (outputs.var() * np.sqrt(len(before)) or 1)
    return sorted((name for name in scores if scores[name] >= SIGNIFICANT), key=lambda name: -scores[name])


def _ranks(values: list[Json]) -> Array:
    def key(value: Json) -> tuple[bool, Json]:
        is_number = type(value) in (int, float)
        return is_number, value if is_number else canonical(value)

    places = {each: place for place, each in enumerate(sorted(set(map(key, values))))}
    return np.array([places[key(value)] for value in values], float)
