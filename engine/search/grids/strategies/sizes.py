"""The output's size, predicted on its own."""

from collections.abc import Iterator
from itertools import product

from engine.search.grids.problem import Problem
from engine.search.grids.terms import GRID, Term
from engine.search.grids.vocabulary import basics, objects, resizing

Length = Term | int
RATIOS = [(1, 1), *((k, 1) for k in range(2, 7)), *((1, k) for k in range(2, 6))]


def output_sizes(problem: Problem, sources: list[Term]) -> list[tuple[Length, Length]]:
    """The simplest formulas for rows and columns, in terms of the sources' sizes and counts."""
    counts = [Term(count, GRID) for count in (basics.count_colours, basics.count_cells)]
    counts += [Term(objects.count_objects, Term(cut, GRID)) for cut in (objects.pieces, objects.loose_clumps)]
    for colour in problem.shared_colours:
        part = Term(basics.only_colour, GRID, colour)
        counts += [Term(basics.count_cells, part), Term(objects.count_objects, Term(objects.pieces, part))]
    formulas = []
    for axis, sides in enumerate([(basics.height, basics.width), (basics.width, basics.height)]):
        lengths = [Term(side, source) for source in sources for side in sides]
        quantities = problem.distinct([*lengths, *counts])
        quantities += [Term(resizing.product, lengths[0], other) for other in (lengths[0], *counts[:2])]
        wanted = tuple(size[axis] for size in problem.sizes)
        found = sorted(_formulas(problem, quantities, wanted), key=lambda pair: pair[0])
        by_values = {problem.values_of(formula): formula for _, formula in reversed(found[:2])}
        formulas.append(
            [f for values, f in reversed(by_values.items()) if 0 < min(values) <= max(values) <= 60]
        )
    rows, columns = formulas
    return list(zip(rows, columns) if len(rows) == len(columns) else product(rows, columns))


def _formulas(
    problem: Problem, quantities: list[Term], wanted: tuple[int, ...]
) -> Iterator[tuple[int, Length]]:
    if len(set(wanted)) == 1:
        yield 2, wanted[0]
    for place, quantity in enumerate(quantities):
        values = problem[quantity][: len(wanted)]
        if place and len(set(values)) == 1:
            continue
        for times, over in RATIOS:
            plus, *rest = {length * over - value * times for length, value in zip(wanted, values)}
            # A line through two points proves nothing, unless it allows for margins or dividing lines.
            usual = plus == 0 or abs(plus) == max(times, over) - 1 or (times == over and abs(plus) <= 2)
            if not rest and (usual or (len(set(values)) > 2 and abs(plus) <= 8)):
                plain = (times, over, plus) == (1, 1, 0)
                cost = 2 * bool(place) + (times != over) + 2 * bool(plus)
                yield cost, quantity if plain else Term(resizing.linear, quantity, times, plus, over)
