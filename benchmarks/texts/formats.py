"""Date, time and number formats. Each function draws one example: an input and its output."""

import calendar
from datetime import UTC, datetime, timedelta
from decimal import ROUND_HALF_UP, Decimal
from random import Random

from engine.values import Json

Pair = tuple[Json, Json]

NAMES = ("Ada", "Bram", "Chloe", "Dmitri", "Esi", "Farid", "Greta", "Hugo", "Ines", "Jun")
WORDS = ("order", "refund", "backup", "login", "export", "audit", "sync")


def _moment(rng: Random) -> datetime:
    return datetime(1975, 1, 1) + timedelta(seconds=rng.randrange(55 * 365 * 86400))


def _suffix(day: int) -> str:
    return "th" if day % 100 in (11, 12, 13) else {1: "st", 2: "nd", 3: "rd"}.get(day % 10, "th")


def _clock(moment: datetime) -> str:
    return f"{moment.hour % 12 or 12}:{moment:%M %p}"


def _amount(rng: Random, places: int) -> float:
    return round(10 ** rng.uniform(0, 7), places)


def iso_to_american(rng: Random) -> Pair:
    day = _moment(rng)
    return f"{day:%Y-%m-%d}", f"{day.month}/{day.day}/{day.year}"


def american_to_iso(rng: Random) -> Pair:
    day = _moment(rng)
    return f"{day.month}/{day.day}/{day.year}", f"{day:%Y-%m-%d}"


def dotted_to_long(rng: Random) -> Pair:
    day = _moment(rng)
    return f"{day:%d.%m.%Y}", f"{day:%B} {day.day}, {day.year}"


def long_to_compact(rng: Random) -> Pair:
    day = _moment(rng)
    return f"{day:%B} {day.day}, {day.year}", f"{day:%Y%m%d}"


def compact_to_ledger(rng: Random) -> Pair:
    day = _moment(rng)
    return f"{day:%Y%m%d}", f"{day:%d-%b-%y}".upper()


def weekday_name(rng: Random) -> Pair:
    day = _moment(rng)
    return f"{day.day} {day:%b %Y}", f"{day:%A}"


def ordinal_day(rng: Random) -> Pair:
    day = _moment(rng)
    return f"{day:%Y/%m/%d}", f"{day.day}{_suffix(day.day)} of {day:%B}"


def from_ordinal_day(rng: Random) -> Pair:
    day = _moment(rng)
    return f"{day:%a}, {day.day}{_suffix(day.day)} {day:%B %Y}", f"{day:%d/%m/%Y}"


def quarter(rng: Random) -> Pair:
    day = _moment(rng)
    return f"{day:%Y-%m-%d}", f"Q{(day.month + 2) // 3} {day.year}"


def iso_week(rng: Random) -> Pair:
    day = _moment(rng)
    return f"{day:%d/%m/%Y}", f"week {day.isocalendar().week}"


def day_of_year(rng: Random) -> Pair:
    day = _moment(rng)
    return f"{day:%b %d %Y}", f"{day:%Y.%j}"


def date_in_log_line(rng: Random) -> Pair:
    moment = _moment(rng)
    line = f"{rng.choice(WORDS)} #{rng.randrange(999)} [{moment:%d/%b/%Y:%H:%M:%S}] ok"
    return line, f"{moment:%Y-%m-%dT%H:%M:%S}"


def date_in_file_name(rng: Random) -> Pair:
    day, word = _moment(rng), rng.choice(WORDS)
    return f"{word}_{day:%Y-%m-%d}.csv", f"{word.title()} ({day:%b %Y})"


def date_from_columns(rng: Random) -> Pair:
    day = _moment(rng)
    return {"year": day.year, "month": day.month, "day": day.day}, f"{day:%a %d %b %Y}"


def name_and_birthday(rng: Random) -> Pair:
    day, name = _moment(rng), rng.choice(NAMES)
    return {"name": name, "born": f"{day:%m-%d-%Y}"}, f"{name}, born in {day:%B %Y}"


