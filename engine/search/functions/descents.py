"""Ways to make an input one step smaller. Two examples that are a step apart show one turn of a loop."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from engine.puzzle import Puzzle
from engine.search.functions.kinds import is_sequence
from engine.search.functions.language.expressions import INPUT, Expr
from engine.search.functions.language.primitives import FAILED
from engine.search.functions.probes import Path, replaced
from engine.search.functions.variables import arguments_of
from engine.values import Json

MAX_DESCENTS = 2  # each needs examples of its own
LEAST_OUTPUTS = 4  # with fewer different ones, two examples mostly agree whatever the loop does
LONGEST_COUNT = 300
LEAST_SPELT = 100  # a number so large may be treated as a sequence of digits


class Descent(NamedTuple):
    argument: Expr
    way: Literal["items", "count", "digits"]  # without its last item, less one, or without its last digit

    def smaller(self, value: Json) -> Json | None:
        """The whole input with this argument one step smaller, if there is such a one."""
        part, path = value, _path(self.argument)
        try:
            for key in path:
                part = part[key]
        except (LookupError, TypeError):
            return None
        if self.way == "items":
            return replaced(value, path, part[:-1]) if isinstance(part, list | str) and part else None
        if type(part) is not int or part < (1 if self.way == "count" else 10):
            return None
        return replaced(value, path, part - 1 if self.way == "count" else part // 10)


def descents(puzzle: Puzzle) -> list[Descent]:
    """The likeliest few: through a sequence, or else down the number with the smallest range."""
    if len({repr(example.output) for example in puzzle.examples}) < LEAST_OUTPUTS:
        return []
    return [descent for _, descent in sorted(_options(puzzle), key=lambda option: option[0])][:MAX_DESCENTS]


def _options(puzzle: Puzzle) -> Iterator[tuple[int, Descent]]:
    for leaf in arguments_of(puzzle):
        known = [value for value in leaf.values if value is not None and value is not FAILED]
        if is_sequence(leaf.kind) and len(set(map(len, known))) > 1:
            yield -max(map(len, known)), Descent(leaf.expr, "items")
        elif leaf.kind == "int":
            if 1 < (largest := max(known)) <= LONGEST_COUNT:
                yield largest, Descent(leaf.expr, "count")
            if largest >= LEAST_SPELT:
                yield largest, Descent(leaf.expr, "digits")


def _path(expr: Expr) -> Path:
    if expr == INPUT:
        return ()
    key: int | str = expr.text if expr.op == "field" else int(expr.text.partition("/")[0])
    return (*_path(expr.args[0]), key)
