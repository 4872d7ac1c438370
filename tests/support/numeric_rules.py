"""Seeded tables for the numeric tactics, and a check of a rule on rows that the search has not seen."""

from decimal import ROUND_HALF_UP, Decimal
from random import Random

from engine.puzzle import Example, Puzzle
from tests.support.function_search import candidates, load

NEW_ROWS = 150


def exact(number):
    return Decimal(str(number))


def cents(amount, mode=ROUND_HALF_UP):
    return Decimal(amount).quantize(Decimal("0.01"), mode)


def between(low, high, places=2):
    return lambda rng: round(rng.uniform(low, high), places or None)


def among(*values):
    return lambda rng: rng.choice(values)


def examples(rule, columns, count, seed=0):
    """`columns` is one way to draw an input, or one for each field."""
    rng, found = Random(seed), []
    for _ in range(count):
        given = (
            {name: draw(rng) for name, draw in columns.items()} if isinstance(columns, dict) else columns(rng)
        )
        output = rule(**given) if isinstance(columns, dict) else rule(given)
        found.append(Example(input=given, output=float(output) if isinstance(output, Decimal) else output))
    return found


def recovered(rule, columns, count, wrong=None):
    """The best proposal, which must hold on new rows. `wrong` gives some rows another output."""
    shown = examples(rule, columns, count)
    for row, output in (wrong or {}).items():
        shown[row] = Example(input=shown[row].input, output=output)
    puzzle = Puzzle(kind="value", examples=shown)
    (best,) = candidates(puzzle)
    solve = load(best.source)
    for new in examples(rule, columns, NEW_ROWS, seed=1):
        assert puzzle.comparison.matches(new.output, solve(new.input)), (new, best.source)
    return best
