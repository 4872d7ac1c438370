"""Bytes, bit fields and checksums. Only tactics use them."""

import zlib
from collections.abc import Sequence
from functools import reduce
from itertools import cycle
from operator import xor

from engine.search.functions.language.primitive import Primitive as P


def twos_complement(value: int, bits: int) -> int:
    return value - (1 << bits) if value >> (bits - 1) else value


def sign_and_magnitude(value: int, bits: int) -> int:
    return (1 << (bits - 1)) - value if value >> (bits - 1) else value


def luhn_sum(digits: Sequence[int]) -> int:
    """Doubles the last digit and every second one before it, and adds up the digits of the results."""
    return sum(sum(divmod(2 * digit, 10)) for digit in digits[::-2]) + sum(digits[-2::-2])


def polynomial_hash(data: Sequence[int], base: int, start: int, modulus: int) -> int:
    for item in data:
        start = (start * base + item) % modulus
    return start


def xor_then_multiply(data: Sequence[int], multiplier: int, start: int, modulus: int) -> int:
    """As in FNV-1a."""
    for item in data:
        start = (start ^ item) * multiplier % modulus
    return start


def multiply_then_xor(data: Sequence[int], multiplier: int, start: int, modulus: int) -> int:
    """As in FNV-1."""
    for item in data:
        start = (start * multiplier ^ item) % modulus
    return start


def crc(data: Sequence[int], width: int, polynomial: int, start: int) -> int:
    """Takes the highest bit of each byte first."""
    register = start
    for byte in data:
        for place in reversed(range(8)):
            carry = ((register >> (width - 1)) ^ (byte >> place)) & 1
            register = (register << 1) % (1 << width) ^ (polynomial if carry else 0)
    return register


def reflected_crc(data: Sequence[int], polynomial: int, start: int) -> int:
    """Takes the lowest bit of each byte first, so `polynomial` is written backwards."""
    register = start
    for byte in data:
        register ^= byte
        for _ in range(8):
            register = (register >> 1) ^ (polynomial if register & 1 else 0)
    return register


MESSAGES = (
    P("hex_bytes", "bytes.fromhex({0})", "the bytes that {0} spells in hex", noun="data"),
    P("encoded", "{0}.encode()", "the bytes of {0}", noun="data"),
    P("to_bytes", "{0}.to_bytes({1}, {2})", "{0} as {1} bytes, {2} end first", when="{1} <= 64", noun="data"),
    P("from_bytes", "int.from_bytes({0}, {1})", "{0} as a number, {1} end first", noun="word"),
    P(
        "base36_values",
        "[int(v, 36) for v in {0} if v.isalnum()]",
        "the digits and letters of {0}, with A as 10",
        cost=2,
        noun="values",
    ),
    P(
        "base36_digits",
        "[int(w) for v in {0} if v.isalnum() for w in str(int(v, 36))]",
        "the digits of {0}, with A written as 10",
        cost=3,
        noun="digits",
    ),
    P("packed_decimal", 'int(format({0}, "x"))', "{0} read as binary-coded decimal", cost=3, noun="number"),
    P("lowered_by", "[v - {1} for v in {0}]", "{0}, each less {1}", noun="values"),
)
FIELDS = (
    P("hexadecimal", "{0}", "{0}", cost=0),  # marks a constant to be written in hex
    P("shift_right", "{0} >> {1}", "{0} shifted right by {1} bits", cost=2, when="{1} >= 0", noun="bits"),
    P("shift_left", "{0} << {1}", "{0} shifted left by {1} bits", cost=2, when="0 <= {1} <= 64", noun="high"),
    *(
        P(
            name,
            f"{name}({{0}}, {{1}})",
            f"{{0}} read as {{1}}-bit {phrase}",
            cost=2,
            when="0 < {1} <= 64",
            noun="signed",
        )
        for name, phrase in (
            ("twos_complement", "two's complement"),
            ("sign_and_magnitude", "sign and magnitude"),
        )
    ),
    P("spaced_hex", "{0}.hex({1})", "{0} in hex, with {1} between bytes", noun="text"),
)
CHECKSUMS = (
    P("xor_all", "reduce(xor, {0}, 0)", "the XOR of {0}", cost=2, noun="checksum"),
    P(
        "weighted_sum",
        "sum(v * w for v, w in zip({0}, cycle({1})))",
        "the sum of {0} weighted in turn by {1}",
        cost=2,
        noun="total",
        when="not any(isinstance(v, str | list) for v in (*{0}, *{1}))",  # those would be repeated
    ),
    P(
        "positional_sum",
        "sum(k * v for k, v in enumerate({0}, {1}))",
        "the sum of {0} weighted by position, counting from {1}",
        cost=2,
        noun="total",
    ),
    P(
        "mapped_sum",
        "sum(w[v] for v, w in zip({0}, cycle({1})))",
        "the sum of {0}, each looked up in turn in {1}",
        cost=2,
        noun="total",
    ),
    P("luhn_sum", "luhn_sum({0})", "the Luhn sum of {0}", cost=3, noun="total"),
    *(
        P(
            name,
            f"{name}({{0}}, {{1}}, {{2}}, {{3}})",
            f"the hash of {{0}} that starts at {{2}}, and {step} modulo {{3}}",
            cost=3,
            noun="checksum",
        )
        for name, step in (
            ("polynomial_hash", "multiplies by {1} and adds each item"),
            ("xor_then_multiply", "XORs each item and multiplies by {1}"),
            ("multiply_then_xor", "multiplies by {1} and XORs each item"),
        )
    ),
    P(
        "crc",
        "crc({0}, {1}, {2}, {3})",
        "the {1}-bit CRC of {0} with polynomial {2}, starting from {3}",
        when="0 < {1} <= 64",
        noun="checksum",
    ),
    P(
        "reflected_crc",
        "reflected_crc({0}, {1}, {2})",
        "the reflected CRC of {0} with polynomial {1}, starting from {2}",
        cost=3,
        noun="checksum",
    ),
    P("crc32", "zlib.crc32(bytes({0}))", "the CRC-32 of {0}", cost=5, noun="checksum"),
)

PRIMITIVES = (*MESSAGES, *FIELDS, *CHECKSUMS)
