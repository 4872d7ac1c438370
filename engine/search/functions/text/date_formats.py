"""Finds the dates and times in one text, and each `strptime` format that could have written them."""

import calendar
import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from engine.search.functions.language.patterns import LETTERS, escaped

MAX_TEXT = 400
NAMES = {
    "B": calendar.month_name[1:],
    "b": calendar.month_abbr[1:],
    "A": calendar.day_name[:],
    "a": calendar.day_abbr[:],
}
NUMBERS = {
    "Y": r"[12]\d{3}",
    "y": r"\d\d",
    "m": r"1[0-2]|0?[1-9]",
    "d": r"3[01]|[12]\d|0?[1-9]",
    "H": r"2[0-3]|[01]?\d",
    "I": r"1[0-2]|0?[1-9]",
    "M": r"[0-5]\d",
    "S": r"[0-5]\d",
    "f": r"\d{1,6}",
}
OTHERS = {"p": "[AaPp][Mm]", "z": r"Z|[+-]\d\d:?\d\d"}
FIELDS = {
    directive: re.compile(regex, re.IGNORECASE)
    for directive, regex in (NUMBERS | OTHERS | {d: "|".join(NAMES[d]) for d in NAMES}).items()
}
# A layout is a row of roles. Year, month and weekday each have several spellings; any other role has one.
SPELLINGS = {"y": "Yy", "m": "mBb", "w": "Aa"}
DAYS = ("ymd", "mdy", "dmy", "ym", "my", "md", "dm", "m")
DATES = (*DAYS, *(f"w{layout}" for layout in DAYS), "w")
TIMES = ("HM", "HMS", "HMSf", "HMz", "HMSz", "HMSfz", "IMp", "IMSp", "Ip")
LAYOUTS = (
    *DATES,
    *TIMES,
    *(date + time for date in DATES for time in TIMES if "d" in date),
    *(time + date for date in DATES for time in TIMES if "d" in date),
    "wmdHMSy",
)
RANKS = {layout: rank for rank, layout in enumerate(LAYOUTS)}
BEGINNINGS = {layout[:size] for layout in LAYOUTS for size in range(1, len(layout) + 1)}
ENDING = re.compile("st|nd|rd|th")
GAP = re.compile(r",? at | of | - |T|h(?=\d)|[^A-Za-z0-9]{0,2}")
GAPS_BEFORE = {"M": (":", ".", "h", ""), "S": (":", ".", ""), "f": (".", ","), "p": (" ", ""), "z": (" ", "")}


class Span(NamedTuple):
    start: int
    end: int
    format: str = ""
    layout: str = ""
    has_ending: bool = False  # as in "3rd", which `strptime` cannot read

    @property
    def is_evident(self) -> bool:
        """Whether it could hardly be anything but a date or a time."""
        return bool(re.search("%[BbAap]|%H:%M", self.format)) or (
            "%Y" in self.format and len(self.layout) > 2
        )

    @property
    def regex(self) -> str:
        def field(match: re.Match[str]) -> str:
            if not (directive := match[1]):
                return escaped(match[0])
            if directive in NUMBERS:
                return r"\d+" if match.end() == len(self.format) or self.format[match.end()] != "%" else r"\d"
            return LETTERS if directive in NAMES else f"(?:{OTHERS[directive]})"

        return re.sub("%(.)|.", field, self.format)


@lru_cache(maxsize=512)
def date_spans(text: str) -> list[Span]:
    """The longest first, and of those the most usual."""
    starts = [run.start() for run in re.finditer(r"\d+|[A-Za-z]+", text if len(text) <= MAX_TEXT else "")]
    found = [span for start in starts for span in _continued(text, Span(start, start), "")]
    found = [s for s in found if s.is_evident or "%Y" in s.format or s.end - s.start == len(text)]
    return sorted(found, key=lambda s: (s.start - s.end, not s.is_evident, "%y" in s.format, RANKS[s.layout]))


def _continued(text: str, span: Span, last: str) -> Iterator[Span]:
    """Every way to go on from `span`, whose last field reads `last`."""
    place = span.end
    if span.layout.endswith("d") and (ending := ENDING.match(text, place)):
        place = ending.end()
        span = span._replace(end=place, has_ending=True)
    following = text[place : place + 1]
    if span.layout in RANKS and not (following.isdigit() if last.isdigit() else following.isalpha()):
        yield span
    gap = match[0] if last and (match := GAP.match(text, place)) else ""
    for role in "ymdwHIMSfpz":
        between = gap.rstrip("+-") if role == "z" else gap
        if span.layout + role not in BEGINNINGS or not _may_part(between, role):
            continue
        for directive in SPELLINGS.get(role, role):
            if field := FIELDS[directive].match(text, place + len(between)):
                is_run_on = not between and last.isdigit() and field[0].isdigit()
                if not is_run_on or min(len(last), len(field[0])) > 1:
                    format_so_far = f"{span.format}{between}%{directive}"
                    longer = span._replace(end=field.end(), format=format_so_far, layout=span.layout + role)
                    yield from _continued(text, longer, field[0])


def _may_part(gap: str, role: str) -> bool:
    if role in GAPS_BEFORE:
        return gap in GAPS_BEFORE[role]
    return "%" not in gap and (role in "HI" or not any(mark in gap for mark in ":Th"))
