"""Outputs in which each item of the input became several characters or items, or none."""

from collections.abc import Iterator
from difflib import SequenceMatcher
from itertools import product

from engine.search.functions.attempt import Attempt
from engine.search.functions.goal import Goal
from engine.search.functions.kinds import kind_of
from engine.search.functions.language.expressions import Expr, call, const, cost
from engine.search.functions.scopes import RANGES, Scope, Source, View, derived_sources, plain_sources, scope
from engine.search.functions.space import Space
from engine.search.functions.tactics.fragments import (
    Fragment,
    constant_fragment,
    enumerated_fragments,
    written,
)
from engine.values import Json

PARTS = (60, 400)  # of each type, by the level inside the loop
MAX_PARTS = 3
WIDTHS = range(2, 9)
LONGEST_WORDING = 12
TRIAL_ROWS = 8
BEAM = 25
JOINED_SOURCES = ("runs", "zip", "counted", "range_from_one")
VIEWS: tuple[View, ...] = ("item", "history")
MAX_ALIGNED = 300  # characters; aligning takes quadratic time
NOTHING = const("")

Case = tuple[tuple[int, ...], Json]  # the inner rows of an example, and its output


def flattened(attempt: Attempt) -> Iterator[Expr]:
    """An output that is always so many times as long as a sequence."""
    goal, space = attempt.goal, attempt.space
    lengths = [len(value) for value in goal.values]
    for source, width in product((*plain_sources(space), *derived_sources(space)), WIDTHS):
        if any(lengths) and [width * length for length in source.lengths(goal.rows)] == lengths:
            chunks = [[value[n : n + width] for n in range(0, len(value), width)] for value in goal.values]
            for parts in attempt.solve(goal.wanting(chunks)):
                yield call("join", parts, NOTHING) if goal.kind == "str" else call("flatten", parts)
            return


def joined_parts(attempt: Attempt) -> Iterator[Expr]:
    """Each item gives a few simple texts or lists, with nothing between them to split the output at."""
    space = attempt.space
    found = _part_sources(space) if attempt.level and not space.nesting and attempt.depth <= 1 else []
    for rank, source in enumerate(found):
        is_plain = rank == 0 and source.expr.op not in RANGES
        for view in VIEWS if is_plain else VIEWS[:1]:
            if min(source.lengths(attempt.goal.rows)) >= 0 and (inside := scope(space, source, view)):
                yield from _joined_parts(attempt, inside, attempt.level - (not is_plain))


def _part_sources(space: Space) -> list[Source]:
    plain = plain_sources(space)
    found = [*plain, *(source for source in derived_sources(space) if source.expr.op in JOINED_SOURCES)]
    widths = [leaf.expr for leaf in space.leaves if leaf.kind == "int" and leaf.cost == 1][:1]
    for source, width in product(plain[:1], widths or (const(2), const(3))):
        chunks = call("chunks", source.expr, width)
        found.append(Source(chunks, space.evaluate(chunks), cost(chunks), "chunk"))
    return found


def _joined_parts(attempt: Attempt, inside: Scope, level: int) -> Iterator[Expr]:
    """The start of each output shows what its first item gives, which leaves few bodies to try."""
    goal, inner = attempt.goal, inside.inner
    cases = [
        (rows, wanted) for row, wanted in zip(goal.rows, goal.values) if (rows := inside.inner_rows((row,)))
    ]
    cases = sorted(cases, key=lambda case: -len(case[1]))[:TRIAL_ROWS]
    parts = list(enumerated_fragments(inner, goal.kind, min(level, 1), PARTS[min(level, 1)]))
    bodies: list[tuple[list[Fragment], list[int]]] = [([], [0] * len(cases))] if cases else []
    for _ in range(MAX_PARTS):
        attempt.space.meter.spend(8 * len(bodies) * len(parts))
        bodies = [
            ([*body, part], ends)
            for body, places in bodies
            for part in (*_wordings(cases[0][1][places[0] :], len(inner.rows), body), *parts)
            if (ends := _ends(part, cases, places)) and ends != places
        ]
        bodies.sort(key=lambda pair: sum(part.cost for part in pair[0]))
        attempt.space.meter.spend(20 * len(bodies))
        for body in (body for body, _ in bodies if all(_spells(body, *case) for case in cases)):
            each = inside.each(written(body, goal.kind))
            yield call("join", each, NOTHING) if goal.kind == "str" else call("flatten", each)
            return
        bodies = bodies[:BEAM]


def _wordings(rest: Json, rows: int, body: list[Fragment]) -> list[Fragment]:
    sizes = range(1, min(len(rest), LONGEST_WORDING) + 1) if not body or body[-1].expr.op != "const" else ()
    return [constant_fragment(rest[:size], rows) for size in sizes]


def _ends(part: Fragment, cases: list[Case], places: list[int]) -> list[int] | None:
    ends = []
    for (rows, wanted), place in zip(cases, places):
        value = part.values[rows[0]]
        if type(value) is not type(wanted) or wanted[place : place + len(value)] != value:
            return None
        ends.append(place + len(value))
    return ends


def _spells(body: list[Fragment], rows: tuple[int, ...], wanted: Json) -> bool:
    place = 0
    for value in (part.values[row] for row in rows for part in body):
        if type(value) is not type(wanted) or wanted[place : place + len(value)] != value:
            return False
        place += len(value)
    return place == len(wanted)


def rewritten_characters(attempt: Attempt) -> Iterator[Expr]:
    """Aligns the output with an input text, which says what became of each character."""
    goal, space = attempt.goal, attempt.space
    texts = [s for s in plain_sources(space) if kind_of(s.items) == "str" and min(s.lengths(goal.rows)) >= 0]
    for source in texts[:1] if attempt.level and not space.nesting else ():
        pairs = list(zip(goal.pick(source.items), goal.values))
        if any(max(len(before), len(after)) > MAX_ALIGNED for before, after in pairs):
            return
        space.meter.spend(sum(300 + len(before) * len(after) for before, after in pairs))
        fates = [_fates(before, after) for before, after in pairs]
        chars, became = "".join(before for before, _ in pairs), [fate for row in fates for fate in row]
        is_kept = 2 * sum(char.lower() in fate.lower() for char, fate in zip(chars, became)) > len(chars)
        for view in ("item", "history") if is_kept and any(len(fate) != 1 for fate in became) else ():
            if inside := scope(space, source, view):
                wanted = Goal(inside.inner_rows(goal.rows), list[Json](became))
                for body in attempt.solve(wanted, inside.inner, attempt.level - (view != "item")):
                    yield call("join", inside.each(body), NOTHING)


def _fates(before: str, after: str) -> list[str]:
    """Inserted text belongs to the character that follows it, or that it replaces."""
    if len(before.lower()) != len(before) or len(after.lower()) != len(after):
        return [""] * len(before)
    fates, inserted = [], ""
    for edit, start, end, low, high in SequenceMatcher(
        None, before.lower(), after.lower(), False
    ).get_opcodes():
        if edit == "insert":
            inserted = after[low:high]
            continue
        size = (high - low) // (end - start)
        for step in range(end - start):
            fates.append(inserted + after[low + step * size : low + (step + 1) * size])
            inserted = ""
    return fates
