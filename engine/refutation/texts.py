"""The strings at which programs tend to differ."""

import re
import string
from random import Random

from engine.domain.patterns import PRINTABLE
from engine.domain.strings import Strings
from engine.refutation.clues import Clues

CONTROLS = "\t\n\r" + "".join(chr(code) for code in (*range(32), 127) if chr(code) not in "\t\n\r")
# One of each kind that text functions tell apart: cases that change length, other scripts' digits and
# spaces, marks, wide and astral characters.
BEYOND_ASCII = "éÉñßİıǅﬁΣςжЖ中あ٣²½Ⅷ€—’…\x85\xa0\u2003\u2028\u3000\u0301\u200b\ufeffＡÿĀ😀𝒜"
LATIN_1 = tuple("".join(map(chr, range(code, code + 4))) for code in range(0x80, 0x100, 4))
SCRIPTS = ((0x80, 0xFF), (0x100, 0x52F), (0x530, 0x33FF), (0x3400, 0xD7FF), (0x10000, 0x1FAFF))
WORDS = ("a", "I", "the", "of", "word", "Word", "WORD", "twoWords", "it's", "x1", "true", "False", "None")
NUMERALS = ("0", "1", "7", "10", "42", "007", "255", "256", "-1", "+1", "1.5", "1e3", "1,000", "1_0", "0x1f")
# Everyday notations that take several characters in the right order, which chance does not supply.
NOTATIONS = (
    *("%41", "%2f", "&amp;", "&lt;", "&#65;", "\\n", "\\x41", "\\u0041", "=41", "%s", "${a}", "{0}", "{{a}}"),
    *(
        "<a>",
        "</a>",
        "(a)",
        "[a]",
        '"a"',
        "'a'",
        "`a`",
        "*a*",
        "__a__",
        "/*a*/",
        "--a",
        "../",
        "a@b.c",
        "a://b",
    ),
)
SEPARATORS = "      ..,,--__//::;=@"
CLASSES = (string.digits, string.ascii_lowercase, string.ascii_uppercase)


def usual_characters(shape: Strings) -> str:
    return shape.alphabet or PRINTABLE


def unusual_characters(shape: Strings, clues: Clues) -> str:
    """Python's \\d and \\w hold other scripts too, which the author of a pattern seldom means."""
    codes = [int(number) + step for number in clues.numbers if 0x80 < number < 0xD7FF for step in (-1, 0, 1)]
    has_class = shape.pattern is not None and re.search(r"\\[dws]", shape.pattern.text, re.IGNORECASE)
    return "" if has_class else CONTROLS + BEYOND_ASCII + "".join(map(chr, codes))


def settings_of(scrap: str, shape: Strings, rng: Random) -> list[str]:
    """`scrap` alone, doubled, at each end and in company."""
    if shape.pattern and not shape.alphabet:
        return [spliced(shape.draw(rng), scrap, rng) for _ in range(2)]
    letters = [c for c in usual_characters(shape) if c.isalpha()] or usual_characters(shape)
    a, b, c = ("".join(rng.choices(letters, k=rng.randint(1, 2))) for _ in range(3))
    texts = [scrap, scrap * 2, scrap + a, a + scrap, a + scrap + b, a + scrap + b + scrap + c]
    texts.append(rng.choice(("", a)) + scrap + str(rng.randint(10, 99)))
    return [fitted(text, shape, rng) for text in texts]


