"""Turns what a program returns into strict JSON.

Also loaded by path under other interpreters, so it needs only the standard library of Python 3.9.
"""

from __future__ import annotations

import json
import math
import sys
from array import array
from collections import deque
from collections.abc import Mapping, MappingView, Set
from itertools import chain
from typing import Any

MAX_DEPTH = 64  # leaves room to nest a value in an event that pydantic can still read
MAX_SIZE = 1_000_000  # elements plus characters
_LONG_INT = 10**4000  # Python refuses to read or write more than 4,300 decimal digits
_WORD = 2**63
_ONLY_INTS, _ONLY_LISTS = {int}, {list}


class BadValue(ValueError):
    """The value has no JSON form."""


def to_plain(value: Any) -> Any:
    """A copy of the value that any JSON parser accepts. Raises BadValue if there is none."""
    return _Converter().convert(value, 0)


def to_plain_noting_tuples(value: Any) -> tuple[Any, bool]:
    """`to_plain`, and whether a tuple was turned into a list."""
    converter = _Converter()
    return converter.convert(value, 0), converter.had_tuple


def from_plain(value: Any) -> Any:
    """A copy with the `$float`, `$int` and `$str` stand-ins turned back into what they stand for."""
    if isinstance(value, list):
        return [from_plain(item) for item in value]
    if not isinstance(value, dict):
        return value
    if len(value) == 1:
        ((tag, text),) = value.items()
        try:
            if tag == "$float" and text in ("nan", "inf", "-inf"):
                return float(text)
            if tag == "$int":
                return int(text, 16)
            if tag == "$str":
                return text.encode("ascii").decode("unicode_escape")
        except (AttributeError, TypeError, ValueError):
            pass  # an ordinary object that happens to have such a key
    return {key: from_plain(item) for key, item in value.items()}


def clean_text(text: str) -> str:
    """The text with lone surrogates written as escapes, so that it can be stored and shown."""
    return text if text.isascii() else text.encode("utf-8", "backslashreplace").decode("utf-8")


class _Converter:
    def __init__(self) -> None:
        self.had_tuple = False
        self.room = MAX_SIZE
        self.ancestors: set[int] = set()

    def convert(self, value: Any, depth: int) -> Any:
        if isinstance(value, (list, tuple, dict)):
            return self.container(value, depth)
        if value is None or value is True or value is False:
            return value
        if isinstance(value, int):
            return self.integer(int(value))
        if isinstance(value, float):
            return float(value) if math.isfinite(value) else {"$float": repr(float(value))}
        if isinstance(value, str):
            return self.text(str.__str__(value))
        numpy = sys.modules.get("numpy")
        if numpy and isinstance(value, (numpy.ndarray, numpy.generic)):
            return self.from_numpy(value, numpy, depth)
        if isinstance(value, (Set, Mapping, MappingView, deque, range)):
            return self.container(value, depth)
        raise BadValue(f"a value of type {clean_text(type(value).__name__)} has no JSON form")

    def spend(self, size: int) -> None:
        self.room -= size
        if self.room < 0:
            raise BadValue(f"the value is larger than {MAX_SIZE:,} elements and characters")

    def integer(self, value: int) -> Any:
        if -_WORD <= value < _WORD:
            return value
        self.spend(value.bit_length() // 4)
        return value if -_LONG_INT < value < _LONG_INT else {"$int": hex(value)}

    def text(self, value: str) -> Any:
        self.spend(len(value))
        return value if clean_text(value) == value else {"$str": value.encode("unicode_escape").decode()}

    def from_numpy(self, value: Any, numpy: Any, depth: int) -> Any:
        if value.size > self.room or (value.ndim and len(value) > self.room):
            self.spend(self.room + 1)
        if value.dtype == numpy.longdouble:
            value = value.astype(float)
        native = value.tolist()
        if isinstance(native, (numpy.ndarray, numpy.generic)):
            raise BadValue(f"a numpy value of type {value.dtype} has no JSON form")
        return self.convert(native, depth)

    def container(self, value: Any, depth: int) -> Any:
        if depth >= MAX_DEPTH:
            raise BadValue(f"the value is nested more than {MAX_DEPTH} deep")
        try:
            self.spend(len(value))
        except OverflowError:  # a vast range
            self.spend(self.room + 1)
        if type(value) is list:
            types = set(map(type, value))
            if types == _ONLY_INTS and _are_small(value):
                return value[:]
            if types == _ONLY_LISTS and depth + 1 < MAX_DEPTH and self.is_grid(value):
                return list(map(list, value))
        if id(value) in self.ancestors:
            raise BadValue("the value contains itself")
        self.ancestors.add(id(value))
        converted = self.contents(value, depth + 1)
        self.ancestors.remove(id(value))
        return converted

    def is_grid(self, rows: list[list[Any]]) -> bool:
        """Most results are, and this checks one at the speed of C."""
        size = sum(map(len, rows))
        if size > self.room:
            return False
        cells = list(chain.from_iterable(rows))
        if set(map(type, cells)) != _ONLY_INTS or not _are_small(cells):
            return False
        self.spend(size)
        return True

    def contents(self, value: Any, depth: int) -> Any:
        if isinstance(value, tuple):
            self.had_tuple = True
        elif not isinstance(value, list):
            if isinstance(value, Mapping):
                return self.mapping(value, depth)
            if isinstance(value, Set) and not isinstance(value, MappingView):
                return sorted((self.convert(item, depth) for item in value), key=_set_order)
        return [self.convert(item, depth) for item in value]

    def mapping(self, value: Mapping[Any, Any], depth: int) -> dict[str, Any]:
        converted = {self.key(key, depth): self.convert(item, depth) for key, item in value.items()}
        if len(converted) < len(value):
            raise BadValue("two keys of a dict are the same once written as text")
        return converted

    def key(self, key: Any, depth: int) -> str:
        if isinstance(key, str):
            self.spend(len(key))
            return clean_text(str.__str__(key))
        return json.dumps(self.convert(key, depth))


def _are_small(integers: list[int]) -> bool:
    try:
        array("q", integers)
    except OverflowError:
        return False
    return True


def _set_order(item: Any) -> tuple[int, Any]:
    """A total order on plain values that agrees with `sorted` wherever that works."""
    if isinstance(item, (int, float)):
        return 0, item
    if isinstance(item, str):
        return 1, item
    if isinstance(item, list):
        return 2, [_set_order(part) for part in item]
    return 3, json.dumps(item, sort_keys=True)
