"""From one difference between a text and its output to the substitutions that would explain it."""

import re
from collections.abc import Iterator
from difflib import SequenceMatcher
from itertools import accumulate
from typing import NamedTuple

from engine.search.functions.language import patterns
from engine.search.functions.language.patterns import any_of, escaped
from engine.search.functions.text.clues import RUNS
from engine.search.functions.text.columns import Link, Pattern, link
from engine.search.functions.text.cuts import BRACKETS
from engine.values import Json

MAX_EDITS = 4  # in one example
LEAST_SPARED = 3  # places; fewer have a neighbour in common by chance
NEIGHBOURS = (r"\d", "[A-Z]", "[a-z]", "[A-Za-z]", r"\w", r"\s")
CHARACTERS = (*NEIGHBOURS, "[aeiou]", "[AEIOUaeiou]", r"\D", r"[^\w\s]", "[^A-Za-z]", "[^A-Za-z0-9]")
STRETCHES = (r"\d+", r"\s+", "[^A-Za-z0-9]+", patterns.LETTERS, patterns.WORD, patterns.DECIMAL)


class Edit(NamedTuple):
    left: str
    old: str
    new: str
    right: str


def edits(text: str, seen: str, output: str) -> list[Edit]:
    """By character and by token. `seen` is `text` in the case that it will end up in."""
    found = []
    for before, after in ((list(seen), list(output)), (RUNS.findall(seen), RUNS.findall(output))):
        places = [0, *accumulate(map(len, before))]
        changes = [c for c in SequenceMatcher(None, before, after, False).get_opcodes() if c[0] != "equal"]
        for _, start, end, low, high in changes[:MAX_EDITS]:
            start, end = places[start], places[end]
            found.append(Edit(text[:start], text[start:end], "".join(after[low:high]), text[end:]))
    return list(dict.fromkeys(found))


def substitutions(edit: Edit) -> Iterator[Link]:
    yield from _in_context(edit)
    yield from _replacements(edit) if edit.old else _insertions(edit)


def with_exceptions(replacement: Link, texts: list[Json], outputs: list[str]) -> Iterator[Link]:
    """A plain replacement that spares the places next to some character, as the outputs do."""
    old, new = replacement.args
    spared = [output for text, output in zip(texts, outputs) if old in output and old in str(text)]
    for form, neighbour in (("{0}(?!{1})", "{}(.)"), ("(?<!{1}){0}", "(.){}")) if old not in new else ():
        chars = [char for output in spared for char in re.findall(neighbour.format(escaped(old)), output)]
        if len(set(chars)) == 1 and len(chars) >= LEAST_SPARED:
            yield _sub(form.format(escaped(old), escaped(chars[0])), new)


def _sub(regex: str, new: str, before: str = "", after: str = "", bias: float = 0.5) -> Link:
    """`before` and `after` refer to groups; `new` is plain text."""
    replacement = before + new.replace("\\", "\\\\") + after
    return link(
        "substitute", Pattern(regex), Pattern(replacement) if before or after else replacement, bias=bias
    )


def _classes(text: str, among: tuple[str, ...]) -> list[str]:
    return [regex for regex in among if re.fullmatch(regex, text)]


def _in_context(edit: Edit) -> Iterator[Link]:
    """A plain replacement, which may take in its neighbours so as to leave other places alone."""
    left, right = RUNS.findall(edit.left), RUNS.findall(edit.right)
    for before, after in (
        ("", ""),
        ("".join(left[-1:]), ""),
        ("".join(left[-2:]), ""),
        ("", "".join(right[:1])),
    ):
        if old := before + edit.old + after:
            yield link("replace", old, before + edit.new + after)


def _replacements(edit: Edit) -> Iterator[Link]:
    left, old, new, right = edit
    yield link("replace_first", old, new)
    kinds = [escaped(old), *_classes(old, STRETCHES), *_classes(old, CHARACTERS)]
    yield from (_sub(regex, new) for regex in kinds[1:])
    if new == new[:1] * len(old):
        for char in dict.fromkeys(old[:4]):
            yield link("replace", char, new[:1])
            yield from (_sub(regex, new[:1]) for regex in _classes(char, CHARACTERS))
        yield _sub(any_of("".join(sorted(set(old)))), new[:1])
    for kept in {left[-1:], right[:1]} & {old[0]} if not new else ():
        yield _sub(f"{escaped(kept)}+", kept)
        yield _sub(r"(.)\1+", "", r"\1")
    if len(set(old)) == 1:
        run, other = f"{escaped(old[0])}+", any_of(old[0], "^")
        yield from (_sub(regex, new) for regex in (run, f"{run}(?={other})", f"(?<={other}){run}"))
    if not new and (" " in (left[-1:], right[:1], old[0])):
        yield _sub(r"\s+", " ")
    for opening, closing in (pair for pair in BRACKETS if pair[0] in old and pair[1] in old):
        yield from (_sub(f"{space}{escaped(opening)}.*?{escaped(closing)}", new) for space in ("", r"\s*"))
    if not new and not (left and right):
        yield from (link("strip"), link("strip_marks", old[0]), link("rstrip" if left else "lstrip", old[0]))
        yield link("remove_suffix" if left else "remove_prefix", old)
    for regex in kinds[:2]:
        yield _sub(rf"\b{regex}\b", new)
        for behind in [f"(?<={each})" for each in _neighbour(left[-1:])] or ["^"]:
            yield _sub(behind + regex, new)
        for ahead in [f"(?={each})" for each in _neighbour(right[:1])] or ["$"]:
            yield _sub(regex + ahead, new)


def _neighbour(char: str) -> list[str]:
    return [*_classes(char, NEIGHBOURS)[:2], escaped(char)] if char else []


def _insertions(edit: Edit) -> Iterator[Link]:
    before, after = edit.left[-1:], edit.right[:1]
    for ahead in _neighbour(after):
        yield _sub(ahead, edit.new, after=r"\g<0>")
        yield from (_sub(f"(?<={behind})(?={ahead})", edit.new) for behind in (".", *_neighbour(before)))
    for regex in (*_classes(before, STRETCHES), *_neighbour(before)):
        yield _sub(regex, edit.new, r"\g<0>")
    if edit.new in (before, after):
        yield from (_sub(regex, "", r"\g<0>\g<0>") for regex in (".", *_classes(edit.new, CHARACTERS)))
