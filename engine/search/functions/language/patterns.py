"""Regular expressions and date formats: the token classes that they are made of, their cost and wording."""

import re
from functools import lru_cache
from typing import NamedTuple

DIGITS = r"\d+"
INTEGER = r"-?\d+"
DECIMAL = r"-?\d+(?:\.\d+)?"
GROUPED = r"-?\d+(?:,\d{3})*(?:\.\d+)?"
LETTERS = "[A-Za-z]+"
ANY_LETTERS = r"[^\W\d_]+"
WORD = r"\w+"
CAPITALISED = "[A-Z][a-z]+"
CASED_WORD = r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+"
ORDINAL_ENDING = r"(?<=\d)(?:st|nd|rd|th)"


class Token(NamedTuple):
    phrase: str
    cost: int = 1


TOKENS = {
    DIGITS: Token("a run of digits"),
    INTEGER: Token("a whole number"),
    DECIMAL: Token("a number"),
    GROUPED: Token("a number with commas"),
    LETTERS: Token("a run of letters"),
    ANY_LETTERS: Token("a run of letters"),
    WORD: Token("a word"),
    CAPITALISED: Token("a capitalised word"),
    CASED_WORD: Token("a word of a compound name", 2),
    ORDINAL_ENDING: Token("an ordinal ending"),
    "[A-Z]+": Token("a run of capitals"),
    "[a-z]+": Token("a run of small letters"),
    "[A-Za-z0-9]+": Token("a run of letters and digits"),
    "[^A-Za-z0-9]+": Token("a run of spaces and punctuation"),
    "[0-9A-Fa-f]+": Token("a run of hex digits"),
    "[0-9a-fA-F]": Token("a hex digit"),
    "[0-9A-F]": Token("a capital hex digit"),
    "[0-9a-f]": Token("a small hex digit"),
    "[A-Z]": Token("a capital"),
    "[a-z]": Token("a small letter"),
    "[A-Za-z]": Token("a letter"),
    "[^A-Za-z]": Token("anything but a letter"),
    "[^A-Za-z0-9]": Token("a space or punctuation mark"),
    "[aeiou]": Token("a small vowel"),
    "[AEIOUaeiou]": Token("a vowel"),
    r"[^\w\s]": Token("a punctuation mark"),
    r"\d": Token("a digit"),
    r"\D": Token("anything but a digit"),
    r"\D+": Token("a run without digits"),
    r"\w": Token("a letter or digit"),
    r"\s": Token("white space"),
    r"\s+": Token("white space"),
    r"\s*": Token("any white space", 0),
    r"\S+": Token("a run without spaces"),
    r"\b": Token("the edge of a word"),
    r"(.)\1+": Token("a repeated character", 2),
    ".": Token("any character"),
    ".*": Token("anything"),
    "^.*": Token("anything"),
    ".*?": Token("anything"),
    "^": Token("the start"),
    "$": Token("the end"),
}
_KNOWN = "|".join(map(re.escape, sorted(TOKENS, key=len, reverse=True)))
_ATOM = re.compile(
    rf"(?P<token>{_KNOWN})|(?P<directive>%[A-Za-z])|(?P<set>\[(?:\\.|[^\]])+\])"
    r"|(?P<count>\{\d+,?\d*\}|[+*?])|(?P<bracket>\((?:\?<?[=!:])?|[)|])|\\?(?P<literal>.)",
    re.DOTALL,
)
_DATE_FORMAT = re.compile(r"%[A-Za-z]")
_STRETCH = re.compile(r"(.+?)(?<!\\)\((\[A-Z\])?\.\*\??\)(.*)")
_NOUNS = {
    **dict.fromkeys((DIGITS, r"\d"), "digits"),
    **dict.fromkeys((INTEGER, DECIMAL, GROUPED), "numeral"),
    **dict.fromkeys((LETTERS, ANY_LETTERS, WORD, CAPITALISED, CASED_WORD), "word"),
    "%B": "month",
    "%b": "month",
    "%A": "weekday",
    "%a": "weekday",
    "%p": "half",
}
_UNITS = {"d": "days", "h": "hours", "m": "minutes", "s": "seconds"}
_JOINTS = {
    "(?=": "before",
    "(?!": "not before",
    "(?<=": "after",
    "(?<!": "not after",
    "|": "or",
}


def escaped(text: str) -> str:
    """A pattern for exactly `text`. `re.escape` would also escape spaces and hyphens, as nobody does."""
    return re.sub(r"[.^$*+?{}\[\]\\|()]", r"\\\g<0>", text)


def any_of(chars: str, ranges: str = "") -> str:
    members = ranges + re.sub(r"[\\\]\[^&~|-]", r"\\\g<0>", chars)
    return escaped(chars) if len(ranges + chars) == 1 else f"[{members}]"


@lru_cache(maxsize=4096)
def pattern_cost(pattern: str) -> int:
    """A token class costs the same however long its spelling. A date's fields come in few orders."""
    if fields := len(_DATE_FORMAT.findall(pattern)):
        wording = _DATE_FORMAT.sub("", pattern)
        return 1 + fields // 2 + max(0, len(wording) - fields) // 2
    total = literals = 0
    for atom in _ATOM.finditer(pattern):
        if atom["token"]:
            total += TOKENS[atom[0]].cost
        elif atom["set"]:
            total += (len(atom[0].replace("\\", "")) - 1) * 2 // 3
        elif atom["literal"]:
            literals += 1
        else:
            total += atom[0].startswith("{")
    return max(1, total + (literals + 1) // 2)


def pattern_noun(pattern: str) -> str:
    """A name for what it matches, if it suggests one: `(\\d+) hour` gives `hours`."""
    if unit := re.fullmatch(r"\(\\d\+\) ?([A-Za-z]+?)s?(?:\\b)?", pattern):
        return _UNITS.get(unit[1].lower(), f"{unit[1].lower()}s")
    return _NOUNS.get(pattern, "")


def match_phrase(pattern: str, which: str) -> str:
    """The match that `which` picks: `the last run of digits`, or `the text after "(" up to ")"`."""
    if not (stretch := _STRETCH.fullmatch(pattern)):
        phrase = pattern_phrase(pattern)
        return f"the {which} " + (
            phrase[2:] if pattern in TOKENS and phrase[:2] == "a " else f"match of {phrase}"
        )
    lead, start, tail = stretch.groups()
    origin = pattern_phrase(start or lead).removeprefix("a " if start else "")
    origin = {"^.*": f"from the last {origin}", ".": f"from the next {origin} after the start"}.get(
        lead, f"after {origin}"
    )
    text = "the text" if which == "first" else f"the {which} text"
    return f"{text} {origin}" + (f" up to {pattern_phrase(tail)}" if tail else "")


def pattern_phrase(pattern: str) -> str:
    """The pattern in words, if it is short; a date format speaks for itself."""
    atoms = list(_ATOM.finditer(pattern))
    if _DATE_FORMAT.search(pattern) or any(atom["set"] or atom["count"] for atom in atoms):
        return f'"{pattern}"'
    words: list[str] = []
    previous = ""
    for atom in atoms:
        if atom["literal"] and previous == "literal":
            words[-1] = f'{words[-1][:-1]}{atom["literal"]}"'
        elif atom["literal"] or atom["token"]:
            words += ["then"] * (previous in ("literal", "token"))
            words.append(TOKENS[atom[0]].phrase if atom["token"] else f'"{atom["literal"]}"')
        elif atom[0] in _JOINTS:
            words.append(_JOINTS[atom[0]])
        else:
            continue
        previous = atom.lastgroup or ""
    return " ".join(words)
