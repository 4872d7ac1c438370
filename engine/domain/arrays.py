"""Lists and tuples."""

import math
from dataclasses import dataclass, replace
from functools import cached_property
from random import Random

from engine.domain.lengths import Lengths
from engine.domain.shape import TRIES, DomainError, Shape, distinct, listed, noun
from engine.values import Json, canonical

MOST_REPEATS = 6  # in a row, after which a list of different items stays shorter than was meant


@dataclass(frozen=True)
class Arrays(Shape):
    lengths: Lengths
    prefix: tuple[Shape, ...]  # of the first items
    rest: Shape  # of all later ones
    unique: bool = False
    equal_lengths: bool = False  # the items are lists, all as long as each other

    def contains(self, value: Json) -> bool:
        return (
            isinstance(value, list)
            and len(value) in self.lengths
            and all(self._item(i).contains(item) for i, item in enumerate(value))
            and not (self.unique and len(set(map(_identity, value))) < len(value))
            and not (self.equal_lengths and len(set(map(len, value))) > 1)
        )

    def draw(self, rng: Random) -> Json:
        if self.equal_lengths and isinstance(self.rest, Arrays):
            return self._with_rows(self.rest.lengths.draw(rng, self.rest._item_weight)).draw(rng)
        length = self.lengths.draw(rng, self._item_weight)
        if not self.unique:
            return [self._item(i).draw(rng) for i in range(length)]
        items: dict[str, Json] = {}
        repeats = 0
        for _ in range(TRIES + 50 * length):
            # Few values may be left, and in a set of sets the search for them multiplies.
            if len(items) == length or (len(items) >= self.lengths.least and repeats == MOST_REPEATS):
                break
            item = self._item(len(items)).draw(rng)
            repeats = min(repeats + 1, MOST_REPEATS) if (key := _identity(item)) in items else 0
            items.setdefault(key, item)
        if len(items) < self.lengths.least:
            raise DomainError(f"cannot find {self.lengths.least} different items for a list with uniqueItems")
        return list(items.values())

    def boundaries(self) -> list[Json]:
        values: list[Json] = []
        rows = {id(shape): shape.boundaries() for shape in (*self.prefix, self.rest)}
        for length in self.lengths.boundaries(self._item_weight):
            columns = [rows[id(self._item(i))] for i in range(length)]
            fixed = self.lengths.least == self.lengths.most and length <= 8
            values += combinations(columns) if fixed else _fillings(columns)
        return values

    def size(self) -> int | None:
        if self.equal_lengths and isinstance(self.rest, Arrays):
            widths = self.rest.lengths.countable()
            sizes = [self._with_rows(width).size() for width in widths] if widths else [None]
            repeated_empty = (len(sizes) - 1) * (self.lengths.least == 0)
            return None if None in sizes else sum(filter(None, sizes)) - repeated_empty
        lengths = self.lengths.countable()
        counts = [size for shape in (*self.prefix, self.rest) if (size := shape.size()) is not None]
        if lengths is None or len(counts) <= len(self.prefix):
            return None
        *first, later = counts
        if self.unique and not first:
            return sum(math.perm(later, n) for n in lengths)
        return sum(math.prod(first[:n]) * int(later ** max(0, n - len(first))) for n in lengths)

    def describe(self, ranges: bool, plural: bool = False) -> str:
        name = noun("a list", "lists", plural)
        if self.prefix:
            parts = [f"({shape.describe(ranges)})" for shape in self.prefix]
            if self.lengths.most != len(self.prefix):
                parts.append(f"then {self.rest.describe(ranges, plural=True)}")
            return f"{name} of {self.lengths.describe(ranges)}items: {listed(parts, 'and')}"
        kind = "different " * self.unique + "equally long " * self.equal_lengths
        return f"{name} of {self.lengths.describe(ranges)}{kind}{self.rest.describe(ranges, plural=True)}"

    def nudge(self, value: Json, rng: Random) -> Json:
        if not value:
            return [self._item(0).draw(rng)]
        if self.equal_lengths and value[0] and rng.random() < 0.3:
            column, copies = rng.randrange(len(value[0])), rng.choice((0, 2))
            return [row[:column] + [row[column]] * copies + row[column + 1 :] for row in value]
        items = list(value)
        at, other = rng.randrange(len(items)), rng.randrange(len(items))
        match rng.randrange(8):
            case 0:
                items.insert(at + rng.randrange(2), self._item(at).draw(rng))
            case 1:
                del items[at]
            case 2:
                items[at], items[other] = items[other], items[at]
            case 3:
                items[at] = items[other]
            case _:
                items[at] = self._item(at).nudge(items[at], rng)
        return items

    def weight(self) -> int:
        return max(1, self._item_weight * self.lengths.longest_drawn(self._item_weight))

    @cached_property
    def _item_weight(self) -> int:
        return max(shape.weight() for shape in (*self.prefix, self.rest))

    def _item(self, index: int) -> Shape:
        return self.prefix[index] if index < len(self.prefix) else self.rest

    def _with_rows(self, width: int) -> "Arrays":
        assert isinstance(self.rest, Arrays)
        return replace(self, rest=replace(self.rest, lengths=Lengths(width, width)), equal_lengths=False)


def _identity(value: Json) -> str:
    """The same text for values that `uniqueItems` takes for equal, as it does 1 and 1.0."""

    def whole(part: Json) -> Json:
        if isinstance(part, list):
            return list(map(whole, part))
        if isinstance(part, dict):
            return {key: whole(item) for key, item in part.items()}
        return int(part) if isinstance(part, float) and part.is_integer() else part

    return canonical(whole(value))


def combinations(columns: list[list[Json]]) -> list[list[Json]]:
    """All parts at an edge together, then each edge of each part among ordinary neighbours."""
    if not all(columns):
        return []
    lone = [
        [edge if i == at else other[(at + i + turn) % len(other)] for i, other in enumerate(columns)]
        for at, column in enumerate(columns)
        for turn, edge in enumerate(column[:10])
    ]
    return _fillings(columns) + lone


def _fillings(columns: list[list[Json]]) -> list[list[Json]]:
    """Each of the first edges throughout, then the two extremes by turns, then all edges by turns."""
    if not all(columns):
        return []
    same = [[column[turn % len(column)] for column in columns] for turn in range(4)]
    turns = [[column[(i + t) % 2 % len(column)] for i, column in enumerate(columns)] for t in range(2)]
    return distinct([*same, *turns, [column[i % len(column)] for i, column in enumerate(columns)]])
