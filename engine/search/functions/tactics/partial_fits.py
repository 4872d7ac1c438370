"""Expressions that are right on some of the rows: the raw material for a split into cases."""

import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator
from functools import partial
from itertools import combinations

import numpy as np

from engine.search.functions.aggregates import numbers
from engine.search.functions.attempt import MANY_ROWS, Attempt
from engine.search.functions.constants import tidy
from engine.search.functions.features import Array
from engine.search.functions.goal import Goal, matches
from engine.search.functions.kinds import NUMBERS, is_sequence
from engine.search.functions.language.expressions import Expr, call, const
from engine.search.functions.tactics.coefficients import linear_formula
from engine.search.functions.tactics.linear import variables
from engine.search.functions.tactics.lookup import constant_for, usable_numbers
from engine.search.functions.tactics.worded_numbers import NUMBER
from engine.values import Json, canonical, raised_type

CONSTANTS = 12
ENUMERATED = 10
LINES = 16
SLOPED = (3, 12, 30, 60, 100)  # how many enumerated numbers are tried as the variable of a line, by level
MAX_SEEDS = 150
MESSAGE = re.compile(r"[A-Z][a-z']+( [a-z'-]+)+[.!?]*")
RATE_DIGITS = 2

Term = tuple[Expr, Array]


def partial_fits(attempt: Attempt) -> Iterator[Expr]:
    goal = attempt.goal
    for program in attempt.space.programs[:1]:
        yield from _cases(program)
    if goal.kind in NUMBERS and len(set(goal.values)) > 2:
        yield from _enumerated_numbers(attempt)
        yield from _lines(attempt)
        yield from _rates(attempt)
    elif is_sequence(goal.kind):
        yield from _enumerated_sequences(attempt)
        if goal.kind == "str":
            yield from _wordings(attempt)
    yield from _constants(attempt)


def _cases(program: Expr) -> list[Expr]:
    if program.op == "if":
        return _cases(program.args[1]) + _cases(program.args[2])
    if program.op in ("round_to", "larger", "smaller"):
        return [program, *(case for arg in program.args for case in _cases(arg))]
    return [program]


