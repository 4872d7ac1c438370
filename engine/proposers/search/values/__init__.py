"""The built-in search for functions over JSON values. docs/function-search.md says how it works."""

from engine.proposers.search.values.inputs import choose_inputs
from engine.proposers.search.values.library import abstract
from engine.proposers.search.values.proposals import propose

__all__ = ["abstract", "choose_inputs", "propose"]
