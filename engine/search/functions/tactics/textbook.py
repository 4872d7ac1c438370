"""Standard formulas that are too long to enumerate. Each is tried as it is, up to a factor."""

from collections.abc import Iterator
from itertools import pairwise, permutations, product, starmap

import numpy as np

from engine.search.functions.attempt import Attempt
from engine.search.functions.constants import roundest, scalars
from engine.search.functions.features import as_floats
from engine.search.functions.kinds import DATE, NUMBERS
from engine.search.functions.language.expressions import TRUE, Binder, Expr, call, const, var
from engine.search.functions.roundings import spelt_to_last_place
from engine.search.functions.tactics.coefficients import linear_formula
from engine.search.functions.tactics.loops.shapes import ONE, each

MAX_NUMBERS = 5
TRIAL_ROWS = 5
TRIMS = ((1, 0), (2, 0), (0, 1), (1, 1), (2, 2))  # items left out at the low and the high end
LIMITS = 50  # that are tried within the range of the items
NEAR = 0.02  # relative; the outputs are rounded
AMOUNT, PERIOD = var("amount"), var("period")


def textbook_formulas(attempt: Attempt) -> Iterator[Expr]:
    goal, space = attempt.goal, attempt.space
    if attempt.depth or len(goal.rows) < 2 * TRIAL_ROWS:
        return
    trial = np.argsort(-np.abs(goal.target), kind="stable")[:TRIAL_ROWS]
    for term in (*_series(attempt), *_distances(attempt), *_shares_of_month(attempt), *_totals(attempt)):
        ratios = goal.target[trial] / as_floats(space.evaluate(term, tuple(goal.rows[n] for n in trial)))
        if (np.abs(ratios / (factor := np.median(ratios)) - 1) < NEAR / 10).sum() < TRIAL_ROWS - 1:
            continue
        values = as_floats(space.evaluate(term, goal.rows))
        rows = np.flatnonzero(np.abs(goal.target - factor * values) <= NEAR * np.abs(goal.target)).tolist()
        rounded = goal.only(rows).within(max(goal.slack, default=goal.resolution / 2))
        if formula := linear_formula([term], values[None, rows], rounded, space.meter):
            yield from spelt_to_last_place(attempt, formula)


def _variables(attempt: Attempt, *kinds: str) -> list[Expr]:
    leaves = attempt.space.leaves
    return [leaf.expr for leaf in leaves if leaf.kind in kinds and leaf.cost == 1][:MAX_NUMBERS]


def _series(attempt: Attempt) -> Iterator[Expr]:
    """The present value of cash flows, and the value of a polynomial."""
    for items, number in product(_variables(attempt, "[int]", "[float]")[:2], _variables(attempt, *NUMBERS)):
        growths = (call("add", ONE, number), call("add", ONE, call("divide", number, const(100))))
        powers = (PERIOD, call("add", PERIOD, ONE))
        terms = [*product(["divide"], growths, powers), ("multiply", number, PERIOD)]
        for source, (op, base, power) in product((items, call("reverse", items)), terms):
            body = call(op, AMOUNT, call("raised", base, power))
            yield call("sum", Expr("each", (source, body, TRUE), Binder((AMOUNT.text,), PERIOD.text).text))


def _distances(attempt: Attempt) -> Iterator[Expr]:
    """Between two places on a globe. The factor is its radius."""
    for places in permutations(numbers := _variables(attempt, "float"), 4):
        if numbers.index(places[0]) < numbers.index(places[2]):
            yield call("great_circle", *places)


def _shares_of_month(attempt: Attempt) -> Iterator[Expr]:
    """An amount for the days up to a date, or from it, out of all those in its month."""
    texts = (leaf for leaf in attempt.space.leaves if leaf.kind == "str" and leaf.cost == 1)
    dates = [call("iso_date", leaf.expr) for leaf in texts if DATE.fullmatch(str(leaf.values[0]))]
    for date, amount in product(dates[:2], _variables(attempt, *NUMBERS)):
        day = call("day_of", date)
        length = call("month_length", call("year_of", date), call("month_of", date))
        left = call("subtract", length, day)
        for days in (day, left, call("subtract", day, ONE), call("add", left, ONE)):
            yield call("divide", call("multiply", amount, days), length)


def _totals(attempt: Attempt) -> Iterator[Expr]:
    """Without the extremes, as in judging; or of what lies beyond a limit, as in overtime."""
    for items in _variables(attempt, "[int]", "[float]")[:2]:
        for op, (low, high) in product(("sum", "mean"), TRIMS):
            kept = call("drop", call("sorted", items), const(low)) if low else call("sorted", items)
            yield call(op, call("take", kept, const(-high)) if high else kept)
        numbers = as_floats(list(scalars(attempt.space.evaluate(items, attempt.goal.rows))))
        edges = np.linspace(np.nanmin(numbers), np.nanmax(numbers), LIMITS + 1).tolist()
        for limit in map(const, dict.fromkeys(starmap(roundest, pairwise(edges)))):
            for part in (("excess", AMOUNT, limit), ("excess", limit, AMOUNT), ("smaller", AMOUNT, limit)):
                yield call("sum", each(items, (AMOUNT,), call(*part)))
