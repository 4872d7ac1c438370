"""The choices that a field offers for the word being typed."""

import shlex
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass


@dataclass(frozen=True)
class Option:
    text: str
    about: str = ""
    final: bool = True  # or else it leads to further options, as a folder does


def split_words(text: str) -> list[str]:
    """As a shell would, if the last quote were closed. After a space comes an empty word."""
    for ending in ("", "'", '"', " "):
        with suppress(ValueError):
            *words, last = shlex.split(text + "\0" + ending)  # the mark keeps an empty last word
            return [*words, last.rstrip("\0")]
    return [text]


def starting_with(word: str, options: Iterable[Option]) -> list[Option]:
    """Whatever their case. The word itself comes first, if it is one of them."""
    found = (option for option in options if option.text.lower().startswith(word.lower()))
    return sorted(found, key=lambda option: option.text != word)
