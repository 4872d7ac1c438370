"""Every primitive of the language, gathered from the files in operations/."""

import pkgutil
from dataclasses import replace
from importlib import import_module

from engine.search.functions.language import operations
from engine.search.functions.language.primitive import ERRORS, FAILED, Primitive

__all__ = ["ERRORS", "FAILED", "FAMILIES", "PRIMITIVES", "Primitive"]

FAMILIES = [
    import_module(f"{operations.__name__}.{name}")
    for name in sorted(module.name for module in pkgutil.iter_modules(operations.__path__))
]
PRIMITIVES: dict[str, Primitive] = {
    primitive.name: replace(primitive, namespace=vars(family))
    for family in FAMILIES
    for primitive in family.PRIMITIVES
}
