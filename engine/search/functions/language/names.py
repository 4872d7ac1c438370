"""Names for the variables of emitted programs."""

import builtins
import keyword
import re
from collections.abc import Container

from engine.search.functions.language.definitions import definitions
from engine.search.functions.language.primitive import TEMPLATE_VARIABLES
from engine.search.functions.language.primitives import PRIMITIVES

CALLED = re.compile(r"(?<![.\w])\w+(?=\()")
RESERVED = frozenset(
    (
        *keyword.kwlist,
        *(name for name in dir(builtins) if name.istitle() or name.endswith("Error")),
        *("enumerate", "tuple", "type"),
        *(name for each in PRIMITIVES.values() for name in CALLED.findall(each.template)),
        *definitions(),
        *TEMPLATE_VARIABLES,
        *("x", "solve"),
    )
)


def fresh_name(wish: str, taken: Container[str]) -> str:
    """An identifier as close to `wish` as is free. `wish` may be any text, such as a column's heading."""
    stem = re.sub(r"[^A-Za-z0-9]+", "_", wish).strip("_")[:40]
    if not stem[:1].isalpha():
        stem = f"field_{stem}".rstrip("_")
    if stem in RESERVED:
        stem += "_value"
    name, number = stem, 1
    while name in taken:
        number += 1
        name = f"{stem}{number}"
    return name
