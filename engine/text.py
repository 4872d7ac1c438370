"""The one place where a user's file becomes text."""

import codecs
import re
from pathlib import Path

from engine.errors import UserError

MOST_BYTES = 64 * 1024**2
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),  # before UTF-16, whose mark begins the same way
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8-sig"),
)
_NOT_TEXT = {
    (b"PK\x03\x04", b"\xd0\xcf\x11\xe0"): "is a workbook or an archive; save it as CSV, or unpack it",
    (b"\x1f\x8b",): "is compressed; unpack it first",
    (b"version https://git-lfs",): "is a Git LFS pointer; run `git lfs pull`",
}


def read_text(path: str | Path) -> str:
    """The file's text with plain line ends, whether it was saved as UTF-8, -16, -32 or Windows-1252."""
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
    encoding = _encoding(data)
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError as error:
        raise UserError(f"{path}: byte {error.start} is not valid text; save the file as UTF-8") from None
    if "\0" in text:
        raise UserError(f"{path}: is not a text file")
    text = text.lstrip("\ufeff").removesuffix("\x1a").replace("\r\n", "\n").replace("\r", "\n")
    pasted = re.fullmatch(r"```\w*(\n.*\n)```", text.strip(), re.DOTALL)  # from a chat or a README
    return pasted[1] if pasted else text


def _encoding(data: bytes) -> str:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return encoding
    opening = data[:400]
    for encoding, high_bytes in (("utf-16-le", opening[1::2]), ("utf-16-be", opening[::2])):
        if high_bytes.count(0) > len(high_bytes) / 2:
            return encoding
    try:
        data.decode()
    except UnicodeDecodeError:
        # Valid UTF-8 beyond ASCII is no accident, so such a file is damaged rather than in a legacy encoding.
        return "cp1252" if data.decode(errors="ignore").isascii() else "utf-8"
    return "utf-8"
