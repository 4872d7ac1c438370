"""What each kind of object has drawn around it, and how far each kind moves, read off the examples."""

from collections import Counter
from collections.abc import Iterator
from typing import Any, NamedTuple

from engine.search.grids.declarations import Kind
from engine.search.grids.problem import Problem
from engine.search.grids.rules.enumeration import Map
from engine.search.grids.terms import Term
from engine.search.grids.vocabulary import analogy, measures, objects
from engine.search.grids.vocabulary.basics import Cell, Grid, Way, placed

KINDS = (measures.anything, measures.main_colour, measures.shape, objects.picture)
MOST_OBJECTS = 40
MOST_COST = 8
TABLE_COST = 2.2  # a table is read off all the examples, so cross-validation cannot fault it
OWN_COLOUR = -1


class Sighting(NamedTuple):
    item: objects.Object
    before: Grid
    after: Grid
    changes: list[Cell]


def sprite_maps(problem: Problem, source: Term) -> Iterator[Map]:
    pairs = list(zip(problem[source], problem.outputs))
    changes = [
        [(r, c, v) for r, c, v in placed(after, 0, 0) if v and v != before[r][c]] for before, after in pairs
    ]
    for group in problem.distinct(
        Term(cut, source) for cut in (objects.loose_pieces, objects.loose_clumps, objects.pieces)
    ):
        if max(map(len, problem[group])) > MOST_OBJECTS:
            continue
        sightings = [
            Sighting(item, *pair, new)
            for items, pair, new in zip(problem[group], pairs, changes)
            for item in items
        ]
        for measure in KINDS:
            kinds: dict[Any, list[Sighting]] = {}
            for sighting in sightings:
                kinds.setdefault(measure(sighting.item), []).append(sighting)
            for function, learn in ((analogy.decorate, _pattern), (analogy.move_by, _move)):
                table = tuple((key, found) for key, alike in kinds.items() if (found := learn(alike)))
                cost = TABLE_COST + sum(_cost(len(found), kinds[key]) for key, found in table)
                if table and cost < MOST_COST:
                    yield Map(Term(function, source, group, measure, table), cost, Kind.LAYER)


def _cost(entries: int, sightings: list[Sighting]) -> float:
    """What few objects confirm, or only one example, may just be a copy of the output."""
    examples = len({each.before for each in sightings})
    return 0.3 + (1.5 + 0.4 * entries) / (len(sightings) * examples)


def _pattern(sightings: list[Sighting]) -> tuple[Cell, ...]:
    """The new cells that stand by all these objects; for one object, those beside it."""
    corners = [(*objects.box(each.item)[:2], measures.main_colour(each.item)) for each in sightings]
    votes: Counter[Cell] = Counter()
    for each, (top, left, own) in list(zip(sightings, corners))[:12]:
        votes.update((r - top, c - left, v) for r, c, v in each.changes)
        votes.update((r - top, c - left, OWN_COLOUR) for r, c, v in each.changes if v == own)
    if len(sightings) == 1:
        rows, columns = measures.tallness(sightings[0].item), measures.wideness(sightings[0].item)
        return tuple(
            (r, c, v) for r, c, v in sorted(votes) if v > 0 and -1 <= r <= rows and -1 <= c <= columns
        )

    def holds(down: int, across: int, colour: int) -> bool:
        for each, (top, left, own) in zip(sightings, corners):
            r, c = top + down, left + across
            if 0 <= r < len(each.after) and 0 <= c < len(each.after[0]):
                seen = each.after[r][c]
                if seen != (own if colour == OWN_COLOUR else colour) and not seen == each.before[r][c] != 0:
                    return False
        return True

    least = max(2, (min(12, len(sightings)) + 1) // 2)
    cells = {(r, c): v for (r, c, v), count in sorted(votes.items()) if count >= least and holds(r, c, v)}
    return tuple((r, c, v) for (r, c), v in cells.items())


def _move(sightings: list[Sighting]) -> Way | None:
    """The shortest move that takes every one of these objects to a copy of it in the output."""
    first = next((each for each in sightings if each.changes), None)
    if first is None:
        return None
    row, column, colour = first.item[0]
    moves = [(r - row, c - column) for r, c, v in placed(first.after, 0, 0) if v == colour]
    for down, across in sorted(moves, key=lambda move: abs(move[0]) + abs(move[1])):
        if all(
            not (0 <= r + down < len(each.after) and 0 <= c + across < len(each.after[0]))
            or each.after[r + down][c + across] == v
            for each in sightings
            for r, c, v in each.item
        ):
            return (down, across) if down or across else None
    return None
