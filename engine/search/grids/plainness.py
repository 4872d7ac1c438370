"""Rewrites a program into the plainest one that gives the same grid for every input of the puzzle."""

from collections.abc import Iterator
from typing import Any

from engine.search.grids.declarations import DECLARED
from engine.search.grids.problem import Problem
from engine.search.grids.terms import GRID, Term
from engine.search.grids.vocabulary import actions, basics, objects_chosen, painting, strips
from engine.search.grids.wording.phrases import is_colour


def plainest(problem: Problem, program: Term) -> Term:
    for other in _rewritings(program):
        if problem.run(other) == problem[program]:
            return plainest(problem, other)
    return program


def _rewritings(program: Term) -> Iterator[Term]:
    """Programs with fewer or plainer calls, which may or may not do the same."""
    if program.function is basics.swap_colours:
        inner, ground, _ = program.args
        view = Term(basics.swap_colours, GRID, ground, 0)
        yield _unswapped(inner, {0: ground, ground: 0} if isinstance(ground, int) else {}, {view: GRID})
    for part in program.parts():
        if part.function is objects_chosen.cut_around:
            yield program.replace({part: Term(objects_chosen.cut_out, *part.args[:2])})
        if part.function is strips.drop_empty_lines:
            yield program.replace({part: Term(basics.crop, *part.args)})
        if part.function is actions.outcome and (action := part.args[1]).function is actions.only_where:
            pairs, test, _ = action.args
            if pairs.function is actions.picked:
                chosen = Term(objects_chosen.those_in, *pairs.args, test)
                yield program.replace({part: Term(objects_chosen.show, part.args[0], chosen)})
        if part.function is painting.paint:
            canvas, paint, *_ = part.args
            yield program.replace({part: canvas})
            if isinstance(paint, Term):
                yield program.replace({part: paint})


def _unswapped(term: Term, true: dict[int, int], done: dict[Term, Term]) -> Term:
    """A term that saw its background as black, with the true colours in its constants."""

    def restored(parameter: str, arg: Any) -> Any:
        if isinstance(arg, Term):
            return _unswapped(arg, true, done)
        if parameter == "changes":
            return tuple(sorted((true.get(old, old), true.get(new, new)) for old, new in arg))
        return true.get(arg, arg) if is_colour(term, parameter) else arg

    if term not in done and term is not GRID:
        names = DECLARED[term.function].parameters
        args = [restored(names[min(place, len(names) - 1)], arg) for place, arg in enumerate(term.args)]
        done[term] = Term(term.function, *args)
    return done.get(term, term)
