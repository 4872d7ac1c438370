"""Texts that are sorted into two kinds: the examples of one kind suggest a pattern that only they match."""

import re
from collections.abc import Iterator
from itertools import product

from engine.search.functions.attempt import Attempt
from engine.search.functions.language.expressions import Expr, negation
from engine.search.functions.language.patterns import any_of, escaped
from engine.search.functions.text.columns import Link, Pattern, link

MAX_TEXTS = 2
LEAST_MATCHES = 2
LONGEST, LONGEST_SHARED = 200, 6
CLASSES = {r"\d": "0-9", "[a-z]": "a-z", "[A-Z]": "A-Z"}
NEIGHBOURS = (r"\d", "[a-z]", "[A-Z]", "[aeiou]", r"\s")
FIELD = re.compile("([^A-Za-z0-9]+)")


def matching_pattern(attempt: Attempt) -> Iterator[Expr]:
    goal = attempt.goal
    leaves = [leaf for leaf in attempt.space.leaves if leaf.kind == "str" and leaf.cost == 1]
    for leaf, chosen in product(leaves[:MAX_TEXTS], (True, False)):
        texts, wanted = goal.pick(leaf.values), [value is chosen for value in goal.values]
        members = [text for text, is_member in zip(texts, wanted) if is_member]
        if len(members) < LEAST_MATCHES or not all(
            isinstance(t, str) and 0 < len(t) <= LONGEST for t in members
        ):
            continue
        for each in dict.fromkeys((*_shared_parts(members), *_forms(members))):
            attempt.space.meter.spend(300 + 3 * len(texts))
            if sum(got != is_member for got, is_member in zip(each.over(texts), wanted)) <= goal.spare:
                yield each.on(leaf.expr) if chosen else negation(each.on(leaf.expr))


def _shared_parts(texts: list[str]) -> Iterator[Link]:
    """Something that all of them have: some wording, or one kind of character next to another."""
    shortest = min(texts, key=len)
    parts = (shortest[n : n + size] for size in range(2, LONGEST_SHARED + 1) for n in range(len(shortest)))
    yield from (link("contains", part) for part in parts if all(part in text for text in texts))
    letters = [escaped(char) for char in dict.fromkeys(shortest) if all(char in text for text in texts)][:4]
    regexes = [first + second for first, second in product(NEIGHBOURS, repeat=2)]
    regexes += [form.format(each) for each in (*NEIGHBOURS, *letters) for form in ("^{}", "{}$")]
    regexes += [rf"\w{letter}\w" for letter in letters] + [r"(.)\1+"]
    yield from (link("has_match", Pattern(r)) for r in regexes if all(re.search(r, text) for text in texts))


def _forms(texts: list[str]) -> Iterator[Link]:
    """What all of them are like: as a whole, and field by field, with their lengths or without."""
    rows = [FIELD.split(text) for text in texts]
    marks = {tuple(row[1::2]) for row in rows}
    for count in (_any_count, _exact_count, _seen_counts):
        regexes = [_class_of(texts) + count(texts)]
        if len(marks) == 1:
            columns = [list(column) for column in zip(*rows)]
            parts = (
                escaped(c[0]) if len(set(c)) == 1 and (n % 2 or not c[0]) else _class_of(c) + count(c)
                for n, c in enumerate(columns)
            )
            regexes.append("".join(parts))
        if len(glues := {mark for row in marks for mark in row}) == 1:
            field = _class_of(fields := [each for row in rows for each in row[::2]]) + count(fields)
            repeats = f"{{{len(rows[0]) // 2}}}" if len(marks) == 1 else "*"
            regexes += [f"{field}(?:{escaped(*glues)}{field}){times}" for times in ("*", repeats)]
        yield from (link("is_match", Pattern(regex)) for regex in regexes)


def _class_of(texts: list[str]) -> str:
    whole = "".join(texts)
    ranges = "".join(CLASSES[regex] for regex in CLASSES if re.search(regex, whole))
    if re.search(r"\d", whole) and not re.search("[G-Zg-z]", whole):
        ranges = ranges.replace("z", "f").replace("Z", "F")
    others = "".join(sorted(set(re.sub("[A-Za-z0-9]", "", whole))))
    if not others:
        return r"\d" if ranges in ("0-9", "") else f"[{ranges}]"
    return any_of(others, ranges)


def _any_count(texts: list[str]) -> str:
    return "+" if all(texts) else "*"


def _exact_count(texts: list[str]) -> str:
    return _seen_counts(texts) if len(set(map(len, texts))) == 1 else _any_count(texts)


def _seen_counts(texts: list[str]) -> str:
    low, high = min(map(len, texts)), max(map(len, texts))
    return f"{{{low},{high}}}" if low < high else "" if low == 1 else f"{{{low}}}"
