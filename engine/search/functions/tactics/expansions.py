"""Outputs in which each item of the input became several characters or items, or none."""

from collections.abc import Iterator
from difflib import SequenceMatcher
from itertools import product

from engine.search.functions.attempt import Attempt
from engine.search.functions.goal import Goal
from engine.search.functions.kinds import kind_of
from engine.search.functions.language.expressions import Expr, call, const
from engine.search.functions.scopes import Scope, derived_sources, plain_sources, scope
from engine.search.functions.text.assembly import joined
from engine.values import Json

PARTS = 24
MAX_ALIGNED = 300  # characters; aligning takes quadratic time
NOTHING = const("")


def flattened(attempt: Attempt) -> Iterator[Expr]:
    """A list that is two or three times as long as a sequence."""
    goal, space = attempt.goal, attempt.space
    lengths = [len(value) for value in goal.values]
    for source, width in product((*plain_sources(space), *derived_sources(space)), (2, 3)):
        if any(lengths) and [width * length for length in source.lengths(goal.rows)] == lengths:
            chunks = [[value[n : n + width] for n in range(0, len(value), width)] for value in goal.values]
            yield from (call("flatten", rows) for rows in attempt.solve(goal.wanting(chunks)))
            return


def joined_parts(attempt: Attempt) -> Iterator[Expr]:
    """Each item gives one or two simple texts, with nothing between them to split the output at."""
    space = attempt.space
    found = [*plain_sources(space), *(s for s in derived_sources(space) if s.expr.op in ("runs", "zip"))]
    for source in found if attempt.level and not space.nesting else ():
        if inside := scope(space, source):
            yield from _joined_parts(attempt, inside)


def _joined_parts(attempt: Attempt, inside: Scope) -> Iterator[Expr]:
    goal, width = attempt.goal, len(inside.inner.rows)
    entries = inside.inner.entries("text", attempt.level - 1)[: PARTS * attempt.level]
    parts = [(e.expr, e.values) for e in entries if all(isinstance(value, str) for value in e.values)]
    parts += [(const(glue), [glue] * width) for glue in ("", *attempt.space.literals.glues[:2])]
    attempt.space.meter.spend(15 * len(parts) ** 2)
    cases = [(inside.inner_rows((row,)), wanted) for row, wanted in zip(goal.rows, goal.values)]
    cases.sort(key=lambda case: -len(case[1]))
    for (first, lefts), (second, rights) in product(parts, repeat=2):
        if all("".join([lefts[n] + rights[n] for n in rows]) == wanted for rows, wanted in cases):
            yield call("join", inside.each(joined([first, second])), NOTHING)
            return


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
