"""Chooses the examples that a search starts from. Every step costs in proportion to their size."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import zip_longest
from random import Random

from engine.puzzle import Example
from engine.values import Json, canonical

MAX_EXAMPLES = 200
MAX_COPIES = 3
LEAST_EXAMPLES, LEAST_HUGE_EXAMPLES = 8, 3
FEW_OUTPUTS = 4
ROOM = 200  # in items and characters, over all the inputs
ROOM_FOR_FEW_OUTPUTS = 500  # each example says less when there are only a few possible outputs
OVERDRAFT = 1000  # examples that go this far beyond the room count as huge
MAX_SURPRISES = 6
LONG = 40


def first_sample(examples: Sequence[Example], surprises: Sequence[int] = (), share: float = 1) -> list[int]:
    """The indices of `surprises` and of examples with as many different outputs as possible, in order."""
    sizes = {row: _size(examples[row].input) for row in _without_repeats(examples)}
    by_output: dict[str, list[int]] = defaultdict(list)
    for row in sorted(sizes, key=lambda row: sizes[row] // LONG):
        by_output[canonical(examples[row].output)].append(row)
    varied = [row for turn in zip_longest(*by_output.values()) for row in turn if row is not None]
    if len(by_output) > MAX_EXAMPLES:
        Random(0).shuffle(varied)  # every nth row of a sorted table could have a pattern of its own
    room = share * (ROOM if len(by_output) > FEW_OUTPUTS else ROOM_FOR_FEW_OUTPUTS)
    chosen: list[int] = []
    for row in dict.fromkeys((*surprises[-MAX_SURPRISES:], *varied)):
        room -= _size(examples[row].input)
        least = LEAST_EXAMPLES if room > -OVERDRAFT else LEAST_HUGE_EXAMPLES
        if len(chosen) >= MAX_EXAMPLES * share**2 or (room < 0 and len(chosen) >= least):
            break
        chosen.append(row)
    return sorted(chosen)


def _without_repeats(examples: Sequence[Example]) -> Iterator[int]:
    """A few copies of an example stay: they show that an entry of a table holds for more than one row."""
    copies: Counter[str] = Counter()
    for row, example in enumerate(examples):
        copies[key := canonical([example.input, example.output])] += 1
        if copies[key] <= MAX_COPIES:
            yield row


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
