"""Finding the mirrors, turns and repeats of a picture, and using them to fill in what is missing."""

from collections import Counter
from collections.abc import Iterator
from itertools import chain, pairwise

from engine.search.grids.declarations import Kind, primitive
from engine.search.grids.sorts import FINISH, LAYER, OPEN, PART, PICTURE, PORTION, SCENE, SPARSE, SPRITES
from engine.search.grids.vocabulary.basics import Cell, Grid, cells_of, content_box, draw, freeze, placed
from engine.search.grids.vocabulary.objects import Objects, in_boxes
from engine.search.grids.vocabulary.objects_chosen import show

SYMMETRY_PHRASE = (
    "{kind:top to bottom|left to right|both ways|under a half turn|under quarter turns"
    "|in the falling diagonal|in the rising diagonal}"
)
SYMMETRIES = dict.fromkeys(range(5), 0.0) | {5: 0.4, 6: 0.4}

ONE_BIT = tuple(format(1 << v, "010b") for v in range(10))

Motion = tuple[int, int, int, int, int, int]  # (r, c) goes to (a r + b c + down, d r + e c + across)


def mirrors(rows: int, columns: int) -> Iterator[Motion]:
    """Every mirror along a row, a column or a diagonal."""
    for k in range(2 * rows):
        yield -1, 0, k, 0, 1, 0
    for k in range(2 * columns):
        yield 1, 0, 0, 0, -1, k
    for k in range(-columns, rows):
        yield 0, 1, k, 1, 0, -k
    for k in range(rows + columns):
        yield 0, -1, k, -1, 0, k


