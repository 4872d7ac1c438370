"""Every member of a small domain."""

from collections.abc import Iterable
from itertools import chain, permutations, product

from engine.domain.arrays import Arrays
from engine.domain.numbers import Multiples
from engine.domain.objects import Records
from engine.domain.shape import Filtered, Shape, Union, distinct
from engine.domain.strings import Strings
from engine.refutation.edges import on_grid
from engine.values import Json

_ABSENT = object()


def members(shape: Shape, most: int) -> list[Json] | None:
    """None if there are more than `most`, or if they cannot be counted."""
    size = shape.size()
    return None if size is None or size > most else distinct(filter(shape.contains, _listed(shape)))


def _listed(shape: Shape) -> Iterable[Json]:
    match shape:
        case Filtered():
            return _listed(shape.base)
        case Union():
            return chain.from_iterable(map(_listed, shape.options))
        case Multiples(first=int(first), last=int(last)):
            return (on_grid(shape, k * shape.step) for k in range(first, last + 1))
        case Strings():
            lengths = shape.lengths.countable() or ()
            return ("".join(text) for n in lengths for text in product(shape.alphabet, repeat=n))
        case Arrays():
            return (list(row) for n in shape.lengths.countable() or () for row in _rows(shape, n))
        case Records():
            columns = [
                [*_listed(part), *[_ABSENT] * (name not in shape.required)]
                for name, part in shape.fields.items()
            ]
            rows = (zip(shape.fields, row) for row in product(*columns))
            return ({name: item for name, item in row if item is not _ABSENT} for row in rows)
    return shape.boundaries()  # a choice, or a range of one real


def _rows(shape: Arrays, length: int) -> Iterable[Iterable[Json]]:
    later = list(_listed(shape.rest)) if length > len(shape.prefix) else []
    if shape.equal_lengths:
        by_width = [[row for row in later if len(row) == width] for width in sorted(set(map(len, later)))]
        return chain.from_iterable(product(rows, repeat=length) for rows in by_width or [[]])
    if shape.unique and not shape.prefix:
        return permutations(later, length)
    return product(*map(_listed, shape.prefix[:length]), *[later] * (length - len(shape.prefix)))
