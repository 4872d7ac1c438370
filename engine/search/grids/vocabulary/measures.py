"""What can be said of one object."""

from collections import Counter

from engine.search.grids.declarations import primitive
from engine.search.grids.sorts import AMOUNT, CRITERION, HUE, LIKENESS, ORDER, QUALITY
from engine.search.grids.vocabulary.basics import DIAGONAL, TURNS, Grid, flip_columns, flip_rows, tint
from engine.search.grids.vocabulary.objects import Object, box, gaps, picture, pieces


@primitive("number of coloured cells", AMOUNT(0.6), ORDER(0.6), CRITERION(0.2))
def ink(item: Object) -> int:
    """The number of cells that are not background."""
    return sum(1 for _, _, v in item if v)


@primitive("distance from the top|lowest|topmost", ORDER(1), CRITERION(0.6))
def top_edge(item: Object) -> int:
    """The first row."""
    return item[0][0]


@primitive("distance from the left|rightmost|leftmost", ORDER(1), CRITERION(0.6))
def left_edge(item: Object) -> int:
    """The first column."""
    return box(item)[1]


@primitive("lowest row", ORDER(1.1), CRITERION(0.65))
def bottom_edge(item: Object) -> int:
    """The last row."""
    return item[-1][0]


@primitive("rightmost column", ORDER(1.1), CRITERION(0.65))
def right_edge(item: Object) -> int:
    """The last column."""
    return box(item)[3]


@primitive("height|tallest|shortest", AMOUNT(0.8), ORDER(1.2), CRITERION(0.7))
def tallness(item: Object) -> int:
    """The number of rows."""
    return item[-1][0] - item[0][0] + 1


@primitive("width|widest|narrowest", AMOUNT(0.8), ORDER(1.2), CRITERION(0.7))
def wideness(item: Object) -> int:
    """The number of columns."""
    _, left, _, right = box(item)
    return right - left + 1


@primitive("box area", AMOUNT(1.2), ORDER(0.8), CRITERION(0.1))
def box_area(item: Object) -> int:
    """The area of the bounding box."""
    return tallness(item) * wideness(item)


@primitive("format (1 wide, 2 square, 3 tall)", AMOUNT(0.8))
def aspect(item: Object) -> int:
    """1 if it is wide, 2 if square, 3 if tall."""
    excess = tallness(item) - wideness(item)
    return 2 + (excess > 0) - (excess < 0)


@primitive("a rectangular shape", QUALITY(0.4), CRITERION(0.5))
def is_rectangle(item: Object) -> int:
    """1 if it fills its bounding box."""
    return int(len(item) == box_area(item))


@primitive("a square box", QUALITY(0.5), CRITERION(0.55))
def is_square(item: Object) -> int:
    """1 if it is as high as it is wide."""
    return int(tallness(item) == wideness(item))


@primitive("an odd size", QUALITY(0.8))
def size_parity(item: Object) -> int:
    """1 if the number of cells is odd."""
    return len(item) % 2


@primitive("main colour", HUE(0), remembered=True)
def main_colour(item: Object) -> int:
    """The commonest colour, background aside."""
    colours = [v for _, _, v in item if v]
    return max(dict.fromkeys(colours), key=colours.count, default=0)


@primitive("rarest colour", HUE(0), remembered=True)
def minor_colour(item: Object) -> int:
    """The rarest colour, background aside."""
    colours = [v for _, _, v in item if v]
    return min(reversed(dict.fromkeys(colours)), key=colours.count, default=0)


@primitive("set of colours", LIKENESS(0.12), remembered=True)
def colour_set(item: Object) -> tuple[int, ...]:
    """The colours, in order."""
    return tuple(sorted({v for _, _, v in item}))


@primitive("number of odd cells", AMOUNT(0.6), ORDER(0.8), CRITERION(0.3), remembered=True)
def specks(item: Object) -> int:
    """The number of cells that are not of the commonest colour."""
    return len(item) - max(Counter(v for _, _, v in item).values())


@primitive("number of parts", CRITERION(0.8), remembered=True)
def part_count(item: Object) -> int:
    """The number of areas of one colour."""
    return len(pieces(picture(item)))


@primitive("shape", LIKENESS(0.1), remembered=True)
def shape(item: Object) -> Grid:
    """The picture without its colours."""
    return tint(picture(item), 1)


@primitive("shape, however turned", LIKENESS(0.2), remembered=True)
def free_shape(item: Object) -> Grid:
    """The shape, however it is turned or mirrored."""
    outline = shape(item)
    return min(turn(outline) for turn in TURNS)


@primitive("number of symmetries", AMOUNT(1.2), CRITERION(0.4), remembered=True)
def symmetry(item: Object) -> int:
    """The number of turns and mirrors that leave the picture as it is."""
    patch = picture(item)
    return sum(turn(patch) == patch for turn in TURNS)


@primitive("mirror symmetry", QUALITY(0.6), CRITERION(0.4))
def is_mirrored(item: Object) -> int:
    """1 if the picture is its own mirror image, across or down."""
    patch = picture(item)
    return int(patch in (flip_columns(patch), flip_rows(patch)))


@primitive("number of holes", AMOUNT(0.4), CRITERION(0.4), LIKENESS(0.3), remembered=True)
def hole_count(item: Object) -> int:
    """The number of areas that it encloses."""
    if len(item) < 4:
        return 0
    patch = picture(item)
    h, w = len(patch), len(patch[0])
    return sum(all(0 < r < h - 1 and 0 < c < w - 1 for r, c, _ in gap) for gap in gaps(patch))


@primitive("number of inner corners", AMOUNT(1), remembered=True)
def corner_count(item: Object) -> int:
    """The number of corners that point inward."""
    places = {(r, c) for r, c, _ in item}
    return sum(
        (r + dr, c) in places and (r, c + dc) in places and (r + dr, c + dc) not in places
        for r, c in places
        for dr, dc in DIAGONAL
    )


@primitive("kind")
def anything(item: Object) -> int:
    """The same for every object."""
    return 0
