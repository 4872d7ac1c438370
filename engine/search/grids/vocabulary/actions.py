"""What may be done to each object. An action pairs every object with its image, the cells that it becomes."""

from engine.search.grids.declarations import Kind, primitive
from engine.search.grids.sorts import (
    ACTION,
    AIMS,
    COUNT,
    EDIT,
    MODEL,
    ORDER,
    OTHERS,
    PAIRS,
    PICKED,
    SCENE,
    SUBJECTS,
)
from engine.search.grids.vocabulary.aiming import Aims, Pairs, offset_between
from engine.search.grids.vocabulary.basics import (
    AXES,
    DIAGONAL,
    STRAIGHT,
    TURNS,
    Cell,
    Grid,
    Step,
    Way,
    cells_of,
    draw,
    draw_alone,
    placed,
    sign,
)
from engine.search.grids.vocabulary.drawing import centre, ray
from engine.search.grids.vocabulary.measures import main_colour, shape, specks, tallness, wideness
from engine.search.grids.vocabulary.motion import free_steps
from engine.search.grids.vocabulary.objects import (
    Box,
    Measure,
    Object,
    Objects,
    box,
    moved,
    picture,
    size,
    variety,
)
from engine.search.grids.vocabulary.resizing import pinch_to, scale_to, tile_to

SPOTS = {(0, 0): 0} | dict.fromkeys(DIAGONAL, 0.4)


@primitive("{grid} after {action}", kind=Kind.LAYER)
def after(grid: Grid, action: Pairs) -> Grid:
    """The grid with each object replaced by its image."""
    erased = [(r, c, 0) for item, _ in action for r, c, _ in item]
    return draw(grid, erased + [cell for _, image in action for cell in image])


@primitive("what comes of {action}", kind=Kind.LAYER)
def outcome(grid: Grid, action: Pairs) -> Grid:
    """The images alone."""
    return draw_alone(grid, [cell for _, image in action for cell in image])


@primitive("{action}, if it {mask:holds}")
def only_where(action: Pairs, mask: Grid, wholly: int) -> Pairs:
    """The action on those objects that lie partly, or wholly, in a mask."""
    return tuple(pair for pair in action if (any, all)[wholly](mask[r][c] for r, c, _ in pair[0]))


@primitive("keeping each of {objects}")
def picked(objects: Objects) -> Pairs:
    """Each object as it is."""
    return tuple(zip(objects, objects))


@primitive("moving {aims} by {steps}", ACTION(1.3, AIMS, {1: 0, 2: 0.3, 3: 0.6}), ACTION(2, AIMS, COUNT))
def shifted(aims: Aims, steps: int) -> Pairs:
    """So many steps."""
    return tuple((item, moved(item, steps * r, steps * c)) for item, (r, c) in aims)


@primitive("moving {aims} by its {measure}", ACTION(2.1, AIMS, (size, specks)))
def shifted_by(aims: Aims, measure: Measure) -> Pairs:
    """As many steps as each object measures."""
    return tuple((item, moved(item, measure(item) * r, measure(item) * c)) for item, (r, c) in aims)


@primitive("stretching {aims} by its {measure}", ACTION(2.1, AIMS, (size, specks, variety)), work=2)
def stretched_by(aims: Aims, measure: Measure) -> Pairs:
    """The track that each object would leave in as many steps as it measures."""
    action = []
    for item, (dr, dc) in aims:
        steps = range(min(measure(item), 30), -1, -1)
        track = {(r + k * dr, c + k * dc): v for k in steps for r, c, v in item}
        action.append((item, tuple((r, c, v) for (r, c), v in track.items())))
    return tuple(action)


def stride(item: Object, way: Way, gap: int) -> Way:
    """The move that takes an object just clear of itself, plus a gap."""
    return way[0] * (tallness(item) + gap), way[1] * (wideness(item) + gap)


@primitive("moving {aims} by its own length{gap:| and one more}", ACTION(1.7, AIMS, {0: 0, 1: 0.2}))
def stepped(aims: Aims, gap: int) -> Pairs:
    """Each object just clear of where it was."""
    return tuple((item, moved(item, *stride(item, way, gap))) for item, way in aims)


