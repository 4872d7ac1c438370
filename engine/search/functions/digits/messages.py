"""The ways to read an input as a sequence of digits or bytes."""

import re
from collections.abc import Iterator
from string import hexdigits
from typing import Literal, NamedTuple

from engine.search.functions.attempt import Attempt
from engine.search.functions.bank import Entry
from engine.search.functions.language.expressions import Expr, call, const
from engine.search.functions.language.primitives import FAILED

BYTES, DIGITS, LETTERS = 256, 10, 36
ENDS: tuple[Literal["big", "little"], ...] = ("big", "little")
MAX_SOURCES = 4
MAX_LENGTH = 600
MAX_MARKS = 3
LEAST_SHARE = 0.8  # of the rows must be readable
LEAST_WORD = 256  # smaller integers are not taken apart


class Message(NamedTuple):
    expr: Expr
    rows: list[list[int]]  # empty where the input cannot be read this way
    radix: int
    number: Expr | None = None  # the digits as one integer

    @property
    def lengths(self) -> set[int]:
        return set(map(len, self.rows)) - {0}

    def trimmed(self, head: int, tail: int) -> "Message":
        if not head and not tail:
            return self
        if head and tail:
            expr = call("slice", self.expr, const(head), const(-tail))
        else:
            expr = call("drop", self.expr, const(head)) if head else call("take", self.expr, const(-tail))
        return Message(expr, [row[head : len(row) - tail] for row in self.rows], self.radix)


def sources(attempt: Attempt) -> list[Entry]:
    """The variables that may be messages, on the goal's rows."""
    leaves = [
        leaf
        for leaf in attempt.space.leaves
        if leaf.kind in ("str", "int", "[int]") and leaf.expr.op != "parse"
    ]
    leaves = [leaf for leaf in leaves if leaf.cost == 1 or leaf.kind == "[int]"]
    return [leaf._replace(values=attempt.goal.pick(leaf.values)) for leaf in leaves]


def messages(attempt: Attempt) -> list[Message]:
    def collect() -> list[Message]:
        found: list[Message] = []
        for expr, radix, number in _readings(sources(attempt)):
            results = attempt.space.evaluate(expr, attempt.goal.rows)
            rows = [[] if each is FAILED or not _is_within(each, radix) else list(each) for each in results]
            attempt.space.meter.spend(sum(map(len, rows)))
            if sum(map(bool, rows)) >= LEAST_SHARE * len(rows) and all(rows != old.rows for old in found):
                found.append(Message(expr, rows, radix, number))
        return found

    return attempt.space.once(("messages", attempt.goal.rows), collect)


def _is_within(row: object, radix: int) -> bool:
    if not isinstance(row, list | bytes) or len(row) > MAX_LENGTH:
        return False
    return all(type(item) is int and 0 <= item < radix for item in row)


def _readings(leaves: list[Entry]) -> Iterator[tuple[Expr, int, Expr | None]]:
    for leaf in [leaf for leaf in leaves if _is_long(leaf)][:MAX_SOURCES]:
        if leaf.kind == "str":
            yield from _of_text(leaf.expr, [text for text in leaf.values if isinstance(text, str)])
        elif leaf.kind == "[int]":
            yield from ((leaf.expr, radix, None) for radix in (DIGITS, BYTES))
        else:
            yield call("digits", leaf.expr), DIGITS, leaf.expr
            size = const((max(abs(n) for n in leaf.values if type(n) is int).bit_length() + 7) // 8)
            yield from (
                (call("to_bytes", leaf.expr, size, const(end)), BYTES, None) for end in ("big", "little")
            )
    # A table may have a column for each byte.
    if len(fields := [leaf.expr for leaf in leaves if leaf.kind == "int" and leaf.expr.op == "field"]) > 2:
        yield call("list", *sorted(fields, key=lambda field: (len(field.text), field.text))), BYTES, None


def _is_long(leaf: Entry) -> bool:
    if leaf.kind == "int":
        return any(type(value) is int and abs(value) >= LEAST_WORD for value in leaf.values)
    return len(set(map(repr, leaf.values))) > len(leaf.values) / 2


def _of_text(text: Expr, values: list[str]) -> Iterator[tuple[Expr, int, Expr | None]]:
    bare, joined = text, "".join(values)
    has_letters = any(map(str.isalpha, joined))
    if all(re.search(r"\d.*\d", value) for value in values):
        digits = call("digits_in", text)
        yield digits, DIGITS, call("parse", text) if joined.isdecimal() else call("from_digits", digits)
    prefixes = [prefix for prefix in ("0x", "0X", "\\x") if all(prefix in value for value in values)]
    marks = sorted(set(re.sub(r"0[xX]|\\x" if prefixes else " ", "", joined)) - set(hexdigits) - {" "})
    if len(marks) <= MAX_MARKS and not any(map(str.isalnum, marks)):
        for mark in prefixes + marks:
            bare = call("replace", bare, const(mark), const(""))
        yield call("hex_bytes", bare), BYTES, None
    yield call("encoded", text), BYTES, None
    if has_letters and joined.isascii() and joined in (joined.upper(), joined.lower()):
        yield call("base36_values", text), LETTERS, None
        yield (digits := call("base36_digits", text)), DIGITS, call("from_digits", digits)
