"""What a primitive is: one declaration, from which come its evaluation, its source and its wording.

    P("cents", "to_cents({0})", "{0} to the nearest cent", "float", 2, noun="amount")

The template is one Python expression. The search runs that same text and the renderer prints it, so the two
cannot drift apart. It may use any name that the declaring file imports or defines, as `to_cents` here; an
emitted program gets the imports and definitions that it needs (see definitions.py).
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal

from engine.values import Json

FAILED: Any = ...  # stands for an error in a column of values; unlike object(), marshal can write it
ERRORS = (ArithmeticError, AttributeError, LookupError, TypeError, ValueError, StopIteration)
TEMPLATE_VARIABLES = ("v", "w", "k", "run")  # bound inside templates, so no other variable may be so named
PARAMETERS = "abcdefgh"


def compile_lambda(
    parameters: str, body: str, namespace: Mapping[str, object] | None = None
) -> Callable[..., Any]:
    """A function from template text. No text from a task ever gets here."""
    function: Callable[..., Any] = eval(f"lambda {parameters}: {body}", dict(namespace or {}))
    return function


@dataclass(frozen=True)
class Primitive:
    name: str
    template: str  # {0}, {1} and so on are the arguments
    phrase: str  # the same in words: a noun phrase for a value, a clause for a test
    slots: str = ""  # the types that the enumerator may pass (see kinds.py); empty if only tactics use it
    cost: int = 1
    when: str = "True"  # outside this the operation counts as failed, which also bounds its work
    symmetric: bool = False
    needs: Literal["", "float", "str"] = ""  # unlikely to matter unless the examples hold this type
    noun: str = "value"  # what to call a variable that holds the result
    error: str = ""  # what Python raises where `when` does not hold, unless `when` is only a limit
    namespace: Mapping[str, object] = field(default_factory=dict, compare=False, repr=False)  # of its file

    @cached_property
    def arity(self) -> int:
        return sum(f"{{{position}}}" in self.template for position in range(len(PARAMETERS)))

    @cached_property
    def apply(self) -> Callable[..., Json]:
        """The result for one set of arguments, or FAILED where `when` does not hold."""
        return compile_lambda(", ".join(PARAMETERS[: self.arity]), self._guarded, self.namespace)

    @cached_property
    def _guarded(self) -> str:
        return f"({self.template}) if {self.when} else ...".format(*PARAMETERS)

    @cached_property
    def _apply_to_columns(self) -> Callable[..., list[Json]]:
        # The template is inlined in a comprehension: a call for each row is much slower.
        names = PARAMETERS[: self.arity]
        failed = " or ".join(f"{name} is ..." for name in names)
        columns = ", ".join(names.upper())
        rows = f"zip({columns})" if self.arity > 1 else columns
        body = f"[... if {failed} else {self._guarded} for {', '.join(names)} in {rows}]"
        return compile_lambda(columns, body, self.namespace)

    def over(self, *columns: list[Json]) -> list[Json]:
        """The result for each row, with FAILED for the rows that raise."""
        try:
            return self._apply_to_columns(*columns)
        except ERRORS:
            return [self.apply_safely(row) for row in zip(*columns)]

    def apply_safely(self, row: tuple[Json, ...]) -> Json:
        try:
            return FAILED if FAILED in row else self.apply(*row)
        except ERRORS:
            return FAILED
