"""Strings: free text, runs over an alphabet, and matches of a pattern."""

import string
from dataclasses import dataclass
from random import Random

from engine.domain.lengths import Lengths
from engine.domain.lookalikes import lookalike
from engine.domain.patterns import PRINTABLE, Pattern
from engine.domain.shape import Shape, first_that, noun
from engine.values import Json

_LOWER = string.ascii_lowercase
# Even draws over all of ASCII would almost never look like a word, a sentence or a number.
_STYLES = (_LOWER, _LOWER + " " * 6, string.ascii_letters + " " * 8, _LOWER + string.digits * 2, PRINTABLE)
_LOOKALIKE_SHARE = 0.6  # of the draws, if there are samples


@dataclass(frozen=True)
class Strings(Shape):
    lengths: Lengths
    pattern: Pattern | None = None
    alphabet: str = ""  # set where the pattern allows any run of these characters
    samples: tuple[str, ...] = ()

    def contains(self, value: Json) -> bool:
        return (
            isinstance(value, str)
            and len(value) in self.lengths
            and (self.pattern is None or self.pattern.matches(value))
        )

    def draw(self, rng: Random) -> Json:
        is_due = self.samples and rng.random() < _LOOKALIKE_SHARE
        if is_due and self.contains(text := lookalike(self.samples, rng)):
            return text
        pattern = self.pattern
        if pattern is None or self.alphabet:
            return "".join(rng.choices(self._style(rng), k=self.lengths.draw(rng)))
        reach = (1, 3, 6, max(6, self.lengths.least * 2))
        rule = f"the pattern {pattern.text!r} at the allowed lengths"
        return first_that(self.contains, lambda: pattern.draw(rng, rng.choice(reach)), rule)

    def boundaries(self) -> list[Json]:
        if self.pattern and not self.alphabet:
            drawn = sorted((self.draw(Random(seed)) for seed in range(30)), key=len)
            return [drawn[0], drawn[-1]]
        fills = (self.alphabet[0], self.alphabet[-1], self.alphabet) if self.alphabet else ("a", " ", "Z9 b")
        return [(fill * n)[:n] for fill in fills for n in self.lengths.boundaries()]

    def size(self) -> int | None:
        lengths = self.lengths.countable()
        return sum(len(self.alphabet) ** n for n in lengths) if self.alphabet and lengths else None

    def describe(self, ranges: bool, plural: bool = False) -> str:
        name = noun("a string", "strings", plural)
        length = self.lengths.describe(ranges)
        if self.alphabet == _LOWER:
            return f"{name} of {length}lowercase letters"
        name += f" of {length}characters" if length else ""
        return f"{name} matching {self.pattern.text}" if self.pattern else name

    def nudge(self, value: Json, rng: Random) -> Json:
        pool = self.draw(rng) if self.pattern and not self.alphabet else self._style(rng)
        new = rng.choice(value if value and rng.random() < 0.3 else pool or " ")
        at = rng.randrange(len(value) + 1)
        head, this, tail = value[:at], value[at : at + 1], value[at + 1 :]
        edits = [new + this, new, new, "", this.swapcase(), this * 2]
        return value[::-1] if rng.random() < 0.1 else head + rng.choice(edits) + tail

    def weight(self) -> int:
        return max(1, self.lengths.longest_drawn())

    def _style(self, rng: Random) -> str:
        alphabet = self.alphabet or rng.choice(_STYLES)
        if " " in self.alphabet:
            alphabet += " " * (len(alphabet) // 6)
        return "".join(rng.choices(alphabet, k=3)) if rng.random() < 0.15 else alphabet
