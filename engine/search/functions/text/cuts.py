"""The single steps that cut something out of a text, at delimiters or by token class."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import product

from engine.search.functions.language import patterns
from engine.search.functions.language.patterns import escaped
from engine.search.functions.text.clues import PUNCTUATION, Clues, matches
from engine.search.functions.text.columns import Link, Pattern, Step, link

MAX_DELIMITERS = 10
FROM_START, FROM_END = 9, 4  # how many fields are counted from either end
BRACKETS = (("(", ")"), ("[", "]"), ("{", "}"), ("<", ">"), (">", "<"), ('"', '"'), ("'", "'"))


# Each of these gives a list of tokens, any of which may be wanted. What stands between two delimiters is
# likelier to be meant than a run of letters: the next name may have a space or an accent in it.
TOKEN_LISTS = (
    matches(patterns.DIGITS, 0.2),
    matches(patterns.DECIMAL, 0.3),
    matches(patterns.GROUPED, 0.4),
    matches(patterns.WORD, 1.4),
    matches(patterns.LETTERS, 1.5),
    matches(patterns.ANY_LETTERS, 1.6),
    matches("[A-Z]+", 1.1),
    matches("[a-z]+", 1.5),
    matches(patterns.CAPITALISED, 2.2),
    matches(patterns.CASED_WORD, 1.5),
    matches("[A-Z]", 1.5),
    matches(r"\d", 1.5),
    *(link("split_at_matches", Pattern(regex), bias=1) for regex in (r"\d+", "[A-Z]", "[a-z]")),
)
# These give one stretch that runs to an end of the text.
STRETCHES = tuple(
    matches(form.replace("T", token), 1)
    for token in (r"\d+", "[A-Z]", "[a-z]")
    for form in ("T.*", "T(.*)", ".*?T", ".*T")
) + tuple(
    matches(regex, 1)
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
        yield matches(f"{escaped(opening)}(.*?){escaped(closing)}", -1)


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
