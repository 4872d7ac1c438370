"""Tests on the form of a text, which choose between formats or say whether it is valid."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator

from engine.search.functions.bank import Entry
from engine.search.functions.language.expressions import cost
from engine.search.functions.language.patterns import escaped
from engine.search.functions.space import Space
from engine.search.functions.text.clues import MAX_SHAPE, RUNS, shape
from engine.search.functions.text.columns import Column, Link, Pattern, link

MAX_TEXTS = 3
MAX_OF_A_KIND = 12
LEAST_ROWS = 3  # with a letter and without it, before that letter is thought to matter
CLASSES = (r"\d", "[A-Z]", "[a-z]", "[A-Za-z]", r"\s", r"[^\w\s]")
EXACT_RUNS = {r"\d": r"\d+", "[A-Z]": "[A-Z]+", "[a-z]": "[a-z]+"}
EXACT_RUN = re.compile("|".join(f"({run})" for run in EXACT_RUNS.values()) + "|.", re.DOTALL)


def format_tests(space: Space) -> list[Entry]:
    return space.once("format tests", lambda: list(_format_tests(space)))


def _format_tests(space: Space) -> Iterator[Entry]:
    labels = [leaf.expr for leaf in space.categories()]
    leaves = [
        leaf for leaf in space.leaves if leaf.kind == "str" and leaf.cost == 1 and leaf.expr not in labels
    ]
    for leaf in leaves[:MAX_TEXTS] if not space.nesting else ():
        texts = [text for text in leaf.values if isinstance(text, str)]
        for test in _tests(texts):
            space.meter.spend(60 + 2 * len(texts))
            column = Column(leaf.expr, leaf.values).then(test)
            if True in column.values and False in column.values:
                yield Entry(column.expr, column.values, cost(column.expr), "bool")


def _tests(texts: list[str]) -> Iterator[Link]:
    def usual(rows: Iterable[Iterable[str]], least: int, most: int = MAX_OF_A_KIND) -> list[str]:
        counts = Counter(part for row in rows for part in dict.fromkeys(row))
        return [part for part, count in counts.most_common() if least <= count < len(texts) and part][:most]

    marks = usual((re.findall(r"[\W_]", text) for text in texts), 1, 3 * MAX_OF_A_KIND)
    words = usual((re.findall(r"[^\W\d_]{2,}", text) for text in texts), 2)
    yield from (link("contains", part) for part in (*marks, *words))
    letters = usual((re.findall(r"[^\W_]", text) for text in texts), LEAST_ROWS, 5 * MAX_OF_A_KIND)
    yield from (link("mentions", char) for char in letters)
    runs = [RUNS.findall(text) for text in texts]
    yield from (link("starts_with", part) for part in usual((row[:1] for row in runs), 2))
    yield from (link("ends_with", part) for part in usual((row[-1:] for row in runs), 2))
    yield from (link("has_match", Pattern(regex)) for regex in CLASSES)
    short = [text for text, row in zip(texts, runs) if len(row) <= MAX_SHAPE]
    yield from (
        link("is_match", Pattern(regex)) for regex in usual(([shape(t), _exact_shape(t)] for t in short), 2)
    )


def _exact_shape(text: str) -> str:
    """`AB-123` gives `[A-Z]{2}-\\d{3}`."""

    def run(match: re.Match[str]) -> str:
        if not match.lastindex:
            return escaped(match[0])
        return list(EXACT_RUNS)[match.lastindex - 1] + (f"{{{len(match[0])}}}" if len(match[0]) > 1 else "")

    return EXACT_RUN.sub(run, text)