def aimed_text(shape: Strings, clues: Clues, unusual: bool, rng: Random) -> str:
    """It may break the shape's pattern."""
    others = unusual_characters(shape, clues) if unusual else ""
    if others and not shape.pattern and rng.random() < 0.5:
        codes = [
            rng.randint(*script) for script in rng.choices(SCRIPTS, k=2) for _ in range(rng.randint(1, 6))
        ]
        return fitted(spliced(shape.draw(rng)[: rng.randrange(4)], "".join(map(chr, codes)), rng), shape, rng)
    characters = usual_characters(shape) + others

    def scrap() -> str:
        return rng.choice(clues.texts if clues.texts and rng.random() < 0.6 else characters)

    if shape.pattern and not shape.alphabet:
        text = shape.draw(rng)
        return in_same_format(text, clues, rng) if rng.random() < 0.7 else spliced(text, scrap(), rng)
    length = aimed_length(shape.lengths.least, shape.lengths.longest_drawn(), clues, rng)
    match rng.randrange(5):
        case 0:  # a few scraps in every order, as in paths and brackets
            scraps = [scrap() for _ in range(rng.randint(1, 3))] + [rng.choice(characters[:26])]
            text = "".join(rng.choices(scraps, k=length))[:length]
        case 1:
            text = "".join(scrap() for _ in range(rng.randint(1, 5)))
        case 2:
            gap = rng.choice(SEPARATORS) if rng.random() < 0.7 else scrap()
            words = rng.choice(
                (WORDS, NUMERALS, NOTATIONS, WORDS + NUMERALS + NOTATIONS, clues.texts or WORDS)
            )
            text = gap.join(rng.choices(words, k=rng.randint(1, 5)))
            text = rng.choice((text, text, text, gap + text, text + gap, text.replace(gap, gap * 2, 1)))
        case 3:
            text = "".join(rng.choices(rng.choice((*CLASSES, characters, characters)), k=length))
        case _:
            text = spliced(shape.draw(rng), scrap(), rng)
    return fitted("".join(c for c in text if c in characters or not shape.alphabet), shape, rng)


def aimed_length(least: int, longest: int, clues: Clues, rng: Random) -> int:
    named = [int(n) + step for n in clues.numbers for step in (-1, 0, 1) if least <= int(n) + step <= longest]
    any_length, short = rng.randint(least, longest), rng.randint(least, min(longest, least + 6))
    return rng.choice((any_length, short, short, rng.choice([longest, *named])))


def in_same_format(text: str, clues: Clues, rng: Random) -> str:
    """One or two runs of digits or letters changed for others of their kind."""
    runs = re.findall(r"[0-9]+|[A-Za-z]+|.", text, re.DOTALL)
    changeable = [at for at, run in enumerate(runs) if run.isascii() and run.isalnum()]
    for at in rng.sample(changeable, min(len(changeable), rng.randint(1, 2))):
        runs[at] = (
            _other_digits(runs[at], clues, rng) if runs[at].isdigit() else _other_word(runs[at], clues, rng)
        )
    return "".join(runs)


def spliced(text: str, scrap: str, rng: Random) -> str:
    at = rng.choice((0, len(text), rng.randint(0, len(text)), rng.randint(0, len(text))))
    return text[:at] + scrap + text[at + rng.choice((0, len(scrap))) :]


def fitted(text: str, shape: Strings, rng: Random) -> str:
    padding = "".join(rng.choices(usual_characters(shape)[:26], k=max(0, shape.lengths.least - len(text))))
    return (padding + text if rng.random() < 0.5 else text + padding)[: shape.lengths.most]


def _other_digits(run: str, clues: Clues, rng: Random) -> str:
    width, number = len(run), int(run[:50])
    edges = (0, 1, 9, 10, 12, 13, 23, 24, 28, 29, 30, 31, 59, 60, 99, 100, 255, 256, 1900, 2000)
    named = abs(int(rng.choice((*clues.numbers, *edges)))) + rng.choice((0, 0, 1, -1))
    other = abs(rng.choice((named, named, number + 1, number - 1, 10**width - 1, rng.randrange(10**width))))
    return str(other).zfill(width) if rng.random() < 0.8 else str(other)


def _other_word(run: str, clues: Clues, rng: Random) -> str:
    named = [text for text in clues.texts if text.isalpha() and len(text) > 1]
    if named and rng.random() < 0.3:
        return rng.choice(named)
    if rng.random() < 0.2:
        return rng.choice((run.upper(), run.lower(), run.title(), run[:1], run + run[-1]))
    return "".join(rng.choice(string.ascii_uppercase if c.isupper() else string.ascii_lowercase) for c in run)
