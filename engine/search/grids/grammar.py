"""The declarations of the whole vocabulary, as ways to make values of each sort."""

import importlib
import inspect
import json
import pkgutil
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache
from importlib.resources import files
from itertools import product
from types import ModuleType
from typing import Any

from engine.search.grids import vocabulary
from engine.search.grids.declarations import DECLARED, Constants, Sort, Use
from engine.search.grids.terms import Term

COSTS_FILE = files("engine.search.grids") / "costs.json"

Production = tuple[Callable[..., Any], Use]


@cache
def modules() -> list[ModuleType]:
    names = [entry.name for entry in pkgutil.iter_modules(vocabulary.__path__)]
    return [importlib.import_module(f"{vocabulary.__name__}.{name}") for name in names]


@cache
def function_named(name: str) -> Callable[..., Any]:
    """Raises KeyError if no primitive has this name."""
    modules()
    return {function.__name__: function for function in DECLARED}[name]


@cache
def adjustments() -> Mapping[str, float]:
    """What is added to each primitive's declared costs. benchmarks/grid_costs.py fits it."""
    fitted: dict[str, float] = json.loads(COSTS_FILE.read_text())["adjustments"]
    return fitted


def _declared() -> list[Production]:
    """Every use of every primitive, in an order that no import can change."""
    modules()
    functions = sorted(
        DECLARED, key=lambda each: (each.__module__, inspect.unwrap(each).__code__.co_firstlineno)
    )
    return [(function, use) for function in functions for use in DECLARED[function].uses]


@cache
def productions() -> list[Production]:
    """Every use, at its cost as fitted."""
    return [(function, use._replace(cost=_fitted(function, use.cost))) for function, use in _declared()]


def _fitted(value: Any, cost: float) -> float:
    return cost + adjustments().get(getattr(value, "__name__", ""), 0)


@cache
def making(sort: Sort) -> list[Production]:
    """The productions of one sort as declared, cheapest first."""
    return sorted((each for each in _declared() if each[1].result is sort), key=lambda each: each[1].cost)


def functions_of(sort: Sort) -> list[Callable[..., Any]]:
    """The values of a sort of functions, such as measures."""
    return [function for function, _ in making(sort)]


def priced(constants: Constants) -> Mapping[Any, float]:
    costs = constants if isinstance(constants, Mapping) else dict.fromkeys(constants, 0.0)
    return {value: _fitted(value, cost) for value, cost in costs.items()}


def calls(sort: Sort, given: Mapping[Sort, Sequence[Any]]) -> Iterator[Term]:
    """Every call that makes this sort in one step from the given values."""
    for function, use in making(sort):
        options = [given.get(each, ()) if isinstance(each, Sort) else each for each in use.arguments]
        yield from (Term(function, *args) for args in product(*options))