def rotations(rows: int, columns: int) -> Iterator[Motion]:
    """Half and quarter turns about the points in the middle part of the grid."""
    for r in range(rows // 2, 3 * rows // 2):
        for c in range(columns // 2, 3 * columns // 2):
            yield -1, 0, r, 0, -1, c
            if (r + c) % 2 == 0:
                yield 0, 1, (r - c) // 2, -1, 0, (r + c) // 2
                yield 0, -1, (r + c) // 2, 1, 0, (c - r) // 2


def repeats(rows: int, columns: int) -> Iterator[Motion]:
    """Shifts along a row or a column, and short ones in any direction."""
    for r in range(1 - rows, rows):
        for c in range(1 - columns, columns):
            if (r or c) and (r * c == 0 or abs(r) + abs(c) <= 12):
                yield 1, 0, r, 0, 1, c


def symmetries(grid: Grid, hole: int) -> list[Motion]:
    """The motions that nothing outside the holes contradicts, the best supported first."""
    h, w = len(grid), len(grid[0])
    counts = Counter(chain(*grid))
    known = [cell for cell in placed(grid, 0, 0) if cell[2] != hole]
    # Rare colours first, scattered over the grid: most motions then fail within a few cells.
    known.sort(key=lambda cell: (counts[cell[2]], (cell[0] * 7 + cell[1] * 11) % 13))
    rarity = {v: len(known) - count + 1 for v, count in counts.items()}
    found, known = [], known[:900]
    for motion in chain(mirrors(h, w), rotations(h, w), repeats(h, w)):
        a, b, down, d, e, across = motion
        support = 0
        for r, c, v in known:
            y, x = a * r + b * c + down, d * r + e * c + across
            if 0 <= y < h and 0 <= x < w and grid[y][x] != hole:
                if grid[y][x] != v:
                    break
                support += rarity[v] if (y, x) != (r, c) else 0
        else:
            found.append((support, motion))
    found.sort(key=lambda pair: -pair[0])
    return [motion for support, motion in found if support and 6 * support >= found[0][0]]


@primitive("{grid}, with what {hole} hides restored from its symmetries")
def restore(grid: Grid, hole: int) -> Grid:
    """Fill the cells of one colour from their images under the picture's symmetries."""
    missing = [(r, c) for r, c, v in placed(grid, 0, 0) if v == hole]
    known = {(r, c): v for r, c, v in placed(grid, 0, 0) if v != hole}
    motions = symmetries(grid, hole) if missing else []
    for _ in range(len(grid) + len(grid[0])):
        before = len(known)
        for a, b, down, d, e, across in motions:
            for r, c in missing:
                if (image := (a * r + b * c + down, d * r + e * c + across)) in known:
                    known[r, c] = known[image]
            missing = [place for place in missing if place not in known]
        if len(known) == before:
            break
    return draw(grid, [(r, c, v) for (r, c), v in known.items()])


@primitive("{grid}, with the rest of {hole} filled from the most similar place")
def patch_up(grid: Grid, hole: int) -> Grid:
    """Fill the cells of one colour from the place whose surroundings, turned or not, are most alike."""
    known = {(r, c): v for r, c, v in placed(grid, 0, 0) if v != hole}
    missing = [(r, c) for r, c, v in placed(grid, 0, 0) if v == hole]
    near = [(r, c) for r in range(-2, 3) for c in range(-2, 3)]
    rim = sorted({(r + dr, c + dc) for r, c in missing for dr, dc in near} & known.keys())[:60]
    if not rim:
        return grid
    turns = [(a, 0, 0, e) for a in (1, -1) for e in (1, -1)] + [
        (0, b, d, 0) for b in (1, -1) for d in (1, -1)
    ]
    fewest, filling = len(rim) // 2, []
    for a, b, d, e in turns:
        top, left = missing[0]
        offsets = [(a * (r - top) + b * (c - left), d * (r - top) + e * (c - left)) for r, c in missing + rim]
        for y, x in known:
            wrong = 0
            for place, (dr, dc) in zip(rim, offsets[len(missing) :]):
                wrong += known.get((y + dr, x + dc)) != known[place]
                if wrong >= fewest:
                    break
            else:
                colours = [known.get((y + dr, x + dc), -1) for dr, dc in offsets[: len(missing)]]
                if -1 not in colours:
                    fewest, filling = wrong, [(r, c, v) for (r, c), v in zip(missing, colours)]
    return draw(grid, filling)


@primitive("the colour of the solid patch", kind=Kind.COLOUR)
def patch_colour(grid: Grid) -> int:
    """The colour that most nearly fills a large rectangle and appears nowhere else."""
    scores = {}
    for colour in dict.fromkeys(chain(*grid)):
        mask = freeze([int(v == colour) for v in row] for row in grid)
        squares = sum(sum(map(min, zip(a, a[1:], b, b[1:]))) for a, b in pairwise(mask))
        scores[colour] = squares / (sum(map(sum, mask)) + 4)
    return max(scores, key=lambda colour: scores[colour])


@primitive("the part of {grid} where {other} has {colour}")
def cut_where(grid: Grid, other: Grid, colour: int) -> Grid:
    """The part of the grid where `other` has a colour."""
    top, left, bottom, right = content_box(freeze([int(v == colour) for v in row] for row in other))
    return tuple(row[left : right + 1] for row in grid[top : bottom + 1])


def best_period(grid: Grid) -> int:
    """The shortest repeat, in rows, that holds nearly as well as any; the height if none holds well."""
    # Ten bits for each cell, one of them set, so that one AND compares all the cells.
    bits, row = int("".join([ONE_BIT[v % 10] for v in chain(*grid)]), 2), 10 * len(grid[0])
    shares = {
        period: 10 * (bits & bits >> period * row).bit_count() / (row * (len(grid) - period))
        for period in range(1, 2 * len(grid) // 3 + 1)
    }
    best = max(shares.values(), default=0)
    return min(p for p in shares if 1 - shares[p] <= 1.35 * (1 - best)) if best > 0.6 else len(grid)


@primitive("{grid}, with the flaws in its repeats mended", LAYER(1.5, SCENE), FINISH(1, PICTURE), work=12)
def smooth_repeats(grid: Grid) -> Grid:
    """Give each cell the colour that most of its repeats have."""
    down, across = best_period(grid), best_period(tuple(zip(*grid)))
    if (down, across) == (len(grid), len(grid[0])):
        return grid
    votes = [
        [
            Counter(v for row in grid[r::down] for v in row[c::across]).most_common(1)[0][0]
            for c in range(across)
        ]
        for r in range(down)
    ]
    return freeze([votes[r % down][c % across] for c in range(len(grid[0]))] for r in range(len(grid)))


def images(cells: list[Cell], kind: int, r2: int, c2: int) -> list[Cell]:
    """Cells under a symmetry about the point (r2 / 2, c2 / 2).

    The kinds are 0 top to bottom, 1 left to right, 2 both, 3 a half turn, 4 quarter turns, 5 the falling
    diagonal and 6 the rising one.
    """
    if kind > 4:
        k = 1 if kind == 5 else -1
        return [((r2 - k * c2) // 2 + k * c, (c2 - k * r2) // 2 + k * r, v) for r, c, v in cells]
    down = [(r2 - r, c, v) for r, c, v in cells] if kind in (0, 2) else []
    across = [(r, c2 - c, v) for r, c, v in cells] if kind in (1, 2) else []
    opposite = [(r2 - r, c2 - c, v) for r, c, v in cells] if kind > 1 else []
    if kind == 4:
        down = [((r2 - c2) // 2 + c, (r2 + c2) // 2 - r, v) for r, c, v in cells]
        across = [(r2 - r, c2 - c, v) for r, c, v in down]
    return down + across + opposite


@primitive("{grid}, made symmetric " + SYMMETRY_PHRASE, LAYER(1.6, SPARSE, SYMMETRIES), work=12)
def complete_symmetry(grid: Grid, kind: int) -> Grid:
    """Add what is missing from a nearly symmetric figure, about the centre that suits it best."""
    cells = cells_of(grid)
    top, left, bottom, right = content_box(grid)
    rows = range(max(2 * top, top + bottom - 5), min(2 * bottom, top + bottom + 5) + 1)
    columns = range(max(2 * left, left + right - 5), min(2 * right, left + right + 5) + 1)
    centres = [(r, c) for r in (rows if kind != 1 else [0]) for c in (columns if kind else [0])]
    present, sample = set(cells), cells[:: len(cells) // 30 + 1]
    r2, c2 = max(
        (centre for centre in centres if kind < 4 or sum(centre) % 2 == 0),
        key=lambda centre: len(present.intersection(images(sample, kind, *centre))),
    )
    return draw(grid, images(cells, kind, r2, c2) + cells)


@primitive("{objects}, each made symmetric " + SYMMETRY_PHRASE, LAYER(2, SCENE, SPRITES, (2, 4)), work=16)
def complete_each(grid: Grid, objects: Objects, kind: int) -> Grid:
    """The objects alone, each with what is missing from its symmetry."""
    return in_boxes(show(grid, objects), objects, 2, lambda patch: complete_symmetry(patch, kind))


@primitive(
    "{grid} and its image " + SYMMETRY_PHRASE + " about the middle of {pivot}",
    LAYER(1.6, OPEN, PORTION, SYMMETRIES),
)
def reflect_about(grid: Grid, pivot: Grid, kind: int) -> Grid:
    """Add the images of everything under a symmetry about the centre of `pivot`'s content."""
    top, left, bottom, right = content_box(pivot)
    cells = cells_of(grid)
    return draw(grid, images(cells, kind, top + bottom, left + right) + cells)


@primitive("the repeats of {grid}, carried on", LAYER(1.6, PART), work=3)
def continue_repeats(grid: Grid) -> Grid:
    """Carry a repeating figure on in both directions, by the shift that maps most of it onto itself."""
    cells = cells_of(grid)
    top, left, bottom, right = content_box(grid)
    best, way = 0, (0, 0)
    for dr in range(min(bottom - top, 10) + 1):
        for dc in range(-min(right - left, 10) if dr else 1, min(right - left, 10) + 1):
            support = 0
            for r, c, v in cells:
                if r + dr <= bottom and left <= c + dc <= right:
                    if grid[r + dr][c + dc] != v:
                        break
                    support += 1
                if r - dr >= top and left <= c - dc <= right and grid[r - dr][c - dc] != v:
                    break
            else:
                best, way = max((best, way), (support, (dr, dc)))
    reach = max(len(grid), len(grid[0])) // max(1, way[0], abs(way[1])) if best else 0
    return draw(
        grid, [(r + k * way[0], c + k * way[1], v) for k in range(-reach, reach + 1) for r, c, v in cells]
    )
