"""The kinds of input that the coverage gate wants to see among the evidence."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from random import Random
from typing import TypeGuard

from engine import domain
from engine.values import Json, canonical

Classifier = Callable[[Json], Iterable[str]]

SAMPLES = 200
MOST_CHOICES = 8  # strings are a set of choices if samples show no more than this many


class Coverage:
    """A kind is required only if some valid input has it; `witnesses` holds one such input for each."""

    def __init__(self, schema: dict[str, Json], *, any_length: bool = False) -> None:
        rng = Random("coverage")  # not a number: held-out tests are drawn with the run's seed
        drawn = [domain.random_input(schema, rng) for _ in range(SAMPLES)]
        samples = [
            *domain.boundary_inputs(schema),
            *domain.structured_inputs(schema, rng, SAMPLES // 4),
            *drawn,
        ]
        self._kinds_of = _classifier(samples)
        if any_length and self._kinds_of is _list:
            samples += [[], max(drawn, key=len)[:1] * 8]
        self.witnesses: dict[str, Json] = {}
        for sample in samples:
            for kind in self._kinds_of(sample):
                self.witnesses.setdefault(kind, sample)

    def witness(self, kind: str, preferred: Iterable[Json]) -> Json:
        return next((value for value in preferred if kind in self._kinds_of(value)), self.witnesses[kind])

    def missing(self, inputs: Iterable[Json]) -> tuple[str, ...]:
        covered = {kind for value in inputs for kind in self._kinds_of(value)}
        return tuple(sorted(self.witnesses.keys() - covered))


def _classifier(samples: Sequence[Json]) -> Classifier:
    if all(isinstance(each, dict) for each in samples):
        return _by_part(samples, sorted({key for each in samples for key in each}))
    if all(isinstance(each, list) for each in samples):
        return _array_classifier(samples)
    if any(map(_is_number, samples)):
        return _number
    return _choice if len(set(map(canonical, samples))) <= MOST_CHOICES else _string


def _array_classifier(samples: Sequence[list[Json]]) -> Classifier:
    items = [item for each in samples for item in each]
    lengths = {len(each) for each in samples}
    if items and all(isinstance(item, list) for item in items):
        return _two_lists if lengths == {2} and any(len(item) != 2 for item in items) else _points
    if lengths == {2} and all(map(_is_number, items)):
        return _pair
    if len(lengths) == 1 and len(set(map(type, items))) > 1:
        return _by_part(samples, range(len(samples[0])))
    return _list


def _by_part(samples: Sequence[Json], keys: Iterable[str | int]) -> Classifier:
    """For several arguments: the kinds of each."""
    parts = {key: _classifier([part for each in samples for part in _part(each, key)]) for key in keys}
    return lambda value: (
        f"{key if isinstance(key, str) else f'item {key}'}: {kind}"
        for key, kinds_of in parts.items()
        for part in _part(value, key)
        for kind in kinds_of(part)
    )


def _part(value: Json, key: str | int) -> list[Json]:
    if isinstance(key, int):
        return value[key : key + 1] if isinstance(value, list) else []
    return [value[key]] if isinstance(value, dict) and key in value else []


def _number(value: Json) -> Iterator[str]:
    if _is_number(value):
        yield from _signs([value])
        if value >= 1:
            size = "from 1 to 9" if value < 10 else "from 10 to 99" if value < 100 else "of 100 or more"
            yield f"a number {size}"


def _choice(value: Json) -> Iterator[str]:
    yield f"the value {canonical(value)}"


def _string(value: Json) -> Iterator[str]:
    if isinstance(value, str):
        yield f"a string of {_band(len(value), 'up to 3')} characters"
        if _repeats(list(value)):
            yield "a repeated character"


def _list(value: Json) -> Iterator[str]:
    if isinstance(value, list):
        yield f"a list of {_band(len(value), '1 to 3')} items" if value else "an empty list"
        exact = [item for item in value if not isinstance(item, float)]  # real numbers hardly ever coincide
        yield from _signs([item for item in value if _is_number(item) and (item in exact or item < 0)])
        if _repeats(exact):
            yield "a repeated value"


def _two_lists(value: Json) -> Iterator[str]:
    for row in value if isinstance(value, list) else ():
        yield from _list(row) if row else ()


def _pair(value: Json) -> Iterator[str]:
    if isinstance(value, list) and len(value) == 2 and all(map(_is_number, value)):
        first, second = value
        larger = "first" if first > second else "second"
        yield "two equal numbers" if first == second else f"the {larger} number larger"
        if max(value) >= 20:
            yield "a number of 20 or more"
        if 1 in value:
            yield "the number 1"


def _points(value: Json) -> Iterator[str]:
    if isinstance(value, list):
        yield f"{'up to 2' if len(value) <= 2 else '3 to 5' if len(value) <= 5 else '6 or more'} points"
        if _repeats(value):
            yield "a repeated point"


def _signs(numbers: Sequence[float]) -> Iterator[str]:
    if 0 in numbers:
        yield "a zero"
    if any(number < 0 for number in numbers):
        yield "a negative number"


def _band(length: int, shortest: str) -> str:
    return shortest if length <= 3 else "4 to 7" if length <= 7 else "8 or more"


def _repeats(items: Sequence[Json]) -> bool:
    return len(set(map(canonical, items))) < len(items)


def _is_number(value: Json) -> TypeGuard[float]:
    return isinstance(value, int | float) and not isinstance(value, bool)
