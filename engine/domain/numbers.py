"""Integers, multiples of a step, reals and dates."""

import math
from dataclasses import dataclass
from datetime import date
from fractions import Fraction
from random import Random

from engine.domain.shape import Shape, noun
from engine.values import Json

ASSUMED_REACH = 1000


def assumed_range(low: Json, high: Json) -> tuple[Json, Json]:
    """Both bounds, where one or both are missing."""
    if low is None:
        low = -ASSUMED_REACH if high is None or high >= 0 else min(-ASSUMED_REACH, 10 * high)
    if high is None:
        high = max(ASSUMED_REACH, 10 * low)
    return low, high


@dataclass(frozen=True)
class Multiples(Shape):
    """The numbers k * step, for k from `first` to `last`. Integers are the multiples of 1."""

    first: int | None
    last: int | None
    step: Fraction = Fraction(1)
    whole: bool = True  # whether members are written as integers

    def contains(self, value: Json) -> bool:
        if type(value) is not int and (self.whole or not _is_real(value)):
            return False
        k = value if self.step == 1 and type(value) is int else Fraction(str(value)) / self.step
        return k.denominator == 1 and _within(k, self.first, self.last)

    def draw(self, rng: Random) -> Json:
        return self._value(_draw_integer(*self._span(), rng))

    def boundaries(self) -> list[Json]:
        low, high = self._span()
        tens = [10**power for power in range(1, len(str(max(high, -low))))]
        ks = [low, high, 0, 1, -1, low + 1, high - 1, 2, (low + high) // 2, *tens[:12]]
        return [self._value(k) for k in dict.fromkeys(ks) if low <= k <= high]

    def size(self) -> int | None:
        return None if self.first is None or self.last is None else self.last - self.first + 1

    def describe(self, ranges: bool, plural: bool = False) -> str:
        if self == Multiples(0, 1):
            return noun("a bit (0 or 1)", "bits (0 or 1)", plural)
        name = noun("an integer", "integers", plural) if self.whole else noun("a number", "numbers", plural)
        low, high = (None if k is None else self._value(k) for k in (self.first, self.last))
        step = "" if self.whole and self.step == 1 else f" in steps of {self._value(1)}"
        return name + (_range_words(low, high) if ranges else "") + step

    def nudge(self, value: Json, rng: Random) -> Json:
        k = round(Fraction(str(value)) / self.step)
        near = [k + 1, k - 1, k + 1, k - 1, k + rng.randint(-10, 10), -k, 2 * k, k // 2, 0]
        return self._value(rng.choice(near)) if rng.random() < 0.8 else self.draw(rng)

    def _span(self) -> tuple[int, int]:
        return assumed_range(self.first, self.last)

    def _value(self, k: int) -> Json:
        return k * self.step.numerator if self.whole else float(k * self.step)


@dataclass(frozen=True)
class Reals(Shape):
    low: float | None
    high: float | None
    excluded: tuple[float, ...] = ()  # the bounds that are exclusive

    def contains(self, value: Json) -> bool:
        return _is_real(value) and _within(value, self.low, self.high) and value not in self.excluded

    def draw(self, rng: Random) -> Json:
        low, high = assumed_range(self.low, self.high)
        middle = low / 2 + high / 2
        share = rng.random()
        value = low * (1 - share) + high * share
        if rng.random() < 0.4:
            anchor = min(max(0, low), high)
            value = anchor + (value - anchor) * 10 ** -rng.uniform(0, math.log10(max(high, -low, 10)) + 1)
        # People type short decimals, and thresholds sit on them.
        short = float(f"{value:.{rng.choice((2, 3, 3, 4, 4, 5, 6))}g}")
        return float(next((v for v in (short, value) if self.contains(v)), middle))

    def boundaries(self) -> list[Json]:
        low, high = assumed_range(self.low, self.high)
        inset = min(0.01, high / 1000 - low / 1000)
        inner = [float(f"{v:.12g}") for v in (low + inset, high - inset, low / 2 + high / 2)]
        values = [low, high, 0, 1, -1, *inner, 0.5, 10, 100, 1000]
        return [float(v) for v in dict.fromkeys(values) if low <= v <= high and v not in self.excluded]

    def size(self) -> int | None:
        return 1 if self.low is not None and self.low == self.high else None

    def describe(self, ranges: bool, plural: bool = False) -> str:
        name = noun("a real number", "real numbers", plural)
        if not ranges:
            return name
        never = f" (never {' or '.join(map(str, self.excluded))})" if self.excluded else ""
        return name + _range_words(self.low, self.high) + never

    def nudge(self, value: Json, rng: Random) -> Json:
        step = rng.choice((-1, 1)) * rng.choice((0.001, 0.01, 0.1, 0.5, 1))
        near = [round(value + step, 9), round(value + step, 9), round(value), -value, value * 2, value / 2]
        return float(rng.choice(near)) + 0.0 if rng.random() < 0.8 else self.draw(rng)


class Dates(Shape):
    """Dates written as YYYY-MM-DD."""

    DRAWN = range(date(1970, 1, 1).toordinal(), date(2050, 1, 1).toordinal())

    def contains(self, value: Json) -> bool:
        try:
            return bool(date.fromisoformat(value).isoformat() == value)
        except (TypeError, ValueError):
            return False

    def draw(self, rng: Random) -> Json:
        return date.fromordinal(rng.choice(self.DRAWN)).isoformat()

    def boundaries(self) -> list[Json]:
        return ["1970-01-01", "2049-12-31", "2000-02-29", "2024-02-29", "2023-02-28", "2023-03-01"]

    def size(self) -> None:
        return None

    def describe(self, ranges: bool, plural: bool = False) -> str:
        return noun("a date", "dates", plural) + ' written "YYYY-MM-DD"'

    def nudge(self, value: Json, rng: Random) -> Json:
        day = date.fromisoformat(value).toordinal() + rng.choice((-1, 1)) * rng.choice((1, 1, 7, 30, 365))
        return date.fromordinal(day).isoformat() if day in self.DRAWN else self.draw(rng)


def _draw_integer(low: int, high: int, rng: Random) -> int:
    """Half of the draws from a wide range are spread evenly over its magnitudes, not its values."""
    value = rng.randint(low, high)
    if high - low <= 50 or rng.random() < 0.5:
        return value
    anchor = min(max(0, low), high)
    reach = 2 ** rng.randint(2, (high - low).bit_length())
    return rng.randint(max(low, anchor - reach), min(high, anchor + reach))


def _is_real(value: Json) -> bool:
    return type(value) is int or (type(value) is float and math.isfinite(value))


def _within(value: Json, low: Json, high: Json) -> bool:
    return bool((low is None or low <= value) and (high is None or value <= high))


def _range_words(low: Json, high: Json) -> str:
    if low is None:
        return "" if high is None else f" of at most {high}"
    return f" of at least {low}" if high is None else f" from {low} to {high}"
