"""Draws the steps that good programs share out into named helpers."""

import hashlib
from collections import Counter

from engine.candidates import Helper
from engine.proposers.requests import Abstraction, AbstractionRequest
from engine.search.grids.proposals import problem_of
from engine.search.grids.recipes import from_recipe, guess_of, to_recipe
from engine.search.grids.source import function_source, standalone
from engine.search.grids.terms import Term

MOST_HELPERS = 3


def abstract(request: AbstractionRequest) -> Abstraction:
    """New helpers from grid to grid, and the programs that can be rewritten to call helpers."""
    programs = {program.id: guess.term for program in request.programs if (guess := guess_of(program.recipe))}
    names = {term: helper.name for helper in request.library if (term := from_recipe(helper.recipe))}
    new = [term for term in _shared_steps(request, list(programs.values())) if term not in names]
    names |= {term: _name(term) for term in new[:MOST_HELPERS]}
    helpers = tuple(
        Helper(
            name=names[term], source=standalone(function_source(names[term], term)), recipe=to_recipe(term)
        )
        for term in new[:MOST_HELPERS]
    )
    rewritten = {
        name: standalone(function_source("transform", term, names))
        for name, term in programs.items()
        if any(part in names for part in term.parts())
    }
    return Abstraction(helpers=helpers, rewritten=rewritten)


def _shared_steps(request: AbstractionRequest, programs: list[Term]) -> list[Term]:
    """Parts of the programs that give grids: first those that most programs share, then the larger."""
    problem = problem_of(request.puzzle)
    uses = Counter(part for term in dict.fromkeys(programs) for part in term.parts())
    steps = [part for part in uses if part.size > 1 and all(map(_is_grid, problem.run(part) or [None]))]
    return sorted(steps, key=lambda part: (-uses[part], -len(part.parts())))


def _is_grid(value: object) -> bool:
    rows = value if isinstance(value, tuple) else ()
    return bool(rows) and all(row and all(type(v) is int and v < 10 for v in row) for row in rows)


def _name(term: Term) -> str:
    """Says what the last steps are; the digest keeps helpers from different tasks apart."""
    steps = list(dict.fromkeys(part.function.__name__ for part in reversed(term.parts())))
    return f"{'_after_'.join(steps[:2])}_{hashlib.sha256(str(to_recipe(term)).encode()).hexdigest()[:6]}"