def _constants(attempt: Attempt) -> Iterator[Expr]:
    """The outputs that recur, and short ones that the nearest miss gets wrong."""
    goal = attempt.goal
    texts = list(map(canonical, goal.values))
    values, counts = dict(zip(texts, goal.values)), Counter(texts)
    likely = [text for text, count in counts.most_common(CONSTANTS) if count > 1]
    hits = attempt.hits[attempt.near_misses[0]] if attempt.near_misses else [False] * len(texts)
    missed = [text for text, hit in zip(texts, hits) if not hit and _may_be_special(values[text], goal)]
    likely += sorted(dict.fromkeys(missed), key=len)[: CONSTANTS // 2]
    return (constant_for(values[text]) for text in likely)


def _may_be_special(value: Json, goal: Goal) -> bool:
    """Whether a program might spell `value` out for a case that only one example shows."""
    if isinstance(value, str) and not goal.spare and MESSAGE.fullmatch(value):
        return True
    is_small = len(canonical(value)) <= 12 and not (isinstance(value, list | dict) and len(value) > 1)
    return is_small or raised_type(value) is not None


def _best_covers(hits: Array, costs: Array, worth: float) -> Iterator[int]:
    """Lines that explain much for their cost, each judged mostly on the rows that earlier ones miss."""
    weights = np.full(hits.shape[1], worth / hits.shape[1])
    taken = np.zeros(len(hits), bool)
    for _ in range(min(ENUMERATED, len(hits))):
        line = int(np.argmax(np.where(taken, -np.inf, hits @ weights - costs)))
        taken[line] = True
        weights[hits[line]] *= 0.25
        yield line


def _enumerated_numbers(attempt: Attempt) -> Iterator[Expr]:
    found = numbers(attempt.space, attempt.level).on(attempt.goal.rows)
    attempt.space.meter.spend_on_array(4 * found.matrix.size)
    hits = attempt.goal.close(found.matrix)
    # Hitting only the commonest output is no better than a constant.
    commonest = Counter(attempt.goal.values).most_common(1)[0][0]
    lines = np.flatnonzero(hits[:, attempt.goal.target != commonest].sum(axis=1) > 1)[:2000]
    for line in _best_covers(hits[lines], found.costs[lines], attempt.goal.worth):
        yield found.expr(lines[line])


def _enumerated_sequences(attempt: Attempt) -> Iterator[Expr]:
    goal = attempt.goal
    entries = attempt.space.entries("text" if goal.kind == "str" else goal.kind, attempt.level)[:4000]
    attempt.space.meter.spend(len(entries) * (10 + len(goal.rows) // 2))
    hits = np.array([list(map(_equal, goal.pick(entry.values), goal.values)) for entry in entries], bool)
    lines = np.flatnonzero(hits.reshape(len(entries), len(goal.rows)).sum(axis=1) > 1)
    if len(lines):
        for line in _best_covers(hits[lines], np.array([entries[n].cost for n in lines]), goal.worth):
            yield entries[lines[line]].expr


def _equal(first: object, second: object) -> bool:
    return first == second and matches(first, second)


def _wordings(attempt: Attempt) -> Iterator[Expr]:
    """A fit for each group of outputs that differ only in their numbers."""
    groups = defaultdict(list)
    for position, text in enumerate(attempt.goal.values):
        if NUMBER.search(text):
            groups[tuple(NUMBER.split(text)[::2])].append(position)
    for rows in sorted(groups.values(), key=len, reverse=True)[: 5 if len(groups) > 1 else 0]:
        if len(rows) > 2:
            yield from attempt.solve(attempt.goal.only(rows), level=max(0, attempt.level - 1))[:1]


def _lines(attempt: Attempt) -> Iterator[Expr]:
    """Lines and planes through neighbouring rows, which are likely to be in the same case."""
    goal, space = attempt.goal, attempt.space
    groups = _groupings(attempt)
    own = [term for term in variables(attempt, 5) if term[0].op != "int"]

    def planes(terms: list[Term]) -> list[Array]:
        matrix = np.array([values for _, values in terms])
        keys = [matrix[0], goal.target, *(values for _, values in own)] if len(terms) > 1 else [matrix[0]]
        return list(_inliers(matrix, [np.lexsort((key, group)) for key in keys for group in groups], attempt))

    def formula(terms: list[Term], inliers: Array) -> Expr | None:
        matrix, part = (
            np.array([values[inliers] for _, values in terms]),
            goal.only(np.flatnonzero(inliers).tolist()),
        )
        return linear_formula([expr for expr, _ in terms], matrix, part, space.meter)

    # Each level tries the terms of the one before again, so what they gave is kept.
    found: dict[bytes, tuple[list[Term], Array, Hashable]] = {}
    for terms in _term_sets(attempt, own):
        key = (goal.key, *(expr for expr, _ in terms))
        for inliers in space.once(("planes", key), partial(planes, terms)):
            found.setdefault(inliers.tobytes(), (terms, inliers, key))
    covered = np.zeros(len(goal.rows), int)
    for terms, inliers, line in sorted(found.values(), key=lambda f: len(f[0]) - f[1].sum())[: 3 * LINES]:
        if covered[inliers].min() < 2 and (
            expr := space.once((line, inliers.tobytes()), partial(formula, terms, inliers))
        ):
            covered += inliers
            yield expr


def _rates(attempt: Attempt) -> Iterator[Expr]:
    """Any two rows lie on a line, but that two are the same round multiple of a term is no accident."""
    goal, own = attempt.goal, [term for term in variables(attempt, 3) if term[0].op != "int"]
    for term, values in own + _products(own) if len(goal.rows) < MANY_ROWS else ():
        attempt.space.meter.spend(20 * len(values))
        rates = np.array([float(f"{rate:.{RATE_DIGITS}g}") for rate in (goal.target / values).tolist()])
        counts = Counter(rates[goal.close(rates * values) & (rates != 0)].tolist())
        yield from (call("multiply", term, const(tidy(rate))) for rate in counts if counts[rate] == 2)


def _products(terms: list[Term]) -> list[Term]:
    return [(call("multiply", a[0], b[0]), a[1] * b[1]) for a, b in combinations(terms, 2)]


def _groupings(attempt: Attempt) -> list[Array]:
    """Ways to number the rows so that those with the same flags and enums are together."""
    columns = [attempt.goal.pick(leaf.values) for leaf in attempt.space.categories()[:4]]
    labels = [[()] * len(attempt.goal.rows), *columns] + ([list(zip(*columns))] if len(columns) > 1 else [])
    return [np.unique(list(map(repr, label)), return_inverse=True)[1] for label in labels]


def _term_sets(attempt: Attempt, own: list[Term]) -> Iterator[list[Term]]:
    found = usable_numbers(attempt)
    singles = [(found.expr(n), found.matrix[n]) for n in range(min(len(found), SLOPED[attempt.level]))]
    products = _products(own)
    yield from ([term] for term in {expr: (expr, line) for expr, line in own + products + singles}.values())
    yield from map(list, combinations(own, 2))
    if attempt.level:
        yield from ([product, term] for product in products[:3] for term in own[:3])
        yield from map(list, combinations(own[:4], 3))


def _inliers(matrix: Array, orders: list[Array], attempt: Attempt) -> Iterator[Array]:
    """For each window of rows, the rows on the plane through it, if there are enough to believe in it."""
    goal, size = attempt.goal, len(matrix) + 1
    if len(goal.rows) <= size:
        return
    design = np.vstack([matrix, np.ones(len(goal.rows))]).T
    seeds = np.vstack([np.lib.stride_tricks.sliding_window_view(order, size) for order in orders])
    seeds = seeds[(np.abs(np.linalg.det(design[seeds])) > 1e-9) & (np.ptp(goal.target[seeds], axis=1) > 0)]
    seeds = seeds[:: 1 + len(seeds) // MAX_SEEDS]
    attempt.space.meter.spend(1500 + len(seeds) * (20 + len(goal.rows) // 4))
    weights = np.linalg.solve(design[seeds], goal.target[seeds][..., None])[..., 0]
    hits = np.abs(weights @ design.T - goal.target) <= 3 * goal.tolerance
    seen: set[bytes] = set()
    for seed in np.argsort(-hits.sum(axis=1), kind="stable"):
        inliers = hits[seed]
        if inliers.sum() <= size or len(seen) == LINES:
            return
        if inliers.tobytes() not in seen:
            seen.add(inliers.tobytes())
            yield _refined(design, inliers, attempt) if goal.slack else inliers


def _refined(design: Array, inliers: Array, attempt: Attempt) -> Array:
    """A plane through a few rounded outputs is tilted; fitting it again finds the rest of its rows."""
    goal = attempt.goal
    for reach in (3, 1.3):
        attempt.space.meter.spend(400)
        weights = np.linalg.lstsq(design[inliers], goal.target[inliers], rcond=1e-12)[0]
        near = np.abs(design @ weights - goal.target) <= reach * goal.tolerance
        inliers = near if near.sum() > design.shape[1] else inliers
    return inliers
