"""Numbers and scraps of text at which behaviour may change: those that a program names, or a box answers."""

import ast
import math
import re
from collections.abc import Iterable
from dataclasses import dataclass

from engine.refutation.places import is_number, parts
from engine.syntax import constants
from engine.values import Json, raised_type

MOST_OF_A_KIND = 120
LONGEST_TEXT = 24
LARGEST_NUMBER = 1e30


@dataclass(frozen=True)
class Clues:
    numbers: tuple[float, ...] = ()
    texts: tuple[str, ...] = ()


def gather(literals: Iterable[Json]) -> Clues:
    """The first to come are kept. A long text, such as a pattern or an alphabet, counts by its parts."""
    numbers: dict[float, None] = {}
    texts: dict[str, None] = {}
    for literal in literals:
        if is_number(literal) and abs(literal) < LARGEST_NUMBER and math.isfinite(literal):
            numbers[literal] = None
        elif isinstance(literal, str):
            scraps = [literal, *re.findall(r"[^\W_]+|[\W_]", literal[: 10 * LONGEST_TEXT])]
            texts |= {scrap: None for scrap in scraps if 0 < len(scrap) <= LONGEST_TEXT and _is_text(scrap)}
    return Clues(tuple(numbers)[:MOST_OF_A_KIND], tuple(texts)[:MOST_OF_A_KIND])


def of_program(tree: ast.Module | None) -> list[Json]:
    return constants(tree) if tree else []


def of_outputs(outputs: Iterable[Json]) -> list[Json]:
    """A box often treats its own products specially, as an escape function does its escapes."""
    return [part for output in outputs if not raised_type(output) for _, part in parts(output)]


def _is_text(scrap: str) -> bool:
    return not re.search("[\ud800-\udfff]", scrap)
