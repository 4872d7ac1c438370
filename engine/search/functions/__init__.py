"""The built-in search for functions over JSON values. docs/function-search.md says how it works."""

from engine.search.functions.inputs import choose_inputs
from engine.search.functions.library import abstract
from engine.search.functions.proposals import follow_strand, propose

__all__ = ["abstract", "choose_inputs", "follow_strand", "propose"]
