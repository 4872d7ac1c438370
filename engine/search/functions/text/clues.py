"""What all the examples together suggest about where to cut a text."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from engine.search.functions.language import patterns
from engine.search.functions.language.patterns import escaped
from engine.search.functions.text.columns import Link, Pattern, link

MAX_SHAPE = 7  # runs in the shape of an output
FIELD_ENDS = ";,& "  # after the value of a label, as in `user=ann;`
PUNCTUATION = re.compile(r"[\W_]+")
RUNS = re.compile(r"\d+|[^\W\d_]+|.", re.DOTALL)


def matches(regex: str, bias: float) -> Link:
    return link("find_all", Pattern(regex), bias=bias)


@dataclass(frozen=True)
class Clues:
    output: str  # the anchor's, in lower case
    landmarks: tuple[str, ...] = ()  # words and letters that most inputs have
    shapes: tuple[Link, ...] = ()  # find what looks like the output
    trims: tuple[Link, ...] = ()  # remove wording that every output has, but only some inputs
    glues: tuple[str, ...] = ()  # punctuation in the outputs
    is_fixed_width: bool = False
    tokens: frozenset[str] = frozenset()  # the words, numbers and capitals of `output`

    @staticmethod
    def of(texts: list[str], outputs: list[str]) -> "Clues":
        glues = dict.fromkeys(("", *PUNCTUATION.findall(outputs[0])[:8]))
        return Clues(
            outputs[0].lower(),
            tuple(_landmarks(texts, outputs[0])),
            tuple(_shapes(texts[0], outputs[0])),
            tuple(_trims(texts, outputs)),
            tuple(glues)[:4],
            len(set(map(len, texts))) == 1,
            frozenset(
                run.lower()
                for regex in (r"\w+", patterns.CASED_WORD)
                for run in re.findall(regex, outputs[0])
            ),
        )


def _landmarks(texts: list[str], output: str) -> Iterator[str]:
    def is_usual(part: str) -> bool:
        return len(set(texts)) > 1 and sum(part in text for text in texts) >= max(2, 0.75 * len(texts))

    for before, word, after in re.findall(r"(?=((?<![^\W_])|[\W_])([^\W\d_]+)([\W_]{0,2}))", texts[0]):
        spellings = (before + word + after, word + after, before + word)
        is_inside = texts[0].count(word) > 1 and len(word) < 3
        yield from [part for part in spellings[: 1 if is_inside else 3] if is_usual(part)][:1]
    before, found, after = texts[0].lower().partition(output.lower()) if output else ("", "", "")
    borders = (
        texts[0][: len(before)][-1:] + texts[0][len(before + found) :][:1] if found and before + after else ""
    )
    yield from (char for char in dict.fromkeys(borders) if char.isalnum() and is_usual(char))


def shape(text: str) -> str:
    """A pattern for texts like this one: `12:05` gives `\\d+:\\d+`."""
    runs = RUNS.findall(text)
    return "".join(
        patterns.DIGITS if run.isdigit() else patterns.LETTERS if run.isalpha() else escaped(run)
        for run in runs
    )


def _shapes(text: str, output: str) -> Iterator[Link]:
    for chunk in dict.fromkeys((output, *output.split()[:4])):
        if chunk in text and 1 < len(RUNS.findall(chunk)) <= MAX_SHAPE and re.search(r"\d", chunk):
            yield matches(shape(chunk), 0)
    before, found, after = text.partition(output) if output else ("", "", "")
    if before[-1:].isalnum() and found[:1].isupper() and PUNCTUATION.match(after):
        # From a capital to a delimiter: the first after the start, or the last before it.
        yield from (matches(f"{lead}([A-Z].*?){escaped(after[0])}", -1) for lead in (".", "^.*"))
    if label := re.search(r"[^\W\d]{2,}[=:] ?$", before):
        marks = [
            mark
            for mark in dict.fromkeys(after[:1] + before[::-1])
            if mark in FIELD_ENDS and mark not in output
        ]
        for value in [f"[^{mark}]*" for mark in marks[:2]] or [".*"]:
            yield matches(f"{label[0]}({value})", -1 - len(label[0]) // 2)
    for digits in dict.fromkeys(re.findall(r"\d{2,}", output)[:3]):
        yield matches(rf"\b\d{{{len(digits)}}}\b", -1)


def shared_start(texts: list[str]) -> str:
    first, last = min(texts), max(texts)
    return first[: next((n for n, (a, b) in enumerate(zip(first, last)) if a != b), len(first))]


def shared_end(texts: list[str]) -> str:
    return shared_start([text[::-1] for text in texts])[::-1]


def _trims(texts: list[str], outputs: list[str]) -> Iterator[Link]:
    prefix, suffix = shared_start(outputs), shared_end(outputs)
    starts = (prefix[:size] for size in range(len(prefix), 0, -1))
    ends = (suffix[start:] for start in range(len(suffix)))
    yield from [link("remove_prefix", part) for part in starts if any(t.startswith(part) for t in texts)][:1]
    yield from [link("remove_suffix", part) for part in ends if any(t.endswith(part) for t in texts)][:1]
