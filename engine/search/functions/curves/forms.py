"""Chooses, among equal ways to arrange a model, the one whose numbers are simplest.

A fit cannot tell `0.3255 * peak + 0.126 * off_peak` from `(0.31 * peak + 0.12 * off_peak) * 1.05`.
"""

import math
from functools import partial

import numpy as np

from engine.search.functions.constants import scalars
from engine.search.functions.curves.algebra import (
    coefficients,
    flattened,
    scaled,
    simplified,
)
from engine.search.functions.curves.model import (
    Node,
    fixed,
    parts,
    places,
    product,
    replaced,
)
from engine.search.functions.curves.rewrites import determined, other_functions, rearrangements
from engine.search.functions.curves.snapping import (
    CONSTANTS,
    DECIMAL,
    DIGIT_PRICE,
    DIGITS,
    Estimate,
    Spelling,
    simplest,
)
from engine.search.functions.curves.tape import Tape
from engine.search.functions.curves.writing import written
from engine.search.functions.language.expressions import walk

MAX_REWRITES = 6
MAX_SIZE = 30
OPERATION_PRICE = 1.0  # in nats
LEAST_PRICES = (
    2 * DIGIT_PRICE,
    DIGIT_PRICE,
)  # of a tariff's number, and a formula's: no gain in fewer digits
MAGNITUDE_PRICE = 0.4  # for each power of ten that a number is from 1
NEGLIGIBLE = 4  # in standard errors of an output
STEPS_PER_TRIAL = 2500
# What a whole amount may have been multiplied by: a tax, a discount, or one over a period.
COMMON_FACTORS = np.array([*(n / 400 for n in range(300, 521) if n != 400), 1 / 12, 1 / 60, 1 / 365, 1 / 3])


def best_form(model: Node, estimate: Estimate) -> Node:
    """Functions get their bases and phases first, while each still has a coefficient of its own."""
    model = _without_zeros(determined(model), estimate)
    price = price_of(model, estimate)
    is_formula = estimate.frames is CONSTANTS
    for rewrites in (other_functions, partial(rearrangements, is_formula=is_formula)):
        for _ in range(MAX_REWRITES if model.size <= MAX_SIZE else 0):
            others = [
                determined(replaced(model, path, new))
                for path, node in places(model)
                for new in rewrites(node)
            ]
            if rewrites is not other_functions:
                others += [
                    determined(flattened(model)),
                    *([] if is_formula else _with_common_factor(model, estimate)),
                ]
            prices = [price_of(other, estimate) for other in others]
            if not others or min(prices) >= price - 1e-9:
                break
            model, price = others[prices.index(min(prices))], min(prices)
    return model


def forms(model: Node, estimate: Estimate) -> list[Node]:
    """The best form; and for cents with one exponential, also the best as compound interest. Shorter first.

    That an annuity's factor is its rate of interest shows only once the rest has been rearranged around it.
    """
    price = partial(price_of, estimate=estimate)
    best = best_form(model, estimate)
    growths = [(path, node) for path, node in places(model) if node.op == "exp"]
    if len(growths) != 1 or estimate.table.grid.places != 2:
        return [best]
    [(path, growth)] = growths
    others = [
        determined(replaced(model, path, new)) for new in other_functions(growth) if new.op == "compounded"
    ]
    return sorted([best, best_form(min(others, key=price), estimate)], key=price) if others else [best]


def price_of(model: Node, estimate: Estimate) -> float:
    """The length of the model as it would be written, with each number as simple as its error allows."""
    estimate.table.meter.spend(STEPS_PER_TRIAL)
    tape = Tape(model, len(estimate.weights))
    if not np.isfinite(tape.numbers).all() or not np.isfinite(tape.run(tape.numbers)[0]).all():
        return math.inf
    numbers, guesses = tape.numbers.copy(), estimate.guesses(tape)
    zeros = _zeros(tape, guesses, estimate)
    for place, guess, _ in guesses:
        if guess.value or place in zeros:
            numbers[place] = guess.value
    nodes = list(walk(written(simplified(tape.tree(numbers, np.zeros(len(numbers), bool))))))
    constants = [each for node in nodes if node.op == "const" for each in scalars(node.value)]
    constants = sorted({each for each in constants if type(each) in (int, float)})
    sizes = [abs(each) for each in constants if abs(each) not in (0, 1, math.pi)]
    least = LEAST_PRICES[estimate.frames is CONSTANTS]
    digits = sum(max(least, simplest(size, 0, DECIMAL).price) for size in sizes)
    operations = sum(bool(node.args) or node.text.startswith("-") for node in nodes) + _oddness(
        model, estimate
    )
    operations += 2 * sum(node.op == "pi" for node in nodes)
    return (
        digits + MAGNITUDE_PRICE * sum(abs(math.log10(size)) for size in sizes) + OPERATION_PRICE * operations
    )


