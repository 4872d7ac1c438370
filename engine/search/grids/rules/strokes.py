"""Rules, and their counterparts in the other directions."""

from collections.abc import Iterator
from functools import reduce
from operator import or_
from typing import Any, NamedTuple

from engine.search.grids.rules.pool import Pool
from engine.search.grids.terms import GRID, Term
from engine.search.grids.vocabulary import basics, drawing, measures, painting

RULE_COST = 0.7
SYMMETRY_COSTS = -0.1, 0.3  # of adding the forms of a large group, which is natural, and of a small one

Turn = tuple[int, int, int]  # whether rows and columns swap, then the sign of each
FLIPS = ((0, -1, 1), (0, 1, -1), (0, -1, -1))
SWAPS = ((1, 1, 1), (1, -1, -1), (1, 1, -1), (1, -1, 1))
GROUPS = (FLIPS + SWAPS, (FLIPS[2], *SWAPS[2:]), FLIPS, *((turn,) for turn in FLIPS + SWAPS[:1]))
_CROSSWISE: list[tuple[Any, Any]] = [
    (basics.flip_rows, basics.flip_columns),
    (drawing.repeat_rows, drawing.repeat_columns),
    (measures.tallness, measures.wideness),
    (measures.top_edge, measures.left_edge),
    (measures.bottom_edge, measures.right_edge),
]
CROSSWISE = dict(_CROSSWISE + [pair[::-1] for pair in _CROSSWISE])


class Stroke(NamedTuple):
    """Paints with a colour or a map wherever all its tests hold."""

    paint: Term | int
    tests: tuple[Term, ...]
    covers: int
    spoils: int  # the example cells that it would get wrong


class Rule:
    def __init__(self, strokes: tuple[Stroke, ...], cost: float) -> None:
        self.strokes = strokes
        self.cost = cost
        self.covers: int = reduce(or_, [stroke.covers for stroke in strokes])


def make_stroke(pool: Pool, paint: Term | int, tests: tuple[Term, ...]) -> Stroke | None:
    covers = pool.mask(Term(painting.at_most, paint, basics.OUTSIDE - 1))
    if covers is None:
        return None
    for test in tests:
        covers &= pool.mask(test) or 0
    return Stroke(paint, tests, covers, covers & pool.known & ~pool.right(paint))


def as_term(base: Term, rules: list[Rule]) -> Term:
    """The first rule that covers a cell decides it, so it is painted last."""
    for stroke in reversed([stroke for rule in rules for stroke in rule.strokes]):
        base = Term(painting.paint, base, stroke.paint, *stroke.tests)
    return base


def symmetric_rules(pool: Pool, rule: Rule, open_cells: int) -> Iterator[Rule]:
    """The rule together with its turned and mirrored forms, for each group in which none goes wrong."""
    (stroke,) = rule.strokes
    forms: dict[Turn, Stroke | None] = {}
    for group in GROUPS:
        for turn in group:
            if turn not in forms:
                paint, *tests = (_turned(pool, part, turn) for part in (stroke.paint, *stroke.tests))
                forms[turn] = make_stroke(pool, paint, tuple(tests))
            if (form := forms[turn]) is None or form.spoils & open_cells:
                break
        else:
            strokes, covered = [stroke], stroke.covers
            for form in (forms[turn] for turn in group):
                if form and form.covers & ~covered:
                    strokes.append(form)
                    covered |= form.covers
            if len(strokes) > 1:
                yield Rule(tuple(strokes), rule.cost + SYMMETRY_COSTS[len(group) <= 2])
            if group is GROUPS[0]:
                return


def _turned(pool: Pool, value: Any, turn: Turn) -> Any:
    if isinstance(value, Term):
        known = pool.turned.setdefault(turn, {pool.canvas: pool.canvas, GRID: GRID})
        if value not in known:
            known[value] = Term(*(_turned(pool, part, turn) for part in (value.function, *value.args)))
        return known[value]
    if isinstance(value, tuple):
        if len(value) == 2 and type(value[0]) is type(value[1]) is int:
            return value[turn[0]] * turn[1], value[1 - turn[0]] * turn[2]
        ways = bool(value) and all(part in basics.AROUND for part in value)
        return tuple(sorted(_turned(pool, way, turn) for way in value)) if ways else value
    return CROSSWISE.get(value, value) if turn[0] else value
