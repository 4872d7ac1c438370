"""Saying what became of a column's cells, wherever they may have been meant otherwise."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Iterator
from functools import partial
from operator import eq
from unicodedata import normalize

from engine.quoting import brief
from engine.tasks.readers.cases import date_serials
from engine.tasks.readers.tables.cells import NUMBERS, TEXT, Column
from engine.tasks.readers.tables.numerals import CURRENCY_SIGNS, is_plain
from engine.tasks.readers.tables.sheet import StoredNumber
from engine.values import Json

_LOCAL_DATE = re.compile(
    r"(\d\d?[./ -](\d\d?|[A-Za-z]{3,9})[./ -]\d{2,4}|\d{4}[./]\d\d?[./]\d\d?|[A-Za-z]{3,9} \d\d?, \d{4})"
    r"( \d\d?:\d\d.*)?"
)
_QUANTITY = re.compile(  # 15%, (8.25), USD 9.00, 9.00 CR, 9,82,000, and ="0317" from an export for Excel
    rf"-?\d[\d.,]*\s?%|\([{CURRENCY_SIGNS}]?\d[\d.,]*\)|[A-Z]{{3}} -?\d[\d.,]*|-?\d[\d.,]* ([A-Z]{{3}}|CR|DR)"
    r'|-?\d\d?(,\d\d)+,\d{3}(\.\d+)?|="\d+"'
)
_CODE = re.compile(r"\+\d+|\d+E\d+|\d+( \d+)+")
_DECIMALS = re.compile(r"-?\d+\.(\d+)")


def remark(column: Column, values: list[Json]) -> str:
    """How the column's type changed its cells, or why a column with numbers in it is text."""
    if column.kind == NUMBERS:
        changed = (
            index for index, text in column.sound.items() if not (is_plain(text) or _DECIMALS.fullmatch(text))
        )
        return next((f"{_read_as(column, values, i)} ({column.text_option} keeps it)" for i in changed), "")
    if column.kind == TEXT and not column.verbatim and any(column.readings.values()):
        numbers = [index for index, text in column.filled.items() if column.readings[text]]
        words = [index for index, text in column.filled.items() if not column.readings[text]]
        row, fate = (
            (numbers[0], "stays text") if 2 * len(numbers) < len(words) else (words[0], "is no number")
        )
        return f"{brief(column.cells[row], 30)} on line {column.lines[row]} {fate}"
    return ""


def doubts(column: Column, values: list[Json], delimiter: str, faulty: Collection[int]) -> Iterator[str]:
    """Warnings, each about the first cell of its kind. The rows in `faulty` are set aside anyway."""
    if serials := date_serials(column.name, values):
        yield serials
    checks: dict[str, Callable[[Json], object]] = {"is read as null": lambda value: value is None}
    if column.kind == TEXT and not column.verbatim:
        checks |= {
            "is read as empty text": lambda value: value == "",
            "keeps its outer spaces": lambda value: value and value != value.strip(),
            "stays text as written, not a date": lambda value: value and _LOCAL_DATE.fullmatch(value),
            "stays text as written, not a number": lambda value: value and _QUANTITY.fullmatch(value),
        }
        for stray, usual in _stray_spellings(values)[:1]:
            checks[f"stays apart from {brief(usual, 30)}, its usual spelling"] = partial(eq, stray)
    for outcome, applies in checks.items():
        if rows := [i for i, value in enumerate(values) if applies(value) and i not in faulty]:
            more = f" (and {len(rows) - 1} more like it)" if rows[1:] else ""
            yield f"{column.place(rows[0])}: {brief(column.cells[rows[0]], 30)} {outcome}{more}"
    if column.kind != NUMBERS:
        return
    if (row := next(_perhaps_text(column, values, delimiter), None)) is not None:
        advice = f"if it is text, give {column.text_option}"
        yield f"{column.place(row)}: {_read_as(column, values, row)}; {advice}"
    signs = {sign for sign in CURRENCY_SIGNS if any(sign in text for text in column.readings)}
    if len(signs) > 1:
        yield f"column {brief(column.name)} mixes {' and '.join(sorted(signs))}, and the signs are dropped"


def _stray_spellings(values: list[Json]) -> list[tuple[str, str]]:
    """In a column of categories, each that differs from a commoner one only in case, width or a full stop."""
    counts = Counter(filter(None, values))
    if 2 * len(counts) > len(values):
        return []
    usual: dict[str, str] = {}
    plain = ((text, normalize("NFKC", text).casefold().rstrip(".")) for text, _ in counts.most_common())
    pairs = [(text, usual.setdefault(key, text)) for text, key in plain]
    return [(text, other) for text, other in pairs if 2 * counts[text] <= counts[other]]


def _perhaps_text(column: Column, values: list[Json], delimiter: str) -> Iterator[int]:
    """Numbers that were saved as text, or may be a pair (3,4), a version (1.10 beside 1.9) or a code."""
    written = {index: text for index, text in column.sound.items() if not isinstance(text, StoredNumber)}
    decimals = {index: found[1] for index, text in written.items() if (found := _DECIMALS.fullmatch(text))}
    uneven = len(set(map(len, decimals.values()))) > 1
    for index, text in written.items():
        pair = delimiter != ";" and "," in text and column.readings[text].get(".") != values[index]
        version = uneven and len(digits := decimals.get(index, "")) > 1 and digits.endswith("0")
        if pair or version or _CODE.fullmatch(text) or not delimiter:
            yield index


def _read_as(column: Column, values: list[Json], index: int) -> str:
    return f"{brief(column.cells[index], 30)} is read as the number {brief(values[index], 30)}"
