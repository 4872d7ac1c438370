"""Checks that are linear over bits: the XOR of the bytes, and cyclic redundancy checks of any polynomial.

An integer here is a polynomial with a bit for each coefficient. A message with its CRC appended leaves a
remainder, modulo the CRC's polynomial, that depends only on its length. So the polynomial divides the
difference of any two such words of one length, and is the greatest common divisor of a few differences.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import reduce
from itertools import pairwise, product
from operator import xor

from engine.search.functions.attempt import Attempt
from engine.search.functions.digits.checks import Check
from engine.search.functions.digits.messages import Message
from engine.search.functions.language.expressions import Expr, call, const
from engine.search.functions.meter import Meter

Word = tuple[int, int]  # a message's length in bits, and the message with its check appended

LEAST_AGREEING = 0.7  # of the rows
LEAST_WIDTH, MAX_WIDTH = 3, 64
LEAST_DIFFERENCES, MAX_DIFFERENCES = 3, 10
MIRRORED_BYTES = bytes(int(f"{byte:08b}"[::-1], 2) for byte in range(256))
CRC32 = (0xEDB88320, 0xFFFFFFFF, 0xFFFFFFFF)  # zlib's polynomial, start and final XOR


def hexadecimal(number: int) -> Expr:
    return call("hexadecimal", const(number)) if number > 9 else const(number)


def xor_sums(attempt: Attempt, message: Message, check: Check) -> Iterator[Expr]:
    attempt.space.meter.spend(sum(map(len, message.rows)))
    starts = Counter(reduce(xor, row, n) for row, n in zip(message.rows, check.numbers) if n is not None)
    for start, count in starts.most_common(1):
        if count >= LEAST_AGREEING * len(message.rows):
            total = call("xor_all", message.expr)
            yield check.write(call("xor", total, hexadecimal(start)) if start else total)


def crcs(attempt: Attempt, message: Message, check: Check) -> Iterator[Expr]:
    pairs = [(bytes(row), n) for row, n in zip(message.rows, check.numbers) if row and n is not None]
    lengths = sorted(number.bit_length() for _, number in pairs)
    width = lengths[len(lengths) * 9 // 10] if lengths else 0
    widths = [n for n in dict.fromkeys((width, -(-width // 8) * 8)) if LEAST_WIDTH <= width <= MAX_WIDTH]
    for width, is_reflected, is_swapped in product(widths, (False, True), (False, True)):
        if is_swapped and width not in (16, 24, 32):
            continue
        attempt.space.meter.spend(15 * len(pairs))
        words = [_word(data, n, width, is_reflected, is_swapped) for data, n in pairs if n < 1 << width]
        polynomial = _polynomial(words, width, attempt.space.meter)
        # With no term between its first and last, a wide polynomial only copies the message.
        if polynomial and (width <= 16 or polynomial.bit_count() > 2):
            for start, final in _ends(words, polynomial, width):
                expr = _written(message.expr, width, (polynomial ^ 1 << width, start, final), is_reflected)
                if is_swapped:
                    expr = call(
                        "from_bytes", call("to_bytes", expr, const(width // 8), const("little")), const("big")
                    )
                yield check.write(expr)


def _mirrored(number: int, width: int) -> int:
    return int(f"{number:0{width}b}"[::-1], 2)


def _word(data: bytes, check: int, width: int, is_reflected: bool, is_swapped: bool) -> Word:
    if is_swapped:
        check = int.from_bytes(check.to_bytes(width // 8, "little"))
    if is_reflected:
        data, check = data.translate(MIRRORED_BYTES), _mirrored(check, width)
    return 8 * len(data), int.from_bytes(data) << width ^ check


def _remainder(number: int, divisor: int) -> int:
    size = divisor.bit_length()
    while (shift := number.bit_length() - size) >= 0:
        number ^= divisor << shift
    return number


def _common_divisor(first: int, second: int) -> int:
    while second:
        first, second = second, _remainder(first, second)
    return first


def _polynomial(words: list[Word], width: int, meter: Meter) -> int | None:
    ordered = sorted(set(words))
    differences = [a ^ b for (length, a), (other, b) in pairwise(ordered) if length == other]
    choices = [differences]
    if len(differences) < 2 * LEAST_DIFFERENCES:
        # With few messages of one length, the start and the final XOR are guessed to be all 0 or all 1.
        ends = product((0, (1 << width) - 1), repeat=2)
        choices += [[word ^ start << length ^ final for length, word in ordered] for start, final in ends]
    for multiples in [each[:MAX_DIFFERENCES] for each in choices if len(each) >= LEAST_DIFFERENCES]:
        for divisor, *others in (multiples, multiples[::-1]):
            refusals = 0
            for other in others:
                meter.spend(2 * divisor.bit_length() + other.bit_length())
                common = _common_divisor(divisor, other)
                # A wrong row is in two differences.
                refusals += common.bit_length() <= width
                divisor = common if common.bit_length() > width else divisor
                if refusals > min(2, len(others) // 3):
                    break
            else:
                if divisor.bit_length() == width + 1:
                    return divisor
    return None


def _ends(words: list[Word], polynomial: int, width: int) -> Iterator[tuple[int, int]]:
    """Starts and final XORs that fit. A word's remainder is that of `start << length ^ final`."""
    seen: dict[int, Counter[int]] = defaultdict(Counter)
    for length, word in words:
        seen[length][_remainder(word, polynomial)] += 1
    rests = [
        (length, seen[length].most_common(1)[0][0]) for length in sorted(seen, key=lambda n: -seen[n].total())
    ]
    ones, (length, rest) = (1 << width) - 1, rests[0]
    starts = [0, ones, *(_quotient(rest ^ final, 1 << length, polynomial) for final in (0, ones))]
    starts += [_quotient(a ^ b, 1 << m ^ 1 << n, polynomial) for (m, a), (n, b) in pairwise(rests[:5])]
    for start in dict.fromkeys(start for start in starts if start is not None):
        finals = Counter(_remainder(word ^ start << length, polynomial) for length, word in words)
        if (best := finals.most_common(1)[0])[1] >= LEAST_AGREEING * len(words):
            yield start, best[0]


def _quotient(wanted: int, factor: int, polynomial: int) -> int | None:
    """A number that `factor` multiplies to `wanted`, by elimination over its bits."""
    basis: list[tuple[int, int]] = []  # products, with the numbers that give them

    def reduced(value: int, number: int) -> tuple[int, int]:
        for other, its_number in basis:
            if value ^ other < value:
                value, number = value ^ other, number ^ its_number
        return value, number

    for place in range(polynomial.bit_length() - 1):
        basis.append(reduced(_remainder(factor << place, polynomial), 1 << place))
    left, number = reduced(wanted, 0)
    return None if left else number


def _written(data: Expr, width: int, parameters: tuple[int, int, int], is_reflected: bool) -> Expr:
    polynomial, start, final = (_mirrored(each, width) if is_reflected else each for each in parameters)
    if is_reflected and (polynomial, start, final) == CRC32:
        return call("crc32", data)
    if is_reflected:
        expr = call("reflected_crc", data, hexadecimal(polynomial), hexadecimal(start))
    else:
        expr = call("crc", data, const(width), hexadecimal(polynomial), hexadecimal(start))
    return call("xor", expr, hexadecimal(final)) if final else expr
