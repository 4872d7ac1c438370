"""The numbers and dates at which programs tend to differ."""

import math
from datetime import date, timedelta
from fractions import Fraction
from functools import cache
from random import Random

from engine.domain.numbers import Dates, Multiples, Reals, assumed_range
from engine.refutation.clues import Clues
from engine.values import Json

Numbers = Multiples | Reals

MOST_SPELT_DATES = 300
_YEARS = range(1900, 2101)
_DRAWN_YEARS = range(date.fromordinal(Dates.DRAWN[0]).year, date.fromordinal(Dates.DRAWN[-1]).year + 1)

FEW_VALUES = 400  # a range up to this size is all edges
CALENDAR = (52, 60, 90, 180, 360, 365, 366, 400, 1440, 3600, 86_400, 1600, 1700, 1900, 1970, 2000, 2100, 2400)
REAL_STEPS = (1, 0.01, 0.001)
NEXT_TO_ZERO = (-0.0, 1e-9, -1e-9, 1e-30, -1e-30)
TIES = (0.5, 0.25, 0.125, 0.05, 0.005, 0.015, 0.0005)  # where the ways of rounding part
ROUND_UNITS = (5, 10, 25, 50, 100, 500, 1000)


def span(shape: Numbers) -> tuple[Json, Json]:
    if isinstance(shape, Reals):
        return assumed_range(shape.low, shape.high)
    low, high = assumed_range(shape.first, shape.last)
    return on_grid(shape, low * shape.step), on_grid(shape, high * shape.step)


def on_grid(shape: Numbers, number: float | Fraction) -> Json:
    """The nearest number of the shape's kind, which may be out of its range."""
    if isinstance(shape, Reals):
        return float(f"{float(number):.12g}") + 0.0
    if shape.step == 1 and shape.whole:
        return round(number)
    nearest = round(Fraction(number) / shape.step) * shape.step
    return int(nearest) if shape.whole else float(nearest)


def around(shape: Numbers, number: float) -> list[Json]:
    """`number` and its neighbours, as far as they are members."""
    steps = REAL_STEPS if isinstance(shape, Reals) else (on_grid(shape, shape.step),)
    near = [number, *(number + sign * step for step in steps for sign in (-1, 1))]
    return [member for each in near if shape.contains(member := on_grid(shape, each))]


def named_numbers(shape: Numbers, clues: Clues) -> list[Json]:
    """The bounds, zero, and what the program or the box names."""
    centres = [*span(shape), 0, *clues.numbers, *(-number for number in clues.numbers)]
    named = list(dict.fromkeys(member for centre in centres for member in around(shape, centre)))
    return named + ([*filter(shape.contains, NEXT_TO_ZERO)] if isinstance(shape, Reals) else [])


@cache
def common_numbers(shape: Numbers) -> list[Json]:
    """Small numbers, powers of two and ten, and the calendar's."""
    low, high = span(shape)
    if isinstance(shape, Multiples) and (high - low) / shape.step <= FEW_VALUES:
        steps = range(round((high - low) / shape.step) + 1)
        return [on_grid(shape, Fraction(str(low)) + k * shape.step) for k in steps]
    bits = min(int(max(abs(low), abs(high))).bit_length(), 130)
    centres = [*range(1, 33, 3), *CALENDAR, *(2**k for k in range(bits + 1))]
    centres += [10**k for k in range(bits // 3 + 1)] + ([] if type(low) is int else [0.1, 0.01, *TIES])
    signed = [sign * centre for centre in centres for sign in (1, -1)]
    return list(
        dict.fromkeys([low, high, *(member for centre in signed for member in around(shape, centre))])
    )


def even_number(shape: Numbers, rng: Random) -> Json:
    """From anywhere in the range, with all its digits."""
    low, high = span(shape)
    if isinstance(shape, Multiples) and shape.whole:
        return on_grid(shape, rng.randint(low, high))
    share = rng.random()
    return on_grid(shape, low * (1 - share) + high * share)


def round_number(shape: Numbers, clues: Clues, rng: Random) -> Json:
    """A multiple of a round or named unit, perhaps off by a step or by a tie."""
    number = shape.draw(rng)
    unit = abs(rng.choice(clues.numbers if clues.numbers and rng.random() < 0.5 else (1, *ROUND_UNITS))) or 1
    multiples = number / unit if abs(number) < 1e200 else 0
    if not math.isfinite(multiples):
        return number
    offsets = (0, 0, unit / 2) if type(number) is int else (0, unit / 2, *TIES)
    near = around(shape, math.floor(multiples) * unit + rng.choice(offsets))
    return number if not near else near[0] if rng.random() < 0.7 else rng.choice(near)


def edge_date(clues: Clues, rng: Random) -> str:
    """The turn of a month, most often of February or of the year."""
    first, last = date.fromordinal(Dates.DRAWN[0]), date.fromordinal(Dates.DRAWN[-1])
    named = [int(number) for number in clues.numbers if first.year <= number <= last.year]
    year = rng.choice([2000, *named]) if rng.random() < 0.2 else rng.randint(first.year, last.year)
    month = rng.choice((1, 3, rng.randint(1, 12)))
    day = date(year, month, 1) + timedelta(rng.choice((-3, -2, -1, -1, 0, 0, 1, 2, 3)))
    return min(max(day, first), last).isoformat()


def named_dates(clues: Clues, rng: Random) -> list[str]:
    """Those that a program names, then some that its numbers spell, as `date(2026, 4, 3)` does."""
    whole = [number for number in clues.numbers if isinstance(number, int)]
    years = [number for number in whole if number in _YEARS] or [rng.choice(_DRAWN_YEARS)]
    months, days = ([number for number in whole if 1 <= number <= most] for most in (12, 31))
    spelt = [f"{year}-{month:02}-{day:02}" for year in years for month in months for day in days]
    some = rng.sample(spelt, min(len(spelt), MOST_SPELT_DATES))
    return [*filter(Dates().contains, [*(text[:10] for text in clues.texts), *some])]