@primitive("repeating {aims}{gap:|, a cell apart}", ACTION(1.7, SCENE, AIMS, {0: 0, 1: 0.2}), work=2)
def repeated(grid: Grid, aims: Aims, gap: int) -> Pairs:
    """Copies of each object, one after another to the edge."""
    action = []
    for item, way in aims:
        down, across = stride(item, way, gap)
        copies = range(room(grid, item, way) // max(abs(down), abs(across)) + 2)
        action.append((item, tuple(cell for k in copies for cell in moved(item, k * down, k * across))))
    return tuple(action)


def room(grid: Grid, item: Object, way: Way) -> int:
    """How far an object can move before it meets the edge."""
    top, left, bottom, right = box(item)
    rooms = (top, len(grid) - 1 - bottom)[way[0] > 0], (left, len(grid[0]) - 1 - right)[way[1] > 0]
    return min(steps for steps, step in zip(rooms, way) if step)


@primitive("moving {aims} to the edge", ACTION(1.4, SCENE, AIMS))
def sent(grid: Grid, aims: Aims) -> Pairs:
    """To the edge of the grid, over whatever is in the way."""
    return tuple(shifted((aim,), room(grid, *aim))[0] for aim in aims)


@primitive("sliding {aims} until it is stopped", ACTION(1.3, SCENE, AIMS), work=2)
def slid(grid: Grid, aims: Aims) -> Pairs:
    """Each object as far as it can go while the others stay."""
    return tuple(shifted((aim,), free_steps(grid, *aim))[0] for aim in aims)


@primitive(
    "stretching {aims} {stops:to the edge|until it is stopped}", ACTION(1.4, SCENE, AIMS, (1, 0)), work=3
)
def stretched(grid: Grid, aims: Aims, stops: int) -> Pairs:
    """The track that each object would leave."""
    action = []
    for item, (dr, dc) in aims:
        steps = free_steps(grid, item, (dr, dc)) if stops else None
        places = {(r, c) for r, c, _ in item}
        front = [(r, c, v) for r, c, v in item if (r + dr, c + dc) not in places]
        action.append(
            (item, (*[cell for start in front for cell in ray(grid, start, (dr, dc))[:steps]], *item))
        )
    return tuple(action)


@primitive("drawing a line from the tip of {aims}", ACTION(1.6, SCENE, AIMS))
def beamed(grid: Grid, aims: Aims) -> Pairs:
    """A line from the middle of each object's foremost cells to the edge."""
    action = []
    for item, (dr, dc) in aims:
        lead = max(r * dr + c * dc for r, c, _ in item)
        front = [(r, c, v) for r, c, v in item if r * dr + c * dc == lead]
        action.append((item, (*ray(grid, front[len(front) // 2], (dr, dc)), *item)))
    return tuple(action)


@primitive("moving {pairs:first} until it touches {pairs:second}", ACTION(1.4, PAIRS))
def brought(pairs: Pairs) -> Pairs:
    """Each object up to its partner, over whatever is in the way."""
    moves = [offset_between(box(item), box(other)) for item, other in pairs]
    return tuple((item, moved(item, r - sign(r), c - sign(c))) for (item, _), (r, c) in zip(pairs, moves))


def reflected(item: Object, way: Way, rows: int, columns: int) -> Object:
    """An object mirrored about row `rows` / 2 and column `columns` / 2, on the axes that `way` has."""
    return tuple([(rows - r if way[0] else r, columns - c if way[1] else c, v) for r, c, v in item])


@primitive("flipping {aims}{far:|, over what stops it}", ACTION(1.6, SCENE, AIMS, {0: 0, 1: 0.2}))
def flipped(grid: Grid, aims: Aims, far: int) -> Pairs:
    """Each object's image in one side or corner of its bounding box or, if `far`, in what lies that way."""
    action = []
    for item, (r, c) in aims:
        (top, left, bottom, right), gap = box(item), 2 * free_steps(grid, item, (r, c)) + 2 if far else 1
        rows, columns = 2 * (top, bottom)[r > 0] + r * gap, 2 * (left, right)[c > 0] + c * gap
        action.append((item, reflected(item, (r, c), rows, columns)))
    return tuple(action)


@primitive("mirroring {pairs:first} in {pairs:second}", ACTION(1.3, PAIRS))
def mirrored(pairs: Pairs) -> Pairs:
    """Each object's image on the other side of its partner."""
    action = []
    for item, other in pairs:
        top, left, bottom, right = there = box(other)
        action.append((item, reflected(item, offset_between(box(item), there), top + bottom, left + right)))
    return tuple(action)


def offset_onto(here: Box, there: Box, side: Way) -> Way:
    """The move that makes two boxes share a corner, the middle of a side, or (0, 0) their centre."""
    down, across = (
        ((there[k] - here[k]) * (1 - side[k]) + (there[k + 2] - here[k + 2]) * (1 + side[k])) // 2
        for k in (0, 1)
    )
    return down, across


@primitive("moving {pairs:first} onto the {side:side} of {pairs:second}", ACTION(1.3, PAIRS, SPOTS))
def placed_on(pairs: Pairs, side: Way) -> Pairs:
    """Each object on its partner's centre, or in one of its corners."""
    return tuple((item, moved(item, *offset_onto(box(item), box(other), side))) for item, other in pairs)


@primitive("moving {pairs:first} beside the {side:side} of {pairs:second}", ACTION(1.9, PAIRS, STRAIGHT))
def placed_by(pairs: Pairs, side: Way) -> Pairs:
    """Each object just outside the middle of one side of its partner."""
    return tuple((item, moved(image, *stride(item, side, 0))) for item, image in placed_on(pairs, side))


@primitive(
    "bringing {pairs:first} level with the {side:side} of {pairs:second}",
    *(ACTION(1.6, PAIRS, (way, (-way[0], -way[1]), (0, 0)), (way,)) for way in AXES[:2]),
)
def levelled(pairs: Pairs, side: Way, way: Way) -> Pairs:
    """Each object moved along one axis, until one side or its middle is level with its partner's."""
    moves = [offset_onto(box(item), box(other), side) for item, other in pairs]
    return tuple(
        (item, moved(item, r * abs(way[0]), c * abs(way[1]))) for (item, _), (r, c) in zip(pairs, moves)
    )


@primitive(
    "copying {pairs:second} onto the {side:side} of {pairs:first}{tinted:|, in that one's colour}",
    ACTION(1.3, PAIRS, SPOTS, {0: 0, 1: 0.1}),
)
def copied(pairs: Pairs, side: Way, tinted: int) -> Pairs:
    """A copy of its partner on each object; if `tinted`, in the object's colour."""
    action = []
    for item, other in pairs:
        (down, across), own = offset_onto(box(item), box(other), side), tinted and main_colour(item)
        action.append((item, tuple([(r - down, c - across, own or v) for r, c, v in other])))
    return tuple(action)


@primitive(
    "fitting {pairs:first} onto {pairs:second}, {how:turned to its shape|scaled|repeated|drawn out}",
    ACTION(1.6, PAIRS, range(4)),
    work=2,
)
def fitted(pairs: Pairs, how: int) -> Pairs:
    """Each object in its partner's box: turned to its shape (0), scaled (1), tiled (2) or drawn out (3)."""
    action = []
    for item, other in pairs:
        if how:
            patches = [
                (scale_to, tile_to, pinch_to)[how - 1](picture(item), tallness(other), wideness(other))
            ]
        else:
            patches = [turn(picture(item)) for turn in TURNS if turn(shape(item)) == shape(other)]
        action += [(item, moved(cells_of(patch), *box(other)[:2])) for patch in patches[:1]]
    return tuple(action)


@primitive(
    "drawing a path from {pairs:first} to {pairs:second}, {start:slanting|across|up or down} first",
    ACTION(1.8, PAIRS, range(3)),
)
def joined(pairs: Pairs, start: int) -> Pairs:
    """A path with one bend from each object's centre to its partner's."""
    action = []
    for item, other in pairs:
        (r, c), (y, x), colour = centre(item), centre(other), main_colour(item)
        path: list[Cell] = []
        while (r, c) != (y, x):
            path.append((r, c, colour))
            r, c = r + sign(y - r) * (start != 1 or c == x), c + sign(x - c) * (start != 2 or r == y)
        action.append((item, (*path, *item)))
    return tuple(action)


@primitive(
    "changing each of {objects} to {step}{side:corner}",
    ACTION(1.3, SUBJECTS, EDIT, {(0, 0): 0, (-1, -1): 0.3}),
    work=2,
)
def edited(objects: Objects, step: Step, side: Way) -> Pairs:
    """A step applied to each object alone; the result keeps the object's centre or a corner."""
    action = []
    for item in objects:
        patch = step(picture(item))
        offset = offset_onto((0, 0, len(patch) - 1, len(patch[0]) - 1), box(item), side)
        action.append((item, moved(tuple(cells_of(patch)), *offset)))
    return tuple(action)


@primitive("{objects}, changed to {step}", OTHERS(0.6, MODEL, EDIT), OTHERS(0.6, PICKED, EDIT))
def changed(objects: Objects, step: Step) -> Objects:
    """Each object after a step, in its place. A panel keeps its background."""
    found = []
    for item in objects:
        cells = placed(step(picture(item)), *box(item)[:2])
        found.append(tuple(cells if len(cells) == len(item) else [cell for cell in cells if cell[2]]))
    return tuple(found)


@primitive(
    "sorting {objects} {way} by {measure}, {order:|least|greatest} first",
    ACTION(1.4, SUBJECTS, ORDER, (1, -1), AXES[:2]),
)
def sorted_along(objects: Objects, measure: Measure, order: int, way: Way) -> Pairs:
    """The objects in order along one axis, with the gaps between them as they were."""
    axis = abs(way[1])
    slots = sorted((each[axis], each[axis + 2]) for each in map(box, objects))
    action, excess = [], 0
    for item, (first, last) in zip(sorted(objects, key=lambda item: order * measure(item)), slots):
        start, end = box(item)[axis::2]
        action.append((item, moved(item, *[(first + excess - start) * abs(step) for step in way])))
        excess += (end - start) - (last - first)
    return tuple(action)
