"""The one place where a user's file becomes text."""

import codecs
import re
import string
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from engine.errors import UserError

MOST_BYTES = 64 * 1024**2
_CERTAIN = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-32")  # by their form or their byte-order mark
# A few short words cannot tell one legacy code page from another, so only the commonest is ever inferred.
_INFERRED = ("utf-16-le", "utf-16-be", "cp1252")
# chardet expects prose: it takes columns of digits for Chinese, and a colour code for binary data.
_ASCII = string.printable.encode() + b"\x1a\x1b"
_AS_PROSE = bytes.maketrans(_ASCII, b"a" * len(_ASCII))
_UTF_8_LETTER = re.compile(rb"[\xc2\xc3][\x80-\xbf]|\xe2[\x80-\x82][\x80-\xbf]")  # Latin, or a sign such as €
_NOT_TEXT = {
    (b"PK\x03\x04",): "is a workbook or an archive; name it .xlsx, save it as CSV, or unpack it",
    (b"\xd0\xcf\x11\xe0",): "is an old or encrypted workbook; save it as CSV, or as .xlsx with no password",
    (b"SQLite format 3\0",): "is a SQLite database; name it .sqlite",
    (b"\x1f\x8b",): "is compressed; unpack it first",
    (b"version https://git-lfs",): "is a Git LFS pointer; run `git lfs pull`",
}


class Decoded(NamedTuple):
    text: str
    warnings: list[str]  # about an encoding that had to be inferred


def read_text(path: str | Path) -> str:
    return decode(path).text


def decode(
    path: str | Path, encoding: str | None = None, check: Callable[[str], None] = lambda outline: None
) -> Decoded:
    """The file's text with plain line ends.

    One emoji makes Python keep four bytes for every character. So `check` may first refuse a UTF-8 file by
    its outline, in which only the ASCII characters are right.
    """
    data = _read_bytes(path)
    chosen = encoding or _detect(data)
    if str(chosen).startswith("utf-8"):
        check(data.removeprefix(codecs.BOM_UTF8).decode("latin-1"))
    mixed = chosen == "cp1252" and not encoding and _UTF_8_LETTER.search(data)
    line = data.count(b"\n", 0, mixed.start()) + 1 if mixed else 0
    try:
        text = data.decode(chosen or "utf-8")
    except LookupError:
        raise UserError(
            f"--encoding: {chosen!r} is unknown; try utf-8, cp1251, shift_jis or the like"
        ) from None
    except UnicodeError as error:
        raise UserError(
            f"{path}: byte {getattr(error, 'start', 0)} is not valid {chosen or 'text'}; "
            "save the file as UTF-8 (for examples, --encoding can name another)"
        ) from None
    del data, mixed  # each step below may make a copy
    if "\0" in text:
        raise UserError(f"{path}: is not a text file: character {text.index(chr(0)) + 1} is a NUL")
    text = text.lstrip("\ufeff").removesuffix("\x1a").replace("\r\n", "\n").replace("\r", "\n")
    pasted = re.fullmatch(r"\s*```\w*(\n.*\n)```\s*", text, re.DOTALL)  # from a chat or a README
    doubt = f"the file is not UTF-8, and is read as {chosen}; --encoding names another, such as cp1251"
    if line:
        doubt += f"; but line {line} looks like UTF-8, and would be garbled: save it all in one encoding"
    return Decoded(pasted[1] if pasted else text, [doubt] if not encoding and chosen in _INFERRED else [])


def _detect(data: bytes) -> str | None:
    if not data.translate(None, _ASCII):
        return "ascii"
    import chardet  # slow to import, and slower still at its first call

    return chardet.detect(
        data.translate(_AS_PROSE),
        include_encodings=_CERTAIN + _INFERRED,
        max_bytes=MOST_BYTES,
        compat_names=False,
    ).get("encoding")


def _read_bytes(path: str | Path) -> bytes:
    try:
        with open(path, "rb") as file:
            data = file.read(MOST_BYTES + 1)
    except OSError as error:
        raise UserError(f"{path}: cannot be read: {error.strerror}") from None
    if len(data) > MOST_BYTES:
        raise UserError(f"{path}: is larger than the limit of {MOST_BYTES // 1024**2} MiB")
    for openings, problem in _NOT_TEXT.items():
        if data.startswith(openings):
            raise UserError(f"{path}: {problem}")
    return data
