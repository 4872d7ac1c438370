"""Outputs that are a few slices, items, constants and enumerated sequences, one after another.

`x[-1:] + x[1:-1] + x[:1]` costs far more than the enumerator reaches, but each part shows in the output. The
longest output is the anchor, which a beam search covers from left to right. A row that a part does not suit
is dropped at a price, so a short input or a second case does not hide the rule.
"""

from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby, product
from typing import NamedTuple

from engine.search.functions.attempt import Attempt
from engine.search.functions.bank import Entry
from engine.search.functions.language.expressions import Expr, call, const, cost
from engine.search.functions.language.primitives import FAILED, PRIMITIVES
from engine.search.functions.space import Space
from engine.search.functions.tactics.fragments import (
    Fragment,
    constant_fragment,
    enumerated_fragments,
    written,
)
from engine.values import Json

ENUMERATED = (100, 500, 2000, 5000, 10_000)  # by level
WORKING_ROWS = 10
LEAST_ROWS = 3
LONGEST = 60  # items in the anchor
ANCHORS = 3
BEAM = 5
MAX_OPTIONS = 40  # that start at one place
JOIN_PRICE = 1
DROP_PRICE = 3
DROPPED = -1
FIXED_BOUNDS = (1, 2, 3, 4, 5, 6, 7, 8, -1, -2, -3, -4)
REPEATS = 30  # numbers that are tried as the length of a run


class Path(NamedTuple):
    price: float
    places: tuple[int, ...]  # how far it has come in each output
    parts: tuple[Fragment, ...]


