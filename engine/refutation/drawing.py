"""Drawing members of a domain whose parts lie at edges."""

from collections.abc import Callable, Iterator
from functools import cache, partial
from random import Random

from engine.domain.arrays import Arrays
from engine.domain.numbers import Dates, Multiples, Reals
from engine.domain.objects import Maps, Records
from engine.domain.shape import Choice, Filtered, Shape, Union
from engine.domain.strings import Strings
from engine.domain.times import Times
from engine.refutation import edges, texts
from engine.refutation.clues import Clues
from engine.refutation.places import Place
from engine.values import Json

MOST_SLOTS = 64  # parts of one input among which a change is placed


class Drawer:
    """What it returns may break a rule of the whole, such as uniqueItems, so callers filter it."""

    def __init__(self, clues: Clues, rng: Random, *, unusual: bool) -> None:
        self._clues, self._rng = clues, rng
        self._unusual = unusual  # control characters, and those beyond ASCII
        self._named = cache(partial(edges.named_numbers, clues=clues))

    def aimed(self, shape: Shape) -> Json:
        return self._build(shape, self._aimed_scalar)

    def corner(self, shape: Shape) -> Json:
        """Every part at a bound or at a named value, all at once."""
        return self._build(shape, self._corner_scalar)

    def even(self, shape: Shape) -> Json:
        """Numbers from anywhere in their ranges, with all their digits."""
        return self._build(shape, self._even_scalar)

    def sweep(self, shape: Shape) -> list[Json]:
        """Every edge of one number or string, the most telling first."""
        rng = self._rng
        if isinstance(shape, Multiples | Reals):
            common = edges.common_numbers(shape)
            return [*self._named(shape), *rng.sample(common, len(common))]
        if isinstance(shape, Dates):
            return [*edges.named_dates(self._clues, rng), *shape.boundaries()]
        if isinstance(shape, Times) and shape.dated:
            return [shape.draw_on(day, rng) for day in self.sweep(Dates())]
        if not isinstance(shape, Strings):
            return shape.boundaries()
        usual = sorted(texts.usual_characters(shape), key=str.isalnum)
        unusual = texts.unusual_characters(shape, self._clues) if self._unusual else ""
        scraps = [*unusual, *texts.LATIN_1] if unusual else [*self._clues.texts, *usual]
        rows = [texts.settings_of(scrap, shape, rng) for scrap in dict.fromkeys(scraps)]
        # Each scrap has one setting before any has two, so that a small allowance still meets them all.
        return [row[(turn + at) % len(row)] for turn in range(len(rows[0])) for at, row in enumerate(rows)]

    def _build(self, shape: Shape, scalar: Callable[[Shape], Json]) -> Json:
        rng = self._rng
        match shape:
            case Filtered():
                return self._build(shape.base, scalar)
            case Union():
                return self._build(rng.choices(shape.options, [*map(_weight, shape.options)])[0], scalar)
            case Records():
                present = [name for name in shape.fields if name in shape.required or rng.random() < 0.7]
                return {name: self._build(shape.fields[name], scalar) for name in present}
            case Maps():
                return {scalar(shape.keys): self._build(shape.values, scalar) for _ in shape.draw(rng)}
            case Arrays():
                return self._list(shape, scalar)
        return scalar(shape)

    def _list(self, shape: Arrays, scalar: Callable[[Shape], Json]) -> Json:
        rng = self._rng
        if shape.equal_lengths and isinstance(shape.rest, Arrays):
            cell = shape.rest.rest
            return [[self._build(cell, scalar) for _ in row] for row in shape.draw(rng)]
        longest = shape.lengths.longest_drawn(shape.rest.weight())
        length = texts.aimed_length(shape.lengths.least, longest, self._clues, rng)
        items = [self._build(_item(shape, at), scalar) for at in range(length)]
        if items and not (shape.prefix or shape.unique) and rng.random() < 0.3:
            return rng.choices(items[:3], k=length)  # ties and repeats
        return items

    def _aimed_scalar(self, shape: Shape) -> Json:
        rng = self._rng
        match shape, rng.randrange(5):
            case Multiples() | Reals() as numbers, 0:
                return rng.choice(self._named(numbers) or [numbers.draw(rng)])
            case Multiples() | Reals() as numbers, 1:
                return rng.choice(edges.common_numbers(numbers))
            case Multiples() | Reals() as numbers, 2 | 3:
                return edges.round_number(numbers, self._clues, rng)
            case Dates(), 0 | 1 | 2:
                return edges.edge_date(self._clues, rng)
            case Times(dated=True) as times, 0 | 1:
                return times.draw_on(edges.edge_date(self._clues, rng), rng)
            case Strings() as strings, 0 | 1 | 2 | 3:
                return texts.aimed_text(strings, self._clues, self._unusual, rng)
        return shape.draw(rng)

    def _even_scalar(self, shape: Shape) -> Json:
        rng = self._rng
        return edges.even_number(shape, rng) if isinstance(shape, Multiples | Reals) else shape.draw(rng)

    def _corner_scalar(self, shape: Shape) -> Json:
        if not isinstance(shape, Multiples | Reals):
            return self._aimed_scalar(shape)
        named = [number for number in (0, *self._clues.numbers) if shape.contains(number)]
        pools = [edges.span(shape), named, self._named(shape)]
        return edges.on_grid(shape, self._rng.choice(self._rng.choice([pool for pool in pools if pool])))


def slots(shape: Shape, value: Json, place: Place = ()) -> Iterator[tuple[Place, Shape, Json]]:
    """The numbers, strings and choices inside a member, each with its place and shape."""
    match shape:
        case Filtered():
            yield from slots(shape.base, value, place)
        case Union():
            option = next((option for option in shape.options if option.contains(value)), None)
            yield from slots(option, value, place) if option else ()
        case Records() | Maps():
            for name, item in value.items():
                inner = shape.fields[name] if isinstance(shape, Records) else shape.values
                yield from slots(inner, item, (*place, name))
        case Arrays():
            for at, item in enumerate(value[:MOST_SLOTS]):
                yield from slots(_item(shape, at), item, (*place, at))
        case _:
            yield place, shape, value


def _item(shape: Arrays, at: int) -> Shape:
    return shape.prefix[at] if at < len(shape.prefix) else shape.rest


def _weight(option: Shape) -> int:
    """An option such as null is soon tested, and should not fill half of the draws."""
    return 1 if isinstance(option, Choice) else 8
