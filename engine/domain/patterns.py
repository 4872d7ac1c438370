"""Drawing strings that match a regular expression, from the tree that `re` itself parses."""

import importlib
import re
import string
from random import Random
from typing import Any

from engine.domain.shape import DomainError

PRINTABLE = string.ascii_letters + string.digits + " " + string.punctuation
_CATEGORIES = {"DIGIT": r"\d", "SPACE": r"\s", "WORD": r"\w"}
_REPEATS = ("MAX_REPEAT", "MIN_REPEAT", "POSSESSIVE_REPEAT")
_CHARACTERS = ("LITERAL", "NOT_LITERAL", "ANY", "IN")
_WIDEST_RANGE = 500
_LONGEST_MATCH = 20_000
_parser = importlib.import_module("re._parser")


class Pattern:
    def __init__(self, text: str) -> None:
        try:
            self._regex = re.compile(text)
        except (re.error, OverflowError) as error:
            raise DomainError(f"the pattern {text!r} is not a regular expression: {error}") from None
        self.text = text
        self._tree = _parser.parse(text)
        if self._tree.getwidth()[0] > _LONGEST_MATCH:
            raise DomainError(f"the pattern {text!r} needs more than {_LONGEST_MATCH:,} characters")
        self._sets: dict[int, str] = {}

    def matches(self, value: str) -> bool:
        # In Python, though not in JSON Schema, `$` also matches before a final line break.
        return bool(self._regex.search(value)) and not (self.text.endswith("$") and value.endswith("\n"))

    def as_run(self) -> tuple[str, int, int | None] | None:
        """The alphabet and the least and greatest length, if the pattern is like ^[a-z]{1,8}$."""
        names = [op.name for op, _ in self._tree]
        if len(names) != 3 or names[::2] != ["AT", "AT"] or names[1] not in _REPEATS:
            return None
        if not (self.text.startswith("^") and self.text.endswith("$")):
            return None
        least, most, body = self._tree[1][1]
        if len(body) != 1 or body[0][0].name not in _CHARACTERS:
            return None
        return self._characters(body[0]), least, None if most == _parser.MAXREPEAT else most

    def draw(self, rng: Random, extra: int) -> str:
        """A likely match, in which no part repeats more than `extra` times beyond its minimum."""
        return self._draw(self._tree, rng, extra, {})

    def _draw(self, tree: Any, rng: Random, extra: int, groups: dict[int, str]) -> str:
        text = ""
        for node in tree:
            name, value = node[0].name, node[1]
            if name in _CHARACTERS:
                text += rng.choice(self._characters(node))
            elif name in _REPEATS:
                least, most, body = value
                times = rng.randint(least, min(most, least + extra))
                text += "".join(self._draw(body, rng, extra, groups) for _ in range(times))
            elif name == "BRANCH":
                text += self._draw(rng.choice(value[1]), rng, extra, groups)
            elif name == "SUBPATTERN":
                groups[value[0]] = self._draw(value[3], rng, extra, groups)
                text += groups[value[0]]
            elif name == "GROUPREF":
                text += groups.get(value, "")
        return text  # anchors and look-arounds add nothing, and the caller tests the match

    def _characters(self, node: Any) -> str:
        if id(node) not in self._sets:
            self._sets[id(node)] = "".join(dict.fromkeys(_members(node)))
        if not self._sets[id(node)]:
            raise DomainError(f"no printable character fits a part of the pattern {self.text!r}")
        return self._sets[id(node)]


def _members(node: Any) -> str:
    name, value = node[0].name, node[1]
    if name == "LITERAL":
        return chr(value)
    if name == "NOT_LITERAL":
        return PRINTABLE.replace(chr(value), "")
    if name == "RANGE":
        codes = range(value[0], value[1] + 1)[:_WIDEST_RANGE]
        return "".join(chr(code) for code in codes if not 0xD800 <= code <= 0xDFFF)
    if name == "CATEGORY":
        escape = _CATEGORIES[value.name.rpartition("_")[2]]
        return "".join(re.findall(escape.upper() if "NOT" in value.name else escape, PRINTABLE))
    if name == "IN" and value[0][0].name == "NEGATE":
        excluded = "".join(map(_members, value[1:]))
        return "".join(c for c in PRINTABLE if c not in excluded)
    return "".join(map(_members, value)) if name == "IN" else PRINTABLE
