"""Changes one part of a rule that is right on many rows, in the hope of getting the rest."""

from collections.abc import Iterator
from itertools import combinations, islice

from engine.search.functions.attempt import Attempt
from engine.search.functions.bank import Entry
from engine.search.functions.goal import matches
from engine.search.functions.kinds import NUMBERS, comparable, is_sequence, kind_of
from engine.search.functions.language.evaluate import evaluate
from engine.search.functions.language.expressions import (
    Expr,
    call,
    const,
    cost,
    free_variables,
    rewrite,
    substitute,
    walk,
)
from engine.search.functions.language.primitives import PRIMITIVES

MAX_RULES = 3
MAX_COST = 16
EDIT_COST = 4  # about what an edit adds
LEAST_SHARE = 0.3  # of the rows, which a rule must get right
LEAST_OUTPUTS = 2  # different ones, among those rows
REPLACEMENTS = 120  # from the bank, for each part
TRIAL_ROWS = 3  # of those that the rule misses, and as many of the others
STEPS_PER_NODE = 14
LOOSE_SLOTS = ("same", "item", "any", "seq", "list", "sized")  # these take the type of what fills them now
WRAPPERS = {"num": ("abs",), "text": ("lower", "upper", "strip"), "[": ("sorted", "unique", "reverse")}


def edited(attempt: Attempt) -> Iterator[Expr]:
    if attempt.level != 1 or attempt.depth > 1 or attempt.space.nesting:
        return
    for rule in islice(_half_right(attempt), MAX_RULES):
        if attempt.has_paid and attempt.best and cost(attempt.best.expr) <= cost(rule) + EDIT_COST:
            return
        hits = attempt.hits[rule]
        missed, met = ([n for n, hit in enumerate(hits) if hit is side] for side in (False, True))
        trials = [n for rows in (missed, met) for n in rows[:: 1 + len(rows) // TRIAL_ROWS]]
        steps = STEPS_PER_NODE * sum(1 for _ in walk(rule))
        for expr in dict.fromkeys(_edits(attempt, rule)):
            attempt.space.meter.spend(steps)
            if all(_is_right(attempt, expr, position) for position in trials):
                yield expr


def _half_right(attempt: Attempt) -> Iterator[Expr]:
    goal = attempt.goal
    for miss in attempt.near_misses[: 4 * MAX_RULES]:
        right = [repr(value) for value, hit in zip(goal.values, attempt.hits[miss]) if hit]
        if cost(miss) <= MAX_COST and len(right) >= LEAST_SHARE * len(goal.rows):
            yield from [miss] * (len(set(right)) >= LEAST_OUTPUTS)


def _is_right(attempt: Attempt, expr: Expr, position: int) -> bool:
    row = attempt.space.rows[attempt.goal.rows[position]]
    return matches(attempt.goal.values[position], *evaluate(expr, [row]))


def _edits(attempt: Attempt, rule: Expr) -> Iterator[Expr]:
    space, names = attempt.space, free_variables(rule)
    arguments = [leaf for leaf in space.leaves if leaf.cost == 1 and leaf.expr in walk(rule)]
    variants = [rule, *_normalised(rule, arguments)]
    yield from variants[1:]
    for part in dict.fromkeys(walk(rule)):
        if part.op == "const" and type(part.value) is int:
            yield from (substitute(each, part, const(part.value + n)) for each in variants for n in (1, -1))
        for arg, slot in _slots(part):
            if free_variables(arg) <= names:
                kind = kind_of(space.evaluate(arg), at_a_glance=True)
                others = space.entries(comparable(kind) if slot in LOOSE_SLOTS else slot, 1)[:REPLACEMENTS]
                changed = (
                    part._replace(args=tuple(new.expr if a == arg else a for a in part.args))
                    for new in others
                )
                yield from (substitute(rule, part, each) for each in changed)


def _slots(part: Expr) -> list[tuple[Expr, str]]:
    """Only what the enumerator might have passed is safe: a number as a format could ask for gigabytes."""
    if part.op == "each":
        return [(part.args[0], "seq")]
    return list(zip(part.args, PRIMITIVES[part.op].slots.split())) if part.op in PRIMITIVES else []


def _normalised(rule: Expr, arguments: list[Entry]) -> Iterator[Expr]:
    """The rule on arguments that are put in order, or in one case, or lose their signs."""
    for kind, ops in WRAPPERS.items():
        alike = [leaf.expr for leaf in arguments if comparable(leaf.kind).startswith(kind)]
        yield from (_with(rule, {each: call(op, each) for each in alike}) for op in ops if alike)
    for leaf in (leaf for leaf in arguments if leaf.kind in NUMBERS):
        yield _with(rule, {leaf.expr: call("larger", leaf.expr, const(0))})
    for first, second in combinations(arguments, 2):
        a, b = first.expr, second.expr
        if first.kind in NUMBERS and second.kind in NUMBERS:
            ends = [call("smaller", a, b), call("larger", a, b)]
        elif is_sequence(first.kind) and first.kind == second.kind:
            is_shorter = call("less", call("length", a), call("length", b))
            ends = [call("if", is_shorter, a, b), call("if", is_shorter, b, a)]
        else:
            continue
        yield from (_with(rule, dict(zip((a, b), ends[::way]))) for way in (1, -1))


def _with(rule: Expr, replacements: dict[Expr, Expr]) -> Expr:
    return rewrite(rule, lambda node: replacements.get(node, node))
