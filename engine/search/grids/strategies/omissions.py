"""The task with something left out that only hides its rule: a new background, or a colour with no part."""

from collections.abc import Iterator
from itertools import chain, islice

from engine.search.grids.groupings import colours_of
from engine.search.grids.problem import Guess, Problem, Strategy
from engine.search.grids.terms import GRID, Term
from engine.search.grids.vocabulary import basics, painting

OMISSION_COST = 0.9
MOST_BYSTANDERS = 2


def before_flooding(problem: Problem, solve: Strategy) -> Iterator[Guess]:
    """Without a last step that gives the whole background a colour."""
    grounds = tuple(map(basics.commonest_colour, problem.outputs))
    if problem.keeps_size and not any(0 in row for row in chain(*problem.outputs)):
        bare = list(map(basics.without_colour, problem.outputs, grounds))
        named = [
            each
            for each in (grounds[0], *_colours(problem))
            if problem.values_of(each)[: len(bare)] == grounds
        ]
        for guess in solve(Problem(problem.inputs, bare)) if named else ():
            yield Guess(
                Term(basics.backed, guess.term, named[0]), guess.cost + OMISSION_COST, guess.reasoning
            )


def without_bystanders(problem: Problem, solve: Strategy) -> Iterator[Guess]:
    """Without a colour that no output has, or that just stays where it is."""
    for colour in islice(_bystanders(problem), MOST_BYSTANDERS):
        step = Term(basics.without_colour, GRID, colour)
        rest = list(map(basics.without_colour, problem.outputs, problem.values_of(colour)))
        for guess in solve(Problem(problem[step], rest)):
            term = guess.term.on(step)
            if tuple(rest) != problem.outputs:
                part = Term(basics.only_colour, GRID, colour)
                term = Term(painting.paint, term, part, Term(painting.differs, part, 0))
            yield Guess(term, guess.cost + OMISSION_COST, guess.reasoning)


def _colours(problem: Problem) -> list[Term | int]:
    """The colours that can be named, each in its simplest way."""
    named: dict[object, Term | int] = {}
    for colour in colours_of(problem, GRID):
        if isinstance(colour, int) or problem.run(colour):
            named.setdefault(problem.values_of(colour), colour)
    return list(named.values())


def _bystanders(problem: Problem) -> Iterator[Term | int]:
    for colour in _colours(problem) if min(map(basics.count_colours, problem.inputs)) > 1 else ():
        before = problem[Term(basics.only_colour, GRID, colour)]
        after = tuple(map(basics.only_colour, problem.outputs, problem.values_of(colour)))
        if after == before[: len(after)] or not any(map(basics.count_cells, after)):
            yield colour
