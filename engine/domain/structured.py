"""Regularities that chance almost never produces, imposed on a random value.

Nothing here knows the domain: the caller throws away what falls outside it.
"""

import math
from collections.abc import Callable
from random import Random

from engine.values import Json, canonical

Items = list[Json]


def regularised(value: Json, rng: Random) -> Json:
    if type(value) is int:
        return _special_integer(value, rng)
    if type(value) is float:
        return round(value * 2) / 2 if 1 < abs(value) < 1e15 else float(f"{value:.1g}")
    if isinstance(value, str):
        return "".join(rng.choice(_ARRANGEMENTS)(list(value), rng)) if value else value
    if isinstance(value, dict) and value:
        return dict(zip(value, _related_parts(list(value.values()), rng)))
    if isinstance(value, list) and value:
        return _regular_list(value, rng)
    return value


def _regular_list(items: Items, rng: Random) -> Items:
    ways = [*_ARRANGEMENTS, _related_parts, _related_parts]
    if all(type(item) is int for item in items):
        ways += [_progression, _one_hot, _shuffled_progression]
        ways += [_related_parts] * 8 * (len(items) == 2)
    elif all(isinstance(item, list) and list(map(type, item)) == [int, int] for item in items):
        ways += [_line, _axis_line, _parallelogram, _balanced, _cluster] * 3
    return rng.choice(ways)(items, rng)


def _special_integer(n: int, rng: Random) -> int:
    size, digits = abs(n), str(abs(n))
    half = digits[: (len(digits) + 1) // 2]
    special = rng.choice(
        [
            math.isqrt(size) ** 2,
            round(min(size, 10**15) ** (1 / 3)) ** 3,
            2 ** max(0, size.bit_length() - 1),
            int(digits[0].ljust(len(digits), "0")),
            size - size % rng.choice((5, 10, 50, 100)),
            int(half + half[: len(digits) // 2][::-1]),
            int(digits[0] * len(digits)),
            _prime_below(min(size, 10**6)),
        ]
    )
    return (-special if n < 0 else special) + rng.choice((0, 0, 0, 0, 1, -1))


def _prime_below(n: int) -> int:
    return next((k for k in range(n, 2, -1) if all(k % d for d in range(2, math.isqrt(k) + 1))), 2)


def _related_parts(parts: Items, rng: Random) -> Items:
    """Some parts made regular, or one made equal to another, or a neighbour, multiple or piece of it."""
    if len(parts) < 2 or rng.random() < 0.35:
        return [regularised(part, rng) if rng.random() < 0.7 else part for part in parts]
    at, other = rng.sample(range(len(parts)), 2)
    model = parts[other]
    related = [model, model]
    if type(model) is int:
        power = rng.randint(2, 5) ** model if 0 <= model <= 16 else model * model
        related += [model + 1, model - 1, -model, model * rng.randint(2, 5), power]
    elif type(model) in (list, str):
        start = rng.randint(0, len(model))
        related += [model[::-1], model[start : start + rng.randint(1, 3)], model[start:] + model[:start]]
    return [rng.choice(related) if i == at else part for i, part in enumerate(parts)]


def _ascending(items: Items, rng: Random) -> Items:
    try:
        return sorted(items)
    except TypeError:
        return sorted(items, key=canonical)


def _descending(items: Items, rng: Random) -> Items:
    return _ascending(items, rng)[::-1]


def _nearly(arrange: Callable[[Items, Random], Items]) -> Callable[[Items, Random], Items]:
    def spoiled(items: Items, rng: Random) -> Items:
        result = arrange(items, rng)
        result[rng.randrange(len(result))] = rng.choice(items)
        return result

    return spoiled


def _constant(items: Items, rng: Random) -> Items:
    return [rng.choice(items)] * len(items)


def _palindrome(items: Items, rng: Random) -> Items:
    return [items[min(i, len(items) - 1 - i)] for i in range(len(items))]


def _periodic(items: Items, rng: Random) -> Items:
    period = rng.choice((2, 3, max(1, len(items) // 2)))
    return [items[i % period] for i in range(len(items))]


def _few_values(items: Items, rng: Random) -> Items:
    return rng.choices(items[:3], k=len(items))


def _runs(items: Items, rng: Random) -> Items:
    return [item for item in items for _ in range(rng.randint(1, 3))][: len(items)]


def _closed(items: Items, rng: Random) -> Items:
    return [*items[:-1], items[0]]


def _progression(items: Items, rng: Random) -> Items:
    step, start = rng.choice((1, 1, 2, 3)), min(items)
    return [start + step * i for i in range(len(items))][:: rng.choice((1, 1, -1))]


def _shuffled_progression(items: Items, rng: Random) -> Items:
    start = rng.choice((0, 1, min(items)))
    return rng.sample(range(start, start + len(items)), len(items))


def _one_hot(items: Items, rng: Random) -> Items:
    at, hot = rng.randrange(len(items)), rng.choice((1, max(items)))
    return [hot * (i == at) for i in range(len(items))]


def _small_step(rng: Random) -> tuple[int, int]:
    return rng.randint(1, 4) * rng.choice((1, -1)), rng.randint(-4, 4)


def _line(points: Items, rng: Random) -> Items:
    (x, y), (dx, dy) = points[0], _small_step(rng)
    steps = rng.sample(range(-1, len(points)), len(points))
    line = [[x // 2 + dx * k, y // 2 + dy * k] for k in steps]
    return line if rng.random() < 0.7 else [*line[:-1], points[-1]]


def _axis_line(points: Items, rng: Random) -> Items:
    axis = rng.randrange(2)
    return [[points[0][i] if i == axis else point[i] for i in range(2)] for point in points]


def _parallelogram(points: Items, rng: Random) -> Items:
    """The corners of a square, a rectangle or a slanted box, or as many of them as there were points."""
    (x, y), (dx, dy) = points[0], _small_step(rng)
    dy *= rng.randrange(2)
    ex, ey = rng.choice([(-dy, dx), (-dy, dx), (-2 * dy, 2 * dx), _small_step(rng)])
    corners = [[x, y], [x + dx, y + dy], [x + dx + ex, y + dy + ey], [x + ex, y + ey]]
    if rng.random() < 0.5:
        rng.shuffle(corners)
    return corners[: len(points)] if rng.random() < 0.5 else corners


def _balanced(points: Items, rng: Random) -> Items:
    """Small points that sum to the origin."""
    small = [list(_small_step(rng)) for _ in points[1:]]
    return [*small, [-sum(x for x, _ in small), -sum(y for _, y in small)]]


def _cluster(points: Items, rng: Random) -> Items:
    x, y = rng.choice([points[0], (0, 0)])
    return [[x + rng.randint(-2, 2), y + rng.randint(-2, 2)] for _ in points]


_ARRANGEMENTS: tuple[Callable[[Items, Random], Items], ...] = (
    _ascending,
    _descending,
    _nearly(_ascending),
    _constant,
    _nearly(_constant),
    _palindrome,
    _palindrome,
    _nearly(_palindrome),
    _periodic,
    _few_values,
    _runs,
    _closed,
)