def spliced(attempt: Attempt) -> Iterator[Expr]:
    goal = attempt.goal
    if attempt.depth > 1 + attempt.space.nesting or goal.slack:
        return
    usable = [n for n, value in enumerate(goal.values) if len(value) <= LONGEST]
    left = sorted(usable, key=lambda n: -len(set(map(repr, goal.values[n]))))
    for _ in range(1 if attempt.depth else ANCHORS):
        if len(left) < LEAST_ROWS or len(goal.values[left[0]]) < 2:
            return
        working = left[:: 1 + (len(left) - 1) // WORKING_ROWS]
        outputs = [goal.values[n] for n in working]
        options = _options(attempt, [goal.rows[n] for n in working], outputs)
        found = [written(path.parts, goal.kind) for path in _covers(attempt, options, outputs)]
        yield from found
        hits = max((attempt.hits[expr] for expr in found), key=sum, default=[False] * len(goal.rows))
        left = [n for n in left[1:] if not hits[n]]


def _covers(attempt: Attempt, options: dict[int, list[Fragment]], outputs: list[Json]) -> list[Path]:
    anchor = outputs[0]
    reached: list[dict[tuple[int, ...], Path]] = [{} for _ in range(len(anchor) + 1)]
    reached[0][()] = Path(0, (0,) * len(outputs), ())
    for place in range(len(anchor)):
        parts = [*options[place][:MAX_OPTIONS], constant_fragment(anchor[place : place + 1], len(outputs))]
        for path in sorted(reached[place].values(), key=_price)[:BEAM]:
            attempt.space.meter.spend(len(parts) * (10 + 2 * len(outputs)))
            for longer in (_extended(path, part, outputs) for part in parts):
                known = reached[longer.places[0]]
                is_alive = len(outputs) - longer.places.count(DROPPED) >= LEAST_ROWS
                if is_alive:
                    known[longer.places] = min(known.get(longer.places, longer), longer, key=_price)
    return sorted(reached[-1].values(), key=_price)[:2]


def _price(path: Path) -> float:
    return path.price


def _extended(path: Path, part: Fragment, outputs: list[Json]) -> Path:
    is_last = path.places[0] + len(part.values[0]) == len(outputs[0])
    places = []
    for place, value, output in zip(path.places, part.values, outputs):
        end = DROPPED if place == DROPPED or value is FAILED else place + len(value)
        suits = end != DROPPED and output[place : None if is_last else end] == value
        places.append(end if suits else DROPPED)
    dropped = places.count(DROPPED) - path.places.count(DROPPED)
    price = path.price + JOIN_PRICE + part.cost + DROP_PRICE * dropped
    return Path(price, tuple(places), (*path.parts, part))


def _options(attempt: Attempt, rows: list[int], outputs: list[Json]) -> dict[int, list[Fragment]]:
    """The parts that start at each place of the anchor; first those that the most outputs hold."""
    space, kind, anchor = attempt.space, attempt.goal.kind, outputs[0]
    level = attempt.level
    known = space.once(
        ("fragments", kind, level), lambda: list(enumerated_fragments(space, kind, level, ENUMERATED[level]))
    )
    space.meter.spend(5 * len(known))
    fragments = [
        each._replace(values=[each.values[row] for row in rows])
        for each in known
        if _starts(each.values[rows[0]], anchor)
    ]
    for leaf in [leaf for leaf in space.leaves if leaf.kind == kind and leaf.cost <= 2][:2]:
        fragments += _slices(space, leaf, rows, anchor)
    fragments += _runs(attempt, rows, anchor)
    space.meter.spend(len(fragments) * 8 * len(rows))
    distinct = {repr(each.values): each for each in sorted(fragments, key=lambda each: -each.cost)}
    ranked = [(sum(map(_is_within, each.values, outputs)), each) for each in distinct.values()]
    options = defaultdict(list)
    for held, each in sorted(ranked, key=lambda pair: pair[1].cost - DROP_PRICE * pair[0]):
        for place in _starts(each.values[0], anchor) if held >= LEAST_ROWS else ():
            options[place].append(each)
    return options


def _starts(part: Json, whole: Json) -> list[int]:
    if type(part) is not type(whole) or not part or part[0] not in whole:
        return []
    return [n for n in range(len(whole) - len(part) + 1) if whole[n : n + len(part)] == part]


def _is_within(part: Json, whole: Json) -> bool:
    return type(part) is type(whole) and (not part or bool(_starts(part, whole)))


def _slices(space: Space, leaf: Entry, rows: list[int], anchor: Json) -> Iterator[Fragment]:
    wholes = [leaf.values[row] for row in rows]
    bounds = [(None, [None] * len(rows))] + [
        (expr, [values[row] for row in rows])
        for expr in _bounds(space, leaf)
        if type((values := space.evaluate(expr))[rows[0]]) is int
    ]
    space.meter.spend(6 * len(bounds) ** 2)
    for (low, lows), (high, highs) in product(bounds, repeat=2) if type(wholes[0]) is type(anchor) else ():
        part = wholes[0][lows[0] : highs[0]]
        for is_reversed in (False, True)[: 1 + (len(part) > 1)]:
            if (low or high) and _starts(part[::-1] if is_reversed else part, anchor):
                op = "slice" if low and high else "drop" if low else "take"
                expr = call(op, leaf.expr, *filter(None, (low, high)))
                values = PRIMITIVES["slice"].over(wholes, lows, highs)
                if is_reversed:
                    expr, values = call("reverse", expr), PRIMITIVES["reverse"].over(values)
                yield Fragment(expr, values, cost(expr))


def _bounds(space: Space, leaf: Entry) -> list[Expr]:
    """Fixed positions, the middle, and each side of a position that an argument or the items give."""
    whole = leaf.expr
    others = [other for other in space.leaves if other.cost == 1 and other.expr != whole]
    given = [other.expr for other in others if other.kind == "int" and whole not in other.expr.args][:2]
    places = [*given, call("floor_divide", call("length", whole), const(2))]
    if leaf.kind == "str":
        sought = [other.expr for other in others if other.kind == "str"][:1]
        places += [call("find", whole, text) for text in (*sought, *map(const, space.literals.marks[:2]))]
    elif leaf.kind == "[int]":
        places += [call(op, whole) for op in ("argmax", "argmin", "first")]
        places += [call("index", whole, item) for item in given[:1]]
    bounds = [*map(const, FIXED_BOUNDS), *places, *(call("add", place, const(1)) for place in places)]
    return bounds + [bound for n in given for bound in (call("subtract", n, const(1)), call("negate", n))]


def _runs(attempt: Attempt, rows: list[int], anchor: Json) -> Iterator[Fragment]:
    """One constant or item, as many times as a number says."""
    space = attempt.space
    runs = {repr(item): (item, len(list(run))) for item, run in groupby(anchor)}.values()
    for item, length in sorted(runs, key=lambda run: -run[1])[:2]:
        numbers = space.entries("int", attempt.level)[: ENUMERATED[attempt.level]] if length > 1 else []
        unit = const(item if isinstance(anchor, str) else [item])
        for number in [number for number in numbers if number.values[rows[0]] == length][:REPEATS]:
            counts = [number.values[row] for row in rows]
            expr = call("repeat", unit, number.expr)
            yield Fragment(expr, PRIMITIVES["repeat"].over([unit.value] * len(rows), counts), cost(expr))
