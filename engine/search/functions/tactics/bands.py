"""A scale of bands, such as grades or postage. Sorting the rows shows it, however many bands there are."""

from collections import Counter
from collections.abc import Iterator
from itertools import starmap

import numpy as np

from engine.search.functions.attempt import Attempt
from engine.search.functions.constants import roundest, roundest_date, tidy
from engine.search.functions.features import Array, as_floats
from engine.search.functions.language.expressions import Expr, call, const
from engine.search.functions.tactics.linear import variables
from engine.search.functions.tactics.scores import scores
from engine.values import Json

LEAST_BANDS, MOST_BANDS = 3, 60
LEAST_WIDTH = 3  # different numbers in a band, on average; fewer make a table of the examples
MAX_KEYS, MAX_AMOUNTS = 24, 3
NEW_BAND = 0.9  # in wrong rows: so one row makes a band between two others, but not inside one
HAIR = 1e-6  # of a gap; keeps a threshold off the end that it may not touch

Gap = tuple[float, float]  # the last number of one band, and the first of the next


def banded(attempt: Attempt) -> Iterator[Expr]:
    """Each band has an output of its own, or a rate that applies to the whole of an amount."""
    goal = attempt.goal
    labels = list(dict.fromkeys(goal.values))
    keys = [entry.expr for entry in attempt.space.entries("num", attempt.level)[:MAX_KEYS]]
    if LEAST_BANDS <= len(labels) <= len(goal.rows) // 2:
        places = np.array(list(map(labels.index, goal.values)))
        agrees = places[:, None] == np.arange(len(labels))
        yield from _scales(attempt, keys, labels, agrees)
        if not (attempt.best and attempt.has_paid and not attempt.best.wrong):
            yield from _scales(attempt, scores(attempt, places), labels, agrees)
    for amount, values in variables(attempt, MAX_AMOUNTS) if goal.kind == "float" else ():
        lows, highs = np.sort([(goal.target + side * goal.tolerance) / values for side in (-1, 1)], axis=0)
        order = np.argsort(lows)
        if 2 * np.count_nonzero(lows[order][1:] <= highs[order][:-1]) > len(values):  # rates recur
            attempt.space.meter.spend(30 * len(values))
            ranges = [pair for pair in zip(lows.tolist(), highs.tolist()) if np.isfinite(pair).all()]
            rates = [rate for rate, _ in Counter(starmap(roundest, ranges)).most_common(MOST_BANDS)]
            agrees = goal.close(np.outer(rates, values)).T
            yield from (call("multiply", amount, scale) for scale in _scales(attempt, keys, rates, agrees))


def _scales(attempt: Attempt, keys: list[Expr], labels: list[Json], agrees: Array) -> Iterator[Expr]:
    """`agrees` says for each row which of the labels would get it right."""
    goal, space, orders = attempt.goal, attempt.space, set[bytes]()
    for key in keys:
        numbers = as_floats(space.evaluate(key, goal.rows))
        space.meter.spend(len(numbers))
        ordered = agrees[np.argsort(numbers, kind="stable")]
        breaks = np.count_nonzero(~(ordered[1:] & ordered[:-1]).any(axis=1))
        if not np.isfinite(numbers).all() or breaks > min(len(labels), MOST_BANDS) + 2 * goal.spare:
            continue
        points, ranks = np.unique(numbers, return_inverse=True)
        if ranks.tobytes() in orders:
            continue  # a number's square has the same bands, with thresholds that only look rounder
        orders |= {ranks.tobytes(), (ranks.max() - ranks).tobytes()}
        votes = np.zeros((len(points), len(labels)))
        np.add.at(votes, ranks, agrees)
        space.meter.spend(40 * len(points))
        ends = np.flatnonzero(np.diff(path := _likeliest(votes))).tolist()
        if len(set(path)) >= max(LEAST_BANDS, len(ends)):  # one label may recur, as north does
            gaps = [(float(points[end]), float(points[end + 1])) for end in ends]
            values = [labels[path[end]] for end in (*ends, -1)]
            counts = np.cumsum(np.diff(path, prepend=path[0]) != 0)
            yield from (call("look_up", const(values), count) for count in _in_units(key, points, counts))
            if len(points) >= LEAST_WIDTH * len(values):
                yield from (_scale(key, op, gaps, values) for op in ("less", "at_most"))


def _likeliest(votes: Array) -> list[int]:
    """The label at each point that gets most rows right with the fewest bands (Viterbi)."""
    scores = [votes[0]]
    for line in votes[1:]:
        scores.append(np.maximum(scores[-1], scores[-1].max() - NEW_BAND) + line)
    path = [int(scores.pop().argmax())]
    for line in reversed(scores):
        path.append(path[-1] if line[path[-1]] >= line.max() - NEW_BAND else int(line.argmax()))
    return path[::-1]


def _scale(key: Expr, op: str, gaps: list[Gap], labels: list[Json]) -> Expr:
    """Every band ends in the same way, so a row on one threshold settles them all."""
    program = const(labels[-1])
    for gap, label in reversed(list(zip(gaps, labels))):
        program = call("if", _test(key, op, *gap), const(label), program)
    return program


def _test(key: Expr, op: str, low: float, high: float) -> Expr:
    if key.op == "day_number":
        return call("less", *key.args, const(roundest_date(low, high)))
    hair = HAIR * (high - low)
    ends = (low + hair, tidy(high)) if op == "less" else (tidy(low), high - hair)
    return call(op, key, const(roundest(*ends)))


def whole_units(attempt: Attempt) -> Iterator[Expr]:
    """A number in another unit, rounded to a whole one: bands of one width, counted from zero."""
    for key, values in variables(attempt, MAX_AMOUNTS) if len(set(attempt.goal.values)) > LEAST_BANDS else ():
        attempt.space.meter.spend_on_array(12 * len(values))
        yield from _in_units(key, values, attempt.goal.target)


def _in_units(key: Expr, numbers: Array, counts: Array) -> Iterator[Expr]:
    """Each row bounds the unit from both sides."""
    numbers, counts = numbers[numbers > 0], counts[numbers > 0]
    for op, shift in (("floor", 0), ("round", 0.5), ("ceil", 1)) if len(numbers) > LEAST_BANDS else ():
        least, most = float(((counts - shift) / numbers).max()), float(((counts - shift + 1) / numbers).min())
        if 0 < least <= most:
            yield call(op, call("divide", key, const(roundest(1 / most, 1 / least))))
            yield call(op, call("multiply", key, const(roundest(least, most))))
