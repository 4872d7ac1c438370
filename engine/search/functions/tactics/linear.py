"""Solves for constants: linear, polynomial and modular forms over the enumerated numbers."""

from collections.abc import Iterator
from itertools import combinations_with_replacement

import numpy as np

from engine.search.functions.attempt import Attempt
from engine.search.functions.features import Array, Features, as_floats
from engine.search.functions.kinds import NUMBERS
from engine.search.functions.language.expressions import Expr, call, const
from engine.search.functions.tactics.coefficients import linear_formula
from engine.search.functions.tactics.lookup import first_lines, usable_numbers

PAIRED = ((4, 100), (12, 600), (30, 2500), (80, 6000), (200, 12000))  # first and second terms, by level
LARGEST_TRIED, WRAP_ROWS = 1000, 64
USUAL_MODULI = (7, 10, 12, 24, 26, 60, 97, 100, 256, 360, 1000)
MAX_TERMS = 64
SPARE_ROWS = 1  # a formula must be tested by this many more rows than it has weights


def variables(attempt: Attempt, most: int = 8) -> list[tuple[Expr, Array]]:
    """The input's own numbers and flags, where they vary on the goal's rows."""
    found = []
    for leaf in attempt.space.leaves:
        if leaf.kind in (*NUMBERS, "bool") and leaf.cost == 1:
            values = as_floats(attempt.goal.pick(leaf.values))
            if np.isfinite(values).all() and np.ptp(values) > 0:
                found.append((call("int", leaf.expr) if leaf.kind == "bool" else leaf.expr, values))
    return found[:most]


def linear(attempt: Attempt) -> Iterator[Expr]:
    """Weighted sums of one or two of the enumerated numbers."""
    found, goal = usable_numbers(attempt), attempt.goal
    centred = found.matrix - found.matrix.mean(axis=1, keepdims=True)
    target = goal.target - goal.target.mean()
    if not target.any():
        return
    for line in _explaining(centred, target, attempt):
        yield from _formula([line], found, attempt)
    firsts, seconds = PAIRED[attempt.level]
    pairs = []
    for first in range(min(firsts, len(found))):
        if found.costs[first] + 3 < attempt.cost_to_beat and (norm := centred[first] @ centred[first]):
            unit = centred[first] / np.sqrt(norm)
            others = centred[:seconds] - np.outer(centred[:seconds] @ unit, unit)
            rest = target - (target @ unit) * unit
            if np.abs(rest).max() > 2 * goal.tolerance.max():
                pairs += [[first, second] for second in _explaining(others, rest, attempt)]
    for pair in sorted(pairs, key=lambda pair: found.costs[pair].sum())[:4]:
        yield from _formula(pair, found, attempt)


def _explaining(lines: Array, target: Array, attempt: Attempt) -> list[int]:
    """The first lines of which `target` is a multiple."""
    attempt.space.meter.spend_on_array(3 * lines.size)
    norms = np.einsum("ij,ij->i", lines, lines)
    total = target @ target
    unexplained = total - (lines @ target) ** 2 / norms
    allowed = (attempt.goal.tolerance**2).sum() + 1e-12 * total
    return first_lines((unexplained <= allowed) & (norms > 1e-12), 3)


def _formula(lines: list[int], found: Features, attempt: Attempt) -> Iterator[Expr]:
    return _fitted([(found.expr(line), found.matrix[line]) for line in lines], attempt)


def _fitted(terms: list[tuple[Expr, Array]], attempt: Attempt) -> Iterator[Expr]:
    if terms and len(attempt.goal.rows) >= len(terms) + 1 + SPARE_ROWS:
        exprs, lines = zip(*terms)
        if formula := linear_formula(exprs, np.array(lines), attempt.goal, attempt.space.meter):
            yield formula


def polynomial(attempt: Attempt) -> Iterator[Expr]:
    """Polynomials in all of the input's numbers."""
    yield from _fitted(variables(attempt, MAX_TERMS), attempt)
    known = variables(attempt)
    terms = list(known)
    for degree in (2, 3, 4)[: max(0, 4 - len(known)) or 1]:
        for factors in combinations_with_replacement(known, degree):
            exprs, lines = zip(*factors)
            terms.append((monomial(exprs), np.prod(lines, axis=0)))
        yield from _fitted(terms[::-1], attempt)


def monomial(factors: tuple[Expr, ...]) -> Expr:
    first, times = factors[0], factors.count(factors[0])
    power = {1: first, 2: call("square", first)}.get(times) or call("power", first, const(times))
    return call("multiply", power, monomial(factors[times:])) if factors[times:] else power


def modular(attempt: Attempt) -> Iterator[Expr]:
    """`(a * n + b) % m + c`, for an enumerated integer n."""
    found, target = usable_numbers(attempt).first(PAIRED[attempt.level][1]), attempt.goal.target
    found = found.select(np.flatnonzero((found.matrix % 1 == 0).all(axis=1)))
    low, high = int(target.min()), int(target.max())
    if low >= 0:  # a counter that wraps, at a size that may be far above any output
        attempt.space.meter.spend_on_array(4 * found.matrix[:, :WRAP_ROWS].size)
        gaps = (found.matrix - target)[:, :: 1 + len(target) // WRAP_ROWS]
        sizes = np.gcd.reduce(np.where(np.abs(gaps) < 2**53, gaps, 1).astype(np.int64), axis=1)
        for line in np.flatnonzero(sizes > max(high, LARGEST_TRIED))[:2]:
            yield call("modulo", found.expr(line), const(int(sizes[line])))
    for base in dict.fromkeys((0, low)):
        span = high - base + 1
        if low < base or not 1 < span <= LARGEST_TRIED:
            continue
        usual = [modulus for modulus in USUAL_MODULI if span <= modulus <= 2 * span]
        for modulus in dict.fromkeys((span, span + 1, *usual)):
            for factor in (1, -1, *range(2, min(modulus - 1, 32))):
                some = found if abs(factor) == 1 else found.first(3)
                attempt.space.meter.spend_on_array(8 * some.matrix[:, :12].size)
                for line, shift in _congruent(factor * some.matrix, target - base, modulus):
                    yield _modular_form(some.expr(line), factor, shift, modulus, base)


def _congruent(lines: Array, target: Array, modulus: int) -> Iterator[tuple[int, int]]:
    """The first lines that differ from `target` by a constant modulo `modulus`, and wrap around."""
    likely = np.arange(len(lines))
    for rows in (3, 12):  # a few rows rule out most lines
        head = (target[:rows] - lines[likely, :rows]) % modulus
        likely = likely[(head == head[:, :1]).all(axis=1)]
    if not len(likely := likely[:200]):
        return
    gaps = target - lines[likely]
    shifts = gaps % modulus
    for n in first_lines((shifts == shifts[:, :1]).all(axis=1) & (np.ptp(gaps, axis=1) > 0), 2):
        yield int(likely[n]), int(shifts[n, 0])


def _modular_form(term: Expr, factor: int, shift: int, modulus: int, base: int) -> Expr:
    if factor == -1:
        term = call("subtract", const(shift), term) if shift else call("negate", term)
    else:
        term = call("multiply", term, const(factor)) if factor > 1 else term
        if shift:
            forwards = 2 * shift <= modulus
            term = call(
                "add" if forwards else "subtract", term, const(shift if forwards else modulus - shift)
            )
    wrapped = call("modulo", term, const(modulus))
    return call("add", wrapped, const(base)) if base else wrapped
