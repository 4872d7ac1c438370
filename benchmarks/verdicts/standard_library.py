"""Functions of Python's standard library, as a user would wrap them to give each a domain."""

import base64
import bisect
import calendar
import colorsys
import email.utils
import fnmatch
import glob
import html
import http.cookiejar
import json.encoder
import keyword
import math
import ntpath
import operator
import posixpath
import re
import shlex
import statistics
import string
import subprocess
import textwrap
import urllib.parse
import xml.sax.saxutils
from datetime import date
from typing import Annotated

Text = Annotated[str, (0, 20)]
Scrap = Annotated[str, (0, 4)]
Path = Annotated[str, {"pattern": "^[a-c./]{0,12}$"}]
Year = Annotated[int, (1, 9999)]
Month = Annotated[int, (1, 12)]
Day = Annotated[str, {"format": "date"}]
Whole = Annotated[int, (-100_000, 100_000)]
Natural = Annotated[int, (0, 100_000)]
Real = Annotated[float, (-1000, 1000)]
Share = Annotated[float, (0, 1)]
Numbers = Annotated[list[Annotated[int, (-50, 50)]], (1, 9)]


def html_escape(s: Text):
    return html.escape(s)


def xml_escape(s: Text):
    return xml.sax.saxutils.escape(s)


def xml_unescape(s: Text):
    return xml.sax.saxutils.unescape(s)


def xml_attribute(s: Text):
    return xml.sax.saxutils.quoteattr(s)


def shell_quote(s: Text):
    return shlex.quote(s)


def windows_command(word: Text):
    return subprocess.list2cmdline([word])


def mail_quote(s: Text):
    return email.utils.quote(s)


def mail_unquote(s: Text):
    return email.utils.unquote(s)


def cookie_quotes(s: Text):
    return http.cookiejar.strip_quotes(s)


def json_string(s: Text):
    return json.encoder.py_encode_basestring(s)


def regex_escape(s: Text):
    return re.escape(s)


def glob_escape(s: Text):
    return glob.escape(s)


def glob_magic(s: Text):
    return glob.has_magic(s)


def glob_match(name: Scrap, pattern: Scrap):
    return fnmatch.fnmatchcase(name, pattern)


def url_quote(s: Text):
    return urllib.parse.quote_plus(s)


def url_unquote(s: Text):
    return urllib.parse.unquote_plus(s)


def url_unwrap(s: Text):
    return urllib.parse.unwrap(s)


def hex_encoded(s: Text):
    return base64.b16encode(s.encode()).decode()


def capwords(s: Text):
    return string.capwords(s)


def dedent(s: Text):
    return textwrap.dedent(s)


def title(s: Text):
    return str.title(s)


def swapcase(s: Text):
    return str.swapcase(s)


def strip(s: Text):
    return str.strip(s)


def zfill(s: Scrap):
    return str.zfill(s, 4)


def remove_prefix(s: Text, prefix: Scrap):
    return str.removeprefix(s, prefix)


def is_identifier(s: Scrap):
    return str.isidentifier(s)


def is_keyword(s: Annotated[str, (0, 8)]):
    return keyword.iskeyword(s)


def basename(path: Text):
    return posixpath.basename(path)


def dirname(path: Path):
    return posixpath.dirname(path)


def normpath(path: Path):
    return posixpath.normpath(path)


def extension(path: Path):
    return posixpath.splitext(path)[1]


def join_paths(first: Path, second: Path):
    return posixpath.join(first, second)


def is_absolute(path: Text):
    return posixpath.isabs(path)


def windows_absolute(path: Text):
    return ntpath.isabs(path)


def is_leap(year: Year):
    return calendar.isleap(year)


def leap_days(first: Year, last: Year):
    return calendar.leapdays(first, last)


def month_length(year: Year, month: Month):
    return calendar.monthrange(year, month)[1]


def timestamp(year: Annotated[int, (1970, 2100)], month: Month, hour: Annotated[int, (0, 23)]):
    return calendar.timegm((year, month, 1, hour, 0, 0))


def weekday(day: Day):
    return date.fromisoformat(day).weekday()


def iso_week(day: Day):
    return date.fromisoformat(day).isocalendar().week


def hsv(r: Share, g: Share, b: Share):
    return colorsys.rgb_to_hsv(r, g, b)


def hls(r: Share, g: Share, b: Share):
    return colorsys.rgb_to_hls(r, g, b)


def rgb(h: Share, s: Share, v: Share):
    return colorsys.hsv_to_rgb(h, s, v)


def luma(r: Share, g: Share, b: Share):
    return colorsys.rgb_to_yiq(r, g, b)[0]


def median(numbers: Numbers):
    return statistics.median(numbers)


def median_low(numbers: Numbers):
    return statistics.median_low(numbers)


def mode(numbers: Numbers):
    return statistics.mode(numbers)


def rank(numbers: Numbers, value: Annotated[int, (-50, 50)]):
    return bisect.bisect_right(sorted(numbers), value)


def gcd(a: Whole, b: Whole):
    return math.gcd(a, b)


def isqrt(n: Natural):
    return math.isqrt(n)


def bit_length(n: Whole):
    return int.bit_length(n)


def hexadecimal(n: Whole):
    return hex(n)


def rounded(x: Real):
    return round(x)


def truncated(x: Real):
    return math.trunc(x)


def remainder(a: Whole, b: Annotated[int, (-9, 9)]):
    return operator.mod(a, b)


def with_sign(x: Real, sign: Real):
    return math.copysign(x, sign)
