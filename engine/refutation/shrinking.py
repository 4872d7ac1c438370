"""Simpler versions of an input, for cutting a counterexample down to what matters."""

import math
from collections.abc import Iterator

from engine.domain.numbers import Dates
from engine.refutation.places import is_number, parts, replaced
from engine.values import Json, canonical

PLAIN_CHARACTERS = "a0A "


def complexity(value: Json) -> tuple[int, float, str]:
    """Shorter, then plainer. Shrinking only ever goes down in this order, so it ends."""
    text = canonical(value)
    return len(text), sum(map(_oddness, (part for _, part in parts(value)))), text


def simpler(value: Json) -> list[Json]:
    """The simplest first. Some may lie outside the domain."""
    edits = (replaced(value, place, new) for place, part in parts(value) for new in _simpler_part(part))
    ranked, limit = {complexity(edit): edit for edit in edits}, complexity(value)
    return [ranked[rank] for rank in sorted(ranked) if rank < limit]


def _oddness(part: Json) -> float:
    if isinstance(part, str):
        return sum(
            PLAIN_CHARACTERS.index(c) if c in PLAIN_CHARACTERS else len(PLAIN_CHARACTERS) for c in part
        )
    return math.log(abs(part) + 1) if isinstance(part, int | float) else 0


def _simpler_part(part: Json) -> Iterator[Json]:
    if part is True:
        yield False
    elif is_number(part):
        yield from _smaller_numbers(part)
    elif isinstance(part, dict):
        yield from ({key: item for key, item in part.items() if key != gone} for gone in part)
    elif isinstance(part, list):
        yield from _shorter(part)
        if part and all(isinstance(row, list) for row in part):  # a column of a matrix
            yield from ([row[:at] + row[at + 1 :] for row in part] for at in range(len(part[0])))
    elif isinstance(part, str):
        if Dates().contains(part):
            yield from (f"2000{part[4:]}", f"{part[:5]}01{part[7:]}", f"{part[:8]}01")
            return
        yield from _shorter(part)
        for character in dict.fromkeys(part):
            plain = "0" if character.isdigit() else "A" if character.isupper() else "a"
            yield from (part.replace(character, new) for new in {"a", plain})


def _shorter(items: Json) -> Iterator[Json]:
    """Without all, a half, a quarter and so on; a long one loses single items only once it is short."""
    size = len(items)
    for _ in range(6):
        yield from (items[:at] + items[at + size :] for at in range(0, len(items), size or 1))
        if size <= 1:
            return
        size = (size + 1) // 2


def _smaller_numbers(number: Json) -> Iterator[Json]:
    kind, whole = type(number), int(number)
    size, sign = abs(whole), -1 if number < 0 else 1
    digits = str(size)
    sizes = [0, 1, 2, *(size - (size >> shift) for shift in range(min(size.bit_length(), 20)))]
    sizes += [size - 1, size // 10, int(digits[1:] or 0), size - size % 10, size - size % 100]
    yield from (kind(sign * smaller) for smaller in sizes)
    yield abs(number)
    if number != whole:
        yield from (round(number, places) for places in range(5))
        yield from (round(sign * smaller + number - whole, 9) for smaller in sizes[:6])
