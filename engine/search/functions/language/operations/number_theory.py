"""Divisors, primes and counting."""

import math

from engine.search.functions.language.primitive import Primitive as P


def prime_factors(number: int) -> list[int]:
    factors, divisor = [], 2
    while divisor * divisor <= number:
        if number % divisor == 0:
            factors.append(divisor)
            number //= divisor
        else:
            divisor += 1
    return [*factors, number] if number > 1 else factors


def primes_up_to(limit: int) -> list[int]:
    return [n for n in range(2, limit + 1) if all(n % divisor for divisor in range(2, math.isqrt(n) + 1))]


PRIMITIVES = (
    P(
        "prime_factors",
        "prime_factors({0})",
        "the prime factors of {0}",
        "variable",
        3,
        when="{0} < 1e7",
        noun="factors",
    ),
    P(
        "modular_power",
        "pow({0}, {1}, {2})",
        "{0} to the power {1}, modulo {2}",
        "variable variable variable",
        3,
        when="{1} >= 0 and {2} > 0",
        noun="remainder",
    ),
    P(
        "gcd",
        "math.gcd({0}, {1})",
        "the greatest common divisor of {0} and {1}",
        "plain plain",
        2,
        symmetric=True,
        noun="divisor",
    ),
    P(
        "lcm",
        "math.lcm({0}, {1})",
        "the least common multiple of {0} and {1}",
        "plain plain",
        3,
        symmetric=True,
        noun="multiple",
    ),
    P("factorial", "math.factorial({0})", "the factorial of {0}", "count", 3, when="0 <= {0} <= 64"),
    P(
        "choose",
        "math.comb({0}, {1})",
        "{0} choose {1}",
        "count count",
        3,
        when="0 <= {0} <= 200 and {1} >= 0",
    ),
    P(
        "divisors",
        "[k for k in range(1, {0} + 1) if {0} % k == 0]",
        "the divisors of {0}",
        "variable",
        3,
        "{0} <= 2000",
        noun="divisors",
    ),
    P("gcd_of", "math.gcd(*{0})", "the greatest common divisor of {0}", "[int]", 3, noun="divisor"),
    P(
        "lcm_of",
        "math.lcm(*{0})",
        "the least common multiple of {0}",
        "[int]",
        3,
        "len({0}) <= 40",
        noun="multiple",
    ),
    P(
        "modular_inverse",
        "pow({0}, -1, {1})",
        "the inverse of {0} modulo {1}",
        "variable variable",
        4,
        "math.gcd({0}, {1}) == 1 and {1}",
        noun="inverse",
        error="ValueError",
    ),
    P(
        "primes_up_to",
        "primes_up_to({0})",
        "the primes up to {0}",
        "variable",
        3,
        "{0} <= 300",
        noun="primes",
    ),
    P(
        "arrangements",
        "math.perm({0}, {1})",
        "the number of ways to line up {1} of {0}",
        "variable variable",
        3,
        "0 <= {0} <= 200 and {1} >= 0",
    ),
    P("triangular", "{0} * ({0} + 1) // 2", "the sum of the numbers up to {0}", "plain", 3, noun="total"),
)
