"""Outputs that report on the input: a choice among a few pictures, one colour, or a count."""

from collections.abc import Iterator
from itertools import chain, product
from typing import Any

from engine.search.grids.declarations import Kind
from engine.search.grids.grammar import functions_of
from engine.search.grids.groupings import choices, colours_of, groupings, usable
from engine.search.grids.problem import Guess, Problem
from engine.search.grids.sorts import CRITERION
from engine.search.grids.strategies.cells import features_of
from engine.search.grids.strategies.sizes import counts_in, output_sizes
from engine.search.grids.terms import GRID, Term
from engine.search.grids.vocabulary import (
    analogy,
    basics,
    measures,
    objects,
    objects_chosen,
    painting,
    panels,
    summaries,
)
from engine.values import MAX_GRID_SIDE

LARGEST_REPORT = 100


def verdicts(problem: Problem, wide: bool = False) -> Iterator[Guess]:
    colours = [set(chain(*output)) - {0} for output in problem.outputs]
    plain = all(len(found) <= 1 for found in colours) and all(map(_is_report, problem.outputs))
    repeated = len(set(problem.outputs)) < len(problem.outputs)
    if not (plain or repeated) or max(rows * columns for rows, columns in problem.sizes) > LARGEST_REPORT:
        return
    counts = _counts(problem, wide)
    if repeated:
        yield from _classes(problem, counts)
    if plain and any(colours):
        wanted = [min(found, default=None) for found in colours]
        for colour in _colour_terms(problem, wanted)[:3]:
            for term in _reports(problem, counts, colour):
                if problem.fits(term):
                    yield Guess(term, 1 + term.size, "Report a colour or a count.")


def _is_report(grid: basics.Grid) -> bool:
    """Whether its coloured cells come first in the order of reading, or lie on the diagonal."""
    cells = basics.cells_of(grid)
    return all(r == c for r, c, _ in cells) or all(list(chain(*grid))[: len(cells)])


def _counts(problem: Problem, wide: bool) -> list[Term]:
    """Plain counts, and then those of the objects that are the largest, or have a quality or a place."""
    parts = [GRID, *(Term(basics.only_colour, GRID, colour) for colour in colours_of(problem, GRID))]
    cuts = (objects.pieces, objects.loose_clumps, objects.gaps)
    counts = counts_in(problem)
    for group in problem.distinct(Term(cut, part) for part in parts for cut in cuts):
        largest = Term(objects_chosen.highest, group, objects.size)
        counts += [Term(objects_chosen.count_objects, group), Term(objects_chosen.count_objects, largest)]
        counts.append(Term(objects_chosen.measure_of, largest, objects.size))
    marked = problem.distinct(_marked(problem)) if wide else []
    counts += [Term(objects_chosen.count_objects, chosen) for chosen in marked]
    return problem.distinct(sorted(counts, key=lambda term: term.size))


def _marked(problem: Problem) -> Iterator[Term]:
    maps = [entry.term for entry in features_of(problem, GRID) if entry.kind is not Kind.COLOUR]
    for group in usable(problem, [Term(objects.loose_pieces, GRID)]):
        for values, test in product(problem.distinct(maps), (painting.differs, painting.equals)):
            yield Term(objects_chosen.those_in, group, Term(test, values, 0))


def _classes(problem: Problem, counts: list[Term]) -> Iterator[Guess]:
    whole = Term(objects.whole, GRID)
    facts = [
        Term(objects_chosen.measure_of, whole, m)
        for m in (measures.main_colour, measures.shape, *functions_of(CRITERION))
    ]
    for fact in problem.distinct([*counts, *facts]):
        keys = problem[fact]
        table = dict(zip(keys, problem.outputs))
        term = Term(analogy.choose, fact, tuple(table.items()))
        if len(table) < len(problem.outputs) and problem.fits(term):
            cost = (
                fact.size + 6 * len(table) / len(problem.outputs) + 4 * any(key not in table for key in keys)
            )
            yield Guess(term, cost, "Choose one of the outputs seen, by a fact about the input.")


def _colour_terms(problem: Problem, wanted: list[int | None]) -> list[Any]:
    """The ways to name each output's colour, simplest first."""
    if len(fixed := {v for v in wanted if v}) == 1:
        return list(fixed)
    terms = [Term(basics.ranked_colour, GRID, rank) for rank in (0, -1, 1, 2)]
    picks = choices(problem, groupings(problem, GRID, True), True)
    for measure in (measures.main_colour, measures.minor_colour, panels.ground_colour):
        terms += [Term(objects_chosen.measure_of, pick, measure) for pick in picks]
    return [
        term for term in problem.distinct(terms) if all(v in (None, u) for v, u in zip(wanted, problem[term]))
    ]


def _reports(problem: Problem, counts: list[Term], colour: Term | int) -> Iterator[Term]:
    for count in counts:
        if max(problem[count]) <= MAX_GRID_SIDE:
            yield Term(summaries.diagonal_of, count, colour)
            yield Term(basics.solid, 1, count, colour)
            yield Term(basics.solid, count, 1, colour)
    for size in output_sizes(problem, [GRID], counts):
        if any(isinstance(arg, Term) for arg in (*size, colour)):
            yield Term(basics.solid, *size, colour)
        yield from (Term(summaries.tally_to, count, *size, colour) for count in counts)
