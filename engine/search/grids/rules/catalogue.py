"""The maps that rules may consult: features of cells and of objects."""

from collections.abc import Iterator
from enum import Enum
from typing import NamedTuple

from engine.search.grids.groupings import usable
from engine.search.grids.problem import Problem
from engine.search.grids.terms import Term
from engine.search.grids.vocabulary import (
    basics,
    features,
    measures,
    objects,
    painting,
    panels,
    relations,
)
from engine.search.grids.vocabulary.basics import AROUND, DIAGONAL, STRAIGHT

AXES = ((0, 1), (1, 0), (1, 1), (1, -1))


class Kind(Enum):
    NUMBER = "can be compared with numbers"
    COLOUR = "can be compared with colours, and painted with"
    LAYER = "can be tested for being empty, and painted with"


class Map(NamedTuple):
    term: Term
    cost: float  # the doubt that using it adds
    kind: Kind


def number(cost: float, *call: object) -> Map:
    return Map(Term(*call), cost, Kind.NUMBER)  # type: ignore[arg-type]


def colour(cost: float, *call: object) -> Map:
    return Map(Term(*call), cost, Kind.COLOUR)  # type: ignore[arg-type]


def layer(cost: float, *call: object) -> Map:
    return Map(Term(*call), cost, Kind.LAYER)  # type: ignore[arg-type]


def opposite(way: basics.Way) -> basics.Way:
    return -way[0], -way[1]


def feature_maps(problem: Problem, source: Term) -> Iterator[Map]:
    yield Map(source, 0.2, Kind.COLOUR)
    yield from _whole_grid(source)
    yield from _sights(source)
    yield from _neighbourhoods(source)
    yield from _lines(source)
    yield from _positions(source)
    for group in object_groups(problem, source):
        if holds_changes(problem, source, group):
            yield from _object_colours(source, group)
            yield from _object_numbers(source, group)
        yield from _places_in_boxes(source, group)


def holds_changes(problem: Problem, source: Term, group: Term) -> bool:
    """False if no cell of these objects ever changes, so that nothing said about them can matter."""
    if not problem.has_output_size(source):
        return True
    pairs = zip(problem[group], problem.outputs)
    return any(output[r][c] != v for items, output in pairs for item in items for r, c, v in item)


def _whole_grid(source: Term) -> Iterator[Map]:
    for rank in (0, -1, 1):
        yield colour(0.8 + (rank == 1), features.everywhere, source, Term(basics.ranked_colour, source, rank))
    for corner in ((0, 0), (0, -1), (-1, 0), (-1, -1)):
        yield colour(1.8, features.everywhere, source, Term(basics.colour_at, source, *corner))
    yield from (colour(1.2, turn, source) for turn in basics.TURNS[1:])
    yield colour(1.5, basics.swap_main_colours, source)
    yield number(2, features.everywhere, source, Term(basics.count_colours, source))
    yield number(2, features.frequency, source)
    yield from (number(2, features.rank, Term(features.frequency, source), order) for order in (1, -1))


def _sights(source: Term) -> Iterator[Map]:
    for way in AROUND:
        slant = 0.2 * (way in DIAGONAL)
        yield colour(1.2 + slant, features.neighbour, source, way)
        yield colour(1.2 + slant, features.seen, source, way)
        yield colour(2.2 + slant, features.neighbour, source, (2 * way[0], 2 * way[1]))
    for way in STRAIGHT:
        yield colour(1.8, features.beyond, source, way)
        yield colour(1.8, features.edge_colour, source, way)
        yield colour(2.8, features.neighbour, source, (3 * way[0], 3 * way[1]))
        yield number(2.2, features.run_length, source, way)
        yield number(2.2, features.crossings, source, way)
        yield number(2.6, features.remainder, Term(features.run_length, source, way), 2)
        yield number(2.6, features.remainder, Term(features.crossings, source, way), 2)
    for way in AXES:
        yield colour(1.4, features.agreed, *(Term(features.seen, source, w) for w in (way, opposite(way))))
    for way in AXES[:2]:
        yield colour(2, features.agreed, *(Term(features.beyond, source, w) for w in (way, opposite(way))))
        runs = [Term(features.run_length, source, w) for w in (way, opposite(way))]
        yield number(1.8, features.total, *runs)
        yield number(1.8, features.balance, *runs)
    spans = [
        Term(features.total, *(Term(features.run_length, source, w) for w in (way, opposite(way))))
        for way in AXES[:2]
    ]
    yield number(2, features.least, *spans)
    yield number(2, features.balance, *spans)


def _neighbourhoods(source: Term) -> Iterator[Map]:
    for ways in (STRAIGHT, AROUND, DIAGONAL):
        yield number(1.2 + 0.5 * (ways == DIAGONAL), features.count_around, source, ways)
        yield number(1.2 + 0.5 * (ways == DIAGONAL), features.count_alike, source, ways)
    for ways in (AROUND, STRAIGHT):
        yield number(1.5, features.distance, source, ways)
        yield number(2.2, features.remainder, Term(features.distance, source, ways), 2)
    yield colour(1.2, features.majority, source)
    yield colour(1.4, features.nearest_colour, source)
    yield number(1.0, features.enclosed, source)
    yield number(1.5, features.depth, source)
    yield number(2.2, features.remainder, Term(features.depth, source), 2)
    yield from (number(1.5, features.in_block, source, side) for side in (2, 3))
    yield number(1.8, features.largest_rectangle, source, 0)


def _lines(source: Term) -> Iterator[Map]:
    for way in AXES[:2]:
        for measure in (features.line_main, features.line_mode, features.line_minor):
            yield colour(1.4, features.along, source, way, measure)
        yield number(1.5, features.along, source, way, features.line_variety)
        yield number(1.8, features.along, source, way, features.line_ink)
        ink = Term(features.along, source, way, features.line_ink)
        yield from (number(2, features.rank, ink, order) for order in (1, -1))
    yield from (colour(1.6, features.along, source, way, features.line_main) for way in AXES[2:])


