"""Names for the variables of emitted programs."""

import builtins
import keyword
import re
import unicodedata
from collections.abc import Container, Iterable
from itertools import chain, count

from engine.search.functions.language.definitions import definitions
from engine.search.functions.language.primitive import TEMPLATE_VARIABLES
from engine.search.functions.language.primitives import PRIMITIVES

LONGEST_NAME = 40
POSITIONAL = "abcdefgh"  # the members of an input that is a tuple
NEXT_LETTERS = {"i": "j", "n": "m"}
ORDINALS = ("second", "third", "fourth")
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


def reserved_for(ops: Iterable[str]) -> frozenset[str]:
    """The names that a program of these operations must leave alone. Others are free for the user's."""
    templates = " ".join(PRIMITIVES[op].template for op in ops if op in PRIMITIVES)
    unused = {*definitions(), *TEMPLATE_VARIABLES} - {*re.findall(r"\w+", templates), "math", "takewhile"}
    return RESERVED - unused


def fresh_name(wish: str, taken: Container[str], reserved: Container[str] = RESERVED) -> str:
    """An identifier as close to `wish` as is free. `wish` may be any text, such as a column's heading."""
    stem = _identifier(wish)
    stem += "_value" * (stem in reserved)
    names = chain((stem, *NEXT_LETTERS.get(stem, "")), (f"{word}_{stem}" for word in ORDINALS))
    return next(name for name in chain(names, (f"{stem}_{n}" for n in count(5))) if name not in taken)


def _identifier(wish: str) -> str:
    """`unit_price` for "Unit Price (£)". Python reads names in the NFKC form, so they are written in it."""
    text = unicodedata.normalize("NFKC", wish if wish.isidentifier() else wish.lower())
    letters = "".join(char if f"_{char}".isidentifier() else " " for char in text)
    stem = unicodedata.normalize("NFKC", "_".join(letters.split()).strip("_")[:LONGEST_NAME])
    return stem if stem.isidentifier() else f"field_{stem}".rstrip("_")
