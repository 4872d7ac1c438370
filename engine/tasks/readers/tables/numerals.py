"""Numbers as people write them: with either decimal mark, thousands separators and currency signs."""

import re

from engine.tasks.readers.tables.sheet import StoredNumber
from engine.values import Json
from sandbox.plain import to_plain

CURRENCY_SIGNS = "$€£¥"
_CURRENCY = re.compile(rf"^([+-]?)[{CURRENCY_SIGNS}]\s*|\s?[{CURRENCY_SIGNS}]$")
_NUMBERS = {
    mark: re.compile(
        rf"[+-]?(?=[{mark}]?\d)(0|[1-9]\d*|[1-9]\d{{0,2}}([{groups}]\d{{3}})+|)([{mark}]\d*)?([eE][+-]?\d+)?",
        re.ASCII,
    )
    for mark, groups in ((".", ",'’ \u00a0\u202f"), (",", ".'’ \u00a0\u202f"))
}
_USUAL = re.compile(r"-?[1-9]\d*(\.\d\d?|\.\d{4,})?", re.ASCII)  # three decimals may be thousands
_ACCOUNTING_ZERO = re.compile(rf"[{CURRENCY_SIGNS}]\s*-|-\s*[{CURRENCY_SIGNS}]")
_BRACKETED = re.compile(rf"(?:[{CURRENCY_SIGNS}]\s*)?\((.+)\)|(.+)-")
_TELEPHONE = re.compile(r"\+\d{8,15}")
_PLAIN = re.compile(r"-?\d+(\.(0|\d*[1-9]))?(e[+-]\d+)?")
_FEWEST_GROUPED = 5
_LONGEST = 4000  # Python refuses to read much longer integers

Readings = dict[str, int | float]


class Ambiguous(Exception):
    def __init__(self, index: int, text: str, found: Readings) -> None:
        super().__init__(
            f"{text} could be {found['.']} or {found[',']}; "
            "write it without a thousands separator or with another number of decimals"
        )
        self.index = index


def readings(text: str) -> Readings:
    """The number that `text` is under each decimal mark that fits it."""
    if isinstance(text, StoredNumber):
        return dict.fromkeys(_NUMBERS, _number(text))
    if len(text) > _LONGEST or _TELEPHONE.fullmatch(text):
        return {}
    if usual := _USUAL.fullmatch(text):  # several times faster
        return {".": float(text)} if usual[1] else dict.fromkeys(_NUMBERS, int(text))
    if _ACCOUNTING_ZERO.fullmatch(text):
        return dict.fromkeys(_NUMBERS, 0)
    text = _CURRENCY.sub(r"\1", text.replace("−", "-"))
    return {
        mark: _number(re.sub(rf"[^\d{mark}eE+-]", "", text).replace(mark, "."))
        for mark, pattern in _NUMBERS.items()
        if pattern.fullmatch(text)
    }


def negative_readings(text: str) -> Readings:
    """Of a number that accountants write as (8.25), $ (8.25) or 8.25-."""
    found = _BRACKETED.fullmatch(text)
    return readings(f"-{found[1] or found[2]}") if found else {}


def resolved(
    texts: dict[int, str], found: dict[str, Readings], marks: set[str], delimiter: str
) -> dict[int, Json]:
    """The value of each cell of a column, given the decimal marks that are known to be in use."""
    if not marks and delimiter != ";" and _has_thousands(set(texts.values()), found):
        marks = {"."}
    values = {}
    for index, text in texts.items():
        options = found[text]
        if len(marks) == 1 and (mark := next(iter(marks))) in options:
            values[index] = options[mark]
        elif len(set(options.values())) == 1:
            values[index] = next(iter(options.values()))
        elif "," not in text and delimiter != ";" and not marks:
            values[index] = options["."]
        else:
            raise Ambiguous(index, text, options)
    # Spreadsheets write 3.0 as 3, and pandas writes 3 as 3.0, so the values decide and not their spelling.
    kind = float if any(value % 1 for value in values.values()) else int
    return {index: kind(value) if abs(value) < 2**53 else to_plain(value) for index, value in values.items()}


def _has_thousands(texts: set[str], found: dict[str, Readings]) -> bool:
    """Whether cells like 19,582 stand beside ones like 582. Decimals would not be always three or none."""
    grouped = {text for text in texts if "," in text}
    whole = [abs(found[text]["."]) for text in texts - grouped]
    return len(grouped) >= _FEWEST_GROUPED and 0 < max(whole, default=0) < 1000


def is_plain(text: str) -> bool:
    """Whether a number is written as a program would print it, so that reading it loses nothing."""
    return bool(_PLAIN.fullmatch(text))


def _number(bare: str) -> int | float:
    return int(bare) if bare.lstrip("+-").isdigit() else float(bare)
