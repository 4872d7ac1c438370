"""Which of an input's fields the output depends on: to narrow a wide table, and for when no rule says so."""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from engine.puzzle import Example
from engine.search.functions.features import Array, as_floats
from engine.search.functions.stepwise import selected
from engine.values import Json, canonical

MAX_ROWS = 400
MAX_CLASSES = 8
QUOTED_SHARE = 0.5
LEAST_QUOTED = 2  # characters
LEAST_ROWS = 20
SIGNIFICANT = 3.5  # standard deviations, which few of even hundreds of idle columns reach


def by_relevance(examples: Sequence[Example]) -> tuple[list[str], int]:
    """All the fields of these records, likeliest first, and how many of them there is evidence for."""
    examples = examples[:: 1 + len(examples) // MAX_ROWS]
    keys = sorted({key for example in examples for key in example.input})
    columns = {key: [example.input.get(key) for example in examples] for key in keys}
    outputs = [example.output for example in examples]
    quoted = [name for name, values in columns.items() if _is_quoted(values, outputs)]
    names = list(columns)
    lines = [_lines(values) for values in columns.values()]
    owners = np.repeat(np.arange(len(names)), [len(each) for each in lines])
    picked: list[int] = []
    scores = np.zeros(len(names))
    for target in _targets(outputs):
        found, gains = selected(np.vstack(lines), owners, target)
        picked += found
        np.maximum.at(scores, owners, gains)
    evident = list(dict.fromkeys([*quoted, *(names[n] for n in picked), *telling_inputs(examples)]))
    return list(dict.fromkeys([*evident, *(names[n] for n in np.argsort(-scores, kind="stable"))])), len(
        evident
    )


def _is_quoted(values: list[Json], outputs: list[Json]) -> bool:
    """Whether the column, or the start or end of it, turns up in outputs that are not mere numbers."""

    def share(shift: int) -> float:
        pairs = zip(values, outputs[shift:] + outputs[:shift])
        texts = [(str(value).lower(), str(output).lower()) for value, output in pairs]
        return sum(len(a) >= LEAST_QUOTED and (a[:3] in b or a[-3:] in b) for a, b in texts) / len(texts)

    return not isinstance(outputs[0], int | float) and share(0) > QUOTED_SHARE + share(1) / 2


def _lines(values: list[Json]) -> Array:
    """A number as itself, bent and stepped; a label as a flag for each value; anything else by its size."""
    numbers = as_floats([value if isinstance(value, int | float) else None for value in values])
    if np.isfinite(numbers).mean() > 0.5:
        middle = np.nanmedian(numbers)
        numbers = np.where(np.isfinite(numbers), numbers, middle)
        bent = [np.abs(numbers - middle), numbers > middle, *([1 / numbers] if numbers.min() > 0 else [])]
        return np.array([numbers, *bent], float)
    texts = list(map(canonical, values))
    if len(counts := Counter(texts)) <= len(values) / 3:
        return np.array(
            [[text == label for text in texts] for label, _ in counts.most_common(MAX_CLASSES)], float
        )
    totals = [
        sum(n for n in each if isinstance(n, int | float)) if isinstance(each, list) else 0 for each in values
    ]
    return np.nan_to_num([as_floats(list(map(len, texts))), as_floats(totals), np.argsort(np.argsort(texts))])


def _targets(outputs: list[Json]) -> Array:
    """A product of columns is a sum in the logarithm, so both are tried."""
    lines = _lines(outputs)
    if isinstance(outputs[0], int | float):
        return np.array([lines[0], np.log(lines[0])] if lines[0].min() > 0 else lines[:1])
    return lines[:3]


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
