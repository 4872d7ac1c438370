"""The built-in search for grid puzzles. docs/grid-search.md says how it works."""

from engine.search.grids.library import abstract
from engine.search.grids.pictures import step_pictures
from engine.search.grids.proposals import propose

__all__ = ["abstract", "propose", "step_pictures"]
