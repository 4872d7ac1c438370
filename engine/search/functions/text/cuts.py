"""The single steps that cut something out of a text: at delimiters, by token class, or by position."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate, product

from engine.search.functions.language import patterns
from engine.search.functions.language.patterns import escaped
from engine.search.functions.text.columns import Link, Pattern, Step, link

MAX_DELIMITERS = 10
FROM_START, FROM_END = 9, 4  # how many fields are counted from either end
MAX_SHAPE = 7  # runs in the shape of an output
MAX_FIXED = 24  # characters in a text of fixed width, which may be cut anywhere
POSITION_BIAS = 1.5  # a position holds on a few examples by chance far more often than a delimiter does
FAR_BIAS = 0.25  # for each character between a cut and the nearer end, in texts of different lengths
PUNCTUATION = re.compile(r"[\W_]+")
RUNS = re.compile(r"\d+|[^\W\d_]+|.", re.DOTALL)
BRACKETS = (("(", ")"), ("[", "]"), ("{", "}"), ("<", ">"), (">", "<"), ('"', '"'), ("'", "'"))


def _matches(regex: str, bias: float) -> Link:
    return link("find_all", Pattern(regex), bias=bias)


# Each of these gives a list of tokens, any of which may be wanted. What stands between two delimiters is
# likelier to be meant than a run of letters: the next name may have a space or an accent in it.
TOKEN_LISTS = (
    _matches(patterns.DIGITS, 0.2),
    _matches(patterns.DECIMAL, 0.3),
    _matches(patterns.GROUPED, 0.4),
    _matches(patterns.WORD, 1.4),
    _matches(patterns.LETTERS, 1.5),
    _matches(patterns.ANY_LETTERS, 1.6),
    _matches("[A-Z]+", 1.1),
    _matches("[a-z]+", 1.5),
    _matches(patterns.CAPITALISED, 2.2),
    _matches(patterns.CASED_WORD, 1.5),
    _matches("[A-Z]", 1.5),
    _matches(r"\d", 1.5),
    *(link("split_at_matches", Pattern(regex), bias=1) for regex in (r"\d+", "[A-Z]", "[a-z]")),
)
# These give one stretch that runs to an end of the text.
STRETCHES = tuple(
    _matches(form.replace("T", token), 1)
    for token in (r"\d+", "[A-Z]", "[a-z]")
    for form in ("T.*", "T(.*)", ".*?T", ".*T")
) + tuple(
    _matches(regex, 1)
    for regex in (
        "[A-Za-z].*",
        ".*[A-Za-z]",
        ".([A-Z].*)",
        ".*([A-Z].*)",
        "(.*)[A-Z]",
        r"(.*\D)\d",
        r"\d+\D*$",
    )
)


@dataclass(frozen=True)
class Clues:
    """What all the examples together suggest about where to cut."""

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
            yield _matches(shape(chunk), 0)
    before, found, after = text.partition(output) if output else ("", "", "")
    if before[-1:].isalnum() and found[:1].isupper() and PUNCTUATION.match(after):
        # From a capital to a delimiter: the last capital before it, or the first after the start.
        yield from (_matches(f"{lead}([A-Z].*?){escaped(after[0])}", -1) for lead in (".*", "."))
    for digits in dict.fromkeys(re.findall(r"\d{2,}", output)[:3]):
        yield _matches(rf"\b\d{{{len(digits)}}}\b", -1)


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


def delimiters(text: str, clues: Clues) -> list[tuple[str, float]]:
    """Each with its bias. A longer one says more, and is not charged for its length."""
    runs = [run for run in PUNCTUATION.findall(text) if len(run) <= 4]
    marks = [char for char in text if not char.isalnum()]
    found = dict.fromkeys(marks, 0.0)
    found |= {run: -(len(run) // 2) + 0.1 for run in runs if len(run) > 1}
    found |= {run[-2:]: -0.9 for run in runs if len(run) > 2 and run[-1] == " "}
    words = [(word, _landmark_bias(word, text)) for word in clues.landmarks if word in text]
    return [*list(found.items())[: 2 * MAX_DELIMITERS], *words[:MAX_DELIMITERS]]


def _landmark_bias(word: str, text: str) -> float:
    """A label such as `Model:` is a good sign. A first word may be data, and a lone letter mere chance."""
    if len(word) == 1:
        return 2 if word.isupper() else 4
    return 1 if text.startswith(word) else -1 - (len(word) // 2) * word.rstrip().endswith((":", "="))


def splitters(text: str, clues: Clues) -> Iterator[Link]:
    """The steps that turn `text` into a list of parts."""
    yield link("words")
    yield from (link("split", mark, bias=bias) for mark, bias in delimiters(text, clues))
    yield from TOKEN_LISTS
    yield from clues.shapes
    for opening, closing in (pair for pair in BRACKETS if pair[0] in text and pair[1] in text):
        yield _matches(f"{escaped(opening)}(.*?){escaped(closing)}", -1)


@lru_cache(maxsize=64)
def _picks(count: int) -> list[tuple[int, Link]]:
    inner = [*range(1, min(count, FROM_START)), *range(-2, -min(count, FROM_END) - 1, -1)]
    ends = [(0, link("first")), (-1, link("last", bias=0.05))] if count else []
    return ends + [(index, link("at", index, bias=0.1 * abs(index))) for index in inner]


def cuts(text: str, clues: Clues) -> Iterator[tuple[str, Step]]:
    """Each way to cut `text` at a delimiter or a token, with what it gives."""
    for splitter in splitters(text, clues):
        parts = splitter.of(text)
        yield from ((parts[index], (splitter, pick)) for index, pick in _picks(len(parts)))
    for stretch in STRETCHES:
        yield from ((part, (stretch, link("first"))) for part in stretch.of(text)[:1])
    for mark, bias in delimiters(text, clues):
        parts = text.split(mark)
        for index in (n for n in (1, 2, 3, 4, 5, -1, -2, -3) if abs(n) < len(parts)):
            for op, kept in (("fields_to", parts[:index]), ("fields_from", parts[index:])):
                yield mark.join(kept), (link(op, mark, index, bias=bias + 0.5),)
        for index, op in product(range(1, min(len(parts), 4)), ("field_or_whole", "field_or_nothing")):
            yield parts[index], (link(op, mark, index, bias=bias + 1),)
    trims = [link("strip"), *clues.trims]
    trims += [link("lstrip", char) for char in text[:1] if not char.isalpha()]
    trims += [link("rstrip", char) for char in text[-1:] if not char.isalpha()]
    yield from ((trim.of(text), (trim,)) for trim in trims)


def cleanings(text: str, clues: Clues) -> Iterator[tuple[str, Step]]:
    """Each way to drop or swap one kind of character throughout."""
    marks = list(dict.fromkeys(char for char in text if not char.isalnum()))[:4]
    found = [link("replace", mark, glue, bias=0.5) for mark in marks for glue in clues.glues if glue != mark]
    found += [
        link("substitute", Pattern(regex), "", bias=0.6) for regex in (r"\D", "[^A-Za-z]", "[^A-Za-z0-9]")
    ]
    return ((each.of(text), (each,)) for each in found)


def slices(text: str, clues: Clues, *, anywhere: bool) -> Iterator[tuple[str, Step]]:
    """The stretches of `text` that the output has too, by their positions from either end."""
    size, lowered = len(text), text.lower()
    if len(lowered) != size:
        return
    edges = {0, size, *accumulate(map(len, RUNS.findall(text)))}
    is_short = anywhere and size <= MAX_FIXED
    for start in range(size) if anywhere else dict.fromkeys((0, 1, *range(max(0, size - 4), size))):
        stop = start
        while stop < size and lowered[start : stop + 1] in clues.output:
            stop += 1
        is_leftmost = start in edges or lowered[start - 1 : stop] not in clues.output
        for end in range(start + 1, stop + 1) if is_short or is_leftmost or stop == size else ():
            if is_short or end == stop or (end in edges and anywhere) or (start == 0 and end <= 4):
                # Where a delimiter or a token explains a cut, its position is probably an accident.
                is_explained = any(1 < cut < size - 1 and cut in edges for cut in (start, end))
                bias = POSITION_BIAS * (is_explained or (end == 1 and text[0].isdigit()))
                bias += (
                    0
                    if clues.is_fixed_width
                    else FAR_BIAS * max(min(cut, size - cut) for cut in (start, end))
                )
                yield from ((text[start:end], (each,)) for each in _positions(start, end, size, bias))


def _positions(start: int, end: int, size: int, bias: float) -> list[Link]:
    """From the start, and from the end."""
    one_sided = bias + POSITION_BIAS / 2
    if start == 0:
        head = link("first", bias=bias) if end == 1 else link("take", end, bias=one_sided)
        return [head, *([link("take", end - size, bias=one_sided)] if end < size else [])]
    if end == size:
        tail = (
            link("last", bias=one_sided)
            if start == size - 1
            else link("take_last", size - start, bias=bias + 0.5)
        )
        return [link("drop", start, bias=one_sided), tail]
    bounds = ((start, end), (start, end - size), (start - size, end - size))
    return [link("slice", low, high, bias=bias + POSITION_BIAS) for low, high in bounds]
