"""The numbers and dates that a text spells, as variables for the rest of the search."""

from collections.abc import Iterator
from itertools import chain, combinations, starmap

from engine.search.functions.bank import Entry
from engine.search.functions.kinds import DATE
from engine.search.functions.language.primitives import FAILED
from engine.search.functions.space import column
from engine.search.functions.text.columns import Column, link
from engine.search.functions.text.moments import moments_in_text
from engine.search.functions.text.numerals import numbers_in_text
from engine.search.functions.text.pairs import between

MAX_TEXTS = 4
MAX_NUMBERS = 4
READING_COST = 2  # as a variable: dearer than an argument, however long its spelling


def readings(leaves: list[Entry]) -> Iterator[Entry]:
    """Those that every example has, and that no variable holds already."""
    known = [leaf.values for leaf in leaves]
    texts = [leaf for leaf in leaves if leaf.cost == 1 and all(isinstance(text, str) for text in leaf.values)]
    sources = [Column(leaf.expr, leaf.values) for leaf in texts[:MAX_TEXTS]]
    for reading in chain(*map(_readings, sources), *starmap(between, combinations(sources, 2))):
        if reading.values not in known and len(set(reading.values)) > 1:
            known.append(reading.values)
            yield column(reading.expr, reading.values, READING_COST)


def _readings(source: Column) -> list[Column]:
    if all(map(DATE.fullmatch, source.values)):
        return []  # the enumerator's own operations read these
    for moment in moments_in_text(source, only_evident=True)[:1]:
        if FAILED not in moment.values:
            fields = ("day_count", "year_of", "month_of", "day_of", "hour_of", "minute_of")
            return [moment.then(link(field)) for field in fields]
    return [number for number in numbers_in_text(source) if FAILED not in number.values][:MAX_NUMBERS]