def _positions(source: Term) -> Iterator[Map]:
    up, left, right, down = distances = [Term(features.edge_distance, source, way) for way in STRAIGHT]
    for distance in distances:
        yield Map(distance, 1.8, Kind.NUMBER)
        yield from (number(1.4 + 0.3 * n, features.remainder, distance, n) for n in (2, 3))
    for pair in ((up, down), (left, right), (up, left), (up, right)):
        yield number(1.8, features.balance, *pair)
    yield number(1.5, features.least, Term(features.least, up, down), Term(features.least, left, right))
    yield number(2, features.remainder, Term(features.total, up, left), 2)


def object_groups(problem: Problem, source: Term) -> list[Term]:
    cuts = (objects.pieces, objects.loose_pieces, objects.loose_clumps, objects.clumps, panels.panels)
    groups = usable(problem, [Term(cut, source) for cut in (*cuts, objects.gaps, objects.colour_groups)])
    more = [Term(objects.rooms, source), Term(objects.boxed, source, Term(objects.loose_clumps, source))]
    more.append(Term(objects.boxed, source, Term(objects.pieces, source)))
    return usable(problem, groups + more)


def _object_colours(source: Term, group: Term) -> Iterator[Map]:
    extra = 0.2 * group.size
    for measure in (measures.main_colour, measures.minor_colour):
        yield colour(1.2 + extra, relations.measured, source, group, measure)
    yield from (colour(1.4 + extra, relations.touching_colour, source, group, place) for place in (0, -1))
    if group.function in (objects.pieces, objects.loose_pieces):
        yield colour(1.8, relations.closest_colour, source, group)
        for kind in (measures.shape, measures.free_shape, measures.size, measures.hole_count):
            yield colour(1.8, relations.twin_colour, source, group, kind)


def _object_numbers(source: Term, group: Term) -> Iterator[Map]:
    extra = 0.2 * group.size
    for cost, measure in (
        *((1.0, measures.size), (1.4, measures.is_rectangle), (1.4, measures.hole_count)),
        *((1.6, measures.variety), (1.6, measures.ink), (1.6, measures.specks), (1.6, measures.is_mirrored)),
        *((1.8, measures.tallness), (1.8, measures.wideness), (1.8, measures.aspect)),
        *(
            (1.8, measures.size_parity),
            (2.0, measures.corner_count),
            (2.2, measures.symmetry),
            (2.2, measures.box_area),
        ),
    ):
        yield number(cost + extra, relations.measured, source, group, measure)
    for cost, measure in (
        *((1.0, measures.size), (1.6, measures.ink), (1.8, measures.specks), (1.8, measures.box_area)),
        *((2.0, measures.top_edge), (2.0, measures.left_edge)),
    ):
        yield from (
            number(cost + extra, relations.ranked, source, group, measure, order) for order in (1, -1)
        )
    for kind in (measures.shape, objects.picture):
        yield number(1.6 + extra, relations.twins, source, group, kind)
    yield number(1.4 + extra, relations.on_edge, source, group)
    yield number(2.0 + extra, relations.touching_count, source, group)


def _places_in_boxes(source: Term, group: Term) -> Iterator[Map]:
    if group.function in (objects.pieces, objects.loose_clumps, panels.panels, objects.gaps):
        up, left, right, down = insets = [Term(relations.inset, source, group, way) for way in STRAIGHT]
        yield from (Map(inset, 2.0, Kind.NUMBER) for inset in insets)
        yield from (number(2.2, features.balance, *pair) for pair in ((up, down), (left, right)))
        yield from (number(2.6, features.remainder, inset, 2) for inset in insets)


def colour_maps(problem: Problem, source: Term, colours: list[Term | int]) -> Iterator[Map]:
    """What each cell can tell about the cells of one colour."""
    groups = usable(
        problem, [Term(cut, source) for cut in (objects.loose_clumps, panels.panels, objects.pieces)]
    )
    groups = [group for group in groups if holds_changes(problem, source, group)]
    for part in problem.distinct(Term(basics.only_colour, source, v) for v in colours):
        extra = 0.3 * part.size
        yield from (layer(1.4 + extra, features.seen, part, way) for way in AROUND)
        yield from (layer(1.1 + extra, features.along, part, way, features.line_main) for way in AXES)
        yield number(1.4 + extra, features.enclosed, part)
        for ways in (AROUND, STRAIGHT):
            yield number(1.0 + extra, features.count_around, part, ways)
            yield number(1.6 + extra, features.distance, part, ways)
            yield number(2.2 + extra, features.remainder, Term(features.distance, part, ways), 2)
        for group in groups:
            near = Term(features.count_around, part, STRAIGHT) if group.function is objects.pieces else part
            yield layer(1.6 + extra, relations.spill, source, group, near)
        for group in groups[:2]:
            tally = Term(relations.tally, source, group, part)
            yield Map(tally, 1.8 + extra, Kind.NUMBER)
            yield number(2.0 + extra, features.rank, tally, -1)
        for group in groups[-1:]:
            model = Term(objects.highest, Term(objects.loose_pieces, part), measures.size)
            yield number(2.2 + extra, relations.same_as, source, group, measures.shape, model)
        for way in STRAIGHT:
            yield number(2.0 + extra, features.offset, part, way)
            yield number(2.4 + extra, features.remainder, Term(features.offset, part, way), 2)
        yield layer(2.0 + extra, features.flood, source, part)
        yield number(2.2 + extra, features.largest_rectangle, Term(painting.equals, source, part.args[1]), 1)
