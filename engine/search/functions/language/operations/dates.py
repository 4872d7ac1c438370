"""Dates and times. A moment is a `datetime`, which only these operations take."""

import calendar
from contextlib import suppress
from datetime import UTC, date, datetime, timedelta

from engine.search.functions.language.primitive import Primitive as P


def parse_date(text: str, formats: list[str]) -> datetime:
    for layout in formats:
        with suppress(ValueError):
            return datetime.strptime(text, layout)
    raise ValueError(f"unknown date format: {text}")


def add_months(moment: datetime, months: int) -> datetime:
    year, month = divmod(12 * moment.year + moment.month - 1 + months, 12)
    day = min(moment.day, calendar.monthrange(year, month + 1)[1])
    return moment.replace(year=year, month=month + 1, day=day)


def add_working_days(moment: datetime, days: int) -> datetime:
    for _ in range(days):
        moment += timedelta(days={4: 3, 5: 2}.get(moment.weekday(), 1))
    return moment


def whole_months(start: date, end: date) -> int:
    return 12 * (end.year - start.year) + end.month - start.month - (end.day < start.day)


def whole_years(start: date, end: date) -> int:
    return end.year - start.year - ((end.month, end.day) < (start.month, start.day))


def working_days(first: date, last: date) -> int:
    weeks, rest = divmod(max(0, (last - first).days + 1), 7)
    return 5 * weeks + sum((first.weekday() + day) % 7 < 5 for day in range(rest))


READING = (
    P("strptime", "datetime.strptime({0}, {1})", "{0} read as {1}", noun="moment"),
    P("parse_date", "parse_date({0}, {1})", "{0} read as one of {1}", noun="moment"),
    P(
        "from_timestamp",
        "datetime.fromtimestamp({0}, UTC)",
        "the Unix time {0}",
        cost=3,
        when="abs({0}) < 1e11",
        noun="moment",
    ),
    P(
        "from_serial",
        "datetime(1899, 12, 30) + timedelta(days={0})",
        "the spreadsheet date {0}",
        cost=4,
        noun="moment",
    ),
    P("from_fields", "datetime({0}, {1}, {2})", "day {2} of month {1} of {0}", noun="moment"),
)
CHANGING = (
    P("add_days", "{0} + timedelta(days={1})", "{0} plus {1} days", noun="shifted"),
    P(
        "add_working_days",
        "add_working_days({0}, {1})",
        "{0} plus {1} weekdays",
        cost=2,
        when="0 <= {1} <= 500",
        noun="shifted",
    ),
    P(
        "next_weekday",
        "{0} + timedelta(days=({1} - {0}.weekday()) % 7)",
        "the first day from {0} on whose weekday is {1}, from 0 for Monday",
        cost=3,
        noun="following",
    ),
    P("add_hours", "{0} + timedelta(hours={1})", "{0} plus {1} hours", noun="shifted"),
    P("add_minutes", "{0} + timedelta(minutes={1})", "{0} plus {1} minutes", noun="shifted"),
    P("add_months", "add_months({0}, {1})", "{0} plus {1} months", noun="shifted"),
    P(
        "floor_minutes",
        "{0}.replace(minute={0}.minute // {1} * {1}, second=0)",
        "{0} rounded down to {1} minutes",
        noun="start",
    ),
    P(
        "nearest_minutes",
        "{0}.replace(minute=0, second=0) + timedelta(minutes=({0}.minute + {1} // 2) // {1} * {1})",
        "{0} to the nearest {1} minutes",
        cost=2,
        noun="rounded",
    ),
    P(
        "ceil_minutes",
        "{0}.replace(second=0) + timedelta(minutes=-{0}.minute % {1})",
        "{0} rounded up to {1} minutes",
        cost=2,
        noun="rounded",
    ),
    P(
        "week_start",
        "{0} - timedelta(days={0}.weekday())",
        "the Monday of the week of {0}",
        cost=3,
        noun="monday",
    ),
    P("in_utc", "{0}.astimezone(UTC)", "{0} in UTC", cost=2, when="{0}.tzinfo", noun="utc"),
)
WRITING = (
    P("strftime", "{0}.strftime({1})", "{0} written as {1}", cost=0, noun="text"),
    P("year_of", "{0}.year", "the year of {0}", cost=0, noun="year"),
    P("month_of", "{0}.month", "the month of {0}", cost=0, noun="month"),
    P("day_of", "{0}.day", "the day of {0}", cost=0, noun="day"),
    P("hour_of", "{0}.hour", "the hour of {0}", cost=0, noun="hour"),
    P("minute_of", "{0}.minute", "the minute of {0}", cost=0, noun="minute"),
    P("clock_hour", "{0}.hour % 12 or 12", "the hour of {0} on a 12-hour clock", noun="hour"),
    P("quarter_of", "({0}.month + 2) // 3", "the quarter of {0}", cost=2, noun="quarter"),
    P("week_of", "{0}.isocalendar().week", "the ISO week of {0}", cost=2, noun="week"),
    P("weekday_of", "{0}.isoweekday()", "the weekday of {0}, from 1 for Monday", cost=2, noun="weekday"),
    P("day_in_year", "{0}.timetuple().tm_yday", "the day of the year of {0}", cost=2, noun="day"),
    P("day_count", "{0}.toordinal()", "the day number of {0}", noun="day"),
    P(
        "timestamp",
        "calendar.timegm({0}.utctimetuple())",
        "{0} in seconds since 1970",
        cost=2,
        noun="seconds",
    ),
)
SPANS = (
    P("whole_years", "whole_years({0}, {1})", "the whole years from {0} to {1}", cost=2, noun="years"),
    P("whole_months", "whole_months({0}, {1})", "the whole months from {0} to {1}", cost=3, noun="months"),
    P("working_days", "working_days({0}, {1})", "the weekdays from {0} through {1}", cost=3, noun="days"),
    P("minutes_between", "({1} - {0}) / timedelta(minutes=1)", "the minutes from {0} to {1}", noun="minutes"),
    P("clock_minutes", "({1} - {0}).seconds // 60", "the minutes from {0} to the next {1}", noun="minutes"),
)
PRIMITIVES = (
    *SPANS,
    *READING,
    *CHANGING,
    *WRITING,
    P("month_length", "calendar.monthrange({0}, {1})[1]", "the number of days in month {1} of {0}", cost=3),
    P("is_leap_year", "calendar.isleap({0})", "{0} is a leap year", cost=3),
)
