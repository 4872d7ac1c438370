"""File names for tasks. A task's name is the user's text, so it may be anything."""

import keyword
import re
import sys
import unicodedata
from collections.abc import Callable, Iterable

from engine.values import digest

LONGEST = 100  # bytes; leaves room for a prefix and a suffix
_DEVICES = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\..*)?", re.IGNORECASE)  # no such file on Windows
# A module of one of these names would be imported in place of the real one, or be run by a tool.
_TAKEN_MODULES = sys.stdlib_module_names | {
    *("conftest", "setup", "sitecustomize", "usercustomize"),
    *("pytest", "py", "pluggy", "iniconfig", "packaging", "pygments", "numpy", "scipy"),
}


def file_name(text: str) -> str:
    """`text` itself where that is a plain name on every system."""
    name = _shortened(re.sub(r"[^\w.,+=@() -]", "_", text)).rstrip(". ").lstrip(". -") or "task"
    return f"_{name}" if _DEVICES.fullmatch(name) else name


def module_name(text: str) -> str:
    """A name that can be imported, and that neither hides another module nor looks like a test."""
    name = _shortened(re.sub(r"[^a-z0-9]+", "_", text.lower())).strip("_") or "task"
    if name[0].isdigit() or name.startswith("test"):
        name = f"task_{name}"
    taken = keyword.iskeyword(name) or name in _TAKEN_MODULES or _DEVICES.fullmatch(name)
    return f"{name}_" if taken or name.endswith("_test") else name


def distinct(
    texts: Iterable[str], name_of: Callable[[str], str], reserved: Iterable[str] = ()
) -> dict[str, str]:
    """A name for each text. No two are the same, even on a disk that ignores case and accents' spelling."""
    taken = set(map(_folded, reserved))
    names = {}
    # Texts that need no change choose first, so that they keep their names.
    for text in sorted(set(texts), key=lambda text: (name_of(text) != text, text)):
        name = name_of(text)
        while _folded(name) in taken:
            name = f"{name_of(text)}_{digest(name + text)[:6]}"
        taken.add(_folded(name))
        names[text] = name
    return names


def _shortened(name: str) -> str:
    return name.encode()[:LONGEST].decode(errors="ignore")


def _folded(name: str) -> str:
    return unicodedata.normalize("NFKD", name).casefold()
