"""What lies between two texts of one kind: an age, the working days, a duration, or which is the newer."""

import re
from collections.abc import Iterator
from operator import le

from engine.search.functions.kinds import DATE
from engine.search.functions.language.primitives import FAILED
from engine.search.functions.text.columns import Column, combined, link
from engine.search.functions.text.moments import NO_YEAR, moments_in_text

VERSION = re.compile(r"v?\d+(\.\d+)+")
MONTH, YEAR = 31, 366  # days


def between(first: Column, second: Column) -> Iterator[Column]:
    moments = list(filter(None, map(_moment, (first, second))))
    if len(moments) == 2 and _kind(moments[0]) == _kind(moments[1]):
        in_order = sum(map(le, *(moment.values for moment in moments)))
        start, end = moments if 2 * in_order >= len(first.values) else moments[::-1]
        yield from _spans(start, end)
    elif all(map(VERSION.fullmatch, texts := first.values + second.values)) and _has_several_dots(texts):
        parts = [each.then(link("numbers_in")) for each in (first, second)]
        yield from (combined(op, *parts) for op in ("less", "greater"))


def _has_several_dots(texts: list[str]) -> bool:
    return any(text.count(".") > 1 for text in texts)  # or they may be decimals


def _moment(source: Column) -> Column | None:
    is_iso = all(map(DATE.fullmatch, source.values))
    readings = [source.then(link("iso_date"))] if is_iso else moments_in_text(source, only_evident=True)
    return next((each for each in readings[:1] if FAILED not in each.values), None)


def _kind(moment: Column) -> tuple[object, ...]:
    """Only moments of one kind can be compared."""
    first = moment.values[0]
    return type(first), first.year == NO_YEAR, getattr(first, "tzinfo", None) is None


def _spans(start: Column, end: Column) -> Iterator[Column]:
    """In the units that suit their length."""
    if _has_times(start):
        if start.values[0].year == NO_YEAR:
            yield from (combined("clock_minutes", *pair) for pair in ((start, end), (end, start)))
        else:
            yield combined("minutes_between", start, end)
        return
    yield combined("days_between", start, end)
    if (longest := max((b - a).days for a, b in zip(start.values, end.values))) > 3 * YEAR:
        yield from (combined(op, start, end) for op in ("whole_years", "whole_months"))
    else:
        yield from [combined("whole_months", start, end)] * (longest > 3 * MONTH)
        ends = (
            (start, end),
            (start, end.then(link("add_days", -1))),
            (start.then(link("add_days", 1)), end),
        )
        yield from (combined("working_days", *pair) for pair in ends)


def _has_times(moment: Column) -> bool:
    return any(getattr(each, "hour", 0) for each in moment.values)
