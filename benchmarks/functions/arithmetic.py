"""Functions of a few numbers."""

import math
from typing import Annotated

Natural = Annotated[int, (0, 10_000)]
Small = Annotated[int, (1, 100)]
Signed = Annotated[int, (-500, 500)]
Real = Annotated[float, (-100, 100)]
Positive = Annotated[float, (1, 200)]


def celsius(fahrenheit: Real) -> float:
    return (fahrenheit - 32) * 5 / 9


def kilometres(miles: Positive) -> float:
    return round(miles * 1.609, 2)


def triangular(n: Small) -> int:
    return n * (n + 1) // 2


def sum_of_squares(n: Small) -> int:
    return sum(k * k for k in range(1, n + 1))


def collatz_step(n: Natural) -> int:
    return 3 * n + 1 if n % 2 else n // 2


def clamp_percent(n: Signed) -> int:
    return max(0, min(100, n))


def clamp_between(n: Signed, low: Annotated[int, (-200, 0)], high: Annotated[int, (1, 200)]) -> int:
    return max(low, min(high, n))


def nearest_five(n: Natural) -> int:
    return 5 * round(n / 5)


def pages(items: Natural, per_page: Small) -> int:
    return -(-items // per_page)


def next_multiple_of_eight(n: Natural) -> int:
    return (n + 7) // 8 * 8


def hypotenuse(a: Positive, b: Positive) -> float:
    return math.hypot(a, b)


def circle_area(radius: Positive) -> float:
    return math.pi * radius**2


def body_mass_index(kilos: Annotated[float, (40, 150)], metres: Annotated[float, (1.4, 2.1)]) -> float:
    return round(kilos / metres**2, 1)


def percent_change(old: Positive, new: Positive) -> float:
    return (new - old) / old * 100


def interpolate(start: Real, end: Real, share: Annotated[float, (0, 1)]) -> float:
    return start + (end - start) * share


def discriminant(a: Signed, b: Signed, c: Signed) -> int:
    return b * b - 4 * a * c


def middle_of_three(a: Signed, b: Signed, c: Signed) -> int:
    return sorted([a, b, c])[1]


def is_triangle(a: Small, b: Small, c: Small) -> bool:
    return a + b > c and a + c > b and b + c > a


def is_power_of_two(n: Annotated[int, (1, 600)]) -> bool:
    return n & (n - 1) == 0


def is_prime(n: Annotated[int, (0, 1000)]) -> bool:
    return n > 1 and all(n % k for k in range(2, n))


def divisor_count(n: Annotated[int, (1, 500)]) -> int:
    return sum(n % k == 0 for k in range(1, n + 1))


def digit_product(n: Natural) -> int:
    return math.prod(map(int, str(n)))


def digital_root(n: Natural) -> int:
    while n > 9:
        n = sum(map(int, str(n)))
    return n


def clock_parts(seconds: Annotated[int, (0, 86_399)]) -> list[int]:
    return [seconds // 3600, seconds // 60 % 60, seconds % 60]


def twelve_hour(hour: Annotated[int, (0, 200)]) -> int:
    return hour % 12 or 12


def angle_between(a: Annotated[int, (0, 359)], b: Annotated[int, (0, 359)]) -> int:
    return min(abs(a - b), 360 - abs(a - b))


def safe_ratio(a: Signed, b: Annotated[int, (-5, 5)]) -> float:
    return a / b if b else 0.0


def checked_root(n: Signed) -> float:
    if n < 0:
        raise ValueError("negative")
    return math.sqrt(n)


def backoff(attempt: Annotated[int, (0, 60)]) -> int:
    return min(100 * 2**attempt, 30_000)


def quadrant(x: Signed, y: Signed) -> int:
    if x >= 0:
        return 1 if y >= 0 else 4
    return 2 if y >= 0 else 3
