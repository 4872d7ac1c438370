"""The tactics that try each reading of the input, with each reading of the output, on each solver."""

from collections.abc import Iterator

import numpy as np

from engine.search.functions.attempt import Attempt
from engine.search.functions.digits.checks import Check, checks
from engine.search.functions.digits.crc import crcs, hexadecimal, xor_sums
from engine.search.functions.digits.hashes import binary_hashes, buckets, polynomial_hashes
from engine.search.functions.digits.messages import BYTES, DIGITS, LEAST_SHARE, Message, messages
from engine.search.functions.digits.sums import lettered, paired_sums, weighted_sums
from engine.search.functions.kinds import NUMBERS
from engine.search.functions.language.expressions import Expr, call
from engine.search.functions.language.operations.bits import twos_complement

LEAST_ROWS = 6
MAX_DEPTH = 1
TRIMS = ((0, 0), (1, 0), (2, 0), (3, 0), (4, 0), (0, 1), (1, 1), (2, 1))  # of a frame's head and tail
MOST_COMMON = 0.7  # no check value is on more of the rows than this
MOST_CORRELATION = 0.75


def checksums(attempt: Attempt) -> Iterator[Expr]:
    if len(attempt.goal.rows) < LEAST_ROWS or attempt.depth > MAX_DEPTH or attempt.space.is_derived:
        return
    is_found = False
    for check in (spread := list(filter(_is_spread, checks(attempt)))):
        for message in messages(attempt):
            programs = list(_programs(attempt, message, check))
            yield from programs
            if any(all(attempt.hits[program]) for program in programs):
                is_found = True
                break
    for check in spread if not is_found and attempt.goal.kind != "int" else ():
        yield from _in_twos_complement(attempt, check)


def _in_twos_complement(attempt: Attempt, check: Check) -> Iterator[Expr]:
    """The output is no check at all, but a number that may be negative, in a fixed number of bits."""
    numbers = [
        twos_complement(number, check.bits) for number in check.numbers if check.bits and number is not None
    ]
    has_numbers = any(leaf.kind in NUMBERS for leaf in attempt.space.leaves)
    if has_numbers and len(numbers) == len(check.numbers) and min(numbers) < 0 and not attempt.depth:
        for number in attempt.solve(attempt.goal.wanting(list(numbers)), level=0)[:1]:
            yield check.write(call("bit_and", number, hexadecimal((1 << check.bits) - 1)))


def valid_codes(attempt: Attempt) -> Iterator[Expr]:
    """A test of whether a code's last digit or byte is the check of the rest."""
    goal = attempt.goal
    if attempt.depth or not LEAST_ROWS < sum(goal.values) < len(goal.rows):
        return
    for message in [each for each in messages(attempt) if min(each.lengths) > 3]:
        last = [row[-1] if row and is_valid else None for row, is_valid in zip(message.rows, goal.values)]

        def write(check: Expr, data: Expr = message.expr) -> Expr:
            return call("equal", check, call("last", data))

        check = Check(last, write, 0, [number or 0 for number in last], write)
        if len(set(last)) > 3:
            yield from weighted_sums(attempt, message.trimmed(0, 1), check, None)


def _is_spread(check: Check) -> bool:
    known = [number for number in check.numbers if number is not None]
    commonest = max(map(known.count, set(known)), default=0)
    return len(known) >= LEAST_SHARE**2 * len(check.numbers) and commonest <= MOST_COMMON * len(known)


def _programs(attempt: Attempt, whole: Message, check: Check) -> Iterator[Expr]:
    """A constant header only changes a constant, but the program is simpler for skipping it."""
    yield from lettered(attempt, whole, check)
    if whole.radix == BYTES:
        yield from binary_hashes(attempt, whole, check)
        yield from buckets(whole, check)
    if _follows_size(whole, check):
        yield from paired_sums(attempt, whole, check)
        return
    trims = [trim for trim in TRIMS if sum(trim) < min(whole.lengths)] if whole.radix != DIGITS else TRIMS[:1]
    for message in (whole.trimmed(*trim) for trim in trims):
        yield from weighted_sums(attempt, message, check, None if message is whole else 1)
        if message.radix == BYTES:
            yield from xor_sums(attempt, message, check)
            yield from paired_sums(attempt, message, check)
            yield from crcs(attempt, message, check)
    yield from polynomial_hashes(attempt, whole, check)


def _follows_size(message: Message, check: Check) -> bool:
    """Whether the outputs grow with the messages, as counts and totals do and remainders do not."""
    pairs = [(len(row), sum(row), n) for row, n in zip(message.rows, check.numbers) if n is not None]
    ranks = np.array([[sorted(column).index(value) for value in column] for column in zip(*pairs[:40])])
    return bool(np.nan_to_num(np.corrcoef(ranks)[-1, :-1]).max() > MOST_CORRELATION)
