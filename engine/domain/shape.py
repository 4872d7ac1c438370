"""A set of values that can be tested, counted, drawn from and described."""

import json
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from random import Random

from engine.errors import UserError
from engine.values import Json, canonical

TRIES = 200  # draws that may be thrown away in search of one that meets a constraint


class DomainError(UserError):
    """A schema from which no inputs can be drawn."""


class Shape(ABC):
    @abstractmethod
    def contains(self, value: Json) -> bool: ...

    @abstractmethod
    def draw(self, rng: Random) -> Json: ...

    @abstractmethod
    def boundaries(self) -> list[Json]:
        """Edge cases, the most telling first. A few may lie outside, so callers filter them."""

    @abstractmethod
    def size(self) -> int | None: ...

    @abstractmethod
    def describe(self, ranges: bool, plural: bool = False) -> str: ...

    def nudge(self, value: Json, rng: Random) -> Json:
        """A value near `value`, which is a member. It may lie outside, so callers filter it."""
        return self.draw(rng)

    def weight(self) -> int:
        """About how many numbers and characters the largest drawn value holds."""
        return 1


@dataclass(frozen=True)
class Choice(Shape):
    values: tuple[Json, ...]

    def contains(self, value: Json) -> bool:
        return any(value == v and isinstance(value, bool) == isinstance(v, bool) for v in self.values)

    def draw(self, rng: Random) -> Json:
        return rng.choice(self.values)

    def boundaries(self) -> list[Json]:
        return list(self.values)

    def size(self) -> int:
        return len(self.values)

    def describe(self, ranges: bool, plural: bool = False) -> str:
        words = [json.dumps(value, ensure_ascii=False) for value in self.values]
        if words == ["false", "true"]:
            return noun("a boolean", "booleans", plural)
        return f"values, each {listed(words, 'or')}" if plural else listed(words, "or")


@dataclass(frozen=True)
class Union(Shape):
    options: tuple[Shape, ...]

    def contains(self, value: Json) -> bool:
        return any(option.contains(value) for option in self.options)

    def draw(self, rng: Random) -> Json:
        # An option with one value, such as null, would otherwise fill half of all draws.
        weights = [min(option.size() or 8, 8) for option in self.options]
        return rng.choices(self.options, weights)[0].draw(rng)

    def boundaries(self) -> list[Json]:
        return interleave([option.boundaries() for option in self.options])

    def size(self) -> int | None:
        total = 0
        for option in self.options:
            size = option.size()
            if size is None:
                return None
            total += size
        return total

    def describe(self, ranges: bool, plural: bool = False) -> str:
        either = ", or ".join(option.describe(ranges) for option in self.options)
        return f"values (each {either})" if plural else either

    def nudge(self, value: Json, rng: Random) -> Json:
        own = next((option for option in self.options if option.contains(value)), None)
        return own.nudge(value, rng) if own and rng.random() < 0.8 else self.draw(rng)

    def weight(self) -> int:
        return max(option.weight() for option in self.options)


@dataclass(frozen=True)
class Filtered(Shape):
    """The members of `base` that pass a test which cannot steer the drawing."""

    base: Shape
    test: Callable[[Json], bool]
    rule: str

    def contains(self, value: Json) -> bool:
        return self.base.contains(value) and self.test(value)

    def draw(self, rng: Random) -> Json:
        return first_that(self.test, lambda: self.base.draw(rng), self.rule)

    def boundaries(self) -> list[Json]:
        return [value for value in self.base.boundaries() if self.test(value)]

    def size(self) -> int | None:
        return self.base.size()

    def describe(self, ranges: bool, plural: bool = False) -> str:
        return f"{self.base.describe(ranges, plural)}, meeting {self.rule}"

    def nudge(self, value: Json, rng: Random) -> Json:
        return self.base.nudge(value, rng)

    def weight(self) -> int:
        return self.base.weight()


def first_that(test: Callable[[Json], bool], draw: Callable[[], Json], rule: str) -> Json:
    for _ in range(10 * TRIES):
        if test(value := draw()):
            return value
    raise DomainError(f"random inputs almost never meet {rule}; describe the valid ones more directly")


def distinct(values: Iterable[Json]) -> list[Json]:
    return list({canonical(value): value for value in values}.values())


def interleave(rows: Sequence[Sequence[Json]]) -> list[Json]:
    return [row[i] for i in range(max(map(len, rows), default=0)) for row in rows if i < len(row)]


def noun(one: str, many: str, plural: bool) -> str:
    return many if plural else one


def listed(words: Sequence[str], conjunction: str) -> str:
    return f"{', '.join(words[:-1])} {conjunction} {words[-1]}" if len(words) > 1 else "".join(words)
