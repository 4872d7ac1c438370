"""Chooses the examples that a search starts from. Every step costs in proportion to their size."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import zip_longest

from engine.puzzle import Example
from engine.values import Json, canonical

MAX_EXAMPLES = 150
LEAST_EXAMPLES = 8
ROOM = 200  # in items and characters, over all the inputs
ROOM_FOR_FEW_OUTPUTS = 500  # each example says less when there are only a few possible outputs
MAX_SURPRISES = 6
LONG = 40


def first_sample(examples: Sequence[Example], surprises: Sequence[Example] = ()) -> list[Example]:
    """`surprises` and then examples with as many different outputs as possible, in their first order."""
    distinct = {canonical(example.input): example for example in examples}
    by_output: dict[str, list[str]] = defaultdict(list)
    for key, example in sorted(distinct.items(), key=lambda item: _size(item[1].input) // LONG):
        by_output[canonical(example.output)].append(key)
    varied = [key for turn in zip_longest(*by_output.values()) for key in turn if key]
    stride = 1 + len(varied) // MAX_EXAMPLES
    wanted = [canonical(example.input) for example in surprises[-MAX_SURPRISES:]]
    room = ROOM if len(by_output) > 4 else ROOM_FOR_FEW_OUTPUTS
    chosen: set[str] = set()
    for key in dict.fromkeys(wanted + (varied[::stride] if len(by_output) > MAX_EXAMPLES else varied)):
        room -= _size(distinct[key].input)
        if len(chosen) == MAX_EXAMPLES or (
            room < 0 and len(chosen) >= (LEAST_EXAMPLES if room > -1000 else 3)
        ):
            break
        chosen.add(key)
    return [example for key, example in distinct.items() if key in chosen]


def _size(value: Json, *, is_whole: bool = True) -> int:
    """Only what can be looped over counts: a record's numbers and labels are cheap."""
    if isinstance(value, dict):
        return sum(_size(field, is_whole=False) for field in value.values())
    if isinstance(value, str):
        return len(value) // (2 if is_whole else 8)
    if isinstance(value, list) and (
        len(value) > 3 or not is_whole or any(isinstance(v, list) for v in value)
    ):
        return len(value) + sum(_size(item, is_whole=False) for item in value) // 3
    return 0
