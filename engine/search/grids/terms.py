"""A program is a tree of calls to the vocabulary."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any
from weakref import ref

from engine.search.grids.vocabulary.basics import freeze, height, width
from engine.search.grids.vocabulary.resizing import linear

SIZE_FORMULAS = (height, width, linear)  # the sizes alone settle these, so they are no steps
_TERMS: dict[object, ref["Term"]] = {}  # a WeakValueDictionary takes twice as long


class Term:
    """A call. Each argument is a term, a vocabulary function, a number or a tuple of those.

    Equal calls are one object, which makes terms quick to compare and to look up.
    """

    __slots__ = ("__weakref__", "args", "function", "size")
    function: Callable[..., Any]
    args: tuple[Any, ...]
    size: int

    def __new__(cls, function: Callable[..., Any], *args: Any) -> "Term":
        known = _TERMS.get(key := (function, args))
        if known is None or (term := known()) is None:
            term = object.__new__(cls)
            term.function, term.args = key
            term.size = bool(args) + sum([arg.size for arg in args if type(arg) is Term])
            if function in SIZE_FORMULAS:
                term.size = term.size - 1 if function is linear else min(1, term.size - 1)
            _TERMS[key] = ref(term, partial(_TERMS.pop, key))
        return term

    def __repr__(self) -> str:
        return f"{self.function.__name__}({', '.join(map(spell, self.args))})" if self.args else "grid"

    def on(self, source: "Term") -> "Term":
        """This program, applied to the result of another."""
        return self if source == GRID else self.replace({GRID: source})

    def replace(self, changes: dict["Term", "Term"]) -> "Term":
        """Swap subterms for others. `changes` is filled in as it goes, so shared parts are visited once."""
        if self not in changes:
            args = [arg.replace(changes) if isinstance(arg, Term) else arg for arg in self.args]
            changes[self] = Term(self.function, *args)
        return changes[self]

    def parts(self) -> list["Term"]:
        """Every distinct call in the tree, each after those that it needs."""
        found: dict[Term, None] = {}

        def visit(term: Term) -> None:
            if term.args and term not in found:
                for child in term.children():
                    visit(child)
                found[term] = None

        visit(self)
        return list(found)

    def children(self) -> Iterator["Term"]:
        return (arg for arg in self.args if isinstance(arg, Term))


GRID = Term(freeze)  # the input: the only term without arguments


class Routine:
    """A term used as a function from grid to grid."""

    def __init__(self, term: Term) -> None:
        self.term = term
        self._parts = term.parts()

    def __hash__(self) -> int:
        return hash(self.term)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Routine) and self.term == other.term

    def __repr__(self) -> str:
        return f"lambda grid: {self.term}"

    def __call__(self, grid: Any) -> Any:
        values = {GRID: grid}
        for part in self._parts:
            values[part] = part.function(*[values[a] if isinstance(a, Term) else a for a in part.args])
        return values[self.term]


def spell(value: Any) -> str:
    """An argument as Python source."""
    if isinstance(value, tuple):
        return f"({', '.join(map(spell, value))}{',' if len(value) == 1 else ''})"
    return getattr(value, "__name__", None) or repr(value)
