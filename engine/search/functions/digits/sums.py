"""Checks that are a weighted sum modulo some number, or two such sums side by side."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import islice
from operator import mul

from engine.search.functions.attempt import Attempt
from engine.search.functions.digits.checks import Check
from engine.search.functions.digits.congruences import solution
from engine.search.functions.digits.messages import Message
from engine.search.functions.digits.shapes import Shape, shapes
from engine.search.functions.language.evaluate import evaluate
from engine.search.functions.language.expressions import Expr, call, const, cost
from engine.values import Json

USUAL_MODULI = (7, 9, 10, 11, 16, 26, 36, 37, 43, 47, 64, 97, 100, 103, 128, 255, 256, 1000, 4096, 10000)
WIDE_MODULI = (65521, 65535, 65536, 2**24, 2**31 - 1, 2**31, 2**32, 2**48, 2**64)
MAX_MODULI = 4
SMALL_MODULUS = 130  # below this, the greatest output is likely to be seen
FOLDED = 11  # a remainder of 10 is no digit, so it is written as another, or as a letter
HALVES = {8: (255, 256), 16: (65521, 65535, 65536)}  # the moduli of Fletcher's and Adler's sums, by bits
MAX_ALPHABET = 50


def moduli(numbers: list[int]) -> list[int]:
    """Those that could leave these remainders, likeliest first. The few greatest may be mistakes."""
    ordered = sorted(numbers)
    top, high = ordered[-1], ordered[len(ordered) - 1 - len(ordered) // 12]
    usual = [
        modulus
        for modulus in (*USUAL_MODULI, *WIDE_MODULI)
        if high <= modulus <= 1.3 * high + 24 * high // len(numbers) + 3
    ]
    usual.sort(key=lambda modulus: modulus < top - 1)
    near = [modulus for modulus in (top + 1, top + 2, top) if 1 < modulus <= SMALL_MODULUS]
    return list(dict.fromkeys(usual[: MAX_MODULI - 1] + near))[:MAX_MODULI]


def weighted_sums(attempt: Attempt, message: Message, check: Check, depth: int | None) -> Iterator[Expr]:
    """Programs of the simplest shape that fits, among the first `depth` groups of shapes."""
    known = [number for number in check.numbers if number is not None]
    for group in islice(shapes(message), depth):
        found = []
        for shape in group:
            terms = _terms(attempt, message, shape)
            for modulus in moduli(known):
                is_folded = modulus == FOLDED and max(known) < FOLDED - 1
                numbers = [None if is_folded and n in (0, 1) else n for n in check.numbers]
                for remainder in _remainders(attempt, shape, terms, numbers, modulus)[:1]:
                    found.append(
                        _unfolded(attempt, remainder, check) if is_folded else check.write(remainder)
                    )
        if found:
            yield from found
            return


def paired_sums(attempt: Attempt, message: Message, check: Check) -> Iterator[Expr]:
    """One half of the check is a sum, and the other a sum of its running totals."""
    known = sorted(number for number in check.numbers if number is not None)
    bits = 8 if known[len(known) * 3 // 4] < 1 << 16 else 16
    halves = [[None if n is None else divmod(n, 1 << bits)[half] for n in check.numbers] for half in (0, 1)]
    if not 1 << bits < known[len(known) // 2] < 1 << 2 * bits:
        return
    simple = [
        (shape, _terms(attempt, message, shape)) for group in islice(shapes(message), 2) for shape in group
    ]
    for modulus in HALVES[bits]:
        high, low = (
            [
                found
                for shape, terms in simple
                for found in _remainders(attempt, shape, terms, half, modulus, True)
            ]
            for half in halves
        )
        if high and low:
            shifted = call("shift_left", min(high, key=cost), const(bits))
            yield check.write(call("bit_or", shifted, min(low, key=cost)))
            return


def lettered(attempt: Attempt, message: Message, check: Check) -> Iterator[Expr]:
    """A remainder picks a character from an alphabet in no known order."""
    letters = len(set(map(repr, check.spelt)))
    if all(isinstance(text, str) and len(text) == 1 for text in check.spelt):
        for total in filter(None, (message.number, call("sum", message.expr))):
            values = attempt.space.evaluate(total, attempt.goal.rows)
            for modulus in range(max(2, letters - 1), min(MAX_ALPHABET, len(values) * 2 // 3, 2 * letters)):
                table, misses = _table([n % modulus if type(n) is int else None for n in values], check.spelt)
                if misses <= attempt.goal.spare // 4:
                    alphabet = "".join(table.get(n, "?") for n in range(modulus))
                    yield check.frame(call("look_up", const(alphabet), call("modulo", total, const(modulus))))


def _terms(attempt: Attempt, message: Message, shape: Shape) -> list[list[int]]:
    attempt.space.meter.spend(2 * sum(map(len, message.rows)) + 10 * len(message.rows))
    return [row and [1, *shape.terms(row)] for row in message.rows]


def _remainders(
    attempt: Attempt,
    shape: Shape,
    terms: list[list[int]],
    numbers: list[int | None],
    modulus: int,
    may_not_wrap: bool = False,
) -> list[Expr]:
    """The ways to write a sum of this shape that leaves `numbers`, best first."""
    equations = [(row, number) for row, number in zip(terms, numbers) if row and number is not None]
    if not (unknowns := solution(list(equations), modulus, attempt.goal.spare, attempt.space.meter)):
        return []
    signed = [n - modulus * (2 * n > modulus) for n in unknowns]
    wraps = Counter(sum(map(mul, row, signed)) - number for row, number in equations)
    if not any(unknowns[1:]) or (len(wraps) == 1 and not may_not_wrap):
        return []

    def misses(expr: Expr) -> int:
        results = evaluate(expr, [attempt.space.rows[row] for row in attempt.goal.rows])
        return sum(number not in (None, result) for number, result in zip(numbers, results))

    return sorted(_spellings(shape, unknowns, modulus), key=lambda expr: (misses(expr), cost(expr)))


def _spellings(shape: Shape, unknowns: list[int], modulus: int) -> Iterator[Expr]:
    def wrapped(expr: Expr) -> Expr:
        return call("modulo", expr, const(modulus))

    constant, *weights = unknowns
    if total := shape.write(weights, modulus):
        op, size = ("add", constant) if 2 * constant <= modulus else ("subtract", modulus - constant)
        yield wrapped(call(op, total, const(size)) if size else total)
        yield call("add", wrapped(total), const(constant))
    if total := shape.write([-weight % modulus for weight in weights], modulus):
        yield from (call("subtract", const(top), wrapped(total)) for top in (constant + modulus, constant))
        yield wrapped(call("subtract", const(constant), total) if constant else call("negate", total))


def _table(keys: list[int | None], values: list[Json]) -> tuple[dict[int, Json], int]:
    """The commonest value for each key, and how many rows have another."""
    seen: dict[int, Counter[Json]] = defaultdict(Counter)
    for key, value in zip(keys, values):
        if key is not None:
            seen[key][value] += 1
    table = {key: counts.most_common(1)[0][0] for key, counts in seen.items()}
    return table, len(keys) - sum(seen[key][value] for key, value in table.items())


def _unfolded(attempt: Attempt, remainder: Expr, check: Check) -> Expr:
    results = attempt.space.evaluate(remainder, attempt.goal.rows)
    table, _ = _table([n if type(n) is int else None for n in results], check.spelt)
    kind = type(check.spelt[0])
    symbols = [table.get(n, kind(n % 10)) for n in range(FOLDED)]
    if symbols == [kind(n % 10) for n in range(FOLDED)]:
        return check.write(call("modulo", remainder, const(10)) if FOLDED - 1 in table else remainder)
    is_alphabet = all(isinstance(symbol, str) and len(symbol) == 1 for symbol in symbols)
    return check.frame(call("look_up", const("".join(symbols) if is_alphabet else symbols), remainder))
