"""Draws the parts that several programs share out into named helpers."""

from collections import Counter

from engine.candidates import Helper
from engine.proposers.requests import Abstraction, AbstractionRequest
from engine.search.functions.language.expressions import (
    Expr,
    cost,
    free_variables,
    substitute,
    to_json,
    var,
    walk,
)
from engine.search.functions.language.primitives import PRIMITIVES
from engine.search.functions.language.render import render
from engine.search.functions.recipes import expression_of
from engine.values import canonical, digest

MAX_HELPERS = 3
LEAST_COST = 3


def abstract(request: AbstractionRequest) -> Abstraction:
    """New helpers for the shared parts that save the most, and the programs rewritten to call them."""
    programs = {c.id: expr for c in request.programs if (expr := expression_of(c))}
    known = {expr: helper for helper in request.library if (expr := expression_of(helper))}
    uses = Counter(part for program in dict.fromkeys(programs.values()) for part in _separable(program))
    shared = [part for part in uses if uses[part] > 1 and part not in known]
    chosen: dict[Expr, Helper] = {}
    for part in sorted(shared, key=lambda part: -(uses[part] - 1) * cost(part)):
        if len(chosen) < MAX_HELPERS and not any(part in walk(other) for other in chosen):
            chosen[part] = _helper(part)
    helpers = sorted((known | chosen).items(), key=lambda item: -cost(item[0]))
    rewritten = {}
    for name, program in programs.items():
        calling = program
        for part, helper in helpers:
            calling = substitute(calling, part, var(f"{helper.name}(x)"))
        if calling != program:
            rewritten[name] = render(calling)
    return Abstraction(helpers=tuple(chosen.values()), rewritten=rewritten)


def _separable(program: Expr) -> list[Expr]:
    """The parts that depend on the input alone, and that give a value whatever it is."""
    return [
        part
        for part in dict.fromkeys(walk(program))
        if cost(part) >= LEAST_COST
        and free_variables(part) == {"x"}
        and (part.op not in PRIMITIVES or PRIMITIVES[part.op].slots)
        and all(node.op != "raise" for node in walk(part))
    ]


def _helper(part: Expr) -> Helper:
    # The digest keeps apart the helpers that different jobs add to one library.
    name = f"{part.op}_{digest(canonical(to_json(part)))[:6]}"
    return Helper(name=name, source=render(part, name), recipe={"program": to_json(part)})
