"""Input domains, written as JSON Schema: drawing from them, testing against them, describing them.

One keyword is ours: `"equalLengths": true` on an array of arrays says that its rows are equally long.
A schema from which nothing can be drawn raises DomainError. Every value returned is a fresh member of
the domain, and the same generator state gives the same value.
"""

import json
from functools import lru_cache
from random import Random

from engine.domain.inference import infer_schema
from engine.domain.schema import Schema, shape_of
from engine.domain.shape import DomainError, Shape, distinct
from engine.domain.structured import regularised
from engine.values import Json, canonical

__all__ = [
    "DomainError",
    "Schema",
    "boundary_inputs",
    "contains",
    "describe",
    "infer_schema",
    "mutate",
    "random_input",
    "size",
    "structured_inputs",
]

_TRIES = 20


def random_input(schema: Schema, rng: Random) -> Json:
    """A random member. Numbers from a wide range come in several magnitudes."""
    return _copy(_shape(schema).draw(rng))


def boundary_inputs(schema: Schema) -> list[Json]:
    """Different members at the edges: least and greatest, empty and longest, zero, each choice."""
    shape = _shape(schema)
    return [_copy(value) for value in distinct(filter(shape.contains, shape.boundaries()))]


def structured_inputs(schema: Schema, rng: Random, count: int) -> list[Json]:
    """Up to `count` different members with a regularity: sorted, palindromic, on a line and the like."""
    shape = _shape(schema)
    found: dict[str, Json] = {}
    for _ in range(_TRIES * count):
        if len(found) == count:
            break
        if shape.contains(value := regularised(shape.draw(rng), rng)):
            found.setdefault(canonical(value), value)
    return [_copy(value) for value in found.values()]


def mutate(value: Json, schema: Schema, rng: Random) -> Json:
    """A member that differs a little from `value`; a random one if there is none, or `value` is no member."""
    shape = _shape(schema)
    for _ in range(_TRIES if shape.contains(value) else 0):
        changed = shape.nudge(value, rng)
        if changed != value and shape.contains(changed):
            return _copy(changed)
    return _copy(shape.draw(rng))


def contains(schema: Schema, value: Json) -> bool:
    """Stricter than JSON Schema: 3.0 is no integer, and unlisted fields and tuple items are not allowed."""
    return _shape(schema).contains(value)


def size(schema: Schema) -> int | None:
    """How many members there are, or None if they cannot be counted.

    It is an upper bound where alternatives overlap or a rule such as `not` removes some.
    """
    return _shape(schema).size()


def describe(schema: Schema, ranges: bool = True) -> str:
    """The domain in plain words, such as "a list of 3 to 10 integers from -20 to 20"."""
    return _shape(schema).describe(ranges)


def _shape(schema: Schema) -> Shape:
    return _shape_of_text(json.dumps(schema))


@lru_cache(maxsize=256)
def _shape_of_text(text: str) -> Shape:
    return shape_of(json.loads(text))


def _copy(value: Json) -> Json:
    """Unlike deepcopy, this also parts a row that stands in a list twice."""
    if isinstance(value, list):
        return [_copy(item) for item in value]
    return {key: _copy(item) for key, item in value.items()} if isinstance(value, dict) else value
