"""Functions of lists of numbers, lists of lists and lists of records."""

import statistics
from itertools import accumulate, groupby, pairwise
from typing import Annotated, TypedDict

Number = Annotated[int, (-50, 50)]
Numbers = Annotated[list[Number], (0, 10)]
Some = Annotated[list[Number], (1, 10)]
Digits = Annotated[list[Annotated[int, (0, 6)]], (0, 10)]
Matrix = Annotated[list[Annotated[list[Number], (1, 4)]], (1, 4), {"equalLengths": True}]


class Person(TypedDict):
    name: Annotated[str, {"pattern": "^[A-Z][a-z]{2,6}$"}]
    age: Annotated[int, (1, 90)]


People = Annotated[list[Person], (1, 6)]


def sum_of_odds(xs: Numbers) -> int:
    return sum(x for x in xs if x % 2)


def count_above(xs: Numbers, limit: Number) -> int:
    return sum(x > limit for x in xs)


def mean_or_zero(xs: Numbers) -> float:
    return sum(xs) / len(xs) if xs else 0.0


def median(xs: Some) -> float:
    return statistics.median(xs)


def top_three(xs: Numbers) -> list[int]:
    return sorted(xs, reverse=True)[:3]


def clip_each(xs: Numbers) -> list[int]:
    return [max(-10, min(25, x)) for x in xs]


def double_positives(xs: Numbers) -> list[int]:
    return [2 * x for x in xs if x > 0]


def within_range(xs: Numbers) -> list[int]:
    return [x for x in xs if 10 <= x <= 30]


def above_average(xs: Some) -> list[int]:
    return [x for x in xs if x > sum(xs) / len(xs)]


def shift_to_zero(xs: Some) -> list[int]:
    return [x - min(xs) for x in xs]


def moving_average(xs: Numbers) -> list[float]:
    return [sum(xs[i : i + 3]) / 3 for i in range(len(xs) - 2)]


def largest_jump(xs: Numbers) -> int:
    return max((abs(b - a) for a, b in pairwise(xs)), default=0)


def best_profit(xs: Some) -> int:
    return max(x - low for x, low in zip(xs, accumulate(xs, min)))


def best_stretch(xs: Some) -> int:
    return max(sum(xs[start:end]) for end in range(len(xs) + 1) for start in range(end))


def alternating_sum(xs: Numbers) -> int:
    return sum(xs[::2]) - sum(xs[1::2])


def zeros_last(xs: Digits) -> list[int]:
    return [x for x in xs if x] + [0] * xs.count(0)


def longest_run(xs: Digits) -> int:
    return max((len(list(run)) for _, run in groupby(xs)), default=0)


def duplicates(xs: Digits) -> list[int]:
    return sorted({x for x in xs if xs.count(x) > 1})


def rotate(xs: Some, steps: Annotated[int, (0, 12)]) -> list[int]:
    steps %= len(xs)
    return xs[steps:] + xs[:steps]


def in_pairs(xs: Numbers) -> list[list[int]]:
    return [xs[i : i + 2] for i in range(0, len(xs), 2)]


def first_negative(xs: Numbers) -> int:
    return next((i for i, x in enumerate(xs) if x < 0), -1)


def merge_sorted(xs: Numbers, ys: Numbers) -> list[int]:
    return sorted(xs + ys)


def interleave(xs: Numbers, ys: Numbers) -> list[int]:
    return [x for pair in zip(xs, ys) for x in pair]


def has_pair_sum(xs: Digits, total: Annotated[int, (0, 12)]) -> bool:
    return any(a + b == total for i, a in enumerate(xs) for b in xs[:i])


def summary(xs: Some) -> dict[str, int]:
    return {"low": min(xs), "high": max(xs), "count": len(xs)}


def column_sums(rows: Matrix) -> list[int]:
    return [sum(column) for column in zip(*rows)]


def largest_row_sum(rows: Matrix) -> int:
    return max(sum(row) for row in rows)


def adult_names(people: People) -> list[str]:
    return [person["name"] for person in people if person["age"] >= 18]


def oldest_name(people: People) -> str:
    return max(people, key=lambda person: person["age"])["name"]


def names_by_age(people: People) -> list[str]:
    return [person["name"] for person in sorted(people, key=lambda person: person["age"])]
