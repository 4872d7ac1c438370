"""Brackets, and other symbols that open and close in pairs."""

from itertools import accumulate

from engine.search.functions.language.primitive import Primitive as P


def unmatched(text: str, pairs: str) -> str:
    closers = dict(zip(pairs[::2], pairs[1::2]))
    stack: list[str] = []
    for char in text:
        if stack and closers.get(stack[-1]) == char:
            stack.pop()
        elif char in pairs:
            stack.append(char)
    return "".join(stack)


PRIMITIVES = (
    P(
        "unmatched",
        "unmatched({0}, {1})",
        "the brackets {1} of {0} that have no partner",
        cost=3,
        noun="unmatched",
    ),
    P(
        "depths",
        "list(accumulate((v in {1}[::2]) - (v in {1}[1::2]) for v in {0}))",
        "the depth in the brackets {1} after each character of {0}",
        cost=3,
        noun="depths",
    ),
)
