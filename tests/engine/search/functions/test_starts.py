"""A program from a person or a model is a place to start from."""

from calendar import isleap

import pytest

from engine.candidates import Candidate, Trial
from engine.search.functions.language.evaluate import outputs
from engine.search.functions.language.reading import read_program
from tests.support.function_search import candidates, draw, integers, load, outcome, puzzle_of, records

FARE = """
def solve(x):
    fee = {} * x["km"] ** 0.5 + {} / x["seats"]
    return fee + 3 if x["km"] > {} else fee
"""
SCRAMBLE = '''
def solve(n):
    """Keep me."""
    total = 7
    for digit in str(n):
        total = (total * 31 + ord(digit)) % 1009
    return total
'''


def started(source, puzzle):
    results = [outcome(load(source), each.input) for each in puzzle.examples]
    trials = [
        Trial(passed=True, closeness=1)
        if got == each.output
        else Trial(passed=False, closeness=0, output=got)
        for got, each in zip(results, puzzle.examples)
    ]
    (best,) = candidates(puzzle, parents=(Candidate(id="start", source=source, trials=trials),))
    assert best.parents == ("start",)
    return best


@pytest.mark.parametrize(
    "body",
    [
        "return n % 4 == 0 and not n > 20",
        "size = abs(n)\n    if 3 < size <= 9:\n        size *= 2\n    return max(size, 5)",
        "return sum(k * k for k in range(n) if k not in (1, 3))",
        "a, b = n + 1, n - 1\n    return f'{a:03d}/{b}'.upper()",
        "if n < 0:\n        raise KeyError('no')\n    elif n:\n        return [n, 1]",
    ],
)
def test_a_program_is_read_as_python_runs_it(body):
    source, inputs = f"def solve(n):\n    {body}\n", [*range(-3, 25)]
    assert outputs(read_program(source, "solve"), inputs) == [outcome(load(source), n) for n in inputs]


@pytest.mark.parametrize(
    "source", ["def solve(", SCRAMBLE, "def solve(n):\n" + "    n = n + n\n" * 40 + "    return n"]
)
def test_what_cannot_be_read_is_not_guessed_at(source):
    assert read_program(source, "solve") is None


def test_the_missing_cases_are_added():
    years = [*range(1890, 1925), *range(1200, 2900, 100)]
    best = started("def solve(year):\n    return year % 4 == 0\n", puzzle_of(isleap, years))
    assert all(load(best.source)(year) == isleap(year) for year in range(1, 4000))


def test_constants_are_fitted_again():
    template = FARE
    right = load(template.format(1.85, 24, 60))
    inputs = draw(records(km=integers(1, 200), seats=integers(1, 9)), 40)
    inputs += [{"km": km, "seats": 2} for km in (60, 61)]
    best = started(template.format(1.5, 20, 50), puzzle_of(right, inputs))
    assert all(load(best.source)(x) == pytest.approx(right(x)) for x in inputs)


def test_a_program_that_cannot_be_read_is_built_on():
    scramble = load(SCRAMBLE)
    best = started(SCRAMBLE, puzzle_of(lambda n: 2 * scramble(n) + 1 if n > 0 else None, range(-70, 300, 13)))
    assert "Keep me." in best.source
    assert [load(best.source)(n) for n in (-500, 5000)] == [None, 2 * scramble(5000) + 1]
