"""What a value holds: the numbers in a text, and the repeats in a list."""

import re
from collections import Counter

from engine.search.functions.language.primitive import Primitive as P


def leaves_of(items: object) -> list[object]:
    return [leaf for item in items for leaf in leaves_of(item)] if isinstance(items, list) else [items]


def refill(items: list[object], chosen: list[bool], replacements: list[object]) -> list[object]:
    supply = iter(replacements)
    return [next(supply) if is_chosen else item for item, is_chosen in zip(items, chosen)]


def is_subsequence(part: list[object], whole: list[object]) -> bool:
    rest = iter(whole)
    return all(item in rest for item in part)


PRIMITIVES = (
    P("refill", "refill({0}, {1}, {2})", "{0} with {2} put in the places where {1}", cost=2, noun="items"),
    P("is_subsequence", "is_subsequence({0}, {1})", "{0} is a subsequence of {1}", cost=3),
    P(
        "same_pattern",
        "[{0}.index(v) for v in {0}] == [{1}.index(w) for w in {1}]",
        "{0} repeats its items in the same places as {1}",
        cost=4,
    ),
    P("counted", "Counter({0}).items()", "the items of {0} with their counts", cost=2),
    P("next_power", "2 ** {0}.bit_length()", "the first power of two above {0}", "plain", 3, noun="power"),
    P(
        "numbers_in",
        r'[int(v) for v in re.findall(r"\d+", {0})]',
        "the numbers in {0}",
        "str",
        3,
        noun="numbers",
    ),
    P("digits_in", "[int(v) for v in {0} if v.isdigit()]", "the digits in {0}", "str", 3, noun="digits"),
    P(
        "words_in",
        r're.findall(r"\w+", {0})',
        "the words in {0}, without punctuation",
        "str",
        3,
        noun="words",
    ),
    P(
        "binary_digits",
        '[int(v) for v in f"{{{0}:b}}"]',
        "the bits of {0}",
        "variable",
        3,
        when="0 <= {0} < 1e30",
        noun="bits",
    ),
    P(
        "from_digits",
        'int("".join(map(str, {0})))',
        "{0} written side by side as one number",
        "[int]",
        3,
        when="0 < len({0}) <= 40",
        noun="number",
    ),
    P(
        "frequencies",
        "list(Counter({0}).values())",
        "how often each item of {0} occurs",
        "flat",
        3,
        noun="counts",
    ),
    P(
        "repeated",
        "[v for v, k in Counter({0}).items() if k > 1]",
        "the items that {0} repeats",
        "flat",
        3,
        noun="repeats",
    ),
    P(
        "singles",
        "[v for v, k in Counter({0}).items() if k == 1]",
        "the items that {0} has once",
        "flat",
        3,
        noun="singles",
    ),
    P("leaves_of", "leaves_of({0})", "the items at any depth of {0}", "[mixed]", 2, noun="flat"),
    P("is_integer", "isinstance({0}, int)", "{0} is an integer", "mixed"),
    P("is_text", "isinstance({0}, str)", "{0} is a text", "mixed"),
    P("is_list", "isinstance({0}, list)", "{0} is a list", "mixed"),
)
