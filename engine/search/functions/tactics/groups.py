"""Splits the rows from the top: edge cases away from ordinary ones, and by the input's flags and enums."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace

from engine.search.functions.attempt import Attempt
from engine.search.functions.bank import Entry
from engine.search.functions.goal import Goal
from engine.search.functions.kinds import NUMBERS, is_sequence, usual_rows
from engine.search.functions.language.expressions import Expr, call, const
from engine.search.functions.lifting import lift_comprehensions
from engine.search.functions.space import Space, column
from engine.search.functions.tactics.cases import branch
from engine.search.functions.text.readings import readings
from engine.search.functions.variables import text_fields
from engine.values import Json

MAX_GROUPS = 5
LEAST_MESSAGES = 3  # a text that recurs so often, among others that vary, is a fixed message


def ordinary_rows(attempt: Attempt) -> Iterator[Expr]:
    """Fits that ignore errors, nulls, empty inputs and the like. `cases` then finds guards for those."""
    goal = attempt.goal
    for keep in _ordinary(attempt):
        if 2 <= len(keep) < len(goal.rows):
            is_all = goal.kind == "mixed" and not attempt.depth  # no other tactic can do without it
            rest, space = _narrowed(attempt, goal.only(keep), is_needed=is_all)
            yield from (fits := attempt.instead(rest, space) if is_all else attempt.solve(rest, space))
            if fits or goal.kind == "mixed":
                return


def _narrowed(attempt: Attempt, goal: Goal, *, is_needed: bool) -> tuple[Goal, Space]:
    """A space of only these rows. Without the refused texts, the rest may have fields or dates in common."""

    def make() -> Space | None:
        own = [column(leaf.expr, goal.pick(leaf.values), leaf.cost) for leaf in space.leaves]
        read = [*(field for leaf in own for field in text_fields(leaf)), *readings(own)]
        new = [leaf for leaf in read if all(leaf.expr != known.expr for known in own)]
        if not (new or is_needed):
            return None
        rows = [space.rows[row] for row in goal.rows]
        made = Space(rows, own + new, space.literals, space.meter)
        lift_comprehensions(made)
        return made

    space = attempt.space
    narrow = None if attempt.depth else space.once(("narrowed", goal.rows), make)
    return (replace(goal, rows=tuple(range(len(goal.rows)))), narrow) if narrow else (goal, space)


def _ordinary(attempt: Attempt) -> Iterator[list[int]]:
    goal = attempt.goal
    if is_sequence(goal.kind):
        yield from _changed(attempt)
    if goal.kind == "mixed":
        yield usual_rows(goal.values)
    elif attempt.depth <= 1 and not attempt.space.nesting and not goal.slack:
        columns = [(leaf.kind, goal.pick(leaf.values)) for leaf in attempt.space.leaves if leaf.cost == 1]
        keep = [n for n in range(len(goal.rows)) if not any(_is_edge(k, values[n]) for k, values in columns)]
        if 2 * len(keep) >= len(goal.rows) and attempt.level:
            yield keep
        yield [n for n in range(len(goal.rows)) if all(values[n] is not None for _, values in columns)]
        texts = Counter(value for value in goal.values if isinstance(value, str))
        if attempt.level and 2 * len(texts) > len(goal.rows) - max(texts.values(), default=0) > 3:
            yield [n for n, text in enumerate(goal.values) if texts[text] < LEAST_MESSAGES]


def _is_edge(kind: str, value: Json) -> bool:
    if value is None or value is ...:
        return True
    return (is_sequence(kind) and len(value) == 0) or (kind in NUMBERS and value <= 0)


def between_limits(attempt: Attempt) -> Iterator[Expr]:
    """Fits that ignore a least or greatest output that recurs, as a minimum charge or a cap does."""
    goal = attempt.goal
    limits = [end for end in (min(goal.values), max(goal.values)) if goal.values.count(end) > 2]
    rest = goal.only(n for n, value in enumerate(goal.values) if value not in limits)
    if limits and len(set(rest.values)) > 3 and not attempt.depth:
        yield from attempt.solve(rest, level=attempt.level - 1) if attempt.level else attempt.glance(rest)


def _changed(attempt: Attempt) -> Iterator[list[int]]:
    """All but the rows on which an argument comes back as it was."""
    goal = attempt.goal
    for leaf in attempt.space.leaves if attempt.level and not attempt.depth else ():
        changed = [n for n, hit in enumerate(goal.hits(goal.pick(leaf.values))) if not hit]
        if 3 <= len(changed) <= 0.8 * len(goal.rows):
            yield changed
            return


def positions_by_value(goal: Goal, leaf: Entry) -> dict[Json, list[int]]:
    groups = defaultdict(list)
    for position, value in enumerate(goal.pick(leaf.values)):
        groups[value].append(position)
    return dict(sorted(groups.items(), key=lambda group: len(group[1])))


def is_value(leaf: Entry, value: Json) -> Expr:
    if isinstance(value, bool):
        return leaf.expr if value else call("not", leaf.expr)
    return call("missing", leaf.expr) if value is None else call("equal", leaf.expr, const(value))


def by_category(attempt: Attempt) -> Iterator[Expr]:
    """A separate rule for each value of a flag or an enum."""
    goal = attempt.goal
    for leaf in attempt.space.categories()[: 3 if attempt.depth <= 2 and not attempt.space.nesting else 0]:
        groups = positions_by_value(goal, leaf)
        if not 2 <= len(groups) <= MAX_GROUPS or ... in groups:
            continue
        level = max(0, attempt.level - 1)
        rules = {value: attempt.solve(goal.only(rows), level=level)[:1] for value, rows in groups.items()}
        yield from (rule for found in rules.values() for rule in found)
        if all(rules.values()):
            *special, (_, (program,)) = sorted(rules.items(), key=lambda rule: rule[0] is False)
            for value, (rule,) in reversed(special):
                program = branch(is_value(leaf, value), rule, program)
            yield program


def rate_table(attempt: Attempt) -> Iterator[Expr]:
    """The output depends on nothing but an enum, or a small number, that takes each value several times."""
    goal, space = attempt.goal, attempt.space
    variety = len(set(goal.values))
    if 2 * (variety - goal.spare) > len(goal.rows):
        return
    for entry in space.entries("text", attempt.level)[:10] + space.entries("int", attempt.level)[:150]:
        keys = goal.pick(entry.values)
        space.meter.spend(len(keys))
        if not max(4, variety - goal.spare) <= len(set(keys)) <= len(keys) // 2:
            continue
        pairs = Counter(zip(keys, goal.values))
        if len(pairs) - len(set(keys)) <= goal.spare and {*map(type, keys)} <= {int, str}:
            table = {key: value for (key, value), _ in reversed(pairs.most_common())}
            if entry.kind == "str":
                yield call("look_up", const(dict(sorted(table.items()))), entry.expr)
            elif sorted(table) == list(range(len(table))):
                yield call("look_up", const([table[key] for key in sorted(table)]), entry.expr)
