"""The output's size, predicted on its own."""

from collections.abc import Iterator
from itertools import product

from engine.search.grids.groupings import colours_of
from engine.search.grids.problem import Problem
from engine.search.grids.terms import GRID, Term
from engine.search.grids.vocabulary import basics, objects, objects_chosen, resizing

Length = Term | int
LONGEST_SIDE = 60
RATIOS = [(1, 1), *((k, 1) for k in range(2, 7)), *((1, k) for k in range(2, 6))]


def counts_in(problem: Problem) -> list[Term]:
    """The distinct numbers of colours, cells and objects in the input, and in each of its colours."""
    parts = [GRID, *(Term(basics.only_colour, GRID, colour) for colour in colours_of(problem, GRID))]
    counts = [Term(basics.count_colours, GRID), *(Term(basics.count_cells, part) for part in parts)]
    for part, cut in product(parts, (objects.pieces, objects.loose_clumps)):
        counts.append(Term(objects_chosen.count_objects, Term(cut, part)))
    return problem.distinct(sorted(counts, key=lambda term: term.size))


def multiples(problem: Problem, source: Term, counts: list[Term]) -> Iterator[tuple[Length, Length]]:
    """The output's size as the source's, times a number or a count on each axis."""
    lengths: list[Length] = []
    for axis, side in enumerate((Term(basics.height, source), Term(basics.width, source))):
        times, rests = zip(*[divmod(size[axis], own) for size, own in zip(problem.sizes, problem[side])])
        if any(rests):
            return
        if len(set(times)) == 1:
            lengths.append(side if times[0] == 1 else Term(resizing.linear, side, times[0], 0, 1))
        elif count := next((each for each in counts if problem[each][: len(times)] == times), None):
            lengths.append(Term(resizing.product, side, count))
    if len(lengths) == 2 and max(map(max, map(problem.values_of, lengths))) <= LONGEST_SIDE:
        yield lengths[0], lengths[1]


def output_sizes(problem: Problem, sources: list[Term], counts: list[Term]) -> list[tuple[Length, Length]]:
    """The simplest formulas for rows and columns, in terms of the sources' sizes and the counts."""
    formulas = []
    for axis, sides in enumerate([(basics.height, basics.width), (basics.width, basics.height)]):
        lengths = [Term(side, source) for source in sources for side in sides]
        quantities = problem.distinct([*lengths, *counts])
        quantities += [Term(resizing.product, lengths[0], other) for other in (lengths[0], *counts[:2])]
        wanted = tuple(size[axis] for size in problem.sizes)
        found = sorted(_formulas(problem, quantities, wanted), key=lambda pair: pair[0])
        by_values = {problem.values_of(formula): formula for _, formula in reversed(found[:2])}
        formulas.append(
            [f for values, f in reversed(by_values.items()) if 0 < min(values) <= max(values) <= LONGEST_SIDE]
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
