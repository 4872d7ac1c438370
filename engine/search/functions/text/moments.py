"""Dates and times: reading them from the input, moving or rounding them, and writing their fields."""

import re
from collections.abc import Iterator
from datetime import datetime
from itertools import islice, permutations, product

from engine.search.functions.language.expressions import call, pattern
from engine.search.functions.language.patterns import ORDINAL_ENDING
from engine.search.functions.language.primitives import FAILED
from engine.search.functions.text.clues import Clues
from engine.search.functions.text.columns import (
    Column,
    Pattern,
    Step,
    combined,
    distinct,
    link,
    price_of,
    result_of,
)
from engine.search.functions.text.cuts import cuts
from engine.search.functions.text.date_formats import Span, date_spans
from engine.search.functions.text.substrings import in_each_case

MAX_SPANS = 12
MAX_MOMENTS = 4
MAX_FORMATS = 4  # in one column
PLAIN_FIRST = 5  # bias: where moving the fields about is enough, that cannot fail on a day like the 13th
DOUBTFUL = 4  # bias for numbers that only may be a date
RANGE_BIAS = -4  # the end of a range follows from its start
SLOTS = (5, 10, 15, 20, 30, 60)  # minutes
TIMESTAMPS, SERIALS, COMPACT_DATES = range(10**7, 5 * 10**9), range(15_000, 80_000), range(10**7, 3 * 10**7)
YEARS = range(1500, 2500)
LONGEST_TERM = 130  # days; a longer one is not counted in working days
YEAR_SHIFTS = (3, 6, 9, -3, -6, -9, 11, -1)  # months
NO_YEAR = 1900  # what `strptime` gives where a text has none
DIRECTIVES = "YymdBbAaHIMSpjVfz"
UNPADDED = {"d": "day_of", "m": "month_of", "H": "hour_of", "I": "clock_hour"}
COUNTS = ("quarter_of", "week_of", "weekday_of", "day_in_year", "minute_of", "timestamp")
RESPELLINGS = (
    link("substitute", Pattern(r"(?<=[A-Za-z])\."), ""),
    link("substitute", Pattern(r"([A-Z][a-z]{2})[a-z]*\.?"), Pattern(r"\1")),
)
MONTH_START = (link("strftime", Pattern("%Y-%m")), link("strptime", Pattern("%Y-%m")))


def moments_in_text(source: Column, *, only_evident: bool = False) -> list[Column]:
    """The readings that suit the most examples, the fullest first."""
    text = source.values[0]
    found: list[tuple[Span, Column]] = []
    for span in date_spans(text)[:MAX_SPANS] if isinstance(text, str) else ():
        is_inside = (
            s.start <= span.start <= span.end <= s.end and len(s.layout) > len(span.layout) for s, _ in found
        )
        if not any(is_inside) and (span.is_evident or not only_evident) and (moment := _read(source, span)):
            found.append((span, moment))
    readings = [moment for _, moment in found]
    if not any(FAILED not in moment.values for moment in readings):
        readings[:0] = _in_several_formats(source) or _respelt(source, only_evident)
    readings.sort(key=lambda moment: moment.values.count(FAILED))
    return distinct(readings[:MAX_MOMENTS])


def _respelt(source: Column, only_evident: bool) -> list[Column]:
    """`strptime` reads neither `p.m.` nor `Sept.`, nor long and short names in one column."""
    for respelling in RESPELLINGS if not source.links else ():
        plain = source.then(respelling)
        if plain.values != source.values:
            readings = moments_in_text(plain, only_evident=only_evident)
            if complete := [moment for moment in readings if FAILED not in moment.values]:
                return complete
    return []


def _read(source: Column, span: Span) -> Column | None:
    text = source.values[0]
    stretch = text[span.start : span.end]
    parse: Step = (link("strptime", Pattern(span.format)),)
    if span.has_ending:
        parse = (link("substitute", Pattern(ORDINAL_ENDING), ""), *parse)
    readings = [source.then(*step, *parse) for step in _ways_to(stretch, span, text)]
    best = min(readings, key=lambda reading: reading.values.count(FAILED), default=None)
    if not best or best.values[0] is FAILED or 3 * best.values.count(FAILED) > len(best.values):
        return None
    bias = 0 if span.format.startswith("%Y-%m-%d") else PLAIN_FIRST + DOUBTFUL * (not span.is_evident)
    return best.shared(bias)


