"""The ways to cut a grid into objects, and to choose among them."""

from collections.abc import Callable
from itertools import product

from engine.search.grids.grammar import functions_of
from engine.search.grids.problem import Problem
from engine.search.grids.sorts import CRITERION, LIKENESS
from engine.search.grids.terms import GRID, Term
from engine.search.grids.vocabulary import basics, measures, objects, objects_chosen, panels

Pick = tuple[objects.Measure, Callable[..., objects.Objects]]

MOST_OBJECTS = 120
CUTS = (objects.loose_clumps, objects.pieces, objects.loose_pieces, objects.clumps, objects.colour_groups)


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


def groupings(problem: Problem, source: Term, wide: bool) -> list[Term]:
    groups = [*(Term(cut, source) for cut in CUTS), *panelings(problem, source)[: 3 if wide else 1]]
    if wide:
        groups += [
            Term(cut, source) for cut in (panels.squares, objects.rooms, objects.clusters, objects.gaps)
        ]
        groups += [Term(objects.boxed, source, group) for group in usable(problem, groups[:3])]
        if len(set(problem.sizes)) == 1:
            groups.append(Term(panels.tiles, source, *problem.sizes[0]))
        for colour in problem.shared_colours[:4]:
            part = Term(objects.loose_pieces, Term(basics.only_colour, source, colour))
            groups += [Term(objects.boxed, source, other) for other in usable(problem, [part])]
    return usable(problem, groups)


def choices(problem: Problem, groups: list[Term], wide: bool) -> list[Term]:
    """The distinct ways to pick objects out of these groups."""
    amounts, kinds = (functions_of(sort)[: None if wide else 1] for sort in (CRITERION, LIKENESS))
    by_amount: list[Pick] = list(product(amounts, (objects_chosen.highest, objects_chosen.lowest)))
    by_kind: list[Pick] = list(product(kinds, (objects_chosen.rarest, objects_chosen.commonest)))
    picks = by_amount[:4] + by_kind + by_amount[4:]  # of picks that agree, the first is kept
    if wide:
        picks += product(
            (objects.size, measures.left_edge, measures.top_edge, measures.tallness, measures.wideness),
            [objects_chosen.middling],
        )
    terms = [Term(pick, group, measure) for measure, pick in picks for group in groups]
    for colour in colours_of(problem, GRID) if wide else ():
        terms += [Term(objects_chosen.richest, group, colour, order) for group in groups for order in (1, -1)]
    return problem.distinct(terms)
