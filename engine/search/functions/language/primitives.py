"""Every primitive of the language, gathered from the files in operations/."""

import json
import pkgutil
from dataclasses import replace
from importlib import import_module
from pathlib import Path

from engine.search.functions.language import operations
from engine.search.functions.language.primitive import ERRORS, FAILED, Primitive

__all__ = ["COSTS_FILE", "DECLARED", "ERRORS", "FAILED", "FAMILIES", "PRIMITIVES", "Primitive"]

FAMILIES = [
    import_module(f"{operations.__name__}.{name}")
    for name in sorted(module.name for module in pkgutil.iter_modules(operations.__path__))
]
DECLARED: dict[str, Primitive] = {
    primitive.name: replace(primitive, namespace=vars(family))
    for family in FAMILIES
    for primitive in family.PRIMITIVES
}
# The costs that solved programs have moved from their declared values; benchmarks/costs.py writes it.
COSTS_FILE = Path(__file__).with_name("costs.json")
_FITTED = json.loads(COSTS_FILE.read_text(encoding="utf-8"))
PRIMITIVES = {name: replace(each, cost=_FITTED.get(name, each.cost)) for name, each in DECLARED.items()}