def _oddness(model: Node, estimate: Estimate) -> float:
    """What a reader would stumble on, in operations."""
    is_formula = estimate.frames is CONSTANTS
    columns = {node.column for _, node in places(model) if node.column}
    # A difference is a quantity of its own, unless one of its ends is used apart from it.
    found = (1.0 if is_formula else 8.0) * sum(end in columns for column in columns for end in column.ends)
    for _, node in places(model):
        # A flag's factor counts from 1, but a label's rate is seldom 1.
        if node.numbers.size > 2 and not node.keys[0].edges:
            found += 7 * (np.abs(node.numbers - 1) < 1e-4).any()
        found += 0.5 * (node.op == "larger")
        found += 2 * (
            node.op == "compounded" and node.args[0].is_scalar and node.args[1].value not in (1, 12)
        )
        found += node.op == "product" and {"sum", "number"} == {arg.op for arg in node.args}
        if node.op == "sum" and is_formula:  # as in 12 - 12 * x
            sizes = np.abs(coefficients(node))
            found += bool(
                np.allclose(sizes, sizes[0], 1e-4, 0) and not math.isclose(sizes[0], 1, rel_tol=1e-4)
            )
        if node.op == "sum" and not is_formula:  # a factor that all terms have belongs outside
            shared = set.intersection(
                *({each.form for each in parts(term, "product") if each.column} for term in node.args)
            )
            found += 2 * len(node.args) * bool(shared)
        # A fraction within a fraction is hard to read, and decimals are exact only if the division is last.
        if node.op in ("product", "power"):
            inner = [each for arg in node.args if arg.op == "sum" for _, each in places(arg)]
            has_divisor = any(each.op == "power" and each.args[1].numbers.sum() < 0 for each in inner)
            found += has_divisor * (1.5 if is_formula else 3)
    return found


def _zeros(tape: Tape, guesses: list[tuple[int, Spelling, float]], estimate: Estimate) -> list[int]:
    """The numbers that may be 0. Two that can stand in for each other each seem so, and are not."""
    outputs, found = tape.run(tape.numbers)[0], []
    for place in [place for place, guess, _ in guesses if not guess.value]:
        numbers = tape.numbers.copy()
        numbers[place] = 0
        if np.abs((tape.run(numbers)[0] - outputs) * estimate.weights).mean() < NEGLIGIBLE:
            found.append(place)
    return found


def _without_zeros(model: Node, estimate: Estimate) -> Node:
    tape = Tape(model, len(estimate.weights))
    numbers, free = tape.numbers.copy(), tape.free.copy()
    zeros = _zeros(tape, estimate.guesses(tape), estimate)
    numbers[zeros], free[zeros] = 0, False
    return simplified(estimate.refit(tape.tree(numbers, free)))


def _with_common_factor(model: Node, estimate: Estimate) -> list[Node]:
    """The model over the usual factor that leaves its coefficients fewest digits."""
    tape = Tape(model, len(estimate.weights))
    own = set(coefficients(model))
    known = [(tape.numbers[n], error) for n, guess, error in estimate.guesses(tape) if guess.value]
    known = [pair for pair in known if pair[0] in own]
    if len(known) < 2:
        return []
    values, errors = (np.abs(np.array(each))[:, None, None] / COMMON_FACTORS[:, None] for each in zip(*known))
    units = 10.0 ** (np.floor(np.log10(values)) - DIGITS + 1)
    misses = (np.rint(values / units) * units - values) / np.maximum(errors, 1e-12 * values)
    prices = (DIGIT_PRICE * np.maximum(DIGITS, 2) + misses**2 / 2).min(axis=2).sum(axis=0)
    factors = COMMON_FACTORS[np.argsort(prices, kind="stable")[:3]]
    return [simplified(product(scaled(model, 1 / factor), fixed(factor))) for factor in factors]
