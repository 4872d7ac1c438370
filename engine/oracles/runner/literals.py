"""The numbers, dates and short texts that a function's code names. Tests are aimed at them."""

from __future__ import annotations

import contextlib
import datetime
import inspect
import itertools
import math
import re
from collections import deque
from collections.abc import Iterator
from decimal import Decimal
from types import BuiltinMethodType, CodeType, FunctionType, ModuleType
from typing import Any

MOST_VISITS = 2000
MOST_DOTS = 3  # in a name such as xml.sax.saxutils.escape
MOST_ITEMS = 64  # of one table
LONGEST_TEXT = 12  # anything longer may be a secret, and is seldom a case of the rule


def literals(function: Any) -> list[Any]:
    """Its own first, then those of the functions and tables that it refers to."""
    found: list[Any] = []
    visited: dict[int, Any] = {}
    waiting = deque([function])
    while waiting and len(visited) < MOST_VISITS:
        item = waiting.popleft()
        if id(item) in visited:
            continue
        visited[id(item)] = item  # kept, so that no other object takes its id
        if type(item) is Decimal and item.is_finite():
            item = float(item)
        elif type(item) in (datetime.date, datetime.datetime):
            item = item.isoformat()[:10]
        if _is_literal(item):
            found.append(item)
        with contextlib.suppress(Exception):  # the user's objects may do anything when looked at
            waiting.extend(_inside(item))
    return found


def _is_literal(item: Any) -> bool:
    if type(item) is str:
        return len(item) <= LONGEST_TEXT and not re.search("[\ud800-\udfff]", item)
    return type(item) in (int, float) and abs(item) < 1e30 and math.isfinite(item)


def _inside(item: Any) -> Iterator[Any]:
    if type(item) is dict:
        yield from itertools.islice(itertools.chain.from_iterable(item.items()), 2 * MOST_ITEMS)
    elif type(item) in (list, tuple):
        yield from item[:MOST_ITEMS]
    elif type(item) in (set, frozenset):
        yield from sorted(item, key=repr)[:MOST_ITEMS]
    elif isinstance(item, re.Pattern):
        yield from re.findall(r"\\.|\w+|\W", item.pattern)[:MOST_ITEMS]
    elif isinstance(item, BuiltinMethodType):  # such as a set's `__contains__`, or a pattern's `sub`
        yield item.__self__
    elif callable(item) and isinstance(function := inspect.unwrap(item), FunctionType):
        codes = list(_codes(function.__code__))
        names = list(dict.fromkeys(name for code in codes for name in code.co_names))
        yield from (constant for code in codes for constant in code.co_consts)
        yield from function.__defaults__ or ()
        yield from _named(function.__globals__, names, MOST_DOTS)
        yield from (cell.cell_contents for cell in function.__closure__ or ())


def _named(namespace: dict[str, Any], names: list[str], dots: int) -> Iterator[Any]:
    for named in map(namespace.get, names):
        if not isinstance(named, ModuleType):
            yield named
        elif dots:
            yield from _named(vars(named), names, dots - 1)


def _codes(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _codes(constant)
