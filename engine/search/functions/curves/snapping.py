"""Replaces fitted numbers by those that a person would have written, as far as their errors allow."""

import math
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np

from engine.search.functions.constants import tidy
from engine.search.functions.curves.fitting import decomposed, fitted, with_least_worst_error
from engine.search.functions.curves.model import Node
from engine.search.functions.curves.table import Table
from engine.search.functions.curves.tape import Tape
from engine.search.functions.features import Array
from engine.search.functions.language.expressions import Expr, call, const

# Prices are in nats.
DIGIT_PRICE = math.log(10)
FIVE_DISCOUNT = 1.0  # for a last digit of 5
INVERSE_PRICE = 1.5
DIGITS = np.arange(1, 13)
LEAST_ERROR = 3e-13  # relative
REFIT_ROUNDS = 6
SURE = -4  # numbers with less doubt than this are fixed together
PI = call("pi", const(math.pi))


class Frame(NamedTuple):
    """A number may be a short decimal times `value`, which is `above / below`, or `value` over a decimal."""

    value: float
    price: float
    above: Expr | None = None
    below: Expr | None = None


DECIMAL = (Frame(1, 0),)
THIRDS = (*DECIMAL, Frame(1 / 3, 2.6, below=const(3)), Frame(1 / 9, 4, below=const(9)))
FRACTIONS = (
    *THIRDS,
    *(Frame(1 / n, 2.6, below=const(n)) for n in (12, 60)),
    *(Frame(1 / n, 4.5, below=const(n)) for n in (7, 24, 52, 360, 365)),
    *(
        Frame(1 / n, 5.5, below=const(n))
        for n in (255, 256, 1023, 1024, 4095, 4096, 16384, 32768, 65535, 65536)
    ),
)
CONSTANTS = (
    *THIRDS,
    Frame(1 / 12, 4, below=const(12)),  # a month's interest
    Frame(math.pi, 3, PI),
    Frame(1 / math.pi, 4, below=PI),
    Frame(math.pi / 3, 5, PI, const(3)),
    Frame(math.pi**2, 5.5, call("square", PI)),
    Frame(math.pi**-2, 5.5, below=call("square", PI)),
    Frame(math.pi**0.5, 6, call("sqrt", PI)),
    Frame(math.pi**-0.5, 6, below=call("sqrt", PI)),
    Frame((2 * math.pi) ** -0.5, 6, below=call("sqrt", call("multiply", const(2), PI))),
    *(Frame(n**0.5, 5.5, call("sqrt", const(n))) for n in (2, 3)),
    Frame(math.log(2), 5.5, call("log", const(2))),
)
EVERY_FRAME = tuple(dict.fromkeys(FRACTIONS + CONSTANTS))


class Spelling(NamedTuple):
    value: float
    price: float
    decimal: float
    frame: Frame
    is_inverse: bool  # the frame is divided by the decimal


@cache
def _layout(frames: tuple[Frame, ...], has_inverses: bool) -> tuple[Array, Array, Array]:
    signs = np.repeat([1, -1][: 1 + has_inverses], len(frames))[:, None]
    values, prices = (np.resize([frame[n] for frame in frames], signs.shape) for n in (0, 1))
    return signs, values, prices + INVERSE_PRICE * (signs < 0)


@lru_cache(maxsize=4096)
def simplest(value: float, error: float, frames: tuple[Frame, ...]) -> Spelling:
    """The likeliest number near `value`: each digit has a price, and so has each standard error away."""
    error = max(error, LEAST_ERROR * abs(value))
    if abs(value) <= 3 * error or not 1e-200 < abs(value) < 1e200:
        return Spelling(0, 0, 0, DECIMAL[0], False)
    signs, factors, prices = _layout(frames, frames is not DECIMAL)
    wanted = (abs(value) / factors) ** signs
    units = 10.0 ** (np.floor(np.log10(wanted)) - DIGITS + 1)
    units = np.hstack([units, 5 * units[:, 1:]])
    lengths = np.concatenate([DIGIT_PRICE * DIGITS, DIGIT_PRICE * DIGITS[1:] - FIVE_DISCOUNT])
    decimals = np.rint(wanted / units) * units
    prices = prices + np.where(np.abs(decimals - 1) < 1e-13, 0.5, lengths)
    totals = prices + ((factors * decimals**signs - abs(value)) / error) ** 2 / 2
    line, place = np.unravel_index(np.argmin(totals), totals.shape)
    decimal, frame, is_inverse = tidy(decimals[line, place]), frames[line % len(frames)], signs[line, 0] < 0
    size = frame.value / decimal if is_inverse else frame.value * decimal
    return Spelling(math.copysign(size, value), float(prices[line, place]), decimal, frame, bool(is_inverse))


class Estimate(NamedTuple):
    """How a table's outputs scatter about the right model."""

    table: Table
    weights: Array  # one over each row's standard error; 0 for a wrong row
    frames: tuple[Frame, ...]
    bias: float = 0  # an error that all rows may share, as when many ties are rounded up
    is_bounded: bool = False  # the errors are those of rounding, so the largest counts and not their squares

    def refit(self, model: Node) -> Node:
        model = fitted(model, self.table, REFIT_ROUNDS, self.weights, is_robust=False).model
        return with_least_worst_error(model, self.table, self.weights) if self.is_bounded else model

    def errors(self, tape: Tape) -> Array:
        """The standard error of each free number."""
        self.table.meter.spend(1000 + 400 * len(tape.numbers))
        jacobian = tape.jacobian(tape.influences(tape.run(tape.numbers)))
        directions, sizes, over_rows = decomposed(jacobian * self.weights)
        responses = directions / np.maximum(sizes, 1e-14)
        drifts = responses @ (over_rows @ self.weights) * self.bias
        errors: Array = np.sqrt((responses**2).sum(axis=1) + drifts**2)
        # Between sharp bounds an estimate narrows with the number of rows, and not with its root.
        return errors / math.sqrt(len(self.weights)) if self.is_bounded else errors

    def guesses(self, tape: Tape) -> list[tuple[int, Spelling, float]]:
        """For each free number: its place, the simplest value that it could have, and its error."""
        frames = [
            DECIMAL if tape.nodes[n].keys else self.frames
            for n in tape.spans
            for _ in range(tape.nodes[n].numbers.size)
        ]
        places = np.flatnonzero(tape.free).tolist()
        errors = self.errors(tape).tolist() if places else []
        # A number that no row depends on has no error to go by.
        errors = [error or abs(tape.numbers[n]) / 100 for n, error in zip(places, errors)]
        return [(n, simplest(float(tape.numbers[n]), e, frames[n]), e) for n, e in zip(places, errors)]


def snapped(model: Node, estimate: Estimate) -> Node:
    """Fixes the surest numbers first. Each one that is fixed makes the rest more precise."""
    while (tape := Tape(model, len(estimate.weights))).free.any():
        numbers, free = tape.numbers.copy(), tape.free.copy()
        # The odds that so simple a number would lie so near by chance, as a logarithm.
        doubts = [
            (
                guess.price + math.log(error / abs(guess.value) + 1e-300) if guess.value else 0,
                place,
                guess.value,
            )
            for place, guess, error in estimate.guesses(tape)
        ]
        for doubt, place, value in sorted(doubts):
            if doubt < SURE or free.sum() == len(doubts):
                numbers[place], free[place] = value, False
        model = estimate.refit(tape.tree(numbers, free))
    return model
