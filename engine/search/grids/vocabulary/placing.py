"""Objects laid out anew: side by side, fitted together, by a plan, or as a list of their colours."""

from collections.abc import Iterator
from graphlib import TopologicalSorter
from itertools import chain
from operator import sub

from engine.search.grids.declarations import primitive
from engine.search.grids.sorts import FEW, MODEL, SCENE, STEP
from engine.search.grids.vocabulary.basics import Grid, Way, palette, transpose, window
from engine.search.grids.vocabulary.measures import ink, left_edge, main_colour, tallness, top_edge, wideness
from engine.search.grids.vocabulary.objects import Measure, Object, Objects, box, loose_pieces, moved, picture
from engine.search.grids.vocabulary.objects_chosen import erase
from engine.search.grids.vocabulary.resizing import frame_to, join

ALIGNMENTS = {0: 0, 1: 0.5, 2: 0.4}


@primitive("{objects}, fitted together into a rectangle", STEP(1.2, FEW), work=8)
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
    STEP(1.3, FEW, {left_edge: 0, top_edge: 0, ink: 0.3}, (0, 1), ALIGNMENTS),
    STEP(1.6, FEW, (wideness,), (0,), ALIGNMENTS),
    STEP(1.6, FEW, (tallness,), (1,), ALIGNMENTS),
    work=2,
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


@primitive("the colours of {objects}, from the top of their pile down", STEP(1.2, FEW), work=2)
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


@primitive("the colours of {objects}, in order of {measure}", STEP(1.2, FEW, (left_edge, top_edge, ink)))
def list_colours(objects: Objects, measure: Measure) -> Grid:
    """One cell for each object's main colour, in the order of a measure."""
    return tuple((palette(picture(item))[0],) for item in sorted(objects, key=measure))


@primitive(
    "{plan}, with each cell replaced by the shape of its colour{gap:|, a cell apart}",
    STEP(2.2, SCENE, MODEL, (0, 1)),
    work=3,
)
def spelled(grid: Grid, plan: Objects, gap: int) -> Grid:
    """A table of pictures, each the largest other shape that has the plan's colour there."""
    shapes, cells = sorted(loose_pieces(erase(grid, plan)), key=len), picture(plan[0])
    pictures = {main_colour(item): picture(item) for item in shapes}
    used = [pictures[v] for v in palette(cells)]
    h, w = max(map(len, used)) + gap, max(len(patch[0]) for patch in used) + gap
    if max(h * len(cells), w * len(cells[0])) > 60:
        raise ValueError("the table is too large")
    table = join([[frame_to(pictures.get(v, ((0,),)), h, w, (-1, -1)) for v in row] for row in cells])
    return window(table, 0, 0, len(table) - 1 - gap, len(table[0]) - 1 - gap)
