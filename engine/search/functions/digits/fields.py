"""Readings packed in bits: a field of a word, perhaps signed, times a scale plus an offset."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from engine.search.functions.attempt import Attempt
from engine.search.functions.curves.table import Column, grid_of
from engine.search.functions.curves.tactics import line_through
from engine.search.functions.digits.crc import hexadecimal
from engine.search.functions.digits.messages import BYTES, ENDS, LEAST_WORD, MAX_SOURCES, messages, sources
from engine.search.functions.features import Array, as_floats
from engine.search.functions.language.expressions import Expr, call, const, cost

ENCODINGS = ("", "twos_complement", "sign_and_magnitude")
MAX_ROWS = 32
MAX_BITS = 64
MAX_FIELD_BYTES = 4
MAX_FRAME = 40  # bytes
LEAST_SHARE = 0.75  # of the rows lie on the line
LEAST_ROWS = 6
WIDE_INTEGER = 1 << 16  # a smaller one's top or bottom alone is more likely a quotient or a remainder
FEW_VALUES = 50
KEPT = 3
NUMERALS = {16: re.compile(r"(?:0[xX])?([0-9A-Fa-f]{2,16})"), 2: re.compile(r"(?:0b)?([01]{4,64})")}


class Word(NamedTuple):
    expr: Expr
    values: list[int]
    bits: int
    reach: int = (
        MAX_BITS  # a field comes within this many bits of both ends; another word has those that do not
    )


class Field(NamedTuple):
    word: Word
    low: int
    width: int
    encoding: str

    @property
    def expr(self) -> Expr:
        expr = call("shift_right", self.word.expr, const(self.low)) if self.low else self.word.expr
        if self.low + self.width < self.word.bits:
            expr = call("bit_and", expr, hexadecimal((1 << self.width) - 1))
        return call(self.encoding, expr, const(self.width)) if self.encoding else expr


def bit_fields(attempt: Attempt) -> Iterator[Expr]:
    goal = attempt.goal
    rows = list(range(len(goal.rows)))[:: 1 + (len(goal.rows) - 1) // MAX_ROWS]
    target = goal.target[rows]
    if len(rows) < LEAST_ROWS or np.ptp(target) == 0 or not (words := list(_words(attempt, rows))):
        return
    if goal.kind == "float" or goal.slack:
        reach = (1.5 * grid_of(goal.target).step + goal.tolerance)[rows]
    else:  # if whole outputs are few, anything is within a unit of them
        reach = (1.5 if np.ptp(target) > FEW_VALUES else 0.001) + 1e-15 * np.abs(target)
    found = [fit for word in words for fit in _straight_fields(word, target, reach, attempt)]
    # Of fields that fit alike, the likeliest ends with a byte or a nibble.
    found.sort(
        key=lambda fit: (fit[0], cost(fit[1].expr), *((fit[1].low + fit[1].width) % n > 0 for n in (8, 4)))
    )
    for _, field in found[:KEPT]:
        for program in _scaled(field.expr, attempt):
            yield program
            if all(attempt.hits[program]):
                return


def _words(attempt: Attempt, rows: list[int]) -> Iterator[Word]:
    for leaf in sources(attempt)[: 2 * MAX_SOURCES]:
        values = [leaf.values[row] for row in rows]
        is_word = all(type(value) is int and 0 <= value < 1 << MAX_BITS for value in values)
        if is_word and max(values) >= LEAST_WORD // 2:
            yield from _with_decimal(Word(leaf.expr, values, max(values).bit_length()))
        for base, pattern in NUMERALS.items() if leaf.kind == "str" else ():
            matches = [match for value in values if (match := pattern.fullmatch(str(value)))]
            if len(matches) == len(values):
                bits = max(len(match[1]) for match in matches) * (base.bit_length() - 1)
                numbers = [int(match[1], base) for match in matches]
                yield from _with_decimal(Word(call("parse_in_base", leaf.expr, const(base)), numbers, bits))
    for message in messages(attempt):
        frames = [message.rows[row] for row in rows]
        is_binary = (
            message.expr.op in ("hex_bytes", "to_bytes") or max(map(max, filter(None, frames))) >= BYTES // 2
        )
        if message.radix == BYTES and is_binary and message.expr.args[-1:] != (const("little"),):
            yield from _words_of(message.expr, frames)


def _words_of(data: Expr, frames: list[list[int]]) -> Iterator[Word]:
    length = min(MAX_FRAME, *map(len, frames))
    for start in range(length):
        if data.op != "to_bytes":
            yield from _with_decimal(
                Word(call("at", data, const(start)), [frame[start] for frame in frames], 8)
            )
        for stop in range(start + 2, min(start + MAX_FIELD_BYTES, length) + 1):
            is_whole = not start and stop == max(map(len, frames))
            part = data if is_whole else call("slice", data, const(start), const(stop))
            for end in ENDS[data.op == "to_bytes" :]:  # an integer is its own big end
                values = [int.from_bytes(frame[start:stop], end) for frame in frames]
                yield from _with_decimal(
                    Word(call("from_bytes", part, const(end)), values, 8 * (stop - start), 8)
                )


def _with_decimal(word: Word) -> Iterator[Word]:
    yield word
    if word.bits > 4 and all(f"{value:x}".isdecimal() for value in word.values):
        values = [int(f"{value:x}") for value in word.values]
        yield Word(call("packed_decimal", word.expr), values, max(values).bit_length(), reach=1)


def _straight_fields(
    word: Word, target: Array, reach: Array, attempt: Attempt
) -> Iterator[tuple[float, Field]]:
    """The fields against which most outputs lie on a line, each with how badly they do."""
    spans = [
        (low, top - low)
        for top in range(word.bits, max(0, word.bits - word.reach), -1)
        for low in range(min(top, word.reach))
    ]
    attempt.space.meter.spend(600 + len(spans) * (5 + len(target)))
    lows, widths = np.array(spans, np.uint64).reshape(-1, 2).T[:, :, None]
    plain = ((np.array(word.values, np.uint64) << (64 - lows - widths)) >> (64 - widths)).astype(float)
    half = 2.0 ** (widths.astype(float) - 1)
    lines = np.vstack(
        [plain, np.where(plain < half, plain, plain - 2 * half), np.where(plain < half, plain, half - plain)]
    )
    order = np.argsort(target, kind="stable")
    for first, last in ((order[0], order[-1]), (order[1], order[-2]), (order[len(order) // 4], order[-3])):
        slopes = (target[last] - target[first]) / (lines[:, last] - lines[:, first])
        errors = np.abs(target[first] + slopes[:, None] * (lines - lines[:, [first]]) - target) / reach
        straight = np.flatnonzero(((errors <= 1).mean(axis=1) >= LEAST_SHARE) & (slopes != 0))
        for line in straight.tolist():
            encoding, span = divmod(line, len(spans))
            field = Field(word, *spans[span], ENCODINGS[encoding])
            if not _is_arithmetic(field):
                yield _misfit(lines[line], target, errors[line] <= 1, reach), field
        if len(straight):
            return


def _misfit(line: Array, target: Array, is_near: Array, reach: Array) -> float:
    design = np.column_stack([line - line.mean(), np.ones(len(line))])[is_near]
    rest = target[is_near] - design @ np.linalg.lstsq(design, target[is_near])[0]
    return int((~is_near).sum()) + round(float(np.sqrt(((rest / reach[is_near]) ** 2).mean())), 3)


def _is_arithmetic(field: Field) -> bool:
    word = field.word
    if word.expr.op in ("parse_in_base", "at", "from_bytes", "packed_decimal") or field.encoding:
        return False
    ends = (field.low == 0) + (field.low + field.width == word.bits)
    return ends == 2 or (ends == 1 and max(word.values) < WIDE_INTEGER)


def _scaled(field: Expr, attempt: Attempt) -> Iterator[Expr]:
    goal = attempt.goal
    values = attempt.space.evaluate(field, goal.rows)
    if goal.kind == "bool":
        yield from (call(op, field, const(0)) for op in ("unequal", "equal"))
    else:
        gaps = Counter(wanted - got for wanted, got in zip(goal.values, values) if type(got) is int)
        offset, count = gaps.most_common(1)[0]
        if goal.kind == "int" and count >= LEAST_SHARE * len(values):  # exact, at any size
            yield call("add" if offset > 0 else "subtract", field, const(abs(offset))) if offset else field
            return
        yield from line_through(attempt, Column(field, as_floats(values)))
