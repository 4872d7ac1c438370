"""Solves linear equations modulo any number, although a few of them may be wrong."""

from collections.abc import Sequence
from functools import cache
from operator import mul

from engine.search.functions.meter import Meter

Equation = tuple[Sequence[int], int]  # the factor of each unknown, and the result

SPARE_EQUATIONS = 4
LARGEST_TRIAL_DIVISOR = 1000


def solution(equations: list[Equation], modulus: int, wrong: int, meter: Meter) -> list[int] | None:
    """Unknowns that satisfy all but `wrong` equations. Those that the equations leave open are 0."""
    spare = len(equations) - len(equations[0][0]) - SPARE_EQUATIONS if equations else -1
    if spare < 0:
        return None
    wrong = min(wrong, spare // 4)
    middle = len(equations) // 2
    # A wrong equation spoils the result only if it is among the first, so other orders are tried.
    for ordered in (equations, equations[::-1], equations[middle:] + equations[:middle])[: 3 if wrong else 1]:
        unknowns = _by_prime_powers(ordered, modulus, wrong, meter)
        if (
            unknowns
            and sum((sum(map(mul, row, unknowns)) - result) % modulus > 0 for row, result in equations)
            <= wrong
        ):
            return unknowns
    return None


def _by_prime_powers(equations: list[Equation], modulus: int, wrong: int, meter: Meter) -> list[int] | None:
    """The Chinese remainder theorem."""
    unknowns = [0] * len(equations[0][0])
    for prime, power in _prime_powers(modulus):
        if (part := _eliminated(equations, prime, power, wrong, meter)) is None:
            return None
        lift = modulus // power * pow(modulus // power, -1, power)
        unknowns = [(old + new * lift) % modulus for old, new in zip(unknowns, part)]
    return unknowns


@cache
def _prime_powers(number: int) -> list[tuple[int, int]]:
    """The largest first, as it refutes a wrong guess soonest."""
    found = []
    for prime in range(2, LARGEST_TRIAL_DIVISOR):
        power = 1
        while number % prime == 0:
            number, power = number // prime, power * prime
        found += [(prime, power)] * (power > 1)
    return sorted(found + [(number, number)] * (number > 1), key=lambda pair: -pair[1])


def _eliminated(
    equations: list[Equation], prime: int, modulus: int, wrong: int, meter: Meter
) -> list[int] | None:
    """Gaussian elimination, one equation at a time, which stops as soon as most new ones disagree."""
    pivots: list[tuple[int, list[int]]] = []
    agreeing = conflicting = 0
    for factors, result in equations:
        meter.spend(10 + len(factors) * (1 + len(pivots)) // 2)
        row = [*factors, result]
        for column, pivot in pivots:
            if times := row[column] % modulus:
                row = [a - times * b for a, b in zip(row, pivot)]
        row = [entry % modulus for entry in row]
        unit = next((n for n, entry in enumerate(row[:-1]) if entry % prime), None)
        if unit is not None:
            inverse = pow(row[unit], -1, modulus)
            pivots.append((unit, [entry * inverse % modulus for entry in row]))
        elif not any(row[:-1]):
            conflicting += row[-1] > 0
            agreeing += row[-1] == 0
            if conflicting > min(wrong, 1 + agreeing // 4):
                return None
    unknowns = [0] * len(equations[0][0])
    for column, pivot in reversed(pivots):
        unknowns[column] = (pivot[-1] - sum(map(mul, pivot, unknowns))) % modulus
    return unknowns