def unix_time(rng: Random) -> Pair:
    moment = _moment(rng).replace(tzinfo=UTC)
    return int(moment.timestamp()), f"{moment:%Y-%m-%d %H:%M}"


def due_date(rng: Random) -> Pair:
    day = _moment(rng)
    return f"{day:%d/%m/%Y}", f"due {day + timedelta(days=45):%d %b %Y}"


def month_end(rng: Random) -> Pair:
    day = _moment(rng)
    return f"{day:%Y-%m-%d}", f"{day.replace(day=calendar.monthrange(day.year, day.month)[1]):%Y-%m-%d}"


def week_start(rng: Random) -> Pair:
    day = _moment(rng)
    return f"{day:%m/%d/%Y}", f"{day - timedelta(days=day.weekday()):%m/%d/%Y}"


def nights(rng: Random) -> Pair:
    day, count = _moment(rng), rng.randrange(2, 60)
    return {"arrival": f"{day:%d %b %Y}", "departure": f"{day + timedelta(count):%d %b %Y}"}, count


def decade(rng: Random) -> Pair:
    day = _moment(rng)
    return f"{day.day} {day:%B %Y}", f"{day.year // 10 * 10}s"


def two_spellings(rng: Random) -> Pair:
    day = _moment(rng)
    return format(day, rng.choice(("%d.%m.%Y", "%b %d, %Y"))), f"{day:%Y-%m-%d}"


def month_number_to_name(rng: Random) -> Pair:
    day = _moment(rng)
    return f"{day.month}-{day.year}", f"{day:%b} '{day:%y}"


def to_twelve_hours(rng: Random) -> Pair:
    moment = _moment(rng)
    return f"{moment:%H:%M}", _clock(moment)


def to_twenty_four_hours(rng: Random) -> Pair:
    moment = _moment(rng)
    return _clock(moment).lower().replace(" ", ""), f"{moment:%H%M}"


