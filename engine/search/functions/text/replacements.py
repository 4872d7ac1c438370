"""Tables of replacements, made all at once: of characters, as in a cipher or an escape, or of words."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from string import ascii_lowercase

from engine.search.functions.language.patterns import any_of
from engine.search.functions.meter import Meter
from engine.search.functions.text.clues import shared_start
from engine.search.functions.text.columns import Column, Pattern, Step, link
from engine.search.functions.text.distance import Targets

MAX_ENTRIES = 16  # in a table whose entries differ in length
LONGEST_ENTRY = 10
TELLING_ROWS = 4
MAX_CHAINED = 3  # more replacements than this read better as a table
WORDS = re.compile(r"\w+")


def character_tables(source: Column, outputs: list[str], meter: Meter) -> Iterator[Step]:
    pairs = list(zip(source.values, outputs))
    aligned = [(text, output) for text, output in pairs if len(text) == len(output)]
    meter.spend(sum(map(len, outputs)))
    if 10 * len(aligned) >= 9 * len(pairs):
        yield from _spellings(_by_vote(pair for text, output in aligned for pair in zip(text, output)))
    if len(aligned) < len(pairs):
        yield from _spellings(_by_descent(source.values, outputs, meter))


def word_tables(source: Column, outputs: list[str]) -> Iterator[Step]:
    rows = [(WORDS.findall(text), WORDS.findall(output)) for text, output in zip(source.values, outputs)]
    aligned = [row for row in rows if len(row[0]) == len(row[1])]
    table = (
        _by_vote(pair for row in aligned for pair in zip(*row)) if 10 * len(aligned) >= 9 * len(rows) else {}
    )
    uses = sum(word in table for words, _ in aligned for word in words)
    if uses >= 2 * len(table) > 0 and any(len(words) > 1 for words, _ in rows):
        yield (link("replace_words", table),)


def _by_vote(pairs: Iterable[tuple[str, str]]) -> dict[str, str]:
    """What each item most often becomes. Empty if the votes are too divided for a table to be the rule."""
    votes: dict[str, Counter[str]] = defaultdict(Counter)
    for old, new in pairs:
        votes[old][new] += 1
    winners = {old: counts.most_common(1)[0] for old, counts in sorted(votes.items())}
    repeats = sum(counts.total() - 1 for counts in votes.values())
    if 10 * sum(count - 1 for _, count in winners.values()) <= 9 * repeats:
        return {}
    return {old: new for old, (new, _) in winners.items() if new != old}


def _by_descent(texts: list[str], outputs: list[str], meter: Meter) -> dict[str, str]:
    """Adds the entry that helps most, among those that mend the first difference in some example."""
    targets = Targets(outputs)
    table: dict[str, str] = {}

    def distance(entries: dict[str, str]) -> int:
        meter.spend(40 * len(texts))
        mapping = str.maketrans(entries)
        return targets.total([text.translate(mapping) for text in texts])

    for _ in range(MAX_ENTRIES):
        mapping = str.maketrans(table)
        wrong = sorted((len(t), t, out) for t, out in zip(texts, outputs) if t.translate(mapping) != out)
        entries = dict.fromkeys(e for _, *row in wrong[:TELLING_ROWS] for e in _mending(table, *row))
        best = min((table | {old: new} for old, new in entries), key=distance, default=table)
        if distance(best) >= distance(table):
            return table if 4 * len(wrong) <= len(texts) else {}
        table = best
    return {}


def _mending(table: dict[str, str], text: str, output: str) -> Iterator[tuple[str, str]]:
    """The character at the first difference is to blame, or one just before it, as `&` is in `&amp;`."""
    agreed = len(shared_start([text.translate(str.maketrans(table)), output]))
    place = 0
    for char in text:
        if agreed - 2 <= place <= agreed or place < agreed < place + len(table.get(char, char)):
            yield from ((char, output[place : place + size]) for size in range(LONGEST_ENTRY + 1))
        place += len(table.get(char, char))


def _spellings(table: dict[str, str]) -> Iterator[Step]:
    if not table:
        return
    olds, news = "".join(table), list(table.values())
    if len(table) <= MAX_CHAINED:
        # A character that other entries bring in has to be replaced before they do.
        order = sorted(table, key=lambda old: not any(old in new for new in news))
        yield tuple(link("replace", old, table[old]) for old in order)
    if len(set(news)) == 1:
        yield (link("substitute", Pattern(any_of(olds)), news[0].replace("\\", "\\\\")),)
    elif all(len(new) == 1 for new in news):
        yield from _ciphers(table)
        yield (link("transliterate", olds, "".join(news)),)
    else:
        yield (link("translate", table),)


def _ciphers(table: dict[str, str]) -> Iterator[Step]:
    """A shift or a reversal of the alphabet also covers the letters that no example has."""
    old, new = next(((old, new) for old, new in table.items() if old.isalpha()), ("a", "a"))
    places = (ord(new) - ord(old)) % 26
    yield (link("shift_letters", places if places <= 13 else places - 26),)
    for changed in (ascii_lowercase[places:] + ascii_lowercase[:places], ascii_lowercase[::-1]):
        yield (link("transliterate", ascii_lowercase, changed),)
        yield (link("transliterate", ascii_lowercase + ascii_lowercase.upper(), changed + changed.upper()),)
