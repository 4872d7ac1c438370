"""Texts that are like some samples. Random characters almost never make a version, a name or a sentence."""

import re
import string
from collections.abc import Sequence
from random import Random

_CLASSES = (string.ascii_lowercase, string.ascii_uppercase, string.digits)
_TOKEN = re.compile(r"[a-z]+|[A-Z]+|[0-9]+|.", re.DOTALL)


def lookalike(samples: Sequence[str], rng: Random) -> str:
    return rng.choice((_refilled, _refilled, _spliced, _edited, _scrambled))(samples, rng)


def _refilled(samples: Sequence[str], rng: Random) -> str:
    """The form of one sample, with other letters and digits in some of its words and numbers."""
    seen = "".join(samples)
    tokens = _TOKEN.findall(rng.choice(samples))
    for at in rng.sample(range(len(tokens)), rng.randint(min(1, len(tokens)), len(tokens))):
        if kind := next((kind for kind in _CLASSES if tokens[at][0] in kind), ""):
            pool = rng.choice((kind, [char for char in seen if char in kind]))
            length = max(1, len(tokens[at]) + rng.choice((0, 0, 0, 0, 1, -1)))
            tokens[at] = "".join(rng.choices(pool, k=length))
    return "".join(tokens)


def _spliced(samples: Sequence[str], rng: Random) -> str:
    head, tail = rng.choice(samples), rng.choice(samples)
    return head[: rng.randint(0, len(head))] + tail[rng.randint(0, len(tail)) :]


def _edited(samples: Sequence[str], rng: Random) -> str:
    """One sample, with a token replaced, added or left out."""
    tokens = _TOKEN.findall(rng.choice(samples))
    at = rng.randint(0, len(tokens))
    others = _TOKEN.findall(rng.choice(samples))
    tokens[at : at + rng.randrange(2)] = rng.sample(others, min(len(others), rng.choice((0, 1, 1))))
    return "".join(tokens)


def _scrambled(samples: Sequence[str], rng: Random) -> str:
    """The characters of two samples, in any order."""
    first, second = rng.choice(samples), rng.choice(samples)
    return "".join(rng.choices(first + second, k=len(first)))
