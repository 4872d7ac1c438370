"""The hidden functions of the `functions` suite. An oracle process loads this file by its path."""

from itertools import groupby, pairwise
from math import gcd

Point = list[int]


def digit_sum(n: int) -> int:
    return sum(map(int, str(n)))


def leap_year(year: int) -> bool:
    return year % 4 == 0 and (year % 100 != 0 or year % 400 == 0)


def parking_fee(minutes: int) -> int:
    return 0 if minutes <= 15 else min(24, 3 * -(-minutes // 60))


def collatz_steps(n: int) -> int:
    steps = 0
    while n > 1:
        n = 3 * n + 1 if n % 2 else n // 2
        steps += 1
    return steps


def least_common_multiple(pair: list[int]) -> int:
    return pair[0] * pair[1] // gcd(*pair)


def fahrenheit(celsius: float) -> float:
    return celsius * 1.8 + 32


def spread(xs: list[int]) -> int:
    return max(xs) - min(xs)


def even_squares(xs: list[int]) -> list[int]:
    return [x * x for x in xs if x % 2 == 0]


def first_occurrences(xs: list[int]) -> list[int]:
    return list(dict.fromkeys(xs))


def runner_up(xs: list[int]) -> int:
    return sorted(set(xs))[-2]  # raises where all are equal, which is part of its behaviour


def clamped_balance(xs: list[int]) -> list[int]:
    balances = [0]
    for x in xs:
        balances.append(max(0, balances[-1] + x))
    return balances[1:]


def count_peaks(xs: list[int]) -> int:
    return sum(a < b > c for a, b, c in zip(xs, xs[1:], xs[2:]))


def longest_rise(xs: list[int]) -> int:
    lengths: list[int] = []
    for x in xs:
        lengths.append(1 + max((length for length, y in zip(lengths, xs) if y < x), default=0))
    return max(lengths, default=0)


def initials(text: str) -> str:
    return "".join(word[0].upper() for word in text.split())


def drop_vowels(text: str) -> str:
    return "".join(letter for letter in text if letter not in "aeiou")


def shift_letters(text: str) -> str:
    return "".join(chr((ord(letter) - ord("a") + 3) % 26 + ord("a")) for letter in text)


def run_lengths(text: str) -> str:
    return "".join(f"{len(list(run))}{letter}" for letter, run in groupby(text))


def luhn_valid(digits: str) -> bool:
    return sum(digit_sum(int(digit) * (1 + i % 2)) for i, digit in enumerate(reversed(digits))) % 10 == 0


def box_perimeter(points: list[Point]) -> int:
    return 2 * sum(max(axis) - min(axis) for axis in zip(*points))


def nearest_to_origin(points: list[Point]) -> Point:
    return min(points, key=lambda point: point[0] ** 2 + point[1] ** 2)


def doubled_area(points: list[Point]) -> int:
    return abs(sum(x1 * y2 - x2 * y1 for (x1, y1), (x2, y2) in pairwise([*points, points[0]])))
