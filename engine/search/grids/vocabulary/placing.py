"""Objects laid out anew: side by side, fitted together, by a plan, or as a list of their colours."""

from collections.abc import Iterator
from graphlib import TopologicalSorter
from itertools import chain
from operator import sub

from engine.search.grids.declarations import primitive
from engine.search.grids.sorts import DIGEST, LISTING, OBJECTS
from engine.search.grids.vocabulary.basics import Grid, Way, cells_of, draw, palette, solid, transpose, window
from engine.search.grids.vocabulary.measures import ink, left_edge, main_colour, tallness, top_edge, wideness
from engine.search.grids.vocabulary.objects import Measure, Object, Objects, box, moved, picture
from engine.search.grids.vocabulary.panels import table_places
from engine.search.grids.vocabulary.resizing import frame_to, join


@primitive("{objects}, pushed together", DIGEST(1, OBJECTS))
def pack(objects: Objects) -> Grid:
    """The objects' pictures side by side, laid out as they were."""
    pictures = dict(zip(table_places(objects), map(picture, objects)))
    if len(pictures) < len(objects):
        raise ValueError("the objects are not laid out like a table")
    empty = solid(max(map(len, pictures.values())), max(len(patch[0]) for patch in pictures.values()))
    rows, columns = max(r for r, _ in pictures) + 1, max(c for _, c in pictures) + 1
    return join(
        [[draw(empty, cells_of(pictures.get((r, c), empty))) for c in range(columns)] for r in range(rows)]
    )


@primitive("{objects}, fitted together into a rectangle", LISTING(1, OBJECTS), work=4)
def jigsaw(objects: Objects) -> Grid:
    """The objects, moved but not turned, so that they fill the squarest rectangle that they can."""

    def fillings(free: set[Way], rest: Objects) -> Iterator[Object]:
        if not rest:
            yield ()
        for place, item in enumerate(rest):
            cells = moved(item, *map(sub, min(free), item[0]))
            if (taken := {(r, c) for r, c, _ in cells}) <= free:
                yield from (cells + more for more in fillings(free - taken, rest[:place] + rest[place + 1 :]))

    area = sum(map(len, objects)) if len(objects) <= 6 and min(map(len, objects)) > 1 else 0
    for rows in sorted((n for n in range(2, area // 2 + 1) if area % n == 0), key=lambda n: n + area // n):
        for cells in fillings({(r, c) for r in range(rows) for c in range(area // rows)}, objects):
            return picture(tuple(sorted(cells)))
    raise ValueError("the objects fill no rectangle")


@primitive(
    "{objects} in a {across:column|row}, in order of {measure}{align:|, centred|, flush at the far side}",
    LISTING(1, OBJECTS, (left_edge, top_edge, ink), (0, 1), range(3)),
    LISTING(1, OBJECTS, (wideness,), (0,), range(3)),
    LISTING(1, OBJECTS, (tallness,), (1,), range(3)),
)
def line_up(objects: Objects, measure: Measure, across: int, align: int = 0) -> Grid:
    """The pictures in a column or, if `across`, a row; flush left or top (0), centred (1) or opposite (2)."""
    pictures = [picture(item) for item in sorted(objects, key=measure)]
    rows = list(chain(*(map(transpose, pictures) if across else pictures)))
    longest = max(map(len, rows))
    column = tuple(
        ((0,) * ((longest - len(row)) * align // 2) + row + (0,) * longest)[:longest] for row in rows
    )
    return transpose(column) if across else column


@primitive("{plan}, with each cell replaced by the shape of its colour{gap:|, a cell apart}")
def spelled(plan: Grid, objects: Objects, gap: int) -> Grid:
    """A table of pictures, each the largest object of one colour that has the plan's colour there."""
    pictures = {main_colour(item): picture(item) for item in sorted(objects, key=len)}
    used = [pictures[v] for v in palette(plan)]
    h, w = max(map(len, used)) + gap, max(len(patch[0]) for patch in used) + gap
    table = join([[frame_to(pictures.get(v, ((0,),)), h, w, (-1, -1)) for v in row] for row in plan])
    return window(table, 0, 0, len(table) - 1 - gap, len(table[0]) - 1 - gap)


@primitive("the colours of {objects}, from the top of their pile down", LISTING(1, OBJECTS), work=2)
def pile_order(objects: Objects) -> Grid:
    """One cell for each object that lies in another's box or has another in its own, uppermost first."""
    above = {
        item: [
            each
            for each in objects
            if each != item and any(top <= r <= bottom and left <= c <= right for r, c, _ in each)
        ]
        for item, (top, left, bottom, right) in zip(objects, map(box, objects))
    }
    order = TopologicalSorter({item: others for item, others in above.items() if others}).static_order()
    return tuple((main_colour(item),) for item in order)


@primitive("the colours of {objects}, in order of {measure}", LISTING(1, OBJECTS, (left_edge, top_edge, ink)))
def list_colours(objects: Objects, measure: Measure) -> Grid:
    """One cell for each object's main colour, in the order of a measure."""
    return tuple((palette(picture(item))[0],) for item in sorted(objects, key=measure))