def _ways_to(stretch: str, span: Span, text: str) -> list[Step]:
    if stretch == text:
        return [()]
    steps = [step for part, step in cuts(text, Clues(stretch.lower())) if part == stretch]
    by_shape = link("find_all", Pattern(span.regex))
    shaped = [(by_shape, pick) for pick in (link("first"), link("last"), link("at", 1))]
    cheapest = sorted(steps, key=lambda step: sum(map(price_of, step)))[:3]
    return [*cheapest, *(step for step in shaped if result_of(step, text) == stretch)]


def _in_several_formats(source: Column) -> list[Column]:
    formats: list[str] = []
    unread = [text for text in source.values if isinstance(text, str)]
    while unread and len(formats) < MAX_FORMATS:
        whole = [
            s.format for s in date_spans(unread[0]) if s.end - s.start == len(unread[0]) and s.is_evident
        ]
        left = {each: [t for t in unread if link("strptime", each).of(t) is FAILED] for each in whole}
        if not left:
            return []
        formats.append(min(left, key=lambda each: len(left[each])))
        unread = left[formats[-1]]
    listed = Column(call("list", *map(pattern, formats)), [formats] * len(source.values), 3 * len(formats))
    return [] if unread or len(formats) < 2 else [combined("parse_date", source, listed).shared()]


def moments_in_numbers(numbers: list[Column]) -> Iterator[Column]:
    """Timestamps, spreadsheet dates, 20240309, a lone month, and a year, month and day in three columns."""
    whole = [number for number in numbers if all(type(value) is int for value in number.values)]

    def within(span: range) -> list[Column]:
        return [number for number in whole if all(value in span for value in number.values)]

    def reaching(span: range) -> list[Column]:
        return [number for number in whole if max(number.values) in span]

    found = [number.then(link("from_timestamp")) for number in reaching(TIMESTAMPS)]
    in_milliseconds = reaching(range(1000 * TIMESTAMPS.start, 1000 * TIMESTAMPS.stop))
    found += [number.then(link("divide", 1000), link("from_timestamp")) for number in in_milliseconds]
    found += [number.then(link("from_serial")) for number in within(SERIALS)]
    for span, layout in ((COMPACT_DATES, "%Y%m%d"), (range(1, 13), "%m")):
        found += [number.then(link("str"), link("strptime", Pattern(layout))) for number in within(span)]
    for year in within(YEARS)[:1]:
        found += [combined("from_fields", year, *pair) for pair in permutations(within(range(1, 32))[:3], 2)]
    return (moment.shared(DOUBTFUL) for moment in found if FAILED not in moment.values)


def changed_moments(moment: Column, amounts: list[Column], outputs: list[str]) -> list[Column]:
    """`moment` rounded or moved, where that gives a date or time that the outputs show."""
    found = []
    spans = date_spans(outputs[0])[:MAX_SPANS]
    for span in (s for s in spans if not any(o.start <= s.start and s.end < o.end for o in spans)):
        shown = link("strptime", span.format).of(
            re.sub(ORDINAL_ENDING, "", outputs[0][span.start : span.end])
        )
        write = link("strftime", span.format)
        if shown is FAILED or len(span.layout) < 2 or write.of(moment.values[0]) == write.of(shown):
            continue
        before = link("strptime", span.format).of(write.of(moment.values[0]))
        steps = [*_roundings(span), *(_shifts(before, shown, span) if before is not FAILED else ())]
        found += [
            moment.then(*s) for s in steps if write.of(result_of(s, moment.values[0])) == write.of(shown)
        ]
        for op in ("add_days", "add_hours", "add_minutes", "add_months", "add_working_days"):
            moved = (combined(op, moment, amount) for amount in amounts)
            found += [each for each in moved if write.of(each.values[0]) == write.of(shown)]
    return [each.shared() for each in distinct(found)]


