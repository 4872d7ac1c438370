"""Grids that are divided into panels, by lines or evenly."""

from collections import Counter
from collections.abc import Callable
from itertools import chain, groupby

from engine.search.grids.declarations import Kind, primitive
from engine.search.grids.sorts import (
    BOXES,
    COLOUR,
    CONTAINERS,
    DIGEST,
    GROUP,
    LAYER,
    LISTING,
    OBJECTS,
    PANELS,
    PATCH,
    SCENE,
    SUBJECTS,
    TABLE,
)
from engine.search.grids.vocabulary.basics import (
    DIAGONAL,
    Cell,
    Grid,
    Way,
    cells_of,
    commonest_colour,
    draw,
    freeze,
    overlay,
    placed,
    solid,
    transpose,
    window,
)
from engine.search.grids.vocabulary.measures import main_colour, minor_colour
from engine.search.grids.vocabulary.objects import Objects, box, colour_groups, moved, picture
from engine.search.grids.vocabulary.resizing import frame_to


def spans(grid: Grid, colour: int) -> list[tuple[int, int]]:
    """The first and last row of each band between rows of one colour."""
    runs = groupby(range(len(grid)), lambda r: grid[r].count(colour) == len(grid[r]))
    bands = [list(rows) for is_line, rows in runs if not is_line]
    return [(band[0], band[-1]) for band in bands]


@primitive(
    "the panels between lines in {colour}{grid:? in }", PANELS(0.05, SCENE, (0,)), PANELS(0, SCENE, COLOUR)
)
def panels_between(grid: Grid, colour: int) -> Objects:
    """The rectangles between whole rows and columns of one colour."""
    columns = spans(transpose(grid), colour)
    return tuple(
        tuple(placed(window(grid, top, left, bottom, right), top, left))
        for top, bottom in spans(grid, colour)
        for left, right in columns
    )


@primitive("the colour of the dividing lines", kind=Kind.COLOUR)
def line_colour(grid: Grid) -> int:
    """The colour of the lines that divide the grid; the background if there are none."""
    columns = transpose(grid)
    colours = dict.fromkeys(line[0] for line in grid + columns if line[0] and len(set(line)) == 1)
    counts = {v: len(spans(grid, v)) * len(spans(columns, v)) for v in colours}
    return max((v for v in colours if counts[v] > 1), key=lambda v: counts[v], default=0)


@primitive(
    "the panels{grid:? of }",
    GROUP(0.2, SCENE),
    BOXES(0, SCENE),
    PANELS(0, SCENE),
    CONTAINERS(0, SCENE),
    SUBJECTS(0.3, SCENE),
)
def panels(grid: Grid) -> Objects:
    """The rectangles between dividing lines."""
    return panels_between(grid, line_colour(grid))


@primitive("the tiles of {rows} by {columns}{grid:? in }")
def tiles(grid: Grid, rows: int, columns: int) -> Objects:
    """The grid cut into tiles of this size, with or without a line between them."""
    h, w = len(grid), len(grid[0])
    down = next(g for g in (0, 1, 2) if (h + g) % (rows + g) == 0)
    across = next(g for g in (0, 1, 2) if (w + g) % (columns + g) == 0)
    return tuple(
        tuple(placed(window(grid, r, c, r + rows - 1, c + columns - 1), r, c))
        for r in range(0, h, rows + down)
        for c in range(0, w, columns + across)
    )


@primitive("the squares that make up {grid}", PANELS(0, SCENE))
def squares(grid: Grid) -> Objects:
    """A long grid cut into squares."""
    side = min(len(grid), len(grid[0]))
    return tiles(grid, side, side)


@primitive("the {index:first|second|third|fourth|fifth|sixth|last} of {objects}", PATCH(0.2, PANELS, (0, -1)))
def nth(objects: Objects, index: int) -> Grid:
    """The picture of one object, counted in the order of reading."""
    return picture(objects[index])


@primitive("{objects}, laid on each other", DIGEST(1, OBJECTS), PATCH(0, PANELS))
def stack(objects: Objects) -> Grid:
    """The objects' pictures on top of each other, the first on top."""
    pictures = list(map(picture, objects))
    empty = solid(max(map(len, pictures)), max(len(patch[0]) for patch in pictures))
    return overlay(*[draw(empty, cells_of(patch)) for patch in pictures])


@primitive(
    "{objects}, laid on each other at the {side:side}",
    DIGEST(1, OBJECTS, ((0, 0),)),
    LISTING(1, OBJECTS, DIAGONAL),
)
def stack_centred(objects: Objects, side: Way = (0, 0)) -> Grid:
    """The objects' pictures with their centres, or one corner, together, the smallest on top."""
    pictures = sorted(map(picture, objects), key=lambda patch: -len(patch) * len(patch[0]))
    h, w = max(map(len, pictures)), max(len(patch[0]) for patch in pictures)
    return overlay(*[frame_to(patch, h, w, side) for patch in reversed(pictures)])


@primitive("{objects}, pinned together where they have {colour}", LISTING(1, OBJECTS, COLOUR))
def pinned(objects: Objects, colour: int) -> Grid:
    """The objects that have a colour, laid on each other so that its first cells meet."""
    pins = [[(-r, -c) for r, c, v in item if v == colour] for item in objects]
    cells = [cell for item, pin in zip(objects, pins) if pin for cell in moved(item, *pin[0])]
    return picture(tuple(sorted(cells)))


