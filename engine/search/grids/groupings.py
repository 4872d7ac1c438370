"""Colours and sets of objects that every input has."""

from engine.search.grids.problem import Problem
from engine.search.grids.terms import Term
from engine.search.grids.vocabulary import basics, panels

MOST_OBJECTS = 120


def colours_of(problem: Problem, source: Term) -> list[Term | int]:
    """Ways to name a colour: by its number if every input has it, or by how common it is."""
    return [*problem.shared_colours, *(Term(basics.ranked_colour, source, rank) for rank in (0, -1, 1))]


def usable(problem: Problem, groups: list[Term]) -> list[Term]:
    """The distinct sets of objects that are never empty or huge."""
    found = problem.distinct(groups)
    return [group for group in found if all(0 < len(items) <= MOST_OBJECTS for items in problem[group])]


def panelings(problem: Problem, source: Term) -> list[Term]:
    """The ways in which every input divides into panels, first by lines of one fixed colour."""
    groups = [Term(panels.panels_between, source, colour) for colour in problem.shared_colours]
    groups += [Term(panels.panels, source), Term(panels.panels_between, source, 0)]
    return [group for group in problem.distinct(groups) if min(map(len, problem[group])) > 1]
