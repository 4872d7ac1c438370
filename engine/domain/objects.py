"""Objects with named fields, and maps with free keys."""

import json
from dataclasses import dataclass
from random import Random

from engine.domain.arrays import combinations
from engine.domain.lengths import Lengths
from engine.domain.shape import TRIES, DomainError, Shape, noun
from engine.values import Json


@dataclass(frozen=True)
class Records(Shape):
    fields: dict[str, Shape]
    required: frozenset[str]

    def contains(self, value: Json) -> bool:
        return (
            isinstance(value, dict)
            and self.required <= value.keys() <= self.fields.keys()
            and all(self.fields[name].contains(item) for name, item in value.items())
        )

    def draw(self, rng: Random) -> Json:
        present = [name for name in self.fields if name in self.required or rng.random() < 0.7]
        return {name: self.fields[name].draw(rng) for name in present}

    def boundaries(self) -> list[Json]:
        rows = combinations([shape.boundaries() for shape in self.fields.values()])
        full = [dict(zip(self.fields, row)) for row in rows]
        bare = [{name: item for name, item in value.items() if name in self.required} for value in full[:2]]
        return bare + full

    def size(self) -> int | None:
        total = 1
        for name, shape in self.fields.items():
            size = shape.size()
            if size is None:
                return None
            total *= size + (name not in self.required)
        return total

    def describe(self, ranges: bool, plural: bool = False) -> str:
        parts = [
            f"{json.dumps(name, ensure_ascii=False)} "
            f"({'' if name in self.required else 'optional: '}{shape.describe(ranges)})"
            for name, shape in self.fields.items()
        ]
        return f"{noun('an object', 'objects', plural)} with {', '.join(parts) or 'no fields'}"

    def nudge(self, value: Json, rng: Random) -> Json:
        if not self.fields:
            return value
        name = rng.choice(list(self.fields))
        if name in value and name not in self.required and rng.random() < 0.2:
            return {key: item for key, item in value.items() if key != name}
        shape = self.fields[name]
        changed = {**value, name: shape.nudge(value[name], rng) if name in value else shape.draw(rng)}
        return {key: changed[key] for key in self.fields if key in changed}

    def weight(self) -> int:
        return max(1, sum(shape.weight() for shape in self.fields.values()))


@dataclass(frozen=True)
class Maps(Shape):
    lengths: Lengths
    keys: Shape
    values: Shape
    required: tuple[str, ...] = ()  # keys

    def contains(self, value: Json) -> bool:
        return (
            isinstance(value, dict)
            and len(value) in self.lengths
            and all(key in value for key in self.required)
            and all(self.keys.contains(key) and self.values.contains(item) for key, item in value.items())
        )

    def draw(self, rng: Random) -> Json:
        return self._of_length(self.lengths.draw(rng, self.values.weight()), rng)

    def boundaries(self) -> list[Json]:
        return [self._of_length(n, Random(n)) for n in self.lengths.boundaries(self.values.weight())]

    def size(self) -> None:
        return None

    def describe(self, ranges: bool, plural: bool = False) -> str:
        keys, values = self.keys.describe(ranges), self.values.describe(ranges)
        name = noun("an object", "objects", plural)
        keys += "".join(f"; always {json.dumps(key, ensure_ascii=False)}" for key in self.required)
        return f"{name} with {self.lengths.describe(ranges)}keys (each {keys}) and values (each {values})"

    def nudge(self, value: Json, rng: Random) -> Json:
        if not value or rng.random() < 0.25:
            return {**value, self.keys.draw(rng): self.values.draw(rng)}
        name = rng.choice(sorted(value))
        if rng.random() < 0.3:
            return {key: item for key, item in value.items() if key != name}
        return {**value, name: self.values.nudge(value[name], rng)}

    def weight(self) -> int:
        return max(1, self.values.weight() * self.lengths.longest_drawn(self.values.weight()))

    def _of_length(self, length: int, rng: Random) -> Json:
        entries = {key: self.values.draw(rng) for key in self.required}
        for _ in range(TRIES + 10 * length):
            if len(entries) < length:
                entries[self.keys.draw(rng)] = self.values.draw(rng)
        if len(entries) < self.lengths.least:
            raise DomainError(f"cannot find {self.lengths.least} different keys for an object")
        return entries
