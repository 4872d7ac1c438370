import random

import pytest

from engine.puzzle import Example, Puzzle


def scatter(rng, rows=9, columns=10, colours=(1, 2, 3), count=8):
    grid = [[0] * columns for _ in range(rows)]
    for place in rng.sample(range(rows * columns), count):
        grid[place // columns][place % columns] = rng.choice(colours)
    return grid


@pytest.fixture
def make_puzzle():
    """From a function that draws one (input, output) pair: a puzzle and its held-out answer."""

    def make(draw_pair, examples=3, seed=1):
        rng = random.Random(seed)
        pairs = [[list(map(list, grid)) for grid in draw_pair(rng)] for _ in range(examples + 1)]
        *shown, (question, answer) = pairs
        shown = tuple(Example(input=before, output=after) for before, after in shown)
        return Puzzle(kind="grid", examples=shown, test_inputs=(question,)), answer

    return make


@pytest.fixture(name="scatter")
def scatter_fixture():
    return scatter


@pytest.fixture
def run_source():
    def run(source, grid):
        names = {}
        exec(source, names)
        return names["transform"](grid)

    return run
