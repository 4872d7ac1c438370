"""Cell rules for outputs of another size: a chain gives the canvas, and other chains are its layers."""

from collections import Counter
from collections.abc import Iterator
from itertools import chain

from engine.search.grids.declarations import Kind
from engine.search.grids.grammar import functions_of
from engine.search.grids.problem import Guess, Problem
from engine.search.grids.rules.enumeration import Map, Reach
from engine.search.grids.rules.pool import CANVAS_COST
from engine.search.grids.sorts import CRITERION
from engine.search.grids.strategies.cells import CellRules, features_of
from engine.search.grids.strategies.chains import Chains, chain_cost
from engine.search.grids.terms import GRID, Term
from engine.search.grids.vocabulary import arithmetic, basics, objects_chosen, panels, resizing

MOST_CANVASES = 150
SIZE_WEIGHT = 0.08  # how much a step counts against a canvas's likeness to the output
MOST_LAYERS = 500
SUMMARISED = 6  # measures
CARRIED = Reach(2.3, 300_000)
CARRYING_COST = 0.5
MOST_FITTED = 40
MOST_DIGESTS = 3  # made by one step; they are many, and would crowd out what is cut from the input
CARRIERS = (
    *(resizing.scale_to, resizing.tile_to, resizing.mirror_to, resizing.frame_to, resizing.half),
    *(resizing.trim, resizing.vote_to, objects_chosen.cut_out),
)


def varied(chains: Chains, count: int) -> list[Term]:
    """The best canvases, no two of which end in the same step."""
    best: dict[object, Term] = {}
    for term in sorted(
        chains.canvases()[:MOST_CANVASES],
        key=lambda term: SIZE_WEIGHT * term.size - _likeness(chains.problem, term),
    ):
        best.setdefault(term.function, term)
    return list(best.values())[:count]


def _likeness(problem: Problem, term: Term) -> float:
    """How well a canvas's colours predict the output's, whatever colours they are."""
    total = 0.0
    for grid, output in zip(problem[term], problem.outputs):
        pairs = Counter(zip(chain(*grid), chain(*output)))
        kept = sum(count for (old, new), count in pairs.items() if old == new)
        forward = sum({old: count for (old, _), count in reversed(pairs.most_common())}.values())
        backward = sum({new: count for (_, new), count in reversed(pairs.most_common())}.values())
        total += (kept + forward + backward) / pairs.total()
    return total / len(problem.outputs) / 2


def canvas_rules(chains: Chains, canvas: Term) -> CellRules:
    problem = chains.problem
    layers = sorted(chains.canvases(), key=lambda term: term.size)[:MOST_LAYERS]
    maps = [
        Map(term, CANVAS_COST + chain_cost(term), Kind.COLOUR if term.size < 2 else Kind.LAYER)
        for term in layers
    ]
    maps += _fitted(canvas, [GRID, *_simplest_parts(chains)])
    for carrier in dict.fromkeys([canvas, *layers[:2]]):
        maps += _carried(problem, carrier)
    return CellRules(problem, Guess(canvas, chain_cost(canvas), ""), maps)


def _simplest_parts(chains: Chains) -> list[Term]:
    made: Counter[object] = Counter()
    parts = []
    for part in sorted(chains.parts, key=lambda term: term.size):
        made[part.function] += part.function not in (
            basics.crop,
            objects_chosen.cut_out,
            objects_chosen.lift_out,
            panels.nth,
        )
        if made[part.function] <= MOST_DIGESTS:
            parts.append(part)
    return parts[:MOST_FITTED]


def _fitted(canvas: Term, parts: list[Term]) -> Iterator[Map]:
    """Other parts of the input, and its colours, brought to the canvas's size."""
    size = Term(basics.height, canvas), Term(basics.width, canvas)
    for rank in (0, -1, 1):
        yield Map(
            Term(arithmetic.everywhere, canvas, Term(basics.ranked_colour, GRID, rank)), 1.2, Kind.COLOUR
        )
    for part in parts:
        inside = Term(resizing.scale_to, part, *(Term(resizing.linear, side, 1, -2, 1) for side in size))
        costs = {Term(resize, part, *size): 1.2 for resize in (resizing.scale_to, resizing.tile_to)}
        costs |= {Term(resizing.frame_to, part, *size, side): 1.4 for side in ((0, 0), (-1, -1))}
        costs[Term(resizing.frame_to, inside, *size, (0, 0))] = 1.6
        yield from (Map(term, cost + 0.4 * part.size, Kind.LAYER) for term, cost in costs.items())


def _carried(problem: Problem, canvas: Term) -> Iterator[Map]:
    """Features of the input, brought to the output's size in the same way as the canvas."""
    if canvas.function is panels.summary:
        for measure in functions_of(CRITERION)[:SUMMARISED]:
            amounts = Term(panels.summary, canvas.args[0], measure)
            yield Map(amounts, 1.0, Kind.NUMBER)
            yield from (Map(Term(arithmetic.rank, amounts, order), 1.2, Kind.NUMBER) for order in (1, -1))
    elif canvas.function in CARRIERS:
        for entry in features_of(problem, canvas.args[0], CARRIED):
            yield Map(
                Term(canvas.function, entry.term, *canvas.args[1:]), entry.cost + CARRYING_COST, entry.kind
            )
