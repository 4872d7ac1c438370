"""The ways to read an output as a check value: a number, and how it was written."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial
from itertools import takewhile
from string import ascii_uppercase, digits, hexdigits
from typing import NamedTuple, TypeAlias

from engine.search.functions.attempt import Attempt
from engine.search.functions.digits.messages import ENDS, LEAST_SHARE, sources
from engine.search.functions.language.expressions import Expr, call, const
from engine.values import Json

Writer: TypeAlias = Callable[[Expr], Expr]
Numeral: TypeAlias = tuple[list[int | None], Writer, int]

HEX = re.compile(r"[0-9A-Fa-f]{1,16}")
SPACED_HEX = re.compile(r"[0-9A-Fa-f]{2}(?:([ :,-])[0-9A-Fa-f]{2}){1,7}")
MAX_APPENDED_DIGITS = 2
MAX_APPENDED_BYTES = 4


class Check(NamedTuple):
    numbers: list[int | None]  # None where the output is not such a number
    write: Writer  # from the number to the whole output
    bits: int  # that the spelling has room for; 0 if it does not say
    spelt: list[Json]  # the part of each output that holds the number
    frame: Writer  # from that part to the whole output


def checks(attempt: Attempt) -> Iterator[Check]:
    spelt, frame = _unframed(attempt)
    for numbers, spell, bits in _numerals(spelt):
        yield Check(numbers, _both(frame, spell), bits, spelt, frame)


def _both(outer: Writer, inner: Writer) -> Writer:
    return lambda expr: outer(inner(expr))


def _same(expr: Expr) -> Expr:
    return expr


def _mostly(results: list[bool]) -> bool:
    return sum(results) >= LEAST_SHARE * len(results)


def _unframed(attempt: Attempt) -> tuple[list[Json], Writer]:
    """The outputs without the message that they repeat, and without a prefix such as `0x`."""
    values, kind, head = attempt.goal.values, attempt.goal.kind, list[Expr]()
    for leaf in [leaf for leaf in sources(attempt) if leaf.kind == kind and None not in leaf.values]:
        pairs = list(zip(leaf.values, values))
        for scale in [10**n for n in range(1, MAX_APPENDED_DIGITS + 1) if kind == "int"]:
            if _mostly([given == value // scale for given, value in pairs]):
                shifted = call("multiply", leaf.expr, const(scale))
                return [value % scale for value in values], partial(call, "add", shifted)
        if kind != "int" and _mostly([value[: len(given)] == given != value for given, value in pairs]):
            values, head = [value[len(given) :] for given, value in pairs], [leaf.expr]
            break
    if kind != "str":
        return values, (lambda check: call("chain", *head, check)) if head else _same
    ordered = sorted(values)
    shared = takewhile(
        lambda pair: pair[0] == pair[1], zip(ordered[len(values) // 10], ordered[-1 - len(values) // 10])
    )
    prefix = "".join(char for char, _ in shared).rstrip(hexdigits)
    head += [const(prefix)] * bool(prefix)
    return [value.removeprefix(prefix) for value in values], (
        lambda check: call("text", *head, check)
    ) if head else _same


def _numerals(values: list[Json]) -> Iterator[Numeral]:
    if isinstance(values[0], str):
        yield from _of_texts(values)
    elif isinstance(values[0], list):
        size = Counter(map(len, values)).most_common(1)[0][0]
        if 0 < size <= MAX_APPENDED_BYTES:
            rows = [
                bytes(row) if len(row) == size and all(0 <= n < 256 for n in row) else None for row in values
            ]
            yield from _of_bytes(rows, size, lambda data: call("listed", data))
    elif _mostly([value >= 0 for value in values]):
        yield [value if value >= 0 else None for value in values], _same, 0
    elif bits := next((n for n in (8, 16, 32, 64) if max(map(abs, values)) <= 1 << (n - 1)), 0):
        yield (
            [value % (1 << bits) for value in values],
            lambda n: call("twos_complement", n, const(bits)),
            bits,
        )


def _of_bytes(rows: list[bytes | None], size: int, spell: Writer) -> Iterator[Numeral]:
    def writer(end: str) -> Writer:
        if size == 1:
            return lambda number: call("list", number)
        return lambda number: spell(call("to_bytes", number, const(size), const(end)))

    for end in ENDS[:size]:
        yield [int.from_bytes(row, end) if row else None for row in rows], writer(end), 8 * size


def _of_texts(texts: list[str]) -> Iterator[Numeral]:
    width = Counter(map(len, texts)).most_common(1)[0][0]
    is_padded = width > 1 and any(len(text) == width and text[0] == "0" for text in texts)
    padding = f"0{width}" if is_padded or (width > 1 and _mostly([len(t) == width for t in texts])) else ""
    is_upper = sum(text != text.lower() for text in texts) > sum(text != text.upper() for text in texts)

    def formatted(spec: str) -> Writer:
        return lambda number: call("format", number, const(spec)) if spec != "d" else call("str", number)

    is_decimal = [text.isascii() and text.isdecimal() and len(text) < 24 for text in texts]
    if sum(is_decimal) >= 0.7 * len(texts):  # one check character in eleven may be a letter
        yield [int(text) if ok else None for text, ok in zip(texts, is_decimal)], formatted(f"{padding}d"), 0
    if _mostly([bool(HEX.fullmatch(text)) for text in texts]) and not _mostly(is_decimal):
        numbers = [int(text, 16) if HEX.fullmatch(text) else None for text in texts]
        yield numbers, formatted(padding + ("X" if is_upper else "x")), 4 * width
    elif _mostly([bool(match) for match in map(SPACED_HEX.fullmatch, texts)]):
        mark = next(filter(None, map(SPACED_HEX.fullmatch, texts)))[1]
        rows = [
            bytes.fromhex(re.sub(r"\W", "", t)) if SPACED_HEX.fullmatch(t) and len(t) == width else None
            for t in texts
        ]
        spell = _both(
            (lambda text: call("upper", text)) if is_upper else _same,
            lambda data: call("spaced_hex", data, const(mark)),
        )
        yield from _of_bytes(rows, (width + 1) // 3, spell)
    elif width == 1 and sum(is_decimal) < 0.7 * len(texts):
        alphabet = digits * any(is_decimal) + (ascii_uppercase if is_upper else ascii_uppercase.lower())
        places = [alphabet.index(text) if len(text) == 1 and text in alphabet else None for text in texts]
        yield places, lambda number: call("look_up", const(alphabet), number), 0
