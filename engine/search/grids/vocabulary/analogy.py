"""Cells and objects that take after others that are like them."""

from collections import Counter
from itertools import chain
from typing import Any

from engine.search.grids.declarations import Kind, primitive
from engine.search.grids.sorts import KEY, LAYER, SCENE, THINGS
from engine.search.grids.vocabulary.basics import Grid, Way, draw, draw_alone, freeze, recolour, transpose
from engine.search.grids.vocabulary.measures import main_colour
from engine.search.grids.vocabulary.objects import Measure, Objects, box, picture
from engine.search.grids.vocabulary.objects_chosen import erase


@primitive("{grid}, with colours shared among cells that agree in {keys}", LAYER(1.8, SCENE, KEY), work=2)
def fill_alike(grid: Grid, keys: Grid) -> Grid:
    """Each cell takes the commonest colour, background aside, of the cells that have its key."""
    votes = Counter(pair for pair in zip(chain(*keys), chain(*grid)) if pair[1])
    colours = dict(pair for pair, _ in reversed(votes.most_common()))
    return freeze([colours.get(key, 0) for key in row] for row in keys)


@primitive(
    "{grid}, with its colours{spaced:| and gaps} repeated along {keys}",
    LAYER(1.8, SCENE, KEY, (0, 1)),
    work=2,
)
def fill_cyclic(grid: Grid, keys: Grid, spaced: int) -> Grid:
    """Like fill_alike, and the colours repeat along the keys; if `spaced`, so do the gaps."""
    colours = {key: v for key, v in zip(chain(*keys), chain(*fill_alike(grid, keys))) if v}
    order = sorted(colours)
    longest = order[-1] - order[0] + order[1] - order[0]
    known = {key: colours.get(key, 0) for key in range(order[0], order[0] + longest)} if spaced else colours
    for period in range(1, longest + 1):
        cycle = {key % period: v for key, v in known.items()}
        if len(cycle) == period and all(cycle[key % period] == v for key, v in known.items()):
            return freeze([cycle[key % period] for key in row] for row in keys)
    return grid


@primitive(
    "the colour at place ({values}) in {key}, counting{sense:|| backward} from {first}",
    kind=Kind.COLOUR,
)
def counted_off(values: Grid, key: Grid, first: int, sense: int) -> Grid:
    """Each value picks a colour of the key, which is read forward (1) or backward (-1), round and round."""
    colours = [v for v in chain(*key) if v][::sense]
    return freeze([colours[(v - first) % len(colours)] for v in row] for row in values)


@primitive("{grid}, with its colours in reverse order of {keys}", LAYER(2, SCENE, KEY))
def reverse_colours(grid: Grid, keys: Grid) -> Grid:
    """The colours of the cells with the lowest key go to those with the highest, and so on."""
    colours = dict(zip(chain(*keys), chain(*grid)))
    order = sorted(colours)
    swapped = dict(zip(order, [colours[key] for key in reversed(order)]))
    return freeze(map(swapped.__getitem__, row) for row in keys)


@primitive(
    "{grid}, recoloured by the pairs in {objects}, {sense:|first to second|second to first}",
    LAYER(2, SCENE, THINGS, (1, -1)),
)
def by_legend(grid: Grid, objects: Objects, sense: int) -> Grid:
    """Objects that are two cells wide, or else high, pair each old colour with a new one."""
    pairs: list[tuple[int, ...]] = []
    for patch in map(picture, objects):
        lines = patch if len(patch[0]) == 2 else transpose(patch)
        pairs += [line[::sense] for line in lines if len(line) == 2 == len(set(line) - {0})]
    return recolour(grid, [(old, new) for old, new in pairs])


@primitive("a fixed pattern by each of {objects}{measure:?, according to its }", kind=Kind.LAYER)
def decorate(grid: Grid, objects: Objects, measure: Measure, patterns: tuple[tuple[Any, Any], ...]) -> Grid:
    """Draw (down, across, colour) cells from each object's corner, by its measure; colour -1 is its own."""
    table, cells = dict(patterns), []
    for item in objects:
        (top, left, _, _), own = box(item), main_colour(item)
        cells += [(top + r, left + c, own if v < 0 else v) for r, c, v in table.get(measure(item), ())]
    return draw_alone(grid, cells)


@primitive("{grid} after {objects} each make a fixed move{measure:?, according to its }", kind=Kind.LAYER)
def move_by(grid: Grid, objects: Objects, measure: Measure, moves: tuple[tuple[Any, Way], ...]) -> Grid:
    """Move each object by the (down, across) that is listed for its measure."""
    table, cells = dict(moves), []
    for item in objects:
        down, across = table.get(measure(item), (0, 0))
        cells += [(r + down, c + across, v) for r, c, v in item]
    return draw(erase(grid, objects), cells)


@primitive("the output that went with {key} in the examples")
def choose(key: Any, answers: tuple[tuple[Any, Grid], ...]) -> Grid:
    """The answer that is listed for a key, or else the first."""
    return dict(answers).get(key, answers[0][1])


@primitive("{grid}, with its cells in a fixed new order")
def shuffled(grid: Grid, places: tuple[tuple[Way, ...], ...]) -> Grid:
    """Each cell is copied from the (row, column) that is listed for it."""
    return freeze([grid[r][c] for r, c in row] for row in places)