def fiscal_moments(moment: Column, outputs: list[str]) -> Iterator[Column]:
    """`moment` moved so that a year starts in another month, where that gives the year or quarter shown."""

    def shown(each: Column) -> set[str]:
        fields = {"year": (link("strftime", "%y"),), "quarter": (link("quarter_of"), link("str"))}
        texts = {name: zip(each.then(*step).values, numbers) for name, step in fields.items()}
        return {name for name, pairs in texts.items() if all(text in found for text, found in pairs)}

    numbers = [{digits[-2:] for digits in re.findall(r"\d+", output)} for output in outputs]
    usual = shown(moment)
    for months in YEAR_SHIFTS if len(usual) < 2 and all(numbers) else ():
        if shown(moved := moment.then(link("add_months", months))) - usual:
            yield moved.shared()


def _roundings(span: Span) -> Iterator[Step]:
    if "d" in span.layout:
        yield from ((link("week_start"), link("add_days", days)) for days in (-1, 4, 5, 6, 7))
        yield (link("week_start"),)
        yield from ((*MONTH_START, link("add_months", n), link("add_days", -1)) for n in range(1, 5))
        for weekday, start in product(range(7), ((), (link("add_days", 1),), (link("add_days", -6),))):
            yield (*start, link("next_weekday", weekday))
    if "H" in span.layout or "I" in span.layout:
        yield (link("in_utc"),)
        for slot in SLOTS:
            yield from ((link(op, slot),) for op in ("floor_minutes", "nearest_minutes", "ceil_minutes"))
            yield from (
                (link("floor_minutes", slot), link("add_minutes", n, bias=RANGE_BIAS))
                for n in (slot, slot - 1)
            )


def _shifts(before: datetime, after: datetime, span: Span) -> Iterator[Step]:
    minutes = round((after - before).total_seconds() / 60)
    if span.layout.islower() and (months := 12 * (after.year - before.year) + after.month - before.month):
        yield (link("add_months", months),)
    if "d" not in span.layout:
        minutes = (minutes + 720) % 1440 - 720
    op, size = next(
        (op, n) for op, n in (("add_days", 1440), ("add_hours", 60), ("add_minutes", 1)) if not minutes % n
    )
    yield (link(op, days := minutes // size),)
    if op == "add_days" and 0 < days <= LONGEST_TERM:
        yield from ((link("add_days", days - n), link("add_working_days", 1)) for n in (1, 2, 3))
        yield from ((link("add_working_days", n),) for n in range(max(1, days * 5 // 7 - 2), days + 1))


def date_fields(moment: Column, outputs: list[str]) -> Iterator[Column]:
    """The fields of `moment` that the first output shows."""
    unpadded_bias = -1 if _prefers_unpadded(outputs) else 0.5
    directives = DIRECTIVES if moment.values[0].year != NO_YEAR else DIRECTIVES.lstrip("Yy")
    steps: list[Step] = [(link("strftime", Pattern(f"%{directive}")),) for directive in directives]
    for directive, op in UNPADDED.items():
        bias = unpadded_bias if directive != "H" else 0.5
        steps.append((link(op, bias=bias - price_of(link(op))), link("str", bias=0.5)))
    steps += [(link(op), link("str")) for op in COUNTS]
    steps += [(link("day_of"), link("ordinal_suffix", bias=-1))]
    steps += [(link("year_of"), link("floor_to", span), link("str")) for span in (10, 100)]
    steps += [(link("strftime", Pattern(f"%{name}")), link("first", bias=1)) for name in "pAB"]
    steps += [(link("strftime", Pattern("%f")), link("take", 3))]
    lowered = outputs[0].lower()
    for step in steps:
        if (text := result_of(step, moment.values[0])) is not FAILED and text.lower() in lowered:
            yield from islice(in_each_case(moment.then(*step), outputs[0]), 1)


def _prefers_unpadded(outputs: list[str]) -> bool:
    """For a day or an hour that has two digits in every example: `9 March` or `09 March`?"""
    text = "\n".join(outputs)
    if re.search(r"(?<![\w:])\d(?!\d)", text):
        return True
    return not re.search(r"(?<![\d:])0\d(?!\d)", text) and bool(re.search(r"[a-z] \d|\d ?[A-Za-z]{2}", text))
