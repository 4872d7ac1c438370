"""Checksums and bit fields are solved for, so parameters that no standard has are found as well."""

import binascii
import zlib
from functools import reduce
from operator import mul, xor
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.search.functions.digits.congruences import solution
from engine.search.functions.language.operations.bits import crc, luhn_sum, reflected_crc
from engine.search.functions.meter import Meter
from tests.support.numeric_rules import recovered


def octets(shortest, longest):
    return lambda rng: list(rng.randbytes(rng.randint(shortest, longest)))


def spelt(shortest, longest):
    return lambda rng: bytes(octets(shortest, longest)(rng)).hex(" ")


def code(length):
    return lambda rng: "".join(rng.choices("0123456789", k=length))


def weighted(text, weights):
    return sum(map(mul, map(int, text), weights))


def two_sums(data):
    running = [sum(data[: n + 1]) for n in range(len(data))]
    return sum(running) % 255 * 256 + running[-1] % 255


def is_card(text):
    return sum(int(digit) for n, char in enumerate(text[::-1]) for digit in str(int(char) << n % 2)) % 10 == 0


def card_or_slip(rng):
    stem = code(9)(rng)
    return rng.choice([next(stem + last for last in "0123456789" if is_card(stem + last)), stem + "0"])


def temperature(frame):
    return (int.from_bytes(bytes.fromhex(frame)[1:3], "little", signed=True) >> 3) / 8 - 20


CHECKS = {
    "xor": (lambda text: f"{reduce(xor, bytes.fromhex(text)[1:], 0x21):02x}", spelt(4, 9)),
    "weights": (lambda text: (4 - weighted(text, (5, 2, 8, 3, 9, 4, 6))) % 13, code(7)),
    "letter for ten": (lambda text: text + "0123456789X"[weighted(text, (2, 7) * 3) % 11], code(6)),
    "digit map": (lambda text: sum((0, 7, 3, 1, 8, 2, 9, 5, 4, 6)[int(char)] for char in text) % 10, code(8)),
    "validity": (is_card, card_or_slip),
    "two sums": (two_sums, octets(3, 9)),
    "hash": (lambda data: reduce(lambda h, byte: (h * 37 + byte) % 1000003, data, 11), octets(4, 9)),
    "xor hash": (lambda data: reduce(lambda h, b: (h ^ b) * 50331653 % 2**32, data, 123456789), octets(4, 9)),
    "bucket": (lambda text: zlib.crc32(text.encode()) % 23, lambda rng: f"id{rng.randrange(10**9)}"),
    "crc of text": (lambda text: zlib.crc32(text.encode()), lambda rng: f"id{rng.randrange(10**9)}"),
    "appended crc": (
        lambda data: data + list(binascii.crc_hqx(bytes(data), 0xBEEF).to_bytes(2, "little")),
        octets(2, 6),
    ),
    "signed field": (temperature, spelt(4, 4)),
    "field of an integer": (lambda n: n >> 37 & 0x1FF, lambda rng: rng.getrandbits(62)),
    "long integers": (lambda n: 3 * n**2 - 7, lambda rng: rng.getrandbits(200)),
}


@pytest.mark.parametrize("name", CHECKS)
@pytest.mark.usefixtures("numeric_tactics")
def test_a_check_holds_on_new_rows(name):
    assert recovered(*CHECKS[name], 120 if name == "validity" else 60).convincing


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.usefixtures("numeric_tactics")
def test_any_crc_is_found_despite_a_wrong_row(seed):
    rng = Random(seed)
    width = rng.choice((8, 12, 16, 32))
    polynomial, start, final = (rng.getrandbits(width) for _ in range(3))

    def rule(data):
        if seed % 2:
            return reflected_crc(data, polynomial | 1 << width - 1, start) ^ final
        return crc(data, width, polynomial | 1, start) ^ final

    assert recovered(rule, octets(3, 6), 30, wrong={2: 77}).exceptions == (2,)


def test_the_helpers_give_the_published_check_values():
    assert crc(b"123456789", 16, 0x1021, 0xFFFF) == binascii.crc_hqx(b"123456789", 0xFFFF)
    assert reflected_crc(b"123456789", 0xEDB88320, 2**32 - 1) ^ 2**32 - 1 == zlib.crc32(b"123456789")
    assert -luhn_sum([7, 9, 9, 2, 7, 3, 9, 8, 7, 1]) % 10 == 3


@settings(max_examples=50, derandomize=True, deadline=None, database=None)
@given(st.integers(2, 70000), st.integers(1, 6), st.integers(0, 39), st.integers(0, 10**6))
def test_congruences_are_solved_despite_a_wrong_one(modulus, count, wrong, seed):
    rng = Random(seed)
    unknowns = [rng.randrange(modulus) for _ in range(count)]
    rows = [[rng.randrange(10**6) for _ in unknowns] for _ in range(40)]
    equations = [(row, (sum(map(mul, row, unknowns)) + (n == wrong)) % modulus) for n, row in enumerate(rows)]
    assert solution(equations, modulus, 2, Meter(10**9)) == unknowns
    assert solution(equations, modulus, 0, Meter(10**9)) is None
