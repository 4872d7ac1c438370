"""The parts of a JSON value, by their paths."""

from collections.abc import Iterator

from engine.values import Json

Place = tuple[int | str, ...]


def parts(value: Json, place: Place = ()) -> Iterator[tuple[Place, Json]]:
    """The value itself, then everything inside it."""
    yield place, value
    if isinstance(value, dict | list):
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield from parts(item, (*place, key))


def replaced(value: Json, place: Place, new: Json) -> Json:
    if not place:
        return new
    changed = value.copy()
    changed[place[0]] = replaced(value[place[0]], place[1:], new)
    return changed


def is_number(value: Json) -> bool:
    return type(value) in (int, float)
