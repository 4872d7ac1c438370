"""Terms as JSON. A recipe can only name primitives, so reading one runs no foreign code."""

from typing import Any

from engine.search.grids.grammar import function_named
from engine.search.grids.problem import Guess
from engine.search.grids.terms import GRID, Routine, Term
from engine.values import Json


def to_recipe(term: Term) -> Json:
    """A list of calls, [name, argument, ...]. {"step": n} is the result of the nth, and 0 is the input."""
    parts = term.parts()
    numbers = {part: number for number, part in enumerate([GRID, *parts])}

    def write(value: Any) -> Any:
        if isinstance(value, Term):
            return {"step": numbers[value]}
        if isinstance(value, Routine):
            return {"routine": to_recipe(value.term)}
        if isinstance(value, tuple):
            return list(map(write, value))
        return value.__name__ if callable(value) else value

    return [write((part.function, *part.args)) for part in parts]


def from_recipe(recipe: Any) -> Term | None:
    """The term, or None for a recipe that this release cannot read."""
    steps = [GRID]

    def read(value: Any) -> Any:
        if isinstance(value, dict):
            if routine := from_recipe(value.get("routine")):
                return Routine(routine)
            return steps[value["step"]]
        if isinstance(value, list):
            return tuple(map(read, value))
        return function_named(value) if isinstance(value, str) else int(value)

    if not isinstance(recipe, list):
        return None
    try:
        for name, first, *rest in recipe:
            steps.append(Term(function_named(name), read(first), *map(read, rest)))
    except (LookupError, TypeError, ValueError):
        return None
    return steps[-1]


def guess_recipe(guess: Guess) -> dict[str, Json]:
    return {"steps": to_recipe(guess.term), "doubt": round(guess.cost, 3), "reasoning": guess.reasoning}


def guess_of(recipe: Json) -> Guess | None:
    fields = recipe if isinstance(recipe, dict) else {}
    term, cost = from_recipe(fields.get("steps")), fields.get("doubt")
    return Guess(term, cost, str(fields.get("reasoning"))) if term and isinstance(cost, int | float) else None