@primitive("{objects}, joined where their marks match", LISTING(1, OBJECTS), work=4)
def joined_up(objects: Objects) -> Grid:
    """From the largest on, each object is laid where most of its lesser colours meet their like."""
    first, *rest = sorted(objects, key=len, reverse=True)
    laid = {(r, c): v for r, c, v in first}
    while rest:
        votes = Counter(
            (place, y - r, x - c)
            for place, item in enumerate(rest)
            for r, c, v in item
            if v != main_colour(item)
            for (y, x), colour in laid.items()
            if colour == v
        )
        (place, down, across), _ = votes.most_common(1)[0]
        laid |= {(r, c): v for r, c, v in moved(rest.pop(place), down, across)}
    return picture(tuple((r, c, v) for (r, c), v in sorted(laid.items())))


def piled(objects: Objects) -> list[list[tuple[int, ...]]]:
    """For each place, the colours that some pictures of one size have there."""
    return [list(zip(*rows, strict=True)) for rows in zip(*map(picture, objects), strict=True)]


@primitive("the cells that only one of {objects} has", DIGEST(1, OBJECTS))
def exclusive(objects: Objects) -> Grid:
    """The places that are coloured in just one of some pictures of one size."""
    return freeze(
        [max(place) * (place.count(0) == len(place) - 1) for place in row] for row in piled(objects)
    )


@primitive(
    "the cells of the {index:first|last} of {objects} that the others have too",
    DIGEST(1, OBJECTS, (0, -1)),
    PATCH(0.3, PANELS, (0,)),
)
def common(objects: Objects, index: int) -> Grid:
    """One of some pictures of one size, where all of them are coloured."""
    return freeze([place[index] * all(place) for place in row] for row in piled(objects))


@primitive(
    "the cells in which the {index:first|last} of {objects} is unlike another", DIGEST(1, OBJECTS, (0, -1))
)
def differing(objects: Objects, index: int) -> Grid:
    """One of some pictures of one size, without the cells on which they all agree."""
    return freeze([place[index] * (len(set(place)) > 1) for place in row] for row in piled(objects))


@primitive("what most of {objects} agree on", DIGEST(1, OBJECTS), PATCH(0.1, PANELS), work=4)
def consensus(objects: Objects) -> Grid:
    """The colour that most pictures of the usual size have in each place."""
    pictures = list(map(picture, objects))
    usual = Counter((len(patch), len(patch[0])) for patch in pictures).most_common(1)[0][0]
    alike = [patch for patch in pictures if (len(patch), len(patch[0])) == usual]
    if len(alike) < 3:
        raise ValueError("too few objects are of one size")
    return freeze([Counter(place).most_common(1)[0][0] for place in zip(*rows)] for rows in zip(*alike))


@primitive("the picture that comes next after {objects}", LISTING(1, OBJECTS), PATCH(0.3, PANELS))
def next_picture(objects: Objects) -> Grid:
    """The last picture that shows something, with each colour moved on as it moved from the one before."""
    *_, before, last = [patch for patch in map(picture, objects) if len(set(chain(*patch))) > 1]
    ground = commonest_colour(last)
    cells: list[Cell] = []
    were = {item[0][2]: box(item) for item in colour_groups(before)}
    for item in sorted(colour_groups(last), key=len, reverse=True):
        (top, left, _, _), was = box(item), were[item[0][2]]
        cells += moved(item, top - was[0], left - was[1]) if item[0][2] != ground else ()
    return draw(solid(len(last), len(last[0]), ground), cells)


@primitive("{patch}, copied into each of {objects}", LAYER(1.5, SCENE, PANELS, PATCH), work=2)
def in_each(grid: Grid, objects: Objects, patch: Grid) -> Grid:
    """Put a patch at the top left corner of every object, in the place of its cells."""
    cells = []
    for item in objects:
        top, left, _, _ = box(item)
        cells += [(r, c, patch[(r - top) % len(patch)][(c - left) % len(patch[0])]) for r, c, _ in item]
    return draw(grid, cells)


def bands_of(extents: list[tuple[int, int]]) -> list[int]:
    """For each (first, last) pair, the number of the band of overlapping pairs that it is in."""
    numbers, number, end = {}, -1, -1
    for first, last in sorted(extents):
        number += first > end
        end = max(end, last)
        numbers[first, last] = number
    return [numbers[extent] for extent in extents]


def table_places(objects: Objects) -> list[tuple[int, int]]:
    """Each object's row and column, when they are laid out like a table."""
    boxes = list(map(box, objects))
    return list(zip(bands_of([(b[0], b[2]) for b in boxes]), bands_of([(b[1], b[3]) for b in boxes])))


@primitive("commonest colour", kind=Kind.COLOUR)
def ground_colour(item: tuple[tuple[int, int, int], ...]) -> int:
    """An object's commonest colour, which may be the background."""
    return commonest_colour((tuple(v for _, _, v in item),))


@primitive(
    "a cell for each of {objects}, holding its {measure}",
    DIGEST(1, OBJECTS, (main_colour, ground_colour, minor_colour)),
    TABLE(0, PANELS, (main_colour,)),
    like="measure",
)
def summary(objects: Objects, measure: Callable[..., int]) -> Grid:
    """One cell for each object of a table, holding its measure."""
    places = table_places(objects)
    empty = solid(max(r for r, _ in places) + 1, max(c for _, c in places) + 1)
    return draw(empty, [(r, c, min(99, measure(item))) for (r, c), item in zip(places, objects)])


@primitive("{objects}, each filled from its cell of {table}", LAYER(1.7, SCENE, PANELS, PATCH), work=2)
def spread(grid: Grid, objects: Objects, table: Grid) -> Grid:
    """Fill each object of a table with the colour of its cell in `table`."""
    places = table_places(objects)
    return draw(grid, [(r, c, table[i][j]) for (i, j), item in zip(places, objects) for r, c, _ in item])
