"""Checks that multiply by a base and mix in each item, as many string hashes do."""

import math
import zlib
from collections.abc import Iterator
from functools import reduce
from itertools import product

from engine.search.functions.attempt import Attempt
from engine.search.functions.digits.checks import Check
from engine.search.functions.digits.messages import Message
from engine.search.functions.language.expressions import Expr, call, const
from engine.search.functions.language.primitives import PRIMITIVES

BASES = (*range(2, 138), 256, 257, 1313, 65599)
ROWS_AT_ONCE = 6
LONGEST = 40
HASHES = ("polynomial_hash", "xor_then_multiply", "multiply_then_xor")
WIDTHS = (8, 16, 24, 31, 32, 64)  # in bits
ROWS_FOR_BITS = 8
MOST_GUESSES = 8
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


def binary_hashes(attempt: Attempt, message: Message, check: Check) -> Iterator[Expr]:
    """Modulo a power of two, the low bits of a hash depend only on the low bits of its multiplier and start.

    So both are found one bit at a time, however large they are.
    """
    pairs = [
        (row, n) for row, n in zip(message.rows, check.numbers) if 1 < len(row) <= LONGEST and n is not None
    ]
    if len(pairs) < ROWS_FOR_BITS:
        return
    high = sorted(number for _, number in pairs)[len(pairs) * 9 // 10]
    width = next((width for width in WIDTHS if high < 1 << width), 0)
    samples = (pairs[:ROWS_FOR_BITS], pairs[-ROWS_FOR_BITS:])[: 1 + bool(attempt.goal.spare)]
    for op, some in product(HASHES if width else (), samples):
        for multiplier, start in _lifted(attempt, op, some, width):
            if multiplier > 1:
                yield check.write(
                    call(op, message.expr, const(multiplier), const(start), _modulus(1 << width))
                )


def _lifted(
    attempt: Attempt, op: str, pairs: list[tuple[list[int], int]], width: int
) -> list[tuple[int, int]]:
    """The odd multipliers, each with its start, that give every pair's number."""
    hashed, found = PRIMITIVES[op].apply, [(1, 0)]
    for bit in (1 << place for place in range(width)):
        attempt.space.meter.spend(len(found) * sum(len(row) + 3 for row, _ in pairs))
        longer = (
            (multiplier | high, start | other)
            for (multiplier, start), high, other in product(found, (0, bit), (0, bit))
        )
        found = [
            guess
            for guess in dict.fromkeys(longer)
            if all(hashed(row, *guess, 2 * bit) == number % (2 * bit) for row, number in pairs)
        ][:MOST_GUESSES]
    return found


def buckets(message: Message, check: Check) -> Iterator[Expr]:
    """A remainder of the usual CRC-32, as when keys are spread over shards."""
    pairs = [(row, n) for row, n in zip(message.rows, check.numbers) if row and n is not None]
    for some in (pairs[:ROWS_AT_ONCE], pairs[-ROWS_AT_ONCE:]):
        modulus = math.gcd(*(zlib.crc32(bytes(row)) - number for row, number in some))
        if modulus > max(1, *(number for _, number in some)):
            yield check.write(call("modulo", call("crc32", message.expr), const(modulus)))


def _horner(row: list[int], base: int) -> int:
    return reduce(lambda total, item: total * base + item, row)


def _modulus(number: int) -> Expr:
    is_wide_power = number > 1 << 16 and number.bit_count() == 1
    return call("power", const(2), const(number.bit_length() - 1)) if is_wide_power else const(number)
