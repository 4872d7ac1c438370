"""How a primitive is declared: once, above its code, with its phrase and the ways in which it is used.

    @primitive("lines {ways} from {grid}", LAYER(1.2, PART, BEAMS))
    def rays(grid, ways): ...

This makes a LAYER, at a cost of 1.2 beyond its arguments', from any PART and each constant in BEAMS.
Enumeration and wording both read this. wording/phrases.py says what a phrase may hold.
"""

import inspect
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum
from functools import lru_cache
from typing import Any, NamedTuple, TypeVar, cast

REMEMBERED = 2048

Function = TypeVar("Function", bound=Callable[..., Any])
Constants = Sequence[Any] | Mapping[Any, float]  # a mapping gives what each adds to the cost


class Kind(Enum):
    """What the values of a map mean."""

    NUMBER = "can be compared with numbers"
    MASK = "1 where something holds, and 0 elsewhere"
    COLOUR = "can be compared with colours, and painted with"
    LAYER = "can be tested for being empty, and painted with"

    __hash__ = object.__hash__  # that of Enum is written in Python, and slow

    @property
    def paints(self) -> bool:
        return self in (Kind.COLOUR, Kind.LAYER)


@dataclass(frozen=True, eq=False)
class Sort:
    """A type of value. sorts.py lists them."""

    kind: Kind | None = None
    counts_as: Mapping["Sort", float] = field(default_factory=dict)  # with what that adds to the cost

    def __call__(self, cost: float = 0.0, *arguments: "Sort | Constants") -> "Use":
        return Use(self, cost, arguments)


class Use(NamedTuple):
    """One way to call a primitive. With no arguments, the function itself is the value, as a measure is."""

    result: Sort
    cost: float
    arguments: tuple[Sort | Constants, ...]


@dataclass(frozen=True)
class Declaration:
    phrase: str
    parameters: tuple[str, ...]
    uses: tuple[Use, ...]
    work: int
    kind: Kind | None
    like: str


DECLARED: dict[Callable[..., Any], Declaration] = {}


def primitive(
    phrase: str, *uses: Use, work: int = 1, kind: Kind | None = None, like: str = "", remembered: bool = False
) -> Callable[[Function], Function]:
    """One with no uses is called only by a strategy. `work` is its steps for each cell of a grid.

    Its values are of the kind of the argument named by `like`; or of `kind`, which defaults to that of its
    first use; or else of the kind of its first argument.
    If `remembered`, the search keeps its latest results.
    """
    own_kind = kind or (uses[0].result.kind if uses else None)

    def declare(function: Function) -> Function:
        parameters = tuple(inspect.signature(function).parameters)
        function = cast(Function, lru_cache(REMEMBERED)(function)) if remembered else function
        DECLARED[function] = Declaration(phrase, parameters, uses, work, own_kind, like)
        return function

    return declare