def half_hour_slot(rng: Random) -> Pair:
    moment = _moment(rng)
    start = moment.replace(minute=moment.minute // 30 * 30)
    return f"{moment:%H:%M:%S}", f"{start:%H:%M}-{start + timedelta(minutes=30):%H:%M}"


def hour_band(rng: Random) -> Pair:
    moment = _moment(rng)
    ends = (moment, moment + timedelta(hours=1))
    return f"{moment:%Y-%m-%d %H:%M}", " to ".join(f"{end.hour % 12 or 12}{end:%p}" for end in ends)


def quarter_hour(rng: Random) -> Pair:
    moment = _moment(rng)
    return _clock(moment), _clock(moment.replace(minute=moment.minute // 15 * 15))


def other_time_zone(rng: Random) -> Pair:
    moment = _moment(rng)
    return f"{moment:%Y-%m-%dT%H:%M:%S}Z", f"{moment + timedelta(hours=5, minutes=30):%d %b %H:%M}"


def seconds_to_clock(rng: Random) -> Pair:
    seconds = rng.randrange(60_000)
    return seconds, f"{seconds // 3600:02d}:{seconds // 60 % 60:02d}:{seconds % 60:02d}"


def minutes_to_words(rng: Random) -> Pair:
    minutes = rng.randrange(60, 900)
    return f"{minutes} min", f"{minutes // 60}h {minutes % 60}m"


def lap_to_seconds(rng: Random) -> Pair:
    seconds = rng.randrange(60, 3000)
    return f"{seconds // 60}:{seconds % 60:02d}", seconds


def short_duration_to_minutes(rng: Random) -> Pair:
    hours, minutes = rng.choice((0, rng.randrange(1, 12), rng.randrange(1, 12))), rng.randrange(1, 60)
    return (f"{hours}h " if hours else "") + f"{minutes}m", 60 * hours + minutes


def iso_duration(rng: Random) -> Pair:
    minutes, seconds = rng.choice((0, rng.randrange(1, 60), rng.randrange(1, 60))), rng.randrange(1, 60)
    return "PT" + (f"{minutes}M" if minutes else "") + f"{seconds}S", f"{minutes:02d}:{seconds:02d}"


def thousands(rng: Random) -> Pair:
    number = int(_amount(rng, 0))
    return number, f"{number:,}"


def pounds(rng: Random) -> Pair:
    amount = _amount(rng, rng.choice((1, 2)))
    return amount, f"£{amount:,.2f}"


def continental(rng: Random) -> Pair:
    amount = _amount(rng, 2)
    return f"{amount:.2f}", f"{amount:,.2f} €".translate(str.maketrans(",.", ".,"))


def spaced_thousands(rng: Random) -> Pair:
    number = rng.randrange(1000, 10 ** rng.randrange(5, 10))
    return f"{number} m", f"{number:,} m".replace(",", " ")


def price_to_number(rng: Random) -> Pair:
    amount = _amount(rng, 2)
    return f"${amount:,.2f}", amount


def cents_to_dollars(rng: Random) -> Pair:
    cents = int(_amount(rng, 0))
    return cents, f"${cents / 100:.2f}"


def accounting(rng: Random) -> Pair:
    amount = _amount(rng, 2) * rng.choice((1, -1))
    return amount, f"({-amount:,.2f})" if amount < 0 else f"{amount:,.2f}"


def percent(rng: Random) -> Pair:
    share = round(rng.random(), 5)
    return share, f"{share:.1%}"


def signed_change(rng: Random) -> Pair:
    change = round(rng.uniform(-40, 40), 3)
    return change, f"{change:+.1f} pts"


def scientific(rng: Random) -> Pair:
    number = _amount(rng, 3)
    return number, f"{number:.2e}"


def millions(rng: Random) -> Pair:
    number = rng.randrange(10**6, 10**9)
    return f"{number:,}", f"{number / 10**6:.1f}M"


def kibibytes(rng: Random) -> Pair:
    size, word = rng.randrange(2000, 900_000), rng.choice(WORDS)
    return f"{word}.log {size}", f"{word}: {size / 1024:.1f} KiB"


def invoice_number(rng: Random) -> Pair:
    number, year = rng.randrange(1, 10 ** rng.randrange(1, 5)), rng.randrange(2001, 2030)
    return f"{year}/{number}", f"INV-{year}-{number:06d}"


def without_zeros(rng: Random) -> Pair:
    number = rng.randrange(1, 10 ** rng.randrange(1, 6))
    return f"ID{number:07d}", f"#{number}"


def half_up(rng: Random) -> Pair:
    text = f"{rng.randrange(999)}.{rng.randrange(100):02d}{rng.choice('5551278')}"
    return text, str(Decimal(text).quantize(Decimal("0.01"), ROUND_HALF_UP))


def age_band(rng: Random) -> Pair:
    age = rng.randrange(10, 95)
    return f"{rng.choice(NAMES)} ({age})", f"{age // 5 * 5}-{age // 5 * 5 + 4}"


def nearest_hundred(rng: Random) -> Pair:
    number = rng.randrange(200, 90_000) * 2 + 1
    return f"{number} visits", f"about {round(number, -2):,}"


def hex_colour(rng: Random) -> Pair:
    red, green, blue = (rng.randrange(256) for _ in range(3))
    return f"rgb({red}, {green}, {blue})", f"#{red:02x}{green:02x}{blue:02x}"


def from_hex(rng: Random) -> Pair:
    number = rng.randrange(65536)
    return f"0x{number:04X}", f"port {number}"


def to_bits(rng: Random) -> Pair:
    number = rng.randrange(4096)
    return number, f"0b{number:012b}"


def place(rng: Random) -> Pair:
    number, name = rng.randrange(1, 35), rng.choice(NAMES)
    return {"name": name, "rank": number}, f"{name} came {number}{_suffix(number)}"


def feet_and_inches(rng: Random) -> Pair:
    inches = rng.randrange(50, 85)
    return f"{inches} in", f"{inches // 12}' {inches % 12}\""


def celsius_label(rng: Random) -> Pair:
    degrees = rng.randrange(-20, 45)
    return f"{degrees}°C", f"{degrees * 1.8 + 32:.1f}°F"
