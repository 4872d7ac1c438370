"""Checks that multiply by a base and add each item, as many string hashes do."""

import math
from collections.abc import Iterator
from functools import reduce

from engine.search.functions.attempt import Attempt
from engine.search.functions.digits.checks import Check
from engine.search.functions.digits.messages import Message
from engine.search.functions.language.expressions import Expr, call, const

BASES = (*range(2, 138), 256, 257, 1313, 65599)
ROWS_AT_ONCE = 6
LONGEST = 40
MAX_COFACTOR = 64  # the remainders of a few rows may share a small factor besides the modulus


def polynomial_hashes(attempt: Attempt, message: Message, check: Check) -> Iterator[Expr]:
    """With the right base, what the items leave unexplained is `start * base ** length`, modulo the modulus.

    Two rows then give a multiple of the modulus, so it is the greatest common divisor of a few such.
    """
    pairs = [
        (row, n) for row, n in zip(message.rows, check.numbers) if 0 < len(row) <= LONGEST and n is not None
    ]
    high = sorted(number for _, number in pairs)[len(pairs) * 9 // 10] if pairs else 0
    for some in (pairs[:ROWS_AT_ONCE], pairs[-ROWS_AT_ONCE:])[: 1 + bool(attempt.goal.spare)]:
        some.sort(key=lambda pair: len(pair[0]))
        attempt.space.meter.spend(len(BASES) * sum(len(row) + 3 for row, _ in some))
        for base in BASES if len(some) == ROWS_AT_ONCE else ():
            first, *rests = (number - _horner(row, base) for row, number in some)
            shortest = len(some[0][0])
            gaps = (rest - first * base ** (len(row) - shortest) for rest, (row, _) in zip(rests, some[1:]))
            if (multiple := math.gcd(*gaps)) > high:
                divisors = [
                    multiple // n
                    for n in range(1, MAX_COFACTOR)
                    if multiple % n == 0 and multiple // n > high
                ]
                for modulus in divisors[:3]:
                    start = (
                        first * pow(base, -shortest, modulus) % modulus if math.gcd(base, modulus) == 1 else 0
                    )
                    yield check.write(
                        call("polynomial_hash", message.expr, const(base), const(start), _modulus(modulus))
                    )


def _horner(row: list[int], base: int) -> int:
    return reduce(lambda total, item: total * base + item, row)


def _modulus(number: int) -> Expr:
    is_wide_power = number > 1 << 16 and number.bit_count() == 1
    return call("power", const(2), const(number.bit_length() - 1)) if is_wide_power else const(number)
